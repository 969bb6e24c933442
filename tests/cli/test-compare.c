#include <math.h>

#include "run.h"
#include "support/recordings.h"

/* Comparisons of repeats, of edited code, and of runs of different shapes. */

#define GCC "gcc -O1 -g -pg"

static void write_run(const char *side, guint run, GmsTrace *trace)
{
    g_autofree char *folder = g_strdup_printf("%s/%s/run%u", g_getenv("TMP"), side, run);
    const GArray *samples = g_array_index(trace->metrics, GmsTraceMetric, GMS_TEST_CPU).samples;
    const GmsTraceSample *last = &g_array_index(samples, GmsTraceSample, samples->len - 1);

    g_array_index(trace->processes, GmsTraceProcess, 0).end = last->time + (gint64)last->weight;
    g_mkdir_with_parents(folder, 0700);
    gms_test_trace_write(trace, folder);
}

/* Each run takes a second to read, and so many hundredths to solve. The list ends with 0. */
static void write_runs(const char *side, const guint *hundredths)
{
    for (guint i = 0; hundredths[i] > 0; i++) {
        GmsTrace *trace = gms_test_trace_new(-1, "main");

        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 100, "main;read");
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 1, hundredths[i], "main;step;solve");
        write_run(side, i + 1, trace);
    }
}

static gboolean has_notice(JsonObject *document, const char *id)
{
    for (guint i = 0; i < count_rows(document, "notices"); i++)
        if (g_str_equal(json_object_get_string_member(row_at(document, "notices", i), "id"), id))
            return TRUE;
    return FALSE;
}

static int gate(const char *sides)
{
    g_autoptr(Run) run = run_shell("cd $TMP && $CLI diff --fail-above 5 %s", sides);

    return run->status;
}

static void test_spread_between_runs(void)
{
    use_new_folder();
    write_runs("a", (guint[]){1000, 1400, 1200, 0});
    write_runs("b", (guint[]){1500, 1100, 1300, 0});
    write_runs("slow", (guint[]){2000, 2400, 2200, 0});
    g_assert_cmpint(gate("a/run1 b/run1"), ==, 3);
    g_assert_cmpint(gate("a b"), ==, 0);
    g_assert_cmpint(gate("a slow"), ==, 3);
    g_assert_cmpint(gate("slow a"), ==, 0);

    g_autoptr(JsonObject) diff = run_json("$CLI diff --format json $TMP/a $TMP/slow");
    assert_number(json_object_get_object_member(diff, "before"), "run_count", 3);
    assert_number(json_object_get_object_member(diff, "before"), "rank_count", 1);
    assert_number(diff, "before_seconds", 13);
    assert_number(row_named(diff, "functions", "solve"), "after_seconds", 22);
    /* The runs deviate by 2 s, and the tables give t = 4.604 for 99% and 4 degrees of freedom.
     * The drift of each side is capped at 3.5% of 18 s. */
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(diff, "margin_seconds"),
                                   4.604 * sqrt(2 * 4.0 / 3 + 2 * 0.63 * 0.63), 1e-3);
    assert_matches(json_object_get_string_member(diff, "headline"),
                   "^Elapsed .* Sampled time rose by 76.9% ± 65.9%, from 13.00 s to 23.00 s");
    assert_lacks(json_object_get_string_member(diff, "headline"), "machine");
}

static void test_one_run_a_side(void)
{
    use_new_folder();
    write_runs("a", (guint[]){100, 300, 0});

    g_autoptr(JsonObject) diff = run_json("$CLI diff --format json $TMP/a/run1 $TMP/a/run2");
    JsonObject *step = row_named(diff, "functions", "step");
    assert_matches(
        json_object_get_string_member(diff, "headline"),
        "^Elapsed time went from 2.00 s to 4.00 s\\..* machine may be the cause: repeat");
    g_assert_false(json_object_get_boolean_member(step, "significant"));
    g_assert_true(json_object_get_boolean_member(step, "total_significant"));
    assert_number(step, "after_total_seconds", 3);

    g_autofree char *text = run_text("$CLI diff $TMP/a/run1 $TMP/a/run2");
    assert_matches(text, "^Total time\\n.*\\n(.*\\n)? +1.00 s +3.00 s +\\+2.00 s +\\+200% +step$");
}

