#include <math.h>

#include "base/sort.h"
#include "graph/layout/layers.h"

/* Arrows run straight through the layers, where the cards are, and bend only in the gaps. */

#define PORT_INSET 14
#define PORT_SPACING 15

typedef struct {
    double top, bottom;
} Band;

/* Where an edge meets a card. */
typedef struct {
    double toward; /* the x of the next slot */
    double *x;
} Port;

typedef struct {
    GmsLayers *layers;
    const GmsGraph *graph;
    GmsSlot *slots;
    Band *bands;
    GmsRect *boxes;            /* by node, top-down */
    double *upper_x, *lower_x; /* by edge */
} Router;

static GmsPoint turn(const Router *router, GmsPoint point)
{
    return router->graph->filter->left_to_right ? (GmsPoint){point.y, point.x} : point;
}

static void find_bands(Router *router)
{
    const GmsGraph *graph = router->graph;
    guint32 n_layers = router->layers->n_layers;
    g_autofree double *heights = g_new0(double, n_layers);
    g_autofree double *swings = g_new0(double, n_layers);
    double gap = graph->filter->left_to_right ? GMS_SIDEWAYS_GAP : GMS_LAYER_GAP, y = 0;

    for (guint32 i = 0; i < graph->n_clusters; i++)
        if (!graph->clusters[i].collapsed && !graph->filter->left_to_right)
            gap = GMS_LAYER_GAP + GMS_FENCE_MARGIN + GMS_FENCE_TITLE;
    for (guint32 i = 0; i < graph->n_nodes; i++)
        heights[router->slots[i].layer] =
            MAX(heights[router->slots[i].layer], router->slots[i].height);
    for (guint32 i = 0; i < graph->n_edges; i++) {
        const GmsChain *chain = &router->layers->chains[i];
        for (guint32 step = 0; step <= chain->n_lanes; step++) {
            const GmsSlot *from = &router->slots[gms_chain_slot(chain, step)];
            const GmsSlot *to = &router->slots[gms_chain_slot(chain, step + 1)];
            swings[from->layer] = fmax(swings[from->layer], fabs(to->centre.x - from->centre.x));
        }
    }
    for (guint32 layer = 0; layer < n_layers; layer++) {
        router->bands[layer] = (Band){y, y + heights[layer]};
        /* Arrows that swing far need more room to stay apart. */
        y += heights[layer] + gap + round(CLAMP((swings[layer] - 200) / 18, 0, 110));
    }
}

static void place_cards(Router *router)
{
    for (guint32 i = 0; i < router->graph->n_nodes; i++) {
        GmsCard *card = &router->layers->layout->cards[i];
        Band band = router->bands[card->layer];
        GmsPoint centre =
            turn(router, (GmsPoint){router->slots[i].centre.x, (band.top + band.bottom) / 2});
        card->box.x = round(centre.x - (card->box.width + card->loop_width) / 2);
        card->box.y = round(centre.y - card->box.height / 2);

        GmsPoint corner = turn(router, (GmsPoint){card->box.x, card->box.y});
        GmsPoint size = turn(router, (GmsPoint){card->box.width, card->box.height});
        router->boxes[i] = (GmsRect){corner.x, corner.y, size.x, size.y};
        router->slots[i].centre = gms_rect_centre(router->boxes[i]);
    }
}

static int compare_ports(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const Port *)a)->toward, ((const Port *)b)->toward);
}

/* Ports keep the order of where their edges go, and lean that way. */
static void spread_ports(GArray *array, GmsRect box)
{
    Port *ports = (Port *)array->data;
    double centre = box.x + box.width / 2, reach = box.width / 2 - MIN(PORT_INSET, box.width / 5);
    double spacing = MIN(PORT_SPACING, 2 * reach / array->len), shift = 0;

    g_array_sort(array, compare_ports);
    for (guint i = 0; i < array->len; i++) {
        double offset = ports[i].toward - centre;
        double lean = fabs(offset) < 0.7 * reach ? offset : copysign(0.7 * reach, offset);
        if (array->len == 1 && fabs(offset) >= 0.7 * reach)
            lean /= 3;
        *ports[i].x = i > 0 ? MAX(centre + lean, *ports[i - 1].x + spacing) : centre + lean;
        shift += (*ports[i].x - centre - lean) / array->len;
    }
    double limit = centre + reach;
    for (guint i = array->len; i-- > 0;) {
        double least = centre - reach + i * spacing;
        *ports[i].x = CLAMP(*ports[i].x - shift, least, limit);
        limit = *ports[i].x - spacing;
    }
}

