#include "graph/fixture.h"

GmsTestJob *fixture_job(void)
{
    static const char *const names[] = {"main", "solve", "kernel", "setup", "parse",
                                        "even", "odd",   "leaf",   NULL};
    static const guint samples[] = {0, 100, 400, 0, 50, 100, 200, 150};
    static const guint calls[][3] = {{MAIN, SOLVE, 1},   {SOLVE, KERNEL, 3}, {MAIN, SETUP, 1},
                                     {SETUP, KERNEL, 1}, {SETUP, PARSE, 1},  {MAIN, EVEN, 2},
                                     {EVEN, ODD, 20},    {ODD, EVEN, 18},    {ODD, LEAF, 5},
                                     {LEAF, LEAF, 7}};
    GmsTestJob *job = gms_test_job_new(names);

    for (guint i = 0; i < G_N_ELEMENTS(samples); i++)
        gms_test_job_sample(job, 0, i, samples[i]);
    for (guint i = 0; i < G_N_ELEMENTS(calls); i++)
        gms_test_job_call(job, 0, calls[i][0], calls[i][1], calls[i][2]);
    return job;
}

GmsTally *fixture_tally_of(GmsTestJob *job)
{
    g_autoptr(GmsProfile) profile = gms_test_job_load(job);

    return gms_tally_new(profile, NULL);
}

GmsTally *fixture_tally(void)
{
    g_autoptr(GmsTestJob) job = fixture_job();

    return fixture_tally_of(job);
}

GmsTally *fixture_random_tally(guint seed, guint n_functions)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_auto(GStrv) names = g_new0(char *, n_functions + 1);

    for (guint i = 0; i < n_functions; i++)
        names[i] = i == 0 ? g_strdup("main") : g_strdup_printf("_ZN2n%u4f%03uEv", i % 4, i);

    g_autoptr(GmsTestJob) job = gms_test_job_new((const char *const *)names);
    for (guint i = 1; i < n_functions; i++) {
        gms_test_job_sample(job, 0, i, g_rand_int_range(random, 0, 200));
        gms_test_job_call(job, 0, g_rand_int_range(random, 0, i), i,
                          g_rand_int_range(random, 1, 99));
        if (i % 2 == 0)
            gms_test_job_call(job, 0, i, g_rand_int_range(random, 1, n_functions), 5);
    }
    return fixture_tally_of(job);
}

const GmsNode *fixture_node(const GmsGraph *graph, const char *label)
{
    for (guint32 i = 0; i < graph->n_nodes; i++)
        if (g_str_equal(graph->nodes[i].label, label))
            return &graph->nodes[i];
    return NULL;
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_pruning_tests();
    add_spine_tests();
    add_path_tests();
    add_drawing_tests();
    return g_test_run();
}
