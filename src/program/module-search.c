#include "program/module-search.h"

#include <sys/stat.h>

#include "base/text.h"
#include "program/object.h"

#define PERF_BUILD_ID_DIGITS 40

char *gms_read_build_id(const char *path)
{
    g_autoptr(GmsObject) object = gms_object_open(path, FALSE, NULL);

    return object ? g_strdup(object->info.build_id) : NULL;
}

gboolean gms_build_id_matches(const char *recorded, const char *actual)
{
    if (!recorded || !actual)
        return FALSE;
    if (strlen(recorded) != PERF_BUILD_ID_DIGITS)
        return g_str_equal(recorded, actual);

    gsize length = MIN(strlen(actual), PERF_BUILD_ID_DIGITS);
    return strncmp(recorded, actual, length) == 0 &&
           length + strspn(recorded + length, "0") == PERF_BUILD_ID_DIGITS;
}

/* The id comes from a file, so it must not be able to name another folder. */
static gboolean is_build_id(const char *text)
{
    return text && strlen(text) > 2 && text[strspn(text, "0123456789abcdef")] == '\0';
}

static char *build_id_path(const char *root, const char *build_id)
{
    return g_strdup_printf("%s/.build-id/%.2s/%s", root, build_id, build_id + 2);
}

char *gms_perf_cache_path(const char *build_id, const char *name)
{
    if (!is_build_id(build_id))
        return NULL;

    const char *chosen = g_getenv("PERF_BUILDID_DIR");
    g_autofree char *usual = g_build_filename(g_get_home_dir(), ".debug", NULL);
    g_autofree char *folder = build_id_path(chosen ? chosen : usual, build_id);
    return g_build_filename(folder, name, NULL);
}

/* The recorded path comes first. */
static GPtrArray *list_candidates(const GmsModuleSearch *search, const GmsTraceModule *module)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    const char *file_name = module->kind == GMS_TRACE_MODULE_VDSO ? "vdso" : "elf";
    gboolean has_id = is_build_id(module->build_id);

    g_ptr_array_add(paths, g_strdup(module->path));
    for (const char *const *folder = search ? search->folders : NULL; folder && *folder; folder++) {
        g_ptr_array_add(paths, g_build_filename(*folder, module->path, NULL));
        g_ptr_array_add(paths, g_build_filename(*folder, gms_path_tail(module->path), NULL));
        if (has_id) {
            char *entry = build_id_path(*folder, module->build_id);
            g_ptr_array_add(paths, entry);
            g_ptr_array_add(paths, g_build_filename(entry, file_name, NULL));
        }
    }
    if (has_id)
        g_ptr_array_add(paths, gms_perf_cache_path(module->build_id, file_name));
    return paths;
}

/* Without a build id, only the very file that was mapped is known to be right. A copy elsewhere is
 * taken on the user's word, since copying changes both the inode and the time. */
static GmsModuleStatus judge_without_id(const GmsTraceModule *module, const char *path,
                                        gboolean is_recorded_path)
{
    struct stat file, recorded;

    if (stat(path, &file) != 0)
        return GMS_MODULE_MISSING;
    if (stat(module->path, &recorded) != 0 || recorded.st_dev != file.st_dev ||
        recorded.st_ino != file.st_ino)
        return GMS_MODULE_UNVERIFIED;
    if (module->ran_by != 0 && file.st_mtime > module->ran_by)
        return GMS_MODULE_REBUILT;
    if (module->inode == 0 || module->inode == file.st_ino)
        return GMS_MODULE_FOUND;
    return is_recorded_path ? GMS_MODULE_REBUILT : GMS_MODULE_UNVERIFIED;
}

static GmsModuleStatus judge(const GmsTraceModule *module, const char *path,
                             gboolean is_recorded_path)
{
    g_autoptr(GmsObject) object = gms_object_open(path, FALSE, NULL);

    if (!object || !object->elf || gms_object_is_debug_only(object))
        return GMS_MODULE_MISSING;
    if (!module->build_id)
        return judge_without_id(module, path, is_recorded_path);
    return gms_build_id_matches(module->build_id, object->info.build_id) ? GMS_MODULE_FOUND
                                                                         : GMS_MODULE_REBUILT;
}

void gms_module_search_clear(GmsModuleSearch *search)
{
    g_strfreev((GStrv)search->folders);
    g_strfreev((GStrv)search->files);
}

char *gms_module_search_find(const GmsModuleSearch *search, const GmsTraceModule *module,
                             GmsModuleStatus *status)
{
    g_autoptr(GPtrArray) paths = list_candidates(search, module);
    GmsModuleStatus result = GMS_MODULE_MISSING;
    char *found = NULL;

    for (const char *const *file = search && module->build_id ? search->files : NULL;
         file && *file && !found; file++) {
        if (judge(module, *file, FALSE) == GMS_MODULE_FOUND) {
            result = GMS_MODULE_FOUND;
            found = g_strdup(*file);
        }
    }
    for (guint i = 0; i < paths->len && !found; i++) {
        /* Names such as "[vdso]" are not files in the working folder. */
        if (i == 0 && !g_path_is_absolute(module->path))
            continue;
        GmsModuleStatus verdict = judge(module, paths->pdata[i], i == 0);
        if (verdict != GMS_MODULE_MISSING)
            result = verdict;
        if (verdict == GMS_MODULE_FOUND || verdict == GMS_MODULE_UNVERIFIED)
            found = g_strdup(paths->pdata[i]);
    }
    if (status)
        *status = result;
    return found;
}
