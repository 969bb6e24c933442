#include "load/perf/modules.h"

#include "base/file.h"
#include "base/limits.h"
#include "program/vdso.h"

#define DELETED " (deleted)"

struct _GmsPerfModules {
    GmsTrace *trace;
    const GmsPerfHeader *header;
    const GmsModuleSearch *search;
    GHashTable *by_identity; /* from "inode build-id path" to the module's index */
    GHashTable *latest;      /* from a path to the index of the last file without its own id */
    guint n_build_ids;       /* that the header had at the last update */
};

GmsPerfModules *gms_perf_modules_new(GmsTrace *trace, const GmsPerfHeader *header,
                                     const GmsModuleSearch *search)
{
    GmsPerfModules *modules = g_new(GmsPerfModules, 1);

    *modules = (GmsPerfModules){
        .trace = trace,
        .header = header,
        .search = search,
        .by_identity = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .latest = g_hash_table_new(g_str_hash, g_str_equal),
    };
    return modules;
}

void gms_perf_modules_free(GmsPerfModules *modules)
{
    g_hash_table_unref(modules->by_identity);
    g_hash_table_unref(modules->latest);
    g_free(modules);
}

static GmsTraceModule *module_at(const GmsPerfModules *modules, guint32 index)
{
    return &g_array_index(modules->trace->modules, GmsTraceModule, index);
}

static GmsTraceModuleKind kind_of(const char *path)
{
    static const char *const anonymous[] = {"//anon", "/anon_hugepage", "/dev/zero",
                                            "/memfd:", "/SYSV"};

    if (g_str_equal(path, "[vdso]"))
        return GMS_TRACE_MODULE_VDSO;
    for (guint i = 0; i < G_N_ELEMENTS(anonymous); i++)
        if (g_str_has_prefix(path, anonymous[i]))
            return GMS_TRACE_MODULE_ANONYMOUS;
    return *path == '/' ? GMS_TRACE_MODULE_FILE : GMS_TRACE_MODULE_ANONYMOUS;
}

/* The path as perf's table of build ids has it. */
static char *path_of(const GmsPerfModules *modules, const GmsPerfMap *map, GmsTraceModuleKind kind)
{
    gsize length = strlen(map->path);

    if (kind == GMS_TRACE_MODULE_ANONYMOUS && *map->path != '[')
        return g_strdup("[anonymous]");
    if (kind == GMS_TRACE_MODULE_VDSO && map->start <= G_MAXUINT32 && modules->header->arch &&
        strstr(modules->header->arch, "64"))
        return g_strdup("[vdso32]");
    return g_strndup(map->path,
                     g_str_has_suffix(map->path, DELETED) ? length - strlen(DELETED) : length);
}

/* The vDSO is in no file but perf's copy. Our own is the same one if its kernel is. */
static GBytes *find_vdso_image(const GmsPerfModules *modules, const GmsTraceModule *module)
{
    g_autofree char *own_id = NULL;
    g_autoptr(GBytes) own = gms_vdso_get_own(&own_id);

    if (module->build_id
            ? gms_build_id_matches(module->build_id, own_id)
            : g_str_equal(module->path, "[vdso]") && gms_perf_is_of_this_system(modules->header))
        return g_steal_pointer(&own);

    g_autofree char *path =
        module->build_id ? gms_module_search_find(modules->search, module, NULL) : NULL;
    return path ? gms_file_read(path, GMS_MAX_SOURCE_BYTES, NULL) : NULL;
}

static void complete(const GmsPerfModules *modules, GmsTraceModule *module)
{
    if (!module->build_id)
        module->build_id = g_strdup(g_hash_table_lookup(modules->header->build_ids, module->path));
    if (module->kind == GMS_TRACE_MODULE_VDSO && !module->image)
        module->image = find_vdso_image(modules, module);
}

/* perf reads build ids from the files when it ends. A file that was replaced before that is gone,
 * and must not be taken for the one that has its path now. */
static void replace_latest(GmsPerfModules *modules, guint32 index)
{
    const GmsTraceModule *module = module_at(modules, index);
    gpointer earlier_index;
    gboolean has_earlier =
        g_hash_table_steal_extended(modules->latest, module->path, NULL, &earlier_index);
    GmsTraceModule *earlier =
        has_earlier ? module_at(modules, GPOINTER_TO_UINT(earlier_index)) : NULL;

    g_hash_table_insert(modules->latest, module->path, GUINT_TO_POINTER(index));
    if (earlier && earlier->inode != 0 && module->inode != 0) {
        g_clear_pointer(&earlier->build_id, g_free);
        g_free(earlier->path);
        earlier->path = g_strconcat(module->path, DELETED, NULL);
    }
}

guint32 gms_perf_modules_add(GmsPerfModules *modules, const GmsPerfMap *map)
{
    GmsTraceModuleKind kind = kind_of(map->path);
    guint64 inode = kind == GMS_TRACE_MODULE_FILE ? map->inode : 0;
    g_autofree char *path = path_of(modules, map, kind);
    g_autofree char *identity =
        g_strdup_printf("%" G_GUINT64_FORMAT " %s %s", inode, map->build_id, path);
    gpointer known;

    if (g_hash_table_lookup_extended(modules->by_identity, identity, NULL, &known))
        return GPOINTER_TO_UINT(known);

    guint32 index = modules->trace->modules->len;
    GmsTraceModule module = {
        .kind = kind,
        .path = g_steal_pointer(&path),
        .build_id = *map->build_id ? g_strdup(map->build_id) : NULL,
        .inode = inode,
        .ran_by = modules->header->modified,
    };
    complete(modules, &module);
    g_array_append_val(modules->trace->modules, module);
    g_hash_table_insert(modules->by_identity, g_steal_pointer(&identity), GUINT_TO_POINTER(index));
    if (!*map->build_id)
        replace_latest(modules, index);
    return index;
}

void gms_perf_modules_update(GmsPerfModules *modules)
{
    GHashTableIter latest;
    gpointer index;

    if (modules->n_build_ids == g_hash_table_size(modules->header->build_ids))
        return;
    modules->n_build_ids = g_hash_table_size(modules->header->build_ids);
    g_hash_table_iter_init(&latest, modules->latest);
    while (g_hash_table_iter_next(&latest, NULL, &index))
        complete(modules, module_at(modules, GPOINTER_TO_UINT(index)));
}
