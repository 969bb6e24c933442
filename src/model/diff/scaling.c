#include "model/diff/scaling.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/sort.h"
#include "model/diff/side.h"
#include "model/ranks/noise.h"
#include "model/ranks/times.h"

/* A thread with less of the time of its rank's busiest is a helper, such as MPI's own. */
#define LEAST_BUSY_SHARE 0.1
#define MOST_THREADS_TALLIED 32
#define POOR_EFFICIENCY 0.7
/* Of the busiest worker's time. */
#define LEAST_LOST_SHARE 0.03
#define MOST_NAMED 3

static guint32 rank_of(const GmsProfile *profile, guint32 thread)
{
    return profile->processes[profile->threads[thread].process].rank;
}

/* The busy threads of the process that has a rank's busiest. Processes that a script runs one after
 * another are no workers. */
static GArray *list_busy_threads(const GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    const GmsAmount *amounts = tally->thread_tallies;
    g_autofree guint32 *busiest = gms_ids_new(profile->n_ranks);
    GArray *threads = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 t = 0; t < profile->n_threads; t++) {
        guint32 *best = &busiest[rank_of(profile, t)];
        if (*best == GMS_NONE || amounts[t].cost > amounts[*best].cost)
            *best = t;
    }
    for (guint32 t = 0; t < profile->n_threads; t++) {
        guint32 best = busiest[rank_of(profile, t)];
        if (profile->threads[t].process == profile->threads[best].process &&
            amounts[t].cost >= LEAST_BUSY_SHARE * amounts[best].cost)
            g_array_append_val(threads, t);
    }
    return threads;
}

/* The longest that any worker took, in all and by function. */
typedef struct {
    guint32 count;
    double cost;
    double *function_costs;
} Workers;

static void measure_ranks(Workers *workers, const GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    g_autoptr(GArray) keys = gms_location_keys_of_functions(profile);
    g_autoptr(GmsRankTimes) times =
        gms_rank_times_new(profile, &tally->query, keys, profile->n_functions);

    for (guint32 rank = 0; rank < profile->n_ranks; rank++)
        workers->cost = MAX(workers->cost, tally->rank_tallies[rank].cost);
    for (guint32 f = 0; f < profile->n_functions; f++)
        for (gsize cell = times->first[f]; cell < times->first[f + 1]; cell++)
            workers->function_costs[f] = MAX(workers->function_costs[f], times->cost[cell]);
}

/* Serial work is on a first thread, and the threads of a pool are alike, so some stand for all. */
static void measure_threads(Workers *workers, const GmsTally *tally, const GArray *threads)
{
    for (guint i = 0; i < threads->len; i++) {
        guint32 thread = g_array_index(threads, guint32, i);

        workers->cost = MAX(workers->cost, tally->thread_tallies[thread].cost);
        if (i >= MOST_THREADS_TALLIED)
            continue;

        g_autoptr(GmsRankSet) one = gms_rank_set_new_one(tally->profile->n_threads, thread);
        g_autoptr(GmsTally) own = gms_tally_new(
            tally->profile, &(GmsQuery){.threads = one, .metric = tally->query.metric});
        for (guint32 k = 0; k < own->n_active; k++) {
            double *cost = &workers->function_costs[own->active[k]];
            *cost = MAX(*cost, own->functions[own->active[k]].self_cost);
        }
    }
}

static Workers measure_workers(const GmsTally *tally, const GArray *threads)
{
    Workers workers = {MAX(threads->len, tally->profile->n_ranks), 0,
                       g_new0(double, tally->profile->n_functions)};

    if (threads->len > tally->profile->n_ranks)
        measure_threads(&workers, tally, threads);
    else
        measure_ranks(&workers, tally);
    return workers;
}

static int compare_losses(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const GmsLaggard *)b)->lost_cost, ((const GmsLaggard *)a)->lost_cost);
}

