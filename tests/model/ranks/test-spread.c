#include <math.h>

#include "model/code/lines.h"
#include "model/ranks/spread.h"
#include "simulation.h"
#include "suites.h"

static GmsSpread *spread_of(GmsProfile *taken)
{
    g_autoptr(GmsProfile) profile = taken;

    return gms_spread_new(profile, NULL);
}

static void assert_groups(const GmsSpread *spread, const char *expected)
{
    g_autoptr(GString) groups = g_string_new(NULL);

    for (guint32 i = 0; i < spread->n_groups; i++) {
        g_autofree char *ranks = gms_rank_set_to_text(spread->profile, spread->groups[i].ranks, 0);
        g_string_append_printf(groups, "[%s]", ranks);
    }
    g_assert_cmpstr(groups->str, ==, expected);
}

/* react has 26, 33, 35, 34, 28, 237, 25 and 26 samples in the corpus's files. */
static void test_slow_rank_of_corpus(void)
{
    g_autoptr(GmsSpread) spread = spread_of(gms_test_load("mpi-before", NULL));
    guint32 react = gms_test_function(spread->profile, "react");
    const GmsSpreadStats *stats = gms_spread_get_function(spread, react);

    g_assert_cmpstr(spread->headline, ==,
                    "Rank 5 took 3.2 times the median, nearly all of it in react.");
    g_assert_cmpuint(spread->headline_index, ==, 5);
    g_assert_cmpuint(spread->headline_function, ==, react);
    g_assert_cmpuint(spread->n_outliers, ==, 1);
    g_assert_true(spread->ranks[5].outlier);
    assert_groups(spread, "[1-4, 6, 7][0][5]");
    g_assert_cmpuint(spread->groups[1].function, ==,
                     gms_test_function(spread->profile, "checksum"));

    g_assert_cmpfloat_with_epsilon(stats->min, 0.25, 1e-9);
    g_assert_cmpfloat_with_epsilon(stats->mean, 0.555, 1e-9);
    g_assert_cmpfloat_with_epsilon(stats->max, 2.37, 1e-9);
    g_assert_cmpfloat_with_epsilon(stats->deviation, sqrt(6.24 / 8 - 0.555 * 0.555), 1e-9);
    g_assert_cmpfloat_with_epsilon(stats->saving, 2.37 - 0.555, 1e-9);
    g_assert_cmpfloat_with_epsilon(stats->imbalance, 1 - 0.555 / 2.37, 1e-9);
    g_assert_cmpuint(stats->slowest, ==, 5);
    g_assert_true(stats->uneven);
    g_assert_false(
        gms_spread_get_function(spread, gms_test_function(spread->profile, "stencil::sweep_row"))
            ->uneven);
}

static void test_sparse_function(void)
{
    g_autoptr(GmsSpread) spread = spread_of(gms_test_load("mpi-before", NULL));
    const GmsSpreadStats *stats =
        gms_spread_get_function(spread, gms_test_function(spread->profile, "checksum"));

    g_assert_cmpuint(stats->n_busy, ==, 1);
    g_assert_cmpfloat(stats->min, ==, 0);
    g_assert_cmpfloat_with_epsilon(stats->deviation, 0.37 * sqrt(7) / 8, 1e-9);
    g_assert_cmpuint(gms_spread_get_function(spread, GMS_NONE)->slowest, ==, GMS_NONE);
}

static void test_some_ranks(void)
{
    g_autoptr(GmsProfile) profile = gms_test_load("mpi-before", NULL);
    g_autoptr(GmsRankSet) ranks = gms_rank_set_parse(profile, "1-4,6,7", NULL);
    g_autoptr(GmsSpread) spread = gms_spread_new(profile, &(GmsQuery){.ranks = ranks});
    g_autofree double *react =
        gms_spread_function_cost(spread, gms_test_function(profile, "react"));

    g_assert_null(spread->headline);
    assert_groups(spread, "[1-4, 6, 7]");
    g_assert_cmpuint(gms_spread_find_rank(spread, 5), ==, GMS_NONE);
    g_assert_cmpfloat_with_epsilon(react[gms_spread_find_rank(spread, 6)], 0.25, 1e-9);
}

static void test_line_across_ranks(void)
{
    g_autoptr(GmsSpread) spread = spread_of(gms_test_load("mpi-before", NULL));
    GmsPlace place = {g_intern_string("/build/src/heat/react.c"), 10};
    g_autofree double *cost = gms_spread_line_cost(spread, place);

    for (guint32 index = 0; index < 8; index++) {
        g_autoptr(GmsRankSet) one = gms_rank_set_new_one(8, index);
        g_autoptr(GmsTally) tally =
            gms_tally_new(spread->profile, &(GmsQuery){.ranks = one, .combine = GMS_COMBINE_SUM});
        g_autoptr(GmsLines) lines = gms_lines_new(tally, NULL);
        g_assert_cmpfloat_with_epsilon(cost[index], gms_lines_find(lines, place)->self_cost, 1e-9);
    }
    g_assert_cmpuint(gms_spread_describe(spread, cost).slowest, ==, 5);
}

