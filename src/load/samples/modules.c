#include "load/samples/modules.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "base/text.h"
#include "load/gmon/candidate.h"
#include "model/notice.h"
#include "model/profile-private.h"
#include "program/named.h"

/* A call site holds its module in 16 bits. */
#define MAX_MODULES G_MAXUINT16
#define MOST_LISTED 3

typedef struct {
    const GmsTraceModule *recorded; /* NULL for the module that holds the marks */
    gboolean is_executable;
    GArray *locations;  /* the trace's, as guint32 */
    guint64 *addresses; /* of those, in program */
    GmsProgram *program;
    GmsModuleStatus status;
    GError *error;
} Module;

typedef struct {
    const GmsProfile *profile;
    const GmsTrace *trace;
    const GmsModuleSearch *search;
    const GmsProgress *progress;
    GArray *modules;
} Opener;

static void clear_module(gpointer data)
{
    Module *module = data;

    g_array_unref(module->locations);
    g_free(module->addresses);
    g_clear_pointer(&module->program, gms_program_unref);
    g_clear_error(&module->error);
}

static const GmsTraceLocation *location_of(const GmsTrace *trace, const Module *module, guint32 i)
{
    return &g_array_index(trace->locations, GmsTraceLocation,
                          g_array_index(module->locations, guint32, i));
}

/* The executable comes first, and the marks last. */
static int compare_modules(gconstpointer a, gconstpointer b)
{
    const Module *x = a, *y = b;

    if (x->is_executable != y->is_executable)
        return x->is_executable ? -1 : 1;
    if (!x->recorded || !y->recorded)
        return !x->recorded - !y->recorded;

    int order = GMS_COMPARE(x->recorded->kind, y->recorded->kind);
    order = order ? order : strcmp(x->recorded->path, y->recorded->path);
    return order ? order : g_strcmp0(x->recorded->build_id, y->recorded->build_id);
}

/* Only modules with frames are opened. There is at least one. */
static GArray *list_modules(const GmsTrace *trace, guint32 executable)
{
    guint32 marks = trace->modules->len;
    GArray *modules = g_array_new(FALSE, FALSE, sizeof(Module));

    g_array_set_clear_func(modules, clear_module);
    for (guint32 m = 0; m <= marks; m++) {
        Module module = {.recorded =
                             m < marks ? &g_array_index(trace->modules, GmsTraceModule, m) : NULL,
                         .is_executable = m == executable,
                         .locations = g_array_new(FALSE, FALSE, sizeof(guint32))};
        g_array_append_val(modules, module);
    }
    for (guint32 l = 0; l < trace->locations->len; l++) {
        guint32 m = MIN(g_array_index(trace->locations, GmsTraceLocation, l).module, marks);
        g_array_append_val(g_array_index(modules, Module, m).locations, l);
    }
    for (guint32 m = 0; m < modules->len && modules->len > 1;) {
        const Module *module = &g_array_index(modules, Module, m);

        if (module->locations->len == 0 && !module->is_executable)
            g_array_remove_index_fast(modules, m);
        else
            m++;
    }
    g_array_sort(modules, compare_modules);
    return modules;
}

/* NULL for a module that has no file, or whose file is not to be had. */
static GmsProgram *open_file(const Opener *opener, Module *module)
{
    const GmsTraceModule *recorded = module->recorded;

    if (recorded->image)
        return gms_program_open(recorded->path, &(GmsProgramOptions){.image = recorded->image},
                                NULL);
    if (recorded->kind != GMS_TRACE_MODULE_FILE && recorded->kind != GMS_TRACE_MODULE_VDSO)
        return NULL;

    g_autofree char *path = gms_module_search_find(opener->search, recorded, &module->status);
    GmsProgram *program = path ? gms_candidate_open(opener->profile, path, NULL) : NULL;
    if (path && !program)
        module->status = GMS_MODULE_MISSING;
    return program;
}

static const char *name_mark(GmsTraceMark mark)
{
    switch (mark) {
    case GMS_TRACE_MARK_CUT_SHORT:
        return _("(stack cut short)");
    case GMS_TRACE_MARK_UNSAMPLED:
        return _("(not sampled)");
    default:
        return _("(unknown address)");
    }
}

static const char *name_location(const GmsTraceLocation *location)
{
    return location->module == GMS_NONE ? name_mark(location->mark) : location->name;
}

static int compare_location_names(gconstpointer a, gconstpointer b, gpointer locations)
{
    const GmsTraceLocation *all = locations;

    return g_strcmp0(name_location(&all[*(const guint32 *)b]),
                     name_location(&all[*(const guint32 *)a]));
}

static const char *path_of_named(const GmsProfile *profile, const GmsTraceModule *recorded)
{
    if (!recorded)
        return _("(no module)");
    if (!*recorded->path)
        return profile->ranks[0].input->path;
    return recorded->kind == GMS_TRACE_MODULE_KERNEL && g_str_has_prefix(recorded->path, "[kernel")
               ? "[kernel]"
               : recorded->path;
}

/* Locations without a name stay at address 0, which is in no function. */
static void open_named(const Opener *opener, Module *module)
{
    const GmsTrace *trace = opener->trace;
    g_autofree const char **names = g_new0(const char *, module->locations->len + 1);
    guint32 count = 0;

    /* This puts those with names first, and in an order that does not depend on the files'. */
    g_array_sort_with_data(module->locations, compare_location_names, trace->locations->data);
    while (count < module->locations->len &&
           (names[count] = name_location(location_of(trace, module, count))))
        count++;
    module->program = gms_program_new_named(path_of_named(opener->profile, module->recorded), names,
                                            count, module->addresses, &module->error);
    for (guint32 i = 0; module->program && !module->recorded && i < count; i++)
        gms_program_set_placeholder(module->program,
                                    gms_program_function_at(module->program, module->addresses[i]),
                                    names[i]);
}

