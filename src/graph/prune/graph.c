#include "graph/prune/graph.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/heap.h"
#include "graph/prune/pruning.h"
#include "model/call-tree.h"
#include "model/flow.h"
#include "model/labels.h"
#include "model/own/my-code.h"
#include "model/range.h"

/* Of a longer path, only this many functions at each end are shown. */
#define PATH_END_LENGTH 40

static GArray *find_lit_path(const GmsGraph *graph)
{
    GArray *path = g_array_copy(graph->filter->path);

    if (path->len == 0 && graph->filter->hot_path) {
        g_autoptr(GPtrArray) paths = gms_paths_find(graph->tally, 1);
        const GmsPath *hottest = paths->len > 0 ? paths->pdata[0] : NULL;
        if (hottest)
            g_array_append_vals(path, hottest->functions, hottest->length);
    }
    if (path->len > 2 * PATH_END_LENGTH)
        g_array_remove_range(path, PATH_END_LENGTH, path->len - 2 * PATH_END_LENGTH);
    return path;
}

static GPtrArray *choose_vanished(const GmsGraph *graph)
{
    const GmsGraphFilter *filter = graph->filter;
    GPtrArray *rows = g_ptr_array_new();
    guint room = MAX(filter->nodes / 4, filter->nodes - MIN(graph->tally->n_active, filter->nodes));

    if (!graph->diff || filter->focus != GMS_NONE || filter->cycle_of != GMS_NONE)
        return rows;

    const GmsProfile *before = graph->diff->before->profile;
    g_autoptr(GmsOwnCode) own = gms_own_code_new(before, gms_my_code_get_rules(before));
    for (guint32 i = 0; i < graph->diff->n_rows && rows->len < room; i++) {
        GmsDiffRow *row = &graph->diff->rows[i];
        if (row->state != GMS_DIFF_VANISHED ||
            (row->after != GMS_NONE && (graph->tally->functions[row->after].active ||
                                        gms_function_set_has(filter->hidden, row->after))))
            continue;
        /* Where room is short, one that never mattered must not take a box. */
        if (!row->self.significant && graph->diff->n_rows > filter->nodes)
            continue;
        if (gms_tally_share(graph->diff->before, row->total.before_cost) >= filter->min_share &&
            (row->before_calls == 0 || row->before_calls >= filter->min_calls) &&
            gms_pruning_allows_name(filter, before, own, row->before))
            g_ptr_array_add(rows, row);
    }
    return rows;
}

static void show(GmsPruning *pruning, GArray *nodes, guint32 function)
{
    guint32 leader = pruning->leader[function];
    GmsNode node = {.kind = pruning->kind[leader], .function = leader};

    if (pruning->graph->node_of[leader] == GMS_NONE) {
        pruning->graph->node_of[leader] = nodes->len;
        g_array_append_val(nodes, node);
    }
}

static void show_best(GmsPruning *pruning, GArray *nodes, guint count)
{
    const GmsGraph *graph = pruning->graph;
    const GmsTally *tally = graph->tally;
    g_autoptr(GArray) heap = gms_heap_new();

    if (graph->filter->focus != GMS_NONE)
        show(pruning, nodes, graph->filter->focus);
    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 function = tally->active[i];
        if (pruning->score[function] >= 0 && pruning->leader[function] == function)
            gms_heap_push(heap, pruning->score[function], i);
    }
    while (heap->len > 0 && nodes->len < count) {
        guint32 function = tally->active[gms_heap_pop(heap).id];
        if (gms_pruning_allows_name(graph->filter, tally->profile, pruning->own, function))
            show(pruning, nodes, function);
    }
}

static void show_all(GmsPruning *pruning, GArray *nodes, const GArray *functions)
{
    for (guint i = 0; i < functions->len; i++)
        show(pruning, nodes, g_array_index(functions, guint32, i));
}

static void add_change(GmsNode *node, const GmsDiffRow *row)
{
    node->before_cost += row->self.before_cost;
    node->change_is_guess |= row->self.is_guess;
    node->state = node->n_functions <= 1 || node->state == row->state ? row->state : GMS_DIFF_KEPT;
    if (row->self.significant) {
        node->change_cost += row->self.cost;
        node->change_color =
            copysign(fmax(fabs(node->change_color), fabs(row->self.color)), node->change_cost);
    }
}

