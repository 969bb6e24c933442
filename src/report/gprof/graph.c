#include "report/gprof/graph.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "base/sort.h"
#include "base/text.h"
#include "model/notice.h"
#include "report/gprof/symspec.h"

#define NAMES_PER_TASK 1024

/* One flag per node. */
static guint8 *match_nodes(const GmsGprofGraph *graph, const GmsSymspec *spec)
{
    guint8 *matches = g_new(guint8, graph->n_plain);
    gboolean any = FALSE;

    for (guint32 i = 0; i < graph->n_plain; i++) {
        const GmsGprofNode *node = &graph->nodes[i];
        matches[i] = gms_symspec_matches(spec, graph->tally->profile, node->function, node->place);
        any = any || matches[i];
    }
    if (!any) {
        g_autofree char *text = gms_text_clean(spec->text);
        gms_notices_add(graph->settings->notices, "symspec-unmatched", GMS_NOTICE_WARNING,
                        _("Name a function, a source file, or both as FILE:FUNCTION."),
                        _("Nothing with samples or calls matches “%s”."), text);
    }
    return matches;
}

/* A slash may also be part of a path, or of operator/. */
static gboolean names_arcs(const GmsGprofGraph *graph, const GmsSymspec *spec)
{
    for (guint32 i = 0; spec->from && i < graph->n_plain; i++)
        if (gms_symspec_matches(spec, graph->tally->profile, graph->nodes[i].function,
                                graph->nodes[i].place))
            return FALSE;
    return spec->from != NULL;
}

/* Adds the symspecs that name arcs instead to arc_specs. */
static void mark_nodes(GmsGprofGraph *graph, GmsGprofChoice choice, gboolean only,
                       GPtrArray *arc_specs)
{
    const GmsGprofSpecs *both = &graph->settings->specs[choice];
    const GPtrArray *specs = only ? both->only : both->except;

    for (guint s = 0; s < specs->len; s++) {
        if (names_arcs(graph, specs->pdata[s])) {
            g_ptr_array_add(arc_specs, specs->pdata[s]);
            continue;
        }

        g_autofree guint8 *matches = match_nodes(graph, specs->pdata[s]);
        graph->has_only |= only << choice;
        for (guint32 i = 0; i < graph->n_plain; i++)
            *(only ? &graph->nodes[i].only : &graph->nodes[i].except) |= matches[i] << choice;
    }
}

gboolean gms_gprof_is_chosen(const GmsGprofGraph *graph, const GmsGprofNode *node,
                             GmsGprofChoice choice)
{
    if (graph->has_only >> choice & 1)
        return node->only >> choice & 1;
    return !(node->except >> choice & 1);
}

/* Keeps only the arcs that some symspec matches, or only the others. */
static void filter_arcs(GmsGprofGraph *graph, const GPtrArray *specs, gboolean keep_matches)
{
    g_autofree guint8 *matches = g_new0(guint8, graph->n_arcs);
    guint32 kept = 0;

    for (guint s = 0; s < specs->len; s++) {
        const GmsSymspec *spec = specs->pdata[s];
        g_autofree guint8 *callers = match_nodes(graph, spec->from);
        g_autofree guint8 *callees = match_nodes(graph, spec->to);

        for (guint32 i = 0; i < graph->n_arcs; i++)
            matches[i] |= callers[graph->arcs[i].caller] && callees[graph->arcs[i].callee];
    }
    for (guint32 i = 0; i < graph->n_arcs; i++)
        if (matches[i] == keep_matches)
            graph->arcs[kept++] = graph->arcs[i];
    graph->n_arcs = kept;
}

static void apply_symspecs(GmsGprofGraph *graph)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    g_autoptr(GPtrArray) cut = g_ptr_array_new();

    g_ptr_array_extend(cut, graph->settings->cuts, NULL, NULL);
    for (GmsGprofChoice choice = 0; choice < GMS_GPROF_N_CHOICES; choice++) {
        mark_nodes(graph, choice, TRUE, kept);
        mark_nodes(graph, choice, FALSE, cut);
    }
    if (kept->len > 0)
        filter_arcs(graph, kept, TRUE);
    else if (cut->len > 0)
        filter_arcs(graph, cut, FALSE);
}

static void merge_arcs(GmsGprofGraph *graph)
{
    g_autofree GmsGprofArc *arcs = graph->arcs;
    g_autofree GmsKeyed *order = g_new(GmsKeyed, graph->n_arcs);
    guint32 kept = 0;

    for (guint32 i = 0; i < graph->n_arcs; i++)
        order[i] = (GmsKeyed){(guint64)arcs[i].caller * graph->n_plain + arcs[i].callee, i};
    gms_sort_keyed(order, graph->n_arcs);

    graph->arcs = g_new(GmsGprofArc, graph->n_arcs);
    for (guint32 i = 0; i < graph->n_arcs; i++) {
        if (i > 0 && order[i].key == order[i - 1].key)
            graph->arcs[kept - 1].calls += arcs[order[i].id].calls;
        else
            graph->arcs[kept++] = arcs[order[i].id];
    }
    graph->n_arcs = kept;
}

