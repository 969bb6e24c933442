#include <glib/gi18n.h>

#include "base/text.h"
#include "graph/caption.h"
#include "model/diff/diff.h"
#include "model/job/mpi-time.h"
#include "report/balance.h"

#define USUAL_ROWS 10
#define MOST_RANK_ITEMS 12

/* Four cells. */
static void add_mpi_times(GmsTextTable *table, const GmsMpiRank *mpi)
{
    if (!mpi->known) {
        gms_text_table_skip(table, 4);
        return;
    }
    gms_text_table_add_cost(table, GMS_UNIT_SECONDS, mpi->mpi_seconds);
    gms_text_table_add_cost(table, GMS_UNIT_SECONDS, mpi->unseen_seconds);
    gms_text_table_add_cost(table, GMS_UNIT_SECONDS, mpi->elapsed_seconds);
    gms_text_table_add_size(table, mpi->peak_bytes);
}

static void add_difference(GmsTextTable *table, GmsStyle style, const GmsDocument *document,
                           const GmsSpread *spread, guint32 function, double cost)
{
    if (function == GMS_NONE)
        gms_text_table_skip(table, 1);
    else
        /* Translators: a difference in time and a function, as in "+2.37 s in react". */
        gms_text_table_add_printf(table, style, _("%s in %s"),
                                  gms_format_cost_change(spread->unit, cost).text,
                                  gms_document_name(document, spread->profile, function));
}

