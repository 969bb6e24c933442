#include "graph/draw/scene.h"

#include "graph/draw/shapes.h"
#include "graph/layout/layers.h"

/* How far what is off a lit path fades into the background. */
#define FADE 0.62

static void fade_item(GmsScene *scene, gboolean lit)
{
    const GmsItem *item = &g_array_index(scene->items, GmsItem, scene->items->len - 1);

    if (lit || !scene->layout->graph->has_lit_path || scene->theme.high_contrast)
        return;
    for (guint i = item->first_shape; i < scene->shapes->len; i++) {
        GmsShape *shape = &g_array_index(scene->shapes, GmsShape, i);
        shape->color = gms_color_mix(shape->color, scene->theme.background, FADE);
    }
}

static void add_cluster(GmsScene *scene, guint32 index)
{
    const GmsFence *fence = &scene->layout->fences[index];
    const GmsTheme *theme = &scene->theme;
    GmsColor tint = gms_color_from_hex(0x6f8fc0);

    gms_scene_begin_item(scene, GMS_ITEM_CLUSTER, index, gms_rect_grow(fence->box, 1));
    gms_scene_add_box(scene, fence->box, 14, gms_color_mix(theme->background, tint, 0.09), 0);
    gms_scene_add_box(scene, fence->box, 14,
                      gms_color_mix(theme->background, tint, theme->high_contrast ? 1 : 0.35), 0)
        ->line_width = 1;
}

static void add_cluster_title(GmsScene *scene, guint32 index)
{
    const GmsFence *fence = &scene->layout->fences[index];
    double growth = (fence->box.width - GMS_FENCE_MARGIN) / MAX(fence->name_width, 1);

    gms_scene_begin_item(scene, GMS_ITEM_CLUSTER, index,
                         gms_rect_grow(fence->box, growth * gms_font_size(GMS_FONT_DETAIL)));
    GmsShape *title =
        gms_scene_add_text(scene, fence->name, GMS_FONT_DETAIL, fence->box.x + GMS_FENCE_MARGIN,
                           fence->box.y + 12, scene->theme.dim_ink);
    title->min_zoom = 0;
    title->most_growth = growth;
}

static void add_arrow(GmsScene *scene, guint32 index)
{
    const GmsGraph *graph = scene->layout->graph;
    const GmsEdge *edge = &graph->edges[index];
    const GmsArrow *arrow = &scene->layout->arrows[index];
    GmsColor color = gms_edge_color(graph, edge, &scene->theme);
    const GmsPoint *points = arrow->points + arrow->n_shared;
    guint count = arrow->n_points - arrow->n_shared;

    gms_scene_begin_item(scene, GMS_ITEM_EDGE, index,
                         gms_rect_grow(gms_rect_of_points(points, count), 12));
    gms_scene_add_points(scene, points, count, arrow->width, color, 0)->dashed =
        gms_edge_is_dashed(edge);
    gms_scene_add_points(scene, arrow->head, 3, 0, color, GMS_NAME_ZOOM);
    fade_item(scene, edge->lit);
}

static void add_label(GmsScene *scene, guint32 index)
{
    const GmsGraph *graph = scene->layout->graph;
    const GmsEdge *edge = &graph->edges[index];
    const GmsArrow *arrow = &scene->layout->arrows[index];
    GmsRect label = arrow->label;

    gms_scene_begin_item(scene, GMS_ITEM_EDGE, index, gms_rect_grow(label, 1));
    if (arrow->label_on_line) {
        gms_scene_add_box(scene, label, label.height, scene->theme.background, GMS_DETAIL_ZOOM);
        gms_scene_add_box(scene, label, label.height, gms_edge_color(graph, edge, &scene->theme),
                          GMS_DETAIL_ZOOM)
            ->line_width = 1;
    }
    gms_scene_add_text(scene, arrow->text.text, GMS_FONT_COUNT,
                       label.x + (arrow->label_on_line ? GMS_PILL_PADDING : GMS_LABEL_PADDING),
                       gms_rect_centre(label).y, scene->theme.dim_ink);
    fade_item(scene, edge->lit);
}

