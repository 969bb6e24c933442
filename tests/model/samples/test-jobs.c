/* MPI jobs in which all ranks use the same processor time. */
#include "model/advice/advice.h"
#include "model/job/mpi-time.h"
#include "model/ranks/spread.h"
#include "suites.h"
#include "support/profiles.h"
#include "support/recordings.h"
#include "support/support.h"

#define N_RANKS 4
#define SLOW_RANK 2

/* All compute for 1 s. Then the slow rank takes 3 s in libm, while the others are in waiting. */
static GmsProfile *load_job(const char *waiting)
{
    g_autofree char *folder = gms_test_make_folder();

    for (gint64 rank = 0; rank < N_RANKS; rank++) {
        GmsTrace *trace = gms_test_trace_new(rank, "app");
        GmsTraceProcess *process = &g_array_index(trace->processes, GmsTraceProcess, 0);

        process->start = 0;
        process->end = 4500000000;
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 100, "main;mpi_setup_");
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 1, 300,
                           rank == SLOW_RANK ? "main;react;libm.so.6:pow" : waiting);
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 4, 1, "main;libmpi.so.40:ompi_mpi_finalize");
        gms_test_trace_write(trace, folder);
    }
    return gms_test_load(folder, NULL);
}

static void test_slow_rank(gconstpointer waiting)
{
    g_autoptr(GmsProfile) profile = load_job(waiting);
    g_autoptr(GmsSpread) spread = gms_spread_new(profile, NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);

    g_assert_cmpuint(tally->samples, ==, (guint64)N_RANKS * 401);
    g_assert_cmpuint(spread->n_outliers, ==, 1);
    g_assert_cmpuint(spread->outliers[0], ==, SLOW_RANK);
    g_assert_cmpuint(spread->ranks[SLOW_RANK].blame, ==, gms_test_function(profile, "react"));
    g_assert_cmpfloat_with_epsilon(spread->ranks[SLOW_RANK].blame_cost, 3, 1e-9);
    g_assert_cmpfloat_with_epsilon(spread->ranks[0].cost, 1, 1e-9);
    g_assert_cmpfloat_with_epsilon(
        gms_spread_get_function(spread, gms_test_function(profile, "pow"))->max, 3, 1e-9);
}

static void test_routines(void)
{
    g_autoptr(GmsProfile) profile = load_job(
        "main;libmpi_mpifh.so.40:mpi_allreduce_;libmpi.so.40:PMPI_Send;libopen-pal.so:poll");
    const GmsMpiRank *waiting = gms_job_get_mpi(profile->job, 0);

    g_assert_cmpfloat_with_epsilon(waiting->elapsed_seconds, 4.5, 1e-9);
    g_assert_cmpfloat_with_epsilon(waiting->mpi_seconds, 3.01, 1e-9);
    g_assert_cmpfloat_with_epsilon(waiting->unseen_seconds, 0.49, 1e-9);

    g_autoptr(GArray) routines = gms_mpi_sum_routines(profile->job, &(GmsQuery){0}, NULL);
    g_assert_cmpuint(routines->len, ==, 2);
    g_assert_cmpstr(g_array_index(routines, GmsMpiRoutine, 0).name, ==, "MPI_Allreduce");
    g_assert_cmpstr(g_array_index(routines, GmsMpiRoutine, 1).name, ==, "MPI_Finalize");
    g_assert_true(isnan(g_array_index(routines, GmsMpiRoutine, 0).calls));
    g_assert_cmpfloat_with_epsilon(gms_job_get_mpi(profile->job, SLOW_RANK)->mpi_seconds, 0.01,
                                   1e-9);
}

static void test_sites(void)
{
    g_autoptr(GmsProfile) profile = load_job("main;exchange;libmpi.so.40:PMPI_Wait;libc.so.6:poll");
    g_auto(GmsQuery) query = gms_query_copy(NULL, profile);
    g_autoptr(GArray) sites = gms_mpi_sum_sites(profile, &query);
    const GmsMpiSite *longest = &g_array_index(sites, GmsMpiSite, 0);

    g_assert_cmpuint(sites->len, ==, 2);
    g_assert_cmpstr(longest->routine, ==, "MPI_Wait");
    g_assert_cmpuint(longest->function, ==, gms_test_function(profile, "exchange"));
    g_assert_cmpfloat_with_epsilon(longest->seconds, 3 * (N_RANKS - 1), 1e-9);
    g_assert_cmpuint(g_array_index(sites, GmsMpiSite, 1).function, ==,
                     gms_test_function(profile, "main"));

    /* From 0.5 s to 2 s, a rank that waits has half a second of work and one of MPI. */
    query.from = 0.5;
    query.to = 2;
    g_autofree GmsMpiRank *ranks = gms_mpi_time_ranks(profile, &query);
    g_autoptr(GArray) in_span = gms_mpi_sum_sites(profile, &query);
    g_assert_cmpfloat_with_epsilon(ranks[0].elapsed_seconds, 1.5, 1e-9);
    g_assert_cmpfloat_with_epsilon(ranks[0].mpi_seconds, 1, 0.011);
    g_assert_cmpfloat(ranks[SLOW_RANK].mpi_seconds, ==, 0);
    g_assert_cmpuint(in_span->len, ==, 1);
}