/* A new function fails the gate, though the whole alone is within the noise. */
static void test_headline_agrees_with_gate(void)
{
    use_new_folder();
    for (guint run = 1; run <= 2; run++) {
        GmsTrace *trace = gms_test_trace_new(-1, "main");

        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 400, "main;solve");
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 4, run == 2 ? 40 : 0, "main;log");
        write_run("a", run, trace);
    }

    g_autoptr(Run) run = run_shell("$CLI diff --fail-above 5 $TMP/a/run1 $TMP/a/run2");
    g_assert_cmpint(run->status, ==, 3);
    assert_lacks(run->out, "within\\sthe\\snoise");
}

static void test_repeats_are_not_ranks(void)
{
    static const char *const ways[] = {
        "runs",           "runs/run1 runs/run2", "heat runs/run*/gmon.out.*",
        "monday tuesday", "runs.tar heat",       "runs.gmonscope"};

    use_new_folder();
    g_free(run_text("cd $TMP && mkdir -p runs/run1 runs/run2 && cp $CORPUS/mpi-before/heat . && "
                    "cp $CORPUS/mpi-before/gmon.out.[05] runs/run1 && "
                    "cp $CORPUS/mpi-traced/gmon.out.[05] runs/run2 && cp -r runs/run1 monday && "
                    "cp -r runs/run2 tuesday && tar cf runs.tar runs && "
                    "$CLI save --no-sources -o runs.gmonscope runs"));
    for (gsize i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(JsonObject) report = run_json("cd $TMP && $CLI report --format json %s", ways[i]);

        assert_number(report, "rank_count", 2);
        g_assert_true(has_notice(report, "repeats"));
        g_assert_false(has_notice(report, "ranks-guessed") ||
                       has_notice(report, "several-folders"));
    }

    /* sum adds up all that it is given, as gprof -s does. */
    g_autoptr(JsonObject) sum =
        run_json("cd $TMP && $CLI sum -o gmon.sum runs && $CLI report --format json heat gmon.sum");
    g_autoptr(JsonObject) both = run_json("cd $TMP && $CLI diff --format json monday tuesday");
    assert_number(sum, "seconds",
                  json_object_get_double_member(both, "before_seconds") +
                      json_object_get_double_member(both, "after_seconds"));

    run_failing("cd $TMP && rm runs/run2/gmon.out.5 && $CLI report runs", 1,
                "has 1 rank and runs/run1 has 2");
    run_failing("cd $TMP && rm runs/run2/* && cp $CORPUS/mpi-after/* runs/run2 && $CLI report runs",
                1, "another build");

    g_autoptr(JsonObject) rest =
        run_json("cd $TMP && rm runs/run2/* && $CLI report --format json runs");
    g_assert_true(has_notice(rest, "skipped-file"));
}

static void test_same_code(void)
{
    g_autoptr(JsonObject) rerun = run_json("$CLI diff --format json mpi-before mpi-traced");
    g_autoptr(JsonObject) fixed = run_json("$CLI diff --format json mpi-before mpi-after");

    g_assert_true(has_notice(rerun, "same-code"));
    g_assert_false(has_notice(fixed, "same-code"));
}

