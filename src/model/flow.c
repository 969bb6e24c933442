#include "model/flow.h"

#include <math.h>

#include "base/heap.h"

const guint32 *gms_flow_members(const GmsTally *tally, const guint32 *function, guint32 *count)
{
    const GmsCycle *cycle = gms_flow_cycle_of(tally, *function);

    *count = cycle ? cycle->n_members : 1;
    return cycle ? cycle->members : function;
}

double gms_flow_unit_cost(const GmsTally *tally, guint32 function)
{
    const GmsCycle *cycle = gms_flow_cycle_of(tally, function);

    return cycle ? cycle->total_cost : tally->functions[function].total_cost;
}

guint32 gms_flow_entry(const GmsTally *tally, guint32 function)
{
    guint32 count, main_function = gms_profile_main_function(tally->profile);
    const guint32 *members = gms_flow_members(tally, &function, &count);
    guint32 entry = members[0];
    double most = 0;

    for (guint32 i = 0; i < count; i++) {
        double share = 0;
        if (members[i] == main_function)
            return main_function;
        GMS_FOR_ARCS_TO (arc, tally, members[i])
            share += tally->arcs[arc].entry_share;
        if (share > most) {
            most = share;
            entry = members[i];
        }
    }
    return entry;
}

double gms_flow_weight(const GmsTally *tally, guint32 arc)
{
    const GmsFunctionTally *callee = &tally->functions[tally->profile->arcs[arc].callee];

    if (callee->cycle == GMS_NONE || tally->arcs[arc].cost > 0)
        return tally->arcs[arc].cost;
    return callee->total_cost * tally->arcs[arc].share;
}

/* Appends the members of entry's cycle, those with the likeliest way from entry first. best has the
 * logarithm of that likelihood by function: NAN before it is met, and INFINITY once it is appended.
 */
static void append_cycle(GArray *order, const GmsTally *tally, guint32 entry, double *best)
{
    /* Makes the shorter of two equally likely ways win. */
    const double step_cost = 0.01;
    g_autoptr(GArray) offers = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) heap = gms_heap_new();

    best[entry] = 0;
    g_array_append_val(offers, entry);
    gms_heap_push(heap, 0, 0);
    while (heap->len > 0) {
        GmsHeapItem offer = gms_heap_pop(heap);
        guint32 function = g_array_index(offers, guint32, offer.id);

        if (offer.priority < best[function])
            continue;
        g_array_append_val(order, function);
        best[function] = INFINITY;
        GMS_FOR_ARCS_FROM (arc, tally, function) {
            guint32 callee = tally->profile->arcs[arc].callee;

            if (best[callee] == INFINITY || !gms_flow_is_in_cycle(tally, arc))
                continue;

            double priority = offer.priority + log(tally->arcs[arc].share) - step_cost;
            if (priority <= best[callee])
                continue;
            best[callee] = priority;
            gms_heap_push(heap, priority, offers->len);
            g_array_append_val(offers, callee);
        }
    }
}

static void append_unit(GArray *order, const GmsTally *tally, guint32 unit, double *best)
{
    if (gms_flow_cycle_of(tally, unit))
        append_cycle(order, tally, gms_flow_entry(tally, unit), best);
    else
        g_array_append_val(order, unit);
}

GArray *gms_flow_order(const GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(guint32), tally->n_active);
    g_autofree guint32 *waiting = g_new0(guint32, profile->n_functions);
    g_autofree double *best = g_new(double, profile->n_functions);

    for (guint32 function = 0; function < profile->n_functions; function++)
        best[function] = NAN;
    for (guint32 arc = 0; arc < profile->n_arcs; arc++)
        if (tally->arcs[arc].taken && !gms_flow_is_in_cycle(tally, arc))
            waiting[gms_flow_unit(tally, profile->arcs[arc].callee)]++;
    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 function = tally->active[i];
        if (waiting[function] == 0 && gms_flow_unit(tally, function) == function)
            append_unit(order, tally, function, best);
    }
    for (guint i = 0; i < order->len; i++) {
        guint32 function = g_array_index(order, guint32, i);
        GMS_FOR_ARCS_FROM (arc, tally, function) {
            guint32 unit = gms_flow_unit(tally, profile->arcs[arc].callee);
            if (!gms_flow_is_in_cycle(tally, arc) && --waiting[unit] == 0)
                append_unit(order, tally, unit, best);
        }
    }
    return order;
}
