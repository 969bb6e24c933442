#pragma once

#include "app/ranks/rank-chart.h"

/* A bar for each rank, stacked from series, with their legend. A lone series has its mean drawn
 * across instead, and grows hotter above it. */
#define GMS_TYPE_RANK_BARS (gms_rank_bars_get_type())
G_DECLARE_FINAL_TYPE(GmsRankBars, gms_rank_bars, GMS, RANK_BARS, GmsRankChart)

/* Call it whenever the axis has other ranks or data. */
void gms_rank_bars_clear(GmsRankBars *self);
/* Adds a series on top, taking seconds, which are by position and NAN where not known. function may
 * be GMS_NONE, and color is for gms_series_color(). Where ranks share a bar, the one with most of
 * the telling series stands for them. */
void gms_rank_bars_add(GmsRankBars *self, const char *name, guint32 function, guint color,
                       gboolean telling, double *cost);
/* Shows the hottest functions of the axis's ranks, and the selected one if it is not among them. */
void gms_rank_bars_show_functions(GmsRankBars *self, guint32 selected);
