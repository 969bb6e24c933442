#include "app/window/finder.h"

#include "app/window/matches.h"
#include "base/text.h"
#include "model/labels.h"
#include "model/range.h"

/* Few enough to see at once; typing more is quicker than scrolling. */
#define MOST_MATCHES 10
#define NAME_CHARS 36
/* The first screen has the cores to itself. */
#define PREPARE_MILLISECONDS 300

struct _GmsFinder {
    GmsView parent_instance;

    GArray *matches;      /* the functions of the rows */
    gboolean entered;     /* Enter came before the matches */
    GtkWidget *had_focus; /* before a key opened the finder; a weak pointer */
    guint focus_idle, prepare_timer;
    GCancellable *preparing;

    GtkMenuButton *button;
    GtkWidget *popover, *nothing;
    GtkEditable *entry;
    GtkListBox *list;
};

G_DEFINE_FINAL_TYPE(GmsFinder, gms_finder, GMS_TYPE_VIEW)

typedef struct {
    GmsTally *tally;
    char *text;
    GArray *matches;
} Search;

static void free_search(gpointer data)
{
    Search *search = data;

    gms_tally_unref(search->tally);
    g_free(search->text);
    g_clear_pointer(&search->matches, g_array_unref);
    g_free(search);
}

static void run_search(gpointer data, GCancellable *cancellable)
{
    Search *search = data;

    search->matches = gms_matches_find(search->tally, search->text, MOST_MATCHES, cancellable);
    if (search->matches)
        gms_profile_prepare_places(search->tally->profile, (guint32 *)(void *)search->matches->data,
                                   search->matches->len, NULL);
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
    const char *name = gms_profile_function_label(tally->profile, function);
    g_autofree char *fitted = gms_fit_name_in_chars(name, NAME_CHARS);
    GmsPlace place = gms_profile_function_place(tally->profile, function);
    g_autofree char *file = place.file ? gms_text_file_name(place.file) : NULL;
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12));
    GtkWidget *row =
        g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, "tooltip-text",
                     gms_profile_function_name(tally->profile, function), NULL);

    add_label(box, fitted, numbers->active ? NULL : "dim-label",
              g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                           PANGO_ELLIPSIZE_END, NULL));
    add_label(box, file ? file : "", "dim-label",
              g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 16,
                           NULL));
    add_label(box,
              numbers->self_cost > 0
                  ? gms_format_total_share(tally, numbers->self_cost, numbers->self_range).text
                  : "–",
              "numeric", g_object_new(GTK_TYPE_LABEL, "xalign", 1.0, "width-chars", 6, NULL));
    gms_widget_set_label(row, name);
    return row;
}

static void on_row_activated(GmsFinder *self, GtkListBoxRow *row)
{
    guint32 function = g_array_index(self->matches, guint32, gtk_list_box_row_get_index(row));

    gtk_menu_button_popdown(self->button);
    gms_session_select_function(gms_view_get_session(self), function);
}

static void on_enter(GmsFinder *self)
{
    GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);

    self->entered = gms_view_is_busy(self);
    if (row && !self->entered)
        on_row_activated(self, row);
}

/* The focus stays in the entry, so that is where a screen reader must hear of the row. */
static void mark_row(GmsFinder *self, int index)
{
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->list, index);

    if (!row)
        return;
    gtk_list_box_select_row(self->list, row);
    gms_widget_set_description(self->entry, gtk_widget_get_tooltip_text(GTK_WIDGET(row)));
}

static void clear_rows(GmsFinder *self)
{
    gms_widget_remove_children(self->list);
    g_clear_pointer(&self->matches, g_array_unref);
}

static void on_searched(gpointer owner, gpointer data)
{
    GmsFinder *self = owner;
    Search *search = data;

    clear_rows(self);
    self->matches = g_steal_pointer(&search->matches);
    for (guint i = 0; i < self->matches->len; i++)
        gtk_list_box_append(self->list,
                            make_row(search->tally, g_array_index(self->matches, guint32, i)));
    gtk_widget_set_visible(self->nothing, self->matches->len == 0);
    if (self->matches->len == 0)
        gms_widget_set_description(self->entry, gtk_label_get_text(GTK_LABEL(self->nothing)));
    mark_row(self, 0);
    if (self->entered)
        on_enter(self);
}

static void stop_searching(GmsFinder *self)
{
    gms_view_stop_work(self);
    self->entered = FALSE;
}

static void start_search(GmsFinder *self)
{
    static const GmsWork work = {run_search, on_searched, free_search};
    GmsAnalysis *analysis = gms_view_get_analysis(self);

    stop_searching(self);
    if (!analysis || !gtk_widget_get_visible(self->popover))
        return;

    Search *search = g_new0(Search, 1);
    search->tally = gms_tally_ref(analysis->tally);
    search->text = g_strdup(gtk_editable_get_text(self->entry));
    gms_view_start_work(self, &work, search);
}

static void return_focus(gpointer data)
{
    GmsFinder *self = data;

    self->focus_idle = 0;
    if (self->had_focus && gtk_widget_get_mapped(self->had_focus))
        gtk_widget_grab_focus(self->had_focus);
    g_clear_weak_pointer(&self->had_focus);
}

static void on_closed(GmsFinder *self)
{
    gtk_editable_set_text(self->entry, "");
    stop_searching(self);
    /* Not yet, since the menu button of newer GTKs is about to take the focus. */
    if (self->had_focus && !self->focus_idle)
        self->focus_idle = g_idle_add_once(return_focus, self);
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
    if (self->focus_idle)
        g_clear_handle_id(&self->focus_idle, g_source_remove);
    else if (!gtk_widget_get_visible(self->popover))
        g_set_weak_pointer(&self->had_focus,
                           gtk_root_get_focus(gtk_widget_get_root(GTK_WIDGET(self))));
    gtk_menu_button_popup(self->button);
    gtk_widget_grab_focus(GTK_WIDGET(self->entry));
    gtk_editable_set_text(self->entry, text);
    gtk_editable_set_position(self->entry, -1);
}

/* It holds only the program, so that a profile's unpacked files do not wait for it. */
static void prepare_names(gpointer program, GCancellable *cancellable)
{
    gms_matches_prepare(program, cancellable);
}

static void start_preparing(gpointer data)
{
    static const GmsWork work = {prepare_names, NULL, (GDestroyNotify)gms_program_unref};
    GmsFinder *self = data;
    const GmsProfile *profile = gms_view_get_analysis(self)->scope->profile;

    self->prepare_timer = 0;
    gms_work_start(&self->preparing, &work, self, gms_program_ref(profile->modules[0].program));
}

static void gms_finder_analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsFinder *self = GMS_FINDER(view);

    clear_rows(self);
    start_search(self);
    if (!self->prepare_timer)
        self->prepare_timer = g_timeout_add_once(PREPARE_MILLISECONDS, start_preparing, self);
}

static void gms_finder_dispose(GObject *object)
{
    GmsFinder *self = GMS_FINDER(object);

    g_clear_handle_id(&self->prepare_timer, g_source_remove);
    g_clear_handle_id(&self->focus_idle, g_source_remove);
    gms_work_stop(&self->preparing);
    g_clear_weak_pointer(&self->had_focus);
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
