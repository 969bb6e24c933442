#include "app/window/finder.h"

#include <glib/gi18n.h>

#include "app/window/matches.h"
#include "base/text.h"

/* Few enough to see at once; typing more is quicker than scrolling. */
#define MOST_MATCHES 10

struct _GmsFinder {
    GmsView parent_instance;

    GArray *matches;         /* the functions of the rows */
    GCancellable *searching; /* or NULL */
    gboolean entered;        /* Enter came before the matches */

    GtkMenuButton *button;
    GtkWidget *popover, *nothing;
    GtkEditable *entry;
    GtkListBox *list;
};

G_DEFINE_FINAL_TYPE(GmsFinder, gms_finder, GMS_TYPE_VIEW)

typedef struct {
    GmsTally *tally;
    char *text;
} Search;

static void free_search(gpointer data)
{
    Search *search = data;

    gms_tally_unref(search->tally);
    g_free(search->text);
    g_free(search);
}

static void run_search(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Search *search = data;
    GArray *matches = gms_matches_find(search->tally, search->text, MOST_MATCHES, cancellable);

    if (!matches) {
        g_task_return_error_if_cancelled(task);
        return;
    }
    gms_profile_prepare_places(search->tally->profile, (guint32 *)matches->data, matches->len,
                               NULL);
    g_task_return_pointer(task, matches, (GDestroyNotify)g_array_unref);
}

static void add_label(GtkBox *box, const char *text, const char *style, GtkLabel *label)
{
    gtk_label_set_text(label, text);
    if (style)
        gtk_widget_add_css_class(GTK_WIDGET(label), style);
    gtk_box_append(box, GTK_WIDGET(label));
}

static GtkWidget *make_row(const GmsTally *tally, guint32 function)
{
    const GmsFunctionTally *numbers = &tally->functions[function];
    const char *name = gms_profile_function_short_name(tally->profile, function);
    GmsPlace place = gms_profile_function_place(tally->profile, function);
    g_autofree char *file = place.file ? gms_text_file_name(place.file) : NULL;
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12));
    GtkWidget *row =
        g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, "tooltip-text",
                     gms_profile_function_name(tally->profile, function), NULL);

    add_label(box, name, numbers->active ? NULL : "dim-label",
              g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                           PANGO_ELLIPSIZE_START, NULL));
    add_label(box, file ? file : "", "dim-label",
              g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 16,
                           NULL));
    add_label(box,
              numbers->self_seconds > 0
                  ? gms_format_percent(gms_tally_share(tally, numbers->self_seconds)).text
                  : "–",
              "numeric", g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, "width-chars", 6, NULL));
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    return row;
}

static void on_row_activated(GmsFinder *self, GtkListBoxRow *row)
{
    guint32 function = g_array_index(self->matches, guint32, gtk_list_box_row_get_index(row));

    gtk_menu_button_popdown(self->button);
    gms_session_select_function(gms_view_get_session(GMS_VIEW(self)), function);
}

static void on_enter(GmsFinder *self)
{
    GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);

    self->entered = self->searching != NULL;
    if (row && !self->searching)
        on_row_activated(self, row);
}

/* The focus stays in the entry, so that is where a screen reader must hear of the row. */
static void mark_row(GmsFinder *self, int index)
{
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->list, index);

    if (!row)
        return;
    gtk_list_box_select_row(self->list, row);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   gtk_widget_get_tooltip_text(GTK_WIDGET(row)), -1);
}

static void clear_rows(GmsFinder *self)
{
    GtkListBoxRow *row;

    while ((row = gtk_list_box_get_row_at_index(self->list, 0)))
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    g_clear_pointer(&self->matches, g_array_unref);
}

static void on_searched(GObject *source, GAsyncResult *result, gpointer data)
{
    GArray *matches = g_task_propagate_pointer(G_TASK(result), NULL);
    const Search *search = g_task_get_task_data(G_TASK(result));
    GmsFinder *self = data;

    if (!matches)
        return;
    g_clear_object(&self->searching);
    clear_rows(self);
    self->matches = matches;
    for (guint i = 0; i < matches->len; i++)
        gtk_list_box_append(self->list,
                            make_row(search->tally, g_array_index(matches, guint32, i)));
    gtk_widget_set_visible(self->nothing, matches->len == 0);
    mark_row(self, 0);
    if (self->entered)
        on_enter(self);
}

static void stop_searching(GmsFinder *self)
{
    g_cancellable_cancel(self->searching);
    g_clear_object(&self->searching);
    self->entered = FALSE;
}

static void start_search(GmsFinder *self)
{
    GmsAnalysis *analysis = gms_view_get_analysis(GMS_VIEW(self));
    g_autoptr(GTask) task = NULL;
    Search *search;

    stop_searching(self);
    if (!analysis || !gtk_widget_get_visible(self->popover))
        return;
    search = g_new(Search, 1);
    *search =
        (Search){gms_tally_ref(analysis->tally), g_strdup(gtk_editable_get_text(self->entry))};
    self->searching = g_cancellable_new();
    task = g_task_new(NULL, self->searching, on_searched, self);
    g_task_set_task_data(task, search, free_search);
    g_task_run_in_thread(task, run_search);
}

static void on_closed(GmsFinder *self)
{
    gtk_editable_set_text(self->entry, "");
    stop_searching(self);
}

static gboolean on_key(GmsFinder *self, guint key)
{
    GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
    int step = key == GDK_KEY_Down ? 1 : key == GDK_KEY_Up ? -1 : 0;

    if (row && step)
        mark_row(self, gtk_list_box_row_get_index(row) + step);
    return step != 0;
}

void gms_finder_popup(GmsFinder *self, const char *text)
{
    gtk_menu_button_popup(self->button);
    gtk_widget_grab_focus(GTK_WIDGET(self->entry));
    gtk_editable_set_text(self->entry, text);
    gtk_editable_set_position(self->entry, -1);
}

gboolean gms_finder_is_busy(GmsFinder *self)
{
    return self->searching != NULL;
}

static void gms_finder_analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    clear_rows(GMS_FINDER(view));
    start_search(GMS_FINDER(view));
}

static void gms_finder_dispose(GObject *object)
{
    GmsFinder *self = GMS_FINDER(object);

    stop_searching(self);
    g_clear_pointer(&self->matches, g_array_unref);
    G_OBJECT_CLASS(gms_finder_parent_class)->dispose(object);
}

static void gms_finder_class_init(GmsFinderClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = gms_finder_dispose;
    GMS_VIEW_CLASS(class)->analysis_changed = gms_finder_analysis_changed;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/gmonscope/Gmonscope/finder.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsFinder, button);
    gtk_widget_class_bind_template_child(widget_class, GmsFinder, popover);
    gtk_widget_class_bind_template_child(widget_class, GmsFinder, entry);
    gtk_widget_class_bind_template_child(widget_class, GmsFinder, list);
    gtk_widget_class_bind_template_child(widget_class, GmsFinder, nothing);
    gtk_widget_class_bind_template_callback(widget_class, start_search);
    gtk_widget_class_bind_template_callback(widget_class, on_closed);
    gtk_widget_class_bind_template_callback(widget_class, on_enter);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_bind_template_callback(widget_class, gtk_popover_popdown);
}

static void gms_finder_init(GmsFinder *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
