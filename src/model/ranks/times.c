#include "model/ranks/times.h"

/* What one sample in a bin adds to a key. */
typedef struct {
    guint32 key;
    double cost;
} Part;

typedef struct {
    const GmsProfile *profile;
    const GmsRankSet *ranks;
    guint32 n_keys;
    guint32 *first_part; /* by bin */
    Part *parts;
} Plan;

GArray *gms_spot_keys_of_functions(const GmsProfile *profile)
{
    GArray *keys = g_array_sized_new(FALSE, FALSE, sizeof(GmsSpotKey), profile->n_spots);

    g_array_set_size(keys, profile->n_spots);
    for (guint32 spot = 0; spot < profile->n_spots; spot++)
        g_array_index(keys, GmsSpotKey, spot) = (GmsSpotKey){spot, profile->spots[spot].function};
    return keys;
}

static void plan_parts(Plan *plan, const GArray *keys)
{
    const GmsProfile *profile = plan->profile;
    guint32 next = 0;

    plan->first_part = g_new(guint32, profile->n_bins + 1);
    plan->parts = g_new0(Part, keys->len + 1);
    for (guint32 b = 0; b < profile->n_bins; b++) {
        const GmsBin *bin = &profile->bins[b];
        plan->first_part[b] = next;
        for (; next < keys->len; next++) {
            GmsSpotKey link = g_array_index(keys, GmsSpotKey, next);
            if (link.spot >= bin->first_spot + bin->n_spots)
                break;
            plan->parts[next] = (Part){link.key, profile->spots[link.spot].weight / bin->rate};
        }
    }
    plan->first_part[profile->n_bins] = next;
}

/* Moves ends[key] past one cell for each rank that has the key, and fills the cells of times if
 * it is given. */
static void walk_hits(const Plan *plan, gsize *ends, GmsRankTimes *times)
{
    g_autofree guint32 *ranks_seen = g_new0(guint32, plan->n_keys + 1);
    guint32 position = 0;

    for (guint32 index = 0; index < plan->ranks->size; index++) {
        if (!plan->ranks->has[index])
            continue;
        const GmsRun *run = &plan->profile->runs[index];
        for (guint32 h = 0; h < run->n_hits; h++) {
            const GmsHit *hit = &run->hits[h];

            for (guint32 p = plan->first_part[hit->bin]; p < plan->first_part[hit->bin + 1]; p++) {
                Part part = plan->parts[p];
                if (ranks_seen[part.key] <= position) {
                    ranks_seen[part.key] = position + 1;
                    ends[part.key]++;
                }
                if (times) {
                    times->positions[ends[part.key] - 1] = position;
                    times->cost[ends[part.key] - 1] += hit->samples * part.cost;
                }
            }
        }
        position++;
    }
}

GmsRankTimes *gms_rank_times_new(const GmsProfile *profile, const GmsRankSet *ranks,
                                 const GArray *keys, guint32 n_keys)
{
    GmsRankTimes *times = g_new0(GmsRankTimes, 1);
    Plan plan = {.profile = profile, .ranks = ranks, .n_keys = n_keys};

    plan_parts(&plan, keys);
    times->n_ranks = ranks->count;
    times->first = g_new0(gsize, n_keys + 1);
    walk_hits(&plan, times->first + 1, NULL);
    for (guint32 key = 0; key < n_keys; key++)
        times->first[key + 1] += times->first[key];

    g_autofree gsize *ends = g_memdup2(times->first, (n_keys + 1) * sizeof *ends);
    times->positions = g_new(guint32, times->first[n_keys] + 1);
    times->cost = g_new0(double, times->first[n_keys] + 1);
    walk_hits(&plan, ends, times);

    g_free(plan.first_part);
    g_free(plan.parts);
    return times;
}

void gms_rank_times_free(GmsRankTimes *times)
{
    g_free(times->first);
    g_free(times->positions);
    g_free(times->cost);
    g_free(times);
}

void gms_rank_times_read(const GmsRankTimes *times, guint32 key, double *cost)
{
    for (guint32 position = 0; position < times->n_ranks; position++)
        cost[position] = 0;
    for (gsize cell = times->first[key]; cell < times->first[key + 1]; cell++)
        cost[times->positions[cell]] = times->cost[cell];
}

double gms_ranks_sample_cost(const GmsProfile *profile, const GmsRankSet *ranks)
{
    double sample_cost = 0;

    for (guint32 index = 0; index < profile->n_runs; index++) {
        const GmsRun *run = &profile->runs[index];
        gboolean counts = gms_rank_set_counts_run(ranks, index);
        if (counts && run->samples > 0)
            sample_cost = MAX(sample_cost, run->cost / run->samples);
        else if (counts && run->rate > 0)
            sample_cost = MAX(sample_cost, 1 / run->rate);
    }
    return sample_cost;
}

double *gms_ranks_cost(const GmsProfile *profile, const GmsRankSet *ranks)
{
    double *cost = g_new0(double, ranks->count + 1);

    for (guint32 index = 0, position = 0; index < ranks->size; index++)
        if (ranks->has[index])
            cost[position++] = profile->runs[index].cost;
    return cost;
}

gboolean gms_frame_is_first_on_line(const GmsFrames *frames, guint32 spot, guint32 frame)
{
    GmsPlace place = frames->frames[frame].place;

    for (guint32 inner = frames->first[spot]; inner < frame; inner++)
        if (gms_place_equal(frames->frames[inner].place, place))
            return FALSE;
    return TRUE;
}
