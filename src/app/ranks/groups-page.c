#include "app/ranks/groups-page.h"

#include <glib/gi18n.h>

#include "app/choice.h"
#include "app/widgets/widgets.h"
#include "model/diff/diff.h"
#include "model/labels.h"
#include "model/ranks/spread.h"

#define MOST_OUTLIERS_AT_EACH_END 20
#define MOST_ITEMS_IN_TITLE 8

struct _GmsGroupsPage {
    AdwBin parent_instance;

    GtkLabel *remark;
    GtkListBox *groups, *outliers;

    GmsSpread *spread;
};

G_DEFINE_FINAL_TYPE(GmsGroupsPage, gms_groups_page, ADW_TYPE_BIN)

static GtkActionable *add_row(GtkListBox *list, const char *title, const char *subtitle,
                              GmsUnit unit, double cost)
{
    g_autofree char *markup = g_markup_escape_text(subtitle, -1);
    AdwActionRow *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", markup, "title-lines", 1,
                     "subtitle-lines", 2, "activatable", TRUE, NULL);
    GtkWidget *time = gtk_label_new(gms_format_cost(unit, cost).text);

    gtk_widget_add_css_class(time, "numeric");
    adw_action_row_add_suffix(row, time);
    gtk_list_box_append(list, GTK_WIDGET(row));
    return GTK_ACTIONABLE(row);
}

static char *describe_group(const GmsSpread *spread, GmsUnit unit, const GmsRankGroup *group)
{
    guint32 count = group->ranks->count;

    if (group->function == GMS_NONE && count == 1)
        return g_strdup(_("In a group of its own"));
    if (group->function == GMS_NONE)
        return g_strdup_printf(
            ngettext("%s rank that behaves alike", "%s ranks that behave alike", count),
            gms_format_count(count).text);
    return g_strdup_printf(
        /* Translators: a number, a change in time such as "+1.36 s", and a function's name. */
        ngettext("%s rank, with %s in %s against the first group",
                 "%s ranks, each with %s in %s against the first group", count),
        gms_format_count(count).text, gms_format_cost_change(unit, group->function_cost).text,
        gms_profile_function_label(spread->profile, group->function));
}

static char *describe_outlier(const GmsSpread *spread, GmsUnit unit, const GmsSpreadRank *rank)
{
    if (rank->throughout)
        return g_strdup(_("Slower throughout"));
    if (rank->blame == GMS_NONE)
        return g_strdup(_("Faster throughout"));
    /* Translators: a change in time such as "+1.34 s", and a function's name. */
    return g_strdup_printf(_("%s in %s, against a typical rank"),
                           gms_format_cost_change(unit, rank->blame_cost).text,
                           gms_profile_function_label(spread->profile, rank->blame));
}

static void list_groups(GmsGroupsPage *self, const GmsSpread *spread, GmsUnit unit)
{
    for (guint32 i = 0; i < spread->n_groups; i++) {
        const GmsRankGroup *group = &spread->groups[i];
        g_autofree char *title =
            gms_ranks_title(spread->profile, group->ranks, MOST_ITEMS_IN_TITLE);
        g_autofree char *subtitle = describe_group(spread, unit, group);
        GtkActionable *row = add_row(self->groups, title, subtitle, unit, group->mean_cost);
        gtk_actionable_set_action_target(row, "u", i);
        gtk_actionable_set_action_name(row, "ranks.show-group");
    }
}

static void list_outliers(GmsGroupsPage *self, const GmsSpread *spread, GmsUnit unit)
{
    guint32 unlisted = 0;

    for (guint32 i = 0; i < spread->n_outliers; i++) {
        if (MIN(i, spread->n_outliers - 1 - i) >= MOST_OUTLIERS_AT_EACH_END) {
            unlisted++;
            continue;
        }
        const GmsSpreadRank *rank = &spread->ranks[spread->outliers[i]];
        g_autofree char *title =
            g_strdup_printf(_("Rank %u"), spread->profile->ranks[rank->index].number);
        g_autofree char *subtitle = describe_outlier(spread, unit, rank);
        GtkActionable *row = add_row(self->outliers, title, subtitle, unit, rank->cost);
        gtk_actionable_set_action_target(row, "(uu)", rank->index, rank->blame);
        gtk_actionable_set_action_name(row, "ranks.choose");
    }

    g_autofree char *more =
        g_strdup_printf(ngettext("%s more outlier lies between these.",
                                 "%s more outliers lie between these.", unlisted),
                        gms_format_count(unlisted).text);
    gtk_label_set_text(self->remark, unlisted > 0
                                         ? more
                                         : _("No rank’s time is further from the median than noise "
                                             "and the others’ spread allow."));
    gtk_widget_set_visible(GTK_WIDGET(self->remark), unlisted > 0 || spread->n_outliers == 0);
    gtk_widget_set_visible(GTK_WIDGET(self->outliers), spread->n_outliers > 0);
}

/* Marks the rows that stand for just the ranks shown. */
static void mark_shown(GmsGroupsPage *self, const GmsScope *scope)
{
    guint32 alone =
        scope->query.ranks->count == 1 ? gms_rank_set_first(scope->query.ranks) : GMS_NONE;
    GtkListBoxRow *row;

    for (int i = 0; (row = gtk_list_box_get_row_at_index(self->groups, i)); i++)
        gms_widget_set_class(
            row, "chosen",
            !gms_scope_shows_all(scope) &&
                gms_rank_set_equal(self->spread->groups[i].ranks, scope->query.ranks));
    for (int i = 0; (row = gtk_list_box_get_row_at_index(self->outliers, i)); i++) {
        guint32 index;

        g_variant_get(gtk_actionable_get_action_target_value(GTK_ACTIONABLE(row)), "(uu)", &index,
                      NULL);
        gms_widget_set_class(row, "chosen", index == alone);
    }
}

void gms_groups_page_update(GmsGroupsPage *self, const GmsAnalysis *analysis)
{
    if (analysis->spread != self->spread) {
        g_clear_pointer(&self->spread, gms_spread_unref);
        self->spread = gms_spread_ref(analysis->spread);
        gms_widget_remove_children(self->groups);
        gms_widget_remove_children(self->outliers);
        list_groups(self, self->spread, analysis->tally->unit);
        list_outliers(self, self->spread, analysis->tally->unit);
    }
    mark_shown(self, analysis->scope);
}

static void gms_groups_page_finalize(GObject *object)
{
    g_clear_pointer(&GMS_GROUPS_PAGE(object)->spread, gms_spread_unref);
    G_OBJECT_CLASS(gms_groups_page_parent_class)->finalize(object);
}

static void gms_groups_page_class_init(GmsGroupsPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = gms_groups_page_finalize;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/ranks-groups.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsGroupsPage, groups);
    gtk_widget_class_bind_template_child(widget_class, GmsGroupsPage, outliers);
    gtk_widget_class_bind_template_child(widget_class, GmsGroupsPage, remark);
}

static void gms_groups_page_init(GmsGroupsPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
