#pragma once

#include "graph/prune/graph.h"

/* A graph in words: plain text that is safe to show. */

/* The short texts on a node's box. Those that do not apply are empty. */
typedef struct {
    GmsShortText figure; /* the number that its colour stands for */
    gboolean is_noise;   /* the figure is a change that chance can explain */
    GmsShortText tag;    /* "new", "12 functions" */
    char times[128];
    char spread[160];
} GmsNodeText;

GmsNodeText gms_node_text(const GmsGraph *graph, const GmsNode *node);
/* "×48,000". */
GmsShortText gms_calls_text(double calls);
/* Its calls, or in a profile that counts none, its share of the time. It may be empty. */
GmsShortText gms_edge_text(const GmsGraph *graph, const GmsEdge *edge);

/* Several lines, of which the first holds the whole names. */
char *gms_node_describe(const GmsGraph *graph, const GmsNode *node);
char *gms_edge_describe(const GmsGraph *graph, const GmsEdge *edge);

/* Why a graph has no nodes. */
const char *gms_graph_describe_emptiness(const GmsGraph *graph);
/* What the colours stand for. */
const char *gms_scale_describe(gboolean comparing, gboolean by_total);
/* That totals are estimates, and how much is hidden. */
char *gms_graph_describe_limits(const GmsGraph *graph);
