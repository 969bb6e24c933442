#include "model/ranks/spread-private.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/sort.h"
#include "model/job/job.h"
#include "model/profile-source.h"
#include "model/ranks/statistics.h"

/* Below this many samples a rank, the chi-squared test raises false alarms. */
#define LEAST_SAMPLES_FOR_CHI_SQUARED 5

/* The scores that noise does not pass. */
typedef struct {
    double of_all_ranks, of_one_rank;
} Limits;

static Limits limits_for(const GmsSpread *spread, double n_tests)
{
    return (Limits){gms_noise_limit(n_tests), gms_noise_limit(n_tests * spread->n_ranks)};
}

static double score_against_rest(const GmsSpread *spread, double cost, double mean)
{
    double others = spread->n_ranks - 1;
    GmsMeasure rest = {MAX(mean * spread->n_ranks - cost, 0) / others,
                       spread->sample_cost / others};

    return gms_noise_score(rest, (GmsMeasure){cost, spread->sample_cost});
}

static gboolean is_uneven(const GmsSpread *spread, const GmsSpreadStats *stats, Limits limits)
{
    if (spread->n_ranks < 2 || stats->max <= 0)
        return FALSE;
    if (score_against_rest(spread, stats->max, stats->mean) > limits.of_one_rank ||
        score_against_rest(spread, stats->min, stats->mean) < -limits.of_one_rank)
        return TRUE;
    if (stats->mean < LEAST_SAMPLES_FOR_CHI_SQUARED * spread->sample_cost)
        return FALSE;

    /* Pearson's chi-squared, made normal by Wilson and Hilferty's cube root. */
    double freedom = spread->n_ranks - 1, variance = 2 / (9 * freedom);
    double chi = spread->n_ranks * pow(stats->deviation, 2) / (stats->mean * spread->sample_cost);
    return (cbrt(chi / freedom) - 1 + variance) / sqrt(variance) > limits.of_all_ranks;
}

/* The ranks that are not among the count given have no time. positions may be NULL for all. */
static GmsSpreadStats describe(const GmsSpread *spread, const double *cost,
                               const guint32 *positions, guint32 count, Limits limits)
{
    GmsSpreadStats stats = {.slowest = GMS_NONE};

    if (count == 0)
        return stats;
    stats.min = count < spread->n_ranks ? 0 : cost[0];
    for (guint32 i = 0; i < count; i++) {
        stats.min = MIN(stats.min, cost[i]);
        stats.n_busy += cost[i] > 0;
        if (cost[i] > stats.max * (1 + 1e-12)) { /* rounding must not break a tie */
            stats.max = cost[i];
            stats.slowest = spread->ranks[positions ? positions[i] : i].index;
        }
    }

    GmsMoments given = gms_moments(cost, count);
    double part = (double)count / spread->n_ranks;
    stats.mean = given.mean * part;
    stats.deviation = sqrt(part * (pow(given.deviation, 2) + (1 - part) * pow(given.mean, 2)));
    stats.saving = MAX(stats.max - stats.mean, 0);
    stats.imbalance = stats.max > 0 ? stats.saving / stats.max : 0;
    stats.uneven = is_uneven(spread, &stats, limits);
    return stats;
}

GmsSpreadStats gms_spread_describe(const GmsSpread *spread, const double *cost)
{
    return describe(spread, cost, NULL, spread->n_ranks, limits_for(spread, spread->n_functions));
}

/* The ids of keyed, which it sorts. */
static guint32 *sorted_ids(GmsKeyed *keyed, guint32 count)
{
    guint32 *ids = g_new(guint32, count + 1);

    gms_sort_keyed(keyed, count);
    for (guint32 i = 0; i < count; i++)
        ids[i] = keyed[i].id;
    return ids;
}

/* A library whose cost also counts for its callers must not take their blame. */
static gboolean is_listed(const GmsSpread *spread, guint32 function)
{
    const GmsProfileSource *source = spread->profile->source;

    return spread->times->first[function + 1] > spread->times->first[function] &&
           !(source->is_blamed_on_callers &&
             source->is_blamed_on_callers(spread->profile, function));
}

static void describe_functions(GmsSpread *spread)
{
    const GmsRankTimes *times = spread->times;
    guint32 n_all = spread->profile->n_functions;

    for (guint32 f = 0; f < n_all; f++)
        spread->n_functions += is_listed(spread, f);

    Limits limits = limits_for(spread, spread->n_functions);
    g_autofree GmsKeyed *keyed = g_new(GmsKeyed, spread->n_functions + 1);
    spread->stats = g_new0(GmsSpreadStats, n_all);
    for (guint32 f = 0, listed = 0; f < n_all; f++) {
        gsize first = times->first[f], count = times->first[f + 1] - first;
        spread->stats[f] =
            describe(spread, times->cost + first, times->positions + first, count, limits);
        if (is_listed(spread, f))
            keyed[listed++] = (GmsKeyed){~gms_sort_key_of_double(spread->stats[f].mean), f};
    }
    spread->functions = sorted_ids(keyed, spread->n_functions);
}

