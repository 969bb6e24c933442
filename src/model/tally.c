#include "model/tally.h"

#include "base/components.h"
#include "base/sort.h"
#include "model/profile-source.h"

void gms_tally_add_self_costs(GmsTally *tally)
{
    for (guint32 l = 0; l < tally->profile->n_locations; l++) {
        GmsFunctionTally *function = &tally->functions[tally->profile->locations[l].function];

        if (tally->locations[l].cost == 0)
            continue;
        function->self_samples += tally->locations[l].samples;
        function->self_cost += tally->locations[l].cost;
        function->active = TRUE;
        tally->hottest_cost = MAX(tally->hottest_cost, function->self_cost);
    }
}

typedef struct {
    GmsTally *tally;
    GmsComponentFunc finish;
} CycleSearch;

static guint32 callee_if_taken(guint32 arc, gpointer data)
{
    const GmsTally *tally = ((const CycleSearch *)data)->tally;

    return tally->arcs[arc].taken ? tally->profile->arcs[arc].callee : GMS_NONE;
}

static void finish_component(const guint32 *members, guint32 count, gpointer data)
{
    const CycleSearch *search = data;
    GmsTally *tally = search->tally;
    GmsCycle *cycle = count > 1 ? &tally->cycles[tally->n_cycles++] : NULL;

    if (cycle)
        *cycle = (GmsCycle){.n_members = count};
    for (guint32 i = 0; cycle && i < count; i++) {
        tally->functions[members[i]].cycle = tally->n_cycles - 1;
        cycle->self_cost += tally->functions[members[i]].self_cost;
    }
    if (search->finish)
        search->finish(tally, members, count, cycle);
}

void gms_tally_find_cycles(GmsTally *tally, GmsComponentFunc finish)
{
    const GmsProfile *profile = tally->profile;

    tally->cycles = g_new(GmsCycle, profile->n_functions / 2 + 1);
    for (guint32 f = 0; f < profile->n_functions; f++)
        tally->functions[f].cycle = GMS_NONE;
    gms_find_components(&(GmsComponentSearch){profile->n_functions, profile->first_arc_from,
                                              callee_if_taken, finish_component,
                                              &(CycleSearch){tally, finish}});
}

/* Orders by first and then by second, largest first, in single precision. */
static guint64 key_of_pair(float first, float second)
{
    guint32 high, low;

    memcpy(&high, &first, sizeof high);
    memcpy(&low, &second, sizeof low);
    return ~((guint64)high << 32 | low);
}

static void list_active(GmsTally *tally)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, tally->profile->n_functions + 1);
    guint32 count = 0, sampled = 0;

    for (guint32 f = 0; f < tally->profile->n_functions; f++) {
        const GmsFunctionTally *function = &tally->functions[f];
        if (function->active)
            order[count++] = (GmsKeyed){key_of_pair(function->total_cost, function->calls), f};
    }
    gms_sort_keyed(order, count);

    /* Few have samples: only those are sorted again, and the rest follow in the order they have. */
    tally->n_active = count;
    tally->active = g_new0(guint32, count + 1);
    for (guint32 i = count, rest = count; i-- > 0;)
        if (tally->functions[order[i].id].self_cost == 0)
            tally->active[--rest] = order[i].id;
    for (guint32 i = 0; i < count; i++) {
        double cost = tally->functions[order[i].id].self_cost;
        if (cost > 0)
            order[sampled++] = (GmsKeyed){key_of_pair(cost, 0), order[i].id};
    }
    gms_sort_keyed(order, sampled);
    for (guint32 i = 0; i < sampled; i++)
        tally->active[i] = order[i].id;
}

/* Numbers the cycles by cost, and lists their members. */
static void order_cycles(GmsTally *tally)
{
    guint32 count = tally->n_cycles, n_members = 0;
    g_autofree GmsCycle *found = g_steal_pointer(&tally->cycles);
    g_autofree GmsKeyed *order = g_new(GmsKeyed, count + 1);
    g_autofree guint32 *renumbered = g_new(guint32, count + 1);
    g_autofree guint32 *next_member = g_new(guint32, count + 1);

    for (guint32 c = 0; c < count; c++)
        order[c] = (GmsKeyed){~gms_sort_key_of_double(found[c].total_cost), c};
    gms_sort_keyed(order, count);

    tally->cycles = g_new(GmsCycle, count + 1);
    tally->cycle_members = g_new(guint32, count > 0 ? tally->n_active : 1);
    for (guint32 c = 0; c < count; c++) {
        renumbered[order[c].id] = c;
        next_member[c] = n_members;
        tally->cycles[c] = found[order[c].id];
        tally->cycles[c].members = &tally->cycle_members[n_members];
        n_members += tally->cycles[c].n_members;
    }
    for (guint32 i = 0; i < tally->n_active && count > 0; i++) {
        guint32 *cycle = &tally->functions[tally->active[i]].cycle;

        if (*cycle != GMS_NONE) {
            *cycle = renumbered[*cycle];
            tally->cycle_members[next_member[*cycle]++] = tally->active[i];
        }
    }
}

