#include "graph/layout/layout.h"

#include <math.h>

#include "graph/layout/layers.h"

#define NARROWEST_CARD 96
#define NARROWEST_SIZED_CARD 160
#define NARROWEST_NAME 40
#define WIDEST_NAME 200
#define WIDEST_SIDEWAYS_NAME 280
#define WIDEST_REMARK 130
#define REMARK_GAP 5
#define LOOP_RADIUS 16
#define MOST_SLOTS_FOR_DOT 1200

static double measure(GmsFonts *fonts, GmsFont font, const char *text, double padding)
{
    return *text ? gms_fonts_measure(fonts, font, text) + padding : 0;
}

/* What the remark and the figure take of a card's first line. */
static double beside_name(const GmsCard *card, GmsFonts *fonts)
{
    return (card->figure_width > 0 ? card->figure_width + 10 : 0) +
           (card->remark ? measure(fonts, GMS_FONT_DETAIL, card->remark, REMARK_GAP) : 0);
}

/* Fills in all but the name, and makes the box just wide enough for that. */
static void write_card(GmsCard *card, const GmsGraph *graph, const GmsNode *node, GmsFonts *fonts)
{
    card->text = gms_node_text(graph, node);
    card->remark =
        node->remark ? gms_fonts_fit(fonts, GMS_FONT_DETAIL, node->remark, WIDEST_REMARK) : NULL;
    card->figure_width = measure(fonts, card->text.is_noise ? GMS_FONT_DETAIL : GMS_FONT_NAME,
                                 card->text.figure.text, 0);
    card->tag_width = measure(fonts, GMS_FONT_TAG, card->text.tag.text, 12);

    double times = measure(fonts, GMS_FONT_DETAIL, card->text.times,
                           card->tag_width > 0 ? card->tag_width + 8 : 0);
    double width = fmax(fmax(times, measure(fonts, GMS_FONT_DETAIL, card->text.spread, 0)),
                        beside_name(card, fonts) + NARROWEST_NAME);
    card->box.width = ceil(MAX(width + 2 * GMS_CARD_PADDING, NARROWEST_CARD));
    card->box.height = GMS_CARD_HEIGHT + (node->spread ? GMS_CARD_LINE : 0);

    if (node->kind == GMS_NODE_FUNCTION && node->recursive_calls > 0) {
        card->loop = gms_calls_text(node->recursive_calls);
        if (graph->filter->left_to_right)
            card->loop_height = LOOP_RADIUS;
        else
            card->loop_width = measure(fonts, GMS_FONT_COUNT, card->loop.text, LOOP_RADIUS + 6);
    }
}

static void widen_for_name(GmsCard *card, const GmsNode *node, GmsFonts *fonts, double widest)
{
    g_autofree char *name = gms_fonts_fit(fonts, GMS_FONT_NAME, node->label, widest);
    double width = measure(fonts, GMS_FONT_NAME, name, beside_name(card, fonts) + 0.5);

    card->box.width = fmax(card->box.width, ceil(width + 2 * GMS_CARD_PADDING));
}

static void fit_name(GmsCard *card, const GmsNode *node, GmsFonts *fonts)
{
    double room = card->box.width - 2 * GMS_CARD_PADDING;

    g_free(card->name);
    g_free(card->far_name);
    card->name = gms_fonts_fit(fonts, GMS_FONT_NAME, node->label, room - beside_name(card, fonts));
    card->remark_offset = measure(fonts, GMS_FONT_NAME, card->name, REMARK_GAP);
    card->far_name = gms_fonts_fit(fonts, GMS_FONT_FAR, node->label, room + GMS_CARD_PADDING);
    card->far_width = measure(fonts, GMS_FONT_FAR, card->far_name, 0);
}

/* Boxes whose names were cut to the same text get the room for their whole labels. */
static void widen_look_alikes(GmsLayout *layout, GmsFonts *fonts)
{
    const GmsGraph *graph = layout->graph;
    g_autoptr(GHashTable) first_cards = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree guint8 *is_alike = g_new0(guint8, graph->n_nodes);

    for (guint32 i = 0; i < graph->n_nodes; i++) {
        const GmsCard *other = g_hash_table_lookup(first_cards, layout->cards[i].name);

        if (!other)
            g_hash_table_insert(first_cards, layout->cards[i].name, &layout->cards[i]);
        else if (g_strcmp0(other->remark, layout->cards[i].remark) == 0)
            is_alike[i] = is_alike[other - layout->cards] = TRUE;
    }
    for (guint32 i = 0; i < graph->n_nodes; i++) {
        if (!is_alike[i])
            continue;
        widen_for_name(&layout->cards[i], &graph->nodes[i], fonts, G_MAXDOUBLE);
        fit_name(&layout->cards[i], &graph->nodes[i], fonts);
    }
}

