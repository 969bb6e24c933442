#pragma once

#include "base/ids.h"

/* A directed graph, and what to do with each of its strongly connected components. */
typedef struct {
    guint32 n_nodes;
    const guint32 *first_edge; /* node n has the edges from first_edge[n] up to first_edge[n + 1] */
    guint32 (*target)(guint32 edge, gpointer data); /* GMS_NONE to leave the edge out */
    void (*finish)(const guint32 *members, guint32 count, gpointer data);
    gpointer data;
} GmsComponentSearch;

/* Finishes every component, each after all that it leads to. Any depth will do. */
void gms_find_components(const GmsComponentSearch *graph);
