#include "graph/scene.h"

#include <math.h>

#include "graph/layers.h"

/* Below these zooms the numbers go, and then the names. */
#define DETAIL_ZOOM 0.5
#define NAME_ZOOM 0.24
/* How far what is off a lit path fades into the background. */
#define FADE 0.62

GmsTheme gms_theme(gboolean dark, gboolean high_contrast)
{
    GmsTheme theme = {
        .dark = dark,
        .high_contrast = high_contrast,
        .background = gms_color_from_hex(dark ? 0x1e1e1e : 0xffffff),
        .ink = gms_color_from_hex(dark ? 0xffffff : 0x1c1a20),
        .cycle = gms_color_from_hex(dark ? 0xa58cf0 : 0x7c5cd6),
    };

    theme.dim_ink = gms_color_mix(theme.ink, theme.background, high_contrast ? 0 : 0.36);
    theme.line = gms_color_mix(theme.ink, theme.background, high_contrast ? 0.3 : 0.68);
    return theme;
}

GmsColor gms_scale_color(const GmsGraph *graph, double position, gboolean dark)
{
    return graph->diff ? gms_change_color(2 * position - 1, dark) : gms_heat_color(position, dark);
}

GmsColor gms_node_color(const GmsGraph *graph, const GmsNode *node, const GmsTheme *theme)
{
    return graph->diff
               ? gms_change_color(node->change_color, theme->dark)
               : gms_heat_color(gms_heat(node->self_seconds, graph->hottest_seconds), theme->dark);
}

GmsColor gms_edge_color(const GmsGraph *graph, const GmsEdge *edge, const GmsTheme *theme)
{
    double strength = gms_edge_strength(graph, edge);

    if (edge->lit)
        return gms_heat_color(1, theme->dark);
    if (edge->in_cycle)
        return gms_color_mix(theme->cycle, theme->background, theme->high_contrast ? 0 : 0.25);
    if (graph->diff)
        return theme->line;
    return gms_color_mix(theme->line, gms_heat_color(0.55 + 0.25 * strength, theme->dark),
                         CLAMP(2.2 * strength - 0.2, 0, 1));
}

gboolean gms_edge_is_dashed(const GmsEdge *edge)
{
    return edge->kind == GMS_EDGE_INDIRECT || edge->kind == GMS_EDGE_VANISHED;
}

static GmsShape *add_shape(GmsScene *scene, GmsShapeKind kind, GmsColor color, double min_zoom)
{
    GmsShape shape = {.kind = kind, .color = color, .min_zoom = min_zoom, .max_zoom = G_MAXDOUBLE};

    g_array_append_val(scene->shapes, shape);
    g_array_index(scene->items, GmsItem, scene->items->len - 1).n_shapes++;
    return &g_array_index(scene->shapes, GmsShape, scene->shapes->len - 1);
}

static void begin_item(GmsScene *scene, GmsItemKind kind, guint32 index, GmsRect bounds)
{
    GmsItem item = {kind, index, bounds, scene->shapes->len, 0};

    g_array_append_val(scene->items, item);
}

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

static GmsShape *add_box(GmsScene *scene, GmsRect rect, double radius, GmsColor color,
                         double min_zoom)
{
    GmsShape *shape = add_shape(scene, GMS_SHAPE_BOX, color, min_zoom);

    shape->rect = rect;
    shape->radius = fmin(radius, MIN(rect.width, rect.height) / 2);
    return shape;
}

static GmsShape *add_points(GmsScene *scene, const GmsPoint *points, guint count, double line_width,
                            GmsColor color, double min_zoom)
{
    GmsShape *shape =
        add_shape(scene, line_width > 0 ? GMS_SHAPE_CURVE : GMS_SHAPE_TRIANGLE, color, min_zoom);

    shape->points = points;
    shape->n_points = count;
    shape->line_width = line_width;
    return shape;
}

/* y is the middle of the line. */
static GmsShape *add_text(GmsScene *scene, const char *text, GmsFont font, double x, double y,
                          GmsColor color)
{
    GmsShape *shape = add_shape(scene, GMS_SHAPE_TEXT, color, DETAIL_ZOOM);

    shape->text = text;
    shape->font = font;
    shape->rect = (GmsRect){x, y + 0.35 * gms_font_size(font), 0, 0};
    return shape;
}

static gpointer own(GmsScene *scene, gpointer memory)
{
    g_ptr_array_add(scene->owned, memory);
    return memory;
}

static void add_cluster(GmsScene *scene, guint32 index)
{
    const GmsFence *fence = &scene->layout->fences[index];
    const GmsTheme *theme = &scene->theme;
    GmsColor tint = gms_color_from_hex(0x6f8fc0);

    begin_item(scene, GMS_ITEM_CLUSTER, index, gms_rect_grow(fence->box, 1));
    add_box(scene, fence->box, 14, gms_color_mix(theme->background, tint, 0.09), 0);
    add_box(scene, fence->box, 14,
            gms_color_mix(theme->background, tint, theme->high_contrast ? 1 : 0.35), 0)
        ->line_width = 1;
}

