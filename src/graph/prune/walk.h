#pragma once

#include "graph/prune/filter.h"
#include "model/tally.h"

/* A walk outward from some functions, nearest first. */
typedef struct {
    const GmsTally *tally;
    GArray *queue;
    guint32 *distance; /* by function; GMS_NONE until it is reached */
    double *weight;    /* by function: the lightest arc on the best way to it */
} GmsWalk;

GmsWalk gms_walk_new(const GmsTally *tally);
void gms_walk_clear(GmsWalk *walk);
/* A function that is reached at distance 0 is a start of the walk. */
void gms_walk_reach(GmsWalk *walk, guint32 function, guint32 distance, double weight);
/* Goes on to the callers or the callees of all that is reached. A depth of 0 sets no limit. */
void gms_walk_on(GmsWalk *walk, GmsFocusDirection direction, guint depth);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsWalk, gms_walk_clear)