/* The median; but of two ranks the faster, since the slower is the one to explain. */
static GmsMeasure typical(const GmsSpread *spread, const double *cost)
{
    if (spread->n_ranks == 2)
        return (GmsMeasure){cost[spread->ranks[1].cost < spread->ranks[0].cost],
                            spread->sample_cost};
    return (GmsMeasure){gms_median(cost, spread->n_ranks),
                        spread->sample_cost / gms_median_weight(MAX(spread->n_ranks, 1))};
}

static void find_outliers(GmsSpread *spread, const double *cost)
{
    GmsMeasure centre = typical(spread, cost);
    double limit = gms_noise_limit(spread->n_ranks);
    double reach = MAX(limit * gms_robust_deviation(cost, spread->n_ranks, centre.cost),
                       GMS_LEAST_RANK_DIFFERENCE * centre.cost);
    g_autofree GmsKeyed *keyed = g_new(GmsKeyed, spread->n_ranks + 1);

    for (guint32 p = 0; p < spread->n_ranks; p++) {
        spread->ranks[p].outlier =
            fabs(cost[p] - centre.cost) > reach &&
            fabs(gms_noise_score(centre, (GmsMeasure){cost[p], spread->sample_cost})) > limit;
        if (spread->ranks[p].outlier)
            keyed[spread->n_outliers++] = (GmsKeyed){~gms_sort_key_of_double(cost[p]), p};
    }
    spread->outliers = sorted_ids(keyed, spread->n_outliers);
}

gboolean gms_spread_is_imbalanced(const GmsSpread *spread)
{
    return spread->whole.uneven && spread->whole.imbalance >= GMS_LEAST_RANK_DIFFERENCE;
}

static gboolean needs_blame(const GmsSpread *spread, const GmsSpreadRank *rank)
{
    return rank->outlier ||
           (rank->index == spread->whole.slowest && gms_spread_is_imbalanced(spread));
}

/* Lets function take the blame for a rank if it explains more than any before it. */
static void offer_blame(const GmsSpread *spread, GmsSpreadRank *rank, double usual_whole,
                        guint32 function, double cost, double usual)
{
    double direction = rank->cost < usual_whole ? -1 : 1;

    if (!needs_blame(spread, rank) || direction * (cost - usual) <= direction * rank->blame_cost)
        return;
    rank->blame = function;
    rank->blame_cost = cost - usual;

    /* The rest of the rank is slower too, and by at least half as much in proportion. */
    GmsMeasure usual_rest = {MAX(usual_whole - usual, 0), spread->sample_cost};
    GmsMeasure rest = {MAX(rank->cost - cost, 0), spread->sample_cost};
    rank->throughout = direction > 0 && gms_noise_score(usual_rest, rest) > gms_noise_limit(1) &&
                       2 * (rest.cost - usual_rest.cost) * usual > (cost - usual) * usual_rest.cost;
}

static void find_blame(GmsSpread *spread, double usual_whole)
{
    const GmsRankTimes *times = spread->times;
    g_autofree double *cost = g_new0(double, spread->n_ranks);

    for (guint32 i = 0; i < spread->n_functions; i++) {
        guint32 f = spread->functions[i];
        /* Where most ranks have no time the median is 0, and the work stays sparse. */
        if (2 * spread->stats[f].n_busy < spread->n_ranks) {
            for (gsize cell = times->first[f]; cell < times->first[f + 1]; cell++)
                offer_blame(spread, &spread->ranks[times->positions[cell]], usual_whole, f,
                            times->cost[cell], 0);
            continue;
        }
        gms_rank_times_read(times, f, cost);
        double usual = typical(spread, cost).cost;
        for (guint32 p = 0; p < spread->n_ranks; p++)
            offer_blame(spread, &spread->ranks[p], usual_whole, f, cost[p], usual);
    }
}