static void add_cluster_title(GmsScene *scene, guint32 index)
{
    const GmsFence *fence = &scene->layout->fences[index];

    begin_item(scene, GMS_ITEM_CLUSTER, index, fence->box);
    add_text(scene, fence->name, GMS_FONT_DETAIL, fence->box.x + GMS_FENCE_MARGIN,
             fence->box.y + 12, scene->theme.dim_ink);
}

static void add_arrow(GmsScene *scene, guint32 index)
{
    const GmsGraph *graph = scene->layout->graph;
    const GmsEdge *edge = &graph->edges[index];
    const GmsArrow *arrow = &scene->layout->arrows[index];
    GmsColor color = gms_edge_color(graph, edge, &scene->theme);
    const GmsPoint *points = arrow->points + arrow->n_shared;
    guint count = arrow->n_points - arrow->n_shared;

    begin_item(scene, GMS_ITEM_EDGE, index, gms_rect_grow(gms_rect_of_points(points, count), 12));
    add_points(scene, points, count, arrow->width, color, 0)->dashed = gms_edge_is_dashed(edge);
    add_points(scene, arrow->head, 3, 0, color, NAME_ZOOM);
    fade_item(scene, edge->lit);
}

static void add_label(GmsScene *scene, guint32 index)
{
    const GmsArrow *arrow = &scene->layout->arrows[index];

    begin_item(scene, GMS_ITEM_EDGE, index, arrow->label);
    add_box(scene, arrow->label, 7, scene->theme.background, DETAIL_ZOOM);
    add_text(scene, arrow->text.text, GMS_FONT_TAG, arrow->label.x + GMS_LABEL_PADDING,
             gms_rect_centre(arrow->label).y, scene->theme.dim_ink);
    fade_item(scene, scene->layout->graph->edges[index].lit);
}

static void add_loop(GmsScene *scene, const GmsCard *card)
{
    /* A curve and its head, measured out from the side of the card and along it. */
    static const GmsPoint loop[] = {{0, -8}, {20, -14}, {21, 11}, {6, 8},
                                    {7, 4},  {0.5, 7},  {6, 12}};
    GmsPoint *points = own(scene, g_new(GmsPoint, G_N_ELEMENTS(loop)));
    gboolean above = card->loop_height > 0;
    double x = card->box.x + (above ? 24 : card->box.width);
    double y = above ? card->box.y : gms_rect_centre(card->box).y;

    for (guint i = 0; i < G_N_ELEMENTS(loop); i++)
        points[i] = above ? (GmsPoint){x + loop[i].y, y - loop[i].x}
                          : (GmsPoint){x + loop[i].x, y + loop[i].y};
    add_points(scene, points, 4, 1.4, scene->theme.cycle, NAME_ZOOM);
    add_points(scene, points + 4, 3, 0, scene->theme.cycle, NAME_ZOOM);
    add_text(scene, card->loop.text, GMS_FONT_TAG, x + (above ? 15 : 20), above ? y - 9 : y,
             scene->theme.dim_ink);
}

static void add_cycle_badge(GmsScene *scene, GmsRect box, guint32 cycle)
{
    const double digit_width = 5.8;
    const char *number = own(scene, g_strdup_printf("%u", cycle + 1));
    double width = digit_width * strlen(number);
    GmsPoint centre = {box.x + box.width - 3, box.y + 1};

    add_box(scene, gms_rect_around(centre, width + 8, 14), 7, scene->theme.cycle, DETAIL_ZOOM);
    add_text(scene, number, GMS_FONT_TAG, centre.x - width / 2, centre.y, scene->theme.background);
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
        wide.width *= MIN(gms_tally_share(graph->tally, node->total_seconds), 1);
        narrow.width *= gms_tally_share(graph->tally, node->self_seconds);
    }
    add_box(scene, track, 3, gms_color_mix(fill, ink, 0.09), DETAIL_ZOOM);
    if (wide.width > 0.5)
        add_box(scene, wide, 3, gms_color_mix(fill, ink, 0.34), DETAIL_ZOOM);
    if (narrow.width > 0.5)
        add_box(scene, narrow, 3, gms_color_mix(fill, ink, 0.8), DETAIL_ZOOM);
}

