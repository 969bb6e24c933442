#include "model/job/mpi-time.h"
#include "report/balance.h"

static void write_mpi_times(GmsRecords *records, const GmsMpiRank *mpi)
{
    gms_records_number(records, mpi->known ? mpi->elapsed_seconds : NAN);
    gms_records_number(records, mpi->known ? mpi->mpi_seconds : NAN);
    gms_records_number(records, mpi->known ? mpi->unseen_seconds : NAN);
    gms_records_number(records, mpi->known ? mpi->peak_bytes : NAN);
}

static void write_ranks(GmsRecords *records, const GmsSpread *spread, const GPtrArray *ranks)
{
    const GmsProfile *profile = spread->profile;
    g_autofree GmsMpiRank *mpi = gms_mpi_time_ranks(profile, &spread->query);

    gms_records_begin_list(records, "ranks",
                           "rank file seconds outlier samples pid group function elapsed_seconds "
                           "mpi_seconds unseen_seconds peak_bytes host");
    for (guint i = 0; i < ranks->len; i++) {
        const GmsSpreadRank *rank = ranks->pdata[i];
        const GmsRank *member = &profile->ranks[rank->index];

        gms_records_number(records, member->number);
        gms_records_text(records, member->file);
        gms_records_number(records, rank->cost);
        gms_records_boolean(records, rank->outlier);
        gms_records_number(records, spread->amounts[rank->index].samples);
        gms_records_number(records, member->pid < 0 ? NAN : (double)member->pid);
        gms_records_number(records, rank->group + 1);
        gms_records_function(records, profile, rank->blame);
        write_mpi_times(records, &mpi[rank->index]);
        gms_records_text(records, member->host);
    }
    gms_records_end_list(records);
}

static void write_groups(GmsRecords *records, const GmsSpread *spread)
{
    gms_records_begin_list(records, "groups", "group ranks rank_count mean_seconds function");
    for (guint32 i = 0; i < spread->n_groups; i++) {
        const GmsRankGroup *group = &spread->groups[i];
        g_autofree char *ranks = gms_rank_set_to_text(spread->profile, group->ranks, 0);

        gms_records_number(records, i + 1);
        gms_records_text(records, ranks);
        gms_records_number(records, group->ranks->count);
        gms_records_number(records, group->mean_cost);
        gms_records_function(records, spread->profile, group->function);
    }
    gms_records_end_list(records);
}

static void write_functions(GmsRecords *records, const GmsBalance *balance, GmsCutter cutter)
{
    const GmsSpread *spread = balance->spread;

    gms_records_begin_list(records, "functions",
                           "name min_seconds mean_seconds max_seconds max_rank deviation_seconds "
                           "imbalance_percent saving_seconds uneven");
    for (guint32 i = 0; i < spread->n_functions; i++) {
        guint32 function = spread->functions[i];
        const GmsSpreadStats *stats = gms_spread_get_function(spread, function);

        if (!gms_cutter_take(&cutter, stats->mean / spread->whole.mean))
            break;
        gms_records_function(records, spread->profile, function);
        gms_records_number(records, stats->min);
        gms_records_number(records, stats->mean);
        gms_records_number(records, stats->max);
        gms_records_rank(records, spread->profile, stats->slowest);
        gms_records_number(records, stats->deviation);
        gms_records_number(records, 100 * stats->imbalance);
        gms_records_number(records, stats->saving);
        gms_records_boolean(records, stats->uneven);
    }
    gms_records_end_list(records);
}

static void write_routines(GmsRecords *records, const GmsSpread *spread,
                           const GmsDocument *document)
{
    g_autoptr(GArray) routines = gms_mpi_sum_routines(spread->profile->job, &spread->query, NULL);
    guint shown = gms_document_count_rows(document, 0, routines->len);

    gms_records_begin_list(records, "mpi", "name calls bytes seconds");
    for (guint i = 0; i < shown; i++) {
        const GmsMpiRoutine *routine = &g_array_index(routines, GmsMpiRoutine, i);

        gms_records_text(records, routine->name);
        gms_records_number(records, routine->calls);
        gms_records_number(records, routine->bytes);
        gms_records_number(records, routine->seconds);
    }
    gms_records_end_list(records);
}

