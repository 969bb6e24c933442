#include "program/dwarf/split.h"

#include <pthread.h>

#include "base/text.h"
#include "program/dwarf/package.h"

typedef struct {
    GmsObject *object; /* NULL for a part of a package */
    GmsDwarfFile *file;
} Opened;

struct _GmsSplitFiles {
    const GmsObject *program;
    GStrv folders; /* to search, with the program's own last */
    GStrv given;
    gboolean copy;

    pthread_mutex_t lock;
    GPtrArray *packages; /* Opened; NULL until first needed */
    GPtrArray *units;    /* Opened */
};

static void free_opened(gpointer data)
{
    Opened *opened = data;

    gms_dwarf_file_free(opened->file);
    gms_object_free(opened->object);
    g_free(opened);
}

/* NULL unless it is of the kind asked for. */
static Opened *open_file(const GmsSplitFiles *files, const char *path, gboolean is_package)
{
    GmsObject *object = gms_object_open(path, files->copy, NULL);

    if (!object)
        return NULL;
    Opened *opened = g_new(Opened, 1);
    *opened = (Opened){object, gms_dwarf_file_new(object, TRUE)};
    if (!gms_dwarf_file_has(opened->file, GMS_DWARF_INFO) ||
        gms_dwarf_file_has(opened->file, GMS_DWARF_CU_INDEX) != is_package)
        g_clear_pointer(&opened, free_opened);
    return opened;
}

static void add_package(GmsSplitFiles *files, const char *path)
{
    Opened *package = open_file(files, path, TRUE);

    if (package)
        g_ptr_array_add(files->packages, package);
}

static const GPtrArray *get_packages(GmsSplitFiles *files)
{
    pthread_mutex_lock(&files->lock);
    if (!files->packages) {
        files->packages = g_ptr_array_new_with_free_func(free_opened);
        for (char **path = files->given; *path; path++)
            if (!g_str_has_suffix(*path, ".dwo"))
                add_package(files, *path);
        for (char **folder = files->folders; *folder; folder++) {
            g_autofree char *path =
                g_strdup_printf("%s/%s.dwp", *folder, gms_path_tail(files->program->info.path));
            add_package(files, path);
        }
    }
    pthread_mutex_unlock(&files->lock);
    return files->packages;
}

static Opened *open_packed(const Opened *package, const Dwarf_Sig8 *id)
{
    Opened part = {NULL, gms_package_find(package->file, id)};

    return part.file ? g_memdup2(&part, sizeof part) : NULL;
}

/* Keeps opened if it holds the unit, and else frees it. It may be NULL. */
static GmsSplitUnit find_in(GmsSplitFiles *files, Opened *opened, const Dwarf_Sig8 *id)
{
    GmsSplitUnit unit = {0};
    GmsUnitHeader header;

    if (!opened)
        return unit;
    Dwarf_Debug instance = gms_dwarf_file_borrow(opened->file);
    for (Dwarf_Die entry; (entry = gms_entry_next_unit(instance, &header)); gms_entry_free(entry))
        if (memcmp(&header.id, id, sizeof *id) == 0)
            unit = (GmsSplitUnit){opened->file, gms_entry_offset(entry)};
    gms_dwarf_file_return(opened->file, instance);

    pthread_mutex_lock(&files->lock);
    if (unit.file)
        g_ptr_array_add(files->units, opened);
    else
        free_opened(opened);
    pthread_mutex_unlock(&files->lock);
    return unit;
}

GmsSplitUnit gms_split_files_find(GmsSplitFiles *files, const GmsSkeleton *skeleton,
                                  const char *folder)
{
    const GPtrArray *packages = get_packages(files);
    const char *tail = gms_path_tail(skeleton->name);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    GmsSplitUnit unit = {0};

    for (guint i = 0; i < packages->len && !unit.file; i++)
        unit = find_in(files, open_packed(packages->pdata[i], &skeleton->id), &skeleton->id);

    for (char **path = files->given; *path; path++)
        if (g_str_has_suffix(*path, tail))
            g_ptr_array_add(paths, g_strdup(*path));
    g_ptr_array_add(paths, gms_path_resolve(folder, skeleton->name));
    for (char **root = files->folders; *root; root++) {
        g_ptr_array_add(paths, g_build_filename(*root, skeleton->name, NULL));
        g_ptr_array_add(paths, g_build_filename(*root, tail, NULL));
    }
    for (guint i = 0; i < paths->len && !unit.file; i++)
        unit = find_in(files, open_file(files, paths->pdata[i], FALSE), &skeleton->id);
    return unit;
}

static GStrv copy_paths(const char *const *paths, const char *last)
{
    g_autoptr(GStrvBuilder) copy = g_strv_builder_new();

    for (; paths && *paths; paths++)
        g_strv_builder_add(copy, *paths);
    if (last)
        g_strv_builder_add(copy, last);
    return g_strv_builder_end(copy);
}

GmsSplitFiles *gms_split_files_new(const GmsObject *program, const GmsProgramOptions *options)
{
    GmsSplitFiles *files = g_new0(GmsSplitFiles, 1);
    g_autofree char *folder = g_path_get_dirname(program->info.path);

    files->program = program;
    files->folders = copy_paths(options->debug_dirs, folder);
    files->given = copy_paths(options->debug_files, NULL);
    files->copy = options->copy;
    files->units = g_ptr_array_new_with_free_func(free_opened);
    pthread_mutex_init(&files->lock, NULL);
    return files;
}

void gms_split_files_free(GmsSplitFiles *files)
{
    g_ptr_array_unref(files->units);
    g_clear_pointer(&files->packages, g_ptr_array_unref);
    g_strfreev(files->folders);
    g_strfreev(files->given);
    pthread_mutex_destroy(&files->lock);
    g_free(files);
}
