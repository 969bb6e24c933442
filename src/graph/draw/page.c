#include <glib/gi18n.h>

#include "graph/draw/notes.h"
#include "graph/draw/shapes.h"

/* The caption and the legend of an exported call graph. */

static void write_caption(GmsNotes *notes)
{
    const GmsGraph *graph = notes->scene->layout->graph;

    gms_notes_write_caption(notes, graph->tally, graph->diff);
}

static void write_arrow_key(GmsNotes *notes, GmsEdgeKind kind, const char *meaning)
{
    const double length = 24;
    const GmsGraph *graph = notes->scene->layout->graph;
    guint32 edge = 0;

    while (edge < graph->n_edges && graph->edges[edge].kind != kind)
        edge++;
    if (edge == graph->n_edges)
        return;

    GmsPoint *line = gms_scene_own(notes->scene, g_new(GmsPoint, 4));
    notes->at.x += GMS_KEY_GAP;
    for (guint i = 0; i < 4; i++)
        line[i] = (GmsPoint){notes->at.x + length * i / 3, notes->at.y};
    gms_scene_add_points(notes->scene, line, 4, 2, notes->scene->theme.line, 0)->dashed =
        gms_edge_is_dashed(&graph->edges[edge]);
    notes->at.x += length + 6;
    gms_notes_write(notes, g_strdup(meaning));
}

static void write_cycle_key(GmsNotes *notes)
{
    const GmsGraph *graph = notes->scene->layout->graph;
    guint32 cycle = GMS_NONE;

    for (guint32 i = 0; i < graph->n_nodes; i++)
        if (graph->nodes[i].kind != GMS_NODE_CYCLE)
            cycle = MIN(cycle, graph->nodes[i].cycle);
    if (cycle == GMS_NONE)
        return;
    notes->at.x += GMS_KEY_GAP + 7;
    gms_scene_add_cycle_badge(notes->scene, notes->at, cycle);
    notes->at.x += 13;
    /* Translators: explains the badge on functions that call each other in a ring. */
    gms_notes_write(notes, g_strdup(_("In a cycle")));
}

static void write_legend(GmsNotes *notes)
{
    const GmsGraph *graph = notes->scene->layout->graph;

    if (graph->n_nodes == 0) {
        gms_notes_write(notes, g_strdup(gms_graph_describe_emptiness(graph)));
        return;
    }
    gms_notes_write_scale(notes, graph->diff ? gms_change_scale_color : gms_heat_color,
                          gms_scale_describe(graph->diff != NULL, graph->filter->color_by_total));
    /* Translators: explains the solid arrows of the call graph. */
    write_arrow_key(notes, GMS_EDGE_DIRECT, _("Calls, wider for more time"));
    write_arrow_key(notes, GMS_EDGE_INDIRECT, _("Through hidden functions"));
    write_cycle_key(notes);
    gms_notes_new_line(notes);
    gms_notes_write(notes, gms_graph_describe_limits(graph));
}

static GmsRect add_block(GmsScene *scene, GmsItemKind kind, GmsRect area,
                         void (*write)(GmsNotes *notes))
{
    GmsNotes notes = gms_notes_begin(scene, kind, area);

    write(&notes);
    return gms_notes_end(&notes);
}

/* Returns how wide the wider of the two is. */
static double add_blocks(GmsScene *scene, double left)
{
    GmsRect graph = scene->layout->bounds;
    double height = gms_caption_height(scene->layout->graph->diff);
    GmsRect above = {left, graph.y - GMS_BLOCK_GAP - height, 0, height};
    GmsRect below = {left, graph.y + graph.height + GMS_BLOCK_GAP, 0, 2 * GMS_NOTES_LINE};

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
    gms_scene_add_margins(scene);
}
