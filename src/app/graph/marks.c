#include "app/graph/marks.h"

#include <math.h>

#include "app/widgets/drawing.h"
#include "graph/draw/painter.h"

static void set_color(cairo_t *cr, GdkRGBA color)
{
    gdk_cairo_set_source_rgba(cr, &color);
}

static void ring_node(cairo_t *cr, const GmsLayout *layout, guint32 node, double zoom,
                      GdkRGBA color)
{
    double width = 2.2 / MIN(zoom, 1), distance = 1.5 + width / 2;

    gms_cairo_rounded_rect(cr, gms_rect_grow(layout->cards[node].box, distance),
                           GMS_CARD_RADIUS + distance);
    set_color(cr, color);
    cairo_set_line_width(cr, width);
    cairo_stroke(cr);
}

static void trace_edge(cairo_t *cr, const GmsLayout *layout, guint32 edge, double zoom,
                       GdkRGBA color)
{
    const GmsArrow *arrow = &layout->arrows[edge];
    GmsRect area = gms_rect_grow(gms_cairo_get_clip(cr), arrow->width);
    double dashes[] = {GMS_DASH(arrow->width), GMS_DASH_GAP(arrow->width)};
    gboolean dashed = gms_edge_is_dashed(&layout->graph->edges[edge]) && zoom > 0.5;

    cairo_save(cr);
    if (*arrow->text.text && zoom > 0.5) {
        cairo_rectangle(cr, area.x, area.y, area.width, area.height);
        cairo_rectangle(cr, arrow->label.x, arrow->label.y, arrow->label.width,
                        arrow->label.height);
        cairo_set_fill_rule(cr, CAIRO_FILL_RULE_EVEN_ODD);
        cairo_clip(cr);
    }
    set_color(cr, color);

    cairo_set_line_width(cr, fmax(arrow->width + 0.6, 1.5 / zoom));
    cairo_set_dash(cr, dashes, dashed ? G_N_ELEMENTS(dashes) : 0, 0);
    gms_cairo_curve(cr, arrow->points, arrow->n_points, area);
    cairo_stroke(cr);
    for (guint i = 0; i < G_N_ELEMENTS(arrow->head); i++)
        cairo_line_to(cr, arrow->head[i].x, arrow->head[i].y);
    cairo_fill(cr);
    cairo_restore(cr);
}

void gms_marks_draw_targets(cairo_t *cr, GdkRGBA accent, const GmsScene *scene, GmsCamera camera,
                            GmsTarget selected, GmsTarget hovered)
{
    const GmsLayout *layout = scene->layout;

    cairo_save(cr);
    cairo_scale(cr, camera.zoom, camera.zoom);
    cairo_translate(cr, -camera.origin.x, -camera.origin.y);
    for (guint32 i = 0; i < layout->graph->n_edges; i++) {
        const GmsEdge *edge = &layout->graph->edges[i];
        if (i == selected.edge)
            trace_edge(cr, layout, i, camera.zoom, accent);
        else if (i == hovered.edge || edge->from == hovered.node || edge->to == hovered.node)
            trace_edge(cr, layout, i, camera.zoom, gms_rgba_fade(accent, 0.7));
    }
    if (hovered.node != GMS_NONE)
        ring_node(cr, layout, hovered.node, camera.zoom, gms_rgba_fade(accent, 0.4));
    if (selected.node != GMS_NONE)
        ring_node(cr, layout, selected.node, camera.zoom, accent);
    if (selected.edge != GMS_NONE) {
        ring_node(cr, layout, layout->graph->edges[selected.edge].from, camera.zoom,
                  gms_rgba_fade(accent, 0.45));
        ring_node(cr, layout, layout->graph->edges[selected.edge].to, camera.zoom,
                  gms_rgba_fade(accent, 0.45));
    }
    cairo_restore(cr);
}

void gms_marks_draw_band(cairo_t *cr, GdkRGBA accent, GmsRect band)
{
    cairo_rectangle(cr, round(band.x) + 0.5, round(band.y) + 0.5, round(band.width),
                    round(band.height));
    set_color(cr, gms_rgba_fade(accent, 0.12));
    cairo_fill_preserve(cr);
    set_color(cr, gms_rgba_fade(accent, 0.9));
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}
