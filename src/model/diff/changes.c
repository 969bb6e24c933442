#include "model/diff/changes.h"

#include <math.h>

#include "model/diff/between-runs.h"
#include "model/diff/side.h"
#include "model/ranks/noise.h"
#include "model/ranks/statistics.h"

/* No machine's jitter moves every rank the same way by this much. */
#define PLAIN_CHANGE 0.25
/* Student's limit is held to this many times the normal one, or two ranks could show nothing. */
#define WIDEST_LIMIT 5

typedef struct {
    guint32 n_ranks;
    double sample_cost; /* of the tally's seconds */
    double stretch;     /* takes a rank's seconds to the tally's scale: their mean is the tally's */
    double *cost;       /* of the time being judged, by rank */
} Side;

typedef struct {
    const GmsDiff *diff;
    Side before, after;
    double limit, limit_of_one_rank;
} Test;

static Side side_of(const GmsTally *tally)
{
    return (Side){.n_ranks = tally->query.ranks->count,
                  .sample_cost = tally->sample_cost * tally->scale,
                  .stretch = tally->query.ranks->count * tally->scale};
}

static Test test_of(const GmsDiff *diff, double n_tests)
{
    return (Test){diff, side_of(diff->before), side_of(diff->after), gms_noise_limit(n_tests),
                  gms_noise_limit(n_tests * diff->after->query.ranks->count)};
}

/* Some seconds of one rank, or of the mean of weight ranks, on the tally's scale. */
static GmsMeasure measure(const Side *side, double cost, double weight)
{
    return (GmsMeasure){cost * side->stretch, side->sample_cost * side->n_ranks / weight};
}

static double sampling_score(const Test *test, const GmsChange *change)
{
    return gms_noise_score((GmsMeasure){change->before_cost, test->before.sample_cost},
                           (GmsMeasure){change->after_cost, test->after.sample_cost});
}

/* Whether a score stands when the variance seems to be dispersion times that of sampling. Few
 * ranks tell it poorly, so what chance cannot explain of it is held to Student's wider limit. */
static gboolean withstands(double limit, double score, double dispersion, double freedom)
{
    double normal = limit * limit;
    double student = MIN(freedom * expm1(normal / (freedom - 0.5)), pow(WIDEST_LIMIT * limit, 2));
    double unexplained = MAX(dispersion - 1 - 3 * sqrt(2 / freedom), 0);

    return score * score > normal * MAX(dispersion, 1) + (student - normal) * unexplained;
}

/* Pearson's measure of how far the ranks are from all changing in one proportion. */
static double paired_dispersion(const Test *test, guint32 *n_busy)
{
    const Side *before = &test->before, *after = &test->after;
    double in_before = gms_moments(before->cost, before->n_ranks).mean;
    double in_after = gms_moments(after->cost, after->n_ranks).mean;
    double chi = 0;

    GmsMeasure a = measure(before, in_before, 1), b = measure(after, in_after, 1);
    double part = b.cost / b.sample_cost / (a.cost / a.sample_cost + b.cost / b.sample_cost);
    *n_busy = 0;
    for (guint32 p = 0; p < after->n_ranks; p++) {
        a = measure(before, before->cost[p], 1);
        b = measure(after, after->cost[p], 1);
        double samples = a.cost / a.sample_cost + b.cost / b.sample_cost;
        *n_busy += samples > 0;
        if (samples > 0 && part > 0 && part < 1)
            chi += pow(b.cost / b.sample_cost - samples * part, 2) / (samples * part * (1 - part));
    }
    return *n_busy > 1 ? chi / (*n_busy - 1) : 0;
}

/* Ranks that disagree need not be noise: all may have changed plainly but by different amounts,
 * or a few may have changed while the rest held still. */
static gboolean ranks_changed_plainly(const Test *test, double direction, guint32 n_busy)
{
    guint32 n_plain = 0, n_still = 0;
    double furthest = 0, still_squares = 0;

    for (guint32 p = 0; p < test->after.n_ranks; p++) {
        GmsMeasure a = measure(&test->before, test->before.cost[p], 1);
        GmsMeasure b = measure(&test->after, test->after.cost[p], 1);
        if (a.cost + b.cost <= 0)
            continue;
        double score = direction * gms_noise_score(a, b);
        double part = direction * (b.cost - a.cost) / MAX(a.cost, b.cost);
        n_plain += part >= PLAIN_CHANGE;
        if (part >= GMS_LEAST_RANK_DIFFERENCE && score > test->limit_of_one_rank) {
            furthest = MAX(furthest, score);
        } else {
            still_squares += score * score;
            n_still++;
        }
    }
    return n_plain == n_busy ||
           (n_still > 0 && furthest > 2 * test->limit_of_one_rank &&
            withstands(test->limit_of_one_rank, furthest, still_squares / n_still, n_still));
}

