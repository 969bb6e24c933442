#include <glib/gi18n.h>

#include "app/graph/graph-view-private.h"
#include "app/graph/minimap.h"
#include "app/graph/options.h"
#include "graph/painter.h"

#define TIME_LIMIT_SECONDS 30
#define SLOW_MILLISECONDS 500
#define MOST_REVEALED 8
#define CHIPS_HEIGHT 30
#define LEGEND_HEIGHT 18

G_DEFINE_FINAL_TYPE(GmsGraphView, gms_graph_view, GMS_TYPE_VIEW)

static GParamSpec *busy_property;

/* What a thread needs to lay out or export the graph. */
typedef struct {
    GmsAnalysis *analysis;
    GmsGraphFilter *filter;
    gboolean dark;
    GmsGraphFormat format;
    char *path;
} Job;

static void job_free(gpointer data)
{
    Job *job = data;

    gms_analysis_unref(job->analysis);
    gms_graph_filter_free(job->filter);
    g_free(job->path);
    g_free(job);
}

static Job *give_job(GmsGraphView *self, GTask *task)
{
    Job *job = g_new0(Job, 1);

    job->analysis = gms_analysis_ref(gms_view_get_analysis(GMS_VIEW(self)));
    job->filter = gms_graph_filter_copy(gms_graph_view_get_filter(self));
    for (guint i = 0; i < self->revealed->len; i++)
        gms_function_set_put(job->filter->pinned, g_array_index(self->revealed, guint32, i), TRUE);
    g_task_set_task_data(task, job, job_free);
    return job;
}

const GmsGraphFilter *gms_graph_view_get_filter(GmsGraphView *self)
{
    return gms_filter_history_get(&self->history);
}

GActionGroup *gms_graph_view_get_actions(GmsGraphView *self)
{
    return G_ACTION_GROUP(self->actions);
}

gboolean gms_graph_view_is_busy(GmsGraphView *self)
{
    return self->cancellable != NULL;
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

static void draw_scale(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const GmsScene *scene = gms_graph_canvas_get_scene(GMS_GRAPH_VIEW(data)->canvas);
    cairo_pattern_t *gradient = cairo_pattern_create_linear(0, 0, width, 0);

    for (guint stop = 0; scene && stop <= 4; stop++) {
        GmsColor color = gms_scale_color(scene->layout->graph, stop / 4.0, scene->theme.dark);
        cairo_pattern_add_color_stop_rgb(gradient, stop / 4.0, color.red, color.green, color.blue);
    }
    gms_cairo_rounded_rect(cr, (GmsRect){0, 0, width, height}, height / 2.0);
    cairo_set_source(cr, gradient);
    cairo_fill(cr);
    cairo_pattern_destroy(gradient);
}

static void show_layout(GmsGraphView *self, GmsLayout *layout)
{
    const GmsGraph *graph = layout ? layout->graph : NULL;

    gms_graph_canvas_show(self->canvas, layout, find_selection(self, layout), self->keep_place);
    gtk_widget_set_visible(self->legend, graph && graph->n_nodes > 0);
    gtk_widget_set_visible(self->empty, graph && graph->n_nodes == 0);
    if (graph) {
        g_autofree char *limits = gms_graph_describe_limits(graph);
        gtk_label_set_text(GTK_LABEL(self->scale_label), gms_graph_describe_scale(graph));
        g_autofree char *parted = g_strconcat("· ", limits, NULL);
        gtk_label_set_text(GTK_LABEL(self->limits_label), parted);
        gtk_label_set_text(GTK_LABEL(self->empty),
                           graph->n_hidden_functions > 0
                               ? _("No function passes the filters.")
                               : _("There are no samples or calls to show."));
        gtk_widget_queue_draw(self->scale);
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
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_handle_id(&self->slow_timer, g_source_remove);
    gtk_widget_set_visible(self->waiting, FALSE);
    show_problem(self, problem);
    g_object_notify_by_pspec(G_OBJECT(self), busy_property);
}

void gms_graph_view_stop(GmsGraphView *self)
{
    if (self->cancellable)
        end_layout(self, _("Laying out the graph was stopped."));
}

static void lay_out_in_thread(GTask *task, gpointer source, gpointer data,
                              GCancellable *cancellable)
{
    const Job *job = data;
    GError *error = NULL;

    if (g_task_return_error_if_cancelled(task))
        return;

    GmsGraph *graph = gms_graph_new(job->analysis->tally, job->analysis->diff,
                                    job->analysis->spread, job->filter);
    GmsLayout *layout = gms_layout_new(graph, TIME_LIMIT_SECONDS, cancellable, &error);
    if (layout)
        g_task_return_pointer(task, layout, (GDestroyNotify)gms_layout_unref);
    else
        g_task_return_error(task, error);
}

static void on_laid_out(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GmsLayout) layout = g_task_propagate_pointer(G_TASK(result), &error);

    /* The view cancels when it goes away, so it is still there otherwise. */
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    if (layout)
        show_layout(data, layout);
    end_layout(data, error ? error->message : NULL);
}

static void on_slow(gpointer data)
{
    GmsGraphView *self = data;

    self->slow_timer = 0;
    gtk_widget_set_visible(self->waiting, TRUE);
}

void gms_graph_view_lay_out(GmsGraphView *self, gboolean keep_place)
{
    if (!gms_view_get_analysis(GMS_VIEW(self)))
        return;

    self->keep_place = keep_place && (!self->cancellable || self->keep_place);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    self->cancellable = g_cancellable_new();
    if (!self->slow_timer)
        self->slow_timer = g_timeout_add_once(SLOW_MILLISECONDS, on_slow, self);
    show_problem(self, NULL);

    g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, on_laid_out, self);
    give_job(self, task);
    g_task_run_in_thread(task, lay_out_in_thread);
    g_object_notify_by_pspec(G_OBJECT(self), busy_property);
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
    gms_filter_history_push(&self->history, filter, control);
    follow_filter(self, change == GMS_CHANGE_IN_PLACE);
}