static void index_arcs(GmsGprofGraph *graph)
{
    graph->first_from = g_new0(guint32, graph->n_plain + 1);
    graph->first_to = g_new0(guint32, graph->n_plain + 1);
    graph->arcs_to = g_new(guint32, graph->n_arcs);

    for (guint32 i = 0; i < graph->n_arcs; i++) {
        graph->first_from[graph->arcs[i].caller + 1]++;
        graph->first_to[graph->arcs[i].callee]++;
    }
    for (guint32 i = 0; i < graph->n_plain; i++) {
        graph->first_from[i + 1] += graph->first_from[i];
        graph->first_to[i + 1] += graph->first_to[i];
    }
    for (guint32 i = graph->n_arcs; i-- > 0;)
        graph->arcs_to[--graph->first_to[graph->arcs[i].callee]] = i;
}

static void count_calls(GmsGprofGraph *graph)
{
    for (guint32 i = 0; i < graph->n_arcs; i++) {
        const GmsGprofArc *arc = &graph->arcs[i];
        /* By line, even a function's call to itself comes from somewhere else. */
        if (arc->caller == arc->callee && !graph->settings->by_line)
            graph->nodes[arc->callee].inner_calls += arc->calls;
        else
            graph->nodes[arc->callee].calls += arc->calls;
    }
}

static gboolean is_in_style(const char *symbol, GmsDemangleStyle style)
{
    gboolean is_cxx = g_str_has_prefix(symbol, "_Z"), is_d = g_str_has_prefix(symbol, "_D");
    /* Rust's older symbols are those of C++, with a hash as their last part. */
    gboolean is_rust = g_str_has_prefix(symbol, "_R") || (is_cxx && strstr(symbol, "17h"));

    switch (style) {
    case GMS_DEMANGLE_CXX:
    case GMS_DEMANGLE_JAVA:
        return is_cxx;
    case GMS_DEMANGLE_ADA:
        return !is_cxx && !is_d && !is_rust;
    case GMS_DEMANGLE_D:
        return is_d;
    case GMS_DEMANGLE_RUST:
        return is_rust;
    default:
        return style == GMS_DEMANGLE_AUTO;
    }
}

/* gprof does not demangle Fortran, so scripts know its routines by their symbols. */
static gboolean shows_symbol(const GmsGprofGraph *graph, const GmsGprofNode *node)
{
    if (gms_profile_function_kind(graph->tally->profile, node->function) != GMS_FUNCTION_CODE)
        return FALSE;
    return graph->settings->traditional || !is_in_style(node->symbol, graph->settings->demangle) ||
           (!g_str_has_prefix(node->symbol, "_Z") &&
            (g_str_has_suffix(node->symbol, "_") || strstr(node->symbol, "_MOD_")));
}

static void name_some_nodes(guint task, guint worker, gpointer data)
{
    GmsGprofGraph *graph = data;
    guint32 end = MIN(graph->n_plain, (task + 1) * NAMES_PER_TASK);

    for (guint32 i = task * NAMES_PER_TASK; i < end; i++) {
        GmsGprofNode *node = &graph->nodes[i];

        if (shows_symbol(graph, node)) {
            g_autofree char *clean = gms_text_clean(node->symbol);
            node->name = g_str_equal(clean, node->symbol) ? node->symbol : gms_text_intern(clean);
        } else {
            node->name = gms_profile_function_name(graph->tally->profile, node->function);
        }
    }
}

typedef struct {
    const char *symbol;
    guint32 node;
} Named;

static int compare_symbols(const void *a, const void *b)
{
    const Named *x = a, *y = b;
    int order = strcmp(x->symbol, y->symbol);

    return order != 0 ? order : GMS_COMPARE(x->node, y->node);
}

static void rank_symbols(GmsGprofGraph *graph)
{
    g_autofree Named *order = g_new(Named, graph->n_plain + 1);

    for (guint32 i = 0; i < graph->n_plain; i++)
        order[i] = (Named){graph->nodes[i].symbol, i};
    qsort(order, graph->n_plain, sizeof *order, compare_symbols);
    for (guint32 i = 0; i < graph->n_plain; i++)
        graph->nodes[order[i].node].alphabetical = i;
}

GmsGprofGraph *gms_gprof_graph_new(const GmsTally *tally, const GmsGprofSettings *settings)
{
    GmsGprofGraph *graph = g_new0(GmsGprofGraph, 1);

    graph->tally = tally;
    graph->settings = settings;
    gms_gprof_graph_collect(graph);
    gms_parallel_for((graph->n_plain + NAMES_PER_TASK - 1) / NAMES_PER_TASK, name_some_nodes,
                     graph);
    rank_symbols(graph);

    apply_symspecs(graph);
    for (guint32 i = 0; i < graph->n_plain; i++) {
        if (!gms_gprof_is_chosen(graph, &graph->nodes[i], GMS_GPROF_FLAT))
            graph->nodes[i].self = 0;
        graph->seconds += graph->nodes[i].self;
    }

    count_calls(graph);
    if (settings->graph || (settings->flat && !settings->by_line)) {
        merge_arcs(graph);
        index_arcs(graph);
        gms_gprof_graph_propagate(graph);
    }
    return graph;
}

void gms_gprof_graph_free(GmsGprofGraph *graph)
{
    g_free(graph->nodes);
    g_free(graph->arcs);
    g_free(graph->first_from);
    g_free(graph->first_to);
    g_free(graph->arcs_to);
    g_free(graph->members);
    g_free(graph);
}
