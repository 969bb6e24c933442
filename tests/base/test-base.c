#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/decode.h"
#include "base/error.h"
#include "base/file.h"
#include "base/fit.h"
#include "base/key-table.h"
#include "base/output.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "base/text.h"
#include "support/support.h"

static void test_sort(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (guint round = 0; round < 64; round++) {
        guint count = g_rand_int_range(random, 0, 500);
        g_autofree GmsKeyed *items = g_new(GmsKeyed, count + 1);
        guint64 sum = 0;

        for (guint i = 0; i < count; i++) {
            items[i] = (GmsKeyed){(guint64)(g_rand_int(random) >> round % 32) << round, i};
            sum += items[i].key;
        }
        gms_sort_keyed(items, count);
        for (guint i = 0; i < count; i++) {
            sum -= items[i].key;
            g_assert_true(i == 0 || items[i - 1].key < items[i].key ||
                          (items[i - 1].key == items[i].key && items[i - 1].id < items[i].id));
        }
        g_assert_cmpuint(sum, ==, 0);
    }

    const double rising[] = {-1e300, -2, -1e-9, 0, 1e-9, 2, 1e300};
    for (guint i = 1; i < G_N_ELEMENTS(rising); i++)
        g_assert_cmpuint(gms_sort_key_of_double(rising[i - 1]), <,
                         gms_sort_key_of_double(rising[i]));
}

static void test_key_table(void)
{
    g_auto(GmsKeyTable) table = {0};

    for (guint pass = 0; pass < 2; pass++)
        for (guint i = 0; i < 3000; i++)
            g_assert_cmpuint(gms_key_table_add(&table, i / 100, i / 10 % 10, i % 10), ==, i);
}

static void count_visit(guint item, guint worker, gpointer visits)
{
    g_assert_cmpuint(worker, <, gms_parallel_workers());
    ((guint *)visits)[item]++;
}

static void test_parallel(void)
{
    guint visits[1000] = {0};

    gms_parallel_for(G_N_ELEMENTS(visits), count_visit, visits);
    for (guint i = 0; i < G_N_ELEMENTS(visits); i++)
        g_assert_cmpuint(visits[i], ==, 1);
}

static void test_text(void)
{
    g_autofree char *clean = gms_text_clean("a\x1b[2J\xff\n<é>");

    g_assert_cmpstr(clean, ==, "a\uFFFD[2J\uFFFD\uFFFD<é>");
    g_assert_cmpstr(gms_path_tail("C:\\src\\main.c"), ==, "main.c");
    g_assert_cmpint(gms_text_compare_natural("gmon.out.9", "gmon.out.10"), <, 0);
    g_assert_cmpint(gms_text_compare_natural("r010/a", "r9/a"), >, 0);
    g_assert_cmpint(gms_text_compare_natural("r01", "r1"), !=, 0);
}

static void test_numbers(void)
{
    g_assert_cmpstr(gms_format_seconds(4.44).text, ==, "4.44 s");
    g_assert_cmpstr(gms_format_seconds(0.00125).text, ==, "1.25 ms");
    g_assert_cmpstr(gms_format_duration(0.0000925).text, ==, "92.5 µs");
    g_assert_cmpstr(gms_format_percent(444.0 / 877).text, ==, "50.6%");
    g_assert_cmpstr(gms_format_percent(0.0001).text, ==, "<0.1%");
    g_assert_cmpstr(gms_format_count(6048000).text, ==, "6,048,000");
    g_assert_cmpstr(gms_format_brief_count(6048000).text, ==, "6.05 M");
    g_assert_cmpstr(gms_format_plain(0.1 + 0.2, 6).text, ==, "0.3");
    g_assert_cmpstr(gms_format_plain(-1e-9, 6).text, ==, "0");
}

static double count_characters(const char *text, gpointer data)
{
    return g_utf8_strlen(text, -1);
}

