#include <glib/gi18n.h>
#include <math.h>

#include "app/graph/graph-view-private.h"
#include "app/graph/minimap.h"
#include "app/graph/options.h"
#include "graph/layout/fitting.h"
#include "model/own/my-code.h"
#include "model/wording.h"

#define TIME_LIMIT_SECONDS 30
#define SLOW_MILLISECONDS 500
#define MOST_REVEALED 8
/* The room must change by this part before the graph is fitted to it again. */
#define NOTABLE_RESIZE 0.03
#define CHIPS_HEIGHT 30
#define LEGEND_HEIGHT 18

G_DEFINE_FINAL_TYPE(GmsGraphView, gms_graph_view, GMS_TYPE_VIEW)

typedef struct {
    GmsAnalysis *analysis;
    GmsGraphFilter *filter;
    GmsLayout *shown; /* that it will replace, or NULL */
    GmsRect room;     /* to fit the filter to, unless it is empty */
    GmsLayout *layout;
    GError *error;
} LayingOut;

static GmsGraphFilter *filter_with_revealed(GmsGraphView *self)
{
    GmsGraphFilter *filter = gms_graph_filter_copy(gms_graph_view_get_filter(self));

    for (guint i = 0; i < self->revealed->len; i++)
        gms_function_set_put(filter->pinned, g_array_index(self->revealed, guint32, i), TRUE);
    return filter;
}

GmsGraphFilter *gms_graph_view_make_shown_filter(GmsGraphView *self)
{
    gms_view_catch_up(GMS_VIEW(self));
    return filter_with_revealed(self);
}

const GmsGraphFilter *gms_graph_view_get_filter(GmsGraphView *self)
{
    return gms_filter_history_get(&self->history);
}

GActionGroup *gms_graph_view_get_actions(GmsGraphView *self)
{
    return G_ACTION_GROUP(self->actions);
}

const GmsLayout *gms_graph_view_get_layout(GmsGraphView *self)
{
    const GmsScene *scene = gms_graph_canvas_get_scene(self->canvas);

    return scene && scene->layout->graph->tally->profile == self->profile ? scene->layout : NULL;
}

static GmsTarget find_selection(GmsGraphView *self, const GmsLayout *layout)
{
    GmsTarget target = GMS_NO_TARGET;

    if (!layout || self->selection.function == GMS_NONE)
        return target;
    if (self->selection.kind == GMS_SELECTED_ARC)
        target.edge =
            gms_graph_find_edge(layout->graph, self->selection.caller, self->selection.function);
    if (target.edge == GMS_NONE)
        target.node = layout->graph->node_of[self->selection.function];
    return target;
}

static gboolean shows_selection(GmsGraphView *self)
{
    const GmsLayout *layout = gms_graph_view_get_layout(self);
    GmsTarget target = find_selection(self, layout);

    if (target.edge != GMS_NONE)
        return layout->graph->edges[target.edge].kind == GMS_EDGE_DIRECT;
    return target.node != GMS_NONE &&
           (self->selection.kind != GMS_SELECTED_ARC ||
            layout->graph->node_of[self->selection.caller] == target.node);
}

static void reveal_selection(GmsGraphView *self)
{
    const guint32 functions[] = {self->selection.caller, self->selection.function};

    for (guint i = 0; i < G_N_ELEMENTS(functions); i++) {
        gms_function_set_put(self->revealed, functions[i], FALSE);
        gms_function_set_put(self->revealed, functions[i], functions[i] != GMS_NONE);
    }
    if (self->revealed->len > MOST_REVEALED)
        g_array_remove_range(self->revealed, 0, self->revealed->len - MOST_REVEALED);
}

static void show_layout(GmsGraphView *self, GmsLayout *layout)
{
    const GmsGraph *graph = layout ? layout->graph : NULL;

    gms_graph_canvas_show(self->canvas, layout, find_selection(self, layout), self->keep_place);
    gtk_widget_set_visible(GTK_WIDGET(self->legend), graph && graph->n_nodes > 0);
    gtk_widget_set_visible(self->empty, graph && graph->n_nodes == 0);
    if (graph) {
        g_autofree char *limits = gms_graph_describe_limits(graph);
        g_autofree char *key = g_strjoin(
            " ", gms_wording(graph->tally->profile, GMS_WORDING_HOW),
            _("Wider arrows carry more time, and dashed ones pass through hidden functions. Violet "
              "marks recursion and cycles, and a violet badge is the number of a cycle."),
            NULL);

        gms_legend_set(self->legend, graph->diff ? gms_change_scale_color : gms_heat_color,
                       gms_scale_describe(graph->diff != NULL, graph->filter->color_by_total),
                       limits);
        gtk_widget_set_tooltip_text(GTK_WIDGET(self->legend), key);
        gtk_label_set_text(GTK_LABEL(self->empty), gms_graph_describe_emptiness(graph));
    }
    gms_graph_view_update_actions(self);
}

