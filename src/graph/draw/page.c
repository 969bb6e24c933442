#include <glib/gi18n.h>
#include <math.h>

#include "graph/caption.h"
#include "graph/draw/shapes.h"

/* An export is read without the window around it, so it says what it shows. */

#define MARGIN 24
#define BLOCK_GAP 12
#define LINE 18
#define SWATCHES 5
#define SWATCH_STEP 13
#define KEY_GAP 20

/* Writes lines of text from the left edge of the page. */
typedef struct {
    GmsScene *scene;
    GmsFonts *fonts;
    double left;
    GmsPoint at;  /* y is the middle of the line */
    double right; /* of the longest line */
} Pen;

static void new_line(Pen *pen, double drop)
{
    pen->at = (GmsPoint){pen->left, pen->at.y + drop};
}

/* Takes text. */
static void write_text(Pen *pen, char *text, GmsFont font, GmsColor color)
{
    gms_scene_add_text(pen->scene, gms_scene_own(pen->scene, text), font, pen->at.x, pen->at.y,
                       color);
    pen->at.x += gms_fonts_measure(pen->fonts, font, text);
    pen->right = MAX(pen->right, pen->at.x);
}

static void write_detail(Pen *pen, char *text)
{
    write_text(pen, text, GMS_FONT_DETAIL, pen->scene->theme.dim_ink);
}

static void write_sides(Pen *pen, const GmsDiff *diff)
{
    const char *labels[] = {_("Before:"), _("After:")};
    const GmsTally *sides[] = {diff->before, diff->after};
    double indent = fmax(gms_fonts_measure(pen->fonts, GMS_FONT_COUNT, labels[0]),
                         gms_fonts_measure(pen->fonts, GMS_FONT_COUNT, labels[1]));

    for (guint i = 0; i < G_N_ELEMENTS(sides); i++) {
        write_text(pen, g_strdup(labels[i]), GMS_FONT_COUNT, pen->scene->theme.dim_ink);
        pen->at.x = pen->left + indent + 6;
        write_detail(pen, gms_caption_of_side(sides[i], sides[1 - i]));
        new_line(pen, LINE);
    }
}

static void write_caption(Pen *pen)
{
    GmsScene *scene = pen->scene;
    const GmsGraph *graph = scene->layout->graph;

    write_text(pen, g_strdup(graph->tally->profile->name), GMS_FONT_TITLE, scene->theme.ink);
    new_line(pen, LINE + 3);
    if (graph->diff)
        write_sides(pen, graph->diff);
    else
        write_detail(pen, gms_caption_of_tally(graph->tally));
}

static void write_scale_key(Pen *pen)
{
    GmsScene *scene = pen->scene;
    const GmsGraph *graph = scene->layout->graph;

    for (guint i = 0; i < SWATCHES; i++, pen->at.x += SWATCH_STEP) {
        GmsRect swatch = {pen->at.x, pen->at.y - 5, SWATCH_STEP - 2, 10};
        GmsColor color =
            gms_scale_color(graph->diff != NULL, i / (SWATCHES - 1.0), scene->theme.dark);

        gms_scene_add_box(scene, swatch, 3, gms_color_mix(color, scene->theme.ink, 0.14), 0);
        gms_scene_add_box(scene, gms_rect_grow(swatch, -0.75), 2.25, color, 0);
    }
    pen->at.x += 4;
    write_detail(pen,
                 g_strdup(gms_scale_describe(graph->diff != NULL, graph->filter->color_by_total)));
}

static void write_arrow_key(Pen *pen, GmsEdgeKind kind, const char *meaning)
{
    const double length = 24;
    const GmsGraph *graph = pen->scene->layout->graph;
    guint32 edge = 0;

    while (edge < graph->n_edges && graph->edges[edge].kind != kind)
        edge++;
    if (edge == graph->n_edges)
        return;

    GmsPoint *line = gms_scene_own(pen->scene, g_new(GmsPoint, 4));
    pen->at.x += KEY_GAP;
    for (guint i = 0; i < 4; i++)
        line[i] = (GmsPoint){pen->at.x + length * i / 3, pen->at.y};
    gms_scene_add_points(pen->scene, line, 4, 2, pen->scene->theme.line, 0)->dashed =
        gms_edge_is_dashed(&graph->edges[edge]);
    pen->at.x += length + 6;
    write_detail(pen, g_strdup(meaning));
}

