#include <locale.h>

#include "base/error.h"
#include "job-tests.h"
#include "model/job/mpi-time.h"
#include "model/notice.h"
#include "support/profiles.h"
#include "support/support.h"

void assert_notice(const GmsProfile *profile, const char *id, const char *text)
{
    for (guint i = 0; i < profile->notices->len; i++) {
        const GmsNotice *notice = profile->notices->pdata[i];

        g_test_message("%s: %s", notice->id, notice->cause);
        if (g_str_equal(notice->id, id) && strstr(notice->cause, text))
            return;
    }
    g_error("no notice %s says “%s”", id, text);
}

/* Rank r has r + 1 seconds of samples. */
static char *make_job(guint n_ranks)
{
    g_autoptr(GmsTestJob) job = gms_test_job_new((const char *[]){"main", NULL});

    for (guint rank = 0; rank < n_ranks; rank++)
        gms_test_job_sample(job, rank, 0, 100 * (rank + 1));
    return gms_test_job_write(job);
}

static void add_sample(const char *folder, const char *sample, const char *name)
{
    g_autofree char *relative = g_build_filename("fuzz/seeds", sample, NULL);

    g_free(gms_test_copy(relative, folder, name));
}

static void test_traced(void)
{
    g_autoptr(GmsProfile) profile = gms_test_load("mpi-traced", NULL);
    const GmsMpiRank *slow = gms_job_get_mpi(profile->job, 5);
    g_autoptr(GmsRankSet) two = gms_rank_set_parse(profile, "0,5", NULL);
    guint32 n_listed;
    g_autoptr(GArray) routines =
        gms_mpi_sum_routines(profile->job, &(GmsQuery){.ranks = two}, &n_listed);
    const GmsMpiRoutine *longest = &g_array_index(routines, GmsMpiRoutine, 0);

    g_assert_true(profile->job->has_mpi && !profile->job->has_counters &&
                  !profile->job->has_counts);
    g_assert_cmpuint(profile->notices->len, ==, 0);
    g_assert_cmpfloat(slow->mpi_seconds, ==, 2.955);
    /* Its 310 samples and its MPI time come to a little more than its elapsed time. */
    g_assert_cmpfloat(slow->unseen_seconds, ==, 0);
    g_assert_cmpuint(n_listed, ==, 2);
    g_assert_cmpstr(longest->name, ==, "MPI_Sendrecv");
    g_assert_cmpfloat(longest->calls, ==, 24000);
    g_assert_cmpfloat(longest->bytes, ==, 12000 * (2048 + 4096));
    g_assert_cmpfloat_with_epsilon(longest->seconds, 4.817 + 2.955, 1e-9);
}

static void test_table_fills_gaps(void)
{
    g_autofree char *folder = make_job(3);

    add_sample(folder, "mpi/mp_profiler", "pasted-7.txt");
    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, ".", NULL, NULL);
    g_assert_cmpfloat(profile->job->mpi[0].elapsed_seconds, ==, 9.125);
    g_assert_cmpstr(profile->job->mpi[0].routines[0].name, ==, "MPI_Allreduce");
    g_assert_cmpuint(profile->job->mpi[2].n_routines, ==, 0);
    g_assert_cmpfloat(profile->job->mpi[2].unseen_seconds, ==, 9.25 - 0.5 - 3);

    g_autoptr(GmsProfile) one =
        gms_test_load_in(folder, "program gmon.out.1 pasted-7.txt", NULL, NULL);
    g_assert_cmpfloat(gms_job_get_mpi(one->job, 0)->mpi_seconds, ==, 3.25);
}

static void test_several_jobs(void)
{
    g_autofree char *folder = make_job(3);

    add_sample(folder, "mpi/mp_profiler", "mpi_profile.100.0");
    add_sample(folder, "mpi/mpitrace", "mpi_profile.200.0");
    g_free(gms_test_run(folder, "sed s/9.125/7.125/ mpi_profile.100.0 > mpi_profile.300.0 && "
                                "touch -t 202001010000 mpi_profile.300.0"));
    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, ".", NULL, NULL);
    g_assert_cmpfloat(profile->job->mpi[0].elapsed_seconds, ==, 9.125);
    g_assert_cmpuint(g_hash_table_size(profile->job->unused), ==, 2);
    assert_notice(profile, "several-jobs", "job 100");

    g_autoptr(GmsProfile) chosen = gms_test_load_in(folder, ". mpi_profile.300.0", NULL, NULL);
    g_assert_cmpfloat(chosen->job->mpi[0].elapsed_seconds, ==, 7.125);
}

