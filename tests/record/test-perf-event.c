/* What needs perf_event. On a host that denies it, these check the refusal instead. */
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record.h"

static gboolean is_allowed(guint32 type)
{
    struct perf_event_attr event = {
        .type = type, .size = sizeof event, .sample_period = 1000000, .exclude_kernel = TRUE};
    int file = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);

    return file >= 0 && close(file) == 0;
}

static gboolean enter_if_allowed(void)
{
    enter_new_folder();
    if (is_allowed(PERF_TYPE_SOFTWARE))
        return TRUE;
    run_failing("$CLI record --method perf true", 125, "perf_event: .*--method timer still works");
    return FALSE;
}

/* perf_event's clock also runs while a virtual machine's processor is taken away. */
static void assert_about(JsonObject *report, const char *function, double seconds)
{
    g_assert_cmpfloat(total_of(report, function), >, seconds - 0.04);
    g_assert_cmpfloat(total_of(report, function), <, seconds * 1.7);
}

static void test_static_program(void)
{
    if (!enter_if_allowed())
        return;
    g_free(run_text("$CLI record -o run ./static threads forks"));

    g_autoptr(JsonObject) report = report_on("", "run");
    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");
    g_assert_cmpstr(trace->method, ==, "perf");
    g_assert_cmpuint(trace->processes->len, ==, 2);
    assert_about(report, "posix_thread", 0.2);
    assert_about(report, "forks", 0.3);
}

static void test_static_descendant(void)
{
    if (!enter_if_allowed())
        return;
    g_free(run_text("$CLI record -o run sh -c './scenes brief; ./static lengthy lengthy asleep "
                    "forks'"));

    g_autoptr(JsonObject) report = report_on("", "run");
    assert_about(report, "forks", 0.3);
    g_assert_cmpfloat(json_object_get_double_member(report, "seconds"), >, 0.78);
    g_assert_cmpfloat(json_object_get_double_member(report, "seconds"), <, 1.1);
}

static void test_attach(void)
{
    if (!enter_if_allowed())
        return;
    g_free(run_text("mkfifo input; ./scenes lengthy say-ready serve <input >output & "
                    "exec 9>input; " UNTIL(
                        "test -s output") "$CLI record -o run --pid $! "
                                          "--duration 0.4 && kill -0 $! && exec 9>&- && wait $!"));

    g_autoptr(JsonObject) report = report_on("", "run");
    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");
    g_assert_cmpstr(trace->command[0], ==, "./scenes");
    g_assert_cmpfloat(total_of(report, "serve"), >, 0);
    /* What it had used before is left out. */
    g_assert_cmpuint(weigh_marked(trace, 0, GMS_TRACE_MARK_UNSAMPLED), <, 150000000);
    run_failing("$CLI record -o other --pid 2147483647", 125, "process 2147483647: ");
}

static void test_page_faults(void)
{
    if (!enter_if_allowed())
        return;
    g_free(run_text("$CLI record -o run --event page-faults:u ./scenes touch-pages"));

    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");
    const GmsTraceMetric *metric = &g_array_index(trace->metrics, GmsTraceMetric, 1);
    g_assert_cmpstr(metric->name, ==, "page-faults");
    g_assert_cmpint(metric->scope, ==, GMS_TRACE_SCOPE_USER);
    g_assert_cmpuint(weigh_marked(trace, 1, GMS_TRACE_MARK_NONE), >, 0);
    g_assert_cmpfloat_with_epsilon(weigh_marked(trace, 1, GMS_TRACE_MARK_NONE) +
                                       weigh_marked(trace, 1, GMS_TRACE_MARK_UNSAMPLED),
                                   10000, 300);
}

static void test_hardware_event(void)
{
    if (!enter_if_allowed())
        return;
    if (!is_allowed(PERF_TYPE_HARDWARE)) {
        run_failing("$CLI record --event cycles true", 125, "cycles: .*no hardware counter");
        return;
    }
    g_free(run_text("$CLI record -o run --event cycles ./scenes brief"));

    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");
    g_assert_cmpuint(weigh_marked(trace, 1, GMS_TRACE_MARK_NONE), >, 1000000);
}

void add_perf_tests(void)
{
    g_test_add_func("/record/perf/static-program", test_static_program);
    g_test_add_func("/record/perf/static-descendant", test_static_descendant);
    g_test_add_func("/record/perf/attach", test_attach);
    g_test_add_func("/record/perf/page-faults", test_page_faults);
    g_test_add_func("/record/perf/hardware-event", test_hardware_event);
}
