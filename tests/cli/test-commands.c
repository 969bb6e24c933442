#include "cli/run.h"

static void test_ranks(void)
{
    g_autoptr(JsonObject) ranks = run_json("$CLI ranks --format json mpi-before");
    g_autofree char *csv = run_text("$CLI ranks --format csv --sort rank --ranks 1-2,6 mpi-before");
    g_autofree char *groups = run_text("$CLI ranks --format csv --section groups mpi-before");
    g_autofree char *text = run_text("$CLI ranks mpi-before");
    JsonObject *slowest = row_at(ranks, "ranks", 0),
               *react = row_named(ranks, "functions", "react");

    g_assert_cmpuint(count_rows(ranks, "ranks"), ==, 8);
    assert_number(slowest, "rank", 5);
    assert_string(slowest, "file", "gmon.out.5");
    assert_number(slowest, "seconds", 2.72);
    g_assert_true(json_object_get_boolean_member(slowest, "outlier"));
    g_assert_true(json_object_get_null_member(slowest, "mpi_seconds"));
    g_assert_false(json_object_get_boolean_member(row_at(ranks, "ranks", 4), "outlier"));
    assert_number(react, "min_seconds", 0.25);
    assert_number(react, "mean_seconds", 0.555);
    assert_number(react, "max_seconds", 2.37);
    assert_number(react, "max_rank", 5);
    assert_matches(csv, "\\Arank,file,.*\n1,.*\n2,.*\n6,gmon\\.out\\.6,.*\n\\z");
    assert_matches(groups, "^1,\"1-4, 6, 7\",6,");
    assert_matches(text, "^ +5 +2\\.72 s .* in react$");
}

static void test_mpi_times(void)
{
    g_autoptr(JsonObject) ranks = run_json("$CLI ranks --format json --ranks 5 mpi-traced");
    g_autoptr(JsonObject) expected =
        run_json("awk '/^total communication time/ { printf \"{\\\"mpi\\\": %%s, \", $5 } "
                 "/^total elapsed time/ { print \"\\\"elapsed\\\":\", $5, \"}\" }' "
                 "mpi-traced/mpi_profile.24332.5");
    g_autofree char *text = run_text("$CLI ranks mpi-traced");

    assert_number(row_at(ranks, "ranks", 0), "mpi_seconds",
                  json_object_get_double_member(expected, "mpi"));
    assert_number(row_at(ranks, "ranks", 0), "elapsed_seconds",
                  json_object_get_double_member(expected, "elapsed"));
    assert_matches(text, "MPI +Unseen +Elapsed");
    assert_matches(text, "MPI_Sendrecv$");
}

static void test_counters(void)
{
    g_free(gms_test_write(use_new_folder(), "perf.5",
                          "4000,,cycles,1000,100.00,,\n6000,,instructions,1000,100.00,,\n"
                          "<not counted>,,cache-misses,0,0.00,,\n",
                          -1));

    g_autoptr(JsonObject) ranks = run_json("$CLI ranks --format json mpi-before $TMP/perf.5");
    g_autofree char *text = run_text("$CLI ranks mpi-before $TMP/perf.5");

    assert_number(row_at(ranks, "metrics", 0), "rank", 5);
    assert_number(row_at(ranks, "metrics", 0), "instructions_per_cycle", 1.5);
    assert_number(row_named(ranks, "counters", "cycles"), "value", 4000);
    g_assert_true(
        json_object_get_null_member(row_named(ranks, "counters", "cache-misses"), "value"));
    assert_matches(text, "^ +5 .* 1\\.50$");
    assert_matches(text, "6,000 +instructions$");
}

static void assert_only_significant(JsonObject *diff, const char *name)
{
    for (guint i = 0; i < count_rows(diff, "functions"); i++) {
        JsonObject *row = row_at(diff, "functions", i);
        g_assert_cmpint(json_object_get_boolean_member(row, "significant"), ==,
                        g_str_equal(json_object_get_string_member(row, "name"), name));
    }
}

static void test_diff(void)
{
    g_autoptr(JsonObject) fixed = run_json("$CLI diff --format json mpi-before mpi-after");
    g_autoptr(JsonObject) same = run_json("$CLI diff --format json mpi-before mpi-traced");
    g_autofree char *text = run_text("$CLI diff mpi-before mpi-after");
    g_autofree char *csv = run_text("$CLI diff --format csv --mean --top 1 mpi-before mpi-after");

    assert_number(row_named(fixed, "functions", "react"), "before_seconds", 4.44);
    assert_number(row_named(fixed, "functions", "react"), "after_seconds", 1.33);
    assert_only_significant(fixed, "react");
    assert_only_significant(same, "");
    assert_matches(text, "4\\.44 s +1\\.33 s +−3\\.11 s +−70\\.0% .* react$");
    assert_matches(text, "\\ABefore: mpi-before · heat · .*\nAfter: mpi-after · heat · ");
    assert_matches(text, " noise .* stencil::sweep_row$");
    assert_matches(csv, "\\A.*\nreact,0\\.555,0\\.16625,true,.*\n\\z");
}

