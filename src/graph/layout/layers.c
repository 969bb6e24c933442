#include "graph/layout/layers.h"

#include <math.h>
#include <string.h>

#include "base/heap.h"
#include "model/flow.h"

/* dot would make a layer as wide as there are callees, and break cycles where it happens to meet
 * them. Choosing the layers here keeps the graph near the shape of a pane, with main on top. */

#define NODE_SPACING 10

/* The edges that have been given a direction, as lists by upper node. */
typedef struct {
    GmsLayers *layers;
    guint32 *first, *next;
} Downward;

guint32 gms_chain_slot(const GmsChain *chain, guint32 step)
{
    if (step == 0)
        return chain->upper;
    return step > chain->n_lanes ? chain->lower : chain->first_lane + step - 1;
}

long gms_layers_weigh_step(const GmsLayers *layers, guint32 edge, guint32 step)
{
    const GmsGraph *graph = layers->layout->graph;
    long weight =
        graph->edges[edge].lit ? 12 : 1 + lround(6 * gms_edge_strength(graph, &graph->edges[edge]));

    return weight * (step > 0 && step < layers->chains[edge].n_lanes ? 4 : 1);
}

static gboolean is_above(const Downward *down, guint32 upper, guint32 lower)
{
    guint32 n_nodes = down->layers->layout->graph->n_nodes, count = 1;
    g_autofree guint32 *stack = g_new(guint32, n_nodes);
    g_autofree guint8 *seen = g_new0(guint8, n_nodes);

    stack[0] = upper;
    seen[upper] = TRUE;
    while (count > 0 && !seen[lower]) {
        for (guint32 i = down->first[stack[--count]]; i != GMS_NONE; i = down->next[i]) {
            guint32 node = down->layers->chains[i].lower;
            if (!seen[node])
                stack[count++] = node;
            seen[node] = TRUE;
        }
    }
    return seen[lower];
}

/* An edge points down unless that would close a ring; the lit ones choose first, then those on the
 * spine, then the forward ones. */
static void direct_edges(Downward *down)
{
    const GmsGraph *graph = down->layers->layout->graph;

    for (guint turn = 0; turn < 4; turn++) {
        for (guint32 i = 0; i < graph->n_edges; i++) {
            const GmsEdge *edge = &graph->edges[i];
            GmsChain *chain = &down->layers->chains[i];
            if (turn != (edge->lit ? 0 : edge->on_spine ? 1 : edge->backward ? 3 : 2))
                continue;
            gboolean upward = is_above(down, edge->to, edge->from);
            chain->upper = upward ? edge->to : edge->from;
            chain->lower = upward ? edge->from : edge->to;
            down->next[i] = down->first[chain->upper];
            down->first[chain->upper] = i;
        }
    }
}

static guint32 widest_layer(const GmsGraph *graph)
{
    double root = sqrt(graph->n_nodes);

    return MAX(graph->filter->row_length,
               lround(root * (graph->filter->left_to_right ? 1.9 : 1.25)));
}

/* Nodes with callees take their places first, so that it is leaves that a full layer pushes down.
 */
static double urgency(const Downward *down, guint32 node, guint32 layer)
{
    return down->first[node] != GMS_NONE ? -(double)layer : -(double)G_MAXUINT32;
}

static void assign_layers(Downward *down)
{
    GmsLayers *layers = down->layers;
    const GmsGraph *graph = layers->layout->graph;
    GmsCard *cards = layers->layout->cards;
    g_autofree guint32 *waiting = g_new0(guint32, graph->n_nodes);
    g_autofree guint32 *filled = g_new0(guint32, graph->n_nodes + 1);
    g_autoptr(GArray) ready = gms_heap_new();

    for (guint32 i = 0; i < graph->n_edges; i++)
        waiting[layers->chains[i].lower]++;
    for (guint32 node = 0; node < graph->n_nodes; node++)
        if (waiting[node] == 0)
            gms_heap_push(
                ready, down->first[node] == GMS_NONE ? -G_MAXDOUBLE : urgency(down, node, 0), node);
    while (ready->len > 0) {
        GmsHeapItem next = gms_heap_pop(ready);
        guint32 node = next.id;
        /* Nodes with no edges fill the gaps at the bottom, and leave the top to main. */
        if (next.priority == -G_MAXDOUBLE && layers->n_layers > 0)
            cards[node].layer = layers->n_layers - 1;
        while (filled[cards[node].layer] >= widest_layer(graph))
            cards[node].layer++;
        filled[cards[node].layer]++;
        layers->n_layers = MAX(layers->n_layers, cards[node].layer + 1);
        for (guint32 i = down->first[node]; i != GMS_NONE; i = down->next[i]) {
            guint32 lower = layers->chains[i].lower;
            cards[lower].layer = MAX(cards[lower].layer, cards[node].layer + 1);
            if (--waiting[lower] == 0)
                gms_heap_push(ready, urgency(down, lower, cards[lower].layer), lower);
        }
    }
}

