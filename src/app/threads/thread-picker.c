#include "app/threads/thread-picker.h"

#include <glib/gi18n.h>

#include "app/choice.h"
#include "app/widgets/row-names.h"

#define LONGEST_NAME 24

struct _GmsThreadPicker {
    GmsView parent_instance;

    GtkMenuButton *button;
    GtkPopover *popover;
    GtkEditable *entry;
    GtkLabel *problem;
    GtkListView *list;
    GtkNoSelection *items;
    GtkWidget *by_process, *by_rank;
    GSimpleActionGroup *actions;

    GArray *rows;     /* of Row, while the popover is open */
    GPtrArray *bound; /* of GtkListItem */
    double longest;
};

/* A group with threads in the ranks shown. */
typedef struct {
    guint32 group;
    gboolean is_chosen;
    double cost;
} Row;

G_DEFINE_FINAL_TYPE(GmsThreadPicker, gms_thread_picker, GMS_TYPE_VIEW)

static void put_group(GmsThreadSet *set, const GmsThreadGroup *group, gboolean present)
{
    for (guint32 i = 0; i < group->n_threads; i++)
        gms_rank_set_put(set, group->threads[i], present);
}

static const GmsThreadGroup *group_at(GmsThreadPicker *self, guint position)
{
    return &gms_view_get_analysis(self)
                ->thread_groups->groups[g_array_index(self->rows, Row, position).group];
}

static void on_toggled(GtkCheckButton *check, GtkListItem *item)
{
    GmsThreadPicker *self = g_object_get_data(G_OBJECT(item), "picker");
    const GmsScope *scope = gms_session_get_scope(gms_view_get_session(self));
    g_autoptr(GmsRankSet) threads = scope->query.threads
                                        ? gms_rank_set_copy(scope->query.threads)
                                        : gms_rank_set_new(scope->profile->n_threads, TRUE);

    if (threads->size != gms_view_get_analysis(self)->scope->profile->n_threads)
        return;
    put_group(threads, group_at(self, gtk_list_item_get_position(item)),
              gtk_check_button_get_active(check));
    gms_choice_show_threads(gms_view_get_session(self), threads->count > 0 ? threads : NULL);
}

static void show_one(GmsThreadPicker *self, guint position)
{
    g_autoptr(GmsRankSet) threads =
        gms_rank_set_new(gms_view_get_analysis(self)->scope->profile->n_threads, FALSE);

    put_group(threads, group_at(self, position), TRUE);
    gtk_popover_popdown(self->popover);
    gms_choice_show_threads(gms_view_get_session(self), threads);
}

static void set_up_item(GmsThreadPicker *self, GtkListItem *item)
{
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8));
    GtkWidget *check = gtk_check_button_new();

    gtk_box_append(box, check);
    gtk_box_append(box,
                   g_object_new(GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, "ellipsize",
                                PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", LONGEST_NAME, NULL));
    gtk_box_append(box, g_object_new(GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER,
                                     "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "width-chars", 7, "xalign", 1.0, NULL));
    gtk_widget_add_css_class(GTK_WIDGET(box), "numeric");
    g_object_set_data(G_OBJECT(item), "picker", self);
    g_signal_connect(check, "toggled", G_CALLBACK(on_toggled), item);
    gtk_list_item_set_child(item, GTK_WIDGET(box));
}

static void fill_item(GmsThreadPicker *self, GtkListItem *item)
{
    guint position = gtk_list_item_get_position(item);
    const Row *row = &g_array_index(self->rows, Row, position);
    const char *name = group_at(self, position)->name;
    GtkWidget *check = gtk_widget_get_first_child(gtk_list_item_get_child(item));
    GtkWidget *label = gtk_widget_get_next_sibling(check);
    GtkWidget *bar = gtk_widget_get_next_sibling(label);

    g_signal_handlers_block_by_func(check, on_toggled, item);
    gtk_check_button_set_active(GTK_CHECK_BUTTON(check), row->is_chosen);
    g_signal_handlers_unblock_by_func(check, on_toggled, item);
    gms_widget_set_label(check, name);
    gtk_label_set_text(GTK_LABEL(label), name);
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(bar),
                                  row->cost > 0 ? row->cost / self->longest : 0);
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_next_sibling(bar)),
                       gms_format_cost(gms_view_get_analysis(self)->tally->unit, row->cost).text);
}

