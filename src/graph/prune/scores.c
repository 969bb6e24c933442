#include <math.h>
#include <string.h>

#include "graph/prune/lookup.h"
#include "graph/prune/pruning.h"
#include "graph/prune/walk.h"
#include "model/flow.h"
#include "model/own/my-code.h"

#define RULED_OUT (-1.0)
#define LEAST_LEFTOVER_SHARE 0.05

/* Self time counts most, then being where time divides. A function that only hands its time on to
 * one callee says little, and a dashed arc can stand for it. */
static double importance(const GmsGraph *graph, guint32 function)
{
    const GmsTally *tally = graph->tally;
    const GmsFunctionTally *numbers = &tally->functions[function];
    const GmsDiffRow *row = graph->diff ? gms_diff_find_after(graph->diff, function) : NULL;
    double heaviest = 0;

    GMS_FOR_ARCS_FROM (arc, tally, function)
        heaviest = MAX(heaviest, tally->arcs[arc].cost);
    /* Within a cycle, arcs do not tell where the time goes. */
    double divided = numbers->cycle != GMS_NONE
                         ? 0
                         : MAX(numbers->total_cost - numbers->self_cost - heaviest, 0);
    double change = row && row->self.significant ? fabs(row->self.cost) : 0;
    return numbers->self_cost + 2 * change + 0.12 * divided + 0.015 * numbers->total_cost;
}

/* Around a focus, what matters is the time that passes through it, and being near. */
static void score_around_focus(GmsPruning *pruning, GmsFocusDirection direction)
{
    const GmsGraph *graph = pruning->graph;
    g_auto(GmsWalk) walk = gms_walk_new(graph->tally);
    guint32 focus = graph->filter->focus;

    gms_walk_reach(&walk, focus, 0, gms_flow_unit_cost(graph->tally, focus));
    gms_walk_on(&walk, direction, graph->filter->depth);
    for (guint i = 0; i < walk.queue->len; i++) {
        guint32 function = g_array_index(walk.queue, guint32, i);
        double score = (walk.weight[function] + 1e-9) / (1 + walk.distance[function]);
        pruning->score[function] = MAX(pruning->score[function], score);
    }
}

static void rule_out_subtrees(GmsPruning *pruning)
{
    const GmsTally *tally = pruning->graph->tally;
    const GArray *tops = pruning->graph->filter->hidden_subtrees;
    g_auto(GmsWalk) below = gms_walk_new(tally);
    g_auto(GmsWalk) otherwise = gms_walk_new(tally);

    for (guint i = 0; i < tops->len; i++)
        gms_walk_reach(&below, g_array_index(tops, guint32, i), 0, 0);
    gms_walk_on(&below, GMS_FOCUS_CALLEES, 0);

    /* The second walk takes the tops as seen, so it does not pass through them. */
    for (guint i = 0; i < tops->len; i++) {
        otherwise.distance[g_array_index(tops, guint32, i)] = 0;
        pruning->score[g_array_index(tops, guint32, i)] = RULED_OUT;
    }
    for (guint32 i = 0; i < tally->n_active; i++)
        if (below.distance[tally->active[i]] == GMS_NONE ||
            tally->active[i] == gms_profile_main_function(tally->profile))
            gms_walk_reach(&otherwise, tally->active[i], 0, 0);
    gms_walk_on(&otherwise, GMS_FOCUS_CALLEES, 0);
    for (guint32 i = 0; i < tally->n_active; i++)
        if (otherwise.distance[tally->active[i]] == GMS_NONE)
            pruning->score[tally->active[i]] = RULED_OUT;
}

/* Beside own code, a little library code that nothing is known to have called is only clutter. */
static void rule_out_leftovers(GmsPruning *pruning)
{
    const GmsTally *tally = pruning->graph->tally;

    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 function = tally->active[i];

        if (gms_tally_share(tally, tally->functions[function].total_cost) < LEAST_LEFTOVER_SHARE &&
            !gms_own_code_has_function(pruning->own, function))
            pruning->score[function] = RULED_OUT;
    }
}

