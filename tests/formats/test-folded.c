#include "base/limits.h"
#include "formats/folded.h"
#include "formats/kind.h"
#include "support/traces.h"

#define CLEAN "main;parse;eval 30\nmain;eval;eval 60\nmain 10\n"

static GmsTrace *read_text(const char *text, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));

    return gms_folded_read(bytes, "a.folded", error);
}

static GmsKind kind_of(const char *text)
{
    return gms_kind_of((const guint8 *)text, strlen(text), strlen(text));
}

static void assert_reads_as(const char *text, const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GmsTrace) trace = read_text(text, &error);

    g_assert_no_error(error);
    g_assert_cmpint(kind_of(text), ==, GMS_KIND_FOLDED);
    g_autofree char *samples = gms_test_describe_samples(trace, 0);
    g_assert_cmpstr(samples, ==, expected);
}

static void test_spellings(void)
{
    assert_reads_as(CLEAN, CLEAN);
    assert_reads_as("\xef\xbb\xbf# perf\r\nmain;parse;eval\t30\r\n\r\n"
                    "main; eval;eval;  60.0 \r\nmain;idle 0\r\nmain 10",
                    CLEAN);
    assert_reads_as("a.out;f(int, char) const;read_[k];g_[i] 2\nworker 1;step 2 3\n",
                    "a.out;f(int, char) const;read;g 2\nworker 1;step 2 3\n");
}

static void test_other_text(void)
{
    g_assert_cmpint(kind_of("1.5;2.5; 3\n2.5;1e-3; 4\n"), ==, GMS_KIND_UNKNOWN);
    g_assert_cmpint(kind_of("steps 100\ncells 2000\n"), ==, GMS_KIND_UNKNOWN);
    g_assert_cmpint(kind_of("int a;\nint b; // or 2\nint c;\n"), ==, GMS_KIND_UNKNOWN);
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {CLEAN "main;eval\nmain 1\n", "a.folded:4: this line does not end in a count"},
        {"main;eval 1.5\n", "a.folded:1: the count “1.5” must"},
        {"main;eval 1.000\n", "a.folded:1: the count “1.000” must"},
        {"main;eval 99999999999999999999\n", "a.folded:1: the counts are too large"},
        {"main;eval 3 4\nmain;parse 5 6\n", "a.folded: each line has two counts"},
        {CLEAN "; 3\n", "a.folded:4: this line has a count but no stack"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_cmpint(kind_of(cases[i][0]), ==, GMS_KIND_FOLDED);
        g_assert_null(read_text(cases[i][0], &error));
        g_assert_true(g_str_has_prefix(error->message, cases[i][1]));
    }
}

static void test_cut_short(void)
{
    g_autoptr(GmsTrace) trace = read_text(CLEAN "main;pa", NULL);
    g_autofree char *samples = gms_test_describe_samples(trace, 0);

    g_assert_true(trace->cut_short);
    g_assert_cmpstr(samples, ==, CLEAN);
}

static void test_deep(void)
{
    g_autoptr(GString) inner = g_string_new(NULL);

    for (guint i = 1; i < GMS_MAX_STACK_DEPTH; i++)
        g_string_append(inner, "walk;");
    g_string_append(inner, "leaf 1\n");

    g_autofree char *text = g_strconcat("main;", inner->str, NULL);
    g_autofree char *expected = g_strconcat("[cut short];", inner->str, NULL);
    assert_reads_as(inner->str, inner->str);
    assert_reads_as(text, expected);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/folded/spellings", test_spellings);
    g_test_add_func("/folded/other-text", test_other_text);
    g_test_add_func("/folded/refusals", test_refusals);
    g_test_add_func("/folded/cut-short", test_cut_short);
    g_test_add_func("/folded/deep", test_deep);
    return g_test_run();
}