/* Of the slot that follows one end of an edge. */
static double next_x(const Router *router, guint32 edge, gboolean upper_end)
{
    const GmsChain *chain = &router->layers->chains[edge];

    return router->slots[gms_chain_slot(chain, upper_end ? 1 : chain->n_lanes)].centre.x;
}

static void place_ports(Router *router, gboolean upper_ends)
{
    g_autoptr(GArray) ports = g_array_new(FALSE, FALSE, sizeof(Port));

    for (guint32 node = 0; node < router->graph->n_nodes; node++) {
        for (guint32 i = 0; i < router->graph->n_edges; i++) {
            const GmsChain *chain = &router->layers->chains[i];
            if (node != (upper_ends ? chain->upper : chain->lower) ||
                (upper_ends && chain->trunk != i))
                continue;
            Port port = {next_x(router, i, upper_ends),
                         upper_ends ? &router->upper_x[i] : &router->lower_x[i]};
            if (!upper_ends && chain->n_lanes == 0)
                port.toward = router->upper_x[i];
            g_array_append_val(ports, port);
        }
        spread_ports(ports, router->boxes[node]);
        g_array_set_size(ports, 0);
    }
}

/* Goes on to a point, leaving and arriving straight down. It turns early if lateness is negative.
 */
static void bend_to(GArray *points, double x, double y, double lateness)
{
    GmsPoint *last = &g_array_index(points, GmsPoint, points->len - 1), from = *last;
    double drop = y - from.y, swing = MIN(fabs(x - from.x) / (2 * drop), 1);
    double pull = 0.5 + 0.25 * swing, skew = 0.7 * swing * lateness;
    GmsPoint piece[] = {
        {from.x, from.y + drop * (pull + skew)}, {x, y - drop * (pull - skew)}, {x, y}};

    if (drop <= 0)
        return;
    if (points->len > 3 && fabs(x - from.x) < 0.01 && fabs(x - last[-3].x) < 0.01) {
        /* A straight piece grows, and keeps its middle at t = 0.5. */
        for (int i = 1; i <= 3; i++)
            last[i - 3].y = last[-3].y + (y - last[-3].y) * i / 3;
    } else {
        g_array_append_vals(points, piece, G_N_ELEMENTS(piece));
    }
}

/* Where an edge lies among those that fan out to the same side from one of its ends: from nearly -1
 * for the innermost to nearly 1 for the outermost. Turning at different heights keeps them apart.
 */
static double place_in_fan(const Router *router, guint32 index, gboolean upper_end)
{
    const GmsChain *chains = router->layers->chains;
    guint32 node = upper_end ? chains[index].upper : chains[index].lower;
    double centre = router->slots[node].centre.x, outward = 0, count = 1;
    double own = next_x(router, index, upper_end) - centre;

    for (guint32 i = 0; i < router->graph->n_edges; i++) {
        if (i == index || node != (upper_end ? chains[i].upper : chains[i].lower) ||
            (upper_end && chains[i].trunk != i))
            continue;
        double other = next_x(router, i, upper_end) - centre;
        if (other * own > 0 && fabs(other) > router->boxes[node].width / 2) {
            outward += fabs(own) > fabs(other) ? 1 : -1;
            count++;
        }
    }
    return outward / count;
}

