#pragma once

#include <adwaita.h>

#include "graph/palette.h"

/* The look of the application, for widgets that draw themselves. */

gboolean gms_style_is_dark(void);
gboolean gms_style_is_high_contrast(void);
GdkRGBA gms_color_to_rgba(GmsColor color, double alpha);
/* gms_fit_name() in pixels of layout's font. It changes layout's text. */
char *gms_fit_name_in_layout(const char *name, double width, PangoLayout *layout);
/* Loads every style sheet and icon among the resources, once. */
void gms_style_install(void);
