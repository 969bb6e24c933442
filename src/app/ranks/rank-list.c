#include "app/ranks/rank-list.h"

#include <glib/gi18n.h>

#include "app/choice.h"
#include "app/widgets/row-names.h"
#include "app/widgets/widgets.h"
#include "base/text.h"
#include "model/ranks/spread.h"

#define TALLEST 196

/* A row's position is its rank's index. */
struct _GmsRankList {
    AdwBin parent_instance;

    GtkNoSelection *items;
    GPtrArray *bound; /* of Row */
    GmsAnalysis *analysis;
    double longest;
};

typedef struct {
    GmsRankList *list;
    GtkListItem *item;
    GtkWidget *check, *name, *pid, *bar, *time;
} Row;

G_DEFINE_FINAL_TYPE(GmsRankList, gms_rank_list, ADW_TYPE_BIN)

static void on_toggled(Row *row)
{
    gtk_widget_activate_action(GTK_WIDGET(row->list), "picker.toggle", "u",
                               gtk_list_item_get_position(row->item));
}

static void fill_row(Row *row)
{
    const GmsAnalysis *analysis = row->list->analysis;
    const GmsScope *scope = analysis->scope;
    guint32 index = gtk_list_item_get_position(row->item);
    const GmsRank *rank = &scope->profile->ranks[index];
    double cost = analysis->tally->rank_tallies[index].cost;
    guint32 position = analysis->spread ? gms_spread_find_rank(analysis->spread, index) : GMS_NONE;
    gboolean outlier = position != GMS_NONE && analysis->spread->ranks[position].outlier;
    GtkWidget *box = gtk_list_item_get_child(row->item);
    g_autofree char *name = g_strdup_printf(_("Rank %u"), rank->number);
    g_autofree char *include = g_strdup_printf(_("Include rank %u"), rank->number);
    /* Translators: short for process id. */
    g_autofree char *pid = g_strdup_printf(_("PID %s"), gms_format_plain(rank->pid, 0).text);

    g_signal_handlers_block_by_func(row->check, on_toggled, row);
    gtk_check_button_set_active(GTK_CHECK_BUTTON(row->check), scope->included->has[index]);
    g_signal_handlers_unblock_by_func(row->check, on_toggled, row);
    gtk_widget_set_sensitive(row->check,
                             !scope->included->has[index] || scope->included->count > 1);
    gtk_widget_set_tooltip_text(row->check, include);
    gms_widget_set_label(row->check, include);
    gms_widget_set_description(row->check, gms_format_cost(analysis->tally->unit, cost).text);

    gtk_label_set_text(GTK_LABEL(row->name), name);
    gtk_label_set_text(GTK_LABEL(row->pid), rank->pid >= 0 ? pid : outlier ? _("outlier") : "");
    gtk_label_set_text(GTK_LABEL(row->time), gms_format_cost(analysis->tally->unit, cost).text);
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(row->bar),
                                  cost > 0 ? cost / row->list->longest : 0);
    gtk_widget_set_tooltip_text(box, rank->file);
    gms_widget_set_class(box, "outlier", outlier);
    gms_widget_set_class(box, "left-out", !scope->included->has[index]);
    gms_widget_set_class(box, "chosen",
                         scope->query.ranks->has[index] && !gms_scope_shows_all(scope));
}

static GtkWidget *append(GtkWidget *box, GtkWidget *child)
{
    gtk_widget_set_valign(child, GTK_ALIGN_CENTER);
    gtk_box_append(GTK_BOX(box), child);
    return child;
}

static void set_up_row(GmsRankList *self, GtkListItem *item)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    Row *row = g_new(Row, 1);

    *row = (Row){.list = self, .item = item};
    row->check = append(box, gtk_check_button_new());
    row->name = append(box, gtk_label_new(NULL));
    row->pid = append(box, g_object_new(GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, NULL));
    row->bar = append(box, g_object_new(GTK_TYPE_PROGRESS_BAR, "accessible-role",
                                        GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
    row->time = append(box, g_object_new(GTK_TYPE_LABEL, "width-chars", 7, "xalign", 1.0, NULL));
    gtk_widget_add_css_class(box, "numeric");
    gtk_widget_add_css_class(row->pid, "dim-label");
    g_signal_connect_swapped(row->check, "toggled", G_CALLBACK(on_toggled), row);
    g_object_set_data_full(G_OBJECT(item), "row", row, g_free);
    gtk_list_item_set_child(item, box);
}

static void bind_row(GmsRankList *self, GObject *item)
{
    Row *row = g_object_get_data(item, "row");

    g_ptr_array_add(self->bound, row);
    fill_row(row);
}

static void unbind_row(GmsRankList *self, GObject *item)
{
    g_ptr_array_remove_fast(self->bound, g_object_get_data(item, "row"));
}

static void on_activate(GmsRankList *self, guint position)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "picker.show-one", "u", position);
}

void gms_rank_list_update(GmsRankList *self, GmsAnalysis *analysis)
{
    g_autoptr(GmsAnalysis) previous = self->analysis;
    const GmsProfile *profile = analysis->scope->profile;

    self->analysis = gms_analysis_ref(analysis);
    if (previous && previous->scope->profile == profile) {
        for (guint i = 0; i < self->bound->len; i++)
            fill_row(self->bound->pdata[i]);
        return;
    }

    g_autoptr(GListModel) items = gms_blank_list_new(profile->n_ranks);
    self->longest = 0;
    for (guint32 index = 0; index < profile->n_ranks; index++)
        self->longest = MAX(self->longest, analysis->tally->rank_tallies[index].cost);
    gtk_no_selection_set_model(self->items, items);
}

static void gms_rank_list_finalize(GObject *object)
{
    GmsRankList *self = GMS_RANK_LIST(object);

    g_clear_pointer(&self->analysis, gms_analysis_unref);
    g_ptr_array_unref(self->bound);
    G_OBJECT_CLASS(gms_rank_list_parent_class)->finalize(object);
}

static void gms_rank_list_class_init(GmsRankListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = gms_rank_list_finalize;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "ranklist");
}

static void gms_rank_list_init(GmsRankList *self)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();

    self->items = gtk_no_selection_new(NULL);
    self->bound = g_ptr_array_new();
    g_signal_connect_object(factory, "setup", G_CALLBACK(set_up_row), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(factory, "bind", G_CALLBACK(bind_row), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(factory, "unbind", G_CALLBACK(unbind_row), self, G_CONNECT_SWAPPED);

    GtkWidget *view = gtk_list_view_new(GTK_SELECTION_MODEL(self->items), factory);
    gtk_list_view_set_single_click_activate(GTK_LIST_VIEW(view), TRUE);
    gms_list_name_rows(view, _("Ranks"));
    g_signal_connect_swapped(view, "activate", G_CALLBACK(on_activate), self);
    adw_bin_set_child(ADW_BIN(self),
                      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, "hscrollbar-policy",
                                   GTK_POLICY_NEVER, "propagate-natural-height", TRUE,
                                   "max-content-height", TALLEST, NULL));
}
