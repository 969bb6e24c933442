#include "formats/trace.h"

/* A location's key says by its third part whether its second is an offset, a name or a mark. */
enum { KEY_OFFSET, KEY_NAME, KEY_MARK };

static void clear_module(gpointer data)
{
    GmsTraceModule *module = data;

    g_free(module->path);
    g_free(module->build_id);
    g_bytes_unref(module->image);
}

static void clear_location(gpointer data)
{
    g_free(((GmsTraceLocation *)data)->name);
}

static void clear_metric(gpointer data)
{
    GmsTraceMetric *metric = data;

    g_free(metric->name);
    g_array_unref(metric->samples);
}

static void clear_thread(gpointer data)
{
    g_free(((GmsTraceThread *)data)->name);
}

static void clear_process(gpointer data)
{
    GmsTraceProcess *process = data;

    g_free(process->name);
    g_array_unref(process->resident_sizes);
}

static GArray *new_records(guint size, GDestroyNotify clear)
{
    GArray *records = g_array_new(FALSE, FALSE, size);

    g_array_set_clear_func(records, clear);
    return records;
}

static guint32 append(GArray *records, gconstpointer record)
{
    return g_array_append_vals(records, record, 1)->len - 1;
}

GmsTrace *gms_trace_new(void)
{
    GmsTrace *trace = g_new0(GmsTrace, 1);

    trace->modules = new_records(sizeof(GmsTraceModule), clear_module);
    trace->locations = new_records(sizeof(GmsTraceLocation), clear_location);
    trace->stacks = new_records(sizeof(GmsTraceStack), NULL);
    trace->metrics = new_records(sizeof(GmsTraceMetric), clear_metric);
    trace->threads = new_records(sizeof(GmsTraceThread), clear_thread);
    trace->processes = new_records(sizeof(GmsTraceProcess), clear_process);
    trace->name_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    trace->rank = -1;
    trace->rank_count = -1;
    return trace;
}

void gms_trace_free(GmsTrace *trace)
{
    g_array_unref(trace->modules);
    g_array_unref(trace->locations);
    g_array_unref(trace->stacks);
    g_array_unref(trace->metrics);
    g_array_unref(trace->threads);
    g_array_unref(trace->processes);
    g_free(trace->job);
    g_free(trace->method);
    g_free(trace->host);
    g_strfreev(trace->command);
    gms_key_table_clear(&trace->location_ids);
    gms_key_table_clear(&trace->stack_ids);
    g_hash_table_unref(trace->name_ids);
    g_free(trace);
}

guint32 gms_trace_intern_module(GmsTrace *trace, GmsTraceModuleKind kind, const char *path,
                                const char *build_id)
{
    for (guint32 i = 0; i < trace->modules->len; i++) {
        const GmsTraceModule *module = &g_array_index(trace->modules, GmsTraceModule, i);
        if (module->kind == kind && g_str_equal(module->path, path) &&
            g_strcmp0(module->build_id, build_id) == 0)
            return i;
    }
    return append(
        trace->modules,
        &(GmsTraceModule){.kind = kind, .path = g_strdup(path), .build_id = g_strdup(build_id)});
}

guint32 gms_trace_intern_location(GmsTrace *trace, guint32 module, guint64 offset)
{
    guint32 id = gms_key_table_add(&trace->location_ids, module, offset, KEY_OFFSET);

    if (id == trace->locations->len)
        append(trace->locations, &(GmsTraceLocation){.module = module, .offset = offset});
    return id;
}

guint32 gms_trace_intern_named_location(GmsTrace *trace, guint32 module, const char *name)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(trace->name_ids, name));

    if (number == 0) {
        number = g_hash_table_size(trace->name_ids) + 1;
        g_hash_table_insert(trace->name_ids, g_strdup(name), GUINT_TO_POINTER(number));
    }
    guint32 id = gms_key_table_add(&trace->location_ids, module, number, KEY_NAME);
    if (id == trace->locations->len)
        append(trace->locations, &(GmsTraceLocation){.module = module, .name = g_strdup(name)});
    return id;
}

guint32 gms_trace_intern_mark(GmsTrace *trace, GmsTraceMark mark)
{
    guint32 id = gms_key_table_add(&trace->location_ids, GMS_NONE, mark, KEY_MARK);

    if (id == trace->locations->len)
        append(trace->locations, &(GmsTraceLocation){.module = GMS_NONE, .mark = mark});
    return id;
}

guint32 gms_trace_intern_stack(GmsTrace *trace, guint32 caller, guint32 location)
{
    guint32 id = gms_key_table_add(&trace->stack_ids, caller, location, 0);

    if (id == trace->stacks->len)
        append(trace->stacks, &(GmsTraceStack){caller, location});
    return id;
}

guint32 gms_trace_add_metric(GmsTrace *trace, const char *name, GmsTraceUnit unit)
{
    GmsTraceMetric metric = {
        .name = g_strdup(name),
        .unit = unit,
        .samples = new_records(sizeof(GmsTraceSample), NULL),
    };

    return append(trace->metrics, &metric);
}

guint32 gms_trace_add_process(GmsTrace *trace, gint64 pid)
{
    GmsTraceProcess process = {
        .pid = pid,
        .parent = GMS_NONE,
        .executable = GMS_NONE,
        .start = -1,
        .end = -1,
        .user_nanoseconds = -1,
        .system_nanoseconds = -1,
        .peak_bytes = -1,
        .minor_faults = -1,
        .major_faults = -1,
        .resident_sizes = new_records(sizeof(GmsTraceResidentSize), NULL),
    };

    return append(trace->processes, &process);
}

guint32 gms_trace_add_thread(GmsTrace *trace, guint32 process, gint64 tid)
{
    return append(trace->threads, &(GmsTraceThread){.process = process, .tid = tid});
}
