/* Propagation on graphs that can be worked out by hand, and properties of random ones. */
#include "load/load.h"
#include "model/helpers.h"

static GmsTestJob *numbered_job(guint count)
{
    g_auto(GStrv) names = g_new0(char *, count + 1);

    for (guint i = 0; i < count; i++)
        names[i] = g_strdup_printf("f%u", i);
    return gms_test_job_new((const char *const *)names);
}

/* f0 calls f1 and f2, which enter the cycle of f3 and f4 once and three times; f4 calls f5. */
static void test_propagation(void)
{
    static const guint calls[][3] = {{0, 1, 1}, {0, 2, 1}, {1, 3, 1}, {2, 4, 3},
                                     {3, 4, 9}, {4, 3, 9}, {4, 5, 2}, {5, 5, 50}};
    g_autoptr(GmsTestJob) job = numbered_job(6);

    for (guint i = 0; i < G_N_ELEMENTS(calls); i++)
        gms_test_job_call(job, 0, calls[i][0], calls[i][1], calls[i][2]);
    gms_test_job_sample(job, 0, 3, 100);
    gms_test_job_sample(job, 0, 4, 200);
    gms_test_job_sample(job, 0, 5, 500);
    gms_test_job_sample(job, 1, 0, 0);

    g_autoptr(GmsProfile) profile = gms_test_job_load(job);
    for (GmsCombine combine = GMS_COMBINE_SUM; combine <= GMS_COMBINE_MEAN; combine++) {
        g_autoptr(GmsTally) tally =
            gms_tally_new(profile, &(GmsQuery){.ranks = NULL, .combine = combine});
        static const double totals[] = {8, 2, 6, 1, 7, 5};
        double scale = combine == GMS_COMBINE_MEAN ? 0.5 : 1;

        for (guint f = 0; f < 6; f++)
            g_assert_cmpfloat_with_epsilon(gms_tally_gprof_total(tally, f), scale * totals[f],
                                           1e-9);
        g_assert_cmpfloat_with_epsilon(tally->cycles[0].total_cost, scale * 8, 1e-9);
        g_assert_cmpfloat(tally->functions[5].calls, ==, scale * 2);
        g_assert_cmpfloat(tally->functions[5].recursive_calls, ==, scale * 50);
        g_assert_cmpuint(tally->samples, ==, 800);
    }
}

static void test_deep_chain(void)
{
    /* Even frames of 32 bytes would overflow a stack of 8 MiB. */
    enum { DEPTH = 300000 };
    g_autoptr(GmsTestJob) job = numbered_job(DEPTH);

    for (guint f = 1; f < DEPTH; f++)
        gms_test_job_call(job, 0, f - 1, f, 1);
    gms_test_job_sample(job, 0, DEPTH - 1, 300);
    g_autoptr(GmsProfile) profile = gms_test_job_load(job);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    g_assert_cmpuint(tally->n_active, ==, DEPTH);
    g_assert_cmpfloat_with_epsilon(tally_of(tally, "f0")->total_cost, 3, 1e-9);
}

static void test_properties(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (guint round = 0; round < 25; round++) {
        int count = g_rand_int_range(random, 2, 40);
        g_autoptr(GmsTestJob) job = numbered_job(count);
        guint64 samples = 0;

        for (int i = 0; i < 3 * count; i++) {
            guint more = g_rand_int_range(random, 0, 500);
            guint caller = g_rand_int_range(random, 0, count);
            gms_test_job_sample(job, i % 3, caller, more);
            gms_test_job_call(job, i % 3, caller,
                              g_rand_int_range(random, round % 2 ? 0 : caller, count),
                              g_rand_int(random));
            samples += more;
        }
        g_autofree char *folder = gms_test_job_write(job);
        g_autoptr(GmsTally) tally = load_tally(folder, "program gmon.out.0 gmon.out.1 gmon.out.2");
        g_free(gms_test_run(folder, "mv gmon.out.0 gmon.out.3"));
        g_autoptr(GmsTally) shuffled =
            load_tally(folder, "gmon.out.2 gmon.out.3 program gmon.out.1");
        double self = 0, at_roots = 0;

        g_assert_cmpuint(tally->samples, ==, samples);
        for (int f = 0; f < count; f++) {
            const GmsFunctionTally *function = &tally->functions[f];

            self += function->self_samples;
            at_roots += function->calls == 0 ? gms_tally_gprof_total(tally, f) : 0;
            g_assert_cmpfloat(function->total_cost, <=, tally->cost);
            g_assert_cmpfloat(function->total_cost, ==, shuffled->functions[f].total_cost);
            g_assert_cmpfloat(function->calls, ==, shuffled->functions[f].calls);
        }
        /* All time flows up to what nothing calls. */
        for (guint32 c = 0; c < tally->n_cycles; c++)
            at_roots += tally->cycles[c].calls == 0 ? tally->cycles[c].total_cost : 0;
        g_assert_cmpfloat_with_epsilon(self, samples, 1e-6);
        g_assert_cmpfloat_with_epsilon(at_roots, samples / 100.0, 1e-6);
    }
}

static void test_scope_survives_more_ranks(void)
{
    g_autofree char *more_path = gms_test_path("corpus/mpi-before/gmon.out.2");
    g_autoptr(GmsProfile) profile = gms_test_load("mpi-before/gmon.out.0", "mpi-before/gmon.out.4",
                                                  "mpi-before/gmon.out.5", NULL);
    g_autoptr(GmsProfile) more =
        gms_profile_load_more(profile, (const char *[]){more_path, NULL}, NULL, NULL);
    g_autoptr(GmsScope) scope = gms_scope_new(profile);
    g_autoptr(GmsRankSet) rest = gms_rank_set_parse(profile, "4", NULL);

    gms_rank_set_put(scope->included, 0, FALSE);
    gms_rank_set_put(scope->query.ranks, 0, FALSE);
    gms_rank_set_put(scope->query.ranks, 1, FALSE);
    gms_scope_set_baseline(scope, profile, rest);

    g_autoptr(GmsScope) carried = gms_scope_carry_over(scope, more);
    g_autofree char *included = gms_rank_set_to_text(more, carried->included, 0);
    g_autofree char *shown = gms_rank_set_to_text(more, carried->query.ranks, 0);
    g_autofree char *baseline = gms_rank_set_to_text(more, carried->baseline_ranks, 0);
    g_assert_cmpstr(included, ==, "2, 4, 5");
    g_assert_cmpstr(shown, ==, "5");
    g_assert_cmpstr(baseline, ==, "2, 4");

    g_autoptr(GmsAnalysis) analysis = gms_analysis_new(carried, NULL, NULL);
    g_assert_cmpfloat_with_epsilon(analysis->tally->cost, 2.72, 1e-9);
    g_assert_cmpint(analysis->baseline_tally->query.combine, ==, GMS_COMBINE_MEAN);
}

void add_number_tests(void)
{
    g_test_add_func("/numbers/propagation", test_propagation);
    g_test_add_func("/numbers/deep-chain", test_deep_chain);
    g_test_add_func("/numbers/properties", test_properties);
    g_test_add_func("/numbers/scope-survives-more-ranks", test_scope_survives_more_ranks);
}
