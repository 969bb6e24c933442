#include "record/targets/modules.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "program/module-search.h"
#include "program/vdso.h"

struct _GmsMappedModules {
    GmsTrace *trace;
    GHashTable *by_file; /* a path with its file's inode and time, to the module plus one */
};

GmsMappedModules *gms_mapped_modules_new(GmsTrace *trace)
{
    GmsMappedModules *modules = g_new0(GmsMappedModules, 1);

    modules->trace = trace;
    modules->by_file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return modules;
}

void gms_mapped_modules_free(GmsMappedModules *modules)
{
    g_hash_table_unref(modules->by_file);
    g_free(modules);
}

/* The kernel gives every process the same vDSO, so the recorder's own will do. */
static guint32 find_vdso(GmsTrace *trace)
{
    guint32 id = gms_trace_intern_module(trace, GMS_TRACE_MODULE_VDSO, "[vdso]", NULL);
    GmsTraceModule *module = &g_array_index(trace->modules, GmsTraceModule, id);
    g_autofree char *build_id = NULL;

    if (!module->image)
        module->image = gms_vdso_get_own(&build_id);
    return id;
}

/* A build may make a program, run it, and make it again, so the path alone is no key. */
static guint32 find_file(GmsMappedModules *modules, const char *path)
{
    struct stat file = {0};

    stat(path, &file);
    g_autofree char *key = g_strdup_printf("%lu %ld.%ld %s", file.st_ino, file.st_mtim.tv_sec,
                                           file.st_mtim.tv_nsec, path);
    guint32 known = GPOINTER_TO_UINT(g_hash_table_lookup(modules->by_file, key));
    if (known != 0)
        return known - 1;

    g_autofree char *build_id = S_ISREG(file.st_mode) ? gms_read_build_id(path) : NULL;
    guint32 id = gms_trace_intern_module(modules->trace, GMS_TRACE_MODULE_FILE, path, build_id);
    if (!build_id)
        g_array_index(modules->trace->modules, GmsTraceModule, id).ran_by = file.st_mtime;
    g_hash_table_insert(modules->by_file, g_steal_pointer(&key), GUINT_TO_POINTER(id + 1));
    return id;
}

guint32 gms_mapped_modules_find(GmsMappedModules *modules, const char *name)
{
    if (g_str_equal(name, "[vdso]"))
        return find_vdso(modules->trace);
    if (name[0] != '/' || g_str_equal(name, "//anon") || g_str_has_prefix(name, "/memfd:"))
        return gms_trace_intern_module(modules->trace, GMS_TRACE_MODULE_ANONYMOUS, "//anon", NULL);
    return find_file(modules, name);
}

guint32 gms_mapped_modules_add(GmsMappedModules *modules, GmsAddressSpace *space, guint64 start,
                               guint64 size, guint64 offset, const char *name)
{
    guint32 id = gms_mapped_modules_find(modules, name);
    GmsTraceModuleKind kind = g_array_index(modules->trace->modules, GmsTraceModule, id).kind;

    gms_address_space_map(space, start, size, kind == GMS_TRACE_MODULE_ANONYMOUS ? start : offset,
                          id);
    return id;
}

/* A line is "START-END r-xp OFFSET DEVICE INODE NAME". */
static void add_line(GmsMappedModules *modules, GmsAddressSpace *space, char *line)
{
    guint64 start = strtoull(line, &line, 16);
    guint64 end = *line == '-' ? strtoull(line + 1, &line, 16) : 0;

    if (end <= start || strnlen(line, 6) < 6 || line[3] != 'x')
        return;

    guint64 offset = strtoull(line + 6, &line, 16);
    for (guint field = 0; field < 2; field++) {
        line += strspn(line, " ");
        line += strcspn(line, " ");
    }
    line += strspn(line, " ");
    if (!g_str_equal(line, "[vsyscall]"))
        gms_mapped_modules_add(modules, space, start, end - start, offset, line);
}

void gms_mapped_modules_add_maps(GmsMappedModules *modules, GmsAddressSpace *space,
                                 const char *text, gsize size)
{
    g_autofree char *copy = g_strndup(text, size);

    /* A last line without its end was cut. */
    for (char *line = copy, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        add_line(modules, space, line);
    }
}
