#include "graph/draw/theme.h"

GmsTheme gms_theme(gboolean dark, gboolean high_contrast)
{
    GmsTheme theme = {
        .dark = dark,
        .high_contrast = high_contrast,
        .background = gms_color_from_hex(dark ? 0x1e1e1e : 0xffffff),
        .ink = gms_color_from_hex(dark ? 0xffffff : 0x1c1a20),
        .cycle = gms_color_from_hex(dark ? 0xa58cf0 : 0x7c5cd6),
    };

    theme.dim_ink = gms_color_mix(theme.ink, theme.background, high_contrast ? 0 : 0.3);
    theme.line = gms_color_mix(theme.ink, theme.background, high_contrast ? 0.3 : 0.68);
    return theme;
}

GmsColor gms_node_color(const GmsGraph *graph, const GmsNode *node, const GmsTheme *theme)
{
    return graph->diff
               ? gms_change_color(node->change_color, theme->dark)
               : gms_heat_color(gms_heat(gms_node_shown_cost(graph, node), graph->hottest_cost),
                                theme->dark);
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
