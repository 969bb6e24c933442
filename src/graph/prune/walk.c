#include "graph/prune/walk.h"

#include <math.h>

#include "model/flow.h"

void gms_walk_clear(GmsWalk *walk)
{
    g_array_unref(walk->queue);
    g_free(walk->distance);
    g_free(walk->weight);
}

GmsWalk gms_walk_new(const GmsTally *tally)
{
    guint32 count = tally->profile->n_functions;

    return (GmsWalk){tally, g_array_new(FALSE, FALSE, sizeof(guint32)), gms_ids_new(count),
                     g_new0(double, count)};
}

void gms_walk_reach(GmsWalk *walk, guint32 function, guint32 distance, double weight)
{
    if (walk->distance[function] == GMS_NONE) {
        walk->distance[function] = distance;
        g_array_append_val(walk->queue, function);
    }
    if (walk->distance[function] == distance)
        walk->weight[function] = MAX(walk->weight[function], weight);
}

void gms_walk_on(GmsWalk *walk, GmsFocusDirection direction, guint depth)
{
    const GmsTally *tally = walk->tally;

    for (guint i = 0; i < walk->queue->len; i++) {
        guint32 function = g_array_index(walk->queue, guint32, i);
        guint32 distance = walk->distance[function] + 1;
        double weight = walk->weight[function];
        if (depth > 0 && distance > depth)
            break;
        if (direction == GMS_FOCUS_CALLEES) {
            GMS_FOR_ARCS_FROM (arc, tally, function)
                gms_walk_reach(walk, tally->profile->arcs[arc].callee, distance,
                               fmin(weight, gms_flow_weight(tally, arc)));
        } else {
            GMS_FOR_ARCS_TO (arc, tally, function)
                gms_walk_reach(walk, tally->profile->arcs[arc].caller, distance,
                               weight * tally->arcs[arc].share);
        }
    }
}
