#include <math.h>
#include <stdlib.h>

#include "cli/run.h"
#include "report/gprof.h"

static char *replace(char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *old = text;

    return g_regex_replace(regex, old, -1, 0, replacement, 0, NULL);
}

/* The same text but for the digits of decimal numbers, which may differ a little: GNU gprof rounds
 * the width of a bin, so that its percentages add up to more than 100. */
static gboolean lines_agree(const char *ours, const char *theirs)
{
    while (*ours && *theirs) {
        char *our_end = NULL, *their_end = NULL;
        double a = g_ascii_strtod(ours, &our_end), b = g_ascii_strtod(theirs, &their_end);
        gsize length = our_end - ours;

        if (length > 0 && memchr(ours, '.', length)) {
            if (their_end - theirs != our_end - ours || fabs(a - b) > 0.011 + 0.035 * b)
                return FALSE;
        } else if (length = MAX(length, 1), strncmp(ours, theirs, length) != 0) {
            return FALSE;
        }
        ours += length;
        theirs += length;
    }
    return *ours == *theirs;
}

static void compare_with_gnu(const char *folder, const char *arguments, gboolean with_numbers)
{
    char *reports[] = {run_text("cd %s && $CLI gprof -b %s", folder, arguments),
                       run_text("cd %s && gprof -b %s", folder, arguments)};

    for (gsize i = 0; i < G_N_ELEMENTS(reports); i++) {
        /* gprof halves the width of a bin. It also numbers the functions that never ran. */
        reports[i] = replace(reports[i], "covers \\d+ byte", "covers byte");
        if (!with_numbers)
            reports[i] = replace(reports[i], "^\\[\\d+\\] +|[[(]\\d+[])]|^Index by(.*\n)*", "");
    }

    g_auto(GStrv) ours = g_strsplit(reports[0], "\n", -1);
    g_auto(GStrv) theirs = g_strsplit(reports[1], "\n", -1);
    for (guint i = 0; ours[i] || theirs[i]; i++)
        if (!ours[i] || !theirs[i] || !lines_agree(ours[i], theirs[i]))
            g_error("line %u differs:\n%s\nGNU gprof:\n%s", i + 1, reports[0], reports[1]);
    g_free(reports[0]);
    g_free(reports[1]);
}

static void test_against_gnu(void)
{
    static const char *const exact[] = {
        "",
        "-p",
        "-q",
        "-P",
        "-Q",
        "-p -q",
        "-P -Q",
        "--flat-profile --graph",
        "-L",
        "--no-demangle",
        "-pmix",
        "-pscore.c",
        "-pscore.c:mix -pwalk_even",
        "-Pmain.c:mix",
        "--no-flat-profile=walk_even",
        "-qwalk_odd",
        "-qplan_north",
        "-Qscore_route",
        "-e plan_north",
        "-f plan_south",
        "-q -k plan_north/score_route",
        "-E plan_north",
        "-C",
        "-l -C",
        "-Cscore.c",
        "-Zmix",
        "-Z",
        "-J",
        "-D",
        "-i",
        "-i -p -C",
        "-w100",
        "--width=20",
        "-T",
        "-T -p",
        "-T -q -C",
        "--inline-file-names",
        "-L --inline-file-names -p",
        "-Qmain/plan_north",
        "-Qmain.c/main.c:mix -Qfactorial",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(exact); i++) {
        g_autofree char *arguments = g_strconcat(exact[i], " routes", NULL);
        compare_with_gnu("x86_64-pie", arguments, TRUE);
    }
    compare_with_gnu("x86_64-pie", "-q -F plan_north routes", FALSE);
    compare_with_gnu("x86_64-pie", "-ap routes gmon.out", TRUE);
    compare_with_gnu("x86_64-pie", "-Ascore.c -I $CORPUS/src/routes routes | sed /Executable/q",
                     TRUE);
    compare_with_gnu("x86_64-nopie", "routes", TRUE);
    compare_with_gnu("x86_64-nodebug", "routes", TRUE);
    compare_with_gnu("mpi-before", "heat gmon.out.*", TRUE);
}

/* Functions without time take other numbers, and we do not count lines that never ran as executed.
 */