static void add_function(GmsGraph *graph, guint32 function)
{
    const GmsTally *tally = graph->tally;
    const GmsFunctionTally *numbers = &tally->functions[function];
    const GmsDiffRow *row = graph->diff ? gms_diff_find_after(graph->diff, function) : NULL;
    GmsNode *node = &graph->nodes[graph->node_of[function]];

    node->cycle =
        node->n_functions == 0 || node->cycle == numbers->cycle ? numbers->cycle : GMS_NONE;
    node->n_functions++;
    node->self_cost += numbers->self_cost;
    gms_range_add(&node->self_range, tally, gms_tally_self_range(tally, function));
    gms_range_add_function(&node->total_range, tally, function, node->self_range.min);
    node->recursive_calls += numbers->recursive_calls;
    node->calls += numbers->calls;
    GMS_FOR_ARCS_TO (arc, tally, function) {
        if (graph->node_of[tally->profile->arcs[arc].caller] == graph->node_of[function]) {
            node->calls -= tally->arcs[arc].calls;
            node->recursive_calls += tally->arcs[arc].calls;
        }
    }
    if (row)
        add_change(node, row);
}

static guint32 find_cluster(const GmsPruning *pruning, GArray *clusters, const GmsNode *node)
{
    g_autofree char *name =
        node->kind == GMS_NODE_CYCLE ? NULL : gms_pruning_cluster_name(pruning, node->function);

    if (!name)
        return GMS_NONE;
    GmsCluster cluster = {.collapsed = node->kind == GMS_NODE_CLUSTER};
    for (guint i = 0; i < clusters->len; i++) {
        const GmsCluster *known = &g_array_index(clusters, GmsCluster, i);
        if (known->collapsed == cluster.collapsed && g_str_equal(known->name, name))
            return i;
    }
    cluster.label = pruning->graph->filter->cluster_by == GMS_CLUSTER_FILE
                        ? gms_text_file_name(name)
                        : g_strdup(name);
    cluster.name = g_steal_pointer(&name);
    g_array_append_val(clusters, cluster);
    return clusters->len - 1;
}

static void name_node(GmsNode *node, const GmsProfile *profile, guint32 function)
{
    node->label = g_strdup(gms_profile_function_short_name(profile, function));
    node->name =
        g_strdup(node->kind == GMS_NODE_FUNCTION ? gms_profile_function_name(profile, function)
                                                 : node->label);
}

static void finish_node(GmsPruning *pruning, GArray *clusters, guint32 index)
{
    GmsGraph *graph = pruning->graph;
    GmsNode *node = &graph->nodes[index];

    node->cluster = find_cluster(pruning, clusters, node);
    if (node->kind == GMS_NODE_CLUSTER) {
        const GmsCluster *cluster = &g_array_index(clusters, GmsCluster, node->cluster);
        node->label = g_strdup(cluster->label);
        node->name = gms_text_clean(cluster->name);
    } else if (node->kind == GMS_NODE_CYCLE) {
        /* Translators: a box for functions that call each other in a ring. */
        node->label = g_strdup_printf(_("Cycle %u"), node->cycle + 1);
        node->name = g_strdup(node->label);
    } else {
        name_node(node, graph->tally->profile, node->function);
    }

    if (node->n_functions == 1 && graph->spread)
        node->spread = gms_spread_get_function(graph->spread, node->function);
    if (node->spread && node->spread->slowest == GMS_NONE)
        node->spread = NULL;
    graph->hottest_cost = MAX(graph->hottest_cost, gms_node_shown_cost(graph, node));
}

static void tell_namesakes_apart(GmsGraph *graph)
{
    const GmsProfile *profile = graph->tally->profile;
    g_autofree guint32 *functions = g_new(guint32, graph->n_nodes + 1);

    for (guint32 i = 0; i < graph->n_nodes; i++)
        functions[i] = graph->nodes[i].function;
    gms_profile_prepare_labels(profile, functions, graph->n_nodes);
    for (guint32 i = 0; i < graph->n_nodes; i++)
        if (graph->nodes[i].kind == GMS_NODE_FUNCTION)
            graph->nodes[i].remark = gms_profile_function_remark(profile, functions[i]);
}

