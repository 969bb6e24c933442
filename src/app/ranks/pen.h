#pragma once

#include "app/widgets/drawing.h"
#include "app/widgets/style.h"
#include "graph/layout/geometry.h"

/* Drawing with cairo in a widget's colours and font. */

typedef struct {
    cairo_t *cr;
    PangoLayout *layout;
    PangoAttrList *plain, *bold;
    gboolean dark;
    GdkRGBA ink, dim, faint, accent; /* text, lesser text, rules, and what is selected */
} GmsPen;

typedef enum {
    GMS_TEXT_LEFT = 0,
    GMS_TEXT_CENTRE = 1 << 0,
    GMS_TEXT_RIGHT = 1 << 1,
    GMS_TEXT_BOLD = 1 << 2,
} GmsTextStyle;

GmsPen gms_pen_begin(GtkWidget *widget, GtkSnapshot *snapshot);
void gms_pen_end(GmsPen *pen);

void gms_pen_fill(GmsPen *pen, GmsRect box, double radius, GdkRGBA color);
/* The line lies inside box. */
void gms_pen_outline(GmsPen *pen, GmsRect box, double radius, double line_width, GdkRGBA color);
/* Until cairo_restore(). */
void gms_pen_clip(GmsPen *pen, GmsRect box);
/* One line, in the middle of box's height, and shortened to its width. */
void gms_pen_text(GmsPen *pen, GmsRect box, const char *text, GmsTextStyle style, GdkRGBA color);
/* The same for a function's name, which loses its scopes first. */
void gms_pen_name(GmsPen *pen, GmsRect box, const char *name, GmsTextStyle style, GdkRGBA color);
/* Tints a name in box as the selected one. */
void gms_pen_highlight(GmsPen *pen, GmsRect box);
double gms_pen_text_width(GmsPen *pen, const char *text, GmsTextStyle style);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsPen, gms_pen_end)
