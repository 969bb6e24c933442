#include "model/archive/collect.h"

#include <unistd.h>

#include "base/error.h"
#include "load/inputs/collect.h"
#include "model/notice.h"
#include "support/support.h"

void prepare(const char *script)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *corpus = gms_test_path("corpus");
    g_autofree char *quoted = g_shell_quote(corpus);

    g_free(gms_test_run(folder,
                        "set -e; ln -s %s ../corpus; C=$PWD/../corpus; "
                        "G=$C/mpi-before/gmon.out.0\n%s",
                        quoted, script));
    g_assert_no_errno(chdir(folder));
}

static GmsInputs *try_to_collect(const char *paths, GError **error)
{
    g_auto(GStrv) list = g_strsplit(paths, " ", -1);

    return gms_inputs_collect((const char *const *)list, FALSE, NULL, error);
}

GmsInputs *collect(const char *paths)
{
    g_autoptr(GError) error = NULL;
    GmsInputs *inputs = try_to_collect(paths, &error);

    g_assert_no_error(error);
    return inputs;
}

static void assert_matches(const char *text, const char *pattern)
{
    if (!g_pattern_match_simple(pattern, text))
        g_error("\"%s\" does not match \"%s\"", text, pattern);
}

void assert_refused(const char *paths, int code, const char *pattern)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(try_to_collect(paths, &error));
    g_assert_error(error, GMS_ERROR, code);
    assert_matches(error->message, pattern);
}

void assert_names(const GmsInputs *inputs, GmsKind kind, const char *names)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < inputs->files[kind]->len; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "",
                               ((GmsInput *)inputs->files[kind]->pdata[i])->name);
    g_assert_cmpstr(text->str, ==, names);
}

void assert_notices(const GmsInputs *inputs, const char *pattern)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < inputs->notices->len; i++) {
        const GmsNotice *notice = inputs->notices->pdata[i];
        g_string_append_printf(text, "%s: %s\n", notice->id, notice->cause);
    }
    assert_matches(text->str, pattern);
}
