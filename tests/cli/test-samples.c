#include "cli/run.h"
#include "support/recordings.h"

/* One thread assembles for 1 s and solves for 2 s. Another waits for 2.5 s and writes for 0.5 s. */
static void write_run(void)
{
    GmsTrace *trace = gms_test_trace_new(-1, "solver writer");

    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 100, "main;assemble");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 1, 200, "main;solve;libm.so.6:pow");
    gms_test_trace_add(trace, GMS_TEST_WAIT, 1, 0, 250, "run_writer;take_work");
    gms_test_trace_add(trace, GMS_TEST_CPU, 1, 2.5, 50, "run_writer;write_out");
    g_array_index(trace->processes, GmsTraceProcess, 0).peak_bytes = 4096;
    gms_test_trace_write(trace, use_new_folder());
}

static void test_report(void)
{
    write_run();

    g_autoptr(JsonObject) report = run_json("$CLI report --format json $TMP");
    assert_string(report, "totals", "measured");
    assert_string(report, "metric", "cpu");
    assert_number(row_named(report, "functions", "main"), "total_seconds", 3);
    g_assert_true(json_object_get_null_member(row_named(report, "functions", "solve"), "calls"));
    g_assert_true(json_object_get_null_member(row_at(report, "calls", 0), "calls"));
    assert_string(row_at(report, "threads", 0), "name", "solver");
    assert_number(row_at(report, "threads", 1), "seconds", 0.5);
    assert_number(row_at(report, "threads", 1), "tid", 101);
    assert_number(row_named(report, "processes", "app"), "seconds", 3.5);
    assert_number(row_named(report, "processes", "app"), "peak_bytes", 4096);

    g_autofree char *text = run_text("$CLI report $TMP");
    assert_matches(text, "^app · 3.50 s of CPU time · 350 samples$");
    assert_matches(text, "2.00 s +main → solve → pow$");
    assert_matches(text, "0.50 s +100 +101 +writer$");
    assert_lacks(text, "Calls|estimated");

    g_autoptr(JsonObject) gmon = run_json("$CLI report --format json --metric cpu x86_64-pie");
    assert_string(gmon, "totals", "estimated");
    g_assert_cmpuint(count_rows(gmon, "threads"), ==, 0);
}

static void test_filters(void)
{
    static const struct {
        const char *options;
        double seconds;
    } cases[] = {
        {"--metric wait", 2.5},
        {"--metric wall", 6},
        {"--threads writer", 0.5},
        {"--threads 'sol*,101'", 3.5},
        {"--time 1-", 2.5},
        {"--time=-0.5", 0.5},
        {"--metric wall --threads 101 --time 2-2.75", 0.75},
    };
    static const char *const commands[] = {"annotate", "advise", "ranks", "report --my-code"};

    write_run();
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(JsonObject) document =
            run_json("$CLI %s --format json %s $TMP", commands[i % G_N_ELEMENTS(commands)],
                     cases[i].options);
        assert_number(document, "seconds", cases[i].seconds);
    }

    g_autoptr(JsonObject) diff =
        run_json("$CLI diff --format json --threads writer $TMP $TMP/run.gmsrec");
    assert_number(diff, "before_seconds", 0.5);
    assert_number(diff, "after_seconds", 0.5);

    g_autofree char *dot = run_text("$CLI graph --format dot -o - --time 1-2 $TMP");
    assert_matches(dot, "solve");
    assert_lacks(dot, "assemble");
}

static void test_refusals(void)
{
    write_run();
    run_failing("$CLI report --metric cycles $TMP", 1, "only cpu, wait, wall");
    run_failing("$CLI report --threads writer,reader $TMP", 1, "reader");
    run_failing("$CLI report --time 9- $TMP", 1, "ends after 2.99 s");
    run_failing("$CLI report --time 2-1 $TMP", 2, "--time");
    run_failing("$CLI report --time 1,5-2 $TMP", 2, "--time");
    run_failing("$CLI report --time 1- x86_64-pie", 1, "--time");
    run_failing("$CLI report --threads 1 x86_64-pie", 1, "--threads");
    run_failing("$CLI gprof $TMP", 1, "only gmon files");
    run_failing("$CLI sum -o $TMP/sum $TMP", 1, "no gmon file");
    run_failing("echo 'main;f 3' >$TMP/a.folded; $CLI diff $TMP $TMP/a.folded", 1,
                "measures samples");
}

static void test_names_have_no_addresses(void)
{
    g_free(gms_test_write(use_new_folder(), "a.folded", "main;schedule_[k] 3\n", -1));
    g_autofree char *text = run_text("$CLI annotate --assembly $TMP/a.folded");
    g_autoptr(JsonObject) json = run_json("$CLI annotate --assembly --format json $TMP/a.folded");

    assert_matches(text, "only the name");
    assert_lacks(text, "Address");
    g_assert_cmpuint(count_rows(row_at(json, "functions", 0), "instructions"), ==, 0);
}

/* The second worker has three times the work of the others, which wait for it. */
static void test_teams(void)
{
    GmsTrace *trace = gms_test_trace_new(-1, "app omp-1 omp-2");

    for (guint t = 0; t < 3; t++) {
        const char *start = t == 0 ? "main;solve" : "libc.so.6:start_thread";
        g_autofree char *work = g_strconcat(start, ";libgomp.so.1:run;relax", NULL);
        g_autofree char *barrier = g_strconcat(start, ";libgomp.so.1:wait", NULL);

        gms_test_trace_add(trace, GMS_TEST_CPU, t, 0.01, 100, work);
        gms_test_trace_add(trace, GMS_TEST_CPU, t, 1.01, 200, t == 2 ? work : barrier);
    }
    gms_test_trace_write(trace, use_new_folder());

    g_autoptr(JsonObject) report = run_json("$CLI report --format json --merge-threads name $TMP");
    assert_number(row_named(report, "functions", "solve"), "total_seconds", 9);
    assert_number(row_named(report, "threads", "omp-*"), "seconds", 6);
    assert_number(row_named(report, "threads", "omp-*"), "thread_count", 2);
    assert_number(row_at(report, "teams", 0), "slowest_tid", 102);
    assert_number(row_at(report, "teams", 0), "barrier_seconds", 4);

    g_autofree char *text = run_text("$CLI report --merge-threads start $TMP");
    assert_matches(text, "6.00 s +2 +OpenMP worker$");
    assert_matches(text, "^ +100 +3 +1.67 s +3.00 s +102 +44.4% +44.4%$");
    run_failing("$CLI report --merge-threads id $TMP", 2, "--merge-threads");
}

void add_sample_tests(void)
{
    g_test_add_func("/cli/samples/names-have-no-addresses", test_names_have_no_addresses);
    g_test_add_func("/cli/samples/report", test_report);
    g_test_add_func("/cli/samples/filters", test_filters);
    g_test_add_func("/cli/samples/refusals", test_refusals);
    g_test_add_func("/cli/samples/teams", test_teams);
}