/* The variance with the runs' jitter, over that of sampling alone. */
static double dispersion_of_jitter(const Test *test)
{
    double sampling = 0, squares = 0;

    for (guint32 p = 0; p < test->after.n_ranks; p++) {
        GmsMeasure a = measure(&test->before, test->before.cost[p], 1);
        GmsMeasure b = measure(&test->after, test->after.cost[p], 1);
        sampling += (a.cost + b.cost) / 2 * (a.sample_cost + b.sample_cost);
        squares += 2 * a.cost * b.cost;
    }
    return sampling > 0 ? 1 + pow(test->diff->jitter, 2) * squares / sampling : 1;
}

static gboolean holds_in_pairs(const Test *test, double score)
{
    guint32 n_busy;
    double dispersion = paired_dispersion(test, &n_busy);

    if (fabs(score) <= test->limit * sqrt(dispersion_of_jitter(test)))
        return FALSE;
    return n_busy < 2 || withstands(test->limit, score, dispersion, n_busy - 1) ||
           ranks_changed_plainly(test, copysign(1, score), n_busy);
}

/* The middle of one side's ranks, and their variance over that of sampling. */
typedef struct {
    GmsMeasure centre;
    double dispersion, freedom;
} Summary;

static Summary summarise(const Side *side, gboolean robustly)
{
    guint32 n = side->n_ranks;
    GmsMoments moments = gms_moments(side->cost, n);

    if (robustly) {
        moments.mean = gms_median(side->cost, n);
        moments.deviation = gms_robust_deviation(side->cost, n, moments.mean);
    }

    GmsMeasure one = measure(side, moments.mean, 1);
    Summary summary = {.centre = measure(side, moments.mean, robustly ? gms_median_weight(n) : n)};
    if (n > 1 && one.cost > 0) {
        double variance = pow(moments.deviation * side->stretch, 2) * n / (n - 1);
        summary.dispersion = variance / (one.cost * one.sample_cost);
        summary.freedom = robustly ? MAX((n - 1) / 3.0, 1) : n - 1;
    }
    return summary;
}

static gboolean holds_between_sets(const Test *test, double score, gboolean robustly)
{
    Summary a = summarise(&test->before, robustly), b = summarise(&test->after, robustly);

    if (robustly) {
        double of_medians = gms_noise_score(a.centre, b.centre);
        if (of_medians * score <= 0)
            return FALSE;
        score = of_medians;
    }
    /* A side that shows no spread, such as a single rank, is taken to vary like the other. */
    if (a.freedom == 0 || b.freedom == 0)
        return withstands(test->limit, score, a.dispersion + b.dispersion,
                          MAX(a.freedom + b.freedom, 1));

    double of_a = a.centre.cost * a.centre.sample_cost, of_b = b.centre.cost * b.centre.sample_cost;
    return withstands(test->limit, score,
                      (of_a * a.dispersion + of_b * b.dispersion) / (of_a + of_b),
                      MIN(a.freedom, b.freedom));
}

/* For a change that sampling cannot explain: whether the ranks' own differences cannot either. */
static gboolean holds_across_ranks(const Test *test, const GmsChange *change)
{
    const GmsDiff *diff = test->diff;
    double score = sampling_score(test, change);

    if (diff->paired && holds_in_pairs(test, score))
        return TRUE;
    /* Where the order of ranks is a guess, so are the pairs. */
    if (diff->paired && !diff->before->profile->ranks_guessed &&
        !diff->after->profile->ranks_guessed)
        return FALSE;
    return holds_between_sets(test, score, FALSE) || holds_between_sets(test, score, TRUE);
}

GmsChange gms_change_between(const GmsDiff *diff, double before_cost, double after_cost)
{
    double cost = after_cost - before_cost;

    if (fabs(cost) < 1e-9 * before_cost) /* sums in another order round differently */
        cost = 0;
    return (GmsChange){.unit = diff->after->unit,
                       .before_cost = before_cost,
                       .after_cost = after_cost,
                       .cost = cost,
                       .fraction = before_cost > 0 ? cost / before_cost : 0,
                       .before_share = gms_tally_share(&diff->before_side->mean, before_cost),
                       .after_share = gms_tally_share(&diff->after_side->mean, after_cost)};
}

/* The largest change gets the full colour, unless it is small beside the largest time. */
static void set_colors(GmsChange *const *changes, guint32 count)
{
    double full = 0;

    for (guint32 i = 0; i < count; i++) {
        full = MAX(full, MAX(changes[i]->before_cost, changes[i]->after_cost) / 4);
        if (changes[i]->significant)
            full = MAX(full, fabs(changes[i]->cost));
    }
    for (guint32 i = 0; i < count; i++)
        if (changes[i]->significant)
            changes[i]->color =
                copysign(0.25 + 0.75 * sqrt(fabs(changes[i]->cost) / full), changes[i]->cost);
}