static void show_problem(GmsGraphView *self, const char *text)
{
    gtk_label_set_text(GTK_LABEL(self->problem_label), text ? text : "");
    gtk_widget_set_visible(self->problem, text != NULL);
}

static void end_layout(GmsGraphView *self, const char *problem)
{
    g_clear_handle_id(&self->slow_timer, g_source_remove);
    gtk_widget_set_visible(self->waiting, FALSE);
    show_problem(self, problem);
}

void gms_graph_view_stop(GmsGraphView *self)
{
    if (!gms_view_is_busy(self))
        return;
    gms_view_stop_work(self);
    end_layout(self, _("Laying out the graph was stopped."));
}

static void free_laying_out(gpointer data)
{
    LayingOut *job = data;

    gms_analysis_unref(job->analysis);
    gms_graph_filter_free(job->filter);
    g_clear_pointer(&job->shown, gms_layout_unref);
    g_clear_pointer(&job->layout, gms_layout_unref);
    g_clear_error(&job->error);
    g_free(job);
}

static GmsGraph *make_graph(const LayingOut *job)
{
    const GmsAnalysis *analysis = job->analysis;

    if (job->shown && job->shown->graph->tally == analysis->tally)
        return gms_graph_refilter(job->shown->graph, analysis->diff, analysis->spread, job->filter);
    return gms_graph_new(analysis->tally, analysis->diff, analysis->spread, job->filter);
}

static void lay_out_in_thread(gpointer data, GCancellable *cancellable)
{
    LayingOut *job = data;
    const GmsAnalysis *analysis = job->analysis;

    if (job->room.width > 0)
        job->layout =
            gms_layout_new_fitted(analysis->tally, analysis->diff, analysis->spread, job->filter,
                                  job->room, TIME_LIMIT_SECONDS, cancellable, &job->error);
    else
        job->layout = gms_layout_new(make_graph(job), TIME_LIMIT_SECONDS, cancellable, &job->error);
}

static GmsRect find_room(GmsGraphView *self)
{
    GmsStage stage = gms_graph_canvas_get_stage(self->canvas);

    return gtk_widget_get_width(GTK_WIDGET(self->canvas)) > 0 ? gms_camera_readable_size(&stage)
                                                              : (GmsRect){0};
}

static void adopt_fitted_filter(GmsGraphView *self, const LayingOut *job)
{
    const GmsGraphFilter *fitted = job->layout->graph->filter;
    GmsGraphFilter *filter = gms_graph_filter_copy(gms_graph_view_get_filter(self));

    filter->nodes = fitted->nodes;
    filter->row_length = fitted->row_length;
    filter->left_to_right = fitted->left_to_right;
    gms_filter_history_replace(&self->history, filter);
    self->is_fitted = TRUE;
    g_signal_emit_by_name(self, "filter-changed");
}

static void on_laid_out(gpointer self, gpointer data)
{
    const LayingOut *job = data;

    if (job->layout && job->room.width > 0)
        adopt_fitted_filter(self, job);
    if (job->layout)
        show_layout(self, job->layout);
    end_layout(self, job->error ? job->error->message : NULL);
}

static void on_slow(gpointer data)
{
    GmsGraphView *self = data;

    self->slow_timer = 0;
    gtk_widget_set_visible(self->waiting, TRUE);
}

void gms_graph_view_lay_out(GmsGraphView *self, gboolean keep_place)
{
    static const GmsWork work = {lay_out_in_thread, on_laid_out, free_laying_out};

    if (!gms_view_get_analysis(self))
        return;
    self->keep_place = keep_place && (!gms_view_is_busy(self) || self->keep_place);
    if (!self->slow_timer)
        self->slow_timer = g_timeout_add_once(SLOW_MILLISECONDS, on_slow, self);
    show_problem(self, NULL);

    LayingOut *job = g_new0(LayingOut, 1);
    job->analysis = gms_analysis_ref(gms_view_get_analysis(self));
    job->filter = filter_with_revealed(self);
    if (gms_graph_view_get_layout(self))
        job->shown = gms_layout_ref((GmsLayout *)gms_graph_view_get_layout(self));
    if (self->follows_room && !self->is_fitted) {
        job->room = self->room = find_room(self);
        job->filter->nodes = GMS_GRAPH_DEFAULT_NODES;
        job->filter->left_to_right = FALSE;
    }
    gms_view_start_work(self, &work, job);
}

