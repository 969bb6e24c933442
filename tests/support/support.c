#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"

static char *scratch;

char *gms_test_path(const char *relative)
{
    return g_canonicalize_filename(relative, g_getenv("G_TEST_SRCDIR"));
}

static void remove_scratch(void)
{
    gms_file_remove_tree(scratch);
    g_clear_pointer(&scratch, g_free);
}

char *gms_test_make_folder(void)
{
    if (!scratch) {
        scratch = g_dir_make_tmp("gmonscope-test-XXXXXX", NULL);
        g_assert_nonnull(scratch);
        atexit(remove_scratch);
    }

    /* Two levels, so that no test finds another's files "nearby". */
    g_autofree char *parent = g_build_filename(scratch, "XXXXXX", NULL);
    g_assert_nonnull(g_mkdtemp(parent));
    char *folder = g_build_filename(parent, "case", NULL);
    g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
    return folder;
}

char *gms_test_write(const char *folder, const char *name, const void *data, gssize size)
{
    char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;

    g_assert_no_errno(g_mkdir_with_parents(parent, 0700));
    /* Writing in place would keep the tail of a longer file. */
    remove(path);
    g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_NONE, 0644, &error);
    g_assert_no_error(error);
    return path;
}

char *gms_test_copy(const char *relative, const char *folder, const char *name)
{
    g_autofree char *from = gms_test_path(relative);
    g_autofree char *data = NULL;
    g_autoptr(GError) error = NULL;
    gsize size = 0;

    g_file_get_contents(from, &data, &size, &error);
    g_assert_no_error(error);
    return gms_test_write(folder, name, data, size);
}

char *gms_test_run(const char *folder, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    const char *argv[] = {"/bin/sh", "-c", command, NULL};
    g_autoptr(GError) error = NULL;
    g_autofree char *messages = NULL;
    char *output = NULL;
    int status = 0;

    g_spawn_sync(folder, (char **)argv, NULL, 0, NULL, NULL, &output, &messages, &status, &error);
    g_assert_no_error(error);
    if (!g_spawn_check_wait_status(status, NULL))
        g_error("`%s` failed: %s", command, messages);
    return output;
}
