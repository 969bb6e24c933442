#include <signal.h>

#include "cli/run.h"

static void test_usage(void)
{
    static const char *const cases[][2] = {
        {"", "Name a command"},
        {"profile mpi-before", "profile: .*no such command"},
        {"report", "Name the files"},
        {"report --bogus mpi-before", "--bogus\nSee “gmonscope-cli report --help"},
        {"report --format xml mpi-before", "--format: “xml” .*text, json, csv"},
        {"report --top -1 mpi-before", "--top: "},
        {"report --cutoff 1,2,3 mpi-before", "--cutoff: "},
        {"report --ranks x mpi-before", "not a rank"},
        {"report --section lines,calls --format csv mpi-before", "only one section"},
        {"report --section '' mpi-before", "--section: "},
        {"report mpi-before --options", "--options: "},
        {"annotate --context 1,x mpi-before", "--context: "},
        {"annotate --format csv mpi-before", "--format: "},
        {"graph mpi-before", "-o FILE"},
        {"graph -o g.bmp mpi-before", "g\\.bmp: "},
        {"graph -o - --nodes 0 mpi-before", "--nodes: "},
        {"graph -o - --depth 1 mpi-before", "needs --focus"},
        {"diff mpi-before", "two runs"},
        {"diff --against-others mpi-before", "--ranks"},
        {"diff --baseline-ranks x mpi-before mpi-after", "not a rank"},
        {"diff --fail-above much mpi-before mpi-after", "--fail-above: "},
        {"sum mpi-before", "-o FILE"},
        {"save mpi-before", "-o FILE"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *command = g_strconcat("$CLI ", cases[i][0], NULL);
        run_failing(command, 2, cases[i][1]);
    }

    g_autofree char *versions =
        run_text("$CLI --version && $CLI report --version && $CLI gprof -v");
    assert_matches(versions, "\\A(gmonscope-cli \\d+\\.\\d+\\.\\d+\n){3}\\z");
}

static void test_bad_input(void)
{
    g_free(gms_test_write(use_new_folder(), "empty", "", 0));
    run_failing("$CLI report x86_64-pie/routes missing", 1, "missing: No such file");
    run_failing("$CLI report x86_64-pie/routes $TMP/empty", 1, "empty: .*empty");
    run_failing("$CLI report x86_64-pie/routes README.md", 1, "README\\.md: ");
    run_failing("$CLI report --ranks 9 mpi-before", 1, "no rank 9");
    run_failing("$CLI report --options missing mpi-before", 1, "missing: No such file");
    run_failing("$CLI graph -o - --focus nothing mpi-before", 1, "--focus: .*nothing");
    run_failing("$CLI graph -o - --cycle react mpi-before", 1, "in no cycle");
    run_failing("$CLI diff --ranks 0- --against-others mpi-before", 1, "no other rank");
    run_failing("$CLI report clones-O2/clones x86_64-pie/gmon.out", 1,
                "does not match(.*\n)*.*--force");

    g_autoptr(JsonObject) forced = run_json(
        "$CLI report --format json --force --rate 1000 clones-O2/clones x86_64-pie/gmon.out");
    assert_number(forced, "seconds", 0.104);
}

static void test_options_file(void)
{
    const char *folder = use_new_folder();

    g_free(gms_test_write(folder, "a",
                          "\xef\xbb\xbf# mine\r\n--format json\r\n--top 1\r\n--options b\r\n", -1));
    g_free(gms_test_write(folder, "b", "--ranks '5'", -1));
    g_free(gms_test_write(folder, "loop", "--options loop", -1));

    g_autoptr(JsonObject) after =
        run_json("cd $TMP && $CLI report --options a --top 2 $CORPUS/mpi-before");
    g_autoptr(JsonObject) before =
        run_json("cd $TMP && $CLI --options=a report $CORPUS/mpi-before");
    g_autoptr(JsonObject) dashes = run_json(
        "cp -r clones-O2 $TMP/--options && cd $TMP && $CLI report --format json -- --options");

    assert_number(after, "samples", 272);
    g_assert_cmpuint(count_rows(after, "functions"), ==, 2);
    g_assert_cmpuint(count_rows(before, "functions"), ==, 1);
    assert_string(dashes, "executable", "clones");
    run_failing("cd $TMP && $CLI report --options loop", 2, "loop: .*itself");
}

static void test_output(void)
{
    static const char *const commands[] = {
        "--help",
        "report --help",
        "report mpi-before",
        "report --format json mpi-before",
        "gprof mpi-before",
        "graph --format dot -o - mpi-before",
        "sum -o - mpi-before",
        "save -o - mpi-before",
    };

    use_new_folder();
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *full = g_strdup_printf("$CLI %s >/dev/full", commands[i]);
        /* The pipe's only reader is closed before the command starts. */
        g_autoptr(Run) closed = run_shell("mkfifo $TMP/%zu && exec 3<>$TMP/%zu 4>$TMP/%zu 3<&- && "
                                          "trap '' PIPE && exec $CLI %s >&4",
                                          i, i, i, commands[i]);

        run_failing(full, 1, "No space left on device");
        g_assert_cmpstr(closed->err, ==, "");
        g_assert_cmpint(closed->status, ==, 128 + SIGPIPE);
    }

    g_autoptr(JsonObject) written =
        run_json("$CLI ranks --format json -o $TMP/out mpi-before && cat $TMP/out");
    assert_number(written, "samples", 877);
    run_failing("$CLI report -o $TMP/no/out mpi-before", 1, "no/out: ");
}

