#include <string.h>

#include "base/sort.h"
#include "graph/prune/pruning.h"
#include "model/flow.h"
#include "model/range.h"

typedef struct {
    GmsGraph *graph;
    GArray *edges;
    GHashTable *index; /* both ends of an edge to its place */
} Edges;

/* The edge between two nodes, which is made as kind if there is none. */
static GmsEdge *edge_between(Edges *edges, guint32 from, guint32 to, GmsEdgeKind kind)
{
    guint64 key = (guint64)from * edges->graph->n_nodes + to;
    const guint32 *known = g_hash_table_lookup(edges->index, &key);
    guint32 place = known ? *known : edges->edges->len;

    if (!known) {
        GmsEdge edge = {.kind = kind, .from = from, .to = to, .arc = GMS_NONE};
        g_array_append_val(edges->edges, edge);
        g_hash_table_insert(edges->index, g_memdup2(&key, sizeof key),
                            g_memdup2(&place, sizeof place));
    }
    return &g_array_index(edges->edges, GmsEdge, place);
}

static void add_arc(Edges *edges, guint32 from, guint32 arc, GmsEdgeKind kind, double share)
{
    const GmsGraph *graph = edges->graph;
    const GmsTally *tally = graph->tally;
    guint32 to = graph->node_of[tally->profile->arcs[arc].callee];
    GmsEdge *edge = from != to ? edge_between(edges, from, to, kind) : NULL;

    if (!edge || edge->kind != kind)
        return;
    if (edge->arc == GMS_NONE || gms_flow_weight(tally, arc) > gms_flow_weight(tally, edge->arc))
        edge->arc = arc;
    edge->calls += share * tally->arcs[arc].calls;
    edge->cost += share * tally->arcs[arc].cost;
    edge->inferred |= tally->arcs[arc].inferred;

    GmsRange range = gms_tally_arc_range(tally, arc);
    /* Hidden functions pass on a share that is itself a guess. */
    if (share < 1)
        range.min = 0;
    gms_range_add(&edge->range, tally, range);
    edge->weight += share * gms_flow_weight(tally, arc);
    edge->in_cycle =
        graph->nodes[from].cycle != GMS_NONE && graph->nodes[from].cycle == graph->nodes[to].cycle;
}

static void add_arcs(Edges *edges, const GmsPruning *pruning)
{
    const GmsGraph *graph = edges->graph;
    const GmsProfile *profile = graph->tally->profile;
    g_autoptr(GArray) detours = gms_pruning_find_detours(pruning);

    for (guint32 arc = 0; arc < profile->n_arcs; arc++) {
        guint32 from = graph->node_of[profile->arcs[arc].caller];

        if (from != GMS_NONE && graph->node_of[profile->arcs[arc].callee] != GMS_NONE &&
            graph->tally->arcs[arc].taken)
            add_arc(edges, from, arc, GMS_EDGE_DIRECT, 1);
    }
    for (guint i = 0; i < detours->len; i++) {
        GmsDetour detour = g_array_index(detours, GmsDetour, i);

        add_arc(edges, detour.from, detour.arc, GMS_EDGE_INDIRECT, detour.share);
    }
}

static void add_vanished(Edges *edges, const GPtrArray *vanished)
{
    const GmsGraph *graph = edges->graph;
    guint32 first = graph->n_nodes - vanished->len;

    for (guint i = 0; i < vanished->len; i++) {
        const GmsTally *before = graph->diff->before;
        const GmsDiffRow *row = vanished->pdata[i];
        GMS_FOR_ARCS_TO (arc, before, row->before) {
            const GmsDiffRow *caller =
                gms_diff_find_before(graph->diff, before->profile->arcs[arc].caller);
            if (!caller)
                continue;
            guint32 from = caller->after == GMS_NONE ? GMS_NONE : graph->node_of[caller->after];
            guint place;
            if (g_ptr_array_find((GPtrArray *)vanished, caller, &place))
                from = first + place;
            if (from != GMS_NONE && from != first + i)
                edge_between(edges, from, first + i, GMS_EDGE_VANISHED)->calls +=
                    before->arcs[arc].calls;
        }
    }
}

static void light_path(Edges *edges, const GArray *path)
{
    GmsGraph *graph = edges->graph;
    guint32 previous = GMS_NONE;

    graph->has_lit_path = path->len > 0;
    for (guint i = 0; i < path->len; i++) {
        guint32 node = graph->node_of[g_array_index(path, guint32, i)];
        graph->nodes[node].lit = TRUE;
        if (previous != GMS_NONE && previous != node)
            edge_between(edges, previous, node, GMS_EDGE_UNCOUNTED)->lit = TRUE;
        previous = node;
    }
}

/* The spine is made of arcs, so it may lead a way that no sample took. Returns the linked node by
 * which samples came instead, or else above. */
static guint32 find_measured_way(const Edges *edges, const guint8 *is_linked, guint32 above,
                                 guint32 node)
{
    const GmsEdge *heaviest = NULL;

    for (guint i = 0; i < edges->edges->len; i++) {
        const GmsEdge *edge = &g_array_index(edges->edges, GmsEdge, i);

        if (edge->to == node && is_linked[edge->from] &&
            edge->weight > (heaviest ? heaviest->weight : 0))
            heaviest = edge;
    }
    return heaviest ? heaviest->from : above;
}

