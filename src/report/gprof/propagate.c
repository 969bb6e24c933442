#include "base/components.h"
#include "report/gprof/graph.h"

typedef struct {
    GmsGprofGraph *graph;
    GArray *starts;
} Search;

static guint32 find_callee(guint32 arc, gpointer data)
{
    const GmsGprofGraph *graph = ((Search *)data)->graph;

    /* Lines have no cycles, as no time flows through them. */
    return graph->settings->by_line ? GMS_NONE : graph->arcs[arc].callee;
}

static void add_group(const guint32 *members, guint32 count, gpointer data)
{
    Search *search = data;
    guint32 start = g_array_index(search->starts, guint32, search->starts->len - 1);

    memcpy(search->graph->members + start, members, count * sizeof *members);
    start += count;
    g_array_append_val(search->starts, start);
}

/* Fills graph->members with every node, callees first and the members of a cycle together. Returns
 * where each such group starts, and where the last one ends. */
static GArray *order_nodes(GmsGprofGraph *graph)
{
    Search search = {graph, g_array_new(FALSE, TRUE, sizeof(guint32))};

    g_array_set_size(search.starts, 1);
    graph->members = g_new(guint32, graph->n_plain);
    gms_find_components(
        &(GmsComponentSearch){graph->n_plain, graph->first_from, find_callee, add_group, &search});
    return search.starts;
}

static void add_cycle(GmsGprofGraph *graph, const guint32 *members, guint32 count)
{
    guint32 id = graph->n_nodes++;
    GmsGprofNode *cycle = &graph->nodes[id];

    *cycle = (GmsGprofNode){
        .function = GMS_NONE,
        .whole = id,
        .cycle = id - graph->n_plain + 1,
        .n_members = count,
        .members = members,
        .is_entry = TRUE,
    };
    for (guint32 i = 0; i < count; i++) {
        graph->nodes[members[i]].whole = id;
        graph->nodes[members[i]].cycle = cycle->cycle;
        cycle->calls += graph->nodes[members[i]].calls;
    }
    for (guint32 i = 0; i < count; i++) {
        for (guint32 a = graph->first_from[members[i]]; a < graph->first_from[members[i] + 1];
             a++) {
            const GmsGprofArc *arc = &graph->arcs[a];
            if (arc->callee != arc->caller && graph->nodes[arc->callee].whole == id)
                cycle->inner_calls += arc->calls;
        }
    }
    cycle->calls -= cycle->inner_calls;
}

static void add_cycles(GmsGprofGraph *graph, const guint32 *starts, guint32 n_groups)
{
    guint32 n_cycles = 0;

    for (guint32 i = 0; i < n_groups; i++)
        n_cycles += starts[i + 1] - starts[i] > 1;
    graph->nodes = g_renew(GmsGprofNode, graph->nodes, graph->n_plain + n_cycles);
    for (guint32 i = 0; i < n_groups; i++)
        if (starts[i + 1] - starts[i] > 1)
            add_cycle(graph, graph->members + starts[i], starts[i + 1] - starts[i]);
}

/* What a node has from its callers holds, unless a symspec names it or it has nothing. */
static double apply_choice(const GmsGprofGraph *graph, const GmsGprofNode *node,
                           GmsGprofChoice choice, double inherited)
{
    if (inherited == 0)
        return gms_gprof_is_chosen(graph, node, choice);
    return (node->except & ~node->only) >> choice & 1 ? 0 : inherited;
}

/* Decides what is printed, and what time counts, once that is known of the callers. */
static void inherit(GmsGprofGraph *graph, const guint32 *members, guint32 count)
{
    guint32 id = graph->nodes[members[0]].whole;
    GmsGprofNode *whole = &graph->nodes[id];
    gboolean printed = FALSE;
    double counted = 0, calls = 0;

    for (guint32 i = 0; i < count; i++) {
        for (guint32 a = graph->first_to[members[i]]; a < graph->first_to[members[i] + 1]; a++) {
            const GmsGprofArc *arc = &graph->arcs[graph->arcs_to[a]];
            const GmsGprofNode *caller = &graph->nodes[arc->caller];

            if (caller->whole == id || graph->settings->by_line)
                continue;
            printed = printed || caller->printed;
            counted += caller->weight * arc->calls;
            calls += arc->calls;
        }
    }

    double weight = calls > 0 ? counted / calls : 0;
    whole->printed = apply_choice(graph, whole, GMS_GPROF_GRAPH, printed) > 0;
    whole->weight = apply_choice(graph, whole, GMS_GPROF_TIME, weight);
    for (guint32 i = 0; i < count; i++) {
        GmsGprofNode *node = &graph->nodes[members[i]];

        node->printed = apply_choice(graph, node, GMS_GPROF_GRAPH, printed) > 0;
        node->weight = apply_choice(graph, node, GMS_GPROF_TIME, weight);
        node->weighted_self = node->weight * node->self;
        graph->weighted_seconds += node->weighted_self;
        if (node != whole && node->weight > 0) {
            whole->self += node->self;
            whole->weighted_self += node->weighted_self;
        }
    }
}

/* Charges a node with its share of each callee, once those have been charged with theirs. */
static void charge(GmsGprofGraph *graph, guint32 id)
{
    GmsGprofNode *node = &graph->nodes[id], *whole = &graph->nodes[node->whole];

    for (guint32 a = graph->first_from[id]; node->weight > 0 && a < graph->first_from[id + 1];
         a++) {
        GmsGprofArc *arc = &graph->arcs[a];
        const GmsGprofNode *callee = &graph->nodes[graph->nodes[arc->callee].whole];

        if (callee == whole || arc->calls == 0 || graph->nodes[arc->callee].weight == 0)
            continue;

        double share = (double)arc->calls / callee->calls;
        arc->self = node->weight * share * callee->self;
        arc->children = node->weight * share * callee->children;
        if (!graph->settings->by_line) {
            node->children += share * (callee->self + callee->children);
            node->weighted_children += arc->self + arc->children;
        }
    }
    if (whole != node) {
        whole->children += node->children;
        whole->weighted_children += node->weighted_children;
    }
}

void gms_gprof_graph_propagate(GmsGprofGraph *graph)
{
    g_autoptr(GArray) groups = order_nodes(graph);
    const guint32 *starts = (const guint32 *)groups->data;

    add_cycles(graph, starts, groups->len - 1);
    for (guint32 i = groups->len - 1; i-- > 0;)
        inherit(graph, graph->members + starts[i], starts[i + 1] - starts[i]);
    for (guint32 i = 0; i < graph->n_plain; i++)
        charge(graph, graph->members[i]);
}
