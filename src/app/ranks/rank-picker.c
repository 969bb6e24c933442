#include "app/ranks/rank-picker.h"

#include <glib/gi18n.h>

#include "app/choice.h"
#include "app/ranks/choice-label.h"
#include "app/ranks/rank-list.h"
#include "model/diff/diff.h"
#include "model/ranks/spread.h"

struct _GmsRankPicker {
    GmsView parent_instance;

    GtkMenuButton *button;
    GtkPopover *popover;
    GtkLabel *label, *problem, *method;
    GtkWidget *show_column, *divider, *guess_note, *compare_ranks, *method_expander;
    GtkEditable *show_entry, *baseline_entry;
    GtkButton *first_rank;
    GmsRankList *list;

    GSimpleActionGroup *actions;
};

G_DEFINE_FINAL_TYPE(GmsRankPicker, gms_rank_picker, GMS_TYPE_VIEW)

static const GmsScope *scope_of(gpointer self)
{
    return gms_session_get_scope(gms_view_get_session(self));
}

static void update_actions(GmsRankPicker *self, const GmsScope *scope)
{
    gboolean several = scope->profile->n_ranks > 1;

    g_simple_action_set_state(
        gms_action_of(self->actions, "combine"),
        g_variant_new_string(scope->query.combine == GMS_COMBINE_MEAN ? "mean" : "sum"));
    gms_action_enable(self->actions, "show-all", !gms_scope_shows_all(scope));
    gms_action_enable(self->actions, "toggle-first",
                      several && (!scope->included->has[0] || scope->included->count > 1));
    gms_action_enable(self->actions, "put-all-back",
                      scope->included->count < scope->included->size);
    gms_action_enable(self->actions, "compare-with-others", scope->included->count > 1);
    gms_action_enable(self->actions, "stop-comparing", scope->baseline != NULL);
}

static void fill_entry(GtkEditable *entry, const GmsProfile *profile, const GmsRankSet *ranks)
{
    g_autofree char *text = ranks ? gms_rank_set_to_text(profile, ranks, 0) : g_strdup("");

    gtk_editable_set_text(entry, text);
}

/* The popover is only filled while it is open: its list has an item for every rank. */
static void update_popover(GmsRankPicker *self)
{
    GmsAnalysis *analysis = gms_view_get_analysis(self);

    if (!analysis || !gtk_widget_get_visible(GTK_WIDGET(self->popover)))
        return;

    const GmsScope *scope = analysis->scope;
    const GmsProfile *profile = scope->profile;
    gboolean several = profile->n_ranks > 1;
    gtk_widget_set_visible(self->show_column, several);
    gtk_widget_set_visible(self->divider, several);
    gtk_widget_set_visible(self->compare_ranks, several);
    gtk_widget_set_visible(self->guess_note, profile->ranks_guessed);
    gtk_widget_set_visible(self->method_expander, analysis->diff != NULL);
    gtk_label_set_text(self->method, analysis->diff ? analysis->diff->method : "");
    if (!several)
        return;

    g_autofree char *first =
        g_strdup_printf(scope->included->has[0] ? _("_Leave Out Rank %u") : _("_Put Back Rank %u"),
                        profile->ranks[0].number);
    gboolean has_own_baseline = scope->baseline == profile &&
                                gms_span_is_empty(scope->baseline_span) &&
                                !gms_scope_compares_with_others(scope);
    gtk_button_set_label(self->first_rank, first);
    fill_entry(self->show_entry, profile, gms_scope_shows_all(scope) ? NULL : scope->query.ranks);
    fill_entry(self->baseline_entry, profile, has_own_baseline ? scope->baseline_ranks : NULL);
    gms_rank_list_update(self->list, analysis);
}

static void gms_rank_picker_analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsRankPicker *self = GMS_RANK_PICKER(view);
    g_autofree char *choice = gms_choice_label(analysis);

    gtk_label_set_text(self->label, choice);
    gms_widget_set_description(self->button, choice);
    gtk_widget_set_visible(GTK_WIDGET(self->button), analysis->scope->profile->n_ranks > 0);
    update_actions(self, analysis->scope);
    update_popover(self);
}

static void clear_problem(GmsRankPicker *self, GtkWidget *entry)
{
    gtk_widget_remove_css_class(entry, "error");
    gtk_widget_set_visible(GTK_WIDGET(self->problem), FALSE);
}

/* *ranks becomes NULL for an empty entry. A mistake is shown, and gives FALSE. */
static gboolean read_entry(GmsRankPicker *self, GtkEditable *entry, GmsRankSet **ranks)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    g_autoptr(GError) error = NULL;

    *ranks = *text ? gms_rank_set_parse(scope_of(self)->profile, text, &error) : NULL;
    if (error) {
        gtk_widget_add_css_class(GTK_WIDGET(entry), "error");
        gtk_label_set_text(self->problem, error->message);
        gtk_widget_set_visible(GTK_WIDGET(self->problem), TRUE);
        return FALSE;
    }
    gtk_popover_popdown(self->popover);
    return TRUE;
}

