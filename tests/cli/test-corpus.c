#include <math.h>

#include "cli/run.h"

static gboolean has_symbol(JsonObject *function, const char *symbol)
{
    JsonArray *symbols = json_object_get_array_member(function, "symbols");

    for (guint i = 0; i < json_array_get_length(symbols); i++)
        if (g_str_equal(json_array_get_string_element(symbols, i), symbol))
            return TRUE;
    return FALSE;
}

static void check_function(JsonObject *report, JsonObject *expected)
{
    const char *symbol = json_object_get_string_member(expected, "symbol");
    gint64 calls = json_object_get_int_member_with_default(expected, "calls", 0);

    for (guint i = 0; i < count_rows(report, "functions"); i++) {
        JsonObject *function = row_at(report, "functions", i);
        double samples = json_object_get_double_member(function, "self_samples");

        /* expected.json gives a straddling bin to one side, where we share it. */
        if (has_symbol(function, symbol) &&
            fabs(samples - json_object_get_double_member(expected, "samples")) <= 1 &&
            (calls > 0 ? json_object_get_int_member(function, "calls") == calls
                       : json_object_get_null_member(function, "calls")))
            return;
    }
    g_error("no function has the samples and calls of %s", symbol);
}

static void check_hottest_line(JsonObject *report, JsonObject *expected)
{
    JsonObject *line = row_at(report, "lines", 0);
    g_autofree char *place = g_strdup_printf("%s:%d", json_object_get_string_member(line, "file"),
                                             (int)json_object_get_int_member(line, "line"));
    g_autofree char *end = g_strconcat("/", json_object_get_string_member(expected, "at"), NULL);

    g_assert_true(g_str_has_suffix(place, end));
}

static void check_hottest_first(JsonObject *report, const char *list)
{
    for (guint i = 1; i < count_rows(report, list); i++)
        g_assert_cmpfloat(
            json_object_get_double_member(row_at(report, list, i), "self_samples"), <=,
            json_object_get_double_member(row_at(report, list, i - 1), "self_samples"));
}

static void test_case(gconstpointer name)
{
    g_autoptr(JsonObject) expected = run_json("cat %s/expected.json", (const char *)name);
    g_autoptr(JsonObject) report = run_json("$CLI report --format json %s", (const char *)name);
    double samples = json_object_get_double_member(expected, "samples");

    assert_number(report, "schema", 1);
    g_assert_cmpuint(json_node_get_value_type(json_object_get_member(report, "samples")), ==,
                     G_TYPE_INT64);
    assert_number(report, "samples", samples);
    assert_number(report, "seconds", samples / json_object_get_double_member(expected, "rate"));
    g_assert_cmpfloat_with_epsilon(sum_of(report, "functions", "self_samples"), samples, 1e-6);
    g_assert_cmpfloat_with_epsilon(sum_of(report, "lines", "self_samples"), samples, 1e-6);
    check_hottest_first(report, "functions");
    check_hottest_first(report, "lines");
    for (guint i = 0; i < count_rows(expected, "functions"); i++)
        check_function(report, row_at(expected, "functions", i));
    if (count_rows(expected, "lines") > 0)
        check_hottest_line(report, row_at(expected, "lines", 0));
}

void add_corpus_tests(void)
{
    g_autoptr(GDir) corpus = g_dir_open(g_getenv("CORPUS"), 0, NULL);

    for (const char *name; (name = g_dir_read_name(corpus));) {
        g_autofree char *expected =
            g_build_filename(g_getenv("CORPUS"), name, "expected.json", NULL);
        g_autofree char *path = g_strconcat("/cli/corpus/", name, NULL);

        if (g_file_test(expected, G_FILE_TEST_EXISTS))
            g_test_add_data_func(path, g_intern_string(name), test_case);
    }
}