static void on_canvas_changed(GmsGraphView *self)
{
    GmsRect room = find_room(self);

    if (self->follows_room &&
        (fabs(room.width - self->room.width) > NOTABLE_RESIZE * room.width ||
         fabs(room.height - self->room.height) > NOTABLE_RESIZE * room.height)) {
        self->is_fitted = FALSE;
        gms_graph_view_lay_out(self, TRUE);
    }
}

static void follow_filter(GmsGraphView *self, gboolean keep_place)
{
    gboolean has_chips = gms_graph_view_update_chips(self);

    gms_graph_canvas_set_insets(self->canvas, has_chips ? CHIPS_HEIGHT : 0, LEGEND_HEIGHT);
    gms_graph_view_update_actions(self);
    g_signal_emit_by_name(self, "filter-changed");
    gms_graph_view_lay_out(self, keep_place);
}

void gms_graph_view_change_filter(GmsGraphView *self, const GmsGraphFilter *filter,
                                  GmsFilterChange change, gconstpointer control)
{
    if (gms_graph_filter_equal(filter, gms_graph_view_get_filter(self)))
        return;
    if (change == GMS_CHANGE_FUNCTIONS)
        g_array_set_size(self->revealed, 0);
    self->follows_room = FALSE;
    gms_filter_history_push(&self->history, filter, control);
    follow_filter(self, change == GMS_CHANGE_IN_PLACE);
}

void gms_graph_view_set_filter(GmsGraphView *self, const GmsGraphFilter *filter)
{
    gms_graph_view_change_filter(self, filter, GMS_CHANGE_FUNCTIONS, NULL);
}

void gms_graph_view_reset_filter(GmsGraphView *self)
{
    g_autoptr(GmsGraphFilter) plain = gms_graph_filter_new();

    gms_filter_history_push(&self->history, plain, NULL);
    g_array_set_size(self->revealed, 0);
    reveal_selection(self);
    self->follows_room = TRUE;
    self->is_fitted = FALSE;
    follow_filter(self, FALSE);
}

void gms_graph_view_go_in_history(GmsGraphView *self, int steps)
{
    self->follows_room = FALSE;
    gms_filter_history_go(&self->history, steps);
    g_array_set_size(self->revealed, 0);
    follow_filter(self, FALSE);
}

static void take_highlight(GmsGraphView *self, GmsGraphFilter *filter)
{
    guint count;
    const guint32 *path = gms_session_get_highlight(gms_view_get_session(self), &count);

    g_array_set_size(filter->path, 0);
    g_array_append_vals(filter->path, path, count);
}

static void analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsGraphView *self = GMS_GRAPH_VIEW(view);
    GmsProfile *profile = analysis->tally->profile;
    g_autoptr(GmsProfile) previous = g_steal_pointer(&self->profile);
    gboolean was_shown = gms_target_is_selectable(gms_graph_canvas_get_selected(self->canvas));

    self->profile = gms_profile_ref(profile);
    self->is_fitted &=
        !fresh && previous && gms_profile_is_my_code(previous) == gms_profile_is_my_code(profile);
    if (fresh || !previous) {
        GmsGraphFilter *filter = gms_graph_filter_new();
        self->follows_room = TRUE;
        take_highlight(self, filter);
        gms_filter_history_reset(&self->history, filter);
        g_array_set_size(self->revealed, 0);
        self->selection = gms_selection_of_function(NULL, GMS_NONE);
        show_layout(self, NULL);
    } else if (previous != profile) {
        gms_filter_history_move(&self->history, previous, profile);
        gms_function_set_move(self->revealed, previous, profile);
        if (gms_profile_is_my_code(previous) != gms_profile_is_my_code(profile))
            g_array_set_size(self->revealed, 0);
    }

    /* A selection that changes along with the analysis is brought in here, to save a layout. */
    const GmsSelection *selection = gms_session_get_selection(gms_view_get_session(view));
    gboolean moved = previous == profile && selection->function != self->selection.function;
    self->selection = *selection;
    if (fresh || was_shown || moved)
        reveal_selection(self);
    follow_filter(self, !fresh);
}

static void selection_changed(GmsView *view, const GmsSelection *selection)
{
    GmsGraphView *self = GMS_GRAPH_VIEW(view);

    if (selection->function == self->selection.function &&
        selection->caller == self->selection.caller)
        return;
    self->selection = *selection;
    gms_graph_canvas_select(self->canvas, find_selection(self, gms_graph_view_get_layout(self)));
    gms_graph_view_update_actions(self);
    if (selection->function != GMS_NONE && (gms_view_is_busy(self) || !shows_selection(self))) {
        reveal_selection(self);
        gms_graph_view_lay_out(self, TRUE);
    }
}

