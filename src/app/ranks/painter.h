#pragma once

#include "app/drawing.h"
#include "app/view.h"

/* Drawing in a widget's colours and font. */

typedef struct {
    double x, y, width, height;
} GmsBox;

typedef struct {
    cairo_t *cr;
    PangoLayout *layout;
    PangoAttrList *plain, *bold;
    gboolean dark;
    GdkRGBA ink, dim, faint, accent; /* text, lesser text, rules, and what is selected */
} GmsPainter;

typedef enum {
    GMS_TEXT_LEFT = 0,
    GMS_TEXT_CENTRE = 1 << 0,
    GMS_TEXT_RIGHT = 1 << 1,
    GMS_TEXT_BOLD = 1 << 2,
} GmsTextStyle;

GmsPainter gms_painter_begin(GtkWidget *widget, GtkSnapshot *snapshot);
void gms_painter_end(GmsPainter *painter);

void gms_painter_fill(GmsPainter *painter, GmsBox box, double radius, GdkRGBA color);
/* The line lies inside box. */
void gms_painter_outline(GmsPainter *painter, GmsBox box, double radius, double line_width,
                         GdkRGBA color);
/* Until cairo_restore(). */
void gms_painter_clip(GmsPainter *painter, GmsBox box);
/* One line, in the middle of box's height, and shortened to its width. */
void gms_painter_text(GmsPainter *painter, GmsBox box, const char *text, GmsTextStyle style,
                      GdkRGBA color);
double gms_painter_text_width(GmsPainter *painter, const char *text, GmsTextStyle style);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsPainter, gms_painter_end)