/* A rank that gives way to others while it waits has few samples, with long gaps. */
static void test_shared_core(void)
{
    g_autofree char *folder = gms_test_make_folder();
    GmsTrace *trace = gms_test_trace_new(0, "app helper");

    /* It works from 0 to 0.1 s and from 3 s to 3.1 s. A sample's time is its end. */
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0.01, 10, "main");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 1, 1, "main;MPI_Barrier");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 2, 1, "main;MPI_Barrier");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 3.01, 10, "main");
    gms_test_trace_add(trace, GMS_TEST_WAIT, 0, 3.11, 50, "main;sleep");
    gms_test_trace_add(trace, GMS_TEST_WAIT, 0, 1.5, 1, "main;MPI_Barrier");
    gms_test_trace_add(trace, GMS_TEST_CPU, 1, 0.01, 1, "libc.so.6:start_thread");
    gms_test_trace_add(trace, GMS_TEST_CPU, 1, 3, 1,
                       "libc.so.6:start_thread;libmpi.so.40:on_event");
    gms_test_trace_write(trace, folder);

    g_autoptr(GmsProfile) profile = gms_test_load(folder, NULL);
    g_assert_cmpfloat_with_epsilon(gms_job_get_mpi(profile->job, 0)->mpi_seconds, 2.9, 1e-9);
}

/* All work for 1 s and then spin, and two of them lose half a second to switches of threads. The
 * last rank also has a helper that never waits, and that no sample caught. */
static void test_unsampled_time(void)
{
    static const double work[N_RANKS] = {1, 1, 1, 1.5};
    g_autofree char *folder = gms_test_make_folder();

    for (gint64 rank = 0; rank < N_RANKS; rank++) {
        GmsTrace *trace = gms_test_trace_new(rank, "app helper");
        guint32 mark = gms_trace_intern_mark(trace, GMS_TRACE_MARK_UNSAMPLED);
        GmsTraceSample missed = {2000000000, 500000000, rank == N_RANKS - 1,
                                 gms_trace_intern_stack(trace, GMS_NONE, mark)};

        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 100, "main");
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 1, 100, "main;MPI_Barrier");
        if (rank > 0)
            g_array_append_val(g_array_index(trace->metrics, GmsTraceMetric, GMS_TEST_CPU).samples,
                               missed);
        gms_test_trace_write(trace, folder);
    }

    g_autoptr(GmsProfile) profile = gms_test_load(folder, NULL);
    g_autoptr(GmsSpread) spread = gms_spread_new(profile, NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    for (guint rank = 0; rank < N_RANKS; rank++)
        g_assert_cmpfloat_with_epsilon(spread->ranks[rank].cost, work[rank], 1e-9);
    g_assert_cmpfloat_with_epsilon(tally->cost, 2 * N_RANKS + 1.5, 1e-9);
}

static void test_advice_names_caller(void)
{
    g_autoptr(GmsProfile) profile = load_job("main;libmpi.so.40:PMPI_Barrier");
    g_autoptr(GmsRankSet) slow = gms_rank_set_new_one(N_RANKS, SLOW_RANK);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, &(GmsQuery){.ranks = slow});
    g_autoptr(GmsLines) lines = gms_lines_new(tally, NULL);
    g_autoptr(GmsLoops) loops = gms_loops_new(tally);
    g_autoptr(GPtrArray) findings = gms_advice_new(tally, lines, loops, NULL, NULL);

    g_assert_cmpuint(findings->len, >, 0);
    g_assert_cmpstr(((const GmsFinding *)findings->pdata[0])->title, ==,
                    "react spends 74.8% of the time in pow");
}

void add_job_tests(void)
{
    g_test_add_data_func("/samples/jobs/barrier", "main;libmpi.so.40:PMPI_Barrier;libc.so.6:poll",
                         test_slow_rank);
    g_test_add_data_func("/samples/jobs/static-mpi", "main;MPI_Wait;progress", test_slow_rank);
    g_test_add_data_func("/samples/jobs/tail-call", "main;libmpich.so.12:MPIR_Wait",
                         test_slow_rank);
    g_test_add_data_func("/samples/jobs/openmp", "main;libgomp.so.1:GOMP_barrier", test_slow_rank);
    g_test_add_func("/samples/jobs/advice-names-caller", test_advice_names_caller);
    g_test_add_func("/samples/jobs/routines", test_routines);
    g_test_add_func("/samples/jobs/sites", test_sites);
    g_test_add_func("/samples/jobs/shared-core", test_shared_core);
    g_test_add_func("/samples/jobs/unsampled-time", test_unsampled_time);
}
