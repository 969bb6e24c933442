#include "app/ranks/counters-page.h"

#include <glib/gi18n.h>

#include "app/choice.h"
#include "app/tables/common-columns.h"
#include "app/tables/engine/table-kind.h"
#include "app/widgets/style.h"
#include "app/widgets/widgets.h"
#include "base/text.h"
#include "model/job/job.h"

#define LONGEST_LABEL 40

struct _GmsCountersPage {
    AdwBin parent_instance;

    GtkWidget *region_bar;
    GtkDropDown *regions;
    AdwBin *holder;

    GmsSession *session; /* that of the view around the page */
    GmsProfile *profile;
};

G_DEFINE_FINAL_TYPE(GmsCountersPage, gms_counters_page, ADW_TYPE_BIN)

/* A row's values are the derived rates, the time, and then the counters. */
enum { SECONDS = GMS_N_RATES, FIRST_COUNTER };

static GmsRow *add_row(GmsRows *rows, const char *name, double seconds, const double *rates,
                       const double *counters, guint n_counters)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));

    g_array_append_vals(values, rates, GMS_N_RATES);
    g_array_append_val(values, seconds);
    g_array_append_vals(values, counters, n_counters);
    return gms_rows_add_values(rows, name, (double *)values->data, values->len);
}

static const GmsTableKind *kind_of(const GmsCounterRegion *region);

static void list_ranks(GmsRows *rows)
{
    const GmsScope *scope = rows->analysis->scope;
    const GmsProfile *profile = scope->profile;

    /* The table may learn of another profile before the page does. */
    if (rows->subject >= profile->job->n_regions ||
        kind_of(&profile->job->regions[rows->subject]) != rows->kind)
        return;

    const GmsCounterRegion *region = &profile->job->regions[rows->subject];
    /* A summary of the whole job has a mean even where only one rank's profile was given. */
    if (profile->n_ranks > 1 ||
        (!isnan(region->mean_seconds) && region->mean_seconds != region->seconds[0]))
        add_row(rows,
                scope->included->count == profile->n_ranks ? _("Mean") : _("Mean of all ranks"),
                region->mean_seconds, region->mean_metrics, region->means, region->n_counters);
    for (gsize index = 0; index < profile->n_ranks; index++) {
        if (!scope->included->has[index])
            continue;

        GmsRow *row =
            add_row(rows, gms_text_intern(gms_format_plain(profile->ranks[index].number, 0).text),
                    region->seconds[index], region->metrics + index * GMS_N_RATES,
                    region->values + index * region->n_counters, region->n_counters);
        row->rank = index;
        row->is_shown = scope->query.ranks->count == 1 && scope->query.ranks->has[index];
    }
}

static guint fit(const GmsRow *row, const GmsSelection *selection)
{
    return row->is_shown;
}

static void show_rank(GmsSession *session, const GmsRows *rows, const GmsRow *row)
{
    if (row->rank != GMS_NONE)
        gms_choice_show_one(session, row->rank);
}

