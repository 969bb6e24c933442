/* Hot paths along the charges of charges.h. A path's cost is its last function's self time, times
 * the share of each charge on the way. */
#include "model/gmon/gmon-source.h"

#include "base/heap.h"
#include "model/gmon/charges.h"

/* Paths grow from their last function upward. Since the best way up from every function is known,
 * each candidate's time is exact when it is queued, and each one that is taken gives a path. */

/* The part of a path from function to its end. */
typedef struct {
    guint32 function; /* GMS_NONE once the path is whole */
    guint32 rest;     /* another Tail, or GMS_NONE at the end */
    double cost;
} Tail;

typedef struct {
    const GmsCharges *charges;
    double *best_share; /* by function: of its likeliest way up */
    GArray *tails;
    GArray *heap;
} Search;

static double best_share_from(const Search *search, guint32 function)
{
    return function == GMS_NONE ? 1 : search->best_share[function];
}

static void find_best_shares(Search *search)
{
    for (guint32 i = search->charges->n_ordered; i-- > 0;) {
        guint32 function = search->charges->order[i];

        GMS_FOR_CHARGES_OF (charge, search->charges, function) {
            double share = charge->share * best_share_from(search, charge->payer);
            search->best_share[function] = MAX(search->best_share[function], share);
        }
    }
}

static const Tail *tail_at(const Search *search, guint32 index)
{
    return &g_array_index(search->tails, Tail, index);
}

static void offer(Search *search, GArray *heap, Tail tail)
{
    double cost = tail.cost * best_share_from(search, tail.function);

    if (cost > 0) {
        gms_heap_push(heap, cost, search->tails->len);
        g_array_append_val(search->tails, tail);
    }
}

/* Returns the best tail that is one step longer, or GMS_NONE, and queues the others. */
static guint32 extend(Search *search, guint32 index)
{
    Tail tail = *tail_at(search, index);
    g_autoptr(GArray) longer = gms_heap_new();

    GMS_FOR_CHARGES_OF (charge, search->charges, tail.function)
        offer(search, longer, (Tail){charge->payer, index, tail.cost * charge->share});
    for (guint i = 1; i < longer->len; i++) {
        GmsHeapItem other = g_array_index(longer, GmsHeapItem, i);
        gms_heap_push(search->heap, other.priority, other.id);
    }
    return longer->len > 0 ? g_array_index(longer, GmsHeapItem, 0).id : GMS_NONE;
}

static GmsPath *make_path(const Search *search, const Tail *whole)
{
    guint32 length = 0;

    for (guint32 at = whole->rest; at != GMS_NONE; at = tail_at(search, at)->rest)
        length++;

    GmsPath *path = g_malloc0(sizeof *path + length * sizeof(guint32));
    path->cost = whole->cost;
    for (guint32 at = whole->rest; at != GMS_NONE; at = tail_at(search, at)->rest)
        path->functions[path->length++] = tail_at(search, at)->function;
    return path;
}

GPtrArray *gms_gmon_find_paths(const GmsTally *tally, guint count)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GmsCharges) charges = gms_charges_new(tally);
    g_autofree double *best_share = g_new0(double, tally->profile->n_functions);
    g_autoptr(GArray) tails = g_array_new(FALSE, FALSE, sizeof(Tail));
    g_autoptr(GArray) heap = gms_heap_new();
    Search search = {charges, best_share, tails, heap};

    find_best_shares(&search);
    for (const guint32 *f = tally->active; f < tally->active + tally->n_active; f++)
        offer(&search, heap, (Tail){*f, GMS_NONE, tally->functions[*f].self_cost});
    while (paths->len < count && heap->len > 0) {
        guint32 index = gms_heap_pop(heap).id;
        while (index != GMS_NONE && tail_at(&search, index)->function != GMS_NONE)
            index = extend(&search, index);
        if (index != GMS_NONE)
            g_ptr_array_add(paths, make_path(&search, tail_at(&search, index)));
    }
    return paths;
}
