#include "app/graph/graph-view-private.h"

#define PAN_STEP 60

static const struct {
    const char *keys;
    const char *action;
} shortcuts[] = {
    {"plus|equal|KP_Add", "graph.zoom-in"},
    {"minus|KP_Subtract", "graph.zoom-out"},
    {"0|KP_0", "graph.zoom-fit"},
    {"1|KP_1", "graph.zoom-reset"},
    {"z", "graph.zoom-selection"},
    {"Delete", "graph.hide"},
    {"<Shift>Delete", "graph.hide-subtree"},
    {"h", "graph.hot-path"},
    {"bracketleft", "graph.show-fewer"},
    {"bracketright", "graph.show-more"},
    {"<Alt>Return", "graph.options"},
    {"Escape", "graph.clear-path"},
};

/* The node at the other end of the heaviest edge into or out of node. An edge that goes the way of
 * the key beats one that turns back in a cycle. */
static guint32 follow_edge(const GmsLayout *layout, guint32 node, gboolean down)
{
    guint32 found = GMS_NONE;

    for (guint32 i = 0; i < layout->graph->n_edges; i++) {
        const GmsEdge *edge = &layout->graph->edges[i];
        guint32 other = down ? edge->to : edge->from;
        if (node != (down ? edge->from : edge->to) ||
            layout->graph->nodes[other].function == GMS_NONE)
            continue;
        if (layout->cards[edge->from].layer < layout->cards[edge->to].layer)
            return other;
        found = found == GMS_NONE ? other : found;
    }
    return found;
}

/* The next node in reading order, so that going on sideways visits every one. */
static guint32 step_sideways(const GmsLayout *layout, guint32 node, int sign)
{
    const GmsCard *from = &layout->cards[node];
    double nearest = G_MAXDOUBLE;
    guint32 found = GMS_NONE;

    for (guint32 i = 0; i < layout->graph->n_nodes; i++) {
        const GmsCard *card = &layout->cards[i];
        double across = layout->graph->filter->left_to_right ? card->box.y - from->box.y
                                                             : card->box.x - from->box.x;
        double distance = sign * (1e8 * ((double)card->layer - from->layer) + across);
        if (distance > 0 && distance < nearest && layout->graph->nodes[i].function != GMS_NONE) {
            nearest = distance;
            found = i;
        }
    }
    return found;
}

static void walk_to_hidden(GmsGraphView *self, const GmsGraph *graph, guint32 node, gboolean down)
{
    guint32 function = graph->nodes[node].function;
    g_autoptr(GArray) arcs = down ? gms_tally_list_callees(graph->tally, function)
                                  : gms_tally_list_callers(graph->tally, function);

    if (arcs->len == 0) {
        gtk_widget_error_bell(GTK_WIDGET(self));
        return;
    }
    const GmsArc *arc = &self->profile->arcs[g_array_index(arcs, guint32, 0)];
    gms_session_select_function(gms_view_get_session(self), down ? arc->callee : arc->caller);
}

static void walk(GmsGraphView *self, const GmsLayout *layout, int dx, int dy)
{
    GmsTarget from = gms_graph_canvas_get_selected(self->canvas), to = GMS_NO_TARGET;
    gboolean turned = layout->graph->filter->left_to_right;
    int along = turned ? dx : dy, across = turned ? dy : dx;

    if (from.edge != GMS_NONE) {
        const GmsEdge *edge = &layout->graph->edges[from.edge];
        to.node = along < 0 ? edge->from : edge->to;
    } else if (from.node == GMS_NONE || (along == 0 && across == 0)) {
        to.node = 0;
    } else if (across != 0) {
        to.node = step_sideways(layout, from.node, across);
    } else {
        to.node = follow_edge(layout, from.node, along > 0);
        if (to.node == GMS_NONE)
            walk_to_hidden(self, layout->graph, from.node, along > 0);
    }
    gms_graph_view_pick(self, &to);
}

static void open_menu(GmsGraphView *self, GmsTarget target)
{
    GmsStage stage = gms_graph_canvas_get_stage(self->canvas);
    GmsPoint point =
        gms_camera_to_canvas(gms_graph_canvas_get_camera(self->canvas),
                             gms_rect_centre(gms_graph_canvas_locate(self->canvas, target)));

    if (!gms_rect_holds(stage.room, point))
        point = gms_rect_centre(stage.room);
    gms_graph_view_open_menu(self, &target, &point);
}

static gboolean on_key(GmsGraphView *self, guint key, guint code, GdkModifierType state)
{
    const GmsLayout *layout = gms_graph_view_get_layout(self);
    GmsTarget selected = gms_graph_canvas_get_selected(self->canvas);
    int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    gboolean shift = (state & GDK_SHIFT_MASK) != 0;

    if (!layout || layout->graph->n_nodes == 0 || state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return FALSE;
    if ((dx || dy) && shift)
        gms_graph_canvas_pan_by(self->canvas, dx * PAN_STEP, dy * PAN_STEP);
    else if (dx || dy || key == GDK_KEY_Home)
        walk(self, layout, dx, dy);
    else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
        gms_graph_view_activate(self, &selected);
    else if (gdk_keyval_to_lower(key) == GDK_KEY_f)
        gtk_widget_activate_action(GTK_WIDGET(self), "graph.focus", "i", GMS_FOCUS_BOTH);
    else if (gms_key_opens_menu(key, state))
        open_menu(self, selected);
    else
        return FALSE;
    return TRUE;
}

void gms_graph_view_add_keys(GmsGraphView *self)
{
    GtkEventController *named = gtk_shortcut_controller_new();
    GtkEventController *keys = gtk_event_controller_key_new();

    for (guint i = 0; i < G_N_ELEMENTS(shortcuts); i++)
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(named),
            gtk_shortcut_new(gtk_shortcut_trigger_parse_string(shortcuts[i].keys),
                             gtk_named_action_new(shortcuts[i].action)));
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
    gtk_widget_add_controller(GTK_WIDGET(self->canvas), named);
    gtk_widget_add_controller(GTK_WIDGET(self->canvas), keys);
}
