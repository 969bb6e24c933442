#pragma once

#include "base/digraph.h"

/* A node dominates another if every way from the root to that other leads through it. */
typedef struct {
    guint32 *parent; /* by node: its nearest dominator; GMS_NONE for the root and the unreached */
    guint32 n_reached;
    guint32 *order; /* the reached nodes, each after its dominators */

    /* Private. A node dominates those whose place lies in [place, place + size). */
    guint32 *place, *size;
} GmsDominators;

GmsDominators *gms_dominators_new(const GmsDigraph *graph, guint32 root);
void gms_dominators_free(GmsDominators *dominators);

/* Every reached node dominates itself. */
static inline gboolean gms_dominates(const GmsDominators *dominators, guint32 node, guint32 other)
{
    return dominators->place[other] - dominators->place[node] < dominators->size[node];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsDominators, gms_dominators_free)
