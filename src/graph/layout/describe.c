#include "graph/layout/describe.h"

#include <glib/gi18n.h>
#include <math.h>

#include "graph/caption.h"
#include "model/own/my-code.h"
#include "model/range.h"
#include "model/wording.h"

#define LEAST_LABELLED_SHARE 0.01

static GmsShortText percent(const GmsGraph *graph, double cost)
{
    return gms_format_percent(gms_tally_share(graph->tally, cost));
}

static guint32 slowest_rank(const GmsGraph *graph, const GmsNode *node)
{
    return graph->spread->profile->ranks[node->spread->slowest].number;
}

static GmsShortText count_functions(const GmsNode *node)
{
    GmsShortText text;

    g_snprintf(text.text, sizeof text.text,
               ngettext("%s function", "%s functions", node->n_functions),
               gms_format_count(node->n_functions).text);
    return text;
}

static GmsShortText format_before(const GmsGraph *graph, const GmsNode *node)
{
    return gms_mark_guess(gms_format_cost(graph->tally->unit, node->before_cost),
                          node->change_is_guess);
}

static GmsShortText format_change(const GmsGraph *graph, const GmsNode *node)
{
    return gms_mark_guess(gms_format_cost_change(graph->tally->unit, node->change_cost),
                          node->change_is_guess);
}

static void write_times(GmsNodeText *text, const GmsGraph *graph, const GmsNode *node)
{
    GmsShortText before = format_before(graph, node);
    GmsShortText self = gms_format_total(graph->tally, node->self_cost, node->self_range);
    GmsShortText total = gms_format_total(graph->tally, node->total_cost, node->total_range);

    if (node->state == GMS_DIFF_VANISHED)
        /* Translators: the self time that a function had in the earlier run. Keep it short. */
        g_snprintf(text->times, sizeof text->times, _("self was %s"), before.text);
    else if (node->state == GMS_DIFF_KEPT && (node->change_cost != 0 || text->is_noise))
        /* Translators: self time before and after, and total time. Keep it short. */
        g_snprintf(text->times, sizeof text->times, _("self %s → %s · total %s"), before.text,
                   self.text, total.text);
    else if (graph->tally->samples > 0)
        /* Translators: self time and total time. Keep it short. */
        g_snprintf(text->times, sizeof text->times, _("self %s · total %s"), self.text, total.text);
    else
        g_strlcpy(text->times, _("no samples"), sizeof text->times);
}

GmsNodeText gms_node_text(const GmsGraph *graph, const GmsNode *node)
{
    GmsNodeText text = {
        .is_noise = graph->diff && node->change_cost == 0 &&
                    fabs(node->self_cost - node->before_cost) > 1e-9,
    };

    if (text.is_noise)
        g_strlcpy(text.figure.text, _("noise"), sizeof text.figure.text);
    else if (node->change_cost != 0)
        text.figure = format_change(graph, node);
    else if (!graph->diff && graph->filter->color_by_total)
        text.figure = gms_format_total_share(graph->tally, node->total_cost, node->total_range);
    else if (!graph->diff && node->self_cost > 0)
        text.figure = gms_format_total_share(graph->tally, node->self_cost, node->self_range);

    if (node->state != GMS_DIFF_KEPT)
        g_strlcpy(text.tag.text,
                  node->state == GMS_DIFF_NEW ? C_("function", "new") : C_("function", "vanished"),
                  sizeof text.tag.text);
    else if (node->kind != GMS_NODE_FUNCTION)
        text.tag = count_functions(node);

    write_times(&text, graph, node);
    if (node->spread)
        /* Translators: mean, deviation and maximum of a time, and the rank with the maximum. */
        g_snprintf(text.spread, sizeof text.spread, _("%s ± %s · %s on rank %u"),
                   gms_format_cost(graph->tally->unit, node->spread->mean).text,
                   gms_format_cost(graph->tally->unit, node->spread->deviation).text,
                   gms_format_cost(graph->tally->unit, node->spread->max).text,
                   slowest_rank(graph, node));
    return text;
}

GmsShortText gms_calls_text(double calls)
{
    GmsShortText text;

    g_snprintf(text.text, sizeof text.text, "×%s", gms_format_brief_count(calls).text);
    return text;
}

GmsShortText gms_edge_text(const GmsGraph *graph, const GmsEdge *edge)
{
    if (edge->kind == GMS_EDGE_DIRECT && edge->calls > 0)
        return gms_calls_text(edge->calls);
    if (edge->kind == GMS_EDGE_DIRECT && edge->inferred) {
        GmsShortText text;

        g_strlcpy(text.text, _("inferred"), sizeof text.text);
        return text;
    }
    if (!gms_profile_has(graph->tally->profile, GMS_HAS_CALL_COUNTS) &&
        edge->kind == GMS_EDGE_DIRECT &&
        gms_tally_share(graph->tally, edge->cost) >= LEAST_LABELLED_SHARE)
        return percent(graph, edge->cost);
    return (GmsShortText){""};
}

static void add_comparison(GString *text, const GmsGraph *graph, const GmsNode *node)
{
    gms_text_add_line(text, _("Self time in the baseline: %s"), format_before(graph, node).text);
    if (node->change_cost != 0)
        gms_text_add_line(text, _("Change: %s"), format_change(graph, node).text);
    else
        gms_text_add_line(text, "%s", _("No change beyond the noise"));
    if (node->state != GMS_DIFF_KEPT)
        gms_text_add_line(text, "%s",
                          node->state == GMS_DIFF_NEW ? _("Not in the baseline")
                                                      : _("Only in the baseline"));
}