static void test_like_ranks_are_not_flagged(void)
{
    static const GmsSimulation cases[] = {
        {.n_ranks = 400, .n_functions = 100, .cost = 1},
        {.n_ranks = 400, .n_functions = 3, .cost = 0.01},
        {.n_ranks = 300, .n_functions = 10, .cost = 2, .rate = 10000},
        {.n_ranks = 300, .n_functions = 10, .cost = 100, .jitter = 0.05},
        {.n_ranks = 8, .n_functions = 10, .cost = 100, .jitter = 0.02},
        {.n_ranks = 3, .n_functions = 20, .cost = 0.3},
        {.n_ranks = 2, .n_functions = 20, .cost = 0.3},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        GmsSimulation simulation = cases[i];
        for (simulation.seed = 0; simulation.seed < (simulation.n_ranks > 8 ? 3 : 25);
             simulation.seed++) {
            g_autoptr(GmsSpread) spread = spread_of(gms_simulate(simulation));
            g_assert_cmpuint(spread->n_outliers, ==, 0);
            g_assert_cmpuint(spread->n_groups, ==, 1);
            for (guint32 f = 0; simulation.jitter == 0 && f < spread->n_functions; f++)
                g_assert_false(gms_spread_get_function(spread, spread->functions[f])->uneven);
            if (simulation.jitter == 0)
                g_assert_null(spread->headline);
        }
    }
}

static double rank_1_is_slow_in_f2(guint rank, guint function)
{
    return rank == 1 && function == 2 ? 8 : 1;
}

static void test_one_slow_rank_is_found(void)
{
    static const guint sizes[] = {2, 3, 4, 16, 500};

    for (guint i = 0; i < G_N_ELEMENTS(sizes) * 2; i++) {
        g_autoptr(GmsSpread) spread = spread_of(gms_simulate((GmsSimulation){
            i, sizes[i / 2], 10, 1, .rate = i % 2 ? 1000 : 100, .factor = rank_1_is_slow_in_f2}));
        g_assert_cmpuint(spread->n_outliers, ==, 1);
        g_assert_true(spread->ranks[1].outlier);
        g_assert_false(spread->ranks[1].throughout);
        g_assert_cmpuint(spread->ranks[1].blame, ==, gms_test_function(spread->profile, "f2"));
        g_assert_true(g_str_has_prefix(spread->headline, "Rank 1 took"));
        g_assert_cmpuint(spread->n_groups, ==, 2);
    }
}

static double slow_node_and_idle_master(guint rank, guint function)
{
    return rank == 17 ? 3 : rank == 0 ? 0.1 : 1;
}

static void test_slow_node_and_idle_master(void)
{
    g_autoptr(GmsSpread) spread =
        spread_of(gms_simulate((GmsSimulation){1, 64, 30, 2, .factor = slow_node_and_idle_master}));
    g_autoptr(GmsRankSet) ranks = gms_rank_set_parse(spread->profile, "0-16", NULL);
    g_autoptr(GmsSpread) without_17 = gms_spread_new(spread->profile, &(GmsQuery){.ranks = ranks});

    assert_groups(spread, "[1-16, 18-63][0][17]");
    g_assert_cmpuint(spread->n_outliers, ==, 2);
    g_assert_cmpuint(spread->outliers[0], ==, 17);
    g_assert_true(g_str_has_suffix(spread->headline, "and was slower throughout."));
    g_assert_cmpfloat(spread->ranks[0].blame_cost, <, 0);
    g_assert_true(g_str_has_prefix(without_17->headline, "Rank 0 took only"));
}

/* The first two kinds take the same time, in different functions. */
static double three_kinds(guint rank, guint function)
{
    static const double kinds[3][2] = {{1, 1}, {0.5, 2}, {2, 1}};

    return function < 2 ? kinds[rank < 60 ? 0 : rank < 100 ? 1 : 2][function] : 1;
}

static double four_steps(guint rank, guint function)
{
    guint step = rank / 10;

    return 1 + step;
}

static void test_groups(void)
{
    g_autoptr(GmsSpread) kinds =
        spread_of(gms_simulate((GmsSimulation){1, 120, 10, 10, .factor = three_kinds}));
    g_autoptr(GmsSpread) steps =
        spread_of(gms_simulate((GmsSimulation){1, 40, 3, 20, .factor = four_steps}));

    assert_groups(kinds, "[0-59][60-99][100-119]");
    assert_groups(steps, "[0-9][10-19][20-29][30-39]");
    g_assert_cmpuint(steps->n_outliers, ==, 0);
    g_assert_true(g_str_has_prefix(steps->headline, "The ranks are uneven"));
}

static void test_no_samples(void)
{
    g_autoptr(GmsSpread) spread = spread_of(gms_simulate((GmsSimulation){1, 4, 2, .cost = 0}));

    g_assert_null(spread->headline);
    g_assert_cmpuint(spread->n_functions, ==, 0);
    assert_groups(spread, "[0-3]");
}

void add_spread_tests(void)
{
    g_test_add_func("/spread/slow-rank-of-corpus", test_slow_rank_of_corpus);
    g_test_add_func("/spread/sparse-function", test_sparse_function);
    g_test_add_func("/spread/some-ranks", test_some_ranks);
    g_test_add_func("/spread/line-across-ranks", test_line_across_ranks);
    g_test_add_func("/spread/like-ranks-are-not-flagged", test_like_ranks_are_not_flagged);
    g_test_add_func("/spread/one-slow-rank-is-found", test_one_slow_rank_is_found);
    g_test_add_func("/spread/slow-node-and-idle-master", test_slow_node_and_idle_master);
    g_test_add_func("/spread/groups", test_groups);
    g_test_add_func("/spread/no-samples", test_no_samples);
}