static void write_sites(GmsRecords *records, const GmsSpread *spread, const GmsDocument *document)
{
    g_autoptr(GArray) sites = gms_mpi_sum_sites(spread->profile, &spread->query);
    guint shown = gms_document_count_rows(document, 0, sites->len);

    gms_records_begin_list(records, "mpi_sites", "name function file line seconds");
    for (guint i = 0; i < shown; i++) {
        const GmsMpiSite *site = &g_array_index(sites, GmsMpiSite, i);

        gms_records_text(records, site->routine);
        gms_records_function(records, spread->profile, site->function);
        gms_records_place(records, site->place);
        gms_records_number(records, site->seconds);
    }
    gms_records_end_list(records);
}

/* After the ranks comes GMS_NONE, for the mean of the job. */
static guint32 index_or_mean(const GPtrArray *ranks, guint i)
{
    return i < ranks->len ? ((const GmsSpreadRank *)ranks->pdata[i])->index : GMS_NONE;
}

static void write_metrics(GmsRecords *records, const GmsProfile *profile, const GPtrArray *ranks)
{
    g_autoptr(GString) fields = g_string_new("rank region seconds");

    for (GmsCounterRate metric = 0; metric < GMS_N_RATES; metric++)
        g_string_append_printf(fields, " %s", gms_counter_rate_id(metric));
    gms_records_begin_list(records, "metrics", fields->str);
    for (guint32 r = 0; r < profile->job->n_regions; r++) {
        const GmsCounterRegion *region = &profile->job->regions[r];

        for (guint i = 0; i <= ranks->len; i++) {
            gsize index = index_or_mean(ranks, i);
            gboolean mean = index == GMS_NONE;
            const double *metrics =
                mean ? region->mean_metrics : &region->metrics[index * GMS_N_RATES];

            gms_records_rank(records, profile, index);
            gms_records_text(records, region->label);
            gms_records_number(records, mean ? region->mean_seconds : region->seconds[index]);
            for (GmsCounterRate metric = 0; metric < GMS_N_RATES; metric++)
                gms_records_number(records, metrics[metric]);
        }
    }
    gms_records_end_list(records);
}

static void write_counters(GmsRecords *records, const GmsProfile *profile, const GPtrArray *ranks)
{
    gms_records_begin_list(records, "counters", "rank region name value unit");
    for (guint32 r = 0; r < profile->job->n_regions; r++) {
        const GmsCounterRegion *region = &profile->job->regions[r];

        for (guint i = 0; i <= ranks->len; i++) {
            gsize index = index_or_mean(ranks, i);
            const double *values =
                index == GMS_NONE ? region->means : &region->values[index * region->n_counters];

            for (guint32 counter = 0; counter < region->n_counters; counter++) {
                gms_records_rank(records, profile, index);
                gms_records_text(records, region->label);
                gms_records_text(records, region->names[counter]);
                gms_records_number(records, values[counter]);
                gms_records_text(records, region->units[counter]);
            }
        }
    }
    gms_records_end_list(records);
}

void gms_balance_write(const GmsBalance *balance, const GmsDocument *document)
{
    const GmsSpread *spread = balance->spread;
    GmsRecords records = gms_records_begin(document->terminal.stream, document->format);
    g_autoptr(GPtrArray) ranks = gms_balance_choose_ranks(balance, document);

    if (records.is_json) {
        gms_document_write_title(&records.json, balance->tally);
        gms_json_number(&records.json, "median_seconds", spread->median_cost);
        gms_json_number(&records.json, "imbalance_percent", 100 * spread->whole.imbalance);
        gms_json_number(&records.json, "saving_seconds", spread->whole.saving);
        gms_json_boolean(&records.json, "ranks_guessed", spread->profile->ranks_guessed);
        gms_json_text(&records.json, "headline", spread->headline);
    }
    if (balance->sections & GMS_BALANCE_RANKS)
        write_ranks(&records, spread, ranks);
    if (balance->sections & GMS_BALANCE_GROUPS)
        write_groups(&records, spread);
    if (balance->sections & GMS_BALANCE_FUNCTIONS)
        write_functions(&records, balance, gms_document_cutter(document, 0));
    if (balance->sections & GMS_BALANCE_MPI)
        write_routines(&records, spread, document);
    if (balance->sections & GMS_BALANCE_MPI_SITES)
        write_sites(&records, spread, document);
    if (balance->sections & GMS_BALANCE_METRICS)
        write_metrics(&records, spread->profile, ranks);
    if (balance->sections & GMS_BALANCE_COUNTERS)
        write_counters(&records, spread->profile, ranks);
    gms_records_end(&records, balance->notices);
}
