#pragma once

#include <adwaita.h>

#include "graph/palette.h"

gboolean gms_style_is_dark(void);
GdkRGBA gms_color_to_rgba(GmsColor color, double alpha);
/* Loads every style sheet and icon among the resources, once. */
void gms_style_install(void);
