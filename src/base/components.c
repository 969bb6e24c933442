#include "base/components.h"

/* Tarjan's algorithm, with parent links in place of recursion. */

typedef struct {
    guint32 order;  /* from 1; 0 before it is reached, GMS_NONE once it is finished */
    guint32 lowest; /* the lowest order that it can reach */
    guint32 next_edge;
    guint32 parent;
} Visit;

typedef struct {
    const GmsComponentSearch *graph;
    Visit *visits;
    guint32 *open; /* reached but not finished */
    guint32 n_open, n_reached;
} Search;

static void reach(Search *search, guint32 node, guint32 parent)
{
    guint32 order = ++search->n_reached;

    search->visits[node] = (Visit){order, order, search->graph->first_edge[node], parent};
    search->open[search->n_open++] = node;
}

/* Returns the node to go on with. */
static guint32 step(Search *search, guint32 node)
{
    const GmsComponentSearch *graph = search->graph;
    Visit *visit = &search->visits[node];

    while (visit->next_edge < graph->first_edge[node + 1]) {
        guint32 target = graph->target(visit->next_edge++, graph->data);

        if (target == GMS_NONE)
            continue;
        if (search->visits[target].order == 0) {
            reach(search, target, node);
            return target;
        }
        visit->lowest = MIN(visit->lowest, search->visits[target].order);
    }

    if (visit->lowest == visit->order) {
        guint32 end = search->n_open;

        while (visit->order != GMS_NONE)
            search->visits[search->open[--search->n_open]].order = GMS_NONE;
        graph->finish(&search->open[search->n_open], end - search->n_open, graph->data);
    } else {
        Visit *parent = &search->visits[visit->parent];
        parent->lowest = MIN(parent->lowest, visit->lowest);
    }
    return visit->parent;
}

void gms_find_components(const GmsComponentSearch *graph)
{
    g_autofree Visit *visits = g_new0(Visit, graph->n_nodes + 1);
    g_autofree guint32 *open = g_new0(guint32, graph->n_nodes + 1);
    Search search = {graph, visits, open, 0, 0};

    for (guint32 root = 0; root < graph->n_nodes; root++) {
        if (visits[root].order != 0)
            continue;
        reach(&search, root, GMS_NONE);
        for (guint32 node = root; node != GMS_NONE;)
            node = step(&search, node);
    }
}
