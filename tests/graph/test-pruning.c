#include <stdlib.h>

#include "graph/fixture.h"
#include "graph/layout/describe.h"
#include "graph/prune/lookup.h"

typedef struct {
    GmsTally *tally;
    GmsGraphFilter *filter;
    GmsGraph *graph;
} Pruned;

static void set_up(Pruned *pruned, gconstpointer data)
{
    *pruned = (Pruned){fixture_tally(), gms_graph_filter_new(), NULL};
}

static void tear_down(Pruned *pruned, gconstpointer data)
{
    g_clear_pointer(&pruned->graph, gms_graph_free);
    gms_graph_filter_free(pruned->filter);
    gms_tally_unref(pruned->tally);
}

static guint32 id(const Pruned *pruned, const char *name)
{
    return gms_test_function(pruned->tally->profile, name);
}

static int compare_labels(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Prunes anew, and checks the labels, which are in alphabetical order. */
static void assert_shows(Pruned *pruned, const char *expected)
{
    g_clear_pointer(&pruned->graph, gms_graph_free);
    pruned->graph = gms_graph_new(pruned->tally, NULL, NULL, pruned->filter);

    g_autofree char **labels = g_new0(char *, pruned->graph->n_nodes + 1);
    for (guint32 i = 0; i < pruned->graph->n_nodes; i++)
        labels[i] = pruned->graph->nodes[i].label;
    qsort(labels, pruned->graph->n_nodes, sizeof *labels, compare_labels);
    g_autofree char *shown = g_strjoinv(" ", labels);
    g_assert_cmpstr(shown, ==, expected);
}

static const GmsEdge *edge(const Pruned *pruned, const char *caller, const char *callee)
{
    guint32 index = gms_graph_find_edge(pruned->graph, id(pruned, caller), id(pruned, callee));

    g_assert_cmpuint(index, !=, GMS_NONE);
    return &pruned->graph->edges[index];
}

static void test_everything(Pruned *pruned, gconstpointer data)
{
    assert_shows(pruned, "even kernel leaf main odd parse setup solve");
    g_assert_cmpuint(pruned->graph->n_edges, ==, 9);
    g_assert_cmpuint(pruned->graph->n_hidden_functions, ==, 0);
    assert_near(edge(pruned, "solve", "kernel")->cost, 3);
    assert_near(fixture_node(pruned->graph, "leaf")->recursive_calls, 7);
    g_assert_true(edge(pruned, "odd", "even")->in_cycle && edge(pruned, "odd", "even")->backward);
    g_assert_false(edge(pruned, "main", "even")->in_cycle);
}

static void test_few_nodes(Pruned *pruned, gconstpointer data)
{
    pruned->filter->nodes = 3;
    assert_shows(pruned, "kernel main solve");
    gms_function_set_put(pruned->filter->hidden, id(pruned, "solve"), TRUE);
    assert_shows(pruned, "kernel main odd");
    g_assert_cmpint(edge(pruned, "main", "kernel")->kind, ==, GMS_EDGE_INDIRECT);
    g_assert_cmpint(edge(pruned, "main", "odd")->kind, ==, GMS_EDGE_INDIRECT);
    assert_near(edge(pruned, "main", "kernel")->cost, 4);
    assert_near(fixture_node(pruned->graph, "main")->total_cost, 10);

    g_autofree char *limits = gms_graph_describe_limits(pruned->graph);
    g_autoptr(GArray) more = gms_graph_list_hidden_neighbours(pruned->graph, 0, 1);
    g_assert_cmpstr(limits, ==, "Totals with ≈ or a range are guesses · 5 functions hidden");
    g_assert_cmpuint(fixture_node(pruned->graph, "kernel")->n_hidden_neighbours, ==, 2);
    g_assert_cmpuint(g_array_index(more, guint32, 0), ==, id(pruned, "solve"));

    gms_function_set_put(pruned->filter->pinned, id(pruned, "parse"), TRUE);
    assert_shows(pruned, "kernel main odd parse");
}

static void test_focus(Pruned *pruned, gconstpointer data)
{
    pruned->filter->focus = id(pruned, "setup");
    assert_shows(pruned, "kernel main parse setup");
    pruned->filter->direction = GMS_FOCUS_CALLEES;
    assert_shows(pruned, "kernel parse setup");
    pruned->filter->focus = id(pruned, "leaf");
    pruned->filter->direction = GMS_FOCUS_CALLERS;
    assert_shows(pruned, "even leaf main odd");
    pruned->filter->depth = 2;
    assert_shows(pruned, "even leaf odd");
}

static void test_hiding(Pruned *pruned, gconstpointer data)
{
    gms_function_set_put(pruned->filter->hidden_subtrees, id(pruned, "setup"), TRUE);
    assert_shows(pruned, "even kernel leaf main odd solve");
    gms_function_set_put(pruned->filter->hidden, id(pruned, "odd"), TRUE);
    assert_shows(pruned, "even kernel leaf main solve");
    assert_near(edge(pruned, "even", "leaf")->cost, 1.5);
    g_ptr_array_add(pruned->filter->hide_patterns, g_strdup("*E?"));
    assert_shows(pruned, "leaf main solve");
}

static void test_conditions(Pruned *pruned, gconstpointer data)
{
    pruned->filter->min_share = 0.4;
    assert_shows(pruned, "even kernel main solve");
    pruned->filter->min_share = 0;
    pruned->filter->min_calls = 5;
    assert_shows(pruned, "even leaf main odd");
    pruned->filter->cycle_of = id(pruned, "odd");
    assert_shows(pruned, "even odd");
    pruned->filter->pattern = g_strdup("VE");
    assert_shows(pruned, "even");
    g_assert_cmpuint(gms_function_find(pruned->tally, "s*"), ==, id(pruned, "solve"));
    g_assert_cmpuint(gms_function_find(pruned->tally, "absent"), ==, GMS_NONE);
}

static void test_collapsed_cycle(Pruned *pruned, gconstpointer data)
{
    pruned->filter->collapse_cycles = TRUE;
    assert_shows(pruned, "Cycle 1 kernel leaf main parse setup solve");

    const GmsNode *cycle = fixture_node(pruned->graph, "Cycle 1");
    assert_near(cycle->self_cost, 3);
    assert_near(cycle->total_cost, 4.5);
    assert_near(cycle->calls, 2);
}

static void test_lit_path(Pruned *pruned, gconstpointer data)
{
    pruned->filter->nodes = 2;
    pruned->filter->hot_path = TRUE;
    assert_shows(pruned, "kernel main solve");
    g_assert_true(edge(pruned, "main", "solve")->lit && edge(pruned, "solve", "kernel")->lit);

    gms_function_set_put(pruned->filter->path, id(pruned, "parse"), TRUE);
    gms_function_set_put(pruned->filter->path, id(pruned, "leaf"), TRUE);
    assert_shows(pruned, "kernel leaf main parse");
    g_assert_cmpint(edge(pruned, "parse", "leaf")->kind, ==, GMS_EDGE_UNCOUNTED);
    g_assert_false(fixture_node(pruned->graph, "kernel")->lit);
}

/* main -> a::f<int> -> helper -> a::f<long> -> std::g, with 1 s in each but main. */
static void test_groups(Pruned *pruned, gconstpointer data)
{
    const char *const names[] = {"main",          "_ZN1a1fIiEEvv", "helper",
                                 "_ZN1a1fIlEEvv", "_ZSt1gv",       NULL};
    g_autoptr(GmsTestJob) job = gms_test_job_new(names);

    for (guint i = 1; names[i]; i++) {
        gms_test_job_sample(job, 0, i, 100);
        gms_test_job_call(job, 0, i - 1, i, 1);
    }
    gms_tally_unref(pruned->tally);
    pruned->tally = fixture_tally_of(job);
    pruned->filter->merge_templates = TRUE;
    assert_shows(pruned, "a::f<…> helper main std::g");
    assert_near(fixture_node(pruned->graph, "a::f<…>")->self_cost, 2);
    assert_near(fixture_node(pruned->graph, "a::f<…>")->total_cost, 4);

    pruned->filter->cluster_by = GMS_CLUSTER_SCOPE;
    pruned->filter->collapse_clusters = TRUE;
    assert_shows(pruned, "a helper main std");
    g_ptr_array_add(pruned->filter->toggled_clusters, g_strdup("std"));
    assert_shows(pruned, "a helper main std::g");
    pruned->filter->hide_libraries = TRUE;
    assert_shows(pruned, "a helper main");
    pruned->filter->cluster_by = GMS_CLUSTER_LIBRARY;
    assert_shows(pruned, "program");
}

static void test_files_and_spread(void)
{
    g_autoptr(GmsProfile) profile = gms_test_load("mpi-before", NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    g_autoptr(GmsSpread) spread = gms_spread_new(profile, NULL);
    g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();

    filter->spread = TRUE;
    filter->cluster_by = GMS_CLUSTER_FILE;
    g_autoptr(GmsGraph) graph = gms_graph_new(tally, NULL, spread, filter);
    const GmsNode *react = fixture_node(graph, "react");
    GmsNodeText text = gms_node_text(graph, react);
    g_assert_cmpstr(graph->clusters[react->cluster].label, ==, "react.c");
    g_assert_true(strstr(text.spread, "2.37") && g_str_has_suffix(text.spread, "on rank 5"));
}

/* score.c and main.c each have a static mix, and that of score.c is the hottest function. */
static void test_namesakes(void)
{
    g_autoptr(GmsProfile) profile = gms_test_load("x86_64-pie", NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();
    g_autoptr(GmsGraph) graph = gms_graph_new(tally, NULL, NULL, filter);

    g_assert_cmpstr(fixture_node(graph, "mix")->remark, ==, "score.c");
    g_assert_cmpstr(graph->nodes[graph->node_of[gms_test_function(profile, "main.c:mix")]].remark,
                    ==, "main.c");
    g_assert_null(fixture_node(graph, "main")->remark);
}

static void test_comparison(Pruned *pruned, gconstpointer data)
{
    const char *const names[] = {"main", "solve", "fast_kernel", NULL};
    g_autoptr(GmsTestJob) job = gms_test_job_new(names);

    gms_test_job_sample(job, 0, 1, 101);
    gms_test_job_sample(job, 0, 2, 200);
    gms_test_job_call(job, 0, 0, 1, 1);
    gms_test_job_call(job, 0, 1, 2, 3);

    g_autoptr(GmsTally) after = fixture_tally_of(job);
    g_autoptr(GmsDiff) diff = gms_diff_new(pruned->tally, after);
    g_autoptr(GmsGraph) graph = gms_graph_new(after, diff, NULL, pruned->filter);
    const GmsNode *gone = fixture_node(graph, "kernel"),
                  *added = fixture_node(graph, "fast_kernel");
    g_assert_true(gone->state == GMS_DIFF_VANISHED && gone->change_color < 0);
    g_assert_true(added->state == GMS_DIFF_NEW && added->change_color > 0);
    assert_near(gone->change_cost, -4);
    assert_near(fixture_node(graph, "solve")->change_color, 0);

    GmsNodeText text = gms_node_text(graph, fixture_node(graph, "solve"));
    g_assert_cmpstr(text.figure.text, ==, "noise");
    g_assert_nonnull(strstr(text.times, "1.00 s → 1.01 s"));
}

static GmsTally *tally_with_mended(guint samples)
{
    const char *const names[] = {"main", "hot", "steady", "mended", NULL};
    g_autoptr(GmsTestJob) job = gms_test_job_new(names);

    gms_test_job_sample(job, 0, 1, 500);
    gms_test_job_sample(job, 0, 2, 200);
    gms_test_job_sample(job, 0, 3, samples);
    for (guint callee = 1; callee <= 3; callee++)
        gms_test_job_call(job, 0, 0, callee, 1);
    return fixture_tally_of(job);
}

/* The third box goes to the function that changed if runs are compared, and else to the hotter. */
static void test_refilter_forgets(void)
{
    g_autoptr(GmsTally) before = tally_with_mended(450);
    g_autoptr(GmsTally) after = tally_with_mended(50);
    g_autoptr(GmsDiff) diff = gms_diff_new(before, after);
    g_autoptr(GmsGraphFilter) three = gms_graph_filter_new();
    three->nodes = 3;
    g_autoptr(GmsGraphFilter) hiding = gms_graph_filter_copy(three);
    gms_function_set_put(hiding->hidden, after->active[1], TRUE);

    g_autoptr(GmsGraph) hidden = gms_graph_new(after, NULL, NULL, hiding);
    g_autoptr(GmsGraph) plain = gms_graph_refilter(hidden, NULL, NULL, three);
    g_autoptr(GmsGraph) compared = gms_graph_refilter(plain, diff, NULL, three);
    g_autoptr(GmsGraph) plain_again = gms_graph_refilter(compared, NULL, NULL, three);
    g_assert_cmpstr(hidden->nodes[2].label, ==, "mended");
    g_assert_cmpstr(plain->nodes[2].label, ==, "steady");
    g_assert_cmpstr(compared->nodes[2].label, ==, "mended");
    g_assert_cmpstr(plain_again->nodes[2].label, ==, "steady");
}

void add_pruning_tests(void)
{
    g_test_add_func("/prune/refilter-forgets", test_refilter_forgets);
    g_test_add("/prune/everything", Pruned, NULL, set_up, test_everything, tear_down);
    g_test_add("/prune/few-nodes", Pruned, NULL, set_up, test_few_nodes, tear_down);
    g_test_add("/prune/focus", Pruned, NULL, set_up, test_focus, tear_down);
    g_test_add("/prune/hiding", Pruned, NULL, set_up, test_hiding, tear_down);
    g_test_add("/prune/conditions", Pruned, NULL, set_up, test_conditions, tear_down);
    g_test_add("/prune/cycle", Pruned, NULL, set_up, test_collapsed_cycle, tear_down);
    g_test_add("/prune/lit-path", Pruned, NULL, set_up, test_lit_path, tear_down);
    g_test_add("/prune/groups", Pruned, NULL, set_up, test_groups, tear_down);
    g_test_add("/prune/comparison", Pruned, NULL, set_up, test_comparison, tear_down);
    g_test_add_func("/prune/namesakes", test_namesakes);
    g_test_add_func("/prune/files-and-spread", test_files_and_spread);
}