static void size_cards(GmsLayout *layout, GmsFonts *fonts)
{
    const GmsGraph *graph = layout->graph;
    /* Sized boxes all start from one width, so that only time tells them apart. */
    double base_width = NARROWEST_SIZED_CARD;

    for (guint32 i = 0; i < graph->n_nodes; i++) {
        write_card(&layout->cards[i], graph, &graph->nodes[i], fonts);
        base_width = MAX(base_width, layout->cards[i].box.width);
    }
    for (guint32 i = 0; i < graph->n_nodes; i++) {
        const GmsNode *node = &graph->nodes[i];
        GmsCard *card = &layout->cards[i];

        if (graph->filter->sized_boxes) {
            card->box.width =
                base_width + round(260 * gms_tally_share(graph->tally, node->total_cost));
            card->box.height += round(160 * gms_tally_share(graph->tally, node->self_cost));
        } else {
            widen_for_name(card, node, fonts,
                           graph->filter->left_to_right ? WIDEST_SIDEWAYS_NAME : WIDEST_NAME);
        }
        fit_name(card, node, fonts);
    }
}

GmsRect gms_card_bounds(const GmsCard *card)
{
    GmsRect bounds = card->box;

    bounds.width += card->loop_width;
    bounds.y -= card->loop_height;
    bounds.height += card->loop_height;
    return bounds;
}

/* In a left-to-right graph, the boxes of a column take the width of its widest. */
static void even_out_columns(GmsLayout *layout, guint32 n_layers, GmsFonts *fonts)
{
    const GmsGraph *graph = layout->graph;
    g_autofree double *widths = g_new0(double, n_layers);

    if (!graph->filter->left_to_right || graph->filter->sized_boxes)
        return;
    for (const GmsCard *card = layout->cards; card < layout->cards + graph->n_nodes; card++)
        widths[card->layer] = MAX(widths[card->layer], card->box.width);
    for (guint32 i = 0; i < graph->n_nodes; i++) {
        layout->cards[i].box.width = widths[layout->cards[i].layer];
        fit_name(&layout->cards[i], &graph->nodes[i], fonts);
    }
}

static void place_fence(GmsLayout *layout, guint32 cluster, GmsFonts *fonts)
{
    const GmsGraph *graph = layout->graph;
    GmsRect box = {0};

    for (guint32 i = 0; i < graph->n_nodes; i++) {
        if (graph->nodes[i].cluster == cluster) {
            GmsRect card = gms_card_bounds(&layout->cards[i]);
            box = box.width > 0 ? gms_rect_union(box, card) : card;
        }
    }
    layout->fences[cluster].name =
        gms_fonts_fit(fonts, GMS_FONT_DETAIL, graph->clusters[cluster].label, box.width);
    layout->fences[cluster].name_width =
        measure(fonts, GMS_FONT_DETAIL, layout->fences[cluster].name, 0);
    box = gms_rect_grow(box, GMS_FENCE_MARGIN);
    box.y -= GMS_FENCE_TITLE - 4;
    box.height += GMS_FENCE_TITLE - 4;
    layout->fences[cluster].box = box;
}

static void find_bounds(GmsLayout *layout)
{
    const GmsGraph *graph = layout->graph;
    GmsRect bounds = layout->cards[0].box;

    for (guint32 i = 0; i < graph->n_nodes; i++)
        bounds = gms_rect_union(bounds, gms_card_bounds(&layout->cards[i]));
    for (guint32 i = 0; i < graph->n_edges; i++) {
        const GmsArrow *arrow = &layout->arrows[i];
        bounds = gms_rect_union(bounds, gms_rect_of_points(arrow->points, arrow->n_points));
        if (*arrow->text.text)
            bounds = gms_rect_union(bounds, arrow->label);
    }
    for (guint32 i = 0; i < graph->n_clusters; i++)
        if (layout->fences[i].name)
            bounds = gms_rect_union(bounds, layout->fences[i].box);
    layout->bounds = gms_rect_grow(bounds, GMS_LAYOUT_MARGIN);
}

