#include "job-tests.h"
#include "load/load.h"
#include "model/job/executions.h"
#include "support/profiles.h"
#include "support/support.h"

enum { NO_CODE = -1 };

/* Two sources are called util.c, and only one of them is built with --coverage. Each run calls
 * twice() 7 times from main.c and 3 times from a/util.c. */
static char *make_covered_job(void)
{
    char *folder = gms_test_make_folder();

    g_free(
        gms_test_write(folder, "twice.h", "static int twice(int n) {\n  return 2 * n;\n}\n", -1));
    g_free(gms_test_write(folder, "a/util.c",
                          "#include \"../twice.h\"\n"
                          "int first(void) {\n"
                          "  return twice(twice(twice(0)));\n"
                          "}\n",
                          -1));
    g_free(gms_test_write(folder, "b/util.c", "\nint second(void) {\n  return 0;\n}\n", -1));
    g_free(gms_test_write(folder, "main.c",
                          "#include \"twice.h\"\n"
                          "int first(void), second(void), sum;\n"
                          "int main(int argc, char **argv) {\n"
                          "  for (int i = 0; i < 7; i++)\n"
                          "    sum += twice(i);\n"
                          "  /* no code */\n"
                          "  if (argc > 1)\n"
                          "    return 1;\n"
                          "  return first() + second();\n"
                          "}\n",
                          -1));
    g_free(gms_test_run(folder, "gcc -g -pg --coverage -c main.c a/util.c && "
                                "gcc -g -pg -c b/util.c -o b.o && "
                                "gcc -pg --coverage *.o -o program && rm *.o && ./program"));
    return folder;
}

static gint64 count_at(const GmsProfile *profile, const char *function, guint32 line)
{
    GmsPlace place = gms_profile_function_place(profile, gms_test_function(profile, function));
    const GmsLineCount *count = gms_job_find_count(profile->job, (GmsPlace){place.file, line});

    return count ? (gint64)count->executions : NO_CODE;
}

static void assert_counts(const char *folder, const char *names, gint64 n_runs)
{
    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, names, NULL, NULL);

    g_assert_cmpuint(profile->notices->len, ==, 0);
    g_assert_cmpint(count_at(profile, "main", 5), ==, 7 * n_runs);
    g_assert_cmpint(count_at(profile, "main", 6), ==, NO_CODE);
    g_assert_cmpint(count_at(profile, "main", 8), ==, 0);
    g_assert_cmpint(count_at(profile, "twice", 2), ==, 10 * n_runs);
    g_assert_cmpint(count_at(profile, "first", 3), ==, n_runs);
    g_assert_cmpint(count_at(profile, "second", 3), ==, NO_CODE);
}

static void test_every_form(void)
{
    g_autofree char *folder = make_covered_job();
    g_autofree char *before = gms_test_run(folder, "ls -AR");

    assert_counts(folder, ".", 1);
    assert_counts(folder, "program gmon.out main.gcda util.gcno", 1);
    g_autofree char *after = gms_test_run(folder, "ls -AR");
    g_assert_cmpstr(after, ==, before);

    g_free(gms_test_run(folder, "gcov -j *.gcda && mkdir text && gcov -l main.gcda && "
                                "gcov -l util.gcda && cp *.gcov text"));
    assert_counts(folder, "program gmon.out main.gcov.json.gz util.gcov.json.gz", 1);
    assert_counts(folder, "program gmon.out text", 1);

    /* The reports are now out of date, and must not be added to the data either. */
    g_free(gms_test_run(folder, "rm -r text && ./program"));
    assert_counts(folder, ".", 2);
}

static void test_data_for_each_rank(void)
{
    g_autofree char *folder = make_covered_job();

    g_free(gms_test_run(folder, "mkdir one two saved && cp *.gcda one && mv *.gcda two"));
    assert_counts(folder, "program gmon.out main.gcno util.gcno one two", 2);

    g_autoptr(GmsProfile) profile =
        gms_test_load_in(folder, "program gmon.out main.gcno util.gcno one two", NULL, NULL);
    g_autofree char *saved = g_build_filename(folder, "saved", NULL);
    for (guint i = 0; i < profile->job->gcov_outputs->len; i++) {
        const GmsGcovOutput *output = profile->job->gcov_outputs->pdata[i];
        g_free(gms_test_write(saved, output->name, g_bytes_get_data(output->json, NULL),
                              (gssize)g_bytes_get_size(output->json)));
    }
    assert_counts(folder, "program gmon.out saved", 2);
}

