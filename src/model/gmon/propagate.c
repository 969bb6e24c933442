/* Estimates totals as gprof does: a callee's time is shared among its callers by call count, and a
 * cycle counts as one function. */
#include "model/gmon/gmon-source.h"

#include <math.h>

#include "model/flow.h"

/* An arc without a count is taken to be used once in each call of its caller. */
static double weigh_arc(const GmsTally *tally, guint32 arc)
{
    if (!tally->arcs[arc].inferred)
        return tally->arcs[arc].calls;
    return MAX(tally->functions[tally->profile->arcs[arc].caller].calls, tally->scale);
}

/* Returns the weight of the ways into function from outside its cycle. */
static double share_among_callers(GmsTally *tally, guint32 function, GmsCycle *cycle)
{
    double all = tally->functions[function].calls, inner = 0;

    GMS_FOR_ARCS_TO (arc, tally, function) {
        if (tally->arcs[arc].inferred)
            all += weigh_arc(tally, arc);
        if (cycle && gms_flow_is_in_cycle(tally, arc)) {
            inner += weigh_arc(tally, arc);
            cycle->inner_calls += tally->arcs[arc].calls;
        }
    }
    GMS_FOR_ARCS_TO (arc, tally, function)
        tally->arcs[arc].share = weigh_arc(tally, arc) / all;
    /* Calls are whole numbers times the scale; anything less is rounding. */
    return cycle ? round((all - inner) / tally->scale) * tally->scale : all;
}

/* Callees are finished before their callers, which is the way that time flows. */
static void finish_component(GmsTally *tally, const guint32 *members, guint32 count,
                             GmsCycle *cycle)
{
    double entries = 0;

    for (guint32 i = 0; i < count; i++) {
        GmsFunctionTally *member = &tally->functions[members[i]];

        member->gprof_cost = member->self_cost;
        GMS_FOR_ARCS_FROM (arc, tally, members[i])
            member->gprof_cost += gms_tally_gprof_arc_cost(tally, arc);
        /* Rounding must not take a part past the whole. */
        member->gprof_cost = MIN(member->gprof_cost, tally->cost);
        entries += share_among_callers(tally, members[i], cycle);
        if (cycle) {
            cycle->total_cost += member->gprof_cost;
            cycle->calls += member->calls;
        }
    }
    if (cycle) {
        cycle->calls = round((cycle->calls - cycle->inner_calls) / tally->scale) * tally->scale;
        cycle->total_cost = MIN(cycle->total_cost, tally->cost);
    }
    for (guint32 i = 0; i < count && entries > 0; i++)
        GMS_FOR_ARCS_TO (arc, tally, members[i])
            if (!gms_flow_is_in_cycle(tally, arc))
                tally->arcs[arc].entry_share = weigh_arc(tally, arc) / entries;
}

void gms_gmon_propagate(GmsTally *tally)
{
    gms_tally_find_cycles(tally, finish_component);
    gms_gmon_prove_ranges(tally);
    gms_gmon_estimate_totals(tally);
}
