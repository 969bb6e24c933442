#pragma once

#include <adwaita.h>

#include "graph/palette.h"

gboolean gms_style_is_dark(void);
GdkRGBA gms_color_to_rgba(GmsColor color, double alpha);
/* gms_fit_name() in pixels of layout's font. It changes layout's text. */
char *gms_fit_name_in_layout(const char *name, double width, PangoLayout *layout);
/* Loads every style sheet and icon among the resources, once. */
void gms_style_install(void);