static void test_fit_name(void)
{
    static const struct {
        const char *name;
        guint width;
        const char *fitted;
    } cases[] = {
        {"json::detail::lexer<…>::scan_string", 35, "json::detail::lexer<…>::scan_string"},
        {"json::detail::lexer<…>::scan_string", 34, "json::detail::lexer::scan_string"},
        {"json::detail::lexer<…>::scan_string", 29, "…::detail::lexer::scan_string"},
        {"json::detail::lexer<…>::scan_string", 20, "lexer::scan_string"},
        {"json::detail::lexer<…>::scan_string", 14, "scan_string"},
        {"json::detail::lexer<…>::scan_string", 6, "scan_…"},
        {"Eigen::internal::gebp_kernel<…>::operator()", 24, "gebp_kernel::operator()"},
        {"Eigen::internal::gebp_kernel<…>::operator()", 14, "gebp_kernel::…"},
        {"Eigen::internal::dense_assignment_loop<…>::run", 26, "dense_assignment_loop::run"},
        {"Eigen::internal::dense_assignment_loop<…>::run", 18, "dense_assign…::run"},
        {"solve::{lambda#2}::operator()", 20, "solve::{lambda#2}"},
        {"fields::Field<…>::assign<…> (Ratio)", 21, "Field::assign (Ratio)"},
        {"mesh::integrate_stress (a.c)", 16, "integrate… (a.c)"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *fitted =
            gms_fit_name(cases[i].name, cases[i].width, count_characters, NULL);
        g_assert_cmpstr(fitted, ==, cases[i].fitted);
    }
}

static void test_decode(void)
{
    static const char *const cases[][3] = {
        {"UTF-8", "", "--source-dir /home/jürgen/src\n"},
        {"UTF-8", "", "wait(5); // 5 µs\n"},
        {"UTF-8", "\uFEFF", "é"},
        {"UTF-8", "", ""},
        {"UTF-16LE", "\uFEFF", "main;𝛑 12\r\n"},
        {"UTF-16BE", "", "main;solve;relax 12\n"},
        {"ISO-8859-1", "", "C     Die Größe des Gitters wird hier berechnet\n"},
        {"SHIFT_JIS", "", "int n; /* これは格子の大きさを計算するための関数です。 */\n"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *marked = g_strconcat(cases[i][1], cases[i][2], NULL);
        gsize size;
        g_autofree char *saved = g_convert(marked, -1, cases[i][0], "UTF-8", NULL, &size, NULL);
        g_autoptr(GString) text = gms_decode(saved, size);

        g_assert_cmpstr(text->str, ==, cases[i][2]);
        g_assert_cmpint(gms_is_text(saved, size), ==, size > 0);
    }
    g_assert_false(gms_is_text((char[512]){"gmon.out.3"}, 512));
}

static void test_output(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *path = gms_test_write(folder, "out", "old", -1);
    GmsOutput *abandoned = gms_output_open(path, NULL);
    g_autoptr(GError) error = NULL;

    fputs("half", gms_output_get_stream(abandoned));
    gms_output_free(abandoned);
    g_autofree char *kept = gms_test_run(folder, "cat out; ls -A");
    g_assert_cmpstr(kept, ==, "oldout\n");

    g_assert_true(gms_output_write_all(path, "new", 3, NULL));
    g_autofree char *replaced = gms_test_run(folder, "cat out; ls -A");
    g_assert_cmpstr(replaced, ==, "newout\n");

    g_assert_false(gms_output_write_all("/dev/full", "x", 1, &error));
    g_assert_true(g_str_has_prefix(error->message, "/dev/full: "));
}

static void test_output_through_links(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *link = g_build_filename(folder, "latest", NULL);
    g_autofree char *loop = g_build_filename(folder, "loop", NULL);

    g_free(gms_test_run(
        folder, "mkdir a && ln -s a/next latest && ln -s ../new a/next && ln -s loop loop"));
    g_assert_true(gms_output_write_all(link, "text", 4, NULL));
    g_assert_false(gms_output_write_all(loop, "text", 4, NULL));
    g_autofree char *left = gms_test_run(folder, "readlink latest a/next loop; cat new");
    g_assert_cmpstr(left, ==, "a/next\n../new\nloop\ntext");
}

static void test_output_spares_what_was_read(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *path = gms_test_write(folder, "source", "old", -1);
    g_autofree char *other_name = g_build_filename(folder, "hard", NULL);
    g_autoptr(GmsOutput) begun = gms_output_open(path, NULL);

    g_bytes_unref(gms_file_read(path, 3, NULL));
    g_assert_false(gms_output_commit(begun, NULL));
    g_free(gms_test_run(folder, "ln source hard"));
    g_assert_null(gms_output_open(other_name, NULL));
    g_autofree char *kept = gms_test_run(folder, "cat source");
    g_assert_cmpstr(kept, ==, "old");
}

/* A child process starts an output, and is then ended by a signal or by losing a mapped file. */
static void test_output_at_an_early_end(gconstpointer number)
{
    if (g_test_subprocess()) {
        g_assert_cmpint(chdir(g_getenv("FOLDER")), ==, 0);
        signal(SIGINT, SIG_DFL);
        g_autoptr(GBytes) mapped = gms_file_map("input", 100, NULL);
        g_autoptr(GmsOutput) output = gms_output_open("out", NULL);
        fputs("half", gms_output_get_stream(output));
        raise(GPOINTER_TO_INT(number));
        g_assert_cmpint(truncate("input", 0), ==, 0);
        putchar(*(const char *)g_bytes_get_data(mapped, NULL));
        return;
    }

    g_autofree char *folder = gms_test_make_folder();
    g_free(gms_test_run(folder, "echo bytes >input; echo old >out"));
    g_setenv("FOLDER", folder, TRUE);
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr(number ? "" : "*: input: the file was cut short*");
    g_autofree char *left = gms_test_run(folder, "cat out; ls -A");
    g_assert_cmpstr(left, ==, "old\ninput\nout\n");
}

static void test_file_refusals(void)
{
    const struct {
        const char *name;
        int code;
    } cases[] = {{"missing", GMS_ERROR_IO},
                 {"empty", GMS_ERROR_INVALID},
                 {"pipe", GMS_ERROR_INVALID},
                 {".", GMS_ERROR_INVALID},
                 {"large", GMS_ERROR_LIMIT}};
    g_autofree char *folder = gms_test_make_folder();

    g_free(gms_test_run(folder, "touch empty && mkfifo pipe && echo 12345 >large"));
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_build_filename(folder, cases[i].name, NULL);
        g_autoptr(GError) error = NULL;

        g_assert_null(gms_file_read(path, 4, &error));
        g_assert_error(error, GMS_ERROR, cases[i].code);
        g_assert_true(g_str_has_prefix(error->message, path));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/base/sort", test_sort);
    g_test_add_func("/base/key-table", test_key_table);
    g_test_add_func("/base/parallel", test_parallel);
    g_test_add_func("/base/text", test_text);
    g_test_add_func("/base/numbers", test_numbers);
    g_test_add_func("/base/fit-name", test_fit_name);
    g_test_add_func("/base/decode", test_decode);
    g_test_add_func("/base/output", test_output);
    g_test_add_func("/base/output-through-links", test_output_through_links);
    g_test_add_func("/base/output-spares-what-was-read", test_output_spares_what_was_read);
    g_test_add_data_func("/base/early-end/interrupt", GINT_TO_POINTER(SIGINT),
                         test_output_at_an_early_end);
    g_test_add_data_func("/base/early-end/terminate", GINT_TO_POINTER(SIGTERM),
                         test_output_at_an_early_end);
    g_test_add_data_func("/base/early-end/truncated-input", NULL, test_output_at_an_early_end);
    g_test_add_func("/base/file-refusals", test_file_refusals);
    return g_test_run();
}