static void add_card_text(GmsScene *scene, const GmsCard *card, GmsColor fill)
{
    GmsColor ink = gms_text_color_on(fill);
    GmsColor soft = gms_color_mix(ink, fill, scene->theme.high_contrast ? 0 : 0.08);
    double left = card->box.x + GMS_CARD_PADDING;
    double right = card->box.x + card->box.width - GMS_CARD_PADDING;
    double y = card->box.y + 13.5;
    GmsPoint centre = gms_rect_centre(card->box);

    add_text(scene, card->name, GMS_FONT_NAME, left, y, ink);
    if (card->figure_width > 0)
        add_text(scene, card->text.figure.text, GMS_FONT_NAME, right - card->figure_width, y, ink);
    y += GMS_CARD_LINE - 0.5;
    add_text(scene, card->text.times, GMS_FONT_DETAIL, left, y, soft);
    if (card->tag_width > 0) {
        GmsRect pill = {right - card->tag_width, y - 7, card->tag_width, 14};
        add_box(scene, pill, 7, gms_color_mix(fill, ink, 0.14), DETAIL_ZOOM);
        add_text(scene, card->text.tag.text, GMS_FONT_TAG, pill.x + 6, y, ink);
    }
    if (*card->text.spread)
        add_text(scene, card->text.spread, GMS_FONT_DETAIL, left, y + GMS_CARD_LINE - 1, soft);

    GmsShape *far = add_text(scene, card->far_name, GMS_FONT_FAR, centre.x - card->far_width / 2,
                             centre.y, ink);
    far->min_zoom = NAME_ZOOM;
    far->max_zoom = DETAIL_ZOOM;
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

    begin_item(scene, GMS_ITEM_NODE, index, bounds);
    if (node->lit)
        rim = gms_heat_color(1, theme->dark);
    else if (node->cycle != GMS_NONE)
        rim = theme->cycle;

    /* Several functions look like a pile of cards. */
    GmsRect below = {box.x + 5, box.y + 4, box.width - 10, box.height};
    if (node->kind != GMS_NODE_FUNCTION)
        add_box(scene, below, GMS_CARD_RADIUS, gms_color_mix(rim, theme->background, 0.3),
                NAME_ZOOM);
    if (*card->loop.text)
        add_loop(scene, card);

    /* Far out, a card is one patch, dark enough to show without its outline. */
    add_box(scene, box, GMS_CARD_RADIUS, gms_color_mix(fill, theme->ink, 0.11), 0)->max_zoom =
        NAME_ZOOM;
    add_box(scene, box, GMS_CARD_RADIUS, fill, NAME_ZOOM);
    GmsShape *outline = add_box(scene, gms_rect_grow(box, -0.5), GMS_CARD_RADIUS - 0.5, rim,
                                theme->high_contrast ? 0 : NAME_ZOOM);
    outline->line_width = node->lit ? 2 : node->cycle != GMS_NONE ? 1.4 : 1;
    if (node->state == GMS_DIFF_VANISHED) {
        outline->dashed = TRUE;
        outline->color = theme->dim_ink;
    }
    add_meter(scene, node, box, fill);
    add_card_text(scene, card, fill);
    if (node->cycle != GMS_NONE && node->kind != GMS_NODE_CYCLE)
        add_cycle_badge(scene, box, node->cycle);
    fade_item(scene, node->lit);
}

GmsScene *gms_scene_new(GmsLayout *layout, GmsTheme theme)
{
    const GmsGraph *graph = layout->graph;
    GmsScene *scene = g_new(GmsScene, 1);

    *scene = (GmsScene){
        .layout = gms_layout_ref(layout),
        .theme = theme,
        .bounds = layout->bounds,
        .items = g_array_new(FALSE, FALSE, sizeof(GmsItem)),
        .shapes = g_array_new(FALSE, FALSE, sizeof(GmsShape)),
        .owned = g_ptr_array_new_with_free_func(g_free),
    };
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

void gms_scene_add_legend(GmsScene *scene)
{
    const guint swatches = 5;
    const GmsGraph *graph = scene->layout->graph;
    g_autoptr(GmsFonts) fonts = gms_fonts_new();
    g_autofree char *limits = gms_graph_describe_limits(graph);
    const char *text =
        own(scene, g_strconcat(gms_graph_describe_scale(graph), " · ", limits, NULL));
    GmsRect legend = {scene->bounds.x + 8, scene->bounds.y + scene->bounds.height + 14,
                      13.0 * swatches + 6 + gms_fonts_measure(fonts, GMS_FONT_DETAIL, text), 18};
    double y = gms_rect_centre(legend).y;

    begin_item(scene, GMS_ITEM_LEGEND, 0, legend);
    for (guint i = 0; i < swatches; i++)
        add_box(scene, (GmsRect){legend.x + 13.0 * i, y - 5, 11, 10}, 3,
                gms_scale_color(graph, i / (swatches - 1.0), scene->theme.dark), 0);
    add_text(scene, text, GMS_FONT_DETAIL, legend.x + 13.0 * swatches + 4, y, scene->theme.dim_ink);

    GmsRect page = gms_rect_grow(gms_rect_union(scene->bounds, legend), 16);
    scene->bounds = (GmsRect){floor(page.x), floor(page.y), ceil(page.width), ceil(page.height)};
}

void gms_scene_free(GmsScene *scene)
{
    g_array_unref(scene->items);
    g_array_unref(scene->shapes);
    g_ptr_array_unref(scene->owned);
    gms_layout_unref(scene->layout);
    g_free(scene);
}
