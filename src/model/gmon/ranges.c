/* What the arcs prove about totals. A function's total is at least the self time of all that it
 * dominates, and at most that of all that it reaches. A function whose callers are not all known
 * is "stray": any function that calls unknown code may reach it. */
#include "model/gmon/gmon-source.h"

#include "base/dominators.h"
#include "base/reach.h"
#include "model/flow.h"

/* Past this many steps, upper ends come out too high rather than take longer. */
#define MOST_REACH_STEPS 30000000

typedef enum { CALLED, ROOT, STRAY } Origin;

/* The functions, and after them one node for whatever calls them unseen. */
typedef struct {
    const GmsTally *tally;
    guint8 *origins;
    guint32 *first_edge, *targets;
} Graph;

static gboolean has_trait(const GmsTally *tally, guint32 function, GmsFunctionTraits trait)
{
    return (gms_profile_get_whole(tally->profile)->gmon->traits[function] & trait) != 0;
}

static gboolean has_unseen_caller(const GmsTally *tally, guint32 function)
{
    double unexplained = tally->functions[function].calls;
    gboolean is_called = FALSE;

    GMS_FOR_ARCS_TO (arc, tally, function) {
        unexplained -= tally->arcs[arc].calls;
        is_called = TRUE;
    }
    return !is_called || unexplained > tally->scale / 2 ||
           has_trait(tally, function, GMS_TRAIT_HAS_UNKNOWN_CALLERS);
}

/* main, and whatever calls it, is started by the system and by nothing in the program. Without a
 * main, the costliest function that has no caller stands for it. */
static void find_start(Graph *graph)
{
    const GmsTally *tally = graph->tally;
    const GmsProfile *profile = tally->profile;
    guint32 start = gms_profile_main_function(profile);
    gboolean lacks_main =
        start == GMS_NONE && !gms_program_get_info(profile->modules[0].program)->is_library;

    for (guint32 f = 0; lacks_main && f < profile->n_functions; f++)
        if (graph->origins[f] == STRAY &&
            (start == GMS_NONE ||
             tally->functions[f].gprof_cost > tally->functions[start].gprof_cost))
            start = f;
    while (start != GMS_NONE && graph->origins[start] == CALLED &&
           tally->functions[start].cycle == GMS_NONE) {
        guint32 caller = GMS_NONE;

        GMS_FOR_ARCS_TO (arc, tally, start)
            caller = profile->arcs[arc].caller;
        start = caller;
    }
    if (start != GMS_NONE && tally->functions[start].active)
        graph->origins[start] = ROOT;
}

/* A cycle that nothing is seen to enter may have been entered at any member. */
static void open_closed_cycles(Graph *graph)
{
    const GmsTally *tally = graph->tally;
    g_autofree guint8 *is_entered = g_new0(guint8, tally->n_cycles + 1);

    for (guint32 f = 0; f < tally->profile->n_functions; f++) {
        guint32 cycle = tally->functions[f].cycle;

        if (cycle == GMS_NONE)
            continue;
        is_entered[cycle] |= graph->origins[f] != CALLED;
        GMS_FOR_ARCS_TO (arc, tally, f)
            is_entered[cycle] |= !gms_flow_is_in_cycle(tally, arc);
    }
    for (guint32 f = 0; f < tally->profile->n_functions; f++)
        if (tally->functions[f].cycle != GMS_NONE && !is_entered[tally->functions[f].cycle])
            graph->origins[f] = STRAY;
}

static void find_origins(Graph *graph)
{
    const GmsTally *tally = graph->tally;

    for (guint32 f = 0; f < tally->profile->n_functions; f++) {
        if (!tally->functions[f].active || !has_unseen_caller(tally, f))
            continue;
        gboolean stands_alone =
            has_trait(tally, f, GMS_TRAIT_RUN_BY_SYSTEM) ||
            gms_profile_function_kind(tally->profile, f) == GMS_FUNCTION_OVERHEAD;
        graph->origins[f] = stands_alone ? ROOT : STRAY;
    }
    find_start(graph);
    open_closed_cycles(graph);
}

/* For dominators the last node leads to every root. For reach it leads to the strays, and is led
 * to by all that may call them. */
static GmsDigraph link_nodes(Graph *graph, gboolean for_reach)
{
    const GmsTally *tally = graph->tally;
    guint32 unseen = tally->profile->n_functions, count = 0;

    for (guint32 f = 0; f < unseen; f++) {
        graph->first_edge[f] = count;
        GMS_FOR_ARCS_FROM (arc, tally, f)
            graph->targets[count++] = tally->profile->arcs[arc].callee;
        if (for_reach && tally->functions[f].active &&
            !has_trait(tally, f, GMS_TRAIT_CALLS_ONLY_KNOWN))
            graph->targets[count++] = unseen;
    }
    graph->first_edge[unseen] = count;
    for (guint32 f = 0; f < unseen; f++)
        if (graph->origins[f] == STRAY || (graph->origins[f] == ROOT && !for_reach))
            graph->targets[count++] = f;
    graph->first_edge[unseen + 1] = count;
    return (GmsDigraph){unseen + 1, graph->first_edge, graph->targets};
}

static void prove_lower_ends(GmsTally *tally, Graph *graph)
{
    guint32 unseen = tally->profile->n_functions;
    GmsDigraph digraph = link_nodes(graph, FALSE);
    g_autoptr(GmsDominators) dominators = gms_dominators_new(&digraph, unseen);

    for (guint32 f = 0; f < unseen; f++)
        tally->functions[f].dominator = GMS_NONE;
    for (guint32 i = dominators->n_reached; i-- > 1;) {
        guint32 f = dominators->order[i], above = dominators->parent[f];
        GmsFunctionTally *function = &tally->functions[f];

        function->total_range.min += function->self_cost;
        if (above != unseen) {
            function->dominator = above;
            tally->functions[above].total_range.min += function->total_range.min;
        }
        function->has_one_way = TRUE;
        GMS_FOR_ARCS_TO (arc, tally, f) {
            guint32 caller = tally->profile->arcs[arc].caller;

            if (caller != above && !gms_dominates(dominators, f, caller))
                function->has_one_way = FALSE;
        }
    }
}

static void prove_upper_ends(GmsTally *tally, Graph *graph)
{
    GmsDigraph digraph = link_nodes(graph, TRUE);
    g_autofree double *self_costs = g_new0(double, digraph.n_nodes);

    for (guint32 f = 0; f < tally->profile->n_functions; f++)
        self_costs[f] = tally->functions[f].self_cost;

    g_autofree double *reached = gms_sum_reach(&digraph, self_costs, MOST_REACH_STEPS);
    for (guint32 f = 0; f < tally->profile->n_functions; f++) {
        GmsRange *range = &tally->functions[f].total_range;

        range->max = MIN(reached[f], tally->cost);
        /* The two ends were summed in different orders. */
        if (range->max - range->min < 1e-12 * range->max || range->max == 0)
            range->min = range->max;
    }
}

void gms_gmon_prove_ranges(GmsTally *tally)
{
    guint32 count = tally->profile->n_functions;
    g_autofree guint8 *origins = g_new0(guint8, count + 1);
    g_autofree guint32 *first_edge = g_new(guint32, count + 2);
    g_autofree guint32 *targets = g_new(guint32, tally->profile->n_arcs + 2 * (gsize)count + 1);
    Graph graph = {tally, origins, first_edge, targets};

    find_origins(&graph);
    prove_lower_ends(tally, &graph);
    prove_upper_ends(tally, &graph);
}
