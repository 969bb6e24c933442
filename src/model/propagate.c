#include "model/propagate.h"

#include <math.h>

#include "base/sort.h"

/* Tarjan's search for strongly connected components, with its own stack. It finishes callees before
 * their callers, which is the order that time flows in. */
typedef struct {
    GmsTally *tally;
    GArray *cycles;
    struct Visit {
        guint32 order;  /* from 1; 0 before it is reached, GMS_NONE once it is finished */
        guint32 lowest; /* the lowest order that it can reach */
        guint32 next_arc;
        guint32 parent;
    } * visits;
    guint32 *open; /* reached but not finished */
    guint32 n_open, n_reached;
} Search;

static double seconds_per_call(const Search *search, guint32 function)
{
    const GmsFunctionTally *callee = &search->tally->functions[function];

    if (callee->cycle == GMS_NONE)
        return callee->total_seconds / callee->calls;
    const GmsCycle *cycle = &g_array_index(search->cycles, GmsCycle, callee->cycle);
    return cycle->calls > 0 ? cycle->total_seconds / cycle->calls : 0;
}

static void finish_component(Search *search, const guint32 *members, guint32 count)
{
    GmsTally *tally = search->tally;
    const GmsProfile *profile = tally->profile;
    guint32 id = count > 1 ? search->cycles->len : GMS_NONE;
    GmsCycle cycle = {.n_members = count};

    for (guint32 i = 0; i < count; i++) {
        tally->functions[members[i]].cycle = id;
        search->visits[members[i]].order = GMS_NONE;
    }
    for (guint32 i = 0; i < count; i++) {
        GmsFunctionTally *member = &tally->functions[members[i]];
        const guint32 *first = &profile->first_arc_from[members[i]];

        member->total_seconds = member->self_seconds;
        for (guint32 a = first[0]; a < first[1]; a++) {
            GmsArcTally *arc = &tally->arcs[a];
            guint32 callee = profile->arcs[a].callee;

            if (id != GMS_NONE && tally->functions[callee].cycle == id)
                cycle.inner_calls += arc->calls;
            else if (arc->calls > 0)
                arc->seconds = arc->calls * seconds_per_call(search, callee);
            member->total_seconds += arc->seconds;
        }
        /* Rounding must not take a part past the whole. */
        member->total_seconds = MIN(member->total_seconds, tally->seconds);
        cycle.self_seconds += member->self_seconds;
        cycle.total_seconds += member->total_seconds;
        cycle.calls += member->calls;
    }
    if (id != GMS_NONE) {
        /* Calls are whole numbers times the scale; anything less is rounding. */
        cycle.calls = round((cycle.calls - cycle.inner_calls) / tally->scale) * tally->scale;
        cycle.total_seconds = MIN(cycle.total_seconds, tally->seconds);
        g_array_append_val(search->cycles, cycle);
    }
}

static void reach(Search *search, guint32 function, guint32 parent)
{
    guint32 order = ++search->n_reached;

    search->visits[function] =
        (struct Visit){order, order, search->tally->profile->first_arc_from[function], parent};
    search->open[search->n_open++] = function;
}

/* Returns the function to go on with. */
static guint32 step(Search *search, guint32 function)
{
    const GmsProfile *profile = search->tally->profile;
    struct Visit *visit = &search->visits[function];

    while (visit->next_arc < profile->first_arc_from[function + 1]) {
        guint32 arc = visit->next_arc++, callee = profile->arcs[arc].callee;

        if (search->tally->arcs[arc].calls == 0)
            continue;
        if (search->visits[callee].order == 0) {
            reach(search, callee, function);
            return callee;
        }
        visit->lowest = MIN(visit->lowest, search->visits[callee].order);
    }

    if (visit->lowest == visit->order) {
        guint32 end = search->n_open;
        while (search->open[--search->n_open] != function)
            ;
        finish_component(search, &search->open[search->n_open], end - search->n_open);
    } else {
        struct Visit *parent = &search->visits[visit->parent];
        parent->lowest = MIN(parent->lowest, visit->lowest);
    }
    return visit->parent;
}

void gms_propagate_time(GmsTally *tally)
{
    guint32 count = tally->profile->n_functions;
    g_autofree struct Visit *visits = g_new0(struct Visit, count + 1);
    g_autofree guint32 *open = g_new0(guint32, count + 1);
    Search search = {tally, g_array_new(FALSE, FALSE, sizeof(GmsCycle)), visits, open, 0, 0};

    for (guint32 f = 0; f < count; f++)
        tally->functions[f].cycle = GMS_NONE;
    for (guint32 root = 0; root < count; root++) {
        if (!tally->functions[root].active || visits[root].order != 0)
            continue;
        reach(&search, root, GMS_NONE);
        for (guint32 f = root; f != GMS_NONE;)
            f = step(&search, f);
    }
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
        order[c] = (GmsKeyed){~gms_sort_key_of_double(found[c].total_seconds), c};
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