static void bind_item(GmsThreadPicker *self, GtkListItem *item)
{
    g_ptr_array_add(self->bound, item);
    fill_item(self, item);
}

static void unbind_item(GmsThreadPicker *self, GtkListItem *item)
{
    g_ptr_array_remove_fast(self->bound, item);
}

static void list_rows(GmsThreadPicker *self, const GmsAnalysis *analysis)
{
    const GmsTally *tally = analysis->tally;
    const GmsThreadGroups *groups = analysis->thread_groups;

    self->longest = 0;
    for (guint32 g = 0; groups && g < groups->n_groups; g++) {
        Row row = {.group = g};
        gboolean is_offered = FALSE;

        for (guint32 i = 0; i < groups->groups[g].n_threads; i++) {
            guint32 thread = groups->groups[g].threads[i];

            if (!tally->query.ranks->has[gms_thread_rank(tally->profile, thread)])
                continue;
            is_offered = TRUE;
            row.is_chosen |= gms_thread_is_chosen(tally->profile, &tally->query, thread);
            row.cost += tally->thread_tallies[thread].cost;
        }
        if (is_offered)
            g_array_append_val(self->rows, row);
        self->longest = MAX(self->longest, row.cost);
    }
}

/* The list is only filled while the popover is open: it has an item for every thread. */
static void update_popover(GmsThreadPicker *self)
{
    const GmsAnalysis *analysis = gms_view_get_analysis(self);
    guint old_count = self->rows->len;

    g_array_set_size(self->rows, 0);
    if (analysis && gtk_widget_get_visible(GTK_WIDGET(self->popover)))
        list_rows(self, analysis);
    if (self->rows->len != old_count) {
        g_autoptr(GListModel) items = gms_blank_list_new(self->rows->len);

        gtk_no_selection_set_model(self->items, NULL);
        gtk_no_selection_set_model(self->items, items);
    }
    for (guint i = 0; i < self->bound->len; i++)
        fill_item(self, self->bound->pdata[i]);
}

static char *describe_choice(const GmsAnalysis *analysis)
{
    const GmsThreadSet *threads = analysis->scope->query.threads;
    const GmsThreadGroups *groups = analysis->thread_groups;

    if (!threads)
        return g_strdup(_("All Threads"));

    const GmsThreadGroup *first = &groups->groups[groups->group_of[gms_rank_set_first(threads)]];
    gboolean is_that_group = first->n_threads == threads->count;
    for (guint32 i = 0; i < first->n_threads; i++)
        is_that_group = is_that_group && threads->has[first->threads[i]];
    if (is_that_group)
        return gms_fit_name_in_chars(first->name, LONGEST_NAME);
    return g_strdup_printf(ngettext("%s of %s Thread", "%s of %s Threads", threads->size),
                           gms_format_count(threads->count).text,
                           gms_format_count(threads->size).text);
}

static void analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsThreadPicker *self = GMS_THREAD_PICKER(view);
    const GmsScope *scope = analysis->scope;
    g_autofree char *choice = describe_choice(analysis);

    gtk_menu_button_set_label(self->button, choice);
    gms_widget_set_description(self->button, choice);
    gtk_widget_set_visible(GTK_WIDGET(self->button), scope->profile->n_threads > 1);
    gtk_widget_set_visible(self->by_process, scope->profile->n_processes > scope->profile->n_ranks);
    gtk_widget_set_visible(self->by_rank, scope->profile->n_ranks > 1);
    gms_action_enable(self->actions, "show-all", scope->query.threads != NULL);
    g_simple_action_set_state(gms_action_of(self->actions, "merge"),
                              g_variant_new_int32((gint32)scope->merge));
    update_popover(self);
}

