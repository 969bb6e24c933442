#include "model/ranks/times.h"

#include "base/parallel.h"
#include "model/profile-source.h"

/* One rank's cost of one key. */
typedef struct {
    guint32 key;
    double cost;
} Cell;

/* What one worker adds a rank up in. */
typedef struct {
    GArray *listed;   /* of GmsLocationCost */
    Cell *cells;      /* room for every key */
    guint32 *cell_of; /* by key: its index in cells, plus 1. All are 0 between ranks. */
    gsize *n_ranks;   /* by key: how many of this worker's ranks have it */
} Scratch;

typedef struct {
    guint32 index; /* in the profile */
    guint32 n_cells;
    Cell *cells; /* NULL unless they were worth keeping */
} Rank;

typedef struct {
    const GmsProfile *profile;
    const GmsQuery *query;
    const GmsLocationKey *keys;
    guint32 n_links, n_keys;
    guint32 *first_link; /* by location: where its keys start */
    Rank *ranks;         /* by position */
    Scratch *scratches;  /* by worker */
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

/* Leaves the rank's cells in scratch, and returns their number. */
static guint32 add_up_rank(const Plan *plan, const Rank *rank, Scratch *scratch)
{
    guint32 count = 0;

    if (!scratch->listed)
        *scratch = (Scratch){g_array_new(FALSE, FALSE, sizeof(GmsLocationCost)),
                             g_new0(Cell, plan->n_keys + 1), g_new0(guint32, plan->n_keys + 1),
                             g_new0(gsize, plan->n_keys + 1)};
    g_array_set_size(scratch->listed, 0);
    plan->profile->source->list_rank_costs(plan->profile, plan->query, rank->index,
                                           plan->keys[0].location,
                                           plan->keys[plan->n_links - 1].location, scratch->listed);
    for (guint i = 0; i < scratch->listed->len; i++) {
        GmsLocationCost part = g_array_index(scratch->listed, GmsLocationCost, i);
        guint32 end = plan->first_link[part.location + 1];

        for (guint32 link = plan->first_link[part.location]; link < end; link++) {
            guint32 key = plan->keys[link].key;

            if (scratch->cell_of[key] == 0) {
                scratch->cells[count] = (Cell){key, 0};
                scratch->cell_of[key] = ++count;
            }
            scratch->cells[scratch->cell_of[key] - 1].cost += part.cost;
        }
    }
    for (guint32 c = 0; c < count; c++)
        scratch->cell_of[scratch->cells[c].key] = 0;
    return count;
}

static void count_cells(guint position, guint worker, gpointer data)
{
    const Plan *plan = data;
    Rank *rank = &plan->ranks[position];
    Scratch *scratch = &plan->scratches[worker];

    rank->n_cells = add_up_rank(plan, rank, scratch);
    for (guint32 c = 0; c < rank->n_cells; c++)
        scratch->n_ranks[scratch->cells[c].key]++;
    /* Where a cell stands for few costs, making it again is quick and saves the memory. */
    if (scratch->listed->len / 4 > rank->n_cells)
        rank->cells = g_memdup2(scratch->cells, rank->n_cells * sizeof(Cell));
}

static void fill_cells(const Plan *plan, Scratch *scratch, GmsRankTimes *times)
{
    g_autofree gsize *ends = g_memdup2(times->first, (plan->n_keys + 1) * sizeof *ends);

    times->positions = g_new(guint32, times->first[plan->n_keys] + 1);
    times->cost = g_new(double, times->first[plan->n_keys] + 1);
    for (guint32 position = 0; position < times->n_ranks; position++) {
        const Rank *rank = &plan->ranks[position];

        if (rank->n_cells > 0 && !rank->cells)
            add_up_rank(plan, rank, scratch);
        for (guint32 c = 0; c < rank->n_cells; c++) {
            Cell cell = rank->cells ? rank->cells[c] : scratch->cells[c];
            gsize at = ends[cell.key]++;

            times->positions[at] = position;
            times->cost[at] = cell.cost;
        }
        g_free(rank->cells);
    }
}

static void clear_scratch(Scratch *scratch)
{
    g_clear_pointer(&scratch->listed, g_array_unref);
    g_free(scratch->cells);
    g_free(scratch->cell_of);
    g_free(scratch->n_ranks);
}

GmsRankTimes *gms_rank_times_new(const GmsProfile *profile, const GmsQuery *query,
                                 const GArray *keys, guint32 n_keys)
{
    GmsRankTimes *times = g_new0(GmsRankTimes, 1);
    guint n_workers = gms_parallel_workers();
    g_autofree guint32 *first_link = g_new0(guint32, profile->n_locations + 1);
    g_autofree Rank *ranks = g_new0(Rank, query->ranks->count + 1);
    g_autofree Scratch *scratches = g_new0(Scratch, n_workers);
    Plan plan = {profile,   query,    (const GmsLocationKey *)(void *)keys->data,
                 keys->len, n_keys,   first_link,
                 ranks,     scratches};

    for (guint i = 0; i < keys->len; i++)
        first_link[plan.keys[i].location + 1]++;
    for (guint32 l = 0; l < profile->n_locations; l++)
        first_link[l + 1] += first_link[l];
    for (guint32 index = 0; index < query->ranks->size; index++)
        if (query->ranks->has[index])
            ranks[times->n_ranks++].index = index;

    gms_parallel_for(keys->len > 0 ? times->n_ranks : 0, count_cells, &plan);
    times->first = g_new0(gsize, n_keys + 1);
    for (guint32 key = 0; key < n_keys; key++) {
        times->first[key + 1] = times->first[key];
        for (guint w = 0; w < n_workers; w++)
            times->first[key + 1] += scratches[w].n_ranks ? scratches[w].n_ranks[key] : 0;
    }
    fill_cells(&plan, scratches, times);
    for (guint w = 0; w < n_workers; w++)
        clear_scratch(&scratches[w]);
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
