/* --my-code, and loops. */
#include "cli/run.h"

enum { MAIN, LOAD, SOLVE, SORT, SWAP, COMPARE, ORPHAN };

/* load and solve use a library's sort, which calls its own swap and the program's compare. Rank 0
 * sorts once in load and three times in solve, and rank 1 only in load. */
static char *write_job(void)
{
    g_autoptr(GmsTestJob) job = gms_test_job_new(
        (const char *[]){"main", "load", "solve", "__sort", "__swap", "compare", "__orphan", NULL});

    for (guint rank = 0; rank < 2; rank++) {
        gms_test_job_call(job, rank, MAIN, LOAD, 1);
        gms_test_job_call(job, rank, LOAD, SORT, rank == 0 ? 1 : 4);
        gms_test_job_call(job, rank, SORT, SWAP, 100);
        gms_test_job_call(job, rank, SORT, COMPARE, 400);
        gms_test_job_sample(job, rank, SORT, 100);
        gms_test_job_sample(job, rank, SWAP, 300);
        gms_test_job_sample(job, rank, COMPARE, 50);
        gms_test_job_sample(job, rank, ORPHAN, 10);
    }
    gms_test_job_call(job, 0, MAIN, SOLVE, 1);
    gms_test_job_call(job, 0, SOLVE, SORT, 3);
    return gms_test_job_write(job);
}

static void test_shares_by_calls(void)
{
    g_autofree char *folder = write_job();
    g_autoptr(JsonObject) both = run_json("$CLI report --format json --my-code '%s'", folder);
    g_autoptr(JsonObject) one =
        run_json("$CLI report --format json --my-code --ranks 1 '%s'", folder);
    g_autoptr(JsonObject) ranks = run_json("$CLI ranks --format json --my-code '%s'", folder);

    assert_string(both, "code", "own");
    g_assert_cmpuint(count_rows(both, "functions"), ==, 5);
    assert_number(row_named(both, "functions", "load"), "self_seconds", 5);
    assert_number(row_named(both, "functions", "solve"), "self_seconds", 3);
    assert_number(row_named(both, "functions", "__orphan"), "self_seconds", 0.2);
    assert_number(row_named(both, "functions", "compare"), "calls", 800);
    g_assert_cmpfloat_with_epsilon(sum_of(both, "functions", "self_samples"), 920, 1e-6);
    /* The calls do not prove that solve took any time. */
    assert_number(row_named(both, "functions", "solve"), "total_min_seconds", 0);

    assert_number(row_named(one, "functions", "load"), "self_seconds", 4);
    assert_number(row_named(ranks, "functions", "load"), "min_seconds", 1);
    assert_number(row_named(ranks, "functions", "load"), "max_seconds", 4);
}

static void assert_self_range(JsonObject *row, double min, double max)
{
    assert_number(row, "self_min_seconds", min);
    assert_number(row, "self_max_seconds", max);
}

/* The sort took 8 s in all, and any part of that may belong to either of its callers. */
static void test_ranges_of_self_time(void)
{
    g_autofree char *folder = write_job();
    g_autoptr(JsonObject) both = run_json("$CLI report --format json --my-code '%s'", folder);
    g_autoptr(JsonObject) one =
        run_json("$CLI report --format json --my-code --ranks 1 '%s'", folder);
    g_autoptr(JsonObject) all = run_json("$CLI report --format json '%s'", folder);
    g_autoptr(JsonObject) annotated =
        run_json("$CLI annotate --format json --my-code --function load '%s'", folder);
    g_autofree char *text = run_text("$CLI annotate --my-code --function load '%s'", folder);
    g_autofree char *advice = run_text("$CLI advise --my-code '%s' | tr -s ' \\n' ' '", folder);
    g_autofree char *sure = run_text("$CLI advise --my-code --ranks 1 '%s'", folder);

    assert_self_range(row_named(both, "functions", "load"), 0, 8);
    assert_self_range(row_named(both, "functions", "solve"), 0, 8);
    assert_self_range(row_named(both, "functions", "compare"), 1, 1);
    assert_self_range(row_named(one, "functions", "load"), 4, 4);
    assert_self_range(row_named(all, "functions", "__swap"), 6, 6);
    assert_self_range(row_at(row_at(annotated, "functions", 0), "lines", 0), 0, 8);
    assert_matches(text, "0–87% .* 0–8.00 s +no line");
    assert_matches(advice, "load takes 0–87% .* between 0.00 s and 8.00 s");
    assert_matches(sure, "load takes 87.0%");
    assert_lacks(sure, "guess");
}

/* Only in rank 0 does the sort have two callers. */
static void test_guesses_in_a_comparison(void)
{
    g_autofree char *folder = write_job();
    const char *command = "$CLI diff --my-code --against-others --ranks 0";
    g_autoptr(JsonObject) diff = run_json("%s --format json '%s'", command, folder);
    g_autofree char *text = run_text("%s '%s'", command, folder);

    g_assert_true(json_object_get_boolean_member(row_named(diff, "functions", "load"), "guessed"));
    g_assert_false(
        json_object_get_boolean_member(row_named(diff, "functions", "compare"), "guessed"));
    assert_matches(text, "≈4.00 s +≈1.00 s +≈−3.00 s .* load$");
    assert_matches(text, "^ +0.50 s +0.50 s .* compare$");
}