static void test_process_ids(void)
{
    g_autofree char *folder = make_job(3);

    g_free(gms_test_run(folder, "for r in 0 1 2; do mv gmon.out.$r prof.7420$r; done"));
    add_sample(folder, "mpi/mp_profiler", "mpi_profile.74200.0");
    add_sample(folder, "counters/perf", "perf.74202");
    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, ".", NULL, NULL);
    g_assert_cmpfloat(profile->job->mpi[1].mpi_seconds, ==, 3.25);
    g_assert_cmpfloat(profile->job->regions[0].metrics[2 * GMS_N_RATES + GMS_RATE_IPC], ==, 1.5);
    assert_notice(profile, "job-ranks-guessed", "order");

    g_free(gms_test_run(folder, "rm prof.74200"));
    g_autoptr(GmsProfile) fewer = gms_test_load_in(folder, ".", NULL, NULL);
    g_assert_false(fewer->job->has_mpi);
    assert_notice(fewer, "job-file-skipped", "had 3 ranks");
}

static void test_bad_file(void)
{
    g_autofree char *folder = make_job(3);
    g_autoptr(GError) error = NULL;

    add_sample(folder, "mpi/mp_profiler", "mpi_profile.0");
    g_free(gms_test_run(folder, "head -n 8 mpi_profile.0 > mpi_profile.1"));
    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, ". mpi_profile.1", NULL, NULL);
    g_assert_true(profile->job->has_mpi);
    assert_notice(profile, "job-file-skipped", "mpi_profile.1:8: ");

    g_assert_null(gms_test_load_in(folder, "program gmon.out.1 mpi_profile.1", NULL, &error));
    g_assert_error(error, GMS_ERROR, GMS_ERROR_INVALID);
    g_assert_nonnull(strstr(error->message, "mpi_profile.1:8: "));
}

static void test_perf(void)
{
    g_autofree char *folder = make_job(2);

    add_sample(folder, "counters/perf", "rank1/perf.csv");
    add_sample(folder, "counters/perf", "perf.csv");
    g_autoptr(GmsProfile) profile =
        gms_test_load_in(folder, "program gmon.out.0 gmon.out.1 rank1/perf.csv", NULL, NULL);
    const GmsCounterRegion *region = &profile->job->regions[0];
    const double *values = region->values + region->n_counters;
    const double *metrics = region->metrics + GMS_N_RATES;

    g_assert_true(isnan(region->values[0]));
    g_assert_cmpstr(region->names[1], ==, "context-switches");
    g_assert_cmpfloat(values[1], ==, 0);
    g_assert_cmpstr(region->names[7], ==, "dTLB-load-misses");
    g_assert_true(isnan(values[7]));
    g_assert_cmpfloat(metrics[GMS_RATE_IPC], ==, 1.5);
    g_assert_cmpfloat(metrics[GMS_RATE_CACHE_MISS_RATE], ==, 0.25);
    g_assert_false(region->has_metric[GMS_RATE_TLB_MISS_RATE]);
    g_assert_false(region->has_metric[GMS_RATE_FLOPS]);

    /* A number in the folder's name is no rank unless the name says so. */
    g_free(gms_test_run(folder, "mkdir run1 && mv perf.csv run1"));
    g_autoptr(GError) error = NULL;
    g_assert_null(
        gms_test_load_in(folder, "program gmon.out.0 gmon.out.1 run1/perf.csv", NULL, &error));
    g_assert_nonnull(strstr(error->message, "has a rank"));
}

static GmsProfile *load_with_text(const char *name, const char *text)
{
    g_autofree char *folder = make_job(2);

    g_free(gms_test_write(folder, name, text, -1));
    return gms_test_load_in(folder, ".", NULL, NULL);
}

static GmsProfile *load_with_summary(const char *span)
{
    g_autofree char *text =
        g_strdup_printf("Data for MPI rank 0 of 2:\nTimes from %s.\n"
                        "MPI Routine        #calls     avg. bytes      time(sec)\n"
                        "MPI_Barrier             1            0.0          0.500\n"
                        "MPI_File_sync          10            0.0          4.000\n"
                        "total communication time = 0.500 seconds.\n"
                        "total elapsed time       = 8.000 seconds.\n"
                        "total MPI-IO time = 4.000 seconds.\n"
                        "  minimum MPI-IO time = 2.000 seconds\n"
                        "  average MPI-IO time = 3.000 seconds\n"
                        "  maximum MPI-IO time = 4.000 seconds\n"
                        "taskid  comm(s)  elapsed(s)\n0  0.50  8.00\n1  1.00  8.00\n",
                        span);

    return load_with_text("mpi_profile.0", text);
}

static void test_io_and_windows(void)
{
    g_autoptr(GmsProfile) whole = load_with_summary("MPI_Init() to MPI_Finalize()");
    g_autoptr(GmsProfile) window = load_with_summary("MPI_Pcontrol(1) to MPI_Pcontrol(0)");

    g_assert_cmpfloat(whole->job->mpi[0].mpi_seconds, ==, 4.5);
    g_assert_cmpfloat(whole->job->mpi[0].unseen_seconds, ==, 8 - 4.5 - 1);
    g_assert_cmpfloat(whole->job->mpi[1].mpi_seconds, ==, 1 + 3);
    assert_notice(whole, "mpi-io-averaged", "mean");
    g_assert_cmpfloat(window->job->mpi[0].mpi_seconds, ==, 4.5);
    g_assert_true(isnan(window->job->mpi[0].unseen_seconds));
    assert_notice(window, "mpi-part-of-run", "only a part");
}

