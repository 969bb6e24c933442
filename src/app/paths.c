#include "app/paths.h"

#include <limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "config.h"

GStrv gms_paths_join(const char *const *first, const char *const *second)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    if (first)
        g_strv_builder_addv(paths, (const char **)first);
    if (second)
        g_strv_builder_addv(paths, (const char **)second);
    return g_strv_builder_end(paths);
}

GStrv gms_paths_list_parents(const char *const *paths, guint most)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GStrvBuilder) parents = g_strv_builder_new();

    for (; *paths && g_hash_table_size(seen) < most; paths++) {
        char *parent = g_path_get_dirname(*paths);

        if (g_hash_table_add(seen, parent))
            g_strv_builder_add(parents, parent);
    }
    return g_strv_builder_end(parents);
}

char *gms_path_folder(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
}

char *gms_path_outside_portal(const char *path)
{
    /* The document portal's paths end in doc/ID/NAME. */
    g_autofree char *mount = g_canonicalize_filename("../..", path);
    char real[PATH_MAX] = "";

    if (g_str_has_suffix(mount, "/doc") &&
        getxattr(path, "user.document-portal.host-path", real, sizeof real - 1) > 0 &&
        g_path_is_absolute(real) && access(real, R_OK) == 0)
        return g_strdup(real);
    return g_strdup(path);
}

gboolean gms_path_is_inside(const char *path, const char *folder)
{
    return g_str_has_prefix(path, folder) && path[strlen(folder)] == G_DIR_SEPARATOR;
}

gboolean gms_path_is_unpacked(const char *path, const GmsInputs *inputs)
{
    for (guint i = 0; i < inputs->unpacked->len; i++)
        if (gms_path_is_inside(path, inputs->unpacked->pdata[i]))
            return TRUE;
    return FALSE;
}

GmsKind gms_path_kind(const char *path)
{
    g_autofree guint8 *head = g_malloc(GMS_KIND_HEAD_BYTES);
    guint64 file_size;
    gssize size = gms_file_read_head(path, head, GMS_KIND_HEAD_BYTES, &file_size);

    return size > 0 ? gms_kind_of(head, size, file_size) : GMS_KIND_UNKNOWN;
}

char *gms_path_abbreviate(const char *path)
{
    const char *home = g_get_home_dir();
    g_autofree char *shortened =
        gms_path_is_inside(path, home) ? g_strconcat("~", path + strlen(home), NULL) : NULL;

    return gms_text_clean(shortened ? shortened : path);
}

/* Looks for relative from the program's own folder, and then from each folder above that. */
static char *find_above_program(const char *relative)
{
    g_autofree char *folder = g_file_read_link("/proc/self/exe", NULL);

    for (char *slash; folder && (slash = strrchr(folder, '/'));) {
        *slash = '\0';

        g_autofree char *path = g_strconcat(folder, "/", relative, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

char *gms_path_find_data(const char *name)
{
    g_autofree char *installed = g_build_filename(GMS_PKGDATADIR, name, NULL);
    /* A program that is not installed lies in a build folder, and that usually in the source. */
    g_autofree char *built = g_build_filename("data", name, NULL);

    return g_file_test(installed, G_FILE_TEST_EXISTS) ? g_steal_pointer(&installed)
                                                      : find_above_program(built);
}

const char *gms_executable_path(const GmsProfile *profile)
{
    return profile->samples ? NULL : gms_program_get_info(profile->modules[0].program)->path;
}

void gms_options_know_executables(GmsOptions *options, const char *const *executables)
{
    g_auto(GStrv) known = options->known_executables;

    options->known_executables = gms_paths_join(executables, (const char *const *)known);
}
