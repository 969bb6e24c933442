/* The recorded program behaves as it would alone. */
#include "record.h"

/* Starts a recording in the background of a program that works until descriptor 9 is closed. $! is
 * the recorder. The program's shell leaves the file "ended". */
#define START_SERVER(options)                                                                      \
    "mkfifo input; $CLI record -o run " options                                                    \
    " -- sh -c './scenes say-ready serve; echo $? >ended; exit 3' <input >output 2>errors & "      \
    "exec 9>input; " UNTIL("test -s output")
#define HAS_SAMPLES "$CLI report run 2>/dev/null | grep -q serve"

static void test_streams_and_status(void)
{
    enter_new_folder();

    g_autoptr(Run) run =
        run_shell("echo in | $CLI record --quiet -o run sh -c "
                  "'cat; echo \"$1\" >&2; echo extra >&5; exit 7' sh --options 5>&1");
    g_assert_cmpstr(run->out, ==, "in\nextra\n");
    g_assert_cmpstr(run->err, ==, "--options\n");
    g_assert_cmpint(run->status, ==, 7);
    run_failing("$CLI record -o killed -- sh -c 'kill -TERM $$'", 128 + 15, "Recorded");
}

static void test_inherits_signals_and_files(void)
{
    static const char probe[] = "sh -c 'grep SigIgn /proc/$$/status; ls /proc/$$/fd; ulimit -n'";

    enter_new_folder();

    g_autofree char *alone = run_text("trap '' PIPE HUP INT; %s", probe);
    g_autofree char *recorded = run_text("trap '' PIPE HUP INT; $CLI record -o run -- %s", probe);
    g_assert_cmpstr(recorded, ==, alone);
}

/* cat is the recorder's child from the start, and ends only after the recorder. */
static void test_ignores_inherited_children(void)
{
    enter_new_folder();

    g_autofree char *output = run_text("mkfifo errors; timeout -s KILL 60 sh -c 'cat errors & "
                                       "exec $CLI record -o run ./scenes brief 2>errors'");
    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");
    assert_matches(output, "Recorded");
    g_assert_cmpuint(trace->processes->len, ==, 1);
}

static void test_own_failures(void)
{
    enter_new_folder();
    run_failing("$CLI record -o run -- ./missing", 127, "missing: ");
    run_failing("$CLI record -o run -- ./work.h", 126, "work.h: ");
    run_failing("$CLI record -o work.h/run -- true", 125, "work.h/run: ");
    run_failing("$CLI record -o run", 125, "Name either a command");
    run_failing("$CLI record --rate 0 true", 125, "--rate: ");
    run_failing("$CLI record --duration soon true", 125, "--duration: ");
    run_failing("$CLI record --event nothing true", 125, "page-faults");
    run_failing("$CLI record --method timer --event page-faults true", 125, "needs perf_event");
    g_free(run_text("test ! -e run && test ! -e recording"));
}

static void test_waits_and_signals_are_its_own(void)
{
    enter_new_folder();
    g_free(run_text("$CLI record -o run -- ./scenes uncut-waits own-signals"));

    g_autoptr(JsonObject) report = report_on("", "run");
    assert_total(report, "brief", 0.1);
}

static void test_interrupt(void)
{
    enter_new_folder();
    run_failing(
        "mkfifo input; $CLI record -o run -- ./scenes brief say-ready serve <input >output &"
        "exec 9>input; " UNTIL("test -s output") "kill -TERM $!; wait $!",
        128 + 15, "Recorded");

    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");
    g_autoptr(JsonObject) report = report_on("", "run");
    g_assert_false(trace->cut_short);
    assert_total(report, "brief", 0.1);
}

static void test_duration(void)
{
    enter_new_folder();

    g_autofree char *statuses = run_text(START_SERVER("--duration 0.2") UNTIL(
        "grep -q 'runs on' errors") "exec 9>&-; wait $!; echo $?; cat ended");
    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");
    g_assert_cmpstr(statuses, ==, "3\n0\n");
    g_assert_false(trace->cut_short);
}

static void test_recorder_is_killed(void)
{
    enter_new_folder();

    g_autofree char *status = run_text(START_SERVER("") UNTIL(
        HAS_SAMPLES) "kill -KILL $!; sleep 0.1; exec 9>&-; " UNTIL("test -s ended") "cat ended");
    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");
    g_assert_cmpstr(status, ==, "0\n");
    g_assert_true(trace->cut_short);
}

static void test_disk_is_full(void)
{
    enter_new_folder();

    g_autoptr(Run) run =
        run_shell("ulimit -f 1; $CLI record -o run -- ./scenes threads lengthy say-ready");
    g_autoptr(GmsTrace) trace = read_recording("run/run.gmsrec");
    g_assert_cmpstr(run->out, ==, "ready\n");
    assert_matches(run->err, "run.gmsrec: ");
    g_assert_cmpint(run->status, ==, 125);
    g_assert_true(trace->cut_short);
}

void add_passing_tests(void)
{
    g_test_add_func("/record/passing/streams-and-status", test_streams_and_status);
    g_test_add_func("/record/passing/inherits-signals-and-files", test_inherits_signals_and_files);
    g_test_add_func("/record/passing/ignores-inherited-children", test_ignores_inherited_children);
    g_test_add_func("/record/passing/own-failures", test_own_failures);
    g_test_add_func("/record/passing/waits-and-signals-are-its-own",
                    test_waits_and_signals_are_its_own);
    g_test_add_func("/record/passing/interrupt", test_interrupt);
    g_test_add_func("/record/passing/duration", test_duration);
    g_test_add_func("/record/passing/recorder-is-killed", test_recorder_is_killed);
    g_test_add_func("/record/passing/disk-is-full", test_disk_is_full);
}