static void test_more_against_gnu(void)
{
    static const char *const graphs[] = {"-c",           "-qmain/plan_north",
                                         "-Nplan_north", "--no-time=plan_south",
                                         "-nplan_north", "--time=plan_south"};
    static const char *const sources[] = {"-Jmain.c",     "-Ascore.c -m30 -t2", "-Ascore.c -m0 -t0",
                                          "-Ascore.c -x", "-Ascore.c -l -x",    "-Ascore.c -C"};
    static const char *const styles[] = {"none", "auto", "gnu-v3", "dlang", "rust"};

    for (gsize i = 0; i < G_N_ELEMENTS(graphs); i++) {
        g_autofree char *arguments = g_strdup_printf(
            "-q %s routes | sed '/Index/,$d; s/[[(][0-9]*[])] *//g' | sort", graphs[i]);
        compare_with_gnu("x86_64-pie", arguments, TRUE);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_autofree char *arguments =
            g_strdup_printf("%s -I $CORPUS/src/routes routes | grep -v executed", sources[i]);
        compare_with_gnu("x86_64-pie", arguments, TRUE);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(styles); i++) {
        g_autofree char *arguments =
            g_strdup_printf("-p --demangle=%s fields | grep -o '[^ ]*_Vector_base.*'", styles[i]);
        compare_with_gnu("templates-O2", arguments, TRUE);
    }
    compare_with_gnu("x86_64-nodebug", "-C routes", TRUE);
    compare_with_gnu("derived-bsd", "-i routes", TRUE);
    compare_with_gnu("mpi-before", "-i heat gmon.out.*", TRUE);
}

static void test_files_against_gnu(void)
{
    const char *command = "mkdir $TMP/%s && cd $TMP/%s && cp $CORPUS/x86_64-pie/* . && "
                          "echo '-y @inner' >outer && echo \"'-A' routes\" >inner && "
                          "GPROF_PATH=/none:$CORPUS/src/routes %s @outer && grep -v executed *-ann";

    use_new_folder();

    g_autofree char *ours = run_text(command, "ours", "ours", "$CLI gprof");
    g_autofree char *theirs = run_text(command, "theirs", "theirs", "gprof");
    assert_matches(ours, "^score\\.c-ann: +220 -> ");
    g_assert_cmpstr(ours, ==, theirs);
    run_failing("cd $TMP/ours && cp gmon.out main.c-ann && "
                "$CLI gprof -y -A -I $CORPUS/src/routes routes main.c-ann",
                1, "main\\.c-ann: ");
}

/* One record is added: the block at 0x13cc, in score_route, ran 7 times. */
static void test_blocks_against_gnu(void)
{
    const char *folder = use_new_folder();

    g_free(
        run_text("cd $TMP && cp $CORPUS/x86_64-pie/routes . && { cat $CORPUS/x86_64-pie/gmon.out; "
                 "printf '%s'; } >gmon.out",
                 "\\2\\1\\0\\0\\0\\314\\23\\0\\0\\0\\0\\0\\0\\7\\0\\0\\0\\0\\0\\0\\0"));
    compare_with_gnu(folder, "-l -C routes | grep score_route", TRUE);
    compare_with_gnu(folder, "-i routes", TRUE);

    g_autofree char *counts = run_text("cd $TMP && $CLI gprof -l -C routes");
    assert_matches(counts, "\\(score_route:0x13cc\\) 7 executions$");
}

static void test_slash_in_a_path(void)
{
    g_autofree char *by_path = run_text("$CLI gprof -b -qroutes/score.c x86_64-pie");
    g_autofree char *by_name = run_text("$CLI gprof -b -qscore.c x86_64-pie");

    g_assert_cmpstr(by_path, ==, by_name);
}

/* Arcs in both directions, so that there are cycles, and no two times are equal. */
static void test_random_graphs(void)
{
    const char *const names[] = {"main", "a", "b", "c", "d", "e", "f",
                                 "g",    "h", "i", "j", "k", NULL};
    const guint count = G_N_ELEMENTS(names) - 1;

    for (guint seed = 1; seed <= 5; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GmsTestJob) job = gms_test_job_new(names);

        for (guint i = 1; i < count; i++) {
            gms_test_job_sample(job, 0, i, g_rand_int_range(random, 100, 9000));
            gms_test_job_call(job, 0, g_rand_int_range(random, 0, i), i,
                              g_rand_int_range(random, 1, 900));
            gms_test_job_call(job, 0, i, g_rand_int_range(random, MAX(i, 3) - 2, count),
                              g_rand_int_range(random, 1, 900));
        }

        /* Cycles are numbered, and their members listed, in another order. */
        g_autofree char *folder = gms_test_job_write(job);
        compare_with_gnu(folder, "-p program gmon.out.0", TRUE);
        compare_with_gnu(folder, "-q program gmon.out.0 | grep '^\\[' | sed 's/cycle [0-9]*//'",
                         TRUE);
    }
}

static void test_where_gnu_is_wrong(void)
{
    g_autofree char *clones = run_text("$CLI gprof -bp clones-O2");
    g_autofree char *mangled = run_text("$CLI gprof -b --no-demangle -p templates-O2");
    g_autofree char *windows = run_text("$CLI gprof -bp mingw64");

    assert_matches(clones, " 1\\.16 +150 .* relax$");
    assert_lacks(clones, "frame_dummy");
    assert_matches(mangled, "  _Z\\S+$");
    assert_matches(windows, " 21 .* walk_even$");
}

