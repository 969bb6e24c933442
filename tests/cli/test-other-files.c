/* The options that say where the other files of a run are, and the progress while they are read. */

#include "cli/run.h"

static void test_debug_dir(void)
{
    use_new_folder();

    g_autoptr(JsonObject) without =
        run_json("mkdir $TMP/run $TMP/far && cd x86_64-debuglink && cp routes gmon.out $TMP/run && "
                 "cp routes.debug $TMP/far && $CLI report --format json $TMP/run");
    g_autoptr(JsonObject) with =
        run_json("$CLI report --format json --debug-dir $TMP/far $TMP/run");

    assert_string(row_at(without, "lines", 0), "file", "??");
    assert_string(row_at(with, "lines", 0), "file", "/build/src/routes/score.c");
    assert_number(row_at(with, "lines", 0), "line", 8);
}

/* relay calls spin, which is in the library, three times. */
static void test_module_dir(void)
{
    const char *files = "$TMP/run/relay $TMP/run/gmon.out $TMP/run/libspin.so.profile";

    use_new_folder();
    g_free(
        run_text("src=$CORPUS/../model/programs && mkdir $TMP/run $TMP/far && cd $TMP/run && "
                 "gcc -g -shared -fPIC -Wl,-soname,libspin.so -o ../far/libspin.so $src/spin.c && "
                 "gcc -g -pg -o relay $src/relay.c ../far/libspin.so && "
                 "gcc -o plain $src/relay.c ../far/libspin.so -Wl,-z,lazy && "
                 "export LD_LIBRARY_PATH=../far && ./relay && "
                 "LD_PROFILE=libspin.so LD_PROFILE_OUTPUT=. ./plain 30"));

    g_autofree char *without = run_text("$CLI report %s 2>&1", files);
    g_autoptr(JsonObject) with =
        run_json("$CLI report --format json --module-dir $TMP/far %s", files);
    g_autofree char *all = run_text("$CLI graph --format dot -o - --module-dir $TMP/far %s", files);
    g_autofree char *own =
        run_text("$CLI graph --format dot -o - --module-dir $TMP/far --hide-libraries %s", files);

    assert_matches(without, "libspin\\.so.*--module-dir");
    assert_string(row_named(with, "functions", "spin"), "module", "libspin.so");
    assert_number(row_named(with, "functions", "spin"), "calls", 3);
    assert_matches(all, "label=\"spin\\b");
    assert_lacks(own, "spin");
    assert_matches(own, "label=\"leaf\\b");
}

/* Leaves a run in $TMP whose line 3 ran 42 times, and a gcov that takes its time. */
static void make_counted_run(void)
{
    const char *folder = use_new_folder();

    g_free(gms_test_write(
        folder, "count.c",
        "static int twice(int n)\n{\n    return 2 * n;\n}\n"
        "int main(void)\n{\n    for (int i = 0; i < 42; i++)\n        twice(i);\n}\n",
        -1));
    g_free(gms_test_write(folder, "slow-gcov", "#!/bin/sh\nsleep 0.5\nexec gcov \"$@\"\n", -1));
    g_free(run_text("cd $TMP && chmod +x slow-gcov && gcc -g -pg --coverage -o count count.c && "
                    "./count"));
}

static void test_gcov(void)
{
    make_counted_run();

    g_autofree char *text =
        run_text("cd $TMP && $CLI annotate --function twice --gcov ./slow-gcov .");
    assert_matches(text, "^ +42 +3 +return 2 \\* n;$");
    run_failing("cd $TMP && $CLI annotate --gcov ./absent count gmon.out *.gc??", 1,
                "\\./absent was not found");
}

static void test_gcov_instances(void)
{
    static const char *const forms[] = {"true", "gcov *.gcda", "gcov -m *.gcda", "gcov -j *.gcda"};

    g_free(gms_test_write(use_new_folder(), "p.cc",
                          "volatile long sum;\ntemplate <class T> void spin(T n) {\n"
                          "    for (T i = 0; i < n; i++)\n        sum = sum + i;\n}\n"
                          "int main() { spin<int>(30); spin<long>(12); }\n",
                          -1));
    g_free(run_text("cd $TMP && g++ -g -pg --coverage -o p p.cc && ./p"));
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *text =
            run_text("cd $TMP && rm -f *.gcov && %s >log && $CLI annotate --context all "
                     "--function 'void spin<long>(long)' p gmon.out %s",
                     forms[i], i == 0 ? "*.gcda" : "*.gcov*");
        assert_matches(text, "^ +12 +4 +sum = ");
    }
}

static void test_progress(void)
{
    const char *report = "cd $TMP && $CLI report --section functions --gcov ./slow-gcov .";

    make_counted_run();

    g_autofree char *shown = run_on_terminal("%s", report);
    g_autofree char *quiet = run_on_terminal("%s --quiet", report);
    g_autofree char *logged = run_text("%s 2>&1", report);

    /* The line is wiped before the report starts, and stays away. */
    assert_matches(shown, "\\d% \\w[^\r\n]*\r\\x1b\\[K(\\x1b\\[1m)?count");
    assert_lacks(shown, "sampled(.*\n)*.*\\x1b\\[K");
    assert_lacks(quiet, "\\x1b\\[K");
    assert_lacks(logged, "[\r\\x1b]");
}

void add_other_file_tests(void)
{
    g_test_add_func("/cli/other-files/debug-dir", test_debug_dir);
    g_test_add_func("/cli/other-files/module-dir", test_module_dir);
    g_test_add_func("/cli/other-files/gcov", test_gcov);
    g_test_add_func("/cli/other-files/gcov-instances", test_gcov_instances);
    g_test_add_func("/cli/other-files/progress", test_progress);
}
