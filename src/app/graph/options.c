#include "app/graph/options.h"

#include <math.h>

#include "app/graph/graph-view-private.h"
#include "graph/paths.h"

#define LISTED_PATHS 12

struct _GmsGraphOptions {
    GtkPopover parent_instance;

    GmsGraphView *view;
    gboolean updating;
    GCancellable *cancellable; /* of the search for paths */
    GmsTally *paths_tally;
    GPtrArray *paths;

    GtkAdjustment *nodes; /* the logarithm, so that small numbers get room */
    GtkAdjustment *min_percent, *min_calls, *depth;
    GtkLabel *nodes_label;
    GtkEditable *pattern, *hide_pattern;
    GtkDropDown *direction, *cluster_by;
    GtkWidget *depth_button;
    GtkListBox *path_list;
};

G_DEFINE_FINAL_TYPE(GmsGraphOptions, gms_graph_options, GTK_TYPE_POPOVER)

static GmsGraphFilter *copy_filter(GmsGraphOptions *self)
{
    return gms_graph_filter_copy(gms_graph_view_get_filter(self->view));
}

/* Each control changes only its own part, since it may show a value rounded. */
static void on_edited(gpointer control, GParamSpec *property, GmsGraphOptions *self)
{
    if (self->updating || !self->view)
        return;

    g_autoptr(GmsGraphFilter) filter = copy_filter(self);
    GmsFilterChange change = GMS_CHANGE_FUNCTIONS;
    if (control == self->nodes) {
        filter->nodes = lround(pow(10, gtk_adjustment_get_value(control)));
        change = GMS_CHANGE_LOOK;
    } else if (control == self->cluster_by) {
        filter->cluster_by = gtk_drop_down_get_selected(control);
        g_ptr_array_set_size(filter->toggled_clusters, 0);
        change = GMS_CHANGE_LOOK;
    } else if (control == self->pattern) {
        const char *text = gtk_editable_get_text(control);
        g_free(filter->pattern);
        filter->pattern = *text ? g_strdup(text) : NULL;
    } else if (control == self->min_percent) {
        filter->min_share = gtk_adjustment_get_value(control) / 100;
    } else if (control == self->min_calls) {
        filter->min_calls = gtk_adjustment_get_value(control);
    } else if (control == self->depth) {
        filter->depth = gtk_adjustment_get_value(control);
    } else {
        filter->direction = gtk_drop_down_get_selected(control);
    }
    self->updating = TRUE;
    gms_graph_view_change_filter(self->view, filter, change, control);
    self->updating = FALSE;
}

static void on_hide_pattern(GmsGraphOptions *self)
{
    g_autoptr(GmsGraphFilter) filter = copy_filter(self);
    const char *text = gtk_editable_get_text(self->hide_pattern);

    if (*text && !g_ptr_array_find_with_equal_func(filter->hide_patterns, text, g_str_equal, NULL))
        g_ptr_array_add(filter->hide_patterns, g_strdup(text));
    gtk_editable_set_text(self->hide_pattern, "");
    gms_graph_view_set_filter(self->view, filter);
}

static void on_filter_changed(GmsGraphOptions *self)
{
    const GmsGraphFilter *filter = gms_graph_view_get_filter(self->view);

    gtk_label_set_text(self->nodes_label, gms_format_count(filter->nodes).text);
    gtk_widget_set_sensitive(GTK_WIDGET(self->direction), filter->focus != GMS_NONE);
    gtk_widget_set_sensitive(self->depth_button, filter->focus != GMS_NONE);
    if (self->updating)
        return;

    self->updating = TRUE;
    gtk_adjustment_set_value(self->nodes, log10(filter->nodes));
    gtk_adjustment_set_value(self->min_percent, 100 * filter->min_share);
    gtk_adjustment_set_value(self->min_calls, filter->min_calls);
    gtk_adjustment_set_value(self->depth, filter->depth);
    gtk_editable_set_text(self->pattern, filter->pattern ? filter->pattern : "");
    gtk_drop_down_set_selected(self->direction, filter->direction);
    gtk_drop_down_set_selected(self->cluster_by, filter->cluster_by);
    self->updating = FALSE;
}

