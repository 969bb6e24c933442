#include "model/diff/between-runs.h"
#include "model/diff/counterparts.h"
#include "model/diff/line-diff.h"
#include "simulation.h"
#include "suites.h"

static GmsDiff *diff_sets(GmsProfile *before, const char *before_ranks, GmsProfile *after,
                          const char *after_ranks)
{
    g_autoptr(GmsRankSet) old = gms_rank_set_parse(before, before_ranks, NULL);
    g_autoptr(GmsRankSet) new = gms_rank_set_parse(after, after_ranks, NULL);
    GmsCombine combine = gms_diff_fair_combine(old->count, new->count, GMS_COMBINE_SUM);
    g_autoptr(GmsTally) old_tally =
        gms_tally_new(before, &(GmsQuery){.ranks = old, .combine = combine});
    g_autoptr(GmsTally) new_tally =
        gms_tally_new(after, &(GmsQuery){.ranks = new, .combine = combine});

    return gms_diff_new(old_tally, new_tally);
}

/* Takes both profiles. */
static GmsDiff *diff_runs(GmsProfile *before, GmsProfile *after)
{
    GmsDiff *diff = diff_sets(before, NULL, after, NULL);

    gms_profile_unref(before);
    gms_profile_unref(after);
    return diff;
}

static const GmsDiffRow *row_of(const GmsDiff *diff, const char *name)
{
    return gms_diff_find_after(diff, gms_test_function(diff->after->profile, name));
}

static void assert_only(const GmsDiff *diff, const char *name)
{
    g_assert_cmpuint(diff->n_significant, ==, 1);
    g_assert_true(row_of(diff, name) == diff->rows);
    g_assert_true(diff->rows->self.significant);
}

static void test_fix(void)
{
    g_autoptr(GmsDiff) diff =
        diff_runs(gms_test_load("mpi-before", NULL), gms_test_load("mpi-after", NULL));
    const GmsDiffRow *react = diff->rows;

    assert_only(diff, "react");
    g_assert_true(diff->paired && !diff->same_build && diff->whole.significant);
    g_assert_true(gms_diff_find_before(diff, gms_test_function(diff->before->profile, "react")) ==
                  react);
    g_assert_cmpfloat_with_epsilon(react->self.before_cost, 4.44, 1e-9);
    g_assert_cmpfloat_with_epsilon(react->self.after_cost, 1.33, 1e-9);
    g_assert_cmpfloat_with_epsilon(react->self.before_share, 444.0 / 877, 1e-9);
    g_assert_cmpfloat(react->self.color, ==, -1);
    g_assert_cmpfloat(row_of(diff, "checksum")->self.color, ==, 0);
    for (guint32 i = 0; i < diff->n_rows; i++)
        g_assert_true(diff->rows[i].state == GMS_DIFF_KEPT && !diff->rows[i].calls_changed);
    g_assert_cmpstr(
        diff->headline, ==,
        "Sampled time fell by 32.7%, from 8.77 s to 5.90 s. "
        "Only react changed significantly, by −3.11 s. "
        "The slowest rank went from 2.72 s to 1.30 s. "
        "With one run a side, the machine may be the cause: repeat the runs to find out.");
    g_assert_true(gms_diff_judge(diff, 4.44, 444, 1.33, 133, 3).significant);
    g_assert_false(gms_diff_judge(diff, 0.03, 3, 0, 0, 3).significant);
}

static void test_lines_of_fix(void)
{
    g_autoptr(GmsDiff) diff =
        diff_runs(gms_test_load("mpi-before", NULL), gms_test_load("mpi-after", NULL));
    g_autoptr(GmsLines) before = gms_lines_new(diff->before, NULL);
    g_autoptr(GmsLines) after = gms_lines_new(diff->after, NULL);
    g_autoptr(GmsLineDiff) lines = gms_line_diff_new(diff, before, after, NULL);
    GmsPlace newton = {g_intern_string("/build/src/heat/react.c"), 10};
    const GmsLineChange *change = gms_line_diff_find(lines, GMS_AFTER, newton);

    g_assert_true(change->self.significant && change->with_inlined.significant);
    g_assert_cmpfloat(change->self.color, <, 0);
    g_assert_true(gms_place_equal(change->before, newton));
    g_assert_true(gms_line_diff_find_map(lines, GMS_AFTER, newton.file)->files[GMS_BEFORE] ==
                  newton.file);
    g_assert_null(gms_line_diff_find_map(lines, GMS_AFTER, g_intern_string("/no/such.c")));
    for (guint i = 0; i < lines->lines->len; i++)
        g_assert_true(gms_line_diff_at(lines, i)->after.file == newton.file ||
                      !gms_line_diff_at(lines, i)->self.significant);
}