static void test_lines_and_unused(void)
{
    g_autofree char *lines = run_text("$CLI gprof -b -l x86_64-pie");
    g_autofree char *one_line = run_text("$CLI gprof -bLl -pscore.c:8 x86_64-pie");
    g_autofree char *unused = run_text("$CLI gprof -bz x86_64-pie");

    assert_matches(lines, "^ 52\\.88      0\\.55     0\\.55 {29}mix \\(score\\.c:8 @ 13..\\)$");
    assert_matches(lines, " 200 .* score_route \\(score\\.c:1[23] @ 13bd\\)$");
    assert_matches(lines, " 150/200 +plan_north \\(main\\.c:20 @ \\w+\\) \\[\\d+\\]$");
    assert_matches(one_line,
                   "name +\n100\\.00 .* mix \\(/build/src/routes/score\\.c:8 @ \\w+\\)\n\\z");
    assert_matches(unused, "^  0\\.00      1\\.04     0\\.00 {29}never_called$");
    assert_matches(unused, "^\\[\\d+\\] +0\\.0 .* never_called \\[\\d+\\]$");
}

static void test_defaults_and_sum(void)
{
    use_new_folder();

    g_autoptr(Run) run =
        run_shell("cp x86_64-pie/routes $TMP/a.out && cp x86_64-pie/gmon.out $TMP && "
                  "cd $TMP && $CLI gprof");
    g_autofree char *silent = run_text("cd $TMP && $CLI gprof -s --ranks 1-7 $CORPUS/mpi-before");
    g_autofree char *sum = run_text("gprof -bp mpi-before/heat $TMP/gmon.sum");

    assert_matches(run->out, "\\AFlat profile:(.*\n)*.*an estimate(.*\n)*\f\n\t\t     Call graph");
    assert_matches(run->out, "^\f\nIndex by function name$");
    g_assert_cmpstr(silent, ==, "");
    assert_matches(sum, " 42000 .* react$");
    run_failing("cd $TMP && rm gmon.out && $CLI gprof a.out", 1, "gmon\\.out: ");
    run_failing("cd $TMP && rm a.out && $CLI gprof", 1, "a\\.out: ");
}

static void test_refusals(void)
{
    g_autoptr(Run) unmatched = run_shell("$CLI gprof -b -pnothing x86_64-pie");

    assert_matches(unmatched->err, "matches “nothing”");
    run_failing("$CLI gprof -r x86_64-pie", 2, ": -r: ");
    run_failing("$CLI gprof --brief -brz x86_64-pie", 2, ": -r: ");
    run_failing("$CLI gprof --function-ordering x86_64-pie", 2, ": --function-ordering: ");
    run_failing("$CLI gprof --demangle=cobol x86_64-pie", 2, "cobol");
    run_failing("$CLI gprof -m few x86_64-pie", 2, "-m: .*few");
    run_failing("$CLI gprof -k main x86_64-pie", 2, "FROM/TO");
    run_failing("$CLI gprof x86_64-pie -e", 2, "-e: .*needs a value");
}

static void test_same_from_the_window(void)
{
    g_autoptr(GmsProfile) profile = gms_test_load("x86_64-pie", NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    g_autofree char *printed = run_text("$CLI gprof x86_64-pie");
    char *written = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&written, &size);

    g_assert_true(gms_gprof_write(tally, NULL, stream, NULL));
    fclose(stream);
    g_assert_cmpstr(written, ==, printed);
    free(written);
}

void add_gprof_tests(void)
{
    g_test_add_func("/cli/gprof/against-gnu", test_against_gnu);
    g_test_add_func("/cli/gprof/more-against-gnu", test_more_against_gnu);
    g_test_add_func("/cli/gprof/files-against-gnu", test_files_against_gnu);
    g_test_add_func("/cli/gprof/blocks-against-gnu", test_blocks_against_gnu);
    g_test_add_func("/cli/gprof/slash-in-a-path", test_slash_in_a_path);
    g_test_add_func("/cli/gprof/random-graphs", test_random_graphs);
    g_test_add_func("/cli/gprof/where-gnu-is-wrong", test_where_gnu_is_wrong);
    g_test_add_func("/cli/gprof/lines-and-unused", test_lines_and_unused);
    g_test_add_func("/cli/gprof/defaults-and-sum", test_defaults_and_sum);
    g_test_add_func("/cli/gprof/refusals", test_refusals);
    g_test_add_func("/cli/gprof/same-from-the-window", test_same_from_the_window);
}
