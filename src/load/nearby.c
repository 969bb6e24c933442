#include "load/nearby.h"

#include "base/text.h"

/* A search that finds nothing must still end soon, even beside /usr/bin. */
#define MOST_FILES_OPENED 4096
#define MOST_PROGRAMS 128

typedef struct {
    GHashTable *seen; /* paths of files and folders */
    GPtrArray *programs;
    guint opened;
} Search;

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return gms_text_compare_natural(*(char *const *)a, *(char *const *)b);
}

static void search_folder(Search *search, const char *base, const char *relative)
{
    char *folder = g_canonicalize_filename(relative, base);

    if (!g_hash_table_add(search->seen, folder))
        return;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_str_has_prefix(name, "gmon.") || g_str_has_suffix(name, ".o") ||
            g_hash_table_contains(search->seen, path))
            continue;
        if (search->opened++ >= MOST_FILES_OPENED ||
            search->programs->len + found->len >= MOST_PROGRAMS)
            break;
        if (gms_kind_is_program(path))
            g_ptr_array_add(found, g_steal_pointer(&path));
    }
    g_ptr_array_sort(found, compare_paths);
    g_ptr_array_extend_and_steal(search->programs, g_steal_pointer(&found));
}

/* Around a file that was unpacked lie only other people's temporary files. */
static char *folder_of(const GmsInput *file, const GmsInputs *inputs)
{
    for (char **path = inputs->paths; *path; path++)
        if (g_str_has_prefix(file->path, *path))
            return g_path_get_dirname(file->path);
    return g_path_get_dirname(inputs->paths[0]);
}

GPtrArray *gms_nearby_programs(const GmsInput *file, const GmsInputs *inputs)
{
    static const char *const around[] = {".",        "..",        "bin",        "build", "../bin",
                                         "../build", "../src",    "src",        "Debug", "Release",
                                         "../..",    "../../bin", "../../build"};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *folder = folder_of(file, inputs);
    Search search = {seen, g_ptr_array_new_with_free_func(g_free), 0};

    for (GmsKind kind = 0; kind < GMS_N_KINDS; kind++)
        for (guint i = 0; i < inputs->files[kind]->len; i++)
            g_hash_table_add(seen, g_strdup(((GmsInput *)inputs->files[kind]->pdata[i])->path));
    for (guint i = 0; i < G_N_ELEMENTS(around); i++)
        search_folder(&search, folder, around[i]);
    search_folder(&search, NULL, ".");
    return search.programs;
}
