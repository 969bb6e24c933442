#pragma once

#include "app/ranks/rank-chart.h"

/* Self time by function and rank, under a row with each rank's whole time. */
#define GMS_TYPE_HEAT_MAP (gms_heat_map_get_type())
G_DECLARE_FINAL_TYPE(GmsHeatMap, gms_heat_map, GMS, HEAT_MAP, GmsRankChart)

/* Call it when the axis has other ranks or data. */
void gms_heat_map_reload(GmsHeatMap *self);
/* Marks a function's row and brings it into view. */
void gms_heat_map_select(GmsHeatMap *self, guint32 function);
/* Whether each row has the whole heat scale to itself. */
void gms_heat_map_set_scale_by_row(GmsHeatMap *self, gboolean by_row);
/* The functions' rows in view, counted in rows. */
GtkAdjustment *gms_heat_map_get_rows(GmsHeatMap *self);