/* How far a pile of cards reaches toward the next layer, where it would hide an arrow's head. */
static double pile_depth(const Router *router, guint32 node)
{
    const GmsGraph *graph = router->graph;

    return graph->nodes[node].kind == GMS_NODE_FUNCTION || graph->filter->left_to_right
               ? 0
               : GMS_PILE_DEPTH;
}

static void route_edge(Router *router, guint32 index)
{
    const GmsChain *chain = &router->layers->chains[index];
    GmsArrow *arrow = &router->layers->layout->arrows[index];
    GmsRect upper = router->boxes[chain->upper], lower = router->boxes[chain->lower];
    gboolean upward = router->graph->edges[index].from != chain->upper;
    double head = 5.5 + 0.65 * arrow->width, x = router->upper_x[chain->trunk];
    /* A wide arrow that bent right up to its head would seem to meet it askew. */
    double neck = 0.6 * arrow->width;
    Band upper_band = router->bands[router->slots[chain->upper].layer];
    Band lower_band = router->bands[router->slots[chain->lower].layer];
    GmsPoint start = {x, upper.y + upper.height +
                             (upward ? pile_depth(router, chain->upper) + head : 0)};
    double leaving = -place_in_fan(router, chain->trunk, TRUE);
    double arriving = place_in_fan(router, index, FALSE) + (chain->n_lanes == 0 ? leaving : 0);
    GArray *points = g_array_new(FALSE, FALSE, sizeof(GmsPoint));

    g_array_append_val(points, start);
    bend_to(points, x, MAX(start.y + (upward ? neck : 0), upper_band.bottom), 0);
    for (guint32 step = 1; step <= chain->n_lanes; step++) {
        const GmsSlot *lane = &router->slots[gms_chain_slot(chain, step)];
        x = fabs(lane->centre.x - x) < 3 ? x : lane->centre.x;
        bend_to(points, x, router->bands[lane->layer].top, step == 1 ? leaving : 0);
        bend_to(points, x, router->bands[lane->layer].bottom, 0);
    }
    if (chain->trunk != index) {
        /* It gets a piece of its own even if it goes on straight. */
        GmsPoint fork = g_array_index(points, GmsPoint, points->len - 1);
        arrow->n_shared = points->len - 1;
        g_array_append_vals(points, ((GmsPoint[]){fork, fork, fork}), 3);
    }
    GmsPoint end = {router->lower_x[index], lower.y - (upward ? 0 : head)};
    bend_to(points, end.x, MIN(end.y - (upward ? 0 : neck), lower_band.top),
            CLAMP(arriving, -0.8, 0.8));
    bend_to(points, end.x, end.y, 0);

    GmsPoint base = upward ? start : end;
    double sign = upward ? -1 : 1, half = 3 + 0.6 * arrow->width;
    arrow->head[0] = turn(router, (GmsPoint){base.x - half, base.y - sign});
    arrow->head[1] = turn(router, (GmsPoint){base.x, base.y + sign * (head - 1)});
    arrow->head[2] = turn(router, (GmsPoint){base.x + half, base.y - sign});
    arrow->n_points = points->len;
    arrow->points = g_new(GmsPoint, points->len);
    for (guint i = 0; i < points->len; i++)
        arrow->points[upward ? points->len - 1 - i : i] =
            turn(router, g_array_index(points, GmsPoint, i));
    g_array_unref(points);
}

void gms_layers_route(GmsLayers *layers)
{
    const GmsGraph *graph = layers->layout->graph;
    g_autofree Band *bands = g_new0(Band, layers->n_layers);
    g_autofree GmsRect *boxes = g_new0(GmsRect, graph->n_nodes);
    g_autofree double *upper_x = g_new0(double, graph->n_edges);
    g_autofree double *lower_x = g_new0(double, graph->n_edges);
    Router router = {layers, graph, (GmsSlot *)layers->slots->data, bands, boxes, upper_x, lower_x};

    find_bands(&router);
    place_cards(&router);
    place_ports(&router, TRUE);
    place_ports(&router, FALSE);
    for (guint32 i = 0; i < graph->n_edges; i++)
        route_edge(&router, i);
}
