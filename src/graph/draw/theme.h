#pragma once

#include "graph/draw/palette.h"
#include "graph/prune/graph.h"

/* How the parts of a graph are coloured, in every form that it takes. */

/* The colours that no scale decides. */
typedef struct {
    gboolean dark, high_contrast;
    GmsColor background, ink, dim_ink, line, cycle;
} GmsTheme;

GmsTheme gms_theme(gboolean dark, gboolean high_contrast);

GmsColor gms_node_color(const GmsGraph *graph, const GmsNode *node, const GmsTheme *theme);
GmsColor gms_edge_color(const GmsGraph *graph, const GmsEdge *edge, const GmsTheme *theme);
gboolean gms_edge_is_dashed(const GmsEdge *edge);
