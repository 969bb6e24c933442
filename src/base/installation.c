#include "base/installation.h"

#include <glib/gi18n.h>

#include "base/error.h"

char *gms_installation_find(const char *name, const char *built_folder,
                            const char *installed_folder, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);

    if (!program)
        return NULL;

    g_autofree char *own_folder = g_path_get_dirname(program);
    g_autofree char *built = g_build_filename(own_folder, built_folder, name, NULL);
    g_autofree char *installed = g_build_filename(own_folder, installed_folder, name, NULL);
    if (g_file_test(installed, G_FILE_TEST_IS_REGULAR))
        return g_canonicalize_filename(installed, NULL);
    if (g_file_test(built, G_FILE_TEST_IS_REGULAR))
        return g_canonicalize_filename(built, NULL);

    g_autofree char *missing = g_canonicalize_filename(installed, NULL);
    gms_fail(error, GMS_ERROR_IO, missing, _("this part of Gmonscope is not installed"));
    return NULL;
}

char *gms_installation_find_recorder(GError **error)
{
    return gms_installation_find("gmonscope-record", "../record", ".", error);
}