/* Links each node to the nearest one above it on the spine, however many hidden functions lie
 * between. A node of several functions is linked where the spine first meets it. */
static void link_spine(Edges *edges, const GArray *spine)
{
    const GmsGraph *graph = edges->graph;
    g_autofree guint32 *nearest = gms_ids_new(graph->tally->profile->n_functions);
    g_autofree guint8 *is_linked = g_new0(guint8, graph->n_nodes + 1);

    for (guint i = 0; i < spine->len; i++) {
        GmsSpineStep step = g_array_index(spine, GmsSpineStep, i);
        guint32 above = step.caller != GMS_NONE ? nearest[step.caller] : GMS_NONE;
        guint32 node = graph->node_of[step.function];

        nearest[step.function] = node != GMS_NONE ? node : above;
        if (node == GMS_NONE || is_linked[node])
            continue;
        if (above != GMS_NONE && gms_profile_measures_totals(graph->tally->profile))
            above = find_measured_way(edges, is_linked, above, node);
        is_linked[node] = TRUE;
        if (above != GMS_NONE)
            edge_between(edges, above, node, GMS_EDGE_INDIRECT)->on_spine = TRUE;
    }
}

static void mark_backward(Edges *edges, const GArray *order)
{
    g_autofree guint32 *position = gms_ids_new(edges->graph->n_nodes);

    for (guint i = order->len; i-- > 0;) {
        guint32 node = edges->graph->node_of[g_array_index(order, guint32, i)];
        if (node != GMS_NONE)
            position[node] = i;
    }
    for (guint i = 0; i < edges->edges->len; i++) {
        GmsEdge *edge = &g_array_index(edges->edges, GmsEdge, i);
        edge->backward = !edge->on_spine && position[edge->from] > position[edge->to];
    }
}

static int compare_heaviest_first(gconstpointer a, gconstpointer b)
{
    const GmsEdge *x = a, *y = b;

    return x->weight != y->weight ? GMS_COMPARE(y->weight, x->weight)
                                  : GMS_COMPARE(y->calls, x->calls);
}

static gboolean is_worth_drawing(const GmsGraph *graph, const GmsEdge *edge)
{
    /* The badges already tell of a cycle, and dashed ways back up only tangle it. */
    if (edge->kind == GMS_EDGE_INDIRECT && edge->backward)
        return FALSE;
    return edge->kind != GMS_EDGE_INDIRECT || edge->calls >= 0.1 * graph->nodes[edge->to].calls ||
           gms_tally_share(graph->tally, edge->weight) >= 0.02;
}

/* Every node keeps its heaviest way in. The other edges compete for what room is left. */
static void drop_minor(Edges *edges)
{
    GmsGraph *graph = edges->graph;
    GmsEdge *all = (GmsEdge *)edges->edges->data;
    g_autofree gboolean *entered = g_new0(gboolean, graph->n_nodes);
    g_autofree gboolean *pinned = g_new0(gboolean, graph->n_nodes);
    guint room = 12 + graph->n_nodes / 2, kept = 0;
    guint32 focus = graph->filter->focus;

    for (guint i = 0; i < graph->filter->pinned->len; i++)
        pinned[graph->node_of[g_array_index(graph->filter->pinned, guint32, i)]] = TRUE;
    focus = focus == GMS_NONE ? GMS_NONE : graph->node_of[focus];
    for (guint i = 0; i < edges->edges->len; i++) {
        const GmsEdge *edge = &all[i];
        gboolean asked_for =
            edge->kind == GMS_EDGE_DIRECT &&
            ((pinned[edge->from] && pinned[edge->to]) || edge->from == focus || edge->to == focus);
        gboolean needed =
            edge->lit || edge->on_spine || asked_for || (!entered[edge->to] && !edge->backward);
        if (needed || (room > 0 && is_worth_drawing(graph, edge))) {
            room -= !needed;
            entered[edge->to] |= !edge->backward;
            all[kept++] = *edge;
        } else {
            graph->n_hidden_edges += edge->kind == GMS_EDGE_DIRECT;
        }
    }
    g_array_set_size(edges->edges, kept);
}

void gms_pruning_connect(GmsPruning *pruning, const GPtrArray *vanished)
{
    g_autoptr(GHashTable) index =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    Edges edges = {pruning->graph, g_array_new(FALSE, FALSE, sizeof(GmsEdge)), index};

    add_arcs(&edges, pruning);
    add_vanished(&edges, vanished);
    light_path(&edges, pruning->path);
    link_spine(&edges, pruning->spine);
    mark_backward(&edges, pruning->order);
    g_array_sort(edges.edges, compare_heaviest_first);
    drop_minor(&edges);
    pruning->graph->n_edges = edges.edges->len;
    pruning->graph->edges = (GmsEdge *)g_array_free(edges.edges, FALSE);
}
