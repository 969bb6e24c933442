#include "report/options-file.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>

#include "base/decode.h"
#include "base/error.h"
#include "base/read-files.h"

#define OPTION "--options"
#define MAX_BYTES (16 << 20)
#define MAX_FILES 64

typedef struct {
    const char *at;
    guint line;
} Scanner;

static gboolean fail_at(GError **error, const char *name, guint line, const char *cause)
{
    g_autofree char *place = g_strdup_printf("%s:%u", name, line);

    return gms_fail(error, GMS_ERROR_USAGE, place, "%s", cause);
}

/* With "\n" line ends. NULL if it is no text. */
static char *normalise(const char *data, gsize size)
{
    g_autoptr(GString) text = gms_decode(data, size);

    /* Only a byte order mark, of at most four bytes, rightly decodes to nothing. */
    if (strlen(text->str) < text->len || (text->len == 0 && size > 4))
        return NULL;

    g_auto(GStrv) lines = g_strsplit(text->str, "\r\n", -1);
    return g_strdelimit(g_strjoinv("\n", lines), "\r", '\n');
}

/* The length of the space at text. Mail and web pages turn spaces into no-break spaces. */
static gsize space_length(const char *text)
{
    if (text[0] == '\xc2' && text[1] == '\xa0')
        return 2;
    if (text[0] == '\\' && text[1] == '\n')
        return 2;
    return g_ascii_isspace(*text) ? 1 : 0;
}

static void skip_to_word(Scanner *scanner)
{
    for (;;) {
        gsize length = *scanner->at == '#' ? strcspn(scanner->at, "\n") : space_length(scanner->at);
        if (length == 0)
            return;
        scanner->at += length;
        if (scanner->at[-1] == '\n')
            scanner->line++;
    }
}

/* NULL if a quote is still open at the end of the line. */
static char *read_word(Scanner *scanner)
{
    GString *word = g_string_new(NULL);
    const char *at = scanner->at;
    char quote = '\0';

    for (; *at && *at != '\n' && (quote || space_length(at) == 0); at++) {
        const char *escaped = quote == '\'' ? "" : quote ? "\"" : "\"' ";
        if (*at == '\\' && at[1] && strchr(escaped, at[1]))
            g_string_append_c(word, *++at);
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            g_string_append_c(word, *at);
    }
    scanner->at = at;
    return g_string_free(word, quote != '\0');
}

GStrv gms_options_file_split(const char *data, gsize size, const char *name, GError **error)
{
    g_autofree char *text = normalise(data, size);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    Scanner scanner = {.at = text, .line = 1};

    if (!text) {
        gms_fail(error, GMS_ERROR_INVALID, name,
                 _("this cannot be read as text; save it as UTF-8 with a byte order mark"));
        return NULL;
    }
    for (skip_to_word(&scanner); *scanner.at; skip_to_word(&scanner)) {
        g_autofree char *word = read_word(&scanner);
        if (!word) {
            fail_at(error, name, scanner.line, _("a quote is not closed on this line"));
            return NULL;
        }
        g_strv_builder_add(words, word);
    }
    return g_strv_builder_end(words);
}

/* Unlike other input, this may be empty or come through a pipe. */
static GStrv read_words(const char *path, GError **error)
{
    FILE *file = fopen(path, "re");

    if (!file) {
        gms_fail_errno(error, path, errno);
        return NULL;
    }
    gms_read_files_add(path, NULL);

    g_autoptr(GString) data = g_string_new(NULL);
    char block[4096];
    for (gsize got; data->len <= MAX_BYTES && (got = fread(block, 1, sizeof block, file)) > 0;)
        g_string_append_len(data, block, got);
    int number = ferror(file) ? errno : 0;
    fclose(file);

    if (number != 0)
        gms_fail_errno(error, path, number);
    else if (data->len > MAX_BYTES)
        gms_fail(error, GMS_ERROR_LIMIT, path, _("a file of options may hold at most %d MiB"),
                 MAX_BYTES >> 20);
    else
        return gms_options_file_split(data->str, data->len, path, error);
    return NULL;
}

/* The next word is the last in pending. */
static void push_words(GPtrArray *pending, const char *const *words)
{
    for (guint i = g_strv_length((GStrv)words); i > 0; i--)
        g_ptr_array_add(pending, g_strdup(words[i - 1]));
}

static char *pop_word(GPtrArray *pending)
{
    return pending->len > 0 ? g_ptr_array_steal_index(pending, pending->len - 1) : NULL;
}

static GStrv expand(const char *const *argv, gboolean with_at, GError **error)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GStrvBuilder) expanded = g_strv_builder_new();
    gboolean only_files = FALSE;
    guint files = 0;

    push_words(pending, argv);
    while (pending->len > 0) {
        g_autofree char *word = pop_word(pending);
        const char *joined = g_str_has_prefix(word, OPTION "=") ? word + strlen(OPTION "=") : NULL;

        if (with_at && word[0] == '@' && g_file_test(word + 1, G_FILE_TEST_EXISTS))
            joined = word + 1;
        only_files = only_files || g_str_equal(word, "--");
        if (only_files || !(joined || g_str_equal(word, OPTION))) {
            g_strv_builder_add(expanded, word);
            continue;
        }

        g_autofree char *path = joined ? g_strdup(joined) : pop_word(pending);
        if (!path || !*path) {
            gms_fail(error, GMS_ERROR_USAGE, OPTION, _("the name of a file is missing"));
            return NULL;
        }
        if (++files > MAX_FILES) {
            gms_fail(error, GMS_ERROR_USAGE, path,
                     ngettext("more than %d file of options was named; does one name itself?",
                              "more than %d files of options were named; does one name itself?",
                              MAX_FILES),
                     MAX_FILES);
            return NULL;
        }
        g_auto(GStrv) words = read_words(path, error);
        if (!words)
            return NULL;
        push_words(pending, (const char *const *)words);
    }
    return g_strv_builder_end(expanded);
}

GStrv gms_options_file_expand(const char *const *argv, GError **error)
{
    return expand(argv, FALSE, error);
}

GStrv gms_options_file_expand_at(const char *const *argv, GError **error)
{
    return expand(argv, TRUE, error);
}

static gboolean refuse_unexpanded(const char *option, const char *value, gpointer data,
                                  GError **error)
{
    return gms_fail(error, GMS_ERROR_USAGE, option, _("this option cannot be used here"));
}

void gms_options_file_add_to_context(GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"options", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, refuse_unexpanded,
         N_("Read more options from a text file"), N_("FILE")},
        G_OPTION_ENTRY_NULL,
    };

    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
}