static void show_typed(GmsRankPicker *self)
{
    g_autoptr(GmsRankSet) ranks = NULL;

    if (read_entry(self, self->show_entry, &ranks))
        gms_choice_show(gms_view_get_session(self), ranks);
}

static void compare_with_typed(GmsRankPicker *self)
{
    g_autoptr(GmsRankSet) ranks = NULL;

    if (read_entry(self, self->baseline_entry, &ranks))
        gms_choice_compare_with(gms_view_get_session(self), ranks);
}

static void change_combine(GSimpleAction *action, GVariant *name, gpointer self)
{
    g_autoptr(GmsScope) scope = gms_scope_copy(scope_of(self));

    scope->query.combine =
        g_str_equal(g_variant_get_string(name, NULL), "mean") ? GMS_COMBINE_MEAN : GMS_COMBINE_SUM;
    g_simple_action_set_state(action, name);
    gms_session_set_scope(gms_view_get_session(self), scope);
}

static void show_one_or_all(GSimpleAction *action, GVariant *index, gpointer self)
{
    gtk_popover_popdown(GMS_RANK_PICKER(self)->popover);
    gms_choice_show_one(gms_view_get_session(self), index ? g_variant_get_uint32(index) : GMS_NONE);
}

/* Without an index it toggles the first rank. */
static void toggle(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    g_autoptr(GmsRankSet) included = gms_rank_set_copy(scope_of(self)->included);
    guint32 index = parameter ? g_variant_get_uint32(parameter) : 0;

    if (index >= included->size)
        return;
    gms_rank_set_put(included, index, !included->has[index]);
    if (included->count > 0)
        gms_choice_include(gms_view_get_session(self), included);
}

static void put_all_back(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    g_autoptr(GmsRankSet) all = gms_rank_set_new(scope_of(self)->included->size, TRUE);

    gms_choice_include(gms_view_get_session(self), all);
}

static void compare_with_others(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    const GmsSpread *spread = gms_view_get_analysis(self)->spread;

    gtk_popover_popdown(GMS_RANK_PICKER(self)->popover);
    /* With all ranks shown there are no others, and the slowest is the one to ask about. */
    if (gms_scope_shows_all(scope_of(self)) && spread)
        gms_choice_show_one(gms_view_get_session(self), spread->whole.slowest != GMS_NONE
                                                            ? spread->whole.slowest
                                                            : spread->ranks->index);
    gms_choice_compare_with_others(gms_view_get_session(self));
}

static void compare_with_run(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    gtk_popover_popdown(GMS_RANK_PICKER(self)->popover);
    gms_session_request(gms_view_get_session(self), GMS_REQUEST_CHOOSE_BASELINE_FILES);
}

static void stop_comparing(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    gtk_popover_popdown(GMS_RANK_PICKER(self)->popover);
    gms_choice_compare_with(gms_view_get_session(self), NULL);
}

void gms_rank_picker_popup(GmsRankPicker *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self->button)))
        return;
    gtk_menu_button_popup(self->button);
    if (gtk_widget_get_visible(self->show_column))
        gtk_widget_grab_focus(GTK_WIDGET(self->show_entry));
}

static void gms_rank_picker_finalize(GObject *object)
{
    g_object_unref(GMS_RANK_PICKER(object)->actions);
    G_OBJECT_CLASS(gms_rank_picker_parent_class)->finalize(object);
}

static void gms_rank_picker_class_init(GmsRankPickerClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = gms_rank_picker_finalize;
    GMS_VIEW_CLASS(class)->analysis_changed = gms_rank_picker_analysis_changed;

    g_type_ensure(GMS_TYPE_RANK_LIST);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/rank-picker.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, button);
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, popover);
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, label);
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, problem);
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, method);
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, method_expander);
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, show_column);
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, divider);
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, guess_note);
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, compare_ranks);
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, show_entry);
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, baseline_entry);
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, first_rank);
    gtk_widget_class_bind_template_child(widget_class, GmsRankPicker, list);
    gtk_widget_class_bind_template_callback(widget_class, update_popover);
    gtk_widget_class_bind_template_callback(widget_class, clear_problem);
    gtk_widget_class_bind_template_callback(widget_class, show_typed);
    gtk_widget_class_bind_template_callback(widget_class, compare_with_typed);
}

static void gms_rank_picker_init(GmsRankPicker *self)
{
    static const GActionEntry entries[] = {
        {.name = "combine",
         .parameter_type = "s",
         .state = "'sum'",
         .change_state = change_combine},
        {.name = "show-all", .activate = show_one_or_all},
        {.name = "show-one", .parameter_type = "u", .activate = show_one_or_all},
        {.name = "toggle", .parameter_type = "u", .activate = toggle},
        {.name = "toggle-first", .activate = toggle},
        {.name = "put-all-back", .activate = put_all_back},
        {.name = "compare-with-others", .activate = compare_with_others},
        {.name = "compare-with-run", .activate = compare_with_run},
        {.name = "stop-comparing", .activate = stop_comparing},
    };

    gtk_widget_init_template(GTK_WIDGET(self));
    self->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                    self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "picker", G_ACTION_GROUP(self->actions));
}