static void test_diff_of_ranks(void)
{
    use_new_folder();

    g_autoptr(JsonObject) others =
        run_json("$CLI diff --format json --ranks 5 --against-others mpi-before");
    g_autoptr(JsonObject) two =
        run_json("$CLI diff --format json --baseline-ranks 0 --ranks 5 mpi-before mpi-before");
    g_autoptr(JsonObject) apart =
        run_json("cp mpi-before/gmon.out.[05] $TMP && $CLI diff --format json "
                 "--executable mpi-before/heat $TMP/gmon.out.0 $TMP/gmon.out.5");

    assert_number(row_named(others, "functions", "react"), "before_seconds", (4.44 - 2.37) / 7);
    assert_number(row_named(others, "functions", "react"), "after_seconds", 2.37);
    assert_number(row_named(two, "functions", "checksum"), "before_seconds", 0.37);
    assert_string(row_named(two, "functions", "checksum"), "state", "vanished");
    assert_number(apart, "after_seconds", 2.72);
}

static void test_fail_above(void)
{
    static const struct {
        const char *arguments;
        int status;
    } cases[] = {
        {"10 mpi-after mpi-before", 3}, {"80 mpi-after mpi-before", 0},
        {"0 mpi-before mpi-after", 0},  {"0 mpi-before mpi-traced", 0},
        {"0 mpi-traced mpi-before", 0},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run = run_shell("$CLI diff --fail-above %s", cases[i].arguments);
        g_assert_cmpint(run->status, ==, cases[i].status);
        assert_matches(run->out, "react");
    }
}

static void test_advise(void)
{
    g_autofree char *text = run_text("$CLI advise mpi-before");
    g_autoptr(JsonObject) advice = run_json("$CLI advise --format json --top 1 mpi-before");
    JsonObject *first = row_at(advice, "findings", 0);
    g_autoptr(Run) whole = run_shell("$CLI advise --top 9 x86_64-pie");
    g_autoptr(Run) cut = run_shell("$CLI advise --top 1 x86_64-pie");

    /* A notice is told once: among the findings, or else on standard error. */
    assert_matches(whole->out, "104 samples, a share");
    g_assert_cmpstr(whole->err, ==, "");
    assert_matches(cut->err, "104 samples, a share");
    assert_matches(text, "^1\\. ");
    assert_matches(text, "checksum");
    assert_matches(text, "^   Next: ");
    g_assert_cmpuint(count_rows(advice, "findings"), ==, 1);
    assert_string(first, "function", "react");
    g_assert_cmpfloat(json_object_get_double_member(first, "saving_seconds"), >, 1);
}

static void test_annotate(void)
{
    g_autofree char *tight = run_text("$CLI annotate $MAP --cutoff 50 --context 0 x86_64-pie");
    g_autofree char *wide =
        run_text("$CLI annotate $MAP --top 1 --context 1,0 --assembly x86_64-pie");
    g_autofree char *whole =
        run_text("$CLI annotate $MAP --function factorial --context all x86_64-pie");
    g_autoptr(Run) lost =
        run_shell("cp -r x86_64-pie %s && $CLI annotate $TMP/x86_64-pie", use_new_folder());
    g_autoptr(JsonObject) inlined =
        run_json("$CLI annotate $MAP --format json --assembly templates-O2");
    JsonObject *hottest = row_at(inlined, "functions", 0);
    double samples = json_object_get_double_member(hottest, "self_samples");

    assert_matches(tight, "52\\.9% .* 0\\.55 s +8 +x \\^= \\(x << 7\\)");
    assert_lacks(tight, " 6 +\\{|1664525|Instruction");
    assert_matches(wide, " 7 +for \\(unsigned");
    assert_matches(wide, "% .* 13[0-9a-f]{2} +(mov|add|xor|sh)");
    assert_matches(whole, "#include \"routes.h\"(.*\n)+.*return n \\+ 1;");
    assert_matches(lost->out, "0\\.55 s +8$");
    assert_matches(lost->err, "score\\.c.*--source-dir");
    g_assert_cmpfloat_with_epsilon(sum_of(hottest, "lines", "self_samples"), samples, 1e-6);
    g_assert_cmpfloat_with_epsilon(sum_of(hottest, "instructions", "self_samples"), samples, 1e-6);
    g_assert_cmpfloat(sum_of(hottest, "lines", "inlined_seconds"), >, 0);
}