static void add_loop(GmsScene *scene, const GmsCard *card)
{
    /* A curve and its head, measured out from the side of the card and along it. */
    static const GmsPoint loop[] = {{0, -8}, {20, -14}, {21, 11}, {6, 8},
                                    {7, 4},  {0.5, 7},  {6, 12}};
    GmsPoint *points = gms_scene_own(scene, g_new(GmsPoint, G_N_ELEMENTS(loop)));
    gboolean above = card->loop_height > 0;
    double x = card->box.x + (above ? 24 : card->box.width);
    double y = above ? card->box.y : gms_rect_centre(card->box).y;

    for (guint i = 0; i < G_N_ELEMENTS(loop); i++)
        points[i] = above ? (GmsPoint){x + loop[i].y, y - loop[i].x}
                          : (GmsPoint){x + loop[i].x, y + loop[i].y};
    gms_scene_add_points(scene, points, 4, 1.4, scene->theme.cycle, GMS_NAME_ZOOM);
    gms_scene_add_points(scene, points + 4, 3, 0, scene->theme.cycle, GMS_NAME_ZOOM);
    gms_scene_add_text(scene, card->loop.text, GMS_FONT_COUNT, x + (above ? 15 : 20),
                       above ? y - 9 : y, scene->theme.dim_ink);
}

/* Self and total time as shares of the whole; or the least, mean and most of the ranks. */
static void add_meter(GmsScene *scene, const GmsNode *node, GmsRect box, GmsColor fill)
{
    const GmsGraph *graph = scene->layout->graph;
    GmsColor ink = gms_text_color_on(fill);
    GmsRect track = {box.x + GMS_CARD_PADDING, box.y + box.height - 7,
                     box.width - 2 * GMS_CARD_PADDING, 2.5};
    GmsRect wide = track, narrow = track;

    if (node->spread) {
        double scale = track.width / node->spread->max;
        wide.x += node->spread->min * scale;
        wide.width -= node->spread->min * scale;
        narrow = gms_rect_around(
            (GmsPoint){track.x + node->spread->mean * scale, gms_rect_centre(track).y}, 5, 5);
    } else {
        wide.width *= MIN(gms_tally_share(graph->tally, node->total_cost), 1);
        narrow.width *= gms_tally_share(graph->tally, node->self_cost);
    }
    gms_scene_add_box(scene, track, 3, gms_color_mix(fill, ink, 0.09), GMS_DETAIL_ZOOM);
    if (wide.width > 0.5)
        gms_scene_add_box(scene, wide, 3, gms_color_mix(fill, ink, 0.34), GMS_DETAIL_ZOOM);
    if (narrow.width > 0.5)
        gms_scene_add_box(scene, narrow, 3, gms_color_mix(fill, ink, 0.8), GMS_DETAIL_ZOOM);
}

static void add_card_text(GmsScene *scene, const GmsCard *card, GmsColor fill)
{
    GmsColor ink = gms_text_color_on(fill);
    GmsColor soft = gms_color_mix(ink, fill, scene->theme.high_contrast ? 0 : 0.08);
    GmsColor faint = gms_color_mix(ink, fill, scene->theme.high_contrast ? 0 : 0.2);
    double left = card->box.x + GMS_CARD_PADDING;
    double right = card->box.x + card->box.width - GMS_CARD_PADDING;
    double y = card->box.y + 13.5;
    GmsPoint centre = gms_rect_centre(card->box);

    gms_scene_add_text(scene, card->name, GMS_FONT_NAME, left, y, ink);
    if (card->remark)
        gms_scene_add_text(scene, card->remark, GMS_FONT_DETAIL, left + card->remark_offset,
                           y + 0.7, faint);
    if (card->figure_width > 0 && card->text.is_noise)
        gms_scene_add_text(scene, card->text.figure.text, GMS_FONT_DETAIL,
                           right - card->figure_width, y + 0.7, faint);
    else if (card->figure_width > 0)
        gms_scene_add_text(scene, card->text.figure.text, GMS_FONT_NAME, right - card->figure_width,
                           y, ink);
    y += GMS_CARD_LINE - 0.5;
    gms_scene_add_text(scene, card->text.times, GMS_FONT_DETAIL, left, y, soft);
    if (card->tag_width > 0) {
        GmsRect pill = {right - card->tag_width, y - 7, card->tag_width, 14};
        gms_scene_add_box(scene, pill, 7, gms_color_mix(fill, ink, 0.14), GMS_DETAIL_ZOOM);
        gms_scene_add_text(scene, card->text.tag.text, GMS_FONT_TAG, pill.x + 6, y, ink);
    }
    if (*card->text.spread)
        gms_scene_add_text(scene, card->text.spread, GMS_FONT_DETAIL, left, y + GMS_CARD_LINE - 1,
                           soft);

    GmsShape *far = gms_scene_add_text(scene, card->far_name, GMS_FONT_FAR,
                                       centre.x - card->far_width / 2, centre.y, ink);
    far->min_zoom = GMS_NAME_ZOOM;
    far->max_zoom = GMS_DETAIL_ZOOM;
}

