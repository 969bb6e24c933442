#include "app/graph/options.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/graph/graph-view-private.h"
#include "app/needs.h"
#include "model/call-tree.h"
#include "model/labels.h"
#include "model/range.h"
#include "model/wording.h"

#define LISTED_PATHS 12
#define LISTED_CALLERS 6
#define NAME_CHARS 30
#define CALLER_CHARS 24

struct _GmsGraphOptions {
    GtkPopover parent_instance;

    GmsGraphView *view;
    gboolean updating;
    GCancellable *searching; /* for paths */
    GmsTally *paths_tally;
    GPtrArray *paths;

    GtkAdjustment *nodes; /* the logarithm, so that small numbers get room */
    GtkAdjustment *min_percent, *min_calls, *depth;
    GtkLabel *nodes_label, *paths_note;
    GtkEditable *pattern, *hide_pattern;
    GtkDropDown *direction, *cluster_by;
    GtkWidget *depth_button, *calls_button;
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

static gboolean on_depth_output(GtkSpinButton *button)
{
    if (gtk_spin_button_get_value(button) > 0)
        return FALSE;
    gtk_editable_set_text(GTK_EDITABLE(button), C_("depth of calls", "Any"));
    return TRUE;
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
    gms_session_select_function(gms_view_get_session(self->view),
                                path->functions[path->length - 1]);
}

/* "← solve ← main": the nearest first, since they tell paths to one function apart. */
static char *list_callers(const GmsTally *tally, const GmsPath *path)
{
    GString *text = g_string_new(NULL);

    for (guint32 i = 1; i < path->length && i <= LISTED_CALLERS; i++) {
        const char *name =
            gms_profile_function_label(tally->profile, path->functions[path->length - 1 - i]);
        g_autofree char *fitted = gms_fit_name_in_chars(name, CALLER_CHARS);

        if (gms_tally_hides_way_to(tally, path->functions[path->length - i]))
            g_string_append(text, i > 1 ? " ← ?" : "← ?");
        g_string_append_printf(text, text->len > 0 ? " ← %s" : "← %s", fitted);
    }
    return g_string_free(text, FALSE);
}

static GtkWidget *new_line(const char *text, const char *const *classes)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "css-classes", classes, "xalign", 0.0,
                        "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1,
                        NULL);
}

static GtkWidget *new_path_row(const GmsTally *tally, const GmsPath *path)
{
    const char *last =
        gms_profile_function_label(tally->profile, path->functions[path->length - 1]);
    g_autofree char *name = gms_fit_name_in_chars(last, NAME_CHARS);
    g_autofree char *callers = list_callers(tally, path);
    g_autofree char *text = gms_path_to_text(tally, path);
    GmsShortText percent = gms_format_total_share(tally, path->cost, gms_path_range(tally, path));
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 10, NULL);
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", grid, "tooltip-text", text, NULL);

    gtk_grid_attach(grid,
                    g_object_new(GTK_TYPE_LABEL, "label", percent.text, "xalign", 1.0,
                                 "width-chars", 6, "css-classes",
                                 (const char *[]){"numeric", "heading", NULL}, NULL),
                    0, 0, 1, 1);
    gtk_grid_attach(grid, new_line(name, (const char *[]){NULL}), 1, 0, 1, 1);
    if (*callers)
        gtk_grid_attach(grid, new_line(callers, (const char *[]){"caption", "dim-label", NULL}), 1,
                        1, 1, 1);
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, text,
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, percent.text, -1);
    return row;
}

typedef struct {
    GmsTally *tally;
    GPtrArray *paths;
} PathSearch;

static void free_path_search(gpointer data)
{
    PathSearch *search = data;

    gms_tally_unref(search->tally);
    g_clear_pointer(&search->paths, g_ptr_array_unref);
    g_free(search);
}

static void find_paths_in_thread(gpointer data, GCancellable *cancellable)
{
    PathSearch *search = data;

    search->paths = gms_paths_find(search->tally, LISTED_PATHS);
}

static void on_paths_found(gpointer owner, gpointer data)
{
    GmsGraphOptions *self = owner;
    PathSearch *search = data;

    self->paths = g_steal_pointer(&search->paths);
    for (guint i = 0; i < self->paths->len; i++)
        gtk_list_box_append(self->path_list, new_path_row(search->tally, self->paths->pdata[i]));
}

static void forget_paths(GmsGraphOptions *self)
{
    gms_work_stop(&self->searching);
    g_clear_pointer(&self->paths, g_ptr_array_unref);
    g_clear_pointer(&self->paths_tally, gms_tally_unref);
}

static void update_from_analysis(GmsGraphOptions *self)
{
    static const GmsWork work = {find_paths_in_thread, on_paths_found, free_path_search};
    GmsAnalysis *analysis = gms_view_get_analysis(self->view);

    if (!gtk_widget_get_mapped(GTK_WIDGET(self)) || !analysis ||
        analysis->tally == self->paths_tally)
        return;
    gtk_widget_set_visible(self->calls_button, gms_needs_are_met(GMS_NEEDS_CALL_COUNTS, analysis));
    gtk_label_set_text(self->paths_note,
                       gms_wording(analysis->scope->profile, GMS_WORDING_CALL_TIMES));
    forget_paths(self);
    gms_widget_remove_children(self->path_list);
    self->paths_tally = gms_tally_ref(analysis->tally);

    PathSearch *search = g_new0(PathSearch, 1);
    search->tally = gms_tally_ref(analysis->tally);
    gms_work_start(&self->searching, &work, self, search);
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
    g_signal_connect_object(view, "filter-changed", G_CALLBACK(update_from_analysis), self,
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
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, calls_button);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, paths_note);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, depth);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, nodes_label);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, pattern);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, hide_pattern);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, direction);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, cluster_by);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, depth_button);
    gtk_widget_class_bind_template_child(widget_class, GmsGraphOptions, path_list);
    gtk_widget_class_bind_template_callback(widget_class, on_depth_output);
    gtk_widget_class_bind_template_callback(widget_class, on_edited);
    gtk_widget_class_bind_template_callback(widget_class, on_hide_pattern);
    gtk_widget_class_bind_template_callback(widget_class, on_path_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_closed);
    gtk_widget_class_bind_template_callback(widget_class, update_from_analysis);
}

static void gms_graph_options_init(GmsGraphOptions *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
