#pragma once

#include <stdbool.h>

#include "report/gprof.h"

/* The call graph as gprof's options leave it. They merge functions, split them into lines, cut arcs
 * and withhold time, so cycles and totals are worked out again from the tally's own counts. */

/* A function, a line of one, or a cycle as a whole. */
typedef struct {
    guint32 function; /* GMS_NONE for a cycle */
    guint32 whole;    /* the node of its cycle, or else itself */
    guint32 cycle;    /* counted from 1; 0 outside any */
    guint32 index;    /* its number in the call graph, from 1 */
    guint32 alphabetical;
    guint32 n_members;
    const guint32 *members; /* of a cycle */
    const char *symbol, *name;
    GmsPlace place; /* only where some option needs it */
    guint64 address;
    guint64 calls, inner_calls; /* from others, and from itself or within the cycle */
    double self, children;      /* seconds */
    double weight;              /* how much of its time counts in the call graph, from 0 to 1 */
    double weighted_self, weighted_children;
    guint8 only, except; /* bits of GmsGprofChoice: which symspecs match */
    bool is_entry, is_static, printed;
} GmsGprofNode;

typedef struct {
    guint32 caller, callee; /* the same for self-recursion */
    guint64 calls;
    double self, children; /* the callee's seconds that are charged to the caller */
} GmsGprofArc;

typedef struct {
    const GmsTally *tally;
    const GmsGprofSettings *settings;

    guint32 n_plain; /* the nodes before the cycles */
    guint32 n_nodes, n_arcs;
    GmsGprofNode *nodes;
    GmsGprofArc *arcs;   /* by caller */
    guint32 *first_from; /* as in GmsProfile */
    guint32 *first_to, *arcs_to;
    guint32 *members;

    guint8 has_only; /* bits of GmsGprofChoice: for which some symspec says what alone to keep */
    double seconds, weighted_seconds;
} GmsGprofGraph;

GmsGprofGraph *gms_gprof_graph_new(const GmsTally *tally, const GmsGprofSettings *settings);
void gms_gprof_graph_free(GmsGprofGraph *graph);

gboolean gms_gprof_is_chosen(const GmsGprofGraph *graph, const GmsGprofNode *node,
                             GmsGprofChoice choice);

/* The steps of making one. The first leaves the arcs in any order, and perhaps repeated. */
void gms_gprof_graph_collect(GmsGprofGraph *graph);
void gms_gprof_graph_propagate(GmsGprofGraph *graph);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsGprofGraph, gms_gprof_graph_free)