static void add_card(GmsScene *scene, guint32 index)
{
    const GmsGraph *graph = scene->layout->graph;
    const GmsTheme *theme = &scene->theme;
    const GmsNode *node = &graph->nodes[index];
    const GmsCard *card = &scene->layout->cards[index];
    GmsColor fill = gms_node_color(graph, node, theme);
    GmsColor rim = gms_color_mix(fill, theme->ink, theme->high_contrast ? 0.8 : 0.14);
    GmsRect box = card->box, bounds = gms_rect_grow(gms_card_bounds(card), 12);

    gms_scene_begin_item(scene, GMS_ITEM_NODE, index, bounds);
    if (node->lit)
        rim = gms_heat_color(1, theme->dark);
    else if (node->cycle != GMS_NONE)
        rim = theme->cycle;

    /* Several functions look like a pile of cards. */
    GmsRect below = {box.x + 5, box.y + GMS_PILE_DEPTH, box.width - 10, box.height};
    if (node->kind != GMS_NODE_FUNCTION)
        gms_scene_add_box(scene, below, GMS_CARD_RADIUS, gms_color_mix(rim, theme->background, 0.3),
                          GMS_NAME_ZOOM);
    if (*card->loop.text)
        add_loop(scene, card);

    /* Far out, a card is one patch, dark enough to show without its outline. */
    gms_scene_add_box(scene, box, GMS_CARD_RADIUS, gms_color_mix(fill, theme->ink, 0.11), 0)
        ->max_zoom = GMS_NAME_ZOOM;
    gms_scene_add_box(scene, box, GMS_CARD_RADIUS, fill, GMS_NAME_ZOOM);
    GmsShape *outline = gms_scene_add_box(scene, gms_rect_grow(box, -0.5), GMS_CARD_RADIUS - 0.5,
                                          rim, theme->high_contrast ? 0 : GMS_NAME_ZOOM);
    outline->line_width = node->lit ? 2 : node->cycle != GMS_NONE ? 1.4 : 1;
    if (node->state == GMS_DIFF_VANISHED) {
        outline->dashed = TRUE;
        outline->color = theme->dim_ink;
    }
    add_meter(scene, node, box, fill);
    add_card_text(scene, card, fill);
    if (node->cycle != GMS_NONE && node->kind != GMS_NODE_CYCLE)
        gms_scene_add_cycle_badge(scene, (GmsPoint){box.x + box.width - 3, box.y + 1}, node->cycle);
    fade_item(scene, node->lit);
}

static char *describe_item(gconstpointer subject, const GmsItem *item)
{
    const GmsGraph *graph = subject;

    if (item->kind == GMS_ITEM_CLUSTER)
        return gms_text_clean(graph->clusters[item->index].name);
    if (item->kind == GMS_ITEM_EDGE)
        return gms_edge_describe(graph, &graph->edges[item->index]);
    return gms_node_describe(graph, &graph->nodes[item->index]);
}

GmsScene *gms_scene_new(GmsLayout *layout, GmsTheme theme)
{
    const GmsGraph *graph = layout->graph;
    GmsScene *scene = gms_scene_new_empty(graph->tally->profile->name, theme, describe_item, graph);

    scene->layout = gms_layout_ref(layout);
    scene->bounds = layout->bounds;
    for (guint32 i = 0; i < graph->n_clusters; i++)
        if (layout->fences[i].name)
            add_cluster(scene, i);
    for (gboolean lit = FALSE; lit <= TRUE; lit++)
        for (guint32 i = graph->n_edges; i-- > 0;)
            if (graph->edges[i].lit == lit)
                add_arrow(scene, i);
    for (guint32 i = 0; i < graph->n_edges; i++)
        if (*layout->arrows[i].text.text)
            add_label(scene, i);
    for (guint32 i = 0; i < graph->n_clusters; i++)
        if (layout->fences[i].name)
            add_cluster_title(scene, i);
    for (guint32 i = 0; i < graph->n_nodes; i++)
        add_card(scene, i);
    return scene;
}

void gms_scene_free(GmsScene *scene)
{
    g_array_unref(scene->items);
    g_array_unref(scene->shapes);
    g_ptr_array_unref(scene->owned);
    g_clear_pointer(&scene->layout, gms_layout_unref);
    g_free(scene);
}
