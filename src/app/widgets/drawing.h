#pragma once

#include <gtk/gtk.h>

/* What tables, gutters and charts draw alike. */

/* The opacity of secondary text, which high contrast raises. */
double gms_dim_opacity(void);
GdkRGBA gms_rgba_fade(GdkRGBA color, double alpha);
/* widget's text colour, with its alpha multiplied. */
GdkRGBA gms_ink(GtkWidget *widget, double alpha);
/* The colour of what is selected, as widget's style sheet has it. */
GdkRGBA gms_accent(GtkWidget *widget);
/* The heat scale for a small mark. */
GdkRGBA gms_heat_mark(double heat);
/* The diverging scale for a small mark, which must show however slight the change. */
GdkRGBA gms_change_mark(double change);

/* Text in widget's font, with figures of equal width. */
PangoLayout *gms_numeric_layout_new(GtkWidget *widget, const char *text);
/* The same, a little smaller. */
PangoLayout *gms_small_layout_new(GtkWidget *widget, const char *text);
int gms_layout_width(PangoLayout *layout);

/* Centred between area's top and bottom, and from 0 (left) to 1 (right) across it. */
void gms_draw_text(GtkSnapshot *snapshot, PangoLayout *layout, const graphene_rect_t *area,
                   float xalign, const GdkRGBA *color);
void gms_draw_pill(GtkSnapshot *snapshot, const graphene_rect_t *area, const GdkRGBA *color);
void gms_draw_outline(GtkSnapshot *snapshot, const graphene_rect_t *area, const GdkRGBA *color);
