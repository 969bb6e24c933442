#include "app/ranks/counters-page.h"

#include <glib/gi18n.h>

#include "app/ranks/number-table.h"
#include "app/widgets/style.h"
#include "app/widgets/widgets.h"
#include "base/text.h"
#include "model/job/job.h"

#define LONGEST_LABEL 40

struct _GmsCountersPage {
    AdwBin parent_instance;

    GtkWidget *region_bar;
    GtkDropDown *regions;
    GmsNumberTable *table;

    GmsScope *scope;
};

G_DEFINE_FINAL_TYPE(GmsCountersPage, gms_counters_page, ADW_TYPE_BIN)

static char *format_metric(double value, guint metric)
{
    return gms_metric_format(metric, value);
}

static void add_columns(GmsCountersPage *self, const GmsCounterRegion *region)
{
    gms_number_table_reset(self->table, _("Rank"), _("Not counted"));
    gms_number_table_add_column(self->table, _("Time"), NULL, gms_number_format_seconds, 0);
    for (GmsMetric metric = 0; metric < GMS_N_METRICS; metric++)
        if (region->has_metric[metric])
            gms_number_table_add_column(self->table, gms_metric_title(metric),
                                        gms_metric_description(metric), format_metric, metric);
    for (guint32 i = 0; i < region->n_counters; i++) {
        g_autofree char *title =
            *region->units[i] ? g_strdup_printf("%s (%s)", region->names[i], region->units[i])
                              : g_strdup(region->names[i]);
        gms_number_table_add_column(self->table, title, NULL, gms_number_format_count, 0);
    }
}

static GObject *make_row(const GmsCounterRegion *region, const char *name, guint32 index,
                         double seconds, const double *metrics, const double *counters)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));

    g_array_append_val(values, seconds);
    for (GmsMetric metric = 0; metric < GMS_N_METRICS; metric++)
        if (region->has_metric[metric])
            g_array_append_val(values, metrics[metric]);
    g_array_append_vals(values, counters, region->n_counters);
    return gms_number_row_new(name, index, (double *)values->data, values->len);
}

static void mark_shown(GmsCountersPage *self)
{
    const GmsRankSet *shown = self->scope->shown;

    gms_number_table_select(self->table, shown->count == 1 ? gms_rank_set_first(shown) : GMS_NONE);
}

static void show_region(GmsCountersPage *self)
{
    const GmsProfile *profile = self->scope->profile;
    guint chosen = gtk_drop_down_get_selected(self->regions);

    if (chosen >= profile->job->n_regions)
        return;

    const GmsCounterRegion *region = &profile->job->regions[chosen];
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_object_unref);
    gboolean all_included = self->scope->included->count == profile->n_ranks;
    add_columns(self, region);
    /* A summary of the whole job has a mean even where only one rank's profile was given. */
    if (profile->n_ranks > 1 ||
        (!isnan(region->mean_seconds) && region->mean_seconds != region->seconds[0]))
        g_ptr_array_add(rows, make_row(region, all_included ? _("Mean") : _("Mean of all ranks"),
                                       GMS_NONE, region->mean_seconds, region->mean_metrics,
                                       region->means));
    for (guint32 index = 0; index < profile->n_ranks; index++)
        if (self->scope->included->has[index])
            g_ptr_array_add(rows,
                            make_row(region, gms_format_plain(profile->runs[index].rank, 0).text,
                                     index, region->seconds[index],
                                     region->metrics + (gsize)index * GMS_N_METRICS,
                                     region->values + (gsize)index * region->n_counters));
    gms_number_table_set_rows(self->table, rows);
    mark_shown(self);
}

static const char *label_of(const GmsProfile *profile, guint region)
{
    return region < profile->job->n_regions ? profile->job->regions[region].label : NULL;
}

/* The region called kept stays chosen; kept may be NULL. */
static void list_regions(GmsCountersPage *self, const char *kept)
{
    const GmsJob *job = self->scope->profile->job;
    g_autoptr(GtkStringList) labels = gtk_string_list_new(NULL);
    guint chosen = 0;

    for (guint32 i = 0; i < job->n_regions; i++) {
        const char *label = job->regions[i].label;

        gtk_string_list_take(
            labels, gms_fit_name_in_chars(*label ? label : _("Whole process"), LONGEST_LABEL));
        if (label == kept)
            chosen = i;
    }
    g_signal_handlers_block_by_func(self->regions, show_region, self);
    gtk_drop_down_set_model(self->regions, G_LIST_MODEL(labels));
    gtk_drop_down_set_selected(self->regions, chosen);
    g_signal_handlers_unblock_by_func(self->regions, show_region, self);
    gtk_widget_set_visible(self->region_bar, job->n_regions > 1 || *job->regions->label);
}

void gms_counters_page_update(GmsCountersPage *self, const GmsAnalysis *analysis)
{
    g_autoptr(GmsScope) previous = self->scope;
    const GmsScope *scope = analysis->scope;
    gboolean same_profile = previous && previous->profile == scope->profile;

    self->scope = gms_scope_copy(scope);
    if (!same_profile)
        list_regions(
            self, previous ? label_of(previous->profile, gtk_drop_down_get_selected(self->regions))
                           : NULL);
    if (!same_profile || !gms_rank_set_equal(previous->included, scope->included))
        show_region(self);
    else
        mark_shown(self);
}

static void gms_counters_page_finalize(GObject *object)
{
    g_clear_pointer(&GMS_COUNTERS_PAGE(object)->scope, gms_scope_free);
    G_OBJECT_CLASS(gms_counters_page_parent_class)->finalize(object);
}

static void gms_counters_page_class_init(GmsCountersPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = gms_counters_page_finalize;
    g_type_ensure(GMS_TYPE_NUMBER_TABLE);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/ranks-counters.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsCountersPage, region_bar);
    gtk_widget_class_bind_template_child(widget_class, GmsCountersPage, regions);
    gtk_widget_class_bind_template_child(widget_class, GmsCountersPage, table);
}

static void gms_counters_page_init(GmsCountersPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gms_number_table_set_name(self->table, _("Hardware counters by rank"));
    /* The focus goes to the button inside it, which GTK 4.8 leaves without a name. */
    gms_widget_set_label(gtk_widget_get_first_child(GTK_WIDGET(self->regions)),
                         _("Region of the program"));
    g_signal_connect_object(self->regions, "notify::selected", G_CALLBACK(show_region), self,
                            G_CONNECT_SWAPPED);
}