static void test_line_counts(void)
{
    g_autofree char *text =
        run_text("$CLI annotate $MAP --top 1 x86_64-pie ../cli/job/score.c.gcov");

    assert_matches(text, "0\\.55 s +220,000,000 +2\\.50? ns +8 ");
    assert_matches(text, "never +9 ");
}

/* addr2line has 0x401490 on line 32, in factorial. */
static void test_block_counts(void)
{
    const guint8 record[] = {2, 1, 0,  0, 0, 0x90, 0x14, 0x40, 0, 0, 0,
                             0, 0, 12, 0, 0, 0,    0,    0,    0, 0};
    const char *files = "$MAP x86_64-nopie/routes $TMP/gmon.out";

    g_free(gms_test_write(use_new_folder(), "record", record, sizeof record));
    g_free(run_text("cat x86_64-nopie/gmon.out $TMP/record >$TMP/gmon.out"));

    g_autofree char *text = run_text("$CLI annotate --function factorial %s", files);
    g_autofree char *json = run_text("$CLI annotate --function factorial --format json %s", files);
    g_autofree char *gprof = run_text("$CLI gprof -Ascore.c %s", files);

    assert_matches(text, "^ +12 +32 +return n < 2");
    assert_matches(json, "\"line\": 32, [^}]*\"executions\": 12,");
    assert_matches(gprof, "^ +12 -> +return n < 2");
}

static void test_function_in_file(void)
{
    g_autoptr(JsonObject) cooler =
        run_json("$CLI annotate --format json --function main.c:mix x86_64-pie");

    assert_number(row_at(cooler, "functions", 0), "self_samples", 14);
    run_failing("$CLI annotate --function main.c:factorial x86_64-pie", 1, "main\\.c:factorial");
}

static void test_stack(void)
{
    /* nm has main at 0x401275, factorial at 0x401477 and walk_even at 0x401416. */
    for (guint rank = 0; rank < 12; rank++) {
        g_autofree char *name = g_strdup_printf("core.%u", rank);
        g_autofree char *core =
            g_strdup_printf("Function Call Chain:\n0x%x\n0x401290\nEnd of stack\n",
                            rank == 7 ? 0x401490 : 0x401430);
        g_free(gms_test_write(rank == 0 ? use_new_folder() : g_getenv("TMP"), name, core, -1));
    }

    g_autofree char *text = run_text("$CLI stack $MAP x86_64-nopie/routes $TMP/core.*");
    g_autoptr(JsonObject) some =
        run_json("$CLI stack --format json --ranks 6-8 x86_64-nopie/routes $TMP");
    JsonObject *odd = row_at(some, "stacks", 0);

    assert_matches(
        text, "^Rank 7 .*unlike most\n.*\n.* factorial +score\\.c:32 +return n < 2.*\n.* main ");
    assert_matches(text, "^Ranks 0-6, 8-11 ");
    g_assert_true(json_object_get_boolean_member(odd, "odd"));
    assert_string(row_at(odd, "frames", 0), "function", "factorial");
    assert_number(row_at(odd, "frames", 0), "line", 32);
    g_assert_cmpuint(count_rows(row_at(some, "stacks", 1), "ranks"), ==, 2);
    run_failing("$CLI stack --ranks 40 x86_64-nopie/routes $TMP", 1, "no rank 40");
    run_failing("$CLI report x86_64-nopie/routes $TMP", 1, "no gmon file");
    run_failing("$CLI stack x86_64-nopie", 1, "no text core file");
}

static void test_sum(void)
{
    use_new_folder();

    g_autofree char *gprof = run_text(
        "$CLI sum -o $TMP/gmon.sum mpi-before && gprof -b -p mpi-before/heat $TMP/gmon.sum");
    g_autoptr(JsonObject) grown =
        run_json("$CLI sum --ranks 5 -o $TMP/gmon.sum mpi-before && "
                 "$CLI sum -o $TMP/gmon.sum mpi-before/heat mpi-before/gmon.out.0 $TMP/gmon.sum && "
                 "$CLI report --format json mpi-before/heat $TMP/gmon.sum");

    assert_matches(gprof, " 4\\.4\\d +48000 .* react$");
    assert_number(row_named(grown, "functions", "react"), "self_samples", 237 + 26);
}