static void on_path_activated(GmsGraphOptions *self, GtkListBoxRow *row)
{
    const GmsPath *path = self->paths->pdata[gtk_list_box_row_get_index(row)];
    g_autoptr(GmsGraphFilter) filter = copy_filter(self);

    if (self->paths_tally->profile != self->view->profile)
        return;
    g_array_set_size(filter->path, 0);
    g_array_append_vals(filter->path, path->functions, path->length);
    gms_graph_view_change_filter(self->view, filter, GMS_CHANGE_LOOK, self->path_list);
    gms_session_select_function(gms_view_get_session(GMS_VIEW(self->view)),
                                path->functions[path->length - 1]);
}

static GtkWidget *new_path_row(const GmsTally *tally, const GmsPath *path)
{
    g_autofree char *text = gms_path_to_text(tally->profile, path);
    GmsShortText percent = gms_format_percent(gms_tally_share(tally, path->seconds));
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10);
    GtkWidget *share =
        g_object_new(GTK_TYPE_LABEL, "label", percent.text, "xalign", 1.0, "width-chars", 6, NULL);

    gtk_widget_add_css_class(share, "numeric");
    gtk_widget_add_css_class(share, "heading");
    gtk_box_append(GTK_BOX(box), share);
    gtk_box_append(GTK_BOX(box),
                   g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE,
                                "ellipsize", PANGO_ELLIPSIZE_START, "max-width-chars", 1, NULL));

    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "tooltip-text", text, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, text,
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, percent.text, -1);
    return row;
}

static void find_paths_in_thread(GTask *task, gpointer source, gpointer tally,
                                 GCancellable *cancellable)
{
    g_task_return_pointer(task, gms_paths_find(tally, LISTED_PATHS),
                          (GDestroyNotify)g_ptr_array_unref);
}

static void on_paths_found(GObject *source, GAsyncResult *result, gpointer data)
{
    GmsGraphOptions *self = data;
    GPtrArray *paths = g_task_propagate_pointer(G_TASK(result), NULL);

    if (!paths)
        return;
    self->paths = paths;
    for (guint i = 0; i < paths->len; i++)
        gtk_list_box_append(self->path_list, new_path_row(self->paths_tally, paths->pdata[i]));
}

static void forget_paths(GmsGraphOptions *self)
{
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->paths, g_ptr_array_unref);
    g_clear_pointer(&self->paths_tally, gms_tally_unref);
}

static void update_paths(GmsGraphOptions *self)
{
    GmsAnalysis *analysis = gms_view_get_analysis(GMS_VIEW(self->view));

    if (!gtk_widget_get_mapped(GTK_WIDGET(self)) || !analysis ||
        analysis->tally == self->paths_tally)
        return;
    forget_paths(self);
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->path_list, 0));)
        gtk_list_box_remove(self->path_list, GTK_WIDGET(row));
    self->paths_tally = gms_tally_ref(analysis->tally);
    self->cancellable = g_cancellable_new();

    g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, on_paths_found, self);
    g_task_set_task_data(task, gms_tally_ref(analysis->tally), (GDestroyNotify)gms_tally_unref);
    g_task_run_in_thread(task, find_paths_in_thread);
}

/* Using a control again after the popover was closed is a new step to undo. */
static void on_closed(GmsGraphOptions *self)
{
    self->view->history.control = NULL;
}

void gms_graph_options_follow(GmsGraphOptions *self, GmsGraphView *view)
{
    self->view = view;
    g_signal_connect_object(view, "filter-changed", G_CALLBACK(on_filter_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(view, "filter-changed", G_CALLBACK(update_paths), self,
                            G_CONNECT_SWAPPED);
    on_filter_changed(self);
}

static void dispose(GObject *object)
{
    forget_paths(GMS_GRAPH_OPTIONS(object));
    GMS_GRAPH_OPTIONS(object)->updating = TRUE;
    G_OBJECT_CLASS(gms_graph_options_parent_class)->dispose(object);
}

static void gms_graph_options_class_init(GmsGraphOptionsClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/graph-options.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, nodes);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, min_percent);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, min_calls);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, depth);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, nodes_label);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, pattern);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, hide_pattern);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, direction);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, cluster_by);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, depth_button);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, path_list);
    gtk_widget_class_bind_template_callback(widget_class, on_edited);
    gtk_widget_class_bind_template_callback(widget_class, on_hide_pattern);
    gtk_widget_class_bind_template_callback(widget_class, on_path_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_closed);
    gtk_widget_class_bind_template_callback(widget_class, update_paths);
}

static void gms_graph_options_init(GmsGraphOptions *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
