#include "cli/run.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

static char *folder;

void run_free(Run *run)
{
    g_free(run->out);
    g_free(run->err);
    g_free(run);
}

static Run *G_GNUC_PRINTF(1, 0) run_formatted(const char *format, va_list arguments)
{
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    const char *argv[] = {"/bin/sh", "-c", command, NULL};
    g_autoptr(GError) error = NULL;
    Run *run = g_new0(Run, 1);
    int status = 0;

    g_test_message("%s", command);
    g_spawn_sync(g_getenv("CORPUS"), (char **)argv, NULL, 0, NULL, NULL, &run->out, &run->err,
                 &status, &error);
    g_assert_no_error(error);
    run->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return run;
}

Run *run_shell(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    Run *run = run_formatted(format, arguments);
    va_end(arguments);
    return run;
}

static char *take_result(Run *run)
{
    char *out = g_steal_pointer(&run->out);

    if (run->status != 0)
        g_error("exit status %d: %s", run->status, run->err);
    run_free(run);
    return out;
}

char *run_text(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    Run *run = run_formatted(format, arguments);
    va_end(arguments);
    return take_result(run);
}

JsonObject *run_json(const char *format, ...)
{
    g_autoptr(GError) error = NULL;
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = take_result(run_formatted(format, arguments));
    va_end(arguments);

    g_autoptr(JsonNode) root = json_from_string(text, &error);
    g_assert_no_error(error);
    g_assert_nonnull(root);
    return json_node_dup_object(root);
}

char *run_on_terminal(const char *format, ...)
{
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    GString *text = g_string_new(NULL);
    char block[1024];
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_assert_no_errno(master);
    g_assert_no_errno(unlockpt(master));
    g_assert_no_errno(ioctl(master, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 80}));
    g_free(run_text("{ %s; } >%s 2>&1", command, ptsname(master)));
    for (gssize got; (got = read(master, block, sizeof block)) > 0;)
        g_string_append_len(text, block, got);
    close(master);
    return g_string_free(text, FALSE);
}

void run_failing(const char *command, int status, const char *part)
{
    g_autoptr(Run) run = run_shell("%s", command);

    assert_matches(run->err, part);
    g_assert_cmpint(run->status, ==, status);
    g_assert_cmpstr(run->out, ==, "");
}

const char *use_new_folder(void)
{
    g_free(folder);
    folder = gms_test_make_folder();
    g_setenv("TMP", folder, TRUE);
    return folder;
}

guint count_rows(JsonObject *document, const char *list)
{
    return json_array_get_length(json_object_get_array_member(document, list));
}

JsonObject *row_at(JsonObject *document, const char *list, guint index)
{
    return json_array_get_object_element(json_object_get_array_member(document, list), index);
}

JsonObject *row_named(JsonObject *document, const char *list, const char *name)
{
    for (guint i = 0; i < count_rows(document, list); i++)
        if (g_str_equal(json_object_get_string_member(row_at(document, list, i), "name"), name))
            return row_at(document, list, i);
    g_error("no row of %s is named %s", list, name);
}

double sum_of(JsonObject *document, const char *list, const char *field)
{
    double sum = 0;

    for (guint i = 0; i < count_rows(document, list); i++)
        sum += json_object_get_double_member(row_at(document, list, i), field);
    return sum;
}

static gboolean matches(const char *text, const char *pattern)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, &error);

    g_assert_no_error(error);
    return g_regex_match(regex, text, 0, NULL);
}

void assert_matches(const char *text, const char *pattern)
{
    if (!matches(text, pattern))
        g_error("/%s/ is not in:\n%s", pattern, text);
}

void assert_lacks(const char *text, const char *pattern)
{
    if (matches(text, pattern))
        g_error("/%s/ is in:\n%s", pattern, text);
}

void set_up_shell(void)
{
    g_autofree char *program =
        g_canonicalize_filename("../src/cli/gmonscope-cli", g_getenv("G_TEST_BUILDDIR"));
    g_autofree char *corpus = gms_test_path("corpus");
    g_setenv("CLI", program, TRUE);
    g_setenv("CORPUS", corpus, TRUE);
    g_setenv("MAP", "--source-map=/build/src=src", TRUE);
    g_setenv("TERM", "xterm", TRUE);
    g_unsetenv("COLUMNS");
    g_unsetenv("NO_COLOR");
    g_unsetenv("LANGUAGE");
}
