/* Estimates totals as gprof does: a callee's time is shared among its callers by call count, and a
 * cycle counts as one function. */
#include "model/gmon/gmon-source.h"

#include <math.h>

#include "model/flow.h"

static void charge_arc(const GmsTally *tally, GmsArcTally *arc, const GmsFunctionTally *callee)
{
    const GmsCycle *cycle = callee->cycle != GMS_NONE ? &tally->cycles[callee->cycle] : NULL;
    double calls = cycle ? cycle->calls : callee->calls;

    if (calls > 0) {
        arc->cost = arc->calls * ((cycle ? cycle->total_cost : callee->total_cost) / calls);
        arc->entry_share = arc->calls / calls;
    }
}

/* Callees are finished before their callers, which is the way that time flows. */
static void finish_component(GmsTally *tally, const guint32 *members, guint32 count,
                             GmsCycle *cycle)
{
    for (guint32 i = 0; i < count; i++) {
        GmsFunctionTally *member = &tally->functions[members[i]];

        member->total_cost = member->self_cost;
        GMS_FOR_ARCS_FROM (a, tally, members[i]) {
            GmsArcTally *arc = &tally->arcs[a];
            const GmsFunctionTally *callee = &tally->functions[tally->profile->arcs[a].callee];

            arc->share = arc->calls / callee->calls;
            if (cycle && callee->cycle == member->cycle)
                cycle->inner_calls += arc->calls;
            else
                charge_arc(tally, arc, callee);
            member->total_cost += arc->cost;
        }
        /* Rounding must not take a part past the whole. */
        member->total_cost = MIN(member->total_cost, tally->cost);
        if (cycle) {
            cycle->total_cost += member->total_cost;
            cycle->calls += member->calls;
        }
    }
    if (cycle) {
        /* Calls are whole numbers times the scale; anything less is rounding. */
        cycle->calls = round((cycle->calls - cycle->inner_calls) / tally->scale) * tally->scale;
        cycle->total_cost = MIN(cycle->total_cost, tally->cost);
    }
}

void gms_gmon_propagate(GmsTally *tally)
{
    gms_tally_find_cycles(tally, finish_component);
    for (guint32 s = 0; s < tally->profile->n_sites; s++) {
        const GmsCallSite *site = &tally->profile->sites[s];
        const GmsArcTally *arc = site->kind == GMS_CALL_ARC ? &tally->arcs[site->arc] : NULL;

        if (arc && arc->cost > 0)
            tally->site_costs[s] = arc->cost * (tally->site_calls[s] * tally->scale) / arc->calls;
    }
}

/* order is from gms_flow_order(). */
static double total_group(const GmsTally *tally, const GArray *order, const guint32 *group_of,
                          guint32 group, guint32 remaining)
{
    /* By unit: the share of its time that has already been counted in a member above it. */
    g_autofree double *counted = g_new0(double, tally->profile->n_functions);
    double cost = 0;

    for (guint i = 0; i < order->len && remaining > 0; i++) {
        guint32 function = g_array_index(order, guint32, i);
        double share = counted[gms_flow_unit(tally, function)];
        if (group_of[function] == group) {
            cost += tally->functions[function].total_cost * (1 - share);
            share = 1;
            remaining--;
        }
        if (share > 0) {
            GMS_FOR_ARCS_FROM (arc, tally, function)
                counted[gms_flow_unit(tally, tally->profile->arcs[arc].callee)] +=
                    share * tally->arcs[arc].entry_share;
        }
    }
    return cost;
}

void gms_gmon_total_groups(const GmsTally *tally, const guint32 *group_of, guint32 n_groups,
                           double *totals)
{
    g_autofree guint32 *sizes = g_new0(guint32, n_groups + 1);
    g_autoptr(GArray) order = NULL;

    for (guint32 f = 0; f < tally->profile->n_functions; f++) {
        if (group_of[f] != GMS_NONE) {
            sizes[group_of[f]]++;
            totals[group_of[f]] = tally->functions[f].total_cost;
        }
    }
    for (guint32 group = 0; group < n_groups; group++) {
        if (sizes[group] < 2)
            continue;
        if (!order)
            order = gms_flow_order(tally);
        totals[group] = total_group(tally, order, group_of, group, sizes[group]);
    }
}
