/* Dominators and reach on seeded random graphs, against plain searches. */
#include "base/dominators.h"
#include "base/reach.h"

#define MOST_NODES 300
#define MOST_EDGES 3

typedef struct {
    GmsDigraph graph;
    guint32 first_edge[MOST_NODES + 1], targets[MOST_NODES * MOST_EDGES];
} Random;

/* Most edges lead a little way forward, which gives deep trees, many joins and some cycles. */
static void make_random(Random *made, GRand *random, guint32 most_nodes)
{
    gint32 count = g_rand_int_range(random, 1, (gint32)most_nodes + 1);
    gint32 span = g_rand_int_range(random, 2, 40), back = g_rand_int_range(random, 0, 4);
    guint32 n_edges = 0;

    for (gint32 node = 0; node < count; node++) {
        made->first_edge[node] = n_edges;
        for (gint32 left = g_rand_int_range(random, node == 0, MOST_EDGES + 1); left > 0; left--) {
            gint32 target = node + g_rand_int_range(random, -back, span);
            made->targets[n_edges++] = CLAMP(target, 0, count - 1);
        }
    }
    made->first_edge[count] = n_edges;
    made->graph = (GmsDigraph){count, made->first_edge, made->targets};
}

static void search(const GmsDigraph *graph, guint32 start, guint32 avoided, gboolean *reached)
{
    guint32 queue[MOST_NODES] = {start}, length = start != avoided;

    memset(reached, 0, MOST_NODES * sizeof *reached);
    reached[start] = start != avoided;
    for (guint32 i = 0; i < length; i++) {
        for (guint32 e = graph->first_edge[queue[i]]; e < graph->first_edge[queue[i] + 1]; e++) {
            if (!reached[graph->targets[e]] && graph->targets[e] != avoided) {
                reached[graph->targets[e]] = TRUE;
                queue[length++] = graph->targets[e];
            }
        }
    }
}

static void test_dominators(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    gboolean reached[MOST_NODES], without[MOST_NODES];
    Random made;

    for (guint round = 0; round < 300; round++) {
        make_random(&made, random, 60);
        g_autoptr(GmsDominators) dominators = gms_dominators_new(&made.graph, 0);

        search(&made.graph, 0, GMS_NONE, reached);
        for (guint32 node = 0; node < made.graph.n_nodes; node++) {
            search(&made.graph, 0, node, without);
            for (guint32 other = 0; other < made.graph.n_nodes; other++)
                g_assert_cmpint(gms_dominates(dominators, node, other), ==,
                                reached[other] && !without[other]);
        }
    }
}

static void test_reach(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    gboolean reached[MOST_NODES];
    double weights[MOST_NODES];
    guint too_large = 0;
    Random made;

    for (guint round = 0; round < 100; round++) {
        make_random(&made, random, MOST_NODES);
        for (guint32 node = 0; node < MOST_NODES; node++)
            weights[node] = g_rand_int_range(random, 0, 9);
        g_autofree double *exact = gms_sum_reach(&made.graph, weights, G_MAXUINT32);
        g_autofree double *hurried = gms_sum_reach(&made.graph, weights, 600);

        for (guint32 node = 0; node < made.graph.n_nodes; node++) {
            double sum = 0;

            search(&made.graph, node, GMS_NONE, reached);
            for (guint32 other = 0; other < made.graph.n_nodes; other++)
                sum += reached[other] * weights[other];
            g_assert_cmpfloat(exact[node], ==, sum);
            g_assert_cmpfloat(hurried[node], >=, sum);
            too_large += hurried[node] > sum;
        }
    }
    g_assert_cmpuint(too_large, >, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/digraph/dominators", test_dominators);
    g_test_add_func("/digraph/reach", test_reach);
    return g_test_run();
}