/* A layout in which the cards and arrows have their sizes, but no places. */
static GmsLayout *begin_layout(GmsGraph *graph, GmsFonts *fonts)
{
    GmsLayout *layout = g_atomic_rc_box_new0(GmsLayout);

    layout->graph = graph;
    layout->cards = g_new0(GmsCard, graph->n_nodes);
    layout->arrows = g_new0(GmsArrow, graph->n_edges);
    layout->fences = g_new0(GmsFence, graph->n_clusters);
    size_cards(layout, fonts);
    widen_look_alikes(layout, fonts);
    for (guint32 i = 0; i < graph->n_edges; i++)
        layout->arrows[i].width = fmax(1.2 + 5.8 * gms_edge_strength(graph, &graph->edges[i]),
                                       graph->edges[i].lit ? 3 : 0);
    return layout;
}

GmsLayout *gms_layout_new(GmsGraph *graph, double time_limit, GCancellable *cancellable,
                          GError **error)
{
    g_autoptr(GmsFonts) fonts = gms_fonts_new();
    g_autoptr(GmsLayout) layout = begin_layout(graph, fonts);

    if (graph->n_nodes == 0)
        return g_steal_pointer(&layout);

    g_autoptr(GmsLayers) layers = gms_layers_new(layout);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    if (layers->slots->len > MOST_SLOTS_FOR_DOT && graph->n_clusters == 0)
        gms_layers_sweep(layers);
    else if (!gms_layers_place(layers, time_limit, cancellable, error))
        return NULL;
    even_out_columns(layout, layers->n_layers, fonts);
    gms_layers_route(layers);
    for (guint32 i = 0; i < graph->n_clusters; i++)
        if (!graph->clusters[i].collapsed)
            place_fence(layout, i, fonts);
    gms_layout_place_labels(layout, fonts);
    find_bounds(layout);
    return g_steal_pointer(&layout);
}

GmsLayout *gms_layout_ref(GmsLayout *layout)
{
    return g_atomic_rc_box_acquire(layout);
}

static void clear_all_but_graph(gpointer data)
{
    GmsLayout *layout = data;

    for (guint32 i = 0; i < layout->graph->n_nodes; i++) {
        g_free(layout->cards[i].name);
        g_free(layout->cards[i].far_name);
        g_free(layout->cards[i].remark);
    }
    for (guint32 i = 0; i < layout->graph->n_edges; i++)
        g_free(layout->arrows[i].points);
    for (guint32 i = 0; i < layout->graph->n_clusters; i++)
        g_free(layout->fences[i].name);
    g_free(layout->cards);
    g_free(layout->arrows);
    g_free(layout->fences);
}

static void clear_layout(gpointer data)
{
    clear_all_but_graph(data);
    gms_graph_free(((GmsLayout *)data)->graph);
}

GmsRect gms_layout_estimate_size(GmsGraph *graph)
{
    if (graph->n_nodes == 0)
        return (GmsRect){0};

    g_autoptr(GmsFonts) fonts = gms_fonts_new();
    GmsLayout *layout = begin_layout(graph, fonts);
    g_autoptr(GmsLayers) layers = gms_layers_new(layout);

    gms_layers_sweep(layers);
    gms_layers_route(layers);
    find_bounds(layout);

    GmsRect bounds = layout->bounds;
    g_atomic_rc_box_release_full(layout, clear_all_but_graph);
    return bounds;
}

void gms_layout_unref(GmsLayout *layout)
{
    g_atomic_rc_box_release_full(layout, clear_layout);
}

guint32 gms_layout_node_at(const GmsLayout *layout, GmsPoint point)
{
    for (guint32 i = 0; i < layout->graph->n_nodes; i++)
        if (gms_rect_holds(gms_card_bounds(&layout->cards[i]), point))
            return i;
    return GMS_NONE;
}

guint32 gms_layout_edge_at(const GmsLayout *layout, GmsPoint point, double reach)
{
    guint32 nearest = GMS_NONE;

    for (guint32 i = 0; i < layout->graph->n_edges; i++) {
        const GmsArrow *arrow = &layout->arrows[i];
        if (*arrow->text.text && gms_rect_holds(arrow->label, point))
            return i;
        double distance =
            gms_curve_distance(arrow->points + arrow->n_shared, arrow->n_points - arrow->n_shared,
                               point, reach + arrow->width) -
            arrow->width / 2;
        if (distance < reach) {
            reach = distance;
            nearest = i;
        }
    }
    return nearest;
}

guint32 gms_layout_cluster_at(const GmsLayout *layout, GmsPoint point)
{
    for (guint32 i = 0; i < layout->graph->n_clusters; i++)
        if (gms_rect_holds(layout->fences[i].box, point))
            return i;
    return GMS_NONE;
}
