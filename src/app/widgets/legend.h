#pragma once

#include <gtk/gtk.h>

#include "graph/draw/palette.h"

/* A colour scale in small, what it stands for, and a note on the picture that uses it. */
#define GMS_TYPE_LEGEND (gms_legend_get_type())
G_DECLARE_FINAL_TYPE(GmsLegend, gms_legend, GMS, LEGEND, GtkBox)

void gms_legend_set(GmsLegend *self, GmsColorScale colors, const char *meaning, const char *note);
