#include "formats/gmon-writer.h"
#include "model/advice/advice.h"
#include "model/analysis/analysis.h"
#include "simulation.h"
#include "suites.h"
#include "support/support.h"

/* Takes profile, and checks what holds for all advice. */
static GmsAnalysis *analyse(GmsProfile *profile)
{
    g_autoptr(GmsScope) scope = gms_scope_new(profile);
    GmsAnalysis *analysis = gms_analysis_new(scope, NULL, NULL);
    double share = 1;

    gms_profile_unref(profile);
    for (guint i = 0; i < analysis->advice->len; i++) {
        const GmsFinding *finding = analysis->advice->pdata[i];
        g_assert_true(*finding->title && *finding->evidence && *finding->next_step);
        g_assert_cmpint(finding->saving_cost > 0, ==, finding->kind == GMS_FINDING_ADVICE);
        g_assert_cmpfloat(finding->saving_share, <=, share);
        share = finding->saving_share;
    }
    return analysis;
}

static const GmsFinding *find(const GmsAnalysis *analysis, const char *id)
{
    for (guint i = 0; i < analysis->advice->len; i++)
        if (g_str_equal(((GmsFinding *)analysis->advice->pdata[i])->id, id))
            return analysis->advice->pdata[i];
    return NULL;
}

static void assert_names(const GmsAnalysis *analysis, const char *id, const char *function)
{
    g_assert_nonnull(find(analysis, id));
    g_assert_cmpuint(find(analysis, id)->function, ==,
                     gms_test_function(analysis->scope->profile, function));
}

static guint count_advice(const GmsAnalysis *analysis)
{
    return analysis->advice->len - analysis->notices->len;
}

static void test_ranks_of_corpus(void)
{
    g_autoptr(GmsAnalysis) analysis = analyse(gms_test_load("mpi-before", NULL));
    const GmsFinding *first = analysis->advice->pdata[0];

    g_assert_cmpstr(first->title, ==, "Rank 5 is slow because of react");
    g_assert_cmpuint(first->index, ==, 5);
    g_assert_cmpfloat_with_epsilon(first->saving_cost, 2.72 - 8.77 / 8, 1e-9);
    assert_names(analysis, "rank-imbalance", "react");
    assert_names(analysis, "single-rank-work", "checksum");
    g_assert_cmpuint(find(analysis, "single-rank-work")->index, ==, 0);
    assert_names(analysis, "hot-function", "react");
    g_assert_cmpstr(find(analysis, "hot-function")->saving_label, ==,
                    "Saves at most 4.44 s over all ranks");
    assert_names(analysis, "hot-line", "stencil::sweep_row");
    g_assert_cmpuint(find(analysis, "hot-line")->place.line, ==, 10);
    g_assert_null(find(analysis, "waits-least"));
    g_assert_null(find(analysis, "tiny-function"));
    g_assert_null(find(analysis, "unoptimised"));
}

static void test_two_functions_hold_half(void)
{
    g_autoptr(GmsTestJob) job =
        gms_test_job_new((const char *[]){"main", "a", "b", "c", "d", "e", "f", "g", NULL});

    for (guint f = 0; f < 8; f++)
        gms_test_job_sample(job, 0, f, f == 1 ? 84 : f == 2 ? 78 : 23);
    g_autoptr(GmsAnalysis) analysis = analyse(gms_test_job_load(job));
    assert_names(analysis, "hot-pair", "a");
    g_assert_cmpstr(find(analysis, "hot-pair")->title, ==,
                    "a and b take 54.0% of the sampled time");
}

static void test_slow_rank_waits_least(void)
{
    g_autoptr(GmsAnalysis) analysis = analyse(gms_test_load("mpi-traced", NULL));

    assert_names(analysis, "waits-least", "react");
    g_assert_cmpuint(find(analysis, "waits-least")->index, ==, 5);
    g_assert_cmpfloat_with_epsilon(find(analysis, "mpi-time")->saving_cost, 2.955, 1e-9);
    g_assert_null(find(analysis, "unseen-time"));
}

