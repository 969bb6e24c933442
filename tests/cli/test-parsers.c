#include "base/error.h"
#include "cli/run.h"
#include "report/cutoff.h"
#include "report/gprof/symspec.h"
#include "report/options-file.h"

static void assert_words(const char *data, gsize size, const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = gms_options_file_split(data, size, "options", &error);

    g_assert_no_error(error);
    g_autofree char *joined = g_strjoinv("|", words);
    g_assert_cmpstr(joined, ==, expected);
}

static void test_options_file(void)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"--top 3\n\n\t--mean", "--top|3|--mean"},
        {"\xef\xbb\xbf--top 3\r\n--mean\r\n", "--top|3|--mean"},
        {"# it's old\r--top\xc2\xa0"
         "3 # \"three\r--mean",
         "--top|3|--mean"},
        {"a#b 'c d' e\"f 'g\" h\\ i ''", "a#b|c d|ef 'g|h i|"},
        {"\"say \\\"x\\\"\" 'a\\' \\\n next", "say \"x\"|a\\|next"},
        {"--source-map C:\\src\\new=/tmp", "--source-map|C:\\src\\new=/tmp"},
    };
    g_autoptr(GError) error = NULL;

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_words(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    assert_words("\xff\xfe-\0o\0 \0x\0\r\0\n\0", 14, "-o|x");

    g_assert_null(gms_options_file_split("a\r\n'b\nc'", 8, "options", &error));
    assert_matches(error->message, "^options:2: .*quote");
    g_clear_error(&error);
    g_assert_null(gms_options_file_split("a\0b", 3, "options", &error));
    g_assert_error(error, GMS_ERROR, GMS_ERROR_INVALID);

    /* Some versions of ICU take this for EBCDIC. It may be refused, but not read as empty. */
    g_auto(GStrv) words = gms_options_file_split("ifndef NETLINK_TC_H_\n", 21, "options", NULL);
    g_assert_true(!words || g_strv_length(words) == 2);
}

static void test_cutoff(void)
{
    static const char *const refused[] = {"",      ",",   "1,",  ",80", "-1",    "101", "1,0",
                                          "1,2,3", "nan", "1e1", "0x1", "1.2.3", ".",   "1 2"};
    GmsCutoff cutoff = {0};

    g_assert_true(gms_cutoff_parse(&cutoff, "0.5%, 80", NULL));
    g_assert_cmpfloat_with_epsilon(cutoff.least, 0.005, 1e-12);
    g_assert_cmpfloat_with_epsilon(cutoff.cumulative, 0.8, 1e-12);
    for (gsize i = 0; i < G_N_ELEMENTS(refused); i++)
        g_assert_false(gms_cutoff_parse(&cutoff, refused[i], NULL));
}

static void test_symspec(void)
{
    static const struct {
        const char *text, *file, *function;
        guint line;
    } cases[] = {
        {"main", NULL, "main", 0},     {"134", NULL, NULL, 134},
        {"odd:", "odd", NULL, 0},      {":.mul", NULL, ".mul", 0},
        {"a.c:134", "a.c", NULL, 134}, {"a.cc:ns::f", "a.cc", "ns::f", 0},
        {"ns::f", NULL, "ns::f", 0},   {"f.isra.0", "f.isra.0", "f.isra.0", 0},
        {"", NULL, NULL, 0},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GmsSymspec) spec = gms_symspec_new(cases[i].text);
        g_assert_cmpstr(spec->file, ==, cases[i].file);
        g_assert_cmpstr(spec->function, ==, cases[i].function);
        g_assert_cmpuint(spec->line, ==, cases[i].line);
    }
}

void add_parser_tests(void)
{
    g_test_add_func("/cli/parsers/options-file", test_options_file);
    g_test_add_func("/cli/parsers/cutoff", test_cutoff);
    g_test_add_func("/cli/parsers/symspec", test_symspec);
}