GmsSpread *gms_spread_new(GmsProfile *profile, const GmsQuery *query)
{
    GmsSpread *spread = g_atomic_rc_box_new0(GmsSpread);

    spread->profile = gms_profile_ref(profile);
    spread->query = gms_query_copy(query, profile);
    spread->query.combine = GMS_COMBINE_SUM;
    spread->unit = profile->metrics[spread->query.metric].unit;
    spread->amounts = g_new0(GmsAmount, profile->n_ranks + 1);
    spread->sample_cost = profile->source->tally_ranks(profile, &spread->query, spread->amounts);
    spread->ranks = g_new0(GmsSpreadRank, spread->query.ranks->count + 1);
    for (guint32 index = 0; index < profile->n_ranks; index++)
        if (spread->query.ranks->has[index])
            spread->ranks[spread->n_ranks++] = (GmsSpreadRank){
                .index = index, .cost = spread->amounts[index].cost, .blame = GMS_NONE};

    g_autoptr(GArray) keys = gms_location_keys_of_functions(profile);
    spread->times = gms_rank_times_new(profile, &spread->query, keys, profile->n_functions);
    describe_functions(spread);

    g_autofree double *cost = gms_ranks_cost(spread->amounts, spread->query.ranks);
    spread->whole = describe(spread, cost, NULL, spread->n_ranks, limits_for(spread, 1));
    spread->median_cost = gms_median(cost, spread->n_ranks);
    find_outliers(spread, cost);
    if (spread->n_outliers > 0 || gms_spread_is_imbalanced(spread))
        find_blame(spread, typical(spread, cost).cost);

    gms_spread_find_groups(spread);
    gms_spread_write_headline(spread);
    return spread;
}

GmsSpread *gms_spread_ref(GmsSpread *spread)
{
    return g_atomic_rc_box_acquire(spread);
}

static void clear_spread(gpointer data)
{
    GmsSpread *spread = data;

    for (guint32 i = 0; i < spread->n_groups; i++)
        g_free(spread->groups[i].ranks);
    g_free(spread->groups);
    g_free(spread->headline);
    g_free(spread->functions);
    g_free(spread->outliers);
    g_free(spread->ranks);
    g_free(spread->stats);
    g_free(spread->amounts);
    gms_query_clear(&spread->query);
    gms_rank_times_free(spread->times);
    gms_profile_unref(spread->profile);
}

void gms_spread_unref(GmsSpread *spread)
{
    g_atomic_rc_box_release_full(spread, clear_spread);
}

gboolean gms_spread_is_outside_mpi(const GmsSpread *spread)
{
    return spread->profile->source->measures_totals && spread->profile->job->has_mpi;
}

const GmsSpreadStats *gms_spread_get_function(const GmsSpread *spread, guint32 function)
{
    static const GmsSpreadStats nothing = {.slowest = GMS_NONE};

    return function < spread->profile->n_functions ? &spread->stats[function] : &nothing;
}

static int compare_index(const void *index, const void *rank)
{
    return GMS_COMPARE(*(const guint32 *)index, ((const GmsSpreadRank *)rank)->index);
}

guint32 gms_spread_find_rank(const GmsSpread *spread, guint32 index)
{
    const GmsSpreadRank *rank =
        bsearch(&index, spread->ranks, spread->n_ranks, sizeof *rank, compare_index);

    return rank ? (guint32)(rank - spread->ranks) : GMS_NONE;
}

double *gms_spread_function_cost(const GmsSpread *spread, guint32 function)
{
    double *cost = g_new0(double, spread->n_ranks + 1);

    if (function < spread->profile->n_functions)
        gms_rank_times_read(spread->times, function, cost);
    return cost;
}

double *gms_spread_line_cost(const GmsSpread *spread, GmsPlace place)
{
    const GmsFrames *frames = gms_profile_get_location_frames(spread->profile, NULL);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(GmsLocationKey));
    double *cost = g_new0(double, spread->n_ranks + 1);

    for (guint32 l = 0; l < spread->profile->n_locations; l++)
        for (guint32 i = frames->first[l]; i < frames->first[l + 1]; i++)
            if (gms_place_equal(frames->frames[i].place, place) &&
                gms_frame_is_first_on_line(frames, l, i))
                g_array_append_val(keys, ((GmsLocationKey){l, 0}));

    g_autoptr(GmsRankTimes) times = gms_rank_times_new(spread->profile, &spread->query, keys, 1);
    gms_rank_times_read(times, 0, cost);
    return cost;
}

const char *gms_spread_formula(void)
{
    return _("Imbalance is (maximum − mean) / maximum of the ranks’ self time. With perfect "
             "balance, the slowest rank would take only the mean.");
}

char *gms_ranks_title(const GmsProfile *profile, const GmsRankSet *ranks, guint most_items)
{
    g_autofree char *list = gms_rank_set_to_text(profile, ranks, most_items);

    return g_strdup_printf(ngettext("Rank %s", "Ranks %s", ranks->count), list);
}
