#pragma once

#include "graph/prune/filter.h"
#include "model/diff/diff.h"
#include "model/ranks/spread.h"

/* The part of a call graph that a filter lets through. Immutable. */

typedef enum {
    GMS_NODE_FUNCTION,
    GMS_NODE_TEMPLATE, /* these three hold several functions */
    GMS_NODE_CYCLE,
    GMS_NODE_CLUSTER,
} GmsNodeKind;

typedef struct {
    GmsNodeKind kind;
    guint32 function; /* its hottest; GMS_NONE if only the baseline's build has it */
    guint32 n_functions;
    char *label;
    char *name;
    char *remark;    /* only where it tells two functions of one label apart */
    guint32 cycle;   /* or GMS_NONE */
    guint32 cluster; /* the one that it is drawn in, or stands for; else GMS_NONE */
    guint32 n_hidden_neighbours;
    gboolean lit;

    double self_cost, total_cost;
    GmsRange self_range, total_range;
    double calls, recursive_calls;

    /* With a baseline. A change within the noise is 0. */
    GmsDiffState state;
    double before_cost, change_cost, change_color;
    gboolean change_is_guess;

    const GmsSpreadStats *spread; /* NULL unless it is shown */
} GmsNode;

typedef enum {
    GMS_EDGE_DIRECT,
    GMS_EDGE_INDIRECT, /* through hidden functions */
    GMS_EDGE_VANISHED, /* only in the baseline */
    GMS_EDGE_UNCOUNTED /* only in the filter's path */
} GmsEdgeKind;

typedef struct {
    GmsEdgeKind kind;
    guint32 from, to; /* two different nodes */
    guint32 arc;      /* the heaviest that ends it, or GMS_NONE */
    double calls, cost;
    GmsRange range;
    gboolean inferred; /* one of its arcs was found in the code, without a count */
    double weight;     /* see gms_flow_weight() */
    gboolean in_cycle;
    gboolean backward; /* it leads against the main direction of calls */
    gboolean on_spine; /* it is the heaviest way from main, or from another root, to its end */
    gboolean lit;
} GmsEdge;

typedef struct {
    char *name; /* as in the filter; not safe to show */
    char *label;
    gboolean collapsed;
} GmsCluster;

typedef struct {
    GmsTally *tally;
    GmsDiff *diff;     /* or NULL */
    GmsSpread *spread; /* NULL unless it is shown */
    GmsGraphFilter *filter;

    guint32 n_nodes, n_edges, n_clusters;
    GmsNode *nodes; /* those that matter most come first */
    GmsEdge *edges; /* heaviest first */
    GmsCluster *clusters;
    guint32 *node_of; /* by function; GMS_NONE if it is hidden */

    guint32 n_hidden_functions; /* of the active ones */
    guint32 n_hidden_edges;     /* minor arcs between nodes that are shown */
    double hottest_cost;        /* what heat is measured against */
    gboolean has_lit_path;

    /* Private. These depend on the tally alone, and take the longest to find. */
    GArray *order, *spine;
    /* Private. Each function's score before any filter, for this tally and diff. It is NULL until a
     * graph without a focus has needed it. */
    GBytes *scores;
} GmsGraph;

/* diff and spread may be NULL. */
GmsGraph *gms_graph_new(const GmsTally *tally, const GmsDiff *diff, const GmsSpread *spread,
                        const GmsGraphFilter *filter);
/* A graph of the same tally as graph, which is quicker to make. */
GmsGraph *gms_graph_refilter(const GmsGraph *graph, const GmsDiff *diff, const GmsSpread *spread,
                             const GmsGraphFilter *filter);
void gms_graph_free(GmsGraph *graph);

/* The cost that a node's colour and figure stand for, unless runs are compared. */
double gms_node_shown_cost(const GmsGraph *graph, const GmsNode *node);
/* How much time an edge carries, from 0 to 1, on a scale that keeps small shares apart. */
double gms_edge_strength(const GmsGraph *graph, const GmsEdge *edge);
/* The edge that holds the calls from one function to another, or GMS_NONE. */
guint32 gms_graph_find_edge(const GmsGraph *graph, guint32 caller, guint32 callee);
/* At most count hidden callers and callees of a node, as guint32, those with most time first. */
GArray *gms_graph_list_hidden_neighbours(const GmsGraph *graph, guint32 node, guint count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsGraph, gms_graph_free)
