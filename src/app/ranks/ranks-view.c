#include "app/ranks/ranks-view.h"

#include "app/choice.h"
#include "app/ranks/counters-page.h"
#include "app/ranks/groups-page.h"
#include "app/ranks/heat-map.h"
#include "app/ranks/mpi-page.h"
#include "app/ranks/rank-bars.h"
#include "app/ranks/selection-strip.h"
#include "model/job/job.h"
#include "model/ranks/spread.h"

#define ZOOM_STEP 2.0

struct _GmsRanksView {
    GmsView parent_instance;

    GtkStack *pages;
    GtkWidget *bar, *heat_tab, *bars_tab, *groups_tab, *mpi_tab, *counters_tab;
    GtkWidget *show_all, *zoom_buttons, *options;
    GmsHeatMap *heat_map;
    GmsRankBars *bars;
    GmsGroupsPage *groups_page;
    GmsMpiPage *mpi_page;
    GmsCountersPage *counters_page;
    GmsSelectionStrip *strip;
    GtkScrollbar *rank_scrollbar, *row_scrollbar;

    GmsRankAxis *axis;
    GSimpleActionGroup *actions;
};

G_DEFINE_FINAL_TYPE(GmsRanksView, gms_ranks_view, GMS_TYPE_VIEW)

static const GmsJob *job_of(const GmsAnalysis *analysis)
{
    return analysis->scope->profile->job;
}

static gboolean has_state(GmsRanksView *self, const char *action, const char *value)
{
    g_autoptr(GVariant) state = g_action_get_state(G_ACTION(gms_action_of(self->actions, action)));

    return g_str_equal(g_variant_get_string(state, NULL), value);
}

static gboolean is_on(GmsRanksView *self, const char *page)
{
    return g_strcmp0(gtk_stack_get_visible_child_name(self->pages), page) == 0;
}

static void update_zoom_controls(GmsRanksView *self)
{
    gboolean on_chart = is_on(self, "heat") || is_on(self, "bars") || is_on(self, "mpi");
    gboolean can_zoom_in = gms_rank_axis_can_zoom_in(self->axis);
    gboolean can_zoom_out = gms_rank_axis_can_zoom_out(self->axis);

    gms_action_enable(self->actions, "zoom-in", can_zoom_in);
    gms_action_enable(self->actions, "zoom-out", can_zoom_out);
    gtk_widget_set_visible(self->zoom_buttons, on_chart && (can_zoom_in || can_zoom_out));
    gtk_widget_set_visible(GTK_WIDGET(self->rank_scrollbar), on_chart && can_zoom_out);
    gtk_widget_set_visible(self->options, on_chart && self->axis->n_ranks > 1);
}

static void update_row_scrollbar(GmsRanksView *self, GtkAdjustment *rows)
{
    /* This runs during layout, when a widget must not come or go. */
    gtk_widget_set_child_visible(GTK_WIDGET(self->row_scrollbar),
                                 gtk_adjustment_get_page_size(rows) <
                                     gtk_adjustment_get_upper(rows));
}

static void sort_ranks(GmsRanksView *self)
{
    const GmsSpread *spread = self->axis->analysis ? self->axis->analysis->spread : NULL;
    g_autofree double *selected = NULL;

    if (spread && has_state(self, "sort", "selection"))
        selected =
            gms_selection_cost(spread, gms_session_get_selection(gms_view_get_session(self)));
    gms_rank_axis_sort(self->axis, has_state(self, "sort", "time") ? self->axis->cost : selected);
}

/* These two keep only the page in view up to date. */
static void follow_analysis(GmsRanksView *self)
{
    if (is_on(self, "groups"))
        gms_groups_page_update(self->groups_page, self->axis->analysis);
    else if (is_on(self, "mpi"))
        gms_mpi_page_update(self->mpi_page, gms_view_get_session(self));
    else if (is_on(self, "counters"))
        gms_counters_page_update(self->counters_page, gms_view_get_session(self));
    update_zoom_controls(self);
}