static GArray *find_laggards(const GmsDiff *diff, const Workers *before, const Workers *after)
{
    GArray *laggards = g_array_new(FALSE, FALSE, sizeof(GmsLaggard));
    gboolean grew = after->count > before->count;
    double ratio = (double)MIN(before->count, after->count) / MAX(before->count, after->count);
    double few_sample = (grew ? diff->before : diff->after)->sample_cost;
    double many_sample = (grew ? diff->after : diff->before)->sample_cost;

    for (guint32 i = 0; i < diff->n_rows; i++) {
        const GmsDiffRow *row = &diff->rows[i];
        double old = row->before != GMS_NONE ? before->function_costs[row->before] : 0;
        double new = row->after != GMS_NONE ? after->function_costs[row->after] : 0;
        GmsMeasure ideal = {ratio * (grew ? old : new), ratio * few_sample};
        GmsMeasure real = {grew ? new : old, many_sample};

        if (ideal.cost < POOR_EFFICIENCY * real.cost &&
            real.cost - ideal.cost >= LEAST_LOST_SHARE * (grew ? after : before)->cost &&
            gms_noise_score(ideal, real) > gms_noise_limit(1))
            g_array_append_vals(
                laggards,
                &(GmsLaggard){i, old, new, ideal.cost / real.cost, real.cost - ideal.cost}, 1);
    }
    g_array_sort(laggards, compare_losses);
    return laggards;
}

static gboolean is_whole_run(const GmsTally *tally)
{
    const GmsQuery *query = &tally->query;

    return query->ranks->count == query->ranks->size && !query->threads && query->from == 0 &&
           query->to == 0 && tally->cost > 0 &&
           g_str_equal(tally->profile->metrics[query->metric].name, "cpu");
}

GmsScaling *gms_scaling_new(const GmsDiff *diff)
{
    const GmsProfile *old = diff->before->profile, *new = diff->after->profile;

    /* Threads that merely shared the work differently were not added, and gmon cannot tell. */
    if (!is_whole_run(diff->before) || !is_whole_run(diff->after) || diff->before_side->gmon ||
        (old->n_ranks == new->n_ranks && old->n_threads == new->n_threads))
        return NULL;

    g_autoptr(GArray) old_threads = list_busy_threads(diff->before);
    g_autoptr(GArray) new_threads = list_busy_threads(diff->after);
    if (MAX(old_threads->len, old->n_ranks) == MAX(new_threads->len, new->n_ranks))
        return NULL;

    Workers before = measure_workers(diff->before, old_threads);
    Workers after = measure_workers(diff->after, new_threads);
    GmsScaling *scaling = g_new(GmsScaling, 1);
    double gain = diff->elapsed ? diff->elapsed->before_cost / diff->elapsed->after_cost
                                : before.cost / after.cost;

    scaling->before_workers = before.count;
    scaling->after_workers = after.count;
    scaling->of_threads = before.count > old->n_ranks || after.count > new->n_ranks;
    scaling->of_elapsed = diff->elapsed != NULL;
    scaling->speedup = after.count > before.count ? gain : 1 / gain;
    scaling->efficiency =
        scaling->speedup * MIN(before.count, after.count) / MAX(before.count, after.count);
    scaling->laggards = find_laggards(diff, &before, &after);
    g_free(before.function_costs);
    g_free(after.function_costs);
    return scaling;
}

void gms_scaling_free(GmsScaling *scaling)
{
    g_array_unref(scaling->laggards);
    g_free(scaling);
}

char *gms_scaling_tell(const GmsDiff *diff)
{
    const GmsScaling *scaling = diff->scaling;
    const GArray *laggards = scaling->laggards;
    g_autoptr(GString) names = g_string_new(NULL);
    GString *text = g_string_new(NULL);

    g_string_printf(text,
                    scaling->of_threads
                        ? _("From %u to %u threads, the speed-up is %.2f and the efficiency %s.")
                        : _("From %u to %u ranks, the speed-up is %.2f and the efficiency %s."),
                    MIN(scaling->before_workers, scaling->after_workers),
                    MAX(scaling->before_workers, scaling->after_workers), scaling->speedup,
                    gms_format_percent(scaling->efficiency).text);
    for (guint i = 0; i < MIN(laggards->len, MOST_NAMED); i++) {
        guint32 function;
        const GmsProfile *profile = gms_diff_row_function(
            diff, &diff->rows[g_array_index(laggards, GmsLaggard, i).row], &function);

        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "",
                               gms_profile_function_short_name(profile, function));
    }
    if (laggards->len > 0)
        /* Translators: %s is the names of one to three functions. */
        g_string_append_printf(g_string_append_c(text, ' '), _("What does not scale: %s."),
                               names->str);
    return g_string_free(text, FALSE);
}