static void clear_problem(GmsThreadPicker *self)
{
    gtk_widget_remove_css_class(GTK_WIDGET(self->entry), "error");
    gtk_widget_set_visible(GTK_WIDGET(self->problem), FALSE);
}

static void show_typed(GmsThreadPicker *self)
{
    const char *text = gtk_editable_get_text(self->entry);
    g_autofree char *unknown = NULL;
    g_autoptr(GmsRankSet) threads =
        gms_thread_set_parse(gms_view_get_analysis(self)->scope->profile, text, &unknown);

    if (unknown) {
        g_autofree char *message = g_strdup_printf(_("No thread is “%s”."), unknown);

        gtk_widget_add_css_class(GTK_WIDGET(self->entry), "error");
        gtk_label_set_text(self->problem, message);
        gtk_widget_set_visible(GTK_WIDGET(self->problem), TRUE);
        return;
    }
    gtk_popover_popdown(self->popover);
    gms_choice_show_threads(gms_view_get_session(self), threads->count > 0 ? threads : NULL);
}

static void show_all(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    gtk_popover_popdown(GMS_THREAD_PICKER(self)->popover);
    gms_choice_show_threads(gms_view_get_session(self), NULL);
}

static void change_merge(GSimpleAction *action, GVariant *value, gpointer self)
{
    gint32 merge = g_variant_get_int32(value);

    gms_choice_merge_threads(gms_view_get_session(self),
                             CLAMP(merge, GMS_MERGE_NOTHING, GMS_MERGE_BY_RANK));
}

static void finalize(GObject *object)
{
    GmsThreadPicker *self = GMS_THREAD_PICKER(object);

    g_object_unref(self->actions);
    g_array_unref(self->rows);
    g_ptr_array_unref(self->bound);
    G_OBJECT_CLASS(gms_thread_picker_parent_class)->finalize(object);
}

static void gms_thread_picker_class_init(GmsThreadPickerClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    GMS_VIEW_CLASS(class)->analysis_changed = analysis_changed;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/thread-picker.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsThreadPicker, button);
    gtk_widget_class_bind_template_child(widget_class, GmsThreadPicker, popover);
    gtk_widget_class_bind_template_child(widget_class, GmsThreadPicker, entry);
    gtk_widget_class_bind_template_child(widget_class, GmsThreadPicker, problem);
    gtk_widget_class_bind_template_child(widget_class, GmsThreadPicker, list);
    gtk_widget_class_bind_template_child(widget_class, GmsThreadPicker, items);
    gtk_widget_class_bind_template_child(widget_class, GmsThreadPicker, by_process);
    gtk_widget_class_bind_template_child(widget_class, GmsThreadPicker, by_rank);
    gtk_widget_class_bind_template_callback(widget_class, update_popover);
    gtk_widget_class_bind_template_callback(widget_class, clear_problem);
    gtk_widget_class_bind_template_callback(widget_class, show_typed);
    gtk_widget_class_bind_template_callback(widget_class, show_one);
    gtk_widget_class_bind_template_callback(widget_class, set_up_item);
    gtk_widget_class_bind_template_callback(widget_class, bind_item);
    gtk_widget_class_bind_template_callback(widget_class, unbind_item);
}

static void gms_thread_picker_init(GmsThreadPicker *self)
{
    static const GActionEntry entries[] = {
        {.name = "show-all", .activate = show_all},
        {.name = "merge", .parameter_type = "i", .state = "0", .change_state = change_merge},
    };

    self->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    self->bound = g_ptr_array_new();
    self->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                    self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "threads", G_ACTION_GROUP(self->actions));
    gtk_widget_init_template(GTK_WIDGET(self));
    gms_list_name_rows(self->list, _("Threads"));
}