char *gms_node_describe(const GmsGraph *graph, const GmsNode *node)
{
    GString *text = g_string_new(node->name);

    if (node->remark)
        gms_text_add_line(text, "%s", node->remark);
    if (node->kind != GMS_NODE_FUNCTION)
        gms_text_add_line(text, "%s", count_functions(node).text);
    gms_text_add_line(text, _("Self time: %s (%s)"),
                      gms_format_total(graph->tally, node->self_cost, node->self_range).text,
                      gms_format_total_share(graph->tally, node->self_cost, node->self_range).text);
    gms_total_add_lines(text, graph->tally, GMS_WORDING_TOTAL_LINE, node->total_cost,
                        node->total_range);
    if (node->calls > 1e-9)
        gms_text_add_line(text, _("Calls: %s"), gms_format_count(node->calls).text);
    else if (node->state != GMS_DIFF_VANISHED &&
             gms_profile_has(graph->tally->profile, GMS_HAS_CALL_COUNTS))
        gms_text_add_line(text, "%s", _("Calls: unknown"));
    if (node->recursive_calls > 0)
        gms_text_add_line(text,
                          node->n_functions > 1 ? _("Calls within: %s") : _("Recursive calls: %s"),
                          gms_format_count(node->recursive_calls).text);
    if (node->cycle != GMS_NONE && node->kind != GMS_NODE_CYCLE)
        gms_text_add_line(
            text, gms_wording(graph->tally->profile, GMS_WORDING_CYCLE_LINE), node->cycle + 1,
            gms_format_cost(graph->tally->unit, graph->tally->cycles[node->cycle].total_cost).text);
    if (graph->diff)
        add_comparison(text, graph, node);
    if (node->spread)
        gms_text_add_line(text, _("Per rank: least %s, mean %s, most %s on rank %u"),
                          gms_format_cost(graph->tally->unit, node->spread->min).text,
                          gms_format_cost(graph->tally->unit, node->spread->mean).text,
                          gms_format_cost(graph->tally->unit, node->spread->max).text,
                          slowest_rank(graph, node));
    if (node->n_hidden_neighbours > 0)
        gms_text_add_line(text,
                          ngettext("%s hidden caller or callee", "%s hidden callers and callees",
                                   node->n_hidden_neighbours),
                          gms_format_count(node->n_hidden_neighbours).text);
    return g_string_free(text, FALSE);
}

char *gms_edge_describe(const GmsGraph *graph, const GmsEdge *edge)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%s → %s", graph->nodes[edge->from].name, graph->nodes[edge->to].name);
    if (edge->kind == GMS_EDGE_INDIRECT)
        gms_text_add_line(text, "%s", _("Through hidden functions"));
    else if (edge->kind == GMS_EDGE_UNCOUNTED)
        gms_text_add_line(text, "%s", _("On the highlighted path, by calls that are not known"));
    else if (edge->calls > 0)
        gms_text_add_line(
            text, edge->kind == GMS_EDGE_VANISHED ? _("Calls in the baseline: %s") : _("Calls: %s"),
            gms_format_count(edge->calls).text);
    if (edge->kind == GMS_EDGE_DIRECT && edge->inferred)
        gms_text_add_line(text, "%s", _("Inferred from the machine code, and not counted"));
    if (edge->in_cycle)
        gms_text_add_line(text, _("Inside cycle %u"), graph->nodes[edge->from].cycle + 1);
    if (edge->cost > 0 || edge->range.max > 0)
        gms_total_add_lines(text, graph->tally, GMS_WORDING_ARC_LINE, edge->cost, edge->range);
    return g_string_free(text, FALSE);
}

const char *gms_graph_describe_emptiness(const GmsGraph *graph)
{
    return graph->n_hidden_functions > 0 ? _("No function passes the filters.")
                                         : _("There are no samples or calls to show.");
}

const char *gms_scale_describe(gboolean comparing, gboolean by_total)
{
    /* Translators: stands beside a scale of colours from blue to orange. */
    return comparing ? _("Faster to slower") : by_total ? _("Total time") : _("Self time");
}

char *gms_graph_describe_limits(const GmsGraph *graph)
{
    GString *text = g_string_new(gms_wording(graph->tally->profile, GMS_WORDING_TOTALS));

    if (gms_profile_is_my_code(graph->tally->profile))
        g_string_append_printf(text, "%s%s", GMS_FACT_SEPARATOR, _("Self time includes libraries"));
    if (graph->n_hidden_functions > 0) {
        g_string_append(text, GMS_FACT_SEPARATOR);
        g_string_append_printf(
            text, ngettext("%s function hidden", "%s functions hidden", graph->n_hidden_functions),
            gms_format_count(graph->n_hidden_functions).text);
    }
    if (graph->n_hidden_edges > 0) {
        g_string_append(text, GMS_FACT_SEPARATOR);
        g_string_append_printf(
            text, ngettext("%s minor arc hidden", "%s minor arcs hidden", graph->n_hidden_edges),
            gms_format_count(graph->n_hidden_edges).text);
    }
    return g_string_free(text, FALSE);
}
