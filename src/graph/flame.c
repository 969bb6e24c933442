#include "graph/flame.h"

#include <stdlib.h>

#include "base/heap.h"
#include "base/sort.h"
#include "graph/flow.h"

/* Frames narrower than this share of the whole are left out. */
#define LEAST_SHARE 1e-5
/* Bounds the work on a huge cycle that is entered in many places. */
#define MOST_ROUTED_MEMBERS 2000000

/* A member of a cycle, on the route from one entry. */
typedef struct {
    guint32 function;
    guint32 first_child, next_sibling;
    double cost; /* with the members that are reached through it */
} Stop;

/* What a frame needs to be unfolded. */
typedef struct {
    guint32 function;
    guint32 stop;   /* GMS_NONE unless it is reached from inside its cycle */
    double portion; /* of its unit's time */
    double cost;
} Branch;

typedef struct {
    const GmsTally *tally;
    GArray *frames;
    GArray *branches; /* by frame */
    GArray *offered;  /* of Branch: the children of the frame being unfolded */
    GArray *heap;
    GArray *stops;
    guint32 *entry_stop; /* by function */
} Builder;

static guint32 route_from(Builder *builder, guint32 entry)
{
    guint32 base = builder->stops->len;

    if (builder->entry_stop[entry] != GMS_NONE || base > MOST_ROUTED_MEMBERS)
        return builder->entry_stop[entry];

    g_autoptr(GArray) route = gms_flow_route(builder->tally, entry);
    for (guint i = 0; i < route->len; i++) {
        guint32 function = g_array_index(route, GmsRouteStep, i).function;
        Stop stop = {function, GMS_NONE, GMS_NONE, builder->tally->functions[function].total_cost};
        g_array_append_val(builder->stops, stop);
    }
    Stop *stops = &g_array_index(builder->stops, Stop, base);
    for (guint i = route->len - 1; i > 0; i--) {
        Stop *parent = &stops[g_array_index(route, GmsRouteStep, i).parent];
        parent->cost += stops[i].cost;
        stops[i].next_sibling = parent->first_child;
        parent->first_child = base + i;
    }
    builder->entry_stop[entry] = base;
    return base;
}

static void offer(Builder *builder, Branch branch)
{
    if (branch.cost > builder->tally->cost * LEAST_SHARE)
        g_array_append_val(builder->offered, branch);
}

static void offer_unit(Builder *builder, guint32 entry, double portion)
{
    offer(builder,
          (Branch){entry, GMS_NONE, portion, portion * gms_flow_unit_cost(builder->tally, entry)});
}

static void offer_roots(Builder *builder)
{
    const GmsTally *tally = builder->tally;

    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 function = tally->active[i];
        if (gms_flow_unit(tally, function) == function)
            offer_unit(builder, gms_flow_entry(tally, function),
                       gms_flow_root_share(tally, function));
    }
}

static void offer_callees(Builder *builder, Branch branch)
{
    const GmsTally *tally = builder->tally;

    GMS_FOR_ARCS_FROM (arc, tally, branch.function)
        offer_unit(builder, tally->profile->arcs[arc].callee,
                   branch.portion * gms_flow_share(tally, arc));

    if (branch.stop == GMS_NONE && tally->functions[branch.function].cycle != GMS_NONE)
        branch.stop = route_from(builder, branch.function);
    if (branch.stop == GMS_NONE)
        return;
    const Stop *stops = &g_array_index(builder->stops, Stop, 0);
    for (guint32 i = stops[branch.stop].first_child; i != GMS_NONE; i = stops[i].next_sibling)
        offer(builder,
              (Branch){stops[i].function, i, branch.portion, branch.portion * stops[i].cost});
}

static int compare_widest_first(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const Branch *)b)->cost, ((const Branch *)a)->cost);
}

static void adopt_offered(Builder *builder, guint32 index)
{
    GmsFlameFrame *parent = &g_array_index(builder->frames, GmsFlameFrame, index);
    guint32 room = GMS_FLAME_MAX_FRAMES - builder->frames->len;
    /* One frame with very many children must leave room for theirs. */
    guint32 count = MIN(builder->offered->len, (room + 3) / 4);
    GmsFlameFrame frame = {.parent = index, .depth = parent->depth + 1, .start = parent->start};

    parent->first_child = builder->frames->len;
    parent->n_children = count;
    g_array_sort(builder->offered, compare_widest_first);
    for (guint32 i = 0; i < count; i++) {
        Branch branch = g_array_index(builder->offered, Branch, i);
        frame.function = branch.function;
        frame.cost = branch.cost;
        frame.self_cost = branch.portion * builder->tally->functions[branch.function].self_cost;
        gms_heap_push(builder->heap, branch.cost, builder->frames->len);
        g_array_append_val(builder->frames, frame);
        g_array_append_val(builder->branches, branch);
        frame.start += frame.cost;
    }
    g_array_set_size(builder->offered, 0);
}

GArray *gms_flame_new(const GmsTally *tally)
{
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(GmsFlameFrame));
    g_autoptr(GArray) branches = g_array_new(FALSE, TRUE, sizeof(Branch));
    g_autoptr(GArray) offered = g_array_new(FALSE, FALSE, sizeof(Branch));
    g_autoptr(GArray) heap = gms_heap_new();
    g_autoptr(GArray) stops = g_array_new(FALSE, FALSE, sizeof(Stop));
    g_autofree guint32 *entry_stop = gms_ids_new(tally->profile->n_functions);
    Builder builder = {tally, frames, branches, offered, heap, stops, entry_stop};
    GmsFlameFrame all = {.function = GMS_NONE, .parent = GMS_NONE, .cost = tally->cost};

    g_array_append_val(frames, all);
    g_array_set_size(branches, 1);
    offer_roots(&builder);
    adopt_offered(&builder, 0);
    while (heap->len > 0 && frames->len < GMS_FLAME_MAX_FRAMES) {
        guint32 index = gms_heap_pop(heap).id;
        offer_callees(&builder, g_array_index(branches, Branch, index));
        adopt_offered(&builder, index);
    }
    return frames;
}
