/* What the timer method records, against the times that programs/scenes.c gives its functions. */
#include <unistd.h>

#include "record.h"

#define PROCESS(trace, index) (&g_array_index((trace)->processes, GmsTraceProcess, index))

static JsonObject *record_and_report(const char *command)
{
    enter_new_folder();
    g_free(run_text("$CLI record --method timer -o run -- %s", command));
    return report_on("", "run");
}

static void test_whole_stacks(void)
{
    g_autoptr(JsonObject) report = record_and_report("./scenes lengthy in-kernel large-frame");
    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");

    assert_total(report, "lengthy", 0.2);
    assert_total(report, "in_kernel", 0.1);
    assert_total(report, "with_large_frame", 0.1);
    assert_total(report, "main", 0.4);
    g_assert_cmpuint(weigh_marked(trace, 0, GMS_TRACE_MARK_CUT_SHORT), <, 10000000);
    g_assert_false(trace->cut_short);
    g_assert_cmpstr(trace->method, ==, "timer");
    g_assert_cmpstr(trace->command[1], ==, "lengthy");
}

static void test_no_frames_of_our_own(void)
{
    g_autoptr(JsonObject) report = record_and_report("./scenes masks-signals");
    g_autofree char *modules = run_text("$CLI report --format csv --top 0 run");

    assert_total(report, "masks_signals", 0.1);
    assert_matches(modules, "libc\\.so");
    assert_lacks(modules, "preload");
}

static void test_threads_that_block_signals(void)
{
    g_autoptr(JsonObject) report = record_and_report("./scenes threads");
    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");
    g_autoptr(GString) names = g_string_new(NULL);

    assert_total(report, "posix_thread", 0.2);
    assert_total(report, "iso_thread", 0.1);
    for (guint i = 0; i < trace->threads->len; i++)
        g_string_append_printf(names, "%s\n",
                               g_array_index(trace->threads, GmsTraceThread, i).name);
    assert_matches(names->str, "^posix$");
    assert_matches(names->str, "^iso$");
}

static void test_descendants(void)
{
    g_autoptr(JsonObject) report =
        record_and_report("sh -c './scenes forks; exec ./scenes killed-daemon'");
    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");

    assert_total(report, "forks", 0.3);
    assert_total(report, "killed_daemon", 0.2);
    g_assert_cmpuint(trace->processes->len, ==, 4);
    g_assert_cmpuint(PROCESS(trace, 1)->parent, ==, 0);
    g_assert_cmpuint(PROCESS(trace, 2)->parent, ==, 1);
    g_assert_cmpuint(PROCESS(trace, 3)->parent, ==, 0);

    const GmsTraceProcess *killed = PROCESS(trace, 3);
    g_assert_cmpfloat_with_epsilon((killed->user_nanoseconds + killed->system_nanoseconds) / 1e9,
                                   0.2, 0.04);
    g_assert_cmpint(killed->end - killed->start, >, 190000000);
}

static void test_libraries_and_coroutines(void)
{
    g_autoptr(JsonObject) report = record_and_report("./scenes plugins coroutine");

    assert_total(report, "first", 0.1);
    assert_total(report, "second", 0.2);
    assert_total(report, "brief", 0.1);
}

static void test_waiting_and_memory(void)
{
    enter_new_folder();
    g_free(run_text("$CLI record -o run -- ./scenes touch-pages asleep"));

    g_autoptr(JsonObject) report = report_on("--metric wait", "run");
    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");
    const GmsTraceProcess *process = PROCESS(trace, 0);
    const GArray *sizes = process->resident_sizes;
    gint64 touched = 10000 * (gint64)getpagesize();

    /* On a busy machine the recorder looks late, and so less often. */
    g_assert_cmpfloat_with_epsilon(total_of(report, "asleep"), 0.4, 0.25);
    g_assert_cmpint(process->peak_bytes, >, touched);
    g_assert_cmpint(process->peak_bytes, <, touched + (20 << 20));
    g_assert_cmpint(process->minor_faults, >, 10000);
    g_assert_cmpint(g_array_index(sizes, GmsTraceResidentSize, sizes->len - 1).bytes, >, touched);
}

static void test_unsampled_time_is_kept(void)
{
    g_autoptr(JsonObject) report = record_and_report("sh -c './scenes brief; ./static lengthy'");
    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");

    assert_total(report, "brief", 0.1);
    g_assert_cmpfloat_with_epsilon(weigh_marked(trace, 0, GMS_TRACE_MARK_UNSAMPLED) / 1e9, 0.22,
                                   0.05);
}

static void test_gmon_files_lie_beside(void)
{
    enter_new_folder();
    g_free(run_text("$CLI record -o run -- sh -c 'cd / && exec \"$TMP\"/counted forks'"));

    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");
    for (guint i = 0; i < 2; i++)
        g_free(run_text("test -s run/run.gmon.%" G_GINT64_FORMAT, PROCESS(trace, i)->pid));
}

/* The recorder is copied, as the build folder may be closed to that user, and into a path with a
 * space, which LD_PRELOAD cannot hold. */
static void test_unprivileged_without_perf_event(void)
{
    enter_new_folder();
    g_free(run_text("chmod o+x ../.. .. && chmod 777 . && mkdir -p 'a b/preload' && "
                    "cp $BUILT/gmonscope-record 'a b' && cp $BUILT/preload/*.so 'a b/preload' && "
                    "chmod -R a+rX . && "
                    "./confine 'a b/gmonscope-record' -o run ./scenes threads in-kernel asleep"));

    g_autoptr(JsonObject) report = report_on("", "run");
    g_autoptr(JsonObject) waits = report_on("--metric wait", "run");
    assert_total(report, "posix_thread", 0.2);
    assert_total(report, "in_kernel", 0.1);
    g_assert_cmpfloat(total_of(waits, "asleep"), >, 0.1);

    run_failing("./confine 'a b/gmonscope-record' -o other --method perf ./scenes", 125,
                "seccomp filter.*--method timer still works");
    run_failing("./confine 'a b/gmonscope-record' -o other ./static lengthy lengthy", 0,
                "No sample caught 100.*static program.*seccomp filter");
}

static void test_few_libraries(void)
{
    enter_new_folder();

    g_autofree char *preload = run_text("readelf -d $BUILT/preload/*.so | grep NEEDED");
    g_autofree char *recorder = run_text("readelf -d $BUILT/gmonscope-record | grep NEEDED");
    assert_lacks(preload, "\\[(?!libc\\.|libdl\\.|libpthread\\.|ld-linux)");
    assert_lacks(recorder, "cairo|pango|gtk|icu|archive|gio");
}

void add_timer_tests(void)
{
    g_test_add_func("/record/timer/whole-stacks", test_whole_stacks);
    g_test_add_func("/record/timer/no-frames-of-our-own", test_no_frames_of_our_own);
    g_test_add_func("/record/timer/threads-that-block-signals", test_threads_that_block_signals);
    g_test_add_func("/record/timer/descendants", test_descendants);
    g_test_add_func("/record/timer/libraries-and-coroutines", test_libraries_and_coroutines);
    g_test_add_func("/record/timer/waiting-and-memory", test_waiting_and_memory);
    g_test_add_func("/record/timer/unsampled-time-is-kept", test_unsampled_time_is_kept);
    g_test_add_func("/record/timer/gmon-files-lie-beside", test_gmon_files_lie_beside);
    g_test_add_func("/record/timer/unprivileged-without-perf-event",
                    test_unprivileged_without_perf_event);
    g_test_add_func("/record/timer/few-libraries", test_few_libraries);
}
