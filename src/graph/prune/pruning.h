#pragma once

#include "graph/prune/graph.h"
#include "model/own/own-code.h"

/* The steps that make a GmsGraph. */

typedef struct {
    guint32 function;
    guint32 caller; /* or GMS_NONE */
} GmsSpineStep;

typedef struct {
    GmsGraph *graph;
    GArray *order; /* from gms_flow_order() */
    GArray *path;  /* of guint32: the functions to light up */
    GArray *spine; /* of GmsSpineStep: callers first, and main's tree before any other */
    GmsOwnCode *own;

    /* By function. */
    double *score;   /* how much it matters; negative if the filter rules it out */
    guint32 *leader; /* the hottest of those that would share its box */
    guint8 *kind;    /* a GmsNodeKind, for leaders */
} GmsPruning;

GArray *gms_pruning_grow_spine(const GmsTally *tally, const GArray *order);
/* Adds to the score of the own functions among which the time of main divides. */
void gms_pruning_score_phases(GmsPruning *pruning);

/* Fills score, by all that can be told without names and source files. */
void gms_pruning_score(GmsPruning *pruning);
/* The rest of the filter, which is slow and so is asked only where it matters. */
gboolean gms_pruning_allows_name(const GmsGraphFilter *filter, const GmsProfile *profile,
                                 GmsOwnCode *own, guint32 function);

/* Fills leader and kind. */
void gms_pruning_group(GmsPruning *pruning);
/* The name of function's cluster, or NULL. */
char *gms_pruning_cluster_name(const GmsPruning *pruning, guint32 function);

/* The GmsDetours between nodes, once those are there. */
GArray *gms_pruning_find_detours(const GmsPruning *pruning);
/* Fills the edges, once the nodes are there. vanished has the rows of the last nodes. */
void gms_pruning_connect(GmsPruning *pruning, const GPtrArray *vanished);