static GmsRankTimes *times_of_significant(const GmsTally *tally, GArray *keys,
                                          GmsChange *const *changes, guint32 count)
{
    guint kept = 0;

    for (guint i = 0; i < keys->len; i++) {
        GmsLocationKey link = g_array_index(keys, GmsLocationKey, i);
        if (link.key < count && changes[link.key]->significant)
            g_array_index(keys, GmsLocationKey, kept++) = link;
    }
    g_array_set_size(keys, kept);
    return gms_rank_times_new(tally->profile, &tally->query, keys, count);
}

static guint32 count_tests(GmsChange *const *changes, guint32 count)
{
    guint32 n_tests = 0;

    for (guint32 i = 0; i < count; i++)
        n_tests += changes[i]->before_cost + changes[i]->after_cost > 0;
    return n_tests;
}

void gms_changes_judge_by_runs(const GmsDiff *diff, GmsChange *const *changes, guint32 count,
                               const double *before, const double *after)
{
    GmsRunsTest test = gms_runs_test_new(diff, count_tests(changes, count), TRUE);

    for (gsize i = 0; i < count; i++)
        gms_runs_test_judge(&test, changes[i], before + i * diff->n_before_runs,
                            after + i * diff->n_after_runs);
    set_colors(changes, count);
}

void gms_changes_judge_by_samples(const GmsDiff *diff, GmsChange *const *changes, guint32 count)
{
    Test test = test_of(diff, count_tests(changes, count));

    for (guint32 i = 0; i < count; i++)
        changes[i]->significant =
            fabs(sampling_score(&test, changes[i])) > test.limit &&
            fabs(changes[i]->cost) > test.limit * diff->jitter * changes[i]->before_cost;
    set_colors(changes, count);
}

void gms_changes_judge(const GmsDiff *diff, GmsChange *const *changes, guint32 count,
                       GArray *before_keys, GArray *after_keys)
{
    Test test = test_of(diff, count_tests(changes, count));
    guint32 n_passed = 0;

    for (guint32 i = 0; i < count; i++) {
        changes[i]->significant = fabs(sampling_score(&test, changes[i])) > test.limit;
        n_passed += changes[i]->significant;
    }
    if (n_passed == 0)
        return;

    g_autoptr(GmsRankTimes) before =
        times_of_significant(diff->before, before_keys, changes, count);
    g_autoptr(GmsRankTimes) after = times_of_significant(diff->after, after_keys, changes, count);
    test.before.cost = g_new(double, before->n_ranks);
    test.after.cost = g_new(double, after->n_ranks);
    for (guint32 i = 0; i < count; i++) {
        if (!changes[i]->significant)
            continue;
        gms_rank_times_read(before, i, test.before.cost);
        gms_rank_times_read(after, i, test.after.cost);
        changes[i]->significant = holds_across_ranks(&test, changes[i]);
    }
    g_free(test.before.cost);
    g_free(test.after.cost);
    set_colors(changes, count);
}

GmsChange gms_change_of_whole(const GmsDiff *diff)
{
    GmsChange whole =
        gms_change_between(diff, diff->before_side->mean.cost, diff->after_side->mean.cost);
    Test test = test_of(diff, 1);

    if (gms_diff_has_repeats(diff)) {
        gms_changes_judge_by_runs(diff, (GmsChange *[]){&whole}, 1, diff->before_side->costs,
                                  diff->after_side->costs);
        return whole;
    }
    test.before.cost = gms_ranks_cost(diff->before->rank_tallies, diff->before->query.ranks);
    test.after.cost = gms_ranks_cost(diff->after->rank_tallies, diff->after->query.ranks);
    whole.significant =
        fabs(sampling_score(&test, &whole)) > test.limit && holds_across_ranks(&test, &whole);
    g_free(test.before.cost);
    g_free(test.after.cost);
    set_colors((GmsChange *[]){&whole}, 1);
    return whole;
}

GmsChange gms_diff_judge(const GmsDiff *diff, double before_cost, double before_samples,
                         double after_cost, double after_samples, guint32 n_tests)
{
    GmsChange change = gms_change_between(diff, before_cost, after_cost);
    GmsMeasure before = {before_cost, before_samples > 0 ? before_cost / before_samples
                                                         : side_of(diff->before).sample_cost};
    GmsMeasure after = {after_cost, after_samples > 0 ? after_cost / after_samples
                                                      : side_of(diff->after).sample_cost};

    change.significant = fabs(gms_noise_score(before, after)) > gms_noise_limit(n_tests) &&
                         fabs(change.cost) * diff->whole.before_cost >=
                             before_cost * diff->whole.margin * sqrt(diff->n_before_runs);
    set_colors((GmsChange *[]){&change}, 1);
    return change;
}