static void write_cycle_key(Pen *pen)
{
    const GmsGraph *graph = pen->scene->layout->graph;
    guint32 cycle = GMS_NONE;

    for (guint32 i = 0; i < graph->n_nodes; i++)
        if (graph->nodes[i].kind != GMS_NODE_CYCLE)
            cycle = MIN(cycle, graph->nodes[i].cycle);
    if (cycle == GMS_NONE)
        return;
    pen->at.x += KEY_GAP + 7;
    gms_scene_add_cycle_badge(pen->scene, pen->at, cycle);
    pen->at.x += 13;
    /* Translators: explains the badge on functions that call each other in a ring. */
    write_detail(pen, g_strdup(_("In a cycle")));
}

static void write_legend(Pen *pen)
{
    const GmsGraph *graph = pen->scene->layout->graph;

    if (graph->n_nodes == 0) {
        write_detail(pen, g_strdup(gms_graph_describe_emptiness(graph)));
        return;
    }
    write_scale_key(pen);
    /* Translators: explains the solid arrows of the call graph. */
    write_arrow_key(pen, GMS_EDGE_DIRECT, _("Calls, wider for more time"));
    write_arrow_key(pen, GMS_EDGE_INDIRECT, _("Through hidden functions"));
    write_cycle_key(pen);
    new_line(pen, LINE);
    write_detail(pen, gms_graph_describe_limits(graph));
}

static double caption_height(const GmsGraph *graph)
{
    return (graph->diff ? 3 : 2) * LINE + 6;
}

/* Makes an item of what write() writes from the top of area, and widens area to hold it. */
static GmsRect add_block(GmsScene *scene, GmsItemKind kind, GmsRect area, void (*write)(Pen *pen))
{
    g_autoptr(GmsFonts) fonts = gms_fonts_new();
    Pen pen = {scene, fonts, area.x, {area.x, area.y + LINE / 2.0}, area.x};

    gms_scene_begin_item(scene, kind, 0, area);
    write(&pen);
    area.width = pen.right - area.x;
    g_array_index(scene->items, GmsItem, scene->items->len - 1).bounds = area;
    return area;
}

/* Returns how wide the wider of the two is. */
static double add_blocks(GmsScene *scene, double left)
{
    GmsRect graph = scene->layout->bounds;
    double height = caption_height(scene->layout->graph);
    GmsRect above = {left, graph.y - BLOCK_GAP - height, 0, height};
    GmsRect below = {left, graph.y + graph.height + BLOCK_GAP, 0, 2 * LINE};

    above = add_block(scene, GMS_ITEM_CAPTION, above, write_caption);
    below = add_block(scene, GMS_ITEM_LEGEND, below, write_legend);
    scene->bounds =
        gms_rect_union(gms_rect_grow(graph, -GMS_LAYOUT_MARGIN), gms_rect_union(above, below));
    return MAX(above.width, below.width);
}

void gms_scene_make_page(GmsScene *scene)
{
    GmsRect graph = gms_rect_grow(scene->bounds, -GMS_LAYOUT_MARGIN);
    guint n_items = scene->items->len, n_shapes = scene->shapes->len;
    double excess = add_blocks(scene, graph.x) - graph.width;

    /* Text that is wider than the graph is written again, so that the graph is in the middle. */
    if (excess > 0) {
        g_array_set_size(scene->items, n_items);
        g_array_set_size(scene->shapes, n_shapes);
        add_blocks(scene, graph.x - excess / 2);
    }

    GmsRect page = gms_rect_grow(scene->bounds, MARGIN);
    scene->bounds = (GmsRect){floor(page.x), floor(page.y), ceil(page.width), ceil(page.height)};
}