/* From printed tables of Student's distribution. */
static void test_student_limit(void)
{
    g_assert_cmpfloat_with_epsilon(gms_student_limit(0.01, 1), 63.657, 1e-3);
    g_assert_cmpfloat_with_epsilon(gms_student_limit(0.05, 2), 4.303, 1e-3);
    g_assert_cmpfloat_with_epsilon(gms_student_limit(0.01, 7), 3.499, 1e-3);
    g_assert_cmpfloat_with_epsilon(gms_student_limit(0.001, 8), 5.041, 1e-3);
}

/* Lines are deleted, inserted and indented at random, and each that stays must be found again. */
static void test_following_lines(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(19);

    for (guint round = 0; round < 10; round++) {
        g_autoptr(GString) before = g_string_new(NULL);
        g_autoptr(GString) after = g_string_new(NULL);
        guint32 moved_to[40] = {0}, n_after = 0;

        for (guint32 line = 1; line < G_N_ELEMENTS(moved_to); line++) {
            int fate = g_rand_int_range(random, 0, 6);

            g_string_append_printf(before, "x = %u;\n", line);
            if (fate == 0)
                continue;
            if (fate == 1)
                g_string_append_printf(after, "y = %u;\n", ++n_after);
            g_string_append_printf(after, "%sx = %u;\n", fate == 2 ? "    " : "", line);
            moved_to[line] = ++n_after;
        }

        g_autoptr(GArray) hunks = gms_text_diff(before->str, after->str, NULL);
        for (guint32 line = 1; line < G_N_ELEMENTS(moved_to); line++) {
            if (moved_to[line] == 0)
                continue;
            g_assert_cmpuint(gms_hunks_follow(hunks, GMS_BEFORE, line), ==, moved_to[line]);
            g_assert_cmpuint(gms_hunks_follow(hunks, GMS_AFTER, moved_to[line]), ==, line);
        }
    }

    g_autoptr(GArray) hunks = gms_text_diff("a\nold\nb\ngone\nc", "a\nnew\nb\nc", NULL);
    g_assert_cmpuint(gms_hunks_follow(hunks, GMS_BEFORE, 2), ==, 2);
    g_assert_cmpuint(gms_hunks_follow(hunks, GMS_BEFORE, 4), ==, GMS_NONE);

    g_autoptr(GArray) commented =
        gms_text_diff("a\nfor (i = 0; i < 8; i++)\nb\n",
                      "a\n/* Fewer. */\nfor (i = 0; i < 2; i++)\nlog();\nb\n", NULL);
    g_assert_cmpuint(gms_hunks_follow(commented, GMS_BEFORE, 2), ==, 3);
    g_assert_cmpuint(gms_hunks_follow(commented, GMS_AFTER, 4), ==, GMS_NONE);
    g_assert_cmpuint(gms_hunks_follow(commented, GMS_AFTER, 5), ==, 3);
}

static void test_same_program_again(void)
{
    g_autoptr(GmsDiff) diff =
        diff_runs(gms_test_load("mpi-before", NULL), gms_test_load("mpi-traced", NULL));

    g_assert_true(diff->same_build);
    g_assert_cmpuint(diff->n_significant, ==, 0);
    g_assert_false(diff->whole.significant);
}

static void test_rank_against_the_others(void)
{
    g_autoptr(GmsProfile) profile = gms_test_load("mpi-before", NULL);
    g_autoptr(GmsDiff) slow = diff_sets(profile, "0-4,6,7", profile, "5");
    g_autoptr(GmsDiff) first = diff_sets(profile, "1-7", profile, "0");
    g_autoptr(GmsDiff) usual = diff_sets(profile, "0-5,7", profile, "6");

    assert_only(slow, "react");
    g_assert_cmpfloat_with_epsilon(slow->rows->self.before_cost, 2.07 / 7, 1e-9);
    g_assert_false(slow->rows->calls_changed);
    g_assert_true(g_str_has_prefix(slow->headline, "Sampled time is 2.72 s, against 0.86 s"));
    g_assert_nonnull(strstr(slow->method, "means per rank"));
    assert_only(first, "checksum");
    g_assert_cmpint(first->rows->state, ==, GMS_DIFF_NEW);
    /* Rank 5 lifts the others' mean, but that makes rank 6 no faster than its like. */
    g_assert_cmpuint(usual->n_significant, ==, 0);
}