void gms_graph_view_set_filter(GmsGraphView *self, const GmsGraphFilter *filter)
{
    gms_graph_view_change_filter(self, filter, GMS_CHANGE_FUNCTIONS, NULL);
}

void gms_graph_view_go_in_history(GmsGraphView *self, int steps)
{
    gms_filter_history_go(&self->history, steps);
    g_array_set_size(self->revealed, 0);
    follow_filter(self, FALSE);
}

static void take_highlight(GmsGraphView *self, GmsGraphFilter *filter)
{
    guint count;
    const guint32 *path = gms_session_get_highlight(gms_view_get_session(GMS_VIEW(self)), &count);

    g_array_set_size(filter->path, 0);
    g_array_append_vals(filter->path, path, count);
}

static void analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsGraphView *self = GMS_GRAPH_VIEW(view);
    GmsProfile *profile = analysis->tally->profile;
    g_autoptr(GmsProfile) previous = g_steal_pointer(&self->profile);
    GmsTarget marked = gms_graph_canvas_get_selected(self->canvas);
    gboolean was_shown = marked.node != GMS_NONE || marked.edge != GMS_NONE;

    self->profile = gms_profile_ref(profile);
    if (fresh || !previous) {
        GmsGraphFilter *filter = gms_graph_filter_new();
        take_highlight(self, filter);
        gms_filter_history_reset(&self->history, filter);
        g_array_set_size(self->revealed, 0);
        self->selection = (GmsSelection){.function = GMS_NONE, .caller = GMS_NONE};
        show_layout(self, NULL);
    } else if (previous != profile) {
        gms_filter_history_move(&self->history, previous, profile);
        gms_function_set_move(self->revealed, previous, profile);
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
    if (selection->function != GMS_NONE && (self->cancellable || !shows_selection(self))) {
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
    gtk_widget_queue_draw(GMS_GRAPH_VIEW(view)->scale);
}

void gms_graph_view_pick(GmsGraphView *self, const GmsTarget *target)
{
    GmsSession *session = gms_view_get_session(GMS_VIEW(self));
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
    gboolean on_function = target->node != GMS_NONE || target->edge != GMS_NONE;

    gms_graph_view_pick(self, target);
    gms_view_pop_up_menu(self, on_function ? self->function_menu : self->background_menu,
                         self->canvas, (GdkRectangle){point->x, point->y, 1, 1});
}

static void export_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Job *job = data;
    GError *error = NULL;

    if (gms_graph_export(job->analysis->tally, job->analysis->diff, job->analysis->spread,
                         job->filter, job->dark, job->format, job->path, cancellable, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

void gms_graph_view_export_async(GmsGraphView *self, GmsGraphFormat format, const char *path,
                                 GCancellable *cancellable, GAsyncReadyCallback callback,
                                 gpointer data)
{
    g_autoptr(GTask) task = g_task_new(self, cancellable, callback, data);

    gms_view_catch_up(GMS_VIEW(self));
    g_return_if_fail(gms_view_get_analysis(GMS_VIEW(self)));

    Job *job = give_job(self, task);
    job->dark = gms_style_is_dark();
    job->format = format;
    job->path = g_strdup(path);
    g_task_run_in_thread(task, export_in_thread);
}

gboolean gms_graph_view_export_finish(GmsGraphView *self, GAsyncResult *result, GError **error)
{
    return g_task_propagate_boolean(G_TASK(result), error);
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(GMS_GRAPH_VIEW(widget)->canvas));
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *property)
{
    g_value_set_boolean(value, gms_graph_view_is_busy(GMS_GRAPH_VIEW(object)));
}

static void dispose(GObject *object)
{
    GmsGraphView *self = GMS_GRAPH_VIEW(object);

    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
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

    object_class->get_property = get_property;
    object_class->dispose = dispose;
    object_class->finalize = finalize;
    widget_class->grab_focus = grab_focus;
    view_class->analysis_changed = analysis_changed;
    view_class->selection_changed = selection_changed;
    view_class->request = request;
    view_class->style_changed = style_changed;

    busy_property = g_param_spec_boolean("busy", NULL, NULL, FALSE, G_PARAM_READABLE);
    g_object_class_install_property(object_class, 1, busy_property);
    g_signal_new("filter-changed", GMS_TYPE_GRAPH_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);

    g_type_ensure(GMS_TYPE_GRAPH_CANVAS);
    g_type_ensure(GMS_TYPE_GRAPH_OPTIONS);
    g_type_ensure(GMS_TYPE_MINIMAP);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/graph-view.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, canvas);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, minimap);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, chips);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, legend);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, scale);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, scale_label);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, limits_label);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphView, options);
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
    self->selection = (GmsSelection){.function = GMS_NONE, .caller = GMS_NONE};
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->scale), draw_scale, self, NULL);
    gms_minimap_follow(GMS_MINIMAP(self->minimap), self->canvas);
    gms_graph_options_follow(GMS_GRAPH_OPTIONS(self->options), self);
    gms_graph_view_add_actions(self);
    gms_graph_view_add_keys(self);
}
