/* The spine is the tree of the heaviest calls by which each function is reached, from main if main
 * reaches it. It tells a program's phases, and keeps a pruned graph in one piece. */
#include "graph/prune/pruning.h"

#include "base/heap.h"
#include "model/flow.h"

/* A function divides its time if its heaviest callee has less than this part of its callees'. */
#define MOST_UNDIVIDED 0.85
/* What a phase counts for, beside one that is a level nearer to main. */
#define LEVEL_WEIGHT 0.15
/* What a function that only hands its time on counts for, below the first level of phases; and one
 * that takes over the time of a phase. */
#define GO_BETWEEN_WEIGHT 0.3
/* What the upper end of a guessed total counts for, so that a phase is not lost to a bad guess. */
#define RANGE_WEIGHT 0.25

typedef struct {
    const GmsTally *tally;
    GArray *spine, *heap;
    guint8 *is_reached;
    double *heaviest; /* by function: of the calls to it that are in the heap */
} Growth;

static void add_step(Growth *growth, GmsSpineStep step)
{
    const GmsTally *tally = growth->tally;

    growth->is_reached[step.function] = TRUE;
    g_array_append_val(growth->spine, step);
    GMS_FOR_ARCS_FROM (arc, tally, step.function) {
        guint32 callee = tally->profile->arcs[arc].callee;
        double weight = gms_flow_weight(tally, arc) + 1e-12 * tally->arcs[arc].share;

        if (growth->is_reached[callee] || weight < growth->heaviest[callee])
            continue;
        growth->heaviest[callee] = weight;
        gms_heap_push(growth->heap, weight, arc);
    }
}

static void grow_from(Growth *growth, guint32 root)
{
    const GmsTally *tally = growth->tally;

    if (root == GMS_NONE || growth->is_reached[root] || !tally->functions[root].active)
        return;
    add_step(growth, (GmsSpineStep){root, GMS_NONE});
    while (growth->heap->len > 0) {
        GmsArc arc = tally->profile->arcs[gms_heap_pop(growth->heap).id];

        if (!growth->is_reached[arc.callee])
            add_step(growth, (GmsSpineStep){arc.callee, arc.caller});
    }
}

/* A Fortran program that ends in a tail call seems to leave that call to the C main above it. */
static guint32 find_start(const GmsTally *tally)
{
    guint32 start = gms_profile_main_function(tally->profile);

    if (start == GMS_NONE)
        return start;
    GMS_FOR_ARCS_TO (arc, tally, start) {
        guint32 caller = tally->profile->arcs[arc].caller;

        if (tally->functions[caller].total_cost > 2 * tally->functions[start].total_cost &&
            g_str_equal(gms_profile_function_name(tally->profile, caller), "main"))
            return caller;
    }
    return start;
}

GArray *gms_pruning_grow_spine(const GmsTally *tally, const GArray *order)
{
    g_autofree guint8 *is_reached = g_new0(guint8, tally->profile->n_functions);
    g_autofree double *heaviest = g_new0(double, tally->profile->n_functions);
    g_autoptr(GArray) heap = gms_heap_new();
    Growth growth = {tally, g_array_new(FALSE, FALSE, sizeof(GmsSpineStep)), heap, is_reached,
                     heaviest};

    grow_from(&growth, find_start(tally));
    for (guint i = 0; i < order->len; i++)
        grow_from(&growth, g_array_index(order, guint32, i));
    return growth.spine;
}

typedef struct {
    double callees, heaviest; /* the totals of its branches */
    double weight;            /* of its level; 0 where main does not reach */
    gboolean has_box;        /* it, or a function above it that hands it all its time, is a phase */
    gboolean is_below_cycle; /* or in one */
} Branching;

/* Near a cycle nearly everything reaches everything, and a range says nothing. */
static double total_of(const GmsTally *tally, guint32 function, const Branching *above)
{
    const GmsFunctionTally *numbers = &tally->functions[function];

    return above->is_below_cycle || gms_tally_share(tally, numbers->total_range.max) > 0.5
               ? numbers->total_cost
               : MAX(numbers->total_cost, RANGE_WEIGHT * numbers->total_range.max);
}

static gboolean divides(const Branching *branching)
{
    return branching->heaviest < MOST_UNDIVIDED * branching->callees;
}

static Branching *find_branchings(const GmsPruning *pruning)
{
    const GmsTally *tally = pruning->graph->tally;
    const GmsSpineStep *steps = (const GmsSpineStep *)(void *)pruning->spine->data;
    Branching *all = g_new0(Branching, tally->profile->n_functions);

    for (const GmsSpineStep *step = steps; step < steps + pruning->spine->len; step++) {
        if (step->caller != GMS_NONE) {
            double total = tally->functions[step->function].total_cost;

            all[step->caller].callees += total;
            all[step->caller].heaviest = MAX(all[step->caller].heaviest, total);
        }
    }
    return all;
}

void gms_pruning_score_phases(GmsPruning *pruning)
{
    const GmsTally *tally = pruning->graph->tally;
    const GmsSpineStep *steps = (const GmsSpineStep *)(void *)pruning->spine->data;
    g_autofree Branching *all = find_branchings(pruning);

    if (pruning->spine->len == 0)
        return;
    all[steps->function].weight = 1 / LEVEL_WEIGHT;
    for (const GmsSpineStep *step = steps + 1;
         step < steps + pruning->spine->len && step->caller != GMS_NONE; step++) {
        const Branching *above = &all[step->caller];
        Branching *own = &all[step->function];
        /* Its self time is in its score already. */
        double total =
            total_of(tally, step->function, above) - tally->functions[step->function].self_cost;

        own->is_below_cycle =
            above->is_below_cycle || tally->functions[step->function].cycle != GMS_NONE;
        own->weight = above->weight * (divides(above) ? LEVEL_WEIGHT : 1);
        /* A cycle's members pass the same time round and round, so its phases are what it calls. */
        if (tally->functions[step->function].cycle != GMS_NONE) {
            own->weight = above->weight;
            own->heaviest = 0;
            continue;
        }
        /* Asking whose code it is reads its unit, so that is left out where it cannot matter. */
        if (gms_tally_share(tally, total * own->weight) < 0.005 ||
            !gms_own_code_has_function(pruning->own, step->function))
            continue;
        gboolean is_repeat = above->has_box && !divides(above);
        gboolean is_phase = !is_repeat && (divides(own) || (divides(above) && own->weight > 0.99));
        own->has_box = is_phase || is_repeat;
        if (is_phase)
            pruning->score[step->function] += MIN(own->weight, 1) * total;
        else if (divides(own) || divides(above))
            pruning->score[step->function] += GO_BETWEEN_WEIGHT * MIN(own->weight, 1) * total;
    }
}