static void request(GmsView *view, GmsRequest request)
{
    GmsGraphView *self = GMS_GRAPH_VIEW(view);

    if (request == GMS_REQUEST_FOCUS_IN_GRAPH) {
        g_action_group_activate_action(G_ACTION_GROUP(self->actions), "focus",
                                       g_variant_new_int32(GMS_FOCUS_BOTH));
    } else if (request == GMS_REQUEST_HIDE_IN_GRAPH) {
        g_action_group_activate_action(G_ACTION_GROUP(self->actions), "hide", NULL);
    } else if (request == GMS_REQUEST_SHOW_STACK_IN_GRAPH) {
        g_autoptr(GmsGraphFilter) filter = gms_graph_filter_copy(gms_graph_view_get_filter(self));
        take_highlight(self, filter);
        gms_graph_view_change_filter(self, filter, GMS_CHANGE_LOOK, self->canvas);
    }
}

static void style_changed(GmsView *view)
{
    gms_graph_canvas_restyle(GMS_GRAPH_VIEW(view)->canvas);
}

void gms_graph_view_pick(GmsGraphView *self, const GmsTarget *target)
{
    GmsSession *session = gms_view_get_session(self);
    const GmsLayout *layout = gms_graph_view_get_layout(self);
    guint32 node = target->node;

    if (!layout)
        return;
    if (target->edge != GMS_NONE) {
        const GmsEdge *edge = &layout->graph->edges[target->edge];
        if (edge->kind == GMS_EDGE_DIRECT) {
            const GmsArc *arc = &self->profile->arcs[edge->arc];
            gms_session_select_arc(session, arc->caller, arc->callee, NULL);
            return;
        }
        node = edge->to;
    }
    if (node != GMS_NONE && layout->graph->nodes[node].function != GMS_NONE)
        gms_session_select_function(session, layout->graph->nodes[node].function);
}

void gms_graph_view_open_menu(GmsGraphView *self, const GmsTarget *target, const GmsPoint *point)
{
    gboolean on_function = gms_target_is_selectable(*target);

    gms_graph_view_pick(self, target);
    gms_view_pop_up_menu(self, on_function ? self->function_menu : self->background_menu,
                         self->canvas, (GdkRectangle){point->x, point->y, 1, 1});
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(GMS_GRAPH_VIEW(widget)->canvas));
}

static void dispose(GObject *object)
{
    GmsGraphView *self = GMS_GRAPH_VIEW(object);

    g_clear_handle_id(&self->slow_timer, g_source_remove);
    G_OBJECT_CLASS(gms_graph_view_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    GmsGraphView *self = GMS_GRAPH_VIEW(object);

    gms_filter_history_clear(&self->history);
    g_clear_pointer(&self->profile, gms_profile_unref);
    g_array_unref(self->revealed);
    g_object_unref(self->actions);
    G_OBJECT_CLASS(gms_graph_view_parent_class)->finalize(object);
}

static void gms_graph_view_class_init(GmsGraphViewClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    GmsViewClass *view_class = GMS_VIEW_CLASS(class);

    object_class->dispose = dispose;
    object_class->finalize = finalize;
    widget_class->grab_focus = grab_focus;
    view_class->analysis_changed = analysis_changed;
    view_class->selection_changed = selection_changed;
    view_class->request = request;
    view_class->style_changed = style_changed;

    g_signal_new("filter-changed", GMS_TYPE_GRAPH_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);

    g_type_ensure(GMS_TYPE_GRAPH_CANVAS);
    g_type_ensure(GMS_TYPE_GRAPH_OPTIONS);
    g_type_ensure(GMS_TYPE_LEGEND);
    g_type_ensure(GMS_TYPE_MINIMAP);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/graph-view.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, canvas);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, minimap);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, chips);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, legend);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, options);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, options_button);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, waiting);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, problem);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, problem_label);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, empty);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, function_menu);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, background_menu);
    gtk_widget_class_bind_template_callback(widget_class, gms_graph_view_pick);
    gtk_widget_class_bind_template_callback(widget_class, gms_graph_view_activate);
    gtk_widget_class_bind_template_callback(widget_class, gms_graph_view_open_menu);
}

static void gms_graph_view_init(GmsGraphView *self)
{
    gms_filter_history_reset(&self->history, gms_graph_filter_new());
    self->revealed = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->selection = gms_selection_of_function(NULL, GMS_NONE);
    gtk_widget_init_template(GTK_WIDGET(self));
    gms_minimap_follow(GMS_MINIMAP(self->minimap), self->canvas);
    g_signal_connect_swapped(self->canvas, "changed", G_CALLBACK(on_canvas_changed), self);
    gms_graph_options_follow(GMS_GRAPH_OPTIONS(self->options), self);
    gms_graph_view_add_actions(self);
    gms_graph_view_add_keys(self);
}