static void add_column(GPtrArray *columns, const char *id, GmsColumn column)
{
    /* The id becomes part of the name of an action. */
    column.id = g_strcanon(g_strdup(id), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
    column.shown = GMS_SHOWN_ALWAYS;
    g_ptr_array_add(columns, g_memdup2(&column, sizeof column));
}

static GmsTableKind *make_kind(const GmsCounterRegion *region)
{
    GPtrArray *columns = g_ptr_array_new();

    add_column(columns, "rank",
               (GmsColumn){.title = N_("Rank"),
                           .type = GMS_COLUMN_PLACE,
                           .label = gms_row_function,
                           .badged = TRUE});
    add_column(columns, "seconds",
               (GmsColumn){.title = N_("Time"), .type = GMS_COLUMN_SECONDS, .value = SECONDS});
    for (GmsCounterRate rate = 0; rate < GMS_N_RATES; rate++)
        if (region->has_metric[rate])
            add_column(columns, gms_counter_rate_id(rate),
                       (GmsColumn){.title = gms_counter_rate_title(rate),
                                   .tooltip = gms_counter_rate_description(rate),
                                   .type = GMS_COLUMN_COUNTER_RATE,
                                   .value = rate});
    for (guint32 i = 0; i < region->n_counters; i++) {
        const char *name = region->names[i], *unit = region->units[i];

        add_column(columns, name,
                   (GmsColumn){.title = *unit ? g_strdup_printf("%s (%s)", name, unit) : name,
                               .type = GMS_COLUMN_COUNT,
                               .value = FIRST_COUNTER + i});
    }
    g_ptr_array_add(columns, NULL);

    GmsTableKind kind = {
        .id = "counters",
        .title = N_("Hardware counters by rank"),
        .columns = (const GmsColumn **)g_ptr_array_free(columns, FALSE),
        .list = list_ranks,
        .fit = fit,
        .activate = show_rank,
        .empty_title = N_("No Ranks"),
        .empty_hint = N_("No counters were read for the ranks shown."),
    };
    return g_memdup2(&kind, sizeof kind);
}

/* The files name the columns. Threads may use a kind after its table has gone, so there is one for
 * each set of counters, for good. */
static const GmsTableKind *kind_of(const GmsCounterRegion *region)
{
    static GHashTable *kinds;
    G_LOCK_DEFINE_STATIC(kinds);
    g_autoptr(GString) key = g_string_new(NULL);

    for (GmsCounterRate rate = 0; rate < GMS_N_RATES; rate++)
        g_string_append_c(key, region->has_metric[rate] ? '+' : '-');
    for (guint32 i = 0; i < region->n_counters; i++)
        g_string_append_printf(key, "%s\n%s\n", region->names[i], region->units[i]);

    G_LOCK(kinds);
    if (!kinds)
        kinds = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(kinds, key->str))
        g_hash_table_insert(kinds, g_strdup(key->str), make_kind(region));
    const GmsTableKind *kind = g_hash_table_lookup(kinds, key->str);
    G_UNLOCK(kinds);
    return kind;
}

static void show_region(GmsCountersPage *self)
{
    guint chosen = gtk_drop_down_get_selected(self->regions);
    GmsTable *table = GMS_TABLE(adw_bin_get_child(self->holder));

    if (chosen >= self->profile->job->n_regions)
        return;

    const GmsTableKind *kind = kind_of(&self->profile->job->regions[chosen]);
    if (!table || gms_table_get_kind(table) != kind) {
        table = gms_table_new(kind, self->session);
        adw_bin_set_child(self->holder, GTK_WIDGET(table));
    }
    gms_table_set_subject(table, chosen);
}

static const char *label_of(const GmsProfile *profile, guint region)
{
    return region < profile->job->n_regions ? profile->job->regions[region].label : NULL;
}

/* The region called kept stays chosen; kept may be NULL. */
static void list_regions(GmsCountersPage *self, const char *kept)
{
    const GmsJob *job = self->profile->job;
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

void gms_counters_page_update(GmsCountersPage *self, GmsSession *session)
{
    g_autoptr(GmsProfile) previous = self->profile;

    self->session = session;
    self->profile = gms_profile_ref(gms_session_get_analysis(session)->scope->profile);
    if (previous == self->profile)
        return;
    list_regions(self,
                 previous ? label_of(previous, gtk_drop_down_get_selected(self->regions)) : NULL);
    show_region(self);
}

static void gms_counters_page_finalize(GObject *object)
{
    g_clear_pointer(&GMS_COUNTERS_PAGE(object)->profile, gms_profile_unref);
    G_OBJECT_CLASS(gms_counters_page_parent_class)->finalize(object);
}

static void gms_counters_page_class_init(GmsCountersPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = gms_counters_page_finalize;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/ranks-counters.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsCountersPage, region_bar);
    gtk_widget_class_bind_template_child(widget_class, GmsCountersPage, regions);
    gtk_widget_class_bind_template_child(widget_class, GmsCountersPage, holder);
}

static void gms_counters_page_init(GmsCountersPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    /* The focus goes to the button inside it, which GTK 4.8 leaves without a name. */
    gms_widget_set_label(gtk_widget_get_first_child(GTK_WIDGET(self->regions)),
                         _("Region of the program"));
    g_signal_connect_object(self->regions, "notify::selected", G_CALLBACK(show_region), self,
                            G_CONNECT_SWAPPED);
}
