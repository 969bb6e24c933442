#include "model/propagate.h"

#include <math.h>

#include "base/components.h"
#include "base/sort.h"

typedef struct {
    GmsTally *tally;
    GArray *cycles;
} Search;

static double seconds_per_call(const Search *search, guint32 function)
{
    const GmsFunctionTally *callee = &search->tally->functions[function];

    if (callee->cycle == GMS_NONE)
        return callee->total_cost / callee->calls;
    const GmsCycle *cycle = &g_array_index(search->cycles, GmsCycle, callee->cycle);
    return cycle->calls > 0 ? cycle->total_cost / cycle->calls : 0;
}

/* Callees are finished before their callers, which is the way that time flows. */
static void finish_component(const guint32 *members, guint32 count, gpointer data)
{
    Search *search = data;
    GmsTally *tally = search->tally;
    const GmsProfile *profile = tally->profile;
    guint32 id = count > 1 ? search->cycles->len : GMS_NONE;
    GmsCycle cycle = {.n_members = count};

    for (guint32 i = 0; i < count; i++)
        tally->functions[members[i]].cycle = id;
    for (guint32 i = 0; i < count; i++) {
        GmsFunctionTally *member = &tally->functions[members[i]];
        const guint32 *first = &profile->first_arc_from[members[i]];

        member->total_cost = member->self_cost;
        for (guint32 a = first[0]; a < first[1]; a++) {
            GmsArcTally *arc = &tally->arcs[a];
            guint32 callee = profile->arcs[a].callee;

            if (id != GMS_NONE && tally->functions[callee].cycle == id)
                cycle.inner_calls += arc->calls;
            else if (arc->calls > 0)
                arc->cost = arc->calls * seconds_per_call(search, callee);
            member->total_cost += arc->cost;
        }
        /* Rounding must not take a part past the whole. */
        member->total_cost = MIN(member->total_cost, tally->cost);
        cycle.self_cost += member->self_cost;
        cycle.total_cost += member->total_cost;
        cycle.calls += member->calls;
    }
    if (id != GMS_NONE) {
        /* Calls are whole numbers times the scale; anything less is rounding. */
        cycle.calls = round((cycle.calls - cycle.inner_calls) / tally->scale) * tally->scale;
        cycle.total_cost = MIN(cycle.total_cost, tally->cost);
        g_array_append_val(search->cycles, cycle);
    }
}

static guint32 callee_if_taken(guint32 arc, gpointer data)
{
    const GmsTally *tally = ((const Search *)data)->tally;

    return tally->arcs[arc].calls > 0 ? tally->profile->arcs[arc].callee : GMS_NONE;
}

void gms_propagate_time(GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    Search search = {tally, g_array_new(FALSE, FALSE, sizeof(GmsCycle))};

    for (guint32 f = 0; f < profile->n_functions; f++)
        tally->functions[f].cycle = GMS_NONE;
    gms_find_components(&(GmsComponentSearch){profile->n_functions, profile->first_arc_from,
                                              callee_if_taken, finish_component, &search});
    tally->n_cycles = search.cycles->len;
    tally->cycles = (GmsCycle *)(void *)g_array_free(search.cycles, FALSE);
}

void gms_order_cycles(GmsTally *tally)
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
