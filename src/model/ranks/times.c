#include "model/ranks/times.h"

#include "model/profile-source.h"

typedef struct {
    const GmsProfile *profile;
    const GmsQuery *query;
    const GmsLocationKey *keys;
    guint32 n_links, n_keys;
    guint32 *first_link; /* by location: where its keys start */
} Plan;

GArray *gms_location_keys_of_functions(const GmsProfile *profile)
{
    GArray *keys = g_array_sized_new(FALSE, FALSE, sizeof(GmsLocationKey), profile->n_locations);

    g_array_set_size(keys, profile->n_locations);
    for (guint32 l = 0; l < profile->n_locations; l++)
        g_array_index(keys, GmsLocationKey, l) =
            (GmsLocationKey){l, profile->locations[l].function};
    return keys;
}

/* Moves ends[key] past one cell for each rank that has the key, and fills the cells of times if
 * it is given. */
static void walk_ranks(const Plan *plan, gsize *ends, GmsRankTimes *times)
{
    g_autofree guint32 *ranks_seen = g_new0(guint32, plan->n_keys + 1);
    g_autoptr(GArray) costs = g_array_new(FALSE, FALSE, sizeof(GmsLocationCost));
    guint32 position = 0;

    for (guint32 index = 0; plan->n_links > 0 && index < plan->query->ranks->size; index++) {
        if (!plan->query->ranks->has[index])
            continue;
        g_array_set_size(costs, 0);
        plan->profile->source->list_rank_costs(plan->profile, plan->query, index,
                                               plan->keys[0].location,
                                               plan->keys[plan->n_links - 1].location, costs);
        for (guint i = 0; i < costs->len; i++) {
            GmsLocationCost part = g_array_index(costs, GmsLocationCost, i);

            for (guint32 k = plan->first_link[part.location];
                 k < plan->first_link[part.location + 1]; k++) {
                guint32 key = plan->keys[k].key;

                if (ranks_seen[key] <= position) {
                    ranks_seen[key] = position + 1;
                    ends[key]++;
                }
                if (times) {
                    times->positions[ends[key] - 1] = position;
                    times->cost[ends[key] - 1] += part.cost;
                }
            }
        }
        position++;
    }
}

GmsRankTimes *gms_rank_times_new(const GmsProfile *profile, const GmsQuery *query,
                                 const GArray *keys, guint32 n_keys)
{
    GmsRankTimes *times = g_new0(GmsRankTimes, 1);
    g_autofree guint32 *first_link = g_new0(guint32, profile->n_locations + 1);
    Plan plan = {profile,   query,  (const GmsLocationKey *)(void *)keys->data,
                 keys->len, n_keys, first_link};

    for (guint i = 0; i < keys->len; i++)
        first_link[plan.keys[i].location + 1]++;
    for (guint32 l = 0; l < profile->n_locations; l++)
        first_link[l + 1] += first_link[l];

    times->n_ranks = query->ranks->count;
    times->first = g_new0(gsize, n_keys + 1);
    walk_ranks(&plan, times->first + 1, NULL);
    for (guint32 key = 0; key < n_keys; key++)
        times->first[key + 1] += times->first[key];

    g_autofree gsize *ends = g_memdup2(times->first, (n_keys + 1) * sizeof *ends);
    times->positions = g_new(guint32, times->first[n_keys] + 1);
    times->cost = g_new0(double, times->first[n_keys] + 1);
    walk_ranks(&plan, ends, times);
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

double *gms_ranks_cost(const GmsAmount *amounts, const GmsRankSet *ranks)
{
    double *cost = g_new0(double, ranks->count + 1);

    for (guint32 index = 0, position = 0; index < ranks->size; index++)
        if (ranks->has[index])
            cost[position++] = amounts[index].cost;
    return cost;
}
