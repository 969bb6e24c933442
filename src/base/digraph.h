#pragma once

#include "base/ids.h"

/* A directed graph: node n leads to targets[first_edge[n]] up to targets[first_edge[n + 1]]. */
typedef struct {
    guint32 n_nodes;
    const guint32 *first_edge;
    const guint32 *targets;
} GmsDigraph;
