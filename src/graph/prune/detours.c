/* The ways between boxes that pass through hidden functions. Stacks tell them, and without stacks
 * they are estimated from each arc's share of its callee. */
#include "graph/prune/pruning.h"
#include "graph/prune/walk.h"
#include "model/flow.h"

/* A hidden function remembers only this many of the nodes above it, which bounds both the work and
 * the number of dashed edges. */
#define MOST_SOURCES 4
#define MOST_SWEEPS 16

/* The nodes from which a hidden function is reached through hidden ones, with their shares of it.
 */
typedef struct {
    guint32 count;
    guint32 node[MOST_SOURCES];
    float share[MOST_SOURCES];
} Sources;

static void sources_add(Sources *sources, guint32 node, float share)
{
    guint32 least = 0;

    for (guint32 i = 0; i < sources->count; i++) {
        if (sources->node[i] == node) {
            sources->share[i] += share;
            return;
        }
        if (sources->share[i] < sources->share[least])
            least = i;
    }
    if (sources->count < MOST_SOURCES)
        least = sources->count++;
    else if (share <= sources->share[least])
        return;
    sources->node[least] = node;
    sources->share[least] = share;
}

static Sources gather_sources(const GmsGraph *graph, const Sources *all, guint32 function)
{
    const GmsTally *tally = graph->tally;
    Sources sources = {0};

    GMS_FOR_ARCS_TO (arc, tally, function) {
        guint32 caller = tally->profile->arcs[arc].caller;
        float share = tally->arcs[arc].share;
        if (graph->node_of[caller] != GMS_NONE)
            sources_add(&sources, graph->node_of[caller], share);
        for (guint32 i = 0; i < all[caller].count; i++)
            sources_add(&sources, all[caller].node[i], share * all[caller].share[i]);
    }
    return sources;
}

static Sources *find_sources(const GmsPruning *pruning)
{
    const GmsGraph *graph = pruning->graph;
    const guint32 *order = (const guint32 *)pruning->order->data;
    Sources *all = g_new0(Sources, graph->tally->profile->n_functions);
    g_auto(GmsWalk) above = gms_walk_new(graph->tally);

    /* Only what leads to a box can lie on a detour, and in a large program little does. */
    for (guint32 function = 0; function < graph->tally->profile->n_functions; function++)
        if (graph->node_of[function] != GMS_NONE)
            gms_walk_reach(&above, function, 0, 0);
    gms_walk_on(&above, GMS_FOCUS_CALLERS, 0);

    for (guint32 start = 0, count = 0; start < pruning->order->len; start += count) {
        gms_flow_members(graph->tally, &order[start], &count);
        if (above.distance[order[start]] == GMS_NONE)
            continue;
        /* In a cycle, some callers come after their callees. */
        gboolean grew = TRUE;
        for (guint sweep = 0; grew && sweep < (count > 1 ? MOST_SWEEPS : 1); sweep++) {
            grew = FALSE;
            for (const guint32 *at = &order[start]; at < &order[start + count]; at++) {
                guint32 before = all[*at].count;
                if (graph->node_of[*at] == GMS_NONE)
                    all[*at] = gather_sources(graph, all, *at);
                grew |= all[*at].count > before;
            }
        }
    }
    return all;
}

static GArray *estimate_detours(const GmsPruning *pruning)
{
    const GmsGraph *graph = pruning->graph;
    const GmsProfile *profile = graph->tally->profile;
    g_autofree Sources *all = find_sources(pruning);
    GArray *detours = g_array_new(FALSE, FALSE, sizeof(GmsDetour));

    for (guint32 arc = 0; arc < profile->n_arcs; arc++) {
        if (graph->node_of[profile->arcs[arc].callee] == GMS_NONE || !graph->tally->arcs[arc].taken)
            continue;

        const Sources *sources = &all[profile->arcs[arc].caller];
        for (guint32 i = 0; i < sources->count; i++)
            g_array_append_val(detours, ((GmsDetour){sources->node[i], arc, sources->share[i]}));
    }
    return detours;
}

GArray *gms_pruning_find_detours(const GmsPruning *pruning)
{
    GArray *measured = gms_tally_measure_detours(pruning->graph->tally, pruning->graph->node_of);

    return measured ? measured : estimate_detours(pruning);
}