static void follow_selection(GmsRanksView *self)
{
    const GmsSelection *selection = gms_session_get_selection(gms_view_get_session(self));
    gboolean has_strip = is_on(self, "heat") || is_on(self, "bars");

    if (is_on(self, "heat"))
        gms_heat_map_select(self->heat_map, selection->function);
    else if (is_on(self, "bars"))
        gms_rank_bars_show_functions(self->bars, selection->function);
    if (has_strip)
        gms_selection_strip_update(self->strip, selection);
    gtk_widget_set_visible(GTK_WIDGET(self->strip), has_strip);
}

/* Turns to the wanted page, or to the first that has data if that one has none. */
static void turn_to_page(GmsRanksView *self, const char *wanted)
{
    const GmsAnalysis *analysis = self->axis->analysis;
    gboolean has_ranks = self->axis->n_ranks > 0;
    const struct {
        const char *name;
        GtkWidget *tab;
        gboolean has_data;
    } pages[] = {
        {"heat", self->heat_tab, analysis->spread != NULL},
        {"bars", self->bars_tab, analysis->spread != NULL},
        {"groups", self->groups_tab, analysis->spread != NULL},
        {"mpi", self->mpi_tab, has_ranks && job_of(analysis)->has_mpi},
        {"counters", self->counters_tab, has_ranks && job_of(analysis)->n_regions > 0},
    };
    const char *name = NULL;

    for (guint i = 0; i < G_N_ELEMENTS(pages); i++) {
        gtk_widget_set_visible(pages[i].tab, pages[i].has_data);
        if (pages[i].has_data && (!name || g_str_equal(pages[i].name, wanted)))
            name = pages[i].name;
    }
    gtk_widget_set_visible(self->bar, name != NULL);
    gtk_stack_set_visible_child_name(self->pages, name ? name : "empty");
    g_simple_action_set_state(gms_action_of(self->actions, "page"),
                              g_variant_new_string(name ? name : "heat"));
}

static void gms_ranks_view_analysis_changed(GmsView *view, GmsAnalysis *analysis, gboolean fresh)
{
    GmsRanksView *self = GMS_RANKS_VIEW(view);

    if (gms_rank_axis_set_analysis(self->axis, analysis, fresh)) {
        gms_heat_map_reload(self->heat_map);
        sort_ranks(self);
    }
    gtk_widget_set_visible(self->show_all, !gms_scope_shows_all(analysis->scope));
    gms_action_enable(self->actions, "show-all", !gms_scope_shows_all(analysis->scope));
    turn_to_page(self, gtk_stack_get_visible_child_name(self->pages));
    follow_analysis(self);
}

static void gms_ranks_view_selection_changed(GmsView *view, const GmsSelection *selection)
{
    GmsRanksView *self = GMS_RANKS_VIEW(view);

    if (has_state(self, "sort", "selection"))
        sort_ranks(self);
    follow_selection(self);
}

static void change_page(GSimpleAction *action, GVariant *name, gpointer data)
{
    GmsRanksView *self = data;

    if (!self->axis->analysis)
        return;
    turn_to_page(self, g_variant_get_string(name, NULL));
    follow_analysis(self);
    follow_selection(self);
}

static void change_sort(GSimpleAction *action, GVariant *order, gpointer self)
{
    g_simple_action_set_state(action, order);
    sort_ranks(self);
}

static void change_scale(GSimpleAction *action, GVariant *by_row, gpointer self)
{
    g_simple_action_set_state(action, by_row);
    gms_heat_map_set_scale_by_row(GMS_RANKS_VIEW(self)->heat_map, g_variant_get_boolean(by_row));
}

static void zoom_in(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    gms_rank_axis_zoom_at_cursor(GMS_RANKS_VIEW(self)->axis, ZOOM_STEP);
}

static void zoom_out(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    gms_rank_axis_zoom_at_cursor(GMS_RANKS_VIEW(self)->axis, 1 / ZOOM_STEP);
}

static void zoom_fit(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    gms_rank_axis_zoom_at_cursor(GMS_RANKS_VIEW(self)->axis, 0);
}

static void choose(GSimpleAction *action, GVariant *cell, gpointer self)
{
    guint32 index, function;

    g_variant_get(cell, "(uu)", &index, &function);
    if (function != GMS_NONE)
        gms_session_select_function(gms_view_get_session(self), function);
    if (index != GMS_NONE)
        gms_choice_show_one(gms_view_get_session(self), index);
}

