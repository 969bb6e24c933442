#include "fuzz/fuzz.h"
#include "report/cutoff.h"
#include "report/gprof/symspec.h"
#include "report/options-file.h"
#include "report/terminal.h"

static void check_cutoff(const char *word)
{
    g_autoptr(GError) error = NULL;
    GmsCutoff cutoff = {0};

    if (gms_cutoff_parse(&cutoff, word, &error))
        g_assert_true(cutoff.least >= 0 && cutoff.least <= 1 && cutoff.cumulative <= 1);
    else
        g_assert_true(g_utf8_validate(error->message, -1, NULL));
}

static void check_symspec(const char *word)
{
    g_autoptr(GmsSymspec) spec = gms_symspec_new(word);

    g_assert_true(!spec->file || g_str_has_prefix(word, spec->file));
    g_assert_true(!spec->function || g_str_has_suffix(word, spec->function));
}

static void check_fitting(const char *word, gsize variant)
{
    const GmsTerminal terminal = {.unicode = variant & 1};
    guint width = 3 + variant % 11;
    g_autofree char *prepared = gms_terminal_prepare(&terminal, word);
    g_autofree char *fitted = gms_terminal_shorten(&terminal, prepared, width, variant & 2);

    g_assert_true(g_utf8_validate(fitted, -1, NULL));
    g_assert_cmpuint(gms_terminal_measure(fitted), <=, width);
}

/* The input is a file of options, and each of its words a value. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = gms_options_file_split((const char *)data, size, "options", &error);

    g_assert_true((words == NULL) == (error != NULL));
    for (char **word = words; word && *word; word++) {
        check_cutoff(*word);
        check_symspec(*word);
        check_fitting(*word, size);
    }
    return 0;
}