static void print_ranks(const GmsSpread *spread, const GPtrArray *ranks,
                        const GmsDocument *document)
{
    const GmsTextColumn columns[] = {
        {N_("Rank"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("PID"), GMS_TEXT_COLUMN_NUMBER, 1},
        {gms_spread_is_outside_mpi(spread) ? N_("Outside MPI") : N_("Sampled"),
         GMS_TEXT_COLUMN_NUMBER, 0},
        {NULL, GMS_TEXT_COLUMN_WORD, 4},
        {N_("MPI"), GMS_TEXT_COLUMN_NUMBER, 0},
        /* Translators: elapsed time that was neither sampled nor spent in MPI. */
        {N_("Unseen"), GMS_TEXT_COLUMN_NUMBER, 3},
        {N_("Elapsed"), GMS_TEXT_COLUMN_NUMBER, 2},
        {N_("Memory"), GMS_TEXT_COLUMN_NUMBER, 5},
        {N_("Host"), GMS_TEXT_COLUMN_NAME, 6},
        {N_("File"), GMS_TEXT_COLUMN_NAME, 7},
        {N_("Outlier"), GMS_TEXT_COLUMN_NAME, 0},
    };
    const GmsProfile *profile = spread->profile;
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    g_autofree GmsMpiRank *mpi = gms_mpi_time_ranks(profile, &spread->query);
    /* Translators: three times of ranks. */
    g_autofree char *remark = g_strdup_printf(
        _("Least %s, median %s, most %s."), gms_format_cost(spread->unit, spread->whole.min).text,
        gms_format_cost(spread->unit, spread->median_cost).text,
        gms_format_cost(spread->unit, spread->whole.max).text);

    for (guint i = 0; i < ranks->len; i++) {
        const GmsSpreadRank *rank = ranks->pdata[i];
        const GmsRank *member = &profile->ranks[rank->index];

        gms_text_table_add_printf(table, rank->outlier ? GMS_STYLE_WARNING : GMS_STYLE_PLAIN, "%u",
                                  member->number);
        gms_text_table_add(table, GMS_STYLE_PLAIN,
                           member->pid < 0 ? NULL : gms_format_plain(member->pid, 0).text);
        gms_text_table_add_cost(table, spread->unit, rank->cost);
        gms_text_table_add_bar(table, rank->cost, spread->whole.max);
        add_mpi_times(table, &mpi[rank->index]);
        gms_text_table_add(table, GMS_STYLE_DIM, member->host);
        gms_text_table_add(table, GMS_STYLE_DIM, member->file);
        if (rank->outlier && rank->blame == GMS_NONE)
            gms_text_table_add(
                table, GMS_STYLE_WARNING,
                gms_format_cost_change(spread->unit, rank->cost - spread->median_cost).text);
        else
            add_difference(table, GMS_STYLE_WARNING, document, spread, rank->blame,
                           rank->blame_cost);
    }
    gms_terminal_heading(&document->terminal, _("Ranks"), remark);
    gms_text_table_print(table);
    gms_document_print_rest(document, ranks->len, spread->n_ranks);
}

static void print_groups(const GmsSpread *spread, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Count"), GMS_TEXT_COLUMN_NUMBER, 1},
        {N_("Mean"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Ranks"), GMS_TEXT_COLUMN_CODE, 0},
        {N_("Against the first group"), GMS_TEXT_COLUMN_NAME, 2},
    };
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    guint shown = gms_document_count_rows(document, USUAL_ROWS, spread->n_groups);

    for (guint32 i = 0; i < shown; i++) {
        const GmsRankGroup *group = &spread->groups[i];
        g_autofree char *ranks =
            gms_rank_set_to_text(spread->profile, group->ranks, MOST_RANK_ITEMS);

        gms_text_table_add_count(table, group->ranks->count);
        gms_text_table_add_cost(table, spread->unit, group->mean_cost);
        gms_text_table_add(table, GMS_STYLE_PLAIN, ranks);
        add_difference(table, GMS_STYLE_PLAIN, document, spread, group->function,
                       group->function_cost);
    }
    gms_terminal_heading(&document->terminal, _("Ranks that behave alike"), NULL);
    gms_text_table_print(table);
    gms_document_print_rest(document, shown, spread->n_groups);
}

static void print_functions(const GmsSpread *spread, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Min"), GMS_TEXT_COLUMN_NUMBER, 3},
        {N_("Mean"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Max"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Deviation"), GMS_TEXT_COLUMN_NUMBER, 5},
        /* Translators: the heading of a column of ranks. */
        {N_("Slowest"), GMS_TEXT_COLUMN_NUMBER, 1},
        {N_("Imbalance"), GMS_TEXT_COLUMN_NUMBER, 2},
        /* Translators: the time that perfect balance would save. */
        {N_("Saving"), GMS_TEXT_COLUMN_NUMBER, 4},
        {N_("Function"), GMS_TEXT_COLUMN_NAME, 0},
    };
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    GmsCutter cutter = gms_document_cutter(document, USUAL_ROWS);

    for (guint32 i = 0; i < spread->n_functions; i++) {
        const GmsSpreadStats *stats = gms_spread_get_function(spread, spread->functions[i]);

        if (!gms_cutter_take(&cutter, stats->mean / spread->whole.mean))
            break;
        gms_text_table_add_cost(table, spread->unit, stats->min);
        gms_text_table_add_cost(table, spread->unit, stats->mean);
        gms_text_table_add_cost(table, spread->unit, stats->max);
        gms_text_table_add_cost(table, spread->unit, stats->deviation);
        if (stats->uneven) {
            gms_text_table_add_printf(table, GMS_STYLE_PLAIN, "%u",
                                      spread->profile->ranks[stats->slowest].number);
            gms_text_table_add_percent(table, stats->imbalance);
            gms_text_table_add_cost(table, spread->unit, stats->saving);
        } else {
            gms_text_table_skip(table, 1);
            gms_text_table_add(table, GMS_STYLE_DIM, _("noise"));
            gms_text_table_skip(table, 1);
        }
        gms_text_table_add(table, GMS_STYLE_PLAIN,
                           gms_document_name(document, spread->profile, spread->functions[i]));
    }
    gms_terminal_heading(&document->terminal, _("Self time per rank"),
                         gms_spread_is_outside_mpi(spread)
                             ? _("Outside MPI, and with the libraries that each calls.")
                             : NULL);
    gms_text_table_print(table);
    gms_document_print_rest(document, cutter.taken, spread->n_functions);
    gms_terminal_paragraph(&document->terminal, 2, GMS_STYLE_DIM, "%s", gms_spread_formula());
}

static void print_routines(const GmsSpread *spread, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Time"), GMS_TEXT_COLUMN_NUMBER, 0},  {NULL, GMS_TEXT_COLUMN_WORD, 3},
        {N_("Calls"), GMS_TEXT_COLUMN_NUMBER, 1}, {N_("Bytes"), GMS_TEXT_COLUMN_NUMBER, 2},
        {N_("Routine"), GMS_TEXT_COLUMN_NAME, 0},
    };
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    guint32 listed = 0;
    g_autoptr(GArray) routines =
        gms_mpi_sum_routines(spread->profile->job, &spread->query, &listed);
    g_autofree char *remark = gms_caption_of_rank_count(listed, GMS_COMBINE_SUM);
    guint shown = gms_document_count_rows(document, USUAL_ROWS, routines->len);

    for (guint i = 0; i < shown; i++) {
        const GmsMpiRoutine *routine = &g_array_index(routines, GmsMpiRoutine, i);

        gms_text_table_add_cost(table, GMS_UNIT_SECONDS, routine->seconds);
        gms_text_table_add_bar(table, routine->seconds,
                               g_array_index(routines, GmsMpiRoutine, 0).seconds);
        gms_text_table_add(table, routine->calls > 0 ? GMS_STYLE_PLAIN : GMS_STYLE_DIM,
                           isnan(routine->calls) ? NULL : gms_format_count(routine->calls).text);
        gms_text_table_add_size(table, routine->bytes);
        gms_text_table_add(table, GMS_STYLE_PLAIN, routine->name);
    }
    gms_terminal_heading(&document->terminal, _("MPI routines"), remark);
    gms_text_table_print(table);
    gms_document_print_rest(document, shown, routines->len);
}