static void test_static_namesakes(void)
{
    static const char *const builds[] = {"x86_64-clang", "aarch64", "x86_64-stabs"};

    for (guint i = 0; i < G_N_ELEMENTS(builds); i++) {
        g_autoptr(GmsDiff) diff =
            diff_runs(gms_test_load("x86_64-pie", NULL), gms_test_load(builds[i], NULL));
        g_assert_cmpuint(row_of(diff, "score.c:mix")->before, ==,
                         gms_test_function(diff->before->profile, "score.c:mix"));
        g_assert_cmpuint(row_of(diff, "main.c:mix")->before, ==,
                         gms_test_function(diff->before->profile, "main.c:mix"));
    }
}

/* The first function calls each other one. */
static GmsProfile *make_build(const char *const *names, guint calls)
{
    g_autoptr(GmsTestJob) job = gms_test_job_new(names);

    for (guint f = 1; names[f]; f++) {
        gms_test_job_call(job, 0, 0, f, f == 1 ? calls : 10);
        gms_test_job_sample(job, 0, f, 100);
    }
    return gms_test_job_load(job);
}

static void test_matching(void)
{
    g_autoptr(GmsDiff) diff = diff_runs(
        make_build((const char *[]){"main", "relax.isra.0", "gone", "_Z5solvei", NULL}, 10),
        make_build((const char *[]){"main", "relax.constprop.3", "_Z5solvel", "fresh", "too", NULL},
                   30));
    const GmsDiffRow *gone =
        gms_diff_find_before(diff, gms_test_function(diff->before->profile, "gone"));

    g_assert_cmpuint(diff->n_rows, ==, 6);
    g_assert_cmpuint(diff->n_significant, ==, 3);
    g_assert_true(row_of(diff, "relax")->state == GMS_DIFF_KEPT &&
                  row_of(diff, "relax")->calls_changed);
    g_assert_true(row_of(diff, "solve")->state == GMS_DIFF_KEPT &&
                  !row_of(diff, "solve")->calls_changed);
    g_assert_true(row_of(diff, "fresh")->state == GMS_DIFF_NEW &&
                  row_of(diff, "fresh")->before == GMS_NONE);
    g_assert_true(gone->state == GMS_DIFF_VANISHED && gone->after == GMS_NONE &&
                  gone->self.significant);
}

static void test_paths(void)
{
    const char *before[] = {"/old/io/util.c", "/old/net/util.c", "/old/gone.c", "C:\\old\\main.c"};
    const char *after[] = {"/new/main.c", "/new/x/net/util.c", "/new/x/io/util.c"};
    const guint32 expected[] = {2, 1, GMS_NONE, 0};
    g_autofree guint32 *matches = gms_pair_paths(before, 4, after, 3);

    g_assert_cmpmem(matches, sizeof expected, expected, sizeof expected);
}

static double own_work(guint rank, guint function)
{
    return 1 + (rank * 7 + function) % 4;
}

static void test_nothing_changes_by_chance(void)
{
    static const GmsSimulation cases[][2] = {
        {{0, 1, 2000, .cost = 20}, {0, 1, 2000, .cost = 20}},
        {{0, 1, 300, .cost = 2}, {0, 1, 300, 2, .rate = 8128}},
        {{0, 2, 50, .cost = 2}, {0, 3, 50, 2, .rate = 1000}},
        {{0, 3, 50, 2, .factor = own_work}, {0, 3, 50, 2, .factor = own_work}},
        {{0, 12, 20, 100, .jitter = 0.1}, {0, 12, 20, 100, .jitter = 0.1}},
        {{0, 16, 20, 100, .jitter = 0.2}, {0, 24, 20, 100, .jitter = 0.2}},
        {{0, 4, 20, 100, .jitter = 0.1}, {0, 4, 20, 100, .jitter = 0.1}},
        {{0, 200, 50, 20, .jitter = 0.1}, {0, 200, 50, 20, .jitter = 0.1}},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        GmsSimulation before = cases[i][0], after = cases[i][1];
        for (before.seed = 0; before.seed < (before.n_ranks > 100 ? 2 : 10); before.seed++) {
            after.seed = before.seed + 1000;
            g_autoptr(GmsDiff) diff = diff_runs(gms_simulate(before), gms_simulate(after));
            g_assert_cmpuint(diff->n_significant, ==, 0);
            g_assert_false(diff->whole.significant);
            g_assert_true(before.jitter > 0 || !strstr(diff->headline, "slowest"));
        }
    }
}

