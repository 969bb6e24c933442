#include "app/ranks/mpi-page.h"

#include <glib/gi18n.h>

#include "app/ranks/rank-bars.h"
#include "app/tables/common-columns.h"
#include "app/tables/engine/table-kind.h"
#include "base/text.h"
#include "model/job/mpi-time.h"

enum { SAMPLED_COLOR = 0, MPI_COLOR = 4 }; /* MPI has the timeline's colour */

struct _GmsMpiPage {
    AdwBin parent_instance;

    GmsRankBars *bars;
    GtkLabel *summary;
    AdwBin *routines;
};

G_DEFINE_FINAL_TYPE(GmsMpiPage, gms_mpi_page, ADW_TYPE_BIN)

static void show_bars(GmsMpiPage *self, GmsRankAxis *axis, const GmsTally *tally)
{
    g_autofree GmsMpiRank *ranks = gms_mpi_time_ranks(tally->profile, &tally->query);
    double *sampled = g_memdup2(axis->cost, axis->n_ranks * sizeof *sampled);
    double *waiting = g_new0(double, axis->n_ranks), *unseen = g_new0(double, axis->n_ranks);

    for (guint32 p = 0; p < axis->n_ranks; p++) {
        const GmsMpiRank *mpi = &ranks[axis->indices[p]];
        waiting[p] = mpi->known ? mpi->mpi_seconds : NAN;
        unseen[p] = mpi->known ? mpi->unseen_seconds : NAN;
    }
    gms_rank_bars_clear(self->bars);
    /* Translators: the part of a rank's elapsed time that the profile's samples cover. */
    gms_rank_bars_add(self->bars, _("Sampled"), GMS_NONE, SAMPLED_COLOR, TRUE, sampled);
    gms_rank_bars_add(self->bars, _("MPI"), GMS_NONE, MPI_COLOR, FALSE, waiting);
    /* Translators: the part of a rank's elapsed time that is neither sampled nor in MPI. */
    gms_rank_bars_add(self->bars, _("Unseen"), GMS_NONE, GMS_SERIES_COLORS, TRUE, unseen);
}

enum { SECONDS, CALLS, BYTES, BYTES_PER_CALL, N_VALUES };

static void list_routines(GmsRows *rows)
{
    const GmsTally *tally = rows->analysis->tally;
    guint32 n_listed;
    g_autoptr(GArray) routines =
        gms_mpi_sum_routines(tally->profile->job, &tally->query, &n_listed);
    double scale = tally->query.combine == GMS_COMBINE_MEAN ? 1.0 / MAX(n_listed, 1) : 1;

    for (guint i = 0; i < routines->len; i++) {
        const GmsMpiRoutine *routine = &g_array_index(routines, GmsMpiRoutine, i);
        double values[] = {
            [SECONDS] = routine->seconds * scale,
            [CALLS] = routine->calls * scale,
            [BYTES] = routine->bytes * scale,
            [BYTES_PER_CALL] = routine->calls > 0 ? routine->bytes / routine->calls : NAN,
        };

        gms_rows_add_values(rows, routine->name, values, N_VALUES);
    }
}

static const GmsColumn time_column = {"seconds", N_("Time"), .type = GMS_COLUMN_SECONDS,
                                      .value = SECONDS, .shown = GMS_SHOWN_ALWAYS};
static const GmsColumn routine_column = {"routine",
                                         N_("Routine"),
                                         .type = GMS_COLUMN_NAME,
                                         .label = gms_row_function,
                                         .shown = GMS_SHOWN_ALWAYS,
                                         .badged = TRUE};

static const GmsColumn *const routine_columns[] = {
    &time_column,
    &(const GmsColumn){"calls", N_("Calls"), .type = GMS_COLUMN_COUNT, .value = CALLS,
                       .shown = GMS_SHOWN_ALWAYS},
    &(const GmsColumn){"bytes", N_("Bytes"), .type = GMS_COLUMN_BYTES, .value = BYTES,
                       .shown = GMS_SHOWN_ALWAYS, .spare = 1},
    &(const GmsColumn){"bytes-per-call", N_("Per Call"), .type = GMS_COLUMN_BYTES,
                       .value = BYTES_PER_CALL, .shown = GMS_SHOWN_ALWAYS, .spare = 2},
    &routine_column,
    NULL,
};

static const GmsTableKind routines_table = {
    .id = "mpi-routines",
    .title = N_("MPI routines"),
    .columns = routine_columns,
    .list = list_routines,
    .empty_title = N_("No Routines"),
    .empty_hint = N_("No summary lists the routines of the ranks shown."),
};

static void list_sites(GmsRows *rows)
{
    const GmsTally *tally = rows->analysis->tally;
    g_autoptr(GArray) sites = gms_mpi_sum_sites(tally->profile, &tally->query);

    for (guint i = 0; i < sites->len; i++) {
        const GmsMpiSite *site = &g_array_index(sites, GmsMpiSite, i);
        double seconds = site->seconds * tally->scale;
        GmsRow *row = gms_rows_add_values(rows, site->routine, &seconds, 1);

        row->caller = site->function;
        row->place = site->place;
    }
}