/* Of 4 s on one worker, 1 s is serial. So four take 1.75 s, and a helper thread does not count. */
static void test_scaling(void)
{
    GmsTrace *one = gms_test_trace_new(-1, "main");
    GmsTrace *threads = gms_test_trace_new(-1, "main a b c helper");

    use_new_folder();
    gms_test_trace_add(one, GMS_TEST_CPU, 0, 0, 100, "main;read");
    gms_test_trace_add(one, GMS_TEST_CPU, 0, 1, 300, "main;solve");
    write_run("one", 1, one);
    gms_test_trace_add(threads, GMS_TEST_CPU, 0, 0, 100, "main;read");
    gms_test_trace_add(threads, GMS_TEST_CPU, 4, 0, 2, "poll");
    for (guint worker = 0; worker < 4; worker++) {
        GmsTrace *rank = gms_test_trace_new(worker, "main");

        gms_test_trace_add(threads, GMS_TEST_CPU, worker, 1, 75, "main;solve");
        gms_test_trace_add(rank, GMS_TEST_CPU, 0, 0, 100, "main;read");
        gms_test_trace_add(rank, GMS_TEST_CPU, 0, 1, 75, "main;solve");
        write_run("ranks", 1, rank);
    }
    write_run("threads", 1, threads);

    const char *const pairs[] = {"one threads", "one ranks", "ranks one"};
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(JsonObject) diff = run_json("cd $TMP && $CLI diff --format json %s", pairs[i]);
        JsonObject *scaling = json_object_get_object_member(diff, "scaling");

        assert_number(scaling, "speedup", 4 / 1.75);
        assert_number(scaling, "efficiency_percent", 100 / 1.75);
        g_assert_cmpuint(count_rows(scaling, "functions"), ==, 1);
        assert_number(row_named(scaling, "functions", "read"), "efficiency_percent", 25);
        assert_matches(json_object_get_string_member(diff, "headline"),
                       i == 0 ? "From 1 to 4 threads.*not scale: read\\." : "From 1 to 4 ranks");
    }
}

static void test_mpi_time(void)
{
    use_new_folder();
    for (guint run = 1; run <= 2; run++) {
        for (guint rank = 0; rank < 2; rank++) {
            GmsTrace *trace = gms_test_trace_new(rank, "main");

            gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 100, "main;solve");
            gms_test_trace_add(trace, GMS_TEST_CPU, 0, 1, run == 1 ? 300 : 50,
                               "main;libmpi.so.40:PMPI_Barrier");
            write_run("a", run, trace);
        }
    }

    g_autoptr(JsonObject) diff = run_json("$CLI diff --format json $TMP/a/run1 $TMP/a/run2");
    assert_number(json_object_get_object_member(diff, "mpi"), "after_seconds", 0.5);
    assert_matches(json_object_get_string_member(diff, "headline"),
                   "^Elapsed time went from 4.00 s to 1.50 s. MPI time per rank went from 3.00 s");
}

/* Compares one gmon file with itself, beside a job file in which the word SECONDS is 42 and 14. */
static JsonObject *diff_with_job_file(const char *name, const char *text)
{
    use_new_folder();
    return run_json("cd $TMP && for s in 42 14; do mkdir $s && "
                    "cp $CORPUS/mpi-before/heat $CORPUS/mpi-before/gmon.out.0 $s && "
                    "echo '%s' | sed s/SECONDS/$s/ >$s/%s; done && $CLI diff --format json 42 14",
                    text, name);
}

static void test_elapsed_from_job_files(void)
{
    g_autoptr(JsonObject) mpi =
        diff_with_job_file("mpi_profile.7.0", "Data for MPI rank 0 of 1:\n"
                                              "MPI Routine  #calls  avg. bytes  time(sec)\n"
                                              "MPI_Barrier  1  0.0  3.000\n"
                                              "total communication time = 3.000 seconds.\n"
                                              "total elapsed time = SECONDS.000 seconds.");
    g_autoptr(JsonObject) counted =
        diff_with_job_file("perf.0", "SECONDS000000000,ns,duration_time,1000,100.00,,");
    g_autoptr(JsonObject) only_cpu =
        diff_with_job_file("perf.0", "SECONDS000,msec,task-clock,1000,100.00,,");

    assert_matches(json_object_get_string_member(mpi, "headline"),
                   "^Elapsed time went from 42.00 s to 14.00 s");
    assert_number(json_object_get_object_member(mpi, "mpi"), "after_seconds", 3);
    assert_number(json_object_get_object_member(counted, "elapsed"), "before_seconds", 42);
    assert_number(json_object_get_object_member(counted, "elapsed"), "after_seconds", 14);
    assert_lacks(json_object_get_string_member(only_cpu, "headline"), "Elapsed");
}