/* Both lines call the library's one function, so either may have all of its time. */
static void test_ranges_of_lines(void)
{
    const char *folder = use_new_folder();

    g_free(gms_test_write(folder, "p.c",
                          "/* The test knows these lines by number. */\n"
                          "void __spin(int), __alone(void);\n"
                          "int main(void) {\n"
                          "    __spin(1);\n"
                          "    __spin(0);\n"
                          "    __alone();\n"
                          "}\n",
                          -1));
    g_free(gms_test_write(folder, "library.c",
                          "#include <time.h>\n"
                          "#define SPIN for (clock_t t = clock(); clock() - t < 500000;) for "
                          "(volatile int i = 0; i < 999999; i++)\n"
                          "void __spin(int busy) { if (busy) SPIN; }\n"
                          "void __alone(void) { SPIN; }\n",
                          -1));
    g_free(run_text("cd $TMP && gcc -g -pg p.c library.c -o p && ./p"));
    g_autoptr(JsonObject) all = run_json("$CLI report --format json $TMP");
    g_autoptr(JsonObject) own =
        run_json("$CLI report --format json --library-code $TMP/library.c $TMP");
    double spin =
        json_object_get_double_member(row_named(all, "functions", "__spin"), "self_seconds");
    double alone =
        json_object_get_double_member(row_named(all, "functions", "__alone"), "self_seconds");

    g_assert_cmpuint(count_rows(own, "lines"), >=, 3);
    for (guint i = 0; i < count_rows(own, "lines"); i++) {
        JsonObject *row = row_at(own, "lines", i);
        gint64 line = json_object_get_int_member(row, "line");

        if (line == 4 || line == 5)
            assert_self_range(row, 0, spin);
        else if (line == 6)
            assert_self_range(row, alone, alone);
    }
    assert_self_range(row_named(own, "functions", "main"), spin + alone, spin + alone);

    g_autofree char *advice =
        run_text("$CLI advise --width 999 --library-code $TMP/library.c $TMP");
    assert_matches(advice, "costliest library call is __alone\\.");
    assert_lacks(advice, "avoid divisions");
}

static void test_stacks(void)
{
    g_free(gms_test_write(use_new_folder(), "a.folded",
                          "__start;main;load;std::sort;std::swap 10\n"
                          "__start;main;solve;std::sort;std::swap 70\n"
                          "__start;main;solve;std::sort;compare 15\n"
                          "__start;__exit 5\n",
                          -1));
    g_autoptr(JsonObject) got = run_json("$CLI report --format json --my-code $TMP/a.folded");

    g_assert_cmpuint(count_rows(got, "functions"), ==, 6);
    assert_number(row_named(got, "functions", "load"), "self_samples", 10);
    assert_number(row_named(got, "functions", "solve"), "self_samples", 70);
    assert_number(row_named(got, "functions", "solve"), "total_seconds", 85);
    assert_number(row_named(got, "functions", "__exit"), "self_samples", 5);
    assert_string(row_at(got, "paths", 1), "path", "main → solve → compare");
}

static double share_of_line(JsonObject *document, guint line)
{
    for (guint i = 0; i < count_rows(document, "lines"); i++) {
        JsonObject *row = row_at(document, "lines", i);

        if (g_str_has_suffix(json_object_get_string_member(row, "file"), "records.cpp") &&
            json_object_get_int_member(row, "line") == line)
            return json_object_get_double_member(row, "self_percent");
    }
    return 0;
}

static void test_real_run(void)
{
    use_new_folder();
    g_free(run_text(
        "P=$PWD/../programs && cd $TMP && g++ -O2 -g -pg $P/records.cpp -o p && ./p 4000000"));
    g_autoptr(JsonObject) all = run_json("$CLI report --format json $TMP");
    g_autoptr(JsonObject) own = run_json("$CLI report --format json --my-code $TMP");
    g_autoptr(JsonObject) moved =
        run_json("$CLI report --format json --own-code /usr/include $TMP");
    g_autofree char *loops = run_text("$CLI report --my-code --section loops --top 0 $TMP");

    g_assert_cmpfloat(share_of_line(all, 33), <, 5);
    g_assert_cmpfloat(share_of_line(own, 33), >, 10);
    g_assert_cmpfloat(share_of_line(own, 27), >, 10);
    g_assert_cmpfloat(share_of_line(moved, 33), <, 5);
    assert_number(own, "samples", sum_of(own, "lines", "self_samples"));
    assert_matches(loops, "records.cpp:40–41 +2 +smooth +scalar");
    assert_matches(loops, "records.cpp:26–27 +1 +count_bins");
    assert_lacks(loops, "\\.h:");
}

/* The ELF header has its machine at byte 18, and 43 is SPARC V9. */
static void test_loops_of_unknown_machine(void)
{
    use_new_folder();

    g_autofree char *text =
        run_text("cd $TMP && cp $CORPUS/x86_64-pie/routes $CORPUS/x86_64-pie/gmon.out . && "
                 "chmod u+w routes && printf '\\053' | dd of=routes bs=1 seek=18 conv=notrunc && "
                 "$CLI report --force --section loops routes gmon.out 2>&1");
    assert_matches(text, "this SPARC 64 code cannot be decoded");
}

void add_own_code_tests(void)
{
    g_test_add_func("/own-code/shares-by-calls", test_shares_by_calls);
    g_test_add_func("/own-code/ranges-of-self-time", test_ranges_of_self_time);
    g_test_add_func("/own-code/guesses-in-a-comparison", test_guesses_in_a_comparison);
    g_test_add_func("/own-code/ranges-of-lines", test_ranges_of_lines);
    g_test_add_func("/own-code/stacks", test_stacks);
    g_test_add_func("/own-code/real-run", test_real_run);
    g_test_add_func("/own-code/loops-of-unknown-machine", test_loops_of_unknown_machine);
}
