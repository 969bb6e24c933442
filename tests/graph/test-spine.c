/* What the default graph chooses, and that it holds together. */
#include "graph/fixture.h"
#include "graph/layout/fitting.h"
#include "model/flow.h"
#include "support/recordings.h"
#include "support/support.h"

static guint8 *find_reached_functions(const GmsTally *tally, guint32 start)
{
    guint8 *reached = g_new0(guint8, tally->profile->n_functions);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(guint32));

    g_array_append_val(queue, start);
    reached[start] = TRUE;
    for (guint i = 0; i < queue->len; i++) {
        GMS_FOR_ARCS_FROM (arc, tally, g_array_index(queue, guint32, i)) {
            guint32 callee = tally->profile->arcs[arc].callee;

            if (!reached[callee])
                g_array_append_val(queue, callee);
            reached[callee] = TRUE;
        }
    }
    return reached;
}

static void test_stays_connected(void)
{
    for (guint seed = 1; seed <= 3; seed++) {
        g_autoptr(GmsTally) tally = fixture_random_tally(seed, 150);
        guint32 start = gms_profile_main_function(tally->profile);
        g_autofree guint8 *reached = find_reached_functions(tally, start);
        g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();

        for (filter->nodes = 2; filter->nodes < 150; filter->nodes += 9) {
            g_autoptr(GmsGraph) graph = gms_graph_new(tally, NULL, NULL, filter);
            g_autofree guint8 *linked = g_new0(guint8, graph->n_nodes);

            linked[graph->node_of[start]] = TRUE;
            for (guint32 pass = 0; pass < graph->n_nodes; pass++)
                for (guint32 i = 0; i < graph->n_edges; i++)
                    linked[graph->edges[i].to] |= linked[graph->edges[i].from];
            for (guint32 i = 0; i < graph->n_nodes; i++)
                g_assert_cmpint(linked[i], ==, reached[graph->nodes[i].function]);
        }
    }
}

/* Each phase hands all of its time to two leaves, and still comes before them. */
static void test_phases_come_first(void)
{
    g_autoptr(GmsTestJob) job = gms_test_job_new(
        (const char *[]){"main", "input", "solve", "output", "a", "b", "c", "d", "e", "f", NULL});

    for (guint phase = 1; phase <= 3; phase++) {
        gms_test_job_call(job, 0, 0, phase, 1);
        for (guint leaf = 2 * phase + 2; leaf < 2 * phase + 4; leaf++) {
            gms_test_job_call(job, 0, phase, leaf, 1);
            gms_test_job_sample(job, 0, leaf, 100 + leaf);
        }
    }
    g_autoptr(GmsTally) tally = fixture_tally_of(job);
    g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();
    filter->nodes = 5;
    g_autoptr(GmsGraph) graph = gms_graph_new(tally, NULL, NULL, filter);

    for (const char **name = (const char *[]){"main", "input", "solve", "output", "f", NULL}; *name;
         name++)
        g_assert_nonnull(fixture_node(graph, *name));
}

/* As in an interpreter, one hidden function starts both the loop and what the loop calls. */
static void test_measured_detours(void)
{
    g_autofree char *folder = gms_test_make_folder();
    GmsTrace *trace = gms_test_trace_new(-1, "app");

    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 50, "main;dispatch;execute");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 1, 30, "main;dispatch;execute;dispatch;sort");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 2, 10,
                       "main;dispatch;execute;dispatch;sort;dispatch;execute;dispatch;sort");
    gms_test_trace_write(trace, folder);

    g_autoptr(GmsProfile) profile = gms_test_load(folder, NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();
    guint32 start = gms_test_function(profile, "main"), sort = gms_test_function(profile, "sort");
    guint32 execute = gms_test_function(profile, "execute");

    gms_function_set_put(filter->hidden, gms_test_function(profile, "dispatch"), TRUE);
    g_autoptr(GmsGraph) graph = gms_graph_new(tally, NULL, NULL, filter);
    guint32 first = gms_graph_find_edge(graph, start, execute);
    guint32 second = gms_graph_find_edge(graph, execute, sort);

    g_assert_cmpuint(gms_graph_find_edge(graph, start, sort), ==, GMS_NONE);
    g_assert_true(first != GMS_NONE && second != GMS_NONE);
    g_assert_cmpfloat_with_epsilon(graph->edges[first].cost, 0.9, 1e-9);
    g_assert_cmpfloat_with_epsilon(graph->edges[second].cost, 0.4, 1e-9);
}

static void test_fitted(void)
{
    g_autoptr(GmsTally) tally = fixture_random_tally(1, 150);
    g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();
    g_autoptr(GmsLayout) small = gms_layout_new_fitted(tally, NULL, NULL, filter,
                                                       (GmsRect){0, 0, 1000, 520}, 60, NULL, NULL);
    g_autoptr(GmsLayout) large = gms_layout_new_fitted(tally, NULL, NULL, filter,
                                                       (GmsRect){0, 0, 9000, 9000}, 60, NULL, NULL);
    g_autoptr(GmsLayout) low =
        gms_layout_new_fitted(tally, NULL, NULL, filter, (GmsRect){0, 0, 9000, 20}, 60, NULL, NULL);
    g_autoptr(GmsLayout) narrow =
        gms_layout_new_fitted(tally, NULL, NULL, filter, (GmsRect){0, 0, 20, 9000}, 60, NULL, NULL);

    /* Where nothing fits, the graph lies the way that suits the room. */
    g_assert_cmpfloat(low->bounds.height, <, narrow->bounds.height);
    g_assert_cmpfloat(narrow->bounds.width, <, low->bounds.width);
    g_assert_cmpfloat(small->bounds.width, <=, 1000);
    g_assert_cmpfloat(small->bounds.height, <=, 520);
    g_assert_cmpuint(large->graph->n_nodes, ==, GMS_GRAPH_DEFAULT_NODES);
}

/* A graph of this size is placed without dot, which a time limit of nothing would stop. */
static void test_large_graph(void)
{
    g_autoptr(GmsTally) tally = fixture_random_tally(2, 600);
    g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();
    filter->nodes = GMS_GRAPH_MAX_NODES;
    g_autoptr(GmsLayout) layout =
        gms_layout_new(gms_graph_new(tally, NULL, NULL, filter), 0, NULL, NULL);

    g_assert_cmpuint(layout->graph->n_nodes, ==, tally->n_active);
    for (guint32 i = 0; i < layout->graph->n_nodes; i++)
        for (guint32 k = 0; k < i; k++)
            g_assert_false(gms_rect_overlaps(layout->cards[i].box, layout->cards[k].box));
}

void add_spine_tests(void)
{
    g_test_add_func("/spine/stays-connected", test_stays_connected);
    g_test_add_func("/spine/phases-come-first", test_phases_come_first);
    g_test_add_func("/spine/measured-detours", test_measured_detours);
    g_test_add_func("/spine/fitted", test_fitted);
    g_test_add_func("/spine/large-graph", test_large_graph);
}
