/* Groups of like ranks: starting from one, a group is cut in two wherever the time of a function,
 * or the whole time, falls into two separate heaps. */
#include "model/ranks/spread-private.h"

#include <math.h>

#include "base/sort.h"

#define MOST_TRAITS 16
#define MOST_CUTS 11
/* Halving one bell-shaped heap leaves its halves 2.7 deviations apart, and a flat one 3.5. */
#define LEAST_SEPARATION 4.0

/* A time by which ranks may differ. */
typedef struct {
    guint32 function; /* GMS_NONE for the whole time */
    double *cost;     /* by position */
} Trait;

/* The ranks whose trait is above seconds part from the rest. */
typedef struct {
    double gain; /* the squares that it explains; 0 for no cut */
    const Trait *trait;
    double cost;
} Cut;

typedef struct {
    GmsSpread *spread;
    double least_difference;
    guint n_traits;
    Trait traits[MOST_TRAITS + 1];
} Grouping;

/* Ranks on one side of a cut. Noise is of one size throughout in the roots of times. */
typedef struct {
    double count, cost, roots;
} Heap;

static void choose_traits(Grouping *grouping)
{
    const GmsSpread *spread = grouping->spread;
    g_autofree GmsKeyed *keyed = g_new(GmsKeyed, spread->n_functions + 1);
    guint32 count = 0;

    for (guint32 i = 0; i < spread->n_functions; i++) {
        const GmsSpreadStats *stats = &spread->stats[spread->functions[i]];
        if (stats->uneven && stats->max - stats->min >= grouping->least_difference)
            keyed[count++] =
                (GmsKeyed){~gms_sort_key_of_double(stats->deviation), spread->functions[i]};
    }
    gms_sort_keyed(keyed, count);
    for (guint32 i = 0; i < MIN(count, MOST_TRAITS); i++)
        grouping->traits[grouping->n_traits++] =
            (Trait){keyed[i].id, gms_spread_function_cost(spread, keyed[i].id)};
    if (spread->whole.uneven)
        grouping->traits[grouping->n_traits++] =
            (Trait){GMS_NONE, gms_ranks_cost(spread->amounts, spread->query.ranks)};
}

/* Whether noise could make two such heaps, in any of the ways to choose their members. */
static gboolean is_beyond_noise(const Grouping *grouping, Heap low, Heap high)
{
    double sample_cost = grouping->spread->sample_cost, all = low.count + high.count;
    double score = gms_noise_score((GmsMeasure){low.cost / low.count, sample_cost / low.count},
                                   (GmsMeasure){high.cost / high.count, sample_cost / high.count});
    double log_ways = low.count * log(all / low.count) + high.count * log(all / high.count);

    return score * score / 2 > log_ways + log(grouping->n_traits / GMS_FALSE_ALARM_RATE);
}

/* What a cut explains, or 0 if it does not part two heaps. gap is the empty stretch at the cut, as
 * a part of the whole range. */
static double judge_cut(const Grouping *grouping, Heap low, Heap high, double gap)
{
    if (high.cost / high.count - low.cost / low.count < grouping->least_difference)
        return 0;

    double all = low.count + high.count, fewer = MIN(low.count, high.count);
    double distance = high.roots / high.count - low.roots / low.count;
    double within = low.cost - low.roots * low.roots / low.count + high.cost -
                    high.roots * high.roots / high.count;
    /* The far tail of one heap lies further out, the smaller a part of it that it is. */
    double separation = LEAST_SEPARATION + log(all / (2 * fewer)) / 4;
    gboolean apart = distance * distance * all > separation * separation * within;
    /* Three or more heaps in a row are never far apart as two, but have wide gaps. */
    gboolean gapped = gap > 0.2 && 8 * fewer >= all;

    if ((!apart && !gapped) || !is_beyond_noise(grouping, low, high))
        return 0;
    return distance * distance * low.count * high.count / all;
}

static void try_trait(const Grouping *grouping, guint32 group, const Trait *trait, Cut *best)
{
    const GmsSpread *spread = grouping->spread;
    const double *cost = trait->cost;
    g_autofree GmsKeyed *sorted = g_new(GmsKeyed, spread->n_ranks);
    Heap low = {0}, all = {0};
    guint32 count = 0;

    for (guint32 p = 0; p < spread->n_ranks; p++) {
        if (spread->ranks[p].group != group)
            continue;
        sorted[count++] = (GmsKeyed){gms_sort_key_of_double(cost[p]), p};
        all = (Heap){count, all.cost + cost[p], all.roots + sqrt(cost[p])};
    }
    if (count < 2)
        return;
    gms_sort_keyed(sorted, count);

    double range = cost[sorted[count - 1].id] - cost[sorted[0].id];
    for (guint32 i = 0; i + 1 < count; i++) {
        double here = cost[sorted[i].id], gap = cost[sorted[i + 1].id] - here;
        low = (Heap){i + 1, low.cost + here, low.roots + sqrt(here)};
        if (gap <= here * 1e-9)
            continue;
        Heap high = {all.count - low.count, all.cost - low.cost, all.roots - low.roots};
        double gain = judge_cut(grouping, low, high, gap / range);
        if (gain > best->gain)
            *best = (Cut){gain, trait, here};
    }
}