static void name_unknown_code(const Module *module)
{
    const char *name = gms_program_get_info(module->program)->name;
    gboolean is_anonymous =
        module->recorded && module->recorded->kind == GMS_TRACE_MODULE_ANONYMOUS;
    g_autofree char *row = is_anonymous ? g_strdup(_("(generated code)"))
                                        : g_strdup_printf(_("(no symbol in %s)"), name);

    gms_program_set_placeholder(module->program, gms_program_no_symbol_function(module->program),
                                row);
}

static void open_module(guint item, guint worker, gpointer data)
{
    const Opener *opener = data;
    Module *module = &g_array_index(opener->modules, Module, item);

    if (gms_progress_cancelled(opener->progress, &module->error))
        return;
    module->addresses = g_new0(guint64, module->locations->len + 1);
    module->program = module->recorded ? open_file(opener, module) : NULL;
    for (guint32 i = 0; module->program && i < module->locations->len; i++)
        gms_program_address_of_offset(
            module->program, location_of(opener->trace, module, i)->offset, &module->addresses[i]);
    if (!module->program)
        open_named(opener, module);
    if (module->program)
        name_unknown_code(module);
}

/* Locations go by module and address. numbers takes the one of each of the trace's. */
static void add_locations(GmsProfile *profile, const Module *module, guint32 *numbers)
{
    guint32 count = module->locations->len;
    guint32 index = gms_profile_add_module(profile, module->program);
    g_autofree GmsKeyed *order = g_new(GmsKeyed, count + 1);

    for (guint32 i = 0; i < count; i++)
        order[i] = (GmsKeyed){module->addresses[i], g_array_index(module->locations, guint32, i)};
    gms_sort_keyed(order, count);
    for (guint32 i = 0; i < count; i++) {
        guint64 address = order[i].key;

        if (i == 0 || address != order[i - 1].key)
            profile->locations[profile->n_locations++] =
                (GmsLocation){address, address, address + 1,
                              profile->modules[index].first_function +
                                  gms_program_function_at(module->program, address)};
        numbers[order[i].id] = profile->n_locations - 1;
    }
}

/* "libm.so.6, libz.so.1", of the files with this status; NULL if there are none. */
static char *list_names(const GArray *modules, GmsModuleStatus status, guint *count)
{
    g_autoptr(GString) names = g_string_new(NULL);

    *count = 0;
    for (guint32 m = 0; m < modules->len; m++) {
        const Module *module = &g_array_index(modules, Module, m);

        if (module->status != status || module->recorded->kind != GMS_TRACE_MODULE_FILE ||
            ++*count > MOST_LISTED + 1)
            continue;
        g_string_append(names, *count > 1 ? ", " : "");
        g_string_append(names,
                        *count > MOST_LISTED ? "…" : gms_program_get_info(module->program)->name);
    }
    return *count > 0 ? g_strdup(names->str) : NULL;
}

static void remark_on_modules(const GArray *modules, GPtrArray *notices)
{
    guint count = 0;
    g_autofree char *missing = list_names(modules, GMS_MODULE_MISSING, &count);

    if (missing)
        gms_notices_add(notices, "module-missing", GMS_NOTICE_WARNING,
                        _("Name a folder that holds the files with --module-dir."),
                        ngettext("%s was not found, so its code has no names.",
                                 "%s were not found, so their code has no names.", count),
                        missing);

    g_autofree char *rebuilt = list_names(modules, GMS_MODULE_REBUILT, &count);
    if (rebuilt)
        gms_notices_add(notices, "module-rebuilt", GMS_NOTICE_WARNING,
                        _("Record again, or name a folder with the old build with --module-dir."),
                        ngettext("%s has changed since it ran, so its code has no names.",
                                 "%s have changed since they ran, so their code has no names.",
                                 count),
                        rebuilt);

    g_autofree char *unverified = list_names(modules, GMS_MODULE_UNVERIFIED, &count);
    if (unverified)
        gms_notices_add(notices, "module-unverified", GMS_NOTICE_INFO,
                        _("To be sure, link with -Wl,--build-id and give perf --buildid-mmap."),
                        ngettext("%s was found by its name alone, and may be another build.",
                                 "%s were found by their names alone, and may be other builds.",
                                 count),
                        unverified);
}

gboolean gms_load_trace_modules(GmsProfile *profile, GmsTrace *trace, guint32 executable,
                                const GmsModuleSearch *search, const GmsProgress *progress,
                                GError **error)
{
    g_autoptr(GArray) modules = list_modules(trace, executable);
    g_autofree guint32 *numbers = gms_ids_new(trace->locations->len);

    if (modules->len > MAX_MODULES)
        return gms_fail(error, GMS_ERROR_LIMIT, profile->ranks[0].input->name,
                        _("it has samples in more than %s modules"),
                        gms_format_count(MAX_MODULES).text);
    gms_parallel_for(modules->len, open_module,
                     &(Opener){profile, trace, search, progress, modules});

    profile->locations = g_new(GmsLocation, trace->locations->len + 1);
    for (guint32 m = 0; m < modules->len; m++) {
        Module *module = &g_array_index(modules, Module, m);

        if (module->error) {
            g_propagate_error(error, g_steal_pointer(&module->error));
            return FALSE;
        }
        add_locations(profile, module, numbers);
    }
    for (guint32 s = 0; s < trace->stacks->len; s++) {
        GmsTraceStack *stack = &g_array_index(trace->stacks, GmsTraceStack, s);
        stack->location = numbers[stack->location];
    }
    remark_on_modules(modules, profile->notices);
    return TRUE;
}
