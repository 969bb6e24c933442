#include <math.h>

#include "app/graph/graph-view-private.h"

#define ZOOM_STEP 1.3
#define NODES_STEP 1.4
#define NEIGHBOURS_AT_ONCE 8

/* Each of these is an action with a state, and a gboolean in the filter. */
static const struct {
    const char *name;
    gsize offset;
    GmsFilterChange change;
} switches[] = {
    {"hide-libraries", G_STRUCT_OFFSET(GmsGraphFilter, hide_libraries), GMS_CHANGE_FUNCTIONS},
    {"collapse-clusters", G_STRUCT_OFFSET(GmsGraphFilter, collapse_clusters), GMS_CHANGE_LOOK},
    {"collapse-cycles", G_STRUCT_OFFSET(GmsGraphFilter, collapse_cycles), GMS_CHANGE_LOOK},
    {"merge-templates", G_STRUCT_OFFSET(GmsGraphFilter, merge_templates), GMS_CHANGE_LOOK},
    {"left-to-right", G_STRUCT_OFFSET(GmsGraphFilter, left_to_right), GMS_CHANGE_LOOK},
    {"sized-boxes", G_STRUCT_OFFSET(GmsGraphFilter, sized_boxes), GMS_CHANGE_LOOK},
    {"color-by-total", G_STRUCT_OFFSET(GmsGraphFilter, color_by_total), GMS_CHANGE_IN_PLACE},
    {"hot-path", G_STRUCT_OFFSET(GmsGraphFilter, hot_path), GMS_CHANGE_LOOK},
    {"spread", G_STRUCT_OFFSET(GmsGraphFilter, spread), GMS_CHANGE_LOOK},
};

static gboolean is_named(GSimpleAction *action, const char *name)
{
    return g_str_equal(g_action_get_name(G_ACTION(action)), name);
}

static GmsGraphFilter *copy_filter(GmsGraphView *self)
{
    return gms_graph_filter_copy(gms_graph_view_get_filter(self));
}

static void on_switch(GSimpleAction *action, GVariant *state, gpointer data)
{
    g_autoptr(GmsGraphFilter) filter = copy_filter(data);
    guint i = 0;

    while (!is_named(action, switches[i].name))
        i++;
    G_STRUCT_MEMBER(gboolean, filter, switches[i].offset) = g_variant_get_boolean(state);
    if (is_named(action, "collapse-clusters"))
        g_ptr_array_set_size(filter->toggled_clusters, 0);
    if (is_named(action, "hot-path"))
        g_array_set_size(filter->path, 0);
    gms_graph_view_change_filter(data, filter, switches[i].change, NULL);
}

static void on_zoom(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GmsGraphCanvas *canvas = GMS_GRAPH_VIEW(data)->canvas;
    double factor = is_named(action, "zoom-in") ? ZOOM_STEP : 1 / ZOOM_STEP;

    if (is_named(action, "zoom-reset"))
        factor = gms_graph_canvas_get_stage(canvas).text_scale /
                 gms_graph_canvas_get_camera(canvas).zoom;
    gms_graph_canvas_zoom_by(canvas, factor, NULL);
}

static void on_frame(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GmsGraphCanvas *canvas = GMS_GRAPH_VIEW(data)->canvas;
    GmsStage stage = gms_graph_canvas_get_stage(canvas);
    GmsRect rect = stage.graph;

    if (is_named(action, "zoom-selection"))
        rect = gms_rect_grow(gms_graph_canvas_locate(canvas, gms_graph_canvas_get_selected(canvas)),
                             20);
    gms_graph_canvas_move(canvas, gms_camera_frame(&stage, rect, 1.25 * stage.text_scale), TRUE);
}

static void on_history(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    gms_graph_view_go_in_history(data, is_named(action, "undo") ? -1 : 1);
}

static void on_nodes(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    g_autoptr(GmsGraphFilter) filter = copy_filter(data);
    double nodes = is_named(action, "show-more") ? ceil(filter->nodes * NODES_STEP)
                                                 : floor(filter->nodes / NODES_STEP);

    filter->nodes = CLAMP(nodes, 2, GMS_GRAPH_MAX_NODES);
    gms_graph_view_change_filter(data, filter, GMS_CHANGE_LOOK, NULL);
}