static void print_sites(const GmsSpread *spread, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Time"), GMS_TEXT_COLUMN_NUMBER, 0},  {NULL, GMS_TEXT_COLUMN_WORD, 2},
        {N_("Routine"), GMS_TEXT_COLUMN_WORD, 0}, {N_("Line"), GMS_TEXT_COLUMN_NAME, 0},
        {N_("Caller"), GMS_TEXT_COLUMN_NAME, 1},
    };
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) sites = gms_mpi_sum_sites(spread->profile, &spread->query);
    g_autofree char *remark = gms_caption_of_rank_count(spread->n_ranks, GMS_COMBINE_SUM);
    guint shown = gms_document_count_rows(document, USUAL_ROWS, sites->len);

    for (guint i = 0; i < shown; i++) {
        const GmsMpiSite *site = &g_array_index(sites, GmsMpiSite, i);

        gms_text_table_add_cost(table, GMS_UNIT_SECONDS, site->seconds);
        gms_text_table_add_bar(table, site->seconds, g_array_index(sites, GmsMpiSite, 0).seconds);
        gms_text_table_add(table, GMS_STYLE_PLAIN, site->routine);
        gms_text_table_add_place(table, GMS_STYLE_PLAIN, site->place);
        gms_text_table_add(table, GMS_STYLE_DIM,
                           site->function != GMS_NONE
                               ? gms_document_name(document, spread->profile, site->function)
                               : NULL);
    }
    gms_terminal_heading(&document->terminal, _("MPI call sites"), remark);
    gms_text_table_print(table);
    gms_document_print_rest(document, shown, sites->len);
}

static void add_metrics(GmsTextTable *table, const GmsCounterRegion *region, double cost,
                        const double *metrics)
{
    gms_text_table_add_cost(table, GMS_UNIT_SECONDS, cost);
    for (GmsCounterRate metric = 0; metric < GMS_N_RATES; metric++) {
        g_autofree char *text = gms_counter_rate_format(metric, metrics[metric]);
        gms_text_table_add(table, GMS_STYLE_PLAIN, region->has_metric[metric] ? text : NULL);
    }
}

