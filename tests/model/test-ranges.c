/* The ranges of estimated totals, against simulated runs whose stacks are known. */
#include "model/call-tree.h"
#include "model/helpers.h"
#include "model/range.h"

enum { N_FUNCTIONS = 14, MOST_DEPTH = 7, ROUNDS = 60 };

#define SLACK 1e-9

typedef struct {
    GRand *random;
    GmsTestJob *job;
    guint callees[N_FUNCTIONS][3];
    guint stack[MOST_DEPTH + 1];
    gboolean is_counted[MOST_DEPTH + 1]; /* the call that made this frame */
    double totals[N_FUNCTIONS];
    double arcs[N_FUNCTIONS][N_FUNCTIONS];
} Run;

static void take_samples(Run *run, guint depth, guint samples)
{
    gboolean seen[N_FUNCTIONS] = {0}, seen_arc[N_FUNCTIONS][N_FUNCTIONS] = {{0}};

    gms_test_job_sample(run->job, 0, run->stack[depth], samples);
    for (guint i = 0; i <= depth; i++) {
        guint function = run->stack[i], caller = run->stack[i > 0 ? i - 1 : 0];

        run->totals[function] += seen[function] ? 0 : samples / 100.0;
        seen[function] = TRUE;
        if (run->is_counted[i] && !seen_arc[caller][function]) {
            run->arcs[caller][function] += samples / 100.0;
            seen_arc[caller][function] = TRUE;
        }
    }
}

/* Calls differ wildly in cost. The last function is a callback, which no counted call leads to. */
static void simulate(Run *run)
{
    guint depth = 0;

    for (guint step = 0; step < 120; step++) {
        guint caller = run->stack[depth];
        guint callee = run->callees[caller][g_rand_int_range(run->random, 0, 3)];

        if (g_rand_int_range(run->random, 0, 4) == 0)
            take_samples(run, depth, 1U << g_rand_int_range(run->random, 0, 9));
        if (depth > 0 && (depth == MOST_DEPTH || callee == 0 || g_rand_boolean(run->random))) {
            depth--;
        } else if (callee != 0) {
            run->stack[++depth] = callee;
            run->is_counted[depth] = callee != N_FUNCTIONS - 1;
            if (run->is_counted[depth])
                gms_test_job_call(run->job, 0, caller, callee, 1);
        }
    }
}

static void assert_within(double cost, GmsRange range)
{
    g_assert_cmpfloat(cost, >=, range.min - SLACK);
    g_assert_cmpfloat(cost, <=, range.max + SLACK);
}

/* The frames of a function add up to the total that the tables show. */
static void check_frames(const GmsTally *tally)
{
    g_autoptr(GArray) nodes = gms_call_tree_new(tally, GMS_TREE_TOP_DOWN);
    double sums[N_FUNCTIONS] = {0};

    for (guint i = 1; i < nodes->len; i++) {
        const GmsCallNode *node = &g_array_index(nodes, GmsCallNode, i);

        sums[node->function] += node->cost;
        assert_within(node->cost, node->range);
    }
    for (guint f = 0; f < N_FUNCTIONS; f++)
        g_assert_cmpfloat_with_epsilon(sums[f], tally->functions[f].total_cost,
                                       1e-3 * tally->cost + SLACK);
}

static void test_true_totals_lie_in_range(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(16);
    g_auto(GStrv) names = g_new0(char *, N_FUNCTIONS + 1);
    guint n_exact = 0, n_guessed = 0, n_cycles = 0;

    for (guint f = 0; f < N_FUNCTIONS; f++)
        names[f] = f == 0 ? g_strdup("main") : g_strdup_printf("f%u", f);
    for (guint round = 0; round < ROUNDS; round++) {
        g_autoptr(GmsTestJob) job = gms_test_job_new((const char *const *)names);
        Run run = {.random = random, .job = job};
        int end = round % 3 == 0 ? N_FUNCTIONS : N_FUNCTIONS - 1;

        /* Odd rounds call only downward, so they have no cycles. */
        for (int f = 0; f < N_FUNCTIONS; f++)
            for (guint i = 0; i < 3 && (round % 2 == 0 || f + 1 < end); i++)
                run.callees[f][i] = g_rand_int_range(random, round % 2 ? f + 1 : 1, end);
        simulate(&run);

        g_autoptr(GmsProfile) profile = gms_test_job_load(job);
        g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
        for (guint f = 0; f < N_FUNCTIONS; f++) {
            const GmsFunctionTally *function = &tally->functions[f];

            /* A function that left no trace is not shown. */
            if (!function->active)
                continue;
            assert_within(run.totals[f], function->total_range);
            assert_within(function->total_cost, function->total_range);
            if (function->total_range.min > function->self_cost)
                ++*(gms_range_is_exact(tally, function->total_range) ? &n_exact : &n_guessed);
        }
        for (guint32 arc = 0; arc < profile->n_arcs; arc++) {
            GmsRange range = gms_tally_arc_range(tally, arc);

            assert_within(run.arcs[profile->arcs[arc].caller][profile->arcs[arc].callee], range);
            assert_within(tally->arcs[arc].cost, range);
        }
        check_frames(tally);
        n_cycles += tally->n_cycles;
    }
    /* Ranges from self time to the whole would be true as well. */
    g_assert_cmpuint(n_exact, >, ROUNDS / 2);
    g_assert_cmpuint(n_guessed, >, ROUNDS / 2);
    g_assert_cmpuint(n_cycles, >, ROUNDS / 6);
}

/* cleanup makes nine of the ten calls into a cycle that holds all of the time. */
static void test_no_way_is_invented(void)
{
    enum { MAIN, RUN, CLEANUP, CALL, EXECUTE };
    g_autoptr(GmsTestJob) job =
        gms_test_job_new((const char *[]){"main", "run", "cleanup", "call", "execute", NULL});
    static const guint calls[][3] = {{MAIN, RUN, 1},     {MAIN, CLEANUP, 1},  {RUN, CALL, 1},
                                     {CLEANUP, CALL, 9}, {CALL, EXECUTE, 20}, {EXECUTE, CALL, 10}};

    for (guint i = 0; i < G_N_ELEMENTS(calls); i++)
        gms_test_job_call(job, 0, calls[i][0], calls[i][1], calls[i][2]);
    gms_test_job_sample(job, 0, EXECUTE, 400);

    g_autoptr(GmsProfile) profile = gms_test_job_load(job);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    g_autoptr(GPtrArray) paths = gms_paths_find(tally, 5);
    g_autofree char *path = gms_path_to_text(tally, paths->pdata[0]);
    const GmsFunctionTally *cleanup = &tally->functions[CLEANUP], *call = &tally->functions[CALL];

    g_assert_cmpuint(paths->len, ==, 1);
    g_assert_cmpstr(path, ==, "main → ? → call → execute");
    g_assert_cmpstr(gms_format_total(tally, cleanup->total_cost, cleanup->total_range).text, ==,
                    "0–4.00 s");
    g_assert_cmpstr(gms_format_total(tally, call->total_cost, call->total_range).text, ==,
                    "4.00 s");
    g_assert_cmpfloat_with_epsilon(gms_tally_gprof_total(tally, CLEANUP), 3.6, SLACK);
}

void add_range_tests(void)
{
    g_test_add_func("/ranges/true-totals-lie-in-range", test_true_totals_lie_in_range);
    g_test_add_func("/ranges/no-way-is-invented", test_no_way_is_invented);
}
