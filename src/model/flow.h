#pragma once

#include "base/ids.h"
#include "model/tally.h"

/* How time flows through a tally's call graph. A "unit" is a cycle, or a function that is in none.
 * A unit's total is shared among the arcs into it, by their entry_share. */

/* These run over the ids of the arcs that the tally's ranks took. */
#define GMS_FOR_ARCS_FROM(arc, tally, function)                                                    \
    for (guint32 arc##_at = (tally)->profile->first_arc_from[function], (arc) = 0;                 \
         arc##_at < (tally)->profile->first_arc_from[(function) + 1]; arc##_at++)                  \
        if ((tally)->arcs[(arc) = arc##_at].taken)
#define GMS_FOR_ARCS_TO(arc, tally, function)                                                      \
    for (guint32 arc##_at = (tally)->profile->first_arc_to[function], (arc) = 0;                   \
         arc##_at < (tally)->profile->first_arc_to[(function) + 1]; arc##_at++)                    \
        if ((tally)->arcs[(arc) = (tally)->profile->arcs_to[arc##_at]].taken)

static inline const GmsCycle *gms_flow_cycle_of(const GmsTally *tally, guint32 function)
{
    guint32 cycle = tally->functions[function].cycle;

    return cycle == GMS_NONE ? NULL : &tally->cycles[cycle];
}

/* The function that stands for function's unit. */
static inline guint32 gms_flow_unit(const GmsTally *tally, guint32 function)
{
    const GmsCycle *cycle = gms_flow_cycle_of(tally, function);

    return cycle ? cycle->members[0] : function;
}

/* The members of *function's unit, which for a lone function is the pointer itself. */
const guint32 *gms_flow_members(const GmsTally *tally, const guint32 *function, guint32 *count);
double gms_flow_unit_cost(const GmsTally *tally, guint32 function);
static inline gboolean gms_flow_is_in_cycle(const GmsTally *tally, guint32 arc)
{
    const GmsArc *ends = &tally->profile->arcs[arc];
    guint32 cycle = tally->functions[ends->caller].cycle;

    return cycle != GMS_NONE && cycle == tally->functions[ends->callee].cycle;
}

/* The member by which function's unit is usually entered. */
guint32 gms_flow_entry(const GmsTally *tally, guint32 function);
/* How much an arc matters: its time, or where that is unknown its share of the callee's total. */
double gms_flow_weight(const GmsTally *tally, guint32 arc);

/* The active functions, as guint32, callers first. A cycle's members stay together, and are ordered
 * by how likely the way to them from its entry is. */
GArray *gms_flow_order(const GmsTally *tally);
