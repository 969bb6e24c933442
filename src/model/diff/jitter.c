#include "model/diff/jitter.h"

#include <math.h>

#include "base/ids.h"
#include "model/ranks/statistics.h"
#include "model/ranks/times.h"

#define MOST_FUNCTIONS 32
/* With fewer, the logarithm of a count is far from normal. */
#define LEAST_SAMPLES 20
#define MEDIAN_OF_NORMAL_SQUARED 0.455

/* The samples of some functions, at [function's place * n_ranks + position]. */
static double *count_samples(const GmsTally *tally, const guint32 *functions, guint32 count)
{
    const GmsProfile *profile = tally->profile;
    g_autofree guint32 *places = gms_ids_new(profile->n_functions);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(GmsLocationKey));

    for (guint32 i = 0; i < count; i++)
        places[functions[i]] = i;
    for (guint32 location = 0; location < profile->n_locations; location++) {
        GmsLocationKey link = {location, places[profile->locations[location].function]};
        if (link.key != GMS_NONE)
            g_array_append_val(keys, link);
    }

    g_autoptr(GmsRankTimes) times = gms_rank_times_new(profile, &tally->query, keys, count);
    double *samples = g_new0(double, (gsize)count * times->n_ranks + 1);
    for (guint32 i = 0; i < count; i++)
        for (gsize cell = times->first[i]; cell < times->first[i + 1]; cell++)
            samples[(gsize)i * times->n_ranks + times->positions[cell]] =
                times->cost[cell] / tally->sample_cost;
    return samples;
}

double gms_measure_jitter(const GmsDiff *diff)
{
    guint32 earlier[MOST_FUNCTIONS] = {0}, later[MOST_FUNCTIONS] = {0}, count = 0;
    guint32 n_ranks = diff->after->query.ranks->count, n_excessive = 0;

    for (guint32 i = 0; i < MIN(diff->after->n_active, MOST_FUNCTIONS); i++) {
        const GmsDiffRow *row = gms_diff_find_after(diff, diff->after->active[i]);
        if (!row)
            continue;
        earlier[count] = row->before;
        later[count] = row->after;
        count += row->before != GMS_NONE;
    }

    g_autofree double *before = count_samples(diff->before, earlier, count);
    g_autofree double *after = count_samples(diff->after, later, count);
    g_autoptr(GArray) variances = g_array_new(FALSE, FALSE, sizeof(double));
    for (gsize i = 1; i < (gsize)count * n_ranks; i++) {
        if (i % n_ranks == 0 || MIN(before[i - 1], before[i]) < LEAST_SAMPLES ||
            MIN(after[i - 1], after[i]) < LEAST_SAMPLES)
            continue;
        /* A real change is much the same on neighbouring ranks, and cancels here. */
        double disagreement = log(after[i] / before[i] * before[i - 1] / after[i - 1]);
        double sampling = 1 / before[i - 1] + 1 / before[i] + 1 / after[i - 1] + 1 / after[i];
        double variance = (disagreement * disagreement / MEDIAN_OF_NORMAL_SQUARED - sampling) / 4;
        g_array_append_val(variances, variance);
        n_excessive += variance > 0;
    }

    /* Sampling alone makes half of them positive. */
    if (n_excessive <= variances->len / 2.0 + sqrt(variances->len))
        return 0;
    return sqrt(gms_median((double *)variances->data, variances->len));
}
