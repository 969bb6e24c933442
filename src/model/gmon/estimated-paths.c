/* Hot paths from call counts. A path starts at a function that nothing is known to call, and takes
 * the likeliest way through a cycle. Its cost is the last function's self time, shared among the
 * ways to it by call count. */
#include "model/gmon/gmon-source.h"

#include <string.h>

#include "base/heap.h"
#include "model/flow.h"

/* Paths grow from their last function upward. Since the best way up from every unit is known, each
 * candidate's time is exact when it is queued, and each one that is taken gives a path. */

/* The part of a path from function to its end. */
typedef struct {
    guint32 function;
    guint32 arc;   /* that leads from function into the rest; GMS_NONE at the end */
    guint32 rest;  /* another Tail */
    gboolean ends; /* nothing goes above it */
    double cost;
} Tail;

typedef struct {
    const GmsTally *tally;
    double *best_share; /* by unit: of its likeliest way up */
    GArray *tails;
    GArray *heap;
} Search;

static void find_best_shares(Search *search)
{
    const GmsTally *tally = search->tally;
    g_autoptr(GArray) order = gms_flow_order(tally);

    for (guint i = 0; i < order->len; i++) {
        guint32 function = g_array_index(order, guint32, i), unit = gms_flow_unit(tally, function);
        double *best = &search->best_share[unit];

        /* No path ends in or passes through a unit without time, and most have none. */
        if (gms_flow_unit_cost(tally, function) == 0)
            continue;
        if (unit == function) {
            double root_share = gms_flow_root_share(tally, unit);
            *best = MAX(*best, root_share);
        }
        GMS_FOR_ARCS_TO (arc, tally, function) {
            guint32 above = gms_flow_unit(tally, tally->profile->arcs[arc].caller);
            double share = tally->arcs[arc].entry_share * search->best_share[above];
            *best = MAX(*best, share);
        }
    }
}

static void offer(Search *search, GArray *heap, Tail tail)
{
    double above = tail.ends ? 1 : search->best_share[gms_flow_unit(search->tally, tail.function)];

    if (tail.cost * above > 0) {
        gms_heap_push(heap, tail.cost * above, search->tails->len);
        g_array_append_val(search->tails, tail);
    }
}

/* Returns the best tail that is one step longer, or GMS_NONE, and queues the others. */
static guint32 extend(Search *search, guint32 index)
{
    const GmsTally *tally = search->tally;
    Tail tail = g_array_index(search->tails, Tail, index), whole = tail;
    g_autoptr(GArray) longer = gms_heap_new();
    guint32 count;
    const guint32 *members = gms_flow_members(tally, &tail.function, &count);

    whole.ends = TRUE;
    whole.cost *= gms_flow_root_share(tally, tail.function);
    offer(search, longer, whole);
    for (guint32 i = 0; i < count; i++)
        GMS_FOR_ARCS_TO (arc, tally, members[i])
            offer(search, longer,
                  (Tail){tally->profile->arcs[arc].caller, arc, index, FALSE,
                         tail.cost * tally->arcs[arc].entry_share});

    for (guint i = 1; i < longer->len; i++) {
        GmsHeapItem other = g_array_index(longer, GmsHeapItem, i);
        gms_heap_push(search->heap, other.priority, other.id);
    }
    return longer->len > 0 ? g_array_index(longer, GmsHeapItem, 0).id : GMS_NONE;
}

static void append_way(GArray *functions, const GmsTally *tally, guint32 entry, guint32 member)
{
    if (entry == member) {
        g_array_append_val(functions, member);
        return;
    }

    g_autoptr(GArray) route = gms_flow_route(tally, entry);
    const GmsRouteStep *steps = &g_array_index(route, GmsRouteStep, 0);
    guint32 last = 0, end = functions->len;
    while (steps[last].function != member)
        last++;
    for (guint32 step = last; step != GMS_NONE; step = steps[step].parent)
        end++;
    g_array_set_size(functions, end);
    for (guint32 step = last; step != GMS_NONE; step = steps[step].parent)
        g_array_index(functions, guint32, --end) = steps[step].function;
}

static GmsPath *make_path(const Search *search, const Tail *tail)
{
    const GmsTally *tally = search->tally;
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(guint32));
    double cost = tail->cost;

    append_way(functions, tally, gms_flow_entry(tally, tail->function), tail->function);
    while (tail->arc != GMS_NONE) {
        guint32 entry = tally->profile->arcs[tail->arc].callee;
        tail = &g_array_index(search->tails, Tail, tail->rest);
        append_way(functions, tally, entry, tail->function);
    }

    GmsPath *path = g_malloc(sizeof *path + functions->len * sizeof(guint32));
    path->cost = cost;
    path->length = functions->len;
    memcpy(path->functions, functions->data, functions->len * sizeof(guint32));
    return path;
}

GPtrArray *gms_gmon_find_paths(const GmsTally *tally, guint count)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree double *best_share = g_new0(double, tally->profile->n_functions);
    g_autoptr(GArray) tails = g_array_new(FALSE, FALSE, sizeof(Tail));
    g_autoptr(GArray) heap = gms_heap_new();
    Search search = {tally, best_share, tails, heap};

    find_best_shares(&search);
    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 function = tally->active[i];
        if (tally->functions[function].self_cost == 0)
            break;
        offer(&search, heap,
              (Tail){function, GMS_NONE, GMS_NONE, FALSE, tally->functions[function].self_cost});
    }
    while (paths->len < count && heap->len > 0) {
        guint32 index = gms_heap_pop(heap).id;
        while (index != GMS_NONE && !g_array_index(tails, Tail, index).ends)
            index = extend(&search, index);
        if (index != GMS_NONE)
            g_ptr_array_add(paths, make_path(&search, &g_array_index(tails, Tail, index)));
    }
    return paths;
}