static double f1_halved(guint rank, guint function)
{
    return function == 1 ? 0.5 : 1;
}

static double own_work_less_a_tenth(guint rank, guint function)
{
    return own_work(rank, function) * (function == 1 ? 0.9 : 1);
}

static double f1_slow_on_one_rank(guint rank, guint function)
{
    return function == 1 && rank == 2 ? 8 : 1;
}

static double f1_slow_on_even_ranks(guint rank, guint function)
{
    return function == 1 && rank % 2 == 0 ? 2 : 1;
}

static void test_real_changes_are_found(void)
{
    static const GmsSimulation cases[][2] = {
        {{0, 1, 500, .cost = 10}, {0, 1, 500, 10, .factor = f1_halved}},
        {{0, 2, 20, .cost = 5}, {0, 2, 20, 5, .rate = 1000, .factor = f1_halved}},
        {{0, 3, 20, .cost = 5}, {0, 2, 20, 5, .factor = f1_halved}},
        {{0, 8, 20, 50, .jitter = 0.05}, {0, 32, 20, 50, .jitter = 0.05, .factor = f1_halved}},
        /* Only pairing tells this change from the differences between the ranks. */
        {{0, 8, 10, 30, .factor = own_work}, {0, 8, 10, 30, .factor = own_work_less_a_tenth}},
        {{0, 3, 10, 2, .factor = f1_slow_on_one_rank}, {0, 3, 10, .cost = 2}},
        {{0, 64, 10, 10, .factor = f1_slow_on_one_rank}, {0, 64, 10, .cost = 10}},
        {{0, 8, 10, 50, .factor = f1_slow_on_even_ranks}, {0, 8, 10, .cost = 50}},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        GmsSimulation before = cases[i][0], after = cases[i][1];
        for (before.seed = 0; before.seed < 5; before.seed++) {
            after.seed = before.seed + 1000;
            g_autoptr(GmsDiff) diff = diff_runs(gms_simulate(before), gms_simulate(after));
            assert_only(diff, "f1");
            g_assert_cmpint(strstr(diff->method, "rates differ") != NULL, ==, after.rate > 0);
        }
    }
}

static double first_does_half(guint rank, guint function)
{
    return rank == 0 ? 2 : 2.0 / 3;
}

static void test_better_balance(void)
{
    g_autoptr(GmsDiff) diff =
        diff_runs(gms_simulate((GmsSimulation){1, 4, 1, 10, .factor = first_does_half}),
                  gms_simulate((GmsSimulation){2, 4, 1, .cost = 10}));

    g_assert_false(diff->whole.significant);
    g_assert_nonnull(strstr(diff->headline, "The slowest rank went from"));
}

void add_diff_tests(void)
{
    g_test_add_func("/diff/fix", test_fix);
    g_test_add_func("/diff/lines-of-fix", test_lines_of_fix);
    g_test_add_func("/diff/student-limit", test_student_limit);
    g_test_add_func("/diff/following-lines", test_following_lines);
    g_test_add_func("/diff/same-program-again", test_same_program_again);
    g_test_add_func("/diff/rank-against-the-others", test_rank_against_the_others);
    g_test_add_func("/diff/static-namesakes", test_static_namesakes);
    g_test_add_func("/diff/matching", test_matching);
    g_test_add_func("/diff/better-balance", test_better_balance);
    g_test_add_func("/diff/paths", test_paths);
    g_test_add_func("/diff/nothing-changes-by-chance", test_nothing_changes_by_chance);
    g_test_add_func("/diff/real-changes-are-found", test_real_changes_are_found);
}
