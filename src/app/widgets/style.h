#pragma once

#include <adwaita.h>

#include "graph/draw/palette.h"

/* The look of the application, for widgets that draw themselves. */

gboolean gms_style_is_dark(void);
gboolean gms_style_is_high_contrast(void);
/* How much larger than usual widget's text is, from 1 to 2. */
double gms_style_get_text_scale(GtkWidget *widget);
GdkRGBA gms_color_to_rgba(GmsColor color, double alpha);
/* gms_fit_name() in pixels of layout's font. It changes layout's text. */
char *gms_fit_name_in_layout(const char *name, double width, PangoLayout *layout);
/* The same in characters, for a label that is yet to get its size. */
char *gms_fit_name_in_chars(const char *name, guint most);
/* Loads every style sheet and icon among the resources, once. */
void gms_style_install(void);