static void test_save(void)
{
    use_new_folder();

    g_autoptr(JsonObject) diff =
        run_json("$CLI save $MAP -o $TMP/a.gmonscope mpi-before && "
                 "$CLI save $MAP --no-sources -o $TMP/b.gmonscope mpi-after && "
                 "$CLI diff --format json $TMP/a.gmonscope $TMP/b.gmonscope");
    g_autofree char *with = run_text("$CLI annotate $TMP/a.gmonscope");
    g_autofree char *without = run_text("$CLI annotate $TMP/b.gmonscope");
    g_autoptr(JsonObject) part =
        run_json("$CLI save --ranks 5 -o $TMP/a.gmonscope $TMP/a.gmonscope && "
                 "$CLI ranks --format json $TMP/a.gmonscope");

    assert_only_significant(diff, "react");
    assert_matches(with, "root = ");
    assert_lacks(without, "root = ");
    g_assert_cmpuint(count_rows(part, "ranks"), ==, 1);
    assert_number(row_at(part, "ranks", 0), "rank", 5);
}

static void test_graph_filters(void)
{
    static const struct {
        const char *options, *present, *absent;
    } cases[] = {
        {"--focus plan_north", "score_route", "walk_odd"},
        {"--focus score_route --direction callers --depth 1", "plan_south", "\\bmain\\b(?!\\.c)"},
        {"--hide 'plan_*' --hide factorial", "score_route", "plan_north|factorial"},
        {"--hide-subtree walk_even", "plan_north", "walk_odd"},
        {"--nodes 2 --show factorial", "factorial", "walk_odd"},
        {"--cycle walk_odd", "walk_even", "score_route"},
        {"--match walk", "walk_even", "score_route"},
        {"--min-time 50", "plan_north", "plan_south"},
        {"--min-calls 100", "score_route", "plan_south"},
        {"--cluster", "subgraph \"?cluster", "rankdir=\"?LR"},
        {"--cluster library", "routes", "rankdir=\"?LR"},
        {"--left-to-right", "rankdir=\"?LR", "subgraph"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *dot =
            run_text("$CLI graph --format dot -o - %s x86_64-pie", cases[i].options);
        assert_matches(dot, cases[i].present);
        assert_lacks(dot, cases[i].absent);
    }
}

static void test_graph_styles(void)
{
    static const char *const cases[][2] = {
        {"--collapse-clusters", "x86_64-pie"},
        {"--collapse-cycles", "x86_64-pie"},
        {"--merge-templates", "templates-O2"},
        {"--hot-path", "x86_64-pie"},
        {"--sized-boxes", "x86_64-pie"},
        {"--dark", "x86_64-pie"},
        {"--spread", "mpi-before"},
        {"--mean", "mpi-before"},
        {"--baseline mpi-before", "mpi-after"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *plain = run_text("$CLI graph --format dot -o - %s", cases[i][1]);
        g_autofree char *styled =
            run_text("$CLI graph --format dot -o - %s %s", cases[i][0], cases[i][1]);
        g_assert_cmpstr(plain, !=, styled);
    }
}

static void test_graph_warns_of_baseline(void)
{
    g_autoptr(Run) run = run_shell("$CLI graph --format dot -o - --baseline mpi-after mpi-before");

    assert_matches(run->err, "Before: .*process id");
}

static void test_graph_formats(void)
{
    use_new_folder();

    g_autofree char *starts =
        run_text("for end in svg PDF png; do $CLI graph mpi-before -o $TMP/g.$end || exit; done; "
                 "head -c 4 $TMP/g.PDF; head -c 4 $TMP/g.png | tail -c 3; cat $TMP/g.svg");
    assert_matches(starts, "\\A%PDFPNG(.*\n)*<svg");
    assert_matches(starts, ">react</text>");

    g_autofree char *empty = run_text("$CLI graph -o - --match nothing mpi-before");
    assert_matches(empty, ">No function passes the filters\\.</text>");
}

void add_command_tests(void)
{
    g_test_add_func("/cli/ranks/balance", test_ranks);
    g_test_add_func("/cli/ranks/mpi", test_mpi_times);
    g_test_add_func("/cli/ranks/counters", test_counters);
    g_test_add_func("/cli/diff/runs", test_diff);
    g_test_add_func("/cli/diff/ranks", test_diff_of_ranks);
    g_test_add_func("/cli/diff/fail-above", test_fail_above);
    g_test_add_func("/cli/advise", test_advise);
    g_test_add_func("/cli/annotate/source", test_annotate);
    g_test_add_func("/cli/annotate/line-counts", test_line_counts);
    g_test_add_func("/cli/annotate/block-counts", test_block_counts);
    g_test_add_func("/cli/annotate/function-in-file", test_function_in_file);
    g_test_add_func("/cli/stack", test_stack);
    g_test_add_func("/cli/sum", test_sum);
    g_test_add_func("/cli/save", test_save);
    g_test_add_func("/cli/graph/filters", test_graph_filters);
    g_test_add_func("/cli/graph/styles", test_graph_styles);
    g_test_add_func("/cli/graph/baseline", test_graph_warns_of_baseline);
    g_test_add_func("/cli/graph/formats", test_graph_formats);
}
