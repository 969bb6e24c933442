/* OpenMP teams, groups of threads, and what threads did over time. */
#include "model/notice.h"
#include "model/threads/teams.h"
#include "model/threads/timeline.h"
#include "model/trust.h"
#include "suites.h"
#include "support/profiles.h"
#include "support/recordings.h"
#include "support/support.h"

#define WORKER "libc.so.6:clone3;libc.so.6:start_thread;libgomp.so.1:gomp_thread_start;"
#define N_SLICES 4

#define assert_near(a, b) g_assert_cmpfloat_with_epsilon(a, b, 1e-4)

static GmsProfile *load_trace(GmsTrace *trace)
{
    g_autofree char *folder = gms_test_make_folder();

    gms_test_trace_write(trace, folder);
    return gms_test_load(folder, NULL);
}

/* Three threads run one region for 1 s under "coarse", and after 1 s of serial code for 3 s under
 * "fine". There the last has three times the work of the others, which wait for it. */
static GmsProfile *load_team(void)
{
    GmsTrace *trace = gms_test_trace_new(-1, "app app app");

    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0.01, 100,
                       "main;coarse;libgomp.so.1:GOMP_parallel;relax");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 1.01, 100, "main;output");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 2.01, 100,
                       "main;fine;libgomp.so.1:GOMP_parallel;relax");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 3.01, 200, "main;fine;libgomp.so.1:gomp_team_end");
    for (guint t = 1; t < 3; t++) {
        gms_test_trace_add(trace, GMS_TEST_CPU, t, 0.01, 100, WORKER "relax");
        gms_test_trace_add(trace, GMS_TEST_CPU, t, 1.01, 100, WORKER "libgomp.so.1:do_spin");
        gms_test_trace_add(trace, GMS_TEST_CPU, t, 2.01, t == 2 ? 300 : 100, WORKER "relax");
    }
    gms_test_trace_add(trace, GMS_TEST_WAIT, 1, 3.01, 200, WORKER "libc.so.6:syscall");
    return load_trace(trace);
}

static double total_of(const GmsTally *tally, const char *name)
{
    return tally->functions[gms_test_function(tally->profile, name)].total_cost;
}

static void test_workers_hang_under_their_region(void)
{
    g_autoptr(GmsProfile) profile = load_team();
    g_autoptr(GmsTally) tally =
        gms_tally_new(profile, &(GmsQuery){.metric = gms_profile_find_metric(profile, "wall")});

    assert_near(tally->cost, 15);
    assert_near(total_of(tally, "coarse"), 3);
    assert_near(total_of(tally, "fine"), 9);
    assert_near(total_of(tally, "relax"), 8);
    /* Between regions the workers run for nobody. */
    assert_near(total_of(tally, "start_thread"), 2);
    assert_near(total_of(tally, "GOMP_parallel"), 0);
}

static void test_team(void)
{
    g_autoptr(GmsProfile) profile = load_team();
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    g_autoptr(GArray) teams = gms_teams_list(tally);
    g_autoptr(GPtrArray) notices = gms_trust_check(tally);
    const GmsTeam *team = &g_array_index(teams, GmsTeam, 0);

    g_assert_cmpuint(teams->len, ==, 1);
    g_assert_cmpuint(team->n_threads, ==, 3);
    g_assert_cmpuint(team->slowest, ==, 2);
    assert_near(team->max, 4);
    assert_near(team->imbalance, 1.0 / 3);
    assert_near(team->barrier, 4);
    g_assert_cmpuint(gms_notices_find(notices, "uneven-team")->function, ==,
                     gms_test_function(profile, "relax"));

    g_autoptr(GmsTally) early = gms_tally_new(profile, &(GmsQuery){.to = 2});
    g_autoptr(GPtrArray) early_notices = gms_trust_check(early);
    g_assert_null(gms_notices_find(early_notices, "uneven-team"));
}