static void test_nothing_is_lost(void)
{
    use_new_folder();
    g_free(run_text("cp x86_64-pie/routes x86_64-pie/gmon.out $TMP && echo old >$TMP/out"));
    run_failing("$CLI report -o $TMP/gmon.out $TMP", 1, "not overwritten");
    run_failing("$CLI sum -o $TMP/routes $TMP", 1, "not overwritten");
    run_failing("$CLI sum -o $TMP/routes $TMP/gmon.out", 1, "not overwritten");
    run_failing("$CLI save -o $TMP/gmon.out $TMP", 1, "not overwritten");
    run_failing("ulimit -f 1; $CLI report --format json -o $TMP/out mpi-before", 1,
                "out: File too large");

    g_autofree char *left =
        run_text("cmp x86_64-pie/routes $TMP/routes && "
                 "cmp x86_64-pie/gmon.out $TMP/gmon.out && cat $TMP/out && ls -A $TMP");
    g_assert_cmpstr(left, ==, "old\ngmon.out\nout\nroutes\n");
}

static void test_inputs_are_kept(void)
{
    static const char *const refused[] = {
        "save -o job.tgz job.tgz",
        "save -o job.zip job.zip",
        "report -o a.gmonscope a.gmonscope",
        "annotate -o run/react.c run",
        "save -o run/react.c run",
        "graph --format dot -o link run",
        "report --options options -o options run",
        "report -o debug/routes.debug debug/routes debug/gmon.out",
    };

    use_new_folder();
    g_free(
        run_text("cp -r mpi-before $TMP/run && cp src/heat/* $TMP/run && cp -r x86_64-debuglink "
                 "$TMP/debug && "
                 "cd $TMP && tar czf job.tgz run && zip -qr job.zip run && ln -s run/heat link && "
                 "echo --mean >options && $CLI save -o a.gmonscope run && "
                 "find . -type f ! -name sums -exec cksum {} + >sums"));
    for (gsize i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autofree char *command = g_strdup_printf("cd $TMP && $CLI %s", refused[i]);
        run_failing(command, 1, "not overwritten");
    }
    g_free(run_text("cd $TMP && find . -type f ! -name sums -exec cksum {} + | cmp - sums"));

    /* The two exceptions, and an earlier report that was only passed over. */
    g_free(run_text("cd $TMP && $CLI save -o a.gmonscope a.gmonscope && "
                    "$CLI sum -o debug/gmon.out debug && "
                    "$CLI report -o run/report run && $CLI report -o run/report run"));
}

static void test_unusual_names(void)
{
    use_new_folder();
    g_free(run_text(
        "cd $TMP && cp $CORPUS/mpi-before/heat . && for r in 3 5; do mkdir -p läufe/pgdir.$r && "
        "cp $CORPUS/mpi-before/gmon.out.$r läufe/pgdir.$r/gmon.out; done && "
        "python3 -m zipfile -c a.zip heat läufe"));
    for (const char **files = (const char *[]){"a.zip", "heat läufe", NULL}; *files; files++) {
        g_autoptr(JsonObject) ranks =
            run_json("cd $TMP && LC_ALL=C $CLI ranks --format json %s", *files);
        assert_number(row_at(ranks, "ranks", 0), "rank", 5);
        assert_number(row_at(ranks, "ranks", 1), "rank", 3);
    }

    g_autofree char *listing =
        run_text("mkdir $TMP/c && cd $TMP/c && echo 'int wrong;' >b.c && "
                 "echo 'void right(void) {} int main(void) { right(); }' >'a\\b.c' && "
                 "cc -g -pg a?b.c && ./a.out && $CLI annotate --function right --context all .");
    assert_matches(listing, "a\\\\b\\.c(.|\\n)*void right");
}

static void test_terminal(void)
{
    const char *report = "$CLI report --quiet --section functions mpi-before";
    g_autofree char *colored = run_on_terminal("COLORTERM= %s", report);
    g_autofree char *plain = run_on_terminal("NO_COLOR=1 %s", report);
    g_autofree char *never = run_on_terminal("%s --color never", report);
    g_autofree char *failed = run_on_terminal("! %s --color never missing", report);
    g_autofree char *always = run_text("COLORTERM=truecolor $CLI report --color always mpi-before");

    assert_matches(colored, "\\x1b\\[38;5;\\d+m█");
    assert_matches(always, "\\x1b\\[38;2;[\\d;]+m█");
    assert_matches(plain, " react( .*)?\r$");
    assert_lacks(plain, "Self/call");
    assert_lacks(plain, "\\x1b");
    g_assert_cmpstr(never, ==, plain);
    assert_matches(failed, "\\Agmonscope-cli: missing: ");
}

void add_shell_tests(void)
{
    g_test_add_func("/cli/shell/usage", test_usage);
    g_test_add_func("/cli/shell/bad-input", test_bad_input);
    g_test_add_func("/cli/shell/options-file", test_options_file);
    g_test_add_func("/cli/shell/output", test_output);
    g_test_add_func("/cli/shell/nothing-is-lost", test_nothing_is_lost);
    g_test_add_func("/cli/shell/inputs-are-kept", test_inputs_are_kept);
    g_test_add_func("/cli/shell/unusual-names", test_unusual_names);
    g_test_add_func("/cli/shell/terminal", test_terminal);
}
