#pragma once

#include "app/ranks/rank-chart.h"

/* Draws the rows of a heat map, each across a band of the plot. */

typedef struct {
    GmsPen *pen;
    const GmsChartFrame *frame;
    GmsUnit unit;
    gboolean tiled;    /* cells are wide enough to be drawn one by one, with room between them */
    gboolean numbered; /* and for their times */
    gboolean with_units;
} GmsHeatCells;

/* The axis's analysis must have a spread. */
GmsHeatCells gms_heat_cells_begin(GmsPen *pen, const GmsChartFrame *frame);

/* Each rank's whole time as a gauge, against the one that it had in a baseline. */
void gms_heat_cells_draw_whole(const GmsHeatCells *cells, GmsRect band);
/* seconds are by position, and hottest has the hottest colour. */
void gms_heat_cells_draw_row(const GmsHeatCells *cells, GmsRect band, const double *cost,
                             double hottest);
void gms_heat_cells_outline(const GmsHeatCells *cells, GmsRect band, guint32 slot, GdkRGBA color);