static void test_perf_forms(void)
{
    static const struct {
        const char *rows, *first_event;
        guint rate;
        double expected;
    } forms[] = {
        {"500,,uops_issued.any,9,100.00,,\n100,,cycles,9,100.00,,\n300,,instructions,9,100.00,,\n",
         "uops_issued.any", GMS_RATE_IPC, 3},
        /* Each kind of core is scaled up from its share of the time: 100 + 900 cycles. */
        {"1000,,cpu_core/cycles/,1,10.00,,\n1000,,cpu_atom/cycles/,9,90.00,,\n"
         "200,,cpu_core/instructions/,1,10.00,,\n2200,,cpu_atom/instructions/,9,90.00,,\n",
         "cycles", GMS_RATE_IPC, 2},
        {"heat-71,100,,cycles,9,100.00,,\nomp worker-72,300,,cycles,9,100.00,,\n"
         "heat-71,50,,instructions,9,100.00,,\nomp worker-72,150,,instructions,9,100.00,,\n",
         "cycles", GMS_RATE_IPC, 0.5},
        /* 4_flops includes 256b_packed_double. */
        {"2000000000,ns,duration_time,9,100.00,,\n10,,fp_arith_inst_retired.scalar,9,100.00,,\n"
         "10,,fp_arith_inst_retired.4_flops,9,100.00,,\n"
         "10,,fp_arith_inst_retired.8_flops,9,100.00,,\n"
         "7,,fp_arith_inst_retired.256b_packed_double,9,100.00,,\n",
         "duration_time", GMS_RATE_FLOPS, 65},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GmsProfile) profile = load_with_text("perf.0", forms[i].rows);

        g_assert_cmpuint(profile->job->n_regions, ==, 1);
        g_assert_cmpstr(profile->job->regions[0].names[0], ==, forms[i].first_event);
        g_assert_cmpfloat_with_epsilon(profile->job->regions[0].metrics[forms[i].rate],
                                       forms[i].expected, 1e-9);
    }
}

static void test_hpm(void)
{
    g_autofree char *folder = make_job(3);

    add_sample(folder, "counters/hpm-job", "hpm_job_summary.77.0");
    add_sample(folder, "counters/hpm-process", "hpm_process_summary.77.2");
    add_sample(folder, "counters/libhpm", "perfhpm0001.5120");
    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, ".", NULL, NULL);
    const GmsCounterRegion *all = profile->job->regions, *loop = all + 1, *solve = all + 2,
                           *halo = all + 3;

    g_assert_cmpuint(profile->job->n_regions, ==, 4);
    g_assert_cmpstr(all->label, ==, "mpiAll");
    g_assert_cmpfloat(all->values[1], ==, 3000000001);
    g_assert_cmpfloat(all->metrics[GMS_RATE_FLOPS], ==, 6e9 / 2);
    g_assert_cmpfloat(all->metrics[GMS_N_RATES + GMS_RATE_FLOPS], ==, 0);
    g_assert_cmpfloat(loop->metrics[GMS_N_RATES + GMS_RATE_IPC], ==, 0.8);
    g_assert_cmpfloat(loop->metrics[GMS_N_RATES + GMS_RATE_TLB_MISS_RATE], ==, 0.002);
    g_assert_cmpfloat(solve->metrics[2 * GMS_N_RATES + GMS_RATE_FLOPS], ==, (1000 + 4 * 250) / 2.5);
    g_assert_cmpfloat(solve->metrics[2 * GMS_N_RATES + GMS_RATE_L1_MISS_RATE], ==, 0.05);
    g_assert_cmpfloat(halo->mean_metrics[GMS_RATE_IPC], ==, 0.5);
    g_assert_true(isnan(halo->metrics[GMS_N_RATES + GMS_RATE_IPC]));
    assert_notice(profile, "job-file-incomplete", "hpm_job_summary.77.0:13: ");
}

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/mpi/traced", test_traced);
    g_test_add_func("/mpi/table-fills-gaps", test_table_fills_gaps);
    g_test_add_func("/mpi/several-jobs", test_several_jobs);
    g_test_add_func("/mpi/process-ids", test_process_ids);
    g_test_add_func("/mpi/bad-file", test_bad_file);
    g_test_add_func("/mpi/io-and-windows", test_io_and_windows);
    g_test_add_func("/counters/perf", test_perf);
    g_test_add_func("/counters/perf-forms", test_perf_forms);
    g_test_add_func("/counters/hpm", test_hpm);
    add_line_count_tests();
    add_stack_tests();
    return g_test_run();
}
