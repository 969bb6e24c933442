/* Lengauer and Tarjan's algorithm in its simple form, without recursion. It works on the numbers
 * that a depth-first search gives the nodes, from 0 for the root. */
#include "base/dominators.h"

typedef struct {
    guint32 parent;   /* in the search */
    guint32 semi;     /* the lowest number from which it is reached through higher ones alone */
    guint32 ancestor; /* in the forest of finished nodes, or GMS_NONE */
    guint32 best;     /* of the nodes up to that ancestor, the one with the lowest semi */
    guint32 dominator;
    guint32 first_waiting, next_waiting; /* the nodes whose semi this is */
    guint32 first_source;
} Node;

typedef struct {
    guint32 number, next;
} Source;

typedef struct {
    Node *nodes;
    Source *sources;
    guint32 *stack;
} Search;

/* Numbers the nodes, lists them in order, and notes where each one's edges come from. */
static guint32 number_nodes(const GmsDigraph *graph, guint32 root, Search *search, guint32 *order)
{
    g_autofree guint32 *numbers = gms_ids_new(graph->n_nodes);
    guint32 *next_edge = search->stack, count = 1, n_sources = 0;

    order[0] = root;
    numbers[root] = 0;
    next_edge[0] = graph->first_edge[root];
    search->nodes[0] = (Node){GMS_NONE, 0, GMS_NONE, 0, 0, GMS_NONE, GMS_NONE, GMS_NONE};
    for (guint32 at = 0; at != GMS_NONE;) {
        if (next_edge[at] == graph->first_edge[order[at] + 1]) {
            at = search->nodes[at].parent;
            continue;
        }
        guint32 target = graph->targets[next_edge[at]++], number = numbers[target];
        if (number != GMS_NONE) {
            search->sources[n_sources] = (Source){at, search->nodes[number].first_source};
            search->nodes[number].first_source = n_sources++;
            continue;
        }
        search->nodes[count] = (Node){at, at, GMS_NONE, count, 0, GMS_NONE, GMS_NONE, GMS_NONE};
        order[count] = target;
        next_edge[count] = graph->first_edge[target];
        at = numbers[target] = count++;
    }
    return count;
}

/* Of the finished nodes on the way from number to the root, the one with the lowest semi. */
static guint32 find_best(const Search *search, guint32 number)
{
    Node *nodes = search->nodes;
    guint32 depth = 0;

    for (guint32 at = number; nodes[nodes[at].ancestor].ancestor != GMS_NONE;
         at = nodes[at].ancestor)
        search->stack[depth++] = at;
    while (depth > 0) {
        Node *node = &nodes[search->stack[--depth]];
        const Node *above = &nodes[node->ancestor];

        if (nodes[above->best].semi < nodes[node->best].semi)
            node->best = above->best;
        node->ancestor = above->ancestor;
    }
    return nodes[number].best;
}

static void find_dominators(const Search *search, guint32 count)
{
    Node *nodes = search->nodes;

    for (guint32 number = count - 1; number > 0; number--) {
        Node *node = &nodes[number], *parent = &nodes[node->parent];

        for (guint32 s = node->first_source; s != GMS_NONE; s = search->sources[s].next) {
            guint32 source = search->sources[s].number;
            guint32 semi = source <= number ? source : nodes[find_best(search, source)].semi;
            node->semi = MIN(node->semi, semi);
        }
        node->next_waiting = nodes[node->semi].first_waiting;
        nodes[node->semi].first_waiting = number;
        node->ancestor = node->parent;

        for (guint32 at = parent->first_waiting; at != GMS_NONE; at = nodes[at].next_waiting) {
            guint32 best = find_best(search, at);
            nodes[at].dominator = nodes[best].semi < nodes[at].semi ? best : node->parent;
        }
        parent->first_waiting = GMS_NONE;
    }
    for (guint32 number = 1; number < count; number++)
        if (nodes[number].dominator != nodes[number].semi)
            nodes[number].dominator = nodes[nodes[number].dominator].dominator;
}

/* next is room for each node's next free place. */
static void place_nodes(GmsDominators *dominators, guint32 *next)
{
    for (guint32 i = dominators->n_reached; i-- > 0;) {
        guint32 node = dominators->order[i];

        dominators->size[node]++;
        if (i > 0)
            dominators->size[dominators->parent[node]] += dominators->size[node];
    }
    for (guint32 i = 0; i < dominators->n_reached; i++) {
        guint32 node = dominators->order[i];

        dominators->place[node] = i > 0 ? next[dominators->parent[node]] : 0;
        if (i > 0)
            next[dominators->parent[node]] += dominators->size[node];
        next[node] = dominators->place[node] + 1;
    }
}

GmsDominators *gms_dominators_new(const GmsDigraph *graph, guint32 root)
{
    GmsDominators *dominators = g_new(GmsDominators, 1);
    g_autofree Node *nodes = g_new0(Node, graph->n_nodes);
    g_autofree Source *sources = g_new0(Source, graph->first_edge[graph->n_nodes] + 1);
    g_autofree guint32 *stack = g_new0(guint32, graph->n_nodes);
    Search search = {nodes, sources, stack};

    *dominators = (GmsDominators){.parent = gms_ids_new(graph->n_nodes),
                                  .order = g_new(guint32, graph->n_nodes),
                                  .place = gms_ids_new(graph->n_nodes),
                                  .size = g_new0(guint32, graph->n_nodes)};
    dominators->n_reached = number_nodes(graph, root, &search, dominators->order);
    find_dominators(&search, dominators->n_reached);
    for (guint32 i = 1; i < dominators->n_reached; i++)
        dominators->parent[dominators->order[i]] = dominators->order[nodes[i].dominator];
    place_nodes(dominators, stack);
    return dominators;
}

void gms_dominators_free(GmsDominators *dominators)
{
    g_free(dominators->parent);
    g_free(dominators->order);
    g_free(dominators->place);
    g_free(dominators->size);
    g_free(dominators);
}