static Cut find_cut(const Grouping *grouping, guint32 group)
{
    Cut best = {0};

    for (guint i = 0; i < grouping->n_traits; i++)
        try_trait(grouping, group, &grouping->traits[i], &best);
    return best;
}

static void cut_groups(const Grouping *grouping)
{
    GmsSpread *spread = grouping->spread;
    Cut cuts[MOST_CUTS + 1] = {find_cut(grouping, 0)};

    for (spread->n_groups = 1; spread->n_groups <= MOST_CUTS; spread->n_groups++) {
        guint32 best = 0, added = spread->n_groups;
        for (guint32 group = 1; group < added; group++)
            if (cuts[group].gain > cuts[best].gain)
                best = group;
        if (!cuts[best].trait)
            return;
        for (guint32 p = 0; p < spread->n_ranks; p++)
            if (spread->ranks[p].group == best && cuts[best].trait->cost[p] > cuts[best].cost)
                spread->ranks[p].group = added;
        cuts[best] = find_cut(grouping, best);
        cuts[added] = find_cut(grouping, added);
    }
}

/* An outlier is unlike the usual ranks by definition, even where no cut was clear enough. */
static void set_outliers_apart(GmsSpread *spread)
{
    guint32 usual[MOST_CUTS + 1] = {0}, members[MOST_CUTS + 1] = {0};

    for (guint32 p = 0; p < spread->n_ranks; p++) {
        members[spread->ranks[p].group]++;
        usual[spread->ranks[p].group] += !spread->ranks[p].outlier;
    }
    for (guint32 i = 0; i < spread->n_outliers; i++) {
        GmsSpreadRank *rank = &spread->ranks[spread->outliers[i]];
        if (2 * usual[rank->group] >= members[rank->group] &&
            2 * members[rank->group] > spread->n_ranks)
            rank->group = spread->n_groups + (rank->cost < spread->median_cost);
    }
    spread->n_groups += 2;
}

static int compare_groups(const void *a, const void *b)
{
    const GmsRankGroup *x = a, *y = b;

    return x->ranks->count != y->ranks->count ? GMS_COMPARE(y->ranks->count, x->ranks->count)
                                              : GMS_COMPARE(x->mean_cost, y->mean_cost);
}

/* Makes the groups, drops the empty ones, and numbers the rest by size. */
static void list_groups(GmsSpread *spread)
{
    spread->groups = g_new(GmsRankGroup, spread->n_groups);
    for (guint32 g = 0; g < spread->n_groups; g++)
        spread->groups[g] = (GmsRankGroup){
            .ranks = gms_rank_set_new(spread->query.ranks->size, FALSE), .function = GMS_NONE};
    for (guint32 p = 0; p < spread->n_ranks; p++) {
        GmsRankGroup *group = &spread->groups[spread->ranks[p].group];
        gms_rank_set_put(group->ranks, spread->ranks[p].index, TRUE);
        group->mean_cost += (spread->ranks[p].cost - group->mean_cost) / group->ranks->count;
    }

    qsort(spread->groups, spread->n_groups, sizeof *spread->groups, compare_groups);
    while (spread->n_groups > 0 && spread->groups[spread->n_groups - 1].ranks->count == 0)
        g_free(spread->groups[--spread->n_groups].ranks);
    for (guint32 g = 0; g < spread->n_groups; g++)
        for (guint32 p = 0; p < spread->n_ranks; p++)
            if (spread->groups[g].ranks->has[spread->ranks[p].index])
                spread->ranks[p].group = g;
}

static void find_telling_functions(GmsSpread *spread)
{
    const GmsRankTimes *times = spread->times;

    for (guint32 i = 0; spread->n_groups > 1 && i < spread->n_functions; i++) {
        guint32 f = spread->functions[i];
        double sums[MOST_CUTS + 3] = {0};
        for (gsize cell = times->first[f]; cell < times->first[f + 1]; cell++)
            sums[spread->ranks[times->positions[cell]].group] += times->cost[cell];
        for (guint32 g = 1; g < spread->n_groups; g++) {
            GmsRankGroup *group = &spread->groups[g];
            double difference =
                sums[g] / group->ranks->count - sums[0] / spread->groups[0].ranks->count;
            if (fabs(difference) > fabs(group->function_cost)) {
                group->function = f;
                group->function_cost = difference;
            }
        }
    }
}

void gms_spread_find_groups(GmsSpread *spread)
{
    Grouping grouping = {spread,
                         .least_difference = GMS_LEAST_RANK_DIFFERENCE * spread->median_cost};

    choose_traits(&grouping);
    cut_groups(&grouping);
    set_outliers_apart(spread);
    list_groups(spread);
    find_telling_functions(spread);
    for (guint i = 0; i < grouping.n_traits; i++)
        g_free(grouping.traits[i].cost);
}
