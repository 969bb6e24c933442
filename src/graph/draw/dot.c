#include "graph/caption.h"
#include "graph/draw/writers.h"

/* Graphviz 2.43 reads no longer string than this, so long ones are written as a sum. */
#define LONGEST_PIECE 8000

static void append_attribute(GString *dot, const char *name, const char *text)
{
    gsize piece_start = dot->len;

    g_string_append_printf(dot, " %s=\"", name);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (dot->len - piece_start > LONGEST_PIECE) {
            g_string_append(dot, "\" + \"");
            piece_start = dot->len;
        }
        if (*at == '\n')
            g_string_append(dot, "\\n");
        else if (*at == '&')
            g_string_append(dot, "&amp;");
        else if (*at == '"' || *at == '\\')
            g_string_append_printf(dot, "\\%c", *at);
        else
            g_string_append_unichar(dot, g_utf8_get_char(at));
    }
    g_string_append_c(dot, '"');
}

static void append_color(GString *dot, const char *name, GmsColor color)
{
    g_string_append_printf(dot, " %s=\"#%06x\"", name, gms_color_to_hex(color));
}

static void append_node(GString *dot, const GmsGraph *graph, guint32 index, const GmsTheme *theme)
{
    const GmsNode *node = &graph->nodes[index];
    GmsNodeText text = gms_node_text(graph, node);
    GmsColor fill = gms_node_color(graph, node, theme);
    const char *lines[] = {node->remark ? node->remark : "", text.figure.text, text.times,
                           text.spread, text.tag.text};
    g_autoptr(GString) label = g_string_new(node->label);
    g_autofree char *tooltip = gms_node_describe(graph, node);

    for (guint i = 0; i < G_N_ELEMENTS(lines); i++)
        if (*lines[i])
            g_string_append_printf(label, "\n%s", lines[i]);
    g_string_append_printf(dot, "  n%u [", index);
    append_attribute(dot, "label", label->str);
    append_attribute(dot, "tooltip", tooltip);
    append_color(dot, "fillcolor", fill);
    append_color(dot, "fontcolor", gms_text_color_on(fill));
    if (node->lit || node->cycle != GMS_NONE) {
        append_color(dot, "color", node->lit ? gms_heat_color(1, theme->dark) : theme->cycle);
        g_string_append(dot, " penwidth=2");
    }
    if (graph->filter->sized_boxes)
        g_string_append_printf(dot, " width=%.2f height=%.2f",
                               2.2 + 3.6 * gms_tally_share(graph->tally, node->total_cost),
                               0.7 + 2.2 * gms_tally_share(graph->tally, node->self_cost));
    g_string_append(dot, " ];\n");
}

static void append_edge(GString *dot, const GmsGraph *graph, const GmsEdge *edge,
                        const GmsTheme *theme)
{
    g_string_append_printf(dot, "  n%u -> n%u [", edge->from, edge->to);
    append_attribute(dot, "label", gms_edge_text(graph, edge).text);
    append_color(dot, "color", gms_edge_color(graph, edge, theme));
    g_string_append_printf(dot, " penwidth=%.2f%s ];\n", 1 + 5 * gms_edge_strength(graph, edge),
                           gms_edge_is_dashed(edge) ? " style=dashed" : "");
}

static void append_cluster(GString *dot, const GmsGraph *graph, guint32 index)
{
    g_string_append_printf(dot, "  subgraph cluster%u { graph [ style=rounded", index);
    append_attribute(dot, "label", graph->clusters[index].label);
    g_string_append(dot, " ];");
    for (guint32 i = 0; i < graph->n_nodes; i++)
        if (graph->nodes[i].cluster == index)
            g_string_append_printf(dot, " n%u;", i);
    g_string_append(dot, " }\n");
}

GString *gms_graph_to_dot(const GmsGraph *graph, const GmsTheme *theme)
{
    GString *dot = g_string_new("digraph calls {\n  graph [ fontname=\"sans-serif\" fontsize=10");
    g_autofree char *facts = gms_caption_of_tally(graph->tally);
    g_autofree char *limits = gms_graph_describe_limits(graph);
    g_autofree char *label =
        g_strconcat(graph->tally->profile->name, GMS_FACT_SEPARATOR, facts, "\n", limits, NULL);

    append_attribute(dot, "rankdir", graph->filter->left_to_right ? "LR" : "TB");
    append_attribute(dot, "label", label);
    append_color(dot, "bgcolor", theme->background);
    append_color(dot, "fontcolor", theme->dim_ink);
    append_color(dot, "pencolor", theme->line);
    g_string_append(dot, " ];\n  node [ shape=box style=\"rounded,filled\" fontname=\"sans-serif\" "
                         "fontsize=11");
    append_color(dot, "color", theme->line);
    g_string_append(dot, " ];\n  edge [ fontname=\"sans-serif\" fontsize=9");
    append_color(dot, "fontcolor", theme->dim_ink);
    g_string_append(dot, " ];\n");

    for (guint32 i = 0; i < graph->n_nodes; i++)
        append_node(dot, graph, i, theme);
    for (guint32 i = 0; i < graph->n_clusters; i++)
        if (!graph->clusters[i].collapsed)
            append_cluster(dot, graph, i);
    for (guint32 i = 0; i < graph->n_edges; i++)
        append_edge(dot, graph, &graph->edges[i], theme);
    for (guint32 i = 0; i < graph->n_nodes; i++) {
        GmsEdge loop = {
            .from = i, .to = i, .calls = graph->nodes[i].recursive_calls, .in_cycle = TRUE};
        if (graph->nodes[i].kind == GMS_NODE_FUNCTION && loop.calls > 0)
            append_edge(dot, graph, &loop, theme);
    }
    return g_string_append(dot, "}\n");
}