static void add_node_slots(GmsLayers *layers)
{
    const GmsGraph *graph = layers->layout->graph;

    for (guint32 i = 0; i < graph->n_nodes; i++) {
        const GmsCard *card = &layers->layout->cards[i];
        double width = card->box.width + card->loop_width;
        GmsSlot slot = {
            .layer = card->layer,
            .cluster =
                graph->nodes[i].kind == GMS_NODE_CLUSTER ? GMS_NONE : graph->nodes[i].cluster,
            .width =
                (graph->filter->left_to_right ? card->box.height + 2 * card->loop_height : width) +
                NODE_SPACING,
            .height = graph->filter->left_to_right ? width : card->box.height,
        };
        g_array_append_val(layers->slots, slot);
    }
}

static gboolean may_share_lanes(const GmsLayers *layers, guint32 index)
{
    const GmsGraph *graph = layers->layout->graph;
    const GmsEdge *edge = &graph->edges[index];

    return edge->kind == GMS_EDGE_INDIRECT && !edge->lit && layers->chains[index].n_lanes > 0 &&
           edge->from == layers->chains[index].upper &&
           graph->nodes[edge->from].cluster == GMS_NONE && gms_edge_strength(graph, edge) < 0.2;
}

/* Thin dashed edges from one node run down together, and branch off the longest of them. */
static void find_trunks(GmsLayers *layers)
{
    const GmsLayout *layout = layers->layout;
    GmsChain *chains = layers->chains;
    g_autofree guint32 *longest = gms_ids_new(layout->graph->n_nodes);

    for (guint32 i = 0; i < layout->graph->n_edges; i++) {
        guint32 *trunk = &longest[chains[i].upper];
        chains[i].n_lanes =
            layout->cards[chains[i].lower].layer - layout->cards[chains[i].upper].layer - 1;
        if (may_share_lanes(layers, i) &&
            (*trunk == GMS_NONE || chains[i].n_lanes > chains[*trunk].n_lanes))
            *trunk = i;
    }
    for (guint32 i = 0; i < layout->graph->n_edges; i++)
        chains[i].trunk = may_share_lanes(layers, i) ? longest[chains[i].upper] : i;
}

static void add_lanes(GmsLayers *layers, guint32 edge)
{
    GmsChain *chain = &layers->chains[edge];
    GmsSlot upper = g_array_index(layers->slots, GmsSlot, chain->upper);
    GmsSlot lower = g_array_index(layers->slots, GmsSlot, chain->lower);
    GmsSlot lane = {.cluster = upper.cluster == lower.cluster ? upper.cluster : GMS_NONE,
                    .width = layers->layout->arrows[edge].width + 1,
                    .height = 1};

    chain->first_lane = layers->slots->len;

    for (lane.layer = upper.layer + 1; lane.layer < lower.layer; lane.layer++)
        g_array_append_val(layers->slots, lane);
}

GmsLayers *gms_layers_new(GmsLayout *layout)
{
    const GmsGraph *graph = layout->graph;
    GmsLayers *layers = g_new0(GmsLayers, 1);
    g_autofree guint32 *first = gms_ids_new(graph->n_nodes);
    g_autofree guint32 *next = gms_ids_new(graph->n_edges);
    Downward down = {layers, first, next};

    layers->layout = layout;
    layers->slots = g_array_new(FALSE, FALSE, sizeof(GmsSlot));
    layers->chains = g_new0(GmsChain, graph->n_edges + 1);
    direct_edges(&down);
    assign_layers(&down);
    add_node_slots(layers);
    find_trunks(layers);
    for (guint32 i = 0; i < graph->n_edges; i++)
        if (layers->chains[i].trunk == i)
            add_lanes(layers, i);
    for (guint32 i = 0; i < graph->n_edges; i++)
        layers->chains[i].first_lane = layers->chains[layers->chains[i].trunk].first_lane;
    return layers;
}

void gms_layers_free(GmsLayers *layers)
{
    g_array_unref(layers->slots);
    g_free(layers->chains);
    g_free(layers);
}