static void assert_groups(const GmsProfile *profile, GmsMerge merge, const char *expected)
{
    g_autoptr(GmsThreadGroups) groups = gms_thread_groups_new(profile, merge);
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint32 g = 0; g < groups->n_groups; g++) {
        g_string_append_printf(text, "%s%s:", g > 0 ? "; " : "", groups->groups[g].name);
        for (guint32 i = 0; i < groups->groups[g].n_threads; i++)
            g_string_append_printf(text, " %u", groups->groups[g].threads[i]);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_merging(void)
{
    static const char *const starts[] = {"main", "decode", "write_out", "decode"};
    GmsTrace *trace = gms_test_trace_new(-1, "app pool-1 pool-12 io");

    for (guint t = 0; t < G_N_ELEMENTS(starts); t++) {
        g_autofree char *frames = g_strconcat("libc.so.6:start_thread;libstdc++.so.6:run;",
                                              starts[t], ";copy;libc.so.6:read", NULL);
        gms_test_trace_add(trace, GMS_TEST_CPU, t, 0, 5, frames);
    }
    g_autoptr(GmsProfile) profile = load_trace(trace);
    g_autoptr(GmsProfile) team = load_team();

    assert_groups(profile, GMS_MERGE_NOTHING,
                  "app 100: 0; pool-1 101: 1; pool-12 102: 2; io 103: 3");
    assert_groups(profile, GMS_MERGE_BY_NAME, "app: 0; pool-*: 1 2; io: 3");
    assert_groups(profile, GMS_MERGE_BY_START, "main: 0; decode: 1 3; write_out: 2");
    assert_groups(profile, GMS_MERGE_BY_PROCESS, "app 100: 0 1 2 3");
    assert_groups(team, GMS_MERGE_BY_START, "main: 0; OpenMP worker: 1 2");
}

/* Each second has its own activity. The second thread is a helper that only sleeps. */
static void test_slices(void)
{
    static const guint layers[N_SLICES] = {GMS_ACTIVITY_OWN_CODE, GMS_LIT(GMS_ACTIVITY_LIBRARIES),
                                           GMS_ACTIVITY_MPI, GMS_ACTIVITY_WAITING};
    static const char *const functions[N_SLICES] = {"setup", "react", "exchange", "output"};
    GmsTrace *trace = gms_test_trace_new(0, "app helper");
    GmsTrack track = {2, (const guint32[]){0, 1}};
    GmsSlice slices[N_SLICES];

    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0.01, 100, "main;setup");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 1.01, 100, "main;react;libm.so.6:pow");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 2.01, 100, "main;exchange;libmpi.so.40:PMPI_Wait");
    gms_test_trace_add(trace, GMS_TEST_WAIT, 0, 3.01, 100, "main;output;libc.so.6:write");
    gms_test_trace_add(trace, GMS_TEST_WAIT, 1, 0.01, 400, "libc.so.6:epoll_wait");
    g_autoptr(GmsProfile) profile = load_trace(trace);
    g_autoptr(GmsTimeline) timeline =
        gms_timeline_new(profile, 0, gms_test_function(profile, "react"), NULL);

    gms_timeline_slice(timeline, track, (GmsSpan){0, 4}, slices, N_SLICES);
    for (guint i = 0; i < N_SLICES; i++) {
        for (guint layer = 0; layer < GMS_N_LAYERS; layer++)
            assert_near(slices[i].layers[layer], layer == layers[i] ? 1 : 0);
        g_assert_cmpuint(gms_timeline_find_function(timeline, track, (GmsSpan){i + 0.1, i + 0.2}),
                         ==, gms_test_function(profile, functions[i]));
    }

    /* Slices may be much shorter than a sample. */
    gms_timeline_slice(timeline, track, (GmsSpan){0.998, 1.002}, slices, N_SLICES);
    for (guint i = 0; i < N_SLICES; i++)
        assert_near(slices[i].layers[layers[i / 2]], 1);
}

/* Without a record of sleeping, a thread with a sample of 10 ms in every 40 ms ran a quarter. */
static void test_slices_of_cpu_time_alone(void)
{
    GmsTrace *trace = gms_test_trace_new(-1, "app");
    GmsSlice slice;

    g_array_remove_index(trace->metrics, GMS_TEST_WAIT);
    for (guint i = 1; i <= 100; i++)
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0.04 * i, 1, "main");
    g_autoptr(GmsProfile) profile = load_trace(trace);
    g_autoptr(GmsTimeline) timeline = gms_timeline_new(profile, 0, GMS_NONE, NULL);

    gms_timeline_slice(timeline, (GmsTrack){1, (const guint32[]){0}}, (GmsSpan){1, 3}, &slice, 1);
    assert_near(slice.layers[GMS_ACTIVITY_OWN_CODE], 0.25);
}

static void test_memory(void)
{
    static const GmsTraceResidentSize sizes[] = {{0, 1000}, {2000000000, 3000}};
    GmsTrace *trace = gms_test_trace_new(-1, "app");
    GmsTraceProcess *process = &g_array_index(trace->processes, GmsTraceProcess, 0);

    process->start = 0;
    process->end = 3000000000;
    g_array_append_vals(process->resident_sizes, sizes, G_N_ELEMENTS(sizes));
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 1, "main");
    g_autoptr(GmsProfile) profile = load_trace(trace);
    g_autoptr(GmsTimeline) timeline = gms_timeline_new(profile, 0, GMS_NONE, NULL);
    g_auto(GmsQuery) query = gms_query_copy(NULL, profile);
    g_autofree double *bytes = gms_timeline_measure_memory(timeline, &query, (GmsSpan){0, 4}, 4);

    assert_near(bytes[0], 1500);
    assert_near(bytes[1], 2500);
    assert_near(bytes[2], 3000);
    assert_near(bytes[3], 0);
}

/* The second rank starts a second after the first, and both leave MPI_Init together. Its host's
 * clock is ahead by skew. */
static void check_clocks(gint64 skew, gboolean is_noticed)
{
    g_autofree char *folder = gms_test_make_folder();

    for (gint64 rank = 0; rank < 2; rank++) {
        GmsTrace *trace = gms_test_trace_new(rank, "app");

        trace->host = g_strdup(rank == 0 ? "node1" : "node2");
        trace->start_time = (1700000000 + rank * (1 + skew)) * 1000000000;
        gms_test_trace_add(trace, GMS_TEST_WAIT, 0, 0.01, rank == 0 ? 200 : 100, "main;MPI_Init");
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 2.01 - (double)rank, 100, "main;solve");
        gms_test_trace_write(trace, folder);
    }
    g_autoptr(GmsProfile) profile = gms_test_load(folder, NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, &(GmsQuery){.from = 2.005, .to = 3.005});

    assert_near(profile->duration, 3);
    assert_near(total_of(tally, "solve"), 2);
    g_assert_cmpint(gms_notices_find(profile->notices, "skewed-clocks") != NULL, ==, is_noticed);
}

static void test_clocks(void)
{
    check_clocks(0, FALSE);
    check_clocks(40, TRUE);
    check_clocks(-3600, TRUE);
}

void add_thread_tests(void)
{
    g_test_add_func("/threads/workers-hang-under-their-region",
                    test_workers_hang_under_their_region);
    g_test_add_func("/threads/team", test_team);
    g_test_add_func("/threads/merging", test_merging);
    g_test_add_func("/threads/slices", test_slices);
    g_test_add_func("/threads/slices-of-cpu-time-alone", test_slices_of_cpu_time_alone);
    g_test_add_func("/threads/clocks", test_clocks);
    g_test_add_func("/threads/memory", test_memory);
}