static void on_focus(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GmsGraphView *self = data;
    g_autoptr(GmsGraphFilter) filter = copy_filter(self);

    filter->focus = self->selection.function;
    filter->direction = g_variant_get_int32(parameter);
    filter->cycle_of = GMS_NONE;
    gms_function_set_put(filter->hidden, filter->focus, FALSE);
    gms_function_set_put(filter->hidden_subtrees, filter->focus, FALSE);
    g_array_set_size(filter->pinned, 0);
    gms_graph_view_set_filter(self, filter);
}

static void on_only_cycle(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GmsGraphView *self = data;
    g_autoptr(GmsGraphFilter) filter = copy_filter(self);

    filter->cycle_of = self->selection.function;
    filter->focus = GMS_NONE;
    filter->collapse_cycles = FALSE;
    g_array_set_size(filter->pinned, 0);
    gms_graph_view_set_filter(self, filter);
}

static void on_hide(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GmsGraphView *self = data;
    g_autoptr(GmsGraphFilter) filter = copy_filter(self);
    guint32 function = self->selection.function;

    gms_function_set_put(is_named(action, "hide") ? filter->hidden : filter->hidden_subtrees,
                         function, TRUE);
    gms_function_set_put(filter->pinned, function, FALSE);
    if (filter->focus == function)
        filter->focus = GMS_NONE;
    if (gms_function_set_has(filter->path, function))
        g_array_set_size(filter->path, 0);

    /* It may be hidden already, and only have been brought in by being selected. */
    g_array_set_size(self->revealed, 0);
    if (gms_graph_filter_equal(filter, gms_graph_view_get_filter(self)))
        gms_graph_view_lay_out(self, TRUE);
    gms_graph_view_change_filter(self, filter, GMS_CHANGE_IN_PLACE, NULL);
}

static void on_clear(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    g_autoptr(GmsGraphFilter) filter = copy_filter(data);

    filter->hot_path = FALSE;
    g_array_set_size(filter->path, 0);
    gms_graph_view_set_filter(data, filter);
}

static void on_reset(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    gms_graph_view_reset_filter(data);
}

static void toggle_cluster(GmsGraphFilter *filter, const GmsCluster *cluster)
{
    guint index;

    if (g_ptr_array_find_with_equal_func(filter->toggled_clusters, cluster->name, g_str_equal,
                                         &index))
        g_ptr_array_remove_index(filter->toggled_clusters, index);
    else
        g_ptr_array_add(filter->toggled_clusters, g_strdup(cluster->name));
}

static void expand(GmsGraphFilter *filter, const GmsGraph *graph, guint32 index)
{
    const GmsNode *node = &graph->nodes[index];

    if (node->kind == GMS_NODE_CLUSTER) {
        toggle_cluster(filter, &graph->clusters[node->cluster]);
    } else if (node->kind == GMS_NODE_CYCLE) {
        filter->collapse_cycles = FALSE;
    } else if (node->kind == GMS_NODE_TEMPLATE) {
        filter->merge_templates = FALSE;
    } else {
        g_autoptr(GArray) more = gms_graph_list_hidden_neighbours(graph, index, NEIGHBOURS_AT_ONCE);
        if (more->len > 0)
            gms_function_set_put(filter->pinned, node->function, TRUE);
        for (guint i = 0; i < more->len; i++)
            gms_function_set_put(filter->pinned, g_array_index(more, guint32, i), TRUE);
    }
}

void gms_graph_view_activate(GmsGraphView *self, const GmsTarget *target)
{
    const GmsLayout *layout = gms_graph_view_get_layout(self);
    g_autoptr(GmsGraphFilter) filter = copy_filter(self);

    if (!layout)
        return;
    if (target->cluster != GMS_NONE) {
        toggle_cluster(filter, &layout->graph->clusters[target->cluster]);
    } else if (target->node != GMS_NONE) {
        expand(filter, layout->graph, target->node);
    } else if (target->edge != GMS_NONE) {
        /* A dashed arrow gives up the hidden function nearest to its head. */
        const GmsEdge *edge = &layout->graph->edges[target->edge];
        if (edge->kind == GMS_EDGE_INDIRECT)
            gms_function_set_put(filter->pinned, self->profile->arcs[edge->arc].caller, TRUE);
    }
    gms_graph_view_change_filter(self, filter, GMS_CHANGE_IN_PLACE, NULL);
}

static const GmsNode *selected_node(GmsGraphView *self)
{
    const GmsLayout *layout = gms_graph_view_get_layout(self);
    guint32 node = gms_graph_canvas_get_selected(self->canvas).node;

    return layout && node != GMS_NONE ? &layout->graph->nodes[node] : NULL;
}