static void test_unseen_slow_rank(void)
{
    g_autoptr(GmsTestJob) job = gms_test_job_new((const char *[]){"main", NULL});

    for (guint rank = 0; rank < 3; rank++)
        gms_test_job_sample(job, rank, 0, 100);

    g_autofree char *folder = gms_test_job_write(job);
    for (guint rank = 0; rank < 3; rank++) {
        g_autofree char *name = g_strdup_printf("mpi_profile.%u", rank);
        g_autofree char *text = g_strdup_printf("Data for MPI rank %u of 3:\n"
                                                "MPI Routine  #calls  avg. bytes  time(sec)\n"
                                                "total communication time = %u.000 seconds.\n"
                                                "total elapsed time       = 10.000 seconds.\n",
                                                rank, rank == 2 ? 1 : 6);
        g_free(gms_test_write(folder, name, text, -1));
    }

    g_autoptr(GmsAnalysis) analysis = analyse(gms_test_load(folder, NULL));
    g_assert_cmpuint(find(analysis, "waits-least")->index, ==, 2);
    g_assert_cmpuint(find(analysis, "waits-least")->function, ==, GMS_NONE);
    g_assert_cmpfloat_with_epsilon(find(analysis, "unseen-time")->saving_cost, 14.0 / 3, 1e-9);
    g_assert_null(find(analysis, "mpi-time"));
}

/* main calls ping, which calls and is called by pong, and tiny. */
static GmsProfile *make_program(guint samples)
{
    g_autoptr(GmsTestJob) job =
        gms_test_job_new((const char *[]){"main", "ping", "pong", "tiny", NULL});

    gms_test_job_call(job, 0, 0, 1, 1);
    gms_test_job_call(job, 0, 1, 2, 50);
    gms_test_job_call(job, 0, 2, 1, 49);
    gms_test_job_call(job, 0, 0, 3, 500000000);
    for (guint f = 0; f < 4; f++)
        gms_test_job_sample(job, 0, f, f > 0 ? samples : 0);
    return gms_test_job_load(job);
}

static void test_cycle_and_tiny_function(void)
{
    g_autoptr(GmsAnalysis) analysis = analyse(make_program(300));

    assert_names(analysis, "tiny-function", "tiny");
    g_assert_nonnull(strstr(find(analysis, "tiny-function")->evidence, "6.00 ns"));
    g_assert_cmpfloat_with_epsilon(find(analysis, "cycle")->saving_cost, 6, 1e-9);
}

/* The corpus's run, with so many more calls of mix that each takes 8 ns. Its time is in a loop. */
static void test_loop_is_not_tiny(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *path = gms_test_copy("corpus/x86_64-pie/gmon.out", folder, "gmon.out");

    g_free(gms_test_copy("corpus/x86_64-pie/routes", folder, "routes"));
    g_autoptr(GmsProfile) plain = gms_test_load(folder, NULL);
    guint32 mix = gms_test_function(plain, "score.c:mix");
    const GmsCallSite *site = plain->sites;
    while (site->callee != mix)
        site++;

    FILE *stream = fopen(path, "ab");
    g_assert_nonnull(stream);
    gms_gmon_write_arc(stream, (GmsGmonTarget){.pointer_size = 8},
                       (GmsGmonRecord){site->from, site->to, 100000000});
    g_assert_cmpint(fclose(stream), ==, 0);

    g_autoptr(GmsAnalysis) analysis = analyse(gms_test_load(folder, NULL));
    g_autoptr(GPtrArray) without_loops =
        gms_advice_new(analysis->tally, analysis->lines, &(GmsLoops){0}, NULL, NULL);
    g_assert_null(find(analysis, "tiny-function"));
    g_assert_cmpuint(without_loops->len, ==, count_advice(analysis) + 1);
}

static void test_counts_near_wrapping(void)
{
    for (guint calls = 2000000000; calls <= 3000000000U; calls += 1000000000) {
        g_autoptr(GmsTestJob) job = gms_test_job_new((const char *[]){"main", "step", NULL});

        /* Each rank has a counter of its own, so their sum says nothing. */
        for (guint rank = 0; rank < 3; rank++) {
            gms_test_job_call(job, rank, 0, 1, calls);
            gms_test_job_sample(job, rank, 1, 300);
        }
        g_autoptr(GmsAnalysis) analysis = analyse(gms_test_job_load(job));
        if (calls > G_MAXUINT32 / 2)
            assert_names(analysis, "count-wrap", "step");
        else
            g_assert_null(find(analysis, "count-wrap"));
    }
}