static void print_metrics(const GmsProfile *profile, const GmsCounterRegion *region,
                          const GPtrArray *ranks, const GmsDocument *document)
{
    GmsTextColumn columns[2 + GMS_N_RATES] = {{N_("Rank"), GMS_TEXT_COLUMN_NUMBER, 0},
                                              {N_("Time"), GMS_TEXT_COLUMN_NUMBER, 0}};

    for (GmsCounterRate metric = 0; metric < GMS_N_RATES; metric++)
        columns[2 + metric] =
            (GmsTextColumn){gms_counter_rate_title(metric), GMS_TEXT_COLUMN_NUMBER, metric};

    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < ranks->len; i++) {
        gsize index = ((const GmsSpreadRank *)ranks->pdata[i])->index;

        gms_text_table_add_printf(table, GMS_STYLE_PLAIN, "%u", profile->ranks[index].number);
        add_metrics(table, region, region->seconds[index], &region->metrics[index * GMS_N_RATES]);
    }
    gms_text_table_add(table, GMS_STYLE_BOLD, _("Job mean"));
    add_metrics(table, region, region->mean_seconds, region->mean_metrics);
    gms_terminal_heading(&document->terminal, _("Rates from hardware counters"),
                         *region->label ? region->label : NULL);
    gms_text_table_print(table);
}

static void print_counters(const GmsSpread *spread, const GmsCounterRegion *region,
                           const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Min"), GMS_TEXT_COLUMN_NUMBER, 1},   {N_("Job mean"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Max"), GMS_TEXT_COLUMN_NUMBER, 0},   {NULL, GMS_TEXT_COLUMN_WORD, 0},
        {N_("Counter"), GMS_TEXT_COLUMN_NAME, 0},
    };
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));

    for (guint32 counter = 0; counter < region->n_counters; counter++) {
        double least = NAN, most = NAN;

        for (guint32 i = 0; i < spread->n_ranks; i++) {
            double value =
                region->values[(gsize)spread->ranks[i].index * region->n_counters + counter];
            least = fmin(least, value);
            most = fmax(most, value);
        }
        gms_text_table_add_count(table, least);
        gms_text_table_add_count(table, region->means[counter]);
        gms_text_table_add_count(table, most);
        gms_text_table_add(table, GMS_STYLE_DIM, region->units[counter]);
        gms_text_table_add(table, GMS_STYLE_PLAIN, region->names[counter]);
    }
    gms_terminal_heading(&document->terminal, _("Hardware counters per rank"),
                         *region->label ? region->label : NULL);
    gms_text_table_print(table);
}

void gms_balance_print(const GmsBalance *balance, const GmsDocument *document)
{
    const GmsSpread *spread = balance->spread;
    const GmsJob *job = spread->profile->job;
    g_autoptr(GPtrArray) ranks = gms_balance_choose_ranks(balance, document);

    gms_document_print_title(document, balance->tally);
    if (spread->headline)
        gms_terminal_paragraph(&document->terminal, 0, GMS_STYLE_WARNING, "%s", spread->headline);
    else if (spread->n_ranks > 1)
        gms_terminal_paragraph(&document->terminal, 0, GMS_STYLE_PLAIN, "%s",
                               _("No rank stands out from the noise."));

    if (balance->sections & GMS_BALANCE_RANKS)
        print_ranks(spread, ranks, document);
    if (balance->sections & GMS_BALANCE_GROUPS && spread->n_groups > 1)
        print_groups(spread, document);
    if (balance->sections & GMS_BALANCE_FUNCTIONS && spread->n_functions > 0)
        print_functions(spread, document);
    if (balance->sections & GMS_BALANCE_MPI && job->has_mpi)
        print_routines(spread, document);
    if (balance->sections & GMS_BALANCE_MPI_SITES && job->has_mpi_sites)
        print_sites(spread, document);
    for (guint32 i = 0; i < job->n_regions; i++) {
        if (balance->sections & GMS_BALANCE_METRICS)
            print_metrics(spread->profile, &job->regions[i], ranks, document);
        if (balance->sections & GMS_BALANCE_COUNTERS)
            print_counters(spread, &job->regions[i], document);
    }
}