static void assert_refused(const char *folder, const char *tool, const char *text)
{
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GError) error = NULL;

    options->gcov_tool = g_strdup(tool);
    g_assert_null(gms_test_load_in(folder, "program gmon.out main.gcda", options, &error));
    g_test_message("%s", error->message);
    g_assert_nonnull(strstr(error->message, "main.gcda: "));
    g_assert_nonnull(strstr(error->message, text));
}

static void test_failures(void)
{
    g_autofree char *folder = make_covered_job();

    assert_refused(folder, "no-such-gcov; true", "was not found");
    assert_refused(folder, "false", "gave no reason");
    g_free(gms_test_run(folder, "head -c 70 main.gcda > cut && mv cut main.gcda"));
    assert_refused(folder, NULL, "cut short");
    g_free(gms_test_run(folder,
                        "cp main.gcda old && gcc --coverage -O1 -c main.c && mv old main.gcda"));
    assert_refused(folder, NULL, "another compilation");
    g_free(gms_test_run(folder, "rm main.gcno"));
    assert_refused(folder, NULL, "was not given");
}

typedef struct {
    GCancellable *cancellable;
    const char *sign;
} Watch;

static gpointer cancel_once_started(gpointer data)
{
    const Watch *watch = data;

    while (!g_file_test(watch->sign, G_FILE_TEST_EXISTS))
        g_usleep(G_USEC_PER_SEC / 100);
    g_cancellable_cancel(watch->cancellable);
    return NULL;
}

static void test_cancel(void)
{
    g_autofree char *folder = make_covered_job();
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;

    options->gcov_tool =
        gms_test_write(folder, "stuck", "#!/bin/sh\n: > \"$0.runs\"\nexec sleep 999\n", -1);
    g_free(gms_test_run(folder, "chmod +x stuck"));
    g_autofree char *sign = g_strconcat(options->gcov_tool, ".runs", NULL);
    Watch watch = {cancellable, sign};
    GThread *thread = g_thread_new("watch", cancel_once_started, &watch);

    g_assert_null(gms_profile_load((const char *[]){folder, NULL}, options,
                                   &(GmsProgress){.cancellable = cancellable}, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_thread_join(thread);
}

/* Both instances run line 4, but nearly all of its time is the first one's. */
static void test_hottest_instance(void)
{
    g_autofree char *folder = gms_test_make_folder();

    g_free(gms_test_write(folder, "p.cc",
                          "volatile long sum;\ntemplate <class T> void spin(T n) {\n"
                          "    for (T i = 0; i < n; i++)\n        sum = sum / 3 + i;\n}\n"
                          "int main() { spin<int>(100000000); spin<long>(12); }\n",
                          -1));
    g_free(gms_test_run(folder, "g++ -g -pg --coverage -o p p.cc && ./p && gcov *.gcda"));

    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, "p gmon.out p.cc.gcov", NULL, NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);
    g_autoptr(GmsLines) lines = gms_lines_new(tally, NULL);
    GmsPlace place = {lines->files[0].file, 4};
    GmsExecutions executions = gms_executions_of_hottest(tally, NULL, lines, place);

    g_assert_cmpuint(gms_job_find_count(profile->job, place)->executions, ==, 100000012);
    g_assert_true(executions.is_of_instance);
    g_assert_cmpfloat(executions.count, ==, 100000000);
}

void add_line_count_tests(void)
{
    g_test_add_func("/counts/hottest-instance", test_hottest_instance);
    g_test_add_func("/counts/every-form", test_every_form);
    g_test_add_func("/counts/data-for-each-rank", test_data_for_each_rank);
    g_test_add_func("/counts/failures", test_failures);
    g_test_add_func("/counts/cancel", test_cancel);
}