GmsTally *gms_tally_new(GmsProfile *profile, const GmsQuery *query)
{
    GmsTally *tally = g_atomic_rc_box_new0(GmsTally);

    tally->profile = gms_profile_ref(profile);
    tally->query = gms_query_copy(query, profile);
    tally->unit = profile->metrics[tally->query.metric].unit;
    tally->scale =
        tally->query.combine == GMS_COMBINE_MEAN ? 1.0 / MAX(tally->query.ranks->count, 1) : 1;
    tally->functions = g_new0(GmsFunctionTally, profile->n_functions + 1);
    tally->arcs = g_new0(GmsArcTally, profile->n_arcs + 1);
    tally->locations = g_new0(GmsAmount, profile->n_locations + 1);
    tally->site_calls = g_new0(guint64, profile->n_sites + 1);
    tally->site_costs = g_new0(double, profile->n_sites + 1);
    tally->rank_tallies = g_new0(GmsAmount, profile->n_ranks + 1);
    tally->thread_tallies = g_new0(GmsAmount, profile->n_threads + 1);

    tally->sample_cost = profile->source->tally_ranks(profile, &tally->query, tally->rank_tallies);
    profile->source->fill_tally(tally);
    list_active(tally);
    order_cycles(tally);
    return tally;
}

GmsTally *gms_tally_ref(GmsTally *tally)
{
    return g_atomic_rc_box_acquire(tally);
}

static void clear_tally(gpointer data)
{
    GmsTally *tally = data;

    gms_query_clear(&tally->query);
    g_free(tally->functions);
    g_free(tally->arcs);
    g_free(tally->locations);
    g_free(tally->location_ranges);
    g_free(tally->site_calls);
    g_free(tally->site_costs);
    g_free(tally->rank_tallies);
    g_free(tally->thread_tallies);
    g_free(tally->source_data);
    g_free(tally->active);
    g_free(tally->cycles);
    g_free(tally->cycle_members);
    gms_profile_unref(tally->profile);
}

void gms_tally_unref(GmsTally *tally)
{
    g_atomic_rc_box_release_full(tally, clear_tally);
}

const GmsFrames *gms_tally_get_frames(const GmsTally *tally, const GmsProgress *progress)
{
    return gms_profile_get_location_frames(tally->profile, progress);
}

double *gms_tally_total_groups(const GmsTally *tally, const guint32 *group_of, guint32 n_groups)
{
    double *totals = g_new0(double, n_groups + 1);

    tally->profile->source->total_groups(tally, group_of, n_groups, totals);
    return totals;
}

GArray *gms_tally_measure_detours(const GmsTally *tally, const guint32 *group_of)
{
    const GmsProfileSource *source = tally->profile->source;

    return source->measure_detours ? source->measure_detours(tally, group_of) : NULL;
}

double gms_tally_share(const GmsTally *tally, double cost)
{
    return tally->cost > 0 ? cost / tally->cost : 0;
}

/* ids may be NULL for the arcs from first up to end themselves. */
static GArray *list_arcs(const GmsTally *tally, const guint32 *ids, guint32 first, guint32 end)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, end - first + 1);
    guint32 count = 0;

    for (guint32 i = first; i < end; i++) {
        guint32 id = ids ? ids[i] : i;
        if (tally->arcs[id].taken)
            order[count++] =
                (GmsKeyed){key_of_pair(tally->arcs[id].cost, tally->arcs[id].calls), id};
    }
    gms_sort_keyed(order, count);

    GArray *arcs = g_array_sized_new(FALSE, FALSE, sizeof(guint32), count);
    for (guint32 i = 0; i < count; i++)
        g_array_append_val(arcs, order[i].id);
    return arcs;
}

double gms_tally_gprof_total(const GmsTally *tally, guint32 function)
{
    const GmsFunctionTally *numbers = &tally->functions[function];

    return tally->profile->source->measures_totals ? numbers->total_cost : numbers->gprof_cost;
}

double gms_tally_gprof_arc_cost(const GmsTally *tally, guint32 arc)
{
    const GmsFunctionTally *callee = &tally->functions[tally->profile->arcs[arc].callee];

    if (tally->profile->source->measures_totals)
        return tally->arcs[arc].cost;
    return tally->arcs[arc].entry_share * (callee->cycle == GMS_NONE
                                               ? callee->gprof_cost
                                               : tally->cycles[callee->cycle].total_cost);
}

gboolean gms_tally_hides_way_to(const GmsTally *tally, guint32 function)
{
    return !tally->profile->source->measures_totals &&
           tally->functions[function].cycle != GMS_NONE && !tally->functions[function].has_one_way;
}

GArray *gms_tally_list_callers(const GmsTally *tally, guint32 function)
{
    const guint32 *first = &tally->profile->first_arc_to[function];

    return list_arcs(tally, tally->profile->arcs_to, first[0], first[1]);
}

GArray *gms_tally_list_callees(const GmsTally *tally, guint32 function)
{
    const guint32 *first = &tally->profile->first_arc_from[function];

    return list_arcs(tally, NULL, first[0], first[1]);
}