static void on_activate(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GmsGraphView *self = data;
    GmsTarget target = gms_graph_canvas_get_selected(self->canvas);

    if (is_named(action, "collapse-cluster"))
        target = (GmsTarget){GMS_NONE, GMS_NONE, selected_node(self)->cluster};
    gms_graph_view_activate(self, &target);
}

static void on_layout(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    if (is_named(action, "stop"))
        gms_graph_view_stop(data);
    else
        gms_graph_view_lay_out(data, FALSE);
}

static void on_options(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    gtk_menu_button_popup(GMS_GRAPH_VIEW(data)->options_button);
}

void gms_graph_view_update_actions(GmsGraphView *self)
{
    const GmsGraphFilter *filter = gms_graph_view_get_filter(self);
    const GmsAnalysis *analysis = gms_view_get_analysis(self);
    const GmsScene *scene = gms_graph_canvas_get_scene(self->canvas);
    const GmsNode *node = selected_node(self);
    gboolean drawn = scene && scene->layout->graph->n_nodes > 0;
    gboolean selected = analysis && self->selection.function != GMS_NONE;
    const struct {
        const char *name;
        gboolean enabled;
    } states[] = {
        {"zoom-in", drawn},
        {"zoom-out", drawn},
        {"zoom-reset", drawn},
        {"zoom-fit", drawn},
        {"zoom-selection", drawn},
        {"undo", gms_filter_history_can_go(&self->history, -1)},
        {"redo", gms_filter_history_can_go(&self->history, 1)},
        {"focus", selected},
        {"hide", selected},
        {"hide-subtree", selected},
        {"only-cycle",
         selected && analysis->tally->functions[self->selection.function].cycle != GMS_NONE},
        {"expand", node && node->kind != GMS_NODE_FUNCTION},
        {"show-neighbours", node && node->kind == GMS_NODE_FUNCTION && node->n_hidden_neighbours},
        {"collapse-cluster", node && node->kind != GMS_NODE_CLUSTER && node->cluster != GMS_NONE},
        {"collapse-clusters", filter->cluster_by != GMS_CLUSTER_NONE},
        {"clear-path", filter->hot_path || filter->path->len > 0},
        {"spread", analysis && analysis->spread},
    };

    for (guint i = 0; i < G_N_ELEMENTS(states); i++)
        gms_action_enable(self->actions, states[i].name, states[i].enabled);
    for (guint i = 0; i < G_N_ELEMENTS(switches); i++)
        g_simple_action_set_state(
            gms_action_of(self->actions, switches[i].name),
            g_variant_new_boolean(G_STRUCT_MEMBER(gboolean, filter, switches[i].offset)));
}

void gms_graph_view_add_actions(GmsGraphView *self)
{
    static const GActionEntry entries[] = {
        {.name = "zoom-in", .activate = on_zoom},
        {.name = "zoom-out", .activate = on_zoom},
        {.name = "zoom-reset", .activate = on_zoom},
        {.name = "zoom-fit", .activate = on_frame},
        {.name = "zoom-selection", .activate = on_frame},
        {.name = "undo", .activate = on_history},
        {.name = "redo", .activate = on_history},
        {.name = "show-more", .activate = on_nodes},
        {.name = "show-fewer", .activate = on_nodes},
        {.name = "focus", .activate = on_focus, .parameter_type = "i"},
        {.name = "only-cycle", .activate = on_only_cycle},
        {.name = "hide", .activate = on_hide},
        {.name = "hide-subtree", .activate = on_hide},
        {.name = "reset", .activate = on_reset},
        {.name = "clear-path", .activate = on_clear},
        {.name = "expand", .activate = on_activate},
        {.name = "show-neighbours", .activate = on_activate},
        {.name = "collapse-cluster", .activate = on_activate},
        {.name = "options", .activate = on_options},
        {.name = "stop", .activate = on_layout},
        {.name = "retry", .activate = on_layout},
    };

    self->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                    self);
    for (guint i = 0; i < G_N_ELEMENTS(switches); i++) {
        GActionEntry entry = {
            .name = switches[i].name, .state = "false", .change_state = on_switch};
        g_action_map_add_action_entries(G_ACTION_MAP(self->actions), &entry, 1, self);
    }
    gms_graph_view_update_actions(self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "graph", G_ACTION_GROUP(self->actions));
}
