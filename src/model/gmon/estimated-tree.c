/* The call graph unfolded into a tree, taking every call of a function to cost the same. In a
 * branch, portion is its part of the time of its cycle or lone function, and state is its
 * RouteNode, or GMS_NONE unless it is reached from inside its cycle. */
#include "model/gmon/gmon-source.h"

#include "model/flow.h"

/* Bounds the work on a huge cycle that is entered in many places. */
#define MOST_ROUTED_MEMBERS 2000000

/* A member of a cycle, on the route from one entry. */
typedef struct {
    guint32 function;
    guint32 first_child, next_sibling;
    double cost; /* with the members that are reached through it */
} RouteNode;

typedef struct {
    const GmsTally *tally;
    GArray *routes;          /* of RouteNode */
    guint32 *route_of_entry; /* by function */
} Builder;

static guint32 route_from(Builder *builder, guint32 entry)
{
    guint32 base = builder->routes->len;

    if (builder->route_of_entry[entry] != GMS_NONE || base > MOST_ROUTED_MEMBERS)
        return builder->route_of_entry[entry];

    g_autoptr(GArray) route = gms_flow_route(builder->tally, entry);
    for (guint i = 0; i < route->len; i++) {
        guint32 function = g_array_index(route, GmsRouteStep, i).function;
        RouteNode node = {function, GMS_NONE, GMS_NONE,
                          builder->tally->functions[function].total_cost};
        g_array_append_val(builder->routes, node);
    }
    RouteNode *nodes = &g_array_index(builder->routes, RouteNode, base);
    for (guint i = route->len - 1; i > 0; i--) {
        RouteNode *parent = &nodes[g_array_index(route, GmsRouteStep, i).parent];
        parent->cost += nodes[i].cost;
        nodes[i].next_sibling = parent->first_child;
        parent->first_child = base + i;
    }
    builder->route_of_entry[entry] = base;
    return base;
}

static void add_callee(GArray *branches, const GmsTally *tally, guint32 function, guint32 state,
                       double portion, double cost)
{
    GmsBranch branch = {function,       NULL,
                        portion * cost, portion * tally->functions[function].self_cost,
                        state,          portion};

    g_array_append_val(branches, branch);
}

static void add_unit(GArray *branches, const GmsTally *tally, guint32 entry, double portion)
{
    add_callee(branches, tally, entry, GMS_NONE, portion, gms_flow_unit_cost(tally, entry));
}

static void list_callees(const GmsBranch *parent, GArray *branches, gpointer data)
{
    Builder *builder = data;
    const GmsTally *tally = builder->tally;

    if (!parent) {
        for (const guint32 *f = tally->active; f < tally->active + tally->n_active; f++)
            if (gms_flow_unit(tally, *f) == *f)
                add_unit(branches, tally, gms_flow_entry(tally, *f),
                         gms_flow_root_share(tally, *f));
        return;
    }
    GMS_FOR_ARCS_FROM (arc, tally, parent->function)
        add_unit(branches, tally, tally->profile->arcs[arc].callee,
                 parent->portion * tally->arcs[arc].entry_share);

    guint32 route = parent->state;
    if (route == GMS_NONE && tally->functions[parent->function].cycle != GMS_NONE)
        route = route_from(builder, parent->function);
    if (route == GMS_NONE)
        return;
    const RouteNode *nodes = &g_array_index(builder->routes, RouteNode, 0);
    for (guint32 i = nodes[route].first_child; i != GMS_NONE; i = nodes[i].next_sibling)
        add_callee(branches, tally, nodes[i].function, i, parent->portion, nodes[i].cost);
}

/* The callers of a cycle's member are taken to be those of the whole cycle. */
static void list_callers(const GmsBranch *parent, GArray *branches, gpointer data)
{
    const GmsTally *tally = ((const Builder *)data)->tally;
    guint32 count = tally->n_active;
    const guint32 *functions =
        parent ? gms_flow_members(tally, &parent->function, &count) : tally->active;

    for (guint32 i = 0; i < count; i++) {
        double cost = tally->functions[functions[i]].self_cost;

        if (!parent) {
            g_array_append_val(branches,
                               ((GmsBranch){functions[i], .cost = cost, .self_cost = cost}));
            continue;
        }
        GMS_FOR_ARCS_TO (arc, tally, functions[i])
            g_array_append_val(branches,
                               ((GmsBranch){tally->profile->arcs[arc].caller,
                                            .cost = parent->cost * tally->arcs[arc].entry_share}));
    }
}

GArray *gms_gmon_make_call_tree(const GmsTally *tally, GmsTreeFlags flags)
{
    g_autoptr(GArray) routes = g_array_new(FALSE, FALSE, sizeof(RouteNode));
    g_autofree guint32 *route_of_entry = gms_ids_new(tally->profile->n_functions);

    return gms_call_tree_unfold(tally, flags & GMS_TREE_BOTTOM_UP ? list_callers : list_callees,
                                &(Builder){tally, routes, route_of_entry});
}