static void count_hidden_neighbour(GmsGraph *graph, guint32 *last_counted, guint32 hidden,
                                   guint32 neighbour)
{
    guint32 node = graph->node_of[neighbour];

    if (node != GMS_NONE && last_counted[node] != hidden) {
        last_counted[node] = hidden;
        graph->nodes[node].n_hidden_neighbours++;
    }
}

static void count_hidden(GmsGraph *graph)
{
    const GmsTally *tally = graph->tally;
    g_autofree guint32 *last_counted = gms_ids_new(graph->n_nodes);

    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 function = tally->active[i];
        if (graph->node_of[function] != GMS_NONE)
            continue;
        graph->n_hidden_functions++;
        GMS_FOR_ARCS_TO (arc, tally, function)
            count_hidden_neighbour(graph, last_counted, function, tally->profile->arcs[arc].caller);
        GMS_FOR_ARCS_FROM (arc, tally, function)
            count_hidden_neighbour(graph, last_counted, function, tally->profile->arcs[arc].callee);
    }
}

static void add_vanished(GmsGraph *graph, GArray *nodes, GPtrArray *rows)
{
    for (guint i = 0; i < rows->len; i++) {
        const GmsDiffRow *row = rows->pdata[i];
        GmsNode node = {
            .function = row->after, .n_functions = 1, .cycle = GMS_NONE, .cluster = GMS_NONE};
        if (row->after != GMS_NONE && graph->node_of[row->after] != GMS_NONE) {
            g_ptr_array_remove_index(rows, i--);
            continue;
        }
        if (row->after != GMS_NONE)
            graph->node_of[row->after] = nodes->len;
        add_change(&node, row);
        name_node(&node, graph->diff->before->profile, row->before);
        g_array_append_val(nodes, node);
    }
}

static void make_nodes(GmsPruning *pruning, GPtrArray *vanished)
{
    GmsGraph *graph = pruning->graph;
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(GmsNode));
    GArray *clusters = g_array_new(FALSE, FALSE, sizeof(GmsCluster));
    guint32 n_functions = graph->tally->profile->n_functions;

    show_best(pruning, nodes, graph->filter->nodes - vanished->len);
    show_all(pruning, nodes, graph->filter->pinned);
    show_all(pruning, nodes, pruning->path);
    graph->nodes = (GmsNode *)nodes->data;
    graph->n_nodes = nodes->len;

    for (guint32 function = 0; function < n_functions; function++)
        graph->node_of[function] = graph->node_of[pruning->leader[function]];
    for (guint32 function = 0; function < n_functions; function++)
        if (graph->node_of[function] != GMS_NONE)
            add_function(graph, function);

    g_autofree double *totals =
        gms_tally_total_groups(graph->tally, graph->node_of, graph->n_nodes);
    for (guint32 i = 0; i < graph->n_nodes; i++) {
        graph->nodes[i].total_cost = totals[i];
        finish_node(pruning, clusters, i);
    }
    tell_namesakes_apart(graph);
    count_hidden(graph);

    add_vanished(graph, nodes, vanished);
    graph->n_nodes = nodes->len;
    graph->nodes = (GmsNode *)g_array_free(nodes, FALSE);
    graph->n_clusters = clusters->len;
    graph->clusters = (GmsCluster *)g_array_free(clusters, FALSE);
}

