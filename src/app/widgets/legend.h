#pragma once

#include <gtk/gtk.h>

/* A colour scale in small, what it stands for, and a note on the picture that uses it. */
#define GMS_TYPE_LEGEND (gms_legend_get_type())
G_DECLARE_FINAL_TYPE(GmsLegend, gms_legend, GMS, LEGEND, GtkBox)

/* The scale is that of changes in a comparison, and else that of self time. */
void gms_legend_set(GmsLegend *self, gboolean comparing, gboolean by_total, const char *note);