static void build_and_run(const char *side)
{
    g_free(run_text("cd $TMP && mkdir %s && " GCC " steady.c -o %s/steady && cd %s && ./steady 40",
                    side, side, side));
}

static double find_source_line(const char *text)
{
    g_autofree char *found = run_text("grep -n '%s' $TMP/steady.c", text);

    return g_ascii_strtod(found, NULL);
}

static void assert_follows(const char *sides, double before_line, double after_line)
{
    g_autoptr(JsonObject) diff = run_json("cd $TMP && $CLI diff --format json %s", sides);

    for (guint i = 0; i < count_rows(diff, "lines"); i++) {
        JsonObject *line = row_at(diff, "lines", i);

        if (json_object_get_double_member_with_default(line, "after_line", 0) == after_line) {
            assert_number(line, "before_line", before_line);
            return;
        }
    }
    g_assert_not_reached();
}

static void test_lines_through_an_edit(void)
{
    g_free(gms_test_copy("programs/steady.c", use_new_folder(), "steady.c"));
    build_and_run("before");
    g_free(run_text("cd $TMP && $CLI save -o before.gmonscope before"));

    double line = find_source_line("value = (value");
    g_free(run_text("sed -i '1i /* three */\\n/* new */\\n/* lines */' $TMP/steady.c"));
    build_and_run("after");
    assert_follows("before.gmonscope after", line, line + 3);
    /* Here the earlier text is gone. */
    assert_follows("before after", line, line + 3);

    g_free(run_text("cd $TMP && $CLI save --baseline before.gmonscope -o both.gmonscope after && "
                    "rm -r before* after steady.c"));
    assert_follows("both.gmonscope", line, line + 3);
}

static void test_gmon_against_recording(void)
{
    GmsTrace *trace = gms_test_trace_new(-1, "main");

    use_new_folder();
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 237, "main;react");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 3, 500, "main;react;libm.so.6:exp");
    write_run("a", 1, trace);

    g_autoptr(JsonObject) diff = run_json("$CLI diff --format json mpi-before/gmon.out.5 $TMP/a");
    assert_number(diff, "before_seconds", 2.72);
    assert_number(diff, "after_seconds", 2.37);
    assert_number(row_named(diff, "functions", "react"), "after_percent", 100);
    g_assert_cmpfloat_with_epsilon(sum_of(diff, "functions", "after_seconds"), 2.37, 1e-6);
    g_assert_true(has_notice(diff, "different-kinds"));
    assert_matches(json_object_get_string_member(diff, "headline"), "which both sides saw");
}

void add_compare_tests(void)
{
    g_test_add_func("/cli/compare/spread-between-runs", test_spread_between_runs);
    g_test_add_func("/cli/compare/one-run-a-side", test_one_run_a_side);
    g_test_add_func("/cli/compare/headline-agrees-with-gate", test_headline_agrees_with_gate);
    g_test_add_func("/cli/compare/repeats-are-not-ranks", test_repeats_are_not_ranks);
    g_test_add_func("/cli/compare/same-code", test_same_code);
    g_test_add_func("/cli/compare/scaling", test_scaling);
    g_test_add_func("/cli/compare/mpi-time", test_mpi_time);
    g_test_add_func("/cli/compare/elapsed-from-job-files", test_elapsed_from_job_files);
    g_test_add_func("/cli/compare/lines-through-an-edit", test_lines_through_an_edit);
    g_test_add_func("/cli/compare/gmon-against-recording", test_gmon_against_recording);
}