static gboolean allows_numbers(const GmsGraph *graph, guint32 function)
{
    const GmsGraphFilter *filter = graph->filter;
    const GmsFunctionTally *numbers = &graph->tally->functions[function];

    if (filter->cycle_of != GMS_NONE &&
        gms_flow_unit(graph->tally, function) != gms_flow_unit(graph->tally, filter->cycle_of))
        return FALSE;
    return gms_tally_share(graph->tally, numbers->total_cost) + 1e-12 >= filter->min_share &&
           (numbers->calls == 0 || numbers->calls >= filter->min_calls);
}

static void score_without_focus(GmsPruning *pruning)
{
    GmsGraph *graph = pruning->graph;
    const GmsTally *tally = graph->tally;
    gsize size = tally->profile->n_functions * sizeof *pruning->score;

    if (graph->scores) {
        memcpy(pruning->score, g_bytes_get_data(graph->scores, NULL), size);
        return;
    }
    for (guint32 i = 0; i < tally->n_active; i++)
        pruning->score[tally->active[i]] = importance(graph, tally->active[i]);
    gms_pruning_score_phases(pruning);
    /* The hottest function comes first, and then the place where people start to read. */
    pruning->score[g_array_index(pruning->spine, GmsSpineStep, 0).function] += 10 * tally->cost + 1;
    pruning->score[tally->active[0]] += 20 * tally->cost + 2;
    graph->scores = g_bytes_new(pruning->score, size);
}

void gms_pruning_score(GmsPruning *pruning)
{
    const GmsGraph *graph = pruning->graph;
    const GmsGraphFilter *filter = graph->filter;
    const GmsTally *tally = graph->tally;
    double *score = pruning->score;

    for (guint32 function = 0; function < tally->profile->n_functions; function++)
        score[function] = RULED_OUT;
    if (filter->focus == GMS_NONE && tally->n_active > 0)
        score_without_focus(pruning);
    if (filter->focus != GMS_NONE && filter->direction != GMS_FOCUS_CALLERS)
        score_around_focus(pruning, GMS_FOCUS_CALLEES);
    if (filter->focus != GMS_NONE && filter->direction != GMS_FOCUS_CALLEES)
        score_around_focus(pruning, GMS_FOCUS_CALLERS);

    for (guint32 i = 0; i < tally->n_active; i++)
        if (!allows_numbers(graph, tally->active[i]))
            score[tally->active[i]] = RULED_OUT;
    for (guint i = 0; i < filter->hidden->len; i++)
        score[g_array_index(filter->hidden, guint32, i)] = RULED_OUT;
    if (gms_profile_is_my_code(tally->profile) && filter->focus == GMS_NONE &&
        filter->nodes <= GMS_GRAPH_DEFAULT_NODES)
        rule_out_leftovers(pruning);
    if (filter->hidden_subtrees->len > 0)
        rule_out_subtrees(pruning);
}

static gboolean is_library_code(const GmsProfile *profile, GmsOwnCode *own, guint32 function)
{
    return gms_profile_module_of(profile, function, NULL) != profile->modules ||
           gms_profile_function_kind(profile, function) != GMS_FUNCTION_CODE ||
           !gms_own_code_has_function(own, function);
}

gboolean gms_pruning_allows_name(const GmsGraphFilter *filter, const GmsProfile *profile,
                                 GmsOwnCode *own, guint32 function)
{
    if (filter->pattern && !gms_function_matches(profile, function, filter->pattern))
        return FALSE;
    for (guint i = 0; i < filter->hide_patterns->len; i++)
        if (gms_function_matches(profile, function, filter->hide_patterns->pdata[i]))
            return FALSE;
    return !filter->hide_libraries || !is_library_code(profile, own, function);
}