static guint fit_site(const GmsRow *row, const GmsSelection *selection)
{
    return row->place.file && gms_place_equal(row->place, selection->place);
}

static void select_site(GmsSession *session, const GmsRows *rows, const GmsRow *row)
{
    if (row->place.file)
        gms_session_select_line(session, row->place, row->caller);
    else if (row->caller != GMS_NONE)
        gms_session_select_function(session, row->caller);
}

static GmsLabel label_caller(const GmsRows *rows, const GmsRow *row)
{
    return row->caller != GMS_NONE ? gms_row_caller(rows, row) : (GmsLabel){.function = GMS_NONE};
}

static const GmsColumn *const site_columns[] = {
    &time_column,
    &routine_column,
    &(const GmsColumn){"line", N_("Called From"), .type = GMS_COLUMN_PLACE, .label = gms_row_place,
                       .shown = GMS_SHOWN_ALWAYS},
    &(const GmsColumn){"caller", N_("Caller"), .type = GMS_COLUMN_NAME, .label = label_caller,
                       .shown = GMS_SHOWN_ALWAYS, .spare = 1, .dim = TRUE},
    NULL,
};

static const GmsTableKind sites_table = {
    .id = "mpi-sites",
    .title = N_("MPI call sites"),
    .columns = site_columns,
    .list = list_sites,
    .fit = fit_site,
    .select = select_site,
    .empty_title = N_("No MPI Calls"),
    .empty_hint = N_("None of the samples shown is in MPI."),
};

static char *tell_memory(const GmsProfile *profile, const GmsRankSet *ranks)
{
    guint32 largest = GMS_NONE;
    double bytes = -1;

    for (guint32 index = 0; index < ranks->size; index++) {
        const GmsMpiRank *mpi = ranks->has[index] ? gms_job_get_mpi(profile->job, index) : NULL;
        if (mpi && mpi->peak_bytes > bytes) {
            bytes = mpi->peak_bytes;
            largest = index;
        }
    }
    if (largest == GMS_NONE)
        return NULL;

    g_autofree char *size = g_format_size_full(MIN(bytes, 1e19), G_FORMAT_SIZE_IEC_UNITS);
    /* Translators: %s is a size, such as "2.5 GiB". */
    return g_strdup_printf(_("Peak memory is %s, on rank %u."), size,
                           profile->ranks[largest].number);
}

static char *tell_routines(guint32 n_listed, gboolean mean)
{
    if (n_listed == 0)
        return g_strdup("");
    if (n_listed == 1)
        return g_strdup(_("The routines are those of one rank."));
    return g_strdup_printf(mean ? ngettext("The routines are the mean of %s rank.",
                                           "The routines are the mean of %s ranks.", n_listed)
                                : ngettext("The routines are the sum of %s rank.",
                                           "The routines are the sum of %s ranks.", n_listed),
                           gms_format_count(n_listed).text);
}

void gms_mpi_page_update(GmsMpiPage *self, GmsSession *session)
{
    GmsRankAxis *axis = gms_rank_chart_get_axis(GMS_RANK_CHART(self->bars));
    const GmsTally *tally = axis->analysis->tally;
    gboolean mean = tally->query.combine == GMS_COMBINE_MEAN;
    const GmsTableKind *kind = tally->profile->job->has_mpi_sites ? &sites_table : &routines_table;
    GtkWidget *table = adw_bin_get_child(self->routines);
    guint32 n_listed;

    show_bars(self, axis, tally);
    g_array_unref(gms_mpi_sum_routines(tally->profile->job, &tally->query, &n_listed));
    if (!table || gms_table_get_kind(GMS_TABLE(table)) != kind)
        adw_bin_set_child(self->routines, GTK_WIDGET(gms_table_new(kind, session)));

    g_autofree char *routines = tell_routines(n_listed, mean);
    g_autofree char *memory = tell_memory(tally->profile, tally->query.ranks);
    g_autofree char *summary = g_strjoin(" ", routines, memory, NULL);
    gtk_label_set_text(self->summary, g_strstrip(summary));
}

void gms_mpi_page_set_axis(GmsMpiPage *self, GmsRankAxis *axis)
{
    gms_rank_chart_set_axis(GMS_RANK_CHART(self->bars), axis, TRUE);
}

static void gms_mpi_page_class_init(GmsMpiPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    g_type_ensure(GMS_TYPE_RANK_BARS);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/gmonscope/Gmonscope/ranks-mpi.ui");
    gtk_widget_class_bind_template_child(widget_class, GmsMpiPage, bars);
    gtk_widget_class_bind_template_child(widget_class, GmsMpiPage, summary);
    gtk_widget_class_bind_template_child(widget_class, GmsMpiPage, routines);
}

static void gms_mpi_page_init(GmsMpiPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