static void show_group(GSimpleAction *action, GVariant *number, gpointer self)
{
    const GmsSpread *spread = gms_view_get_analysis(self)->spread;
    const GmsRankGroup *group = &spread->groups[g_variant_get_uint32(number)];

    if (group->function != GMS_NONE)
        gms_session_select_function(gms_view_get_session(self), group->function);
    gms_choice_show(gms_view_get_session(self), group->ranks);
}

static void show_all(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    gms_choice_show(gms_view_get_session(self), NULL);
}

static void gms_ranks_view_dispose(GObject *object)
{
    GmsRanksView *self = GMS_RANKS_VIEW(object);

    G_OBJECT_CLASS(gms_ranks_view_parent_class)->dispose(object);
    g_clear_object(&self->axis);
    g_clear_object(&self->actions);
}

/* The chart, rather than the first control around it. */
static gboolean gms_ranks_view_grab_focus(GtkWidget *widget)
{
    return gtk_widget_child_focus(GTK_WIDGET(GMS_RANKS_VIEW(widget)->pages), GTK_DIR_TAB_FORWARD);
}

static void gms_ranks_view_class_init(GmsRanksViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = gms_ranks_view_dispose;
    GMS_VIEW_CLASS(class)->analysis_changed = gms_ranks_view_analysis_changed;
    GMS_VIEW_CLASS(class)->selection_changed = gms_ranks_view_selection_changed;
    widget_class->grab_focus = gms_ranks_view_grab_focus;

    g_type_ensure(GMS_TYPE_COUNTERS_PAGE);
    g_type_ensure(GMS_TYPE_GROUPS_PAGE);
    g_type_ensure(GMS_TYPE_HEAT_MAP);
    g_type_ensure(GMS_TYPE_MPI_PAGE);
    g_type_ensure(GMS_TYPE_RANK_BARS);
    g_type_ensure(GMS_TYPE_SELECTION_STRIP);
    gtk_widget_class_set_css_name(widget_class, "ranksview");
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/ranks-view.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, pages);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, bar);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, heat_tab);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, bars_tab);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, groups_tab);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, mpi_tab);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, counters_tab);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, show_all);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, zoom_buttons);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, options);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, heat_map);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, bars);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, groups_page);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, mpi_page);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, counters_page);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, strip);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, rank_scrollbar);
    gtk_widget_class_bind_template_child(widget_class, GmsRanksView, row_scrollbar);
}

static void gms_ranks_view_init(GmsRanksView *self)
{
    static const GActionEntry entries[] = {
        {.name = "page", .parameter_type = "s", .state = "'heat'", .change_state = change_page},
        {.name = "sort", .parameter_type = "s", .state = "'rank'", .change_state = change_sort},
        {.name = "scale-by-row", .state = "false", .change_state = change_scale},
        {.name = "zoom-in", .activate = zoom_in},
        {.name = "zoom-out", .activate = zoom_out},
        {.name = "zoom-fit", .activate = zoom_fit},
        {.name = "choose", .parameter_type = "(uu)", .activate = choose},
        {.name = "show-group", .parameter_type = "u", .activate = show_group},
        {.name = "show-all", .activate = show_all},
    };

    gtk_widget_init_template(GTK_WIDGET(self));
    self->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                    self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "ranks", G_ACTION_GROUP(self->actions));

    self->axis = gms_rank_axis_new();
    gms_rank_chart_set_axis(GMS_RANK_CHART(self->heat_map), self->axis, TRUE);
    gms_rank_chart_set_axis(GMS_RANK_CHART(self->bars), self->axis, TRUE);
    gms_mpi_page_set_axis(self->mpi_page, self->axis);
    gms_selection_strip_set_axis(self->strip, self->axis);
    g_signal_connect_object(self->axis, "changed", G_CALLBACK(update_zoom_controls), self,
                            G_CONNECT_SWAPPED);

    GtkAdjustment *rows = gms_heat_map_get_rows(self->heat_map);
    gtk_scrollbar_set_adjustment(self->rank_scrollbar, self->axis->range);
    gtk_scrollbar_set_adjustment(self->row_scrollbar, rows);
    g_signal_connect_object(rows, "changed", G_CALLBACK(update_row_scrollbar), self,
                            G_CONNECT_SWAPPED);
    update_row_scrollbar(self, rows);
}