static GmsGraph *prune(const GmsTally *tally, const GmsDiff *diff, const GmsSpread *spread,
                       const GmsGraphFilter *filter, GArray *order, GArray *spine, GBytes *scores)
{
    guint32 n_functions = tally->profile->n_functions;
    GmsGraph *graph = g_new0(GmsGraph, 1);

    graph->tally = gms_tally_ref((GmsTally *)tally);
    graph->diff = diff ? gms_diff_ref((GmsDiff *)diff) : NULL;
    graph->spread = spread && filter->spread ? gms_spread_ref((GmsSpread *)spread) : NULL;
    graph->filter = gms_graph_filter_copy(filter);
    graph->filter->nodes = MIN(filter->nodes, GMS_GRAPH_MAX_NODES);
    graph->node_of = gms_ids_new(n_functions);
    graph->hottest_cost = tally->hottest_cost;
    graph->order = g_array_ref(order);
    graph->spine = g_array_ref(spine);
    graph->scores = scores ? g_bytes_ref(scores) : NULL;

    g_autoptr(GArray) path = find_lit_path(graph);
    g_autoptr(GPtrArray) vanished = choose_vanished(graph);
    g_autofree double *score = g_new(double, n_functions);
    g_autofree guint32 *leader = g_new(guint32, n_functions);
    g_autofree guint8 *kind = g_new0(guint8, n_functions);
    g_autoptr(GmsOwnCode) own =
        gms_own_code_new(tally->profile, gms_my_code_get_rules(tally->profile));
    GmsPruning pruning = {graph, order, path, spine, own, score, leader, kind};

    gms_pruning_score(&pruning);
    gms_pruning_group(&pruning);
    make_nodes(&pruning, vanished);
    gms_pruning_connect(&pruning, vanished);
    return graph;
}

GmsGraph *gms_graph_new(const GmsTally *tally, const GmsDiff *diff, const GmsSpread *spread,
                        const GmsGraphFilter *filter)
{
    g_autoptr(GArray) order = gms_flow_order(tally);
    g_autoptr(GArray) spine = gms_pruning_grow_spine(tally, order);

    return prune(tally, diff, spread, filter, order, spine, NULL);
}

GmsGraph *gms_graph_refilter(const GmsGraph *graph, const GmsDiff *diff, const GmsSpread *spread,
                             const GmsGraphFilter *filter)
{
    return prune(graph->tally, diff, spread, filter, graph->order, graph->spine,
                 diff == graph->diff ? graph->scores : NULL);
}

void gms_graph_free(GmsGraph *graph)
{
    for (guint32 i = 0; i < graph->n_nodes; i++) {
        g_free(graph->nodes[i].label);
        g_free(graph->nodes[i].name);
        g_free(graph->nodes[i].remark);
    }
    for (guint32 i = 0; i < graph->n_clusters; i++) {
        g_free(graph->clusters[i].name);
        g_free(graph->clusters[i].label);
    }
    g_free(graph->nodes);
    g_free(graph->edges);
    g_free(graph->clusters);
    g_free(graph->node_of);
    g_array_unref(graph->order);
    g_array_unref(graph->spine);
    g_bytes_unref(graph->scores);
    gms_graph_filter_free(graph->filter);
    g_clear_pointer(&graph->spread, gms_spread_unref);
    g_clear_pointer(&graph->diff, gms_diff_unref);
    gms_tally_unref(graph->tally);
    g_free(graph);
}

double gms_node_shown_cost(const GmsGraph *graph, const GmsNode *node)
{
    return graph->filter->color_by_total ? node->total_cost : node->self_cost;
}

double gms_edge_strength(const GmsGraph *graph, const GmsEdge *edge)
{
    return sqrt(MIN(gms_tally_share(graph->tally, edge->weight), 1));
}

guint32 gms_graph_find_edge(const GmsGraph *graph, guint32 caller, guint32 callee)
{
    for (guint32 i = 0; i < graph->n_edges; i++)
        if (graph->edges[i].from == graph->node_of[caller] &&
            graph->edges[i].to == graph->node_of[callee])
            return i;
    return GMS_NONE;
}

GArray *gms_graph_list_hidden_neighbours(const GmsGraph *graph, guint32 node, guint count)
{
    const GmsTally *tally = graph->tally;
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) heap = gms_heap_new();

    for (guint32 arc = 0; arc < tally->profile->n_arcs; arc++) {
        const GmsArc *ends = &tally->profile->arcs[arc];
        guint32 from = graph->node_of[ends->caller], to = graph->node_of[ends->callee];
        if (tally->arcs[arc].taken && MIN(from, to) == node && MAX(from, to) == GMS_NONE)
            gms_heap_push(heap, gms_flow_weight(tally, arc) + 1e-15 * tally->arcs[arc].calls,
                          from == node ? ends->callee : ends->caller);
    }
    while (heap->len > 0 && functions->len < count)
        gms_function_set_put(functions, gms_heap_pop(heap).id, TRUE);
    return functions;
}
