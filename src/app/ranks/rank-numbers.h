#pragma once

#include "app/ranks/rank-chart.h"

/* Draws the band above a chart's plot: rank numbers, and marks for outliers and chosen ranks. */
void gms_draw_rank_numbers(GmsPen *pen, const GmsChartFrame *frame);

/* "Rank 5", with its PID and whether it is an outlier. */
char *gms_describe_rank(GmsRankAxis *axis, guint32 slot);