/* Loading finds the bad file first, but having no samples matters more. */
static void test_gravest_notice_leads(void)
{
    g_autoptr(GmsTestJob) job = gms_test_job_new((const char *[]){"main", "step", NULL});

    gms_test_job_call(job, 0, 0, 1, 5);
    g_autofree char *folder = gms_test_job_write(job);
    g_free(gms_test_write(folder, "gmon.out.1", "gmon", -1));

    g_autoptr(GmsAnalysis) analysis = analyse(gms_test_load(folder, NULL));
    g_assert_nonnull(find(analysis, "skipped-file"));
    g_assert_cmpstr(((GmsNotice *)analysis->notices->pdata[0])->id, ==, "no-time");
}

static void test_recursion_is_not_tiny(void)
{
    g_autoptr(GmsTestJob) job = gms_test_job_new((const char *[]){"main", "search", NULL});

    gms_test_job_call(job, 0, 0, 1, 2000000);
    gms_test_job_call(job, 0, 1, 1, 500000000);
    gms_test_job_sample(job, 0, 1, 300);

    g_autoptr(GmsAnalysis) analysis = analyse(gms_test_job_load(job));
    assert_names(analysis, "hot-function", "search");
    g_assert_null(find(analysis, "tiny-function"));
}

static void test_unoptimised(void)
{
    g_autofree char *folder = gms_test_make_folder();

    g_free(gms_test_write(folder, "spin.c",
                          "#include <time.h>\n"
                          "volatile unsigned sink;\n"
                          "void spin(void) { for (int i = 0; i < 1000000; i++) sink += i; }\n"
                          "int main(void) { while (clock() < CLOCKS_PER_SEC / 3) spin(); }\n",
                          -1));
    g_free(gms_test_run(folder, "gcc -O0 -g -pg -o spin spin.c && ./spin"));

    g_autoptr(GmsAnalysis) analysis = analyse(gms_test_load(folder, NULL));
    assert_names(analysis, "unoptimised", "spin");
}

/* Each rank's whole time is the same. */
static double phases(guint rank, guint function)
{
    return (rank < 2) == (function == 0) ? 1 + 0.4 * (function + 1) : 1;
}

static void test_uneven_function(void)
{
    g_autoptr(GmsAnalysis) analysis =
        analyse(gms_simulate((GmsSimulation){1, 8, 2, 50, .factor = phases}));

    assert_names(analysis, "function-imbalance", "f0");
    g_assert_cmpuint(find(analysis, "function-imbalance")->index, <, 2);
    g_assert_null(find(analysis, "rank-imbalance"));
}

static double flat(guint rank, guint function)
{
    return function + 1;
}

static void test_none_on_noise(void)
{
    g_autoptr(GmsAnalysis) brief = analyse(make_program(0));

    g_assert_cmpuint(count_advice(brief), ==, 0);
    g_assert_cmpint(find(brief, "no-time")->kind, ==, GMS_FINDING_WARNING);
    for (guint seed = 0; seed < 40; seed++) {
        g_autoptr(GmsAnalysis) analysis = analyse(gms_simulate(
            (GmsSimulation){seed, 1 + seed % 8, 8, 0.002 * (1 + seed), .factor = flat}));
        g_assert_cmpuint(count_advice(analysis), ==, 0);
    }
}

void add_advice_tests(void)
{
    g_test_add_func("/advice/two-functions-hold-half", test_two_functions_hold_half);
    g_test_add_func("/advice/ranks-of-corpus", test_ranks_of_corpus);
    g_test_add_func("/advice/slow-rank-waits-least", test_slow_rank_waits_least);
    g_test_add_func("/advice/unseen-slow-rank", test_unseen_slow_rank);
    g_test_add_func("/advice/cycle-and-tiny-function", test_cycle_and_tiny_function);
    g_test_add_func("/advice/recursion-is-not-tiny", test_recursion_is_not_tiny);
    g_test_add_func("/advice/loop-is-not-tiny", test_loop_is_not_tiny);
    g_test_add_func("/advice/counts-near-wrapping", test_counts_near_wrapping);
    g_test_add_func("/advice/gravest-notice-leads", test_gravest_notice_leads);
    g_test_add_func("/advice/unoptimised", test_unoptimised);
    g_test_add_func("/advice/uneven-function", test_uneven_function);
    g_test_add_func("/advice/none-on-noise", test_none_on_noise);
}
