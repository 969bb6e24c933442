#include "load/samples/merge.h"

#include <glib/gi18n.h>

#include "base/parallel.h"
#include "base/sort.h"
#include "load/samples/trace-file.h"

typedef struct {
    const GmsProfile *profile;
    GmsKind kind;
    GmsTracePart *parts;
    guint count;
    gint done;
    const GmsProgress *progress;
    pthread_mutex_t lock; /* of what follows */
    GmsTrace *merged;
    GHashTable *builds; /* from a build id to its module, plus 1 */
} Reader;

/* One build is one module, even where the nodes of a job have it at different paths. */
static guint32 merge_module(Reader *reader, const GmsTraceModule *module)
{
    GArray *modules = reader->merged->modules;
    guint32 n_known = modules->len;
    gboolean has_build = module->build_id && module->kind == GMS_TRACE_MODULE_FILE;
    gpointer known = has_build ? g_hash_table_lookup(reader->builds, module->build_id) : NULL;
    guint32 id = known ? GPOINTER_TO_UINT(known) - 1
                       : gms_trace_intern_module(reader->merged, module->kind, module->path,
                                                 module->build_id);
    GmsTraceModule *merged = &g_array_index(modules, GmsTraceModule, id);

    if (!merged->image && module->image)
        merged->image = g_bytes_ref(module->image);
    if (id == n_known) {
        merged->inode = module->inode;
        merged->ran_by = module->ran_by;
        if (has_build)
            g_hash_table_insert(reader->builds, merged->build_id, GUINT_TO_POINTER(id + 1));
    }
    /* Each node of a job may have its own copy. */
    if (merged->inode != module->inode)
        merged->inode = 0;
    merged->ran_by = MIN(merged->ran_by, module->ran_by);
    return id;
}

static guint32 merge_location(GmsTrace *merged, const GmsTraceLocation *location,
                              const guint32 *modules)
{
    if (location->module == GMS_NONE)
        return gms_trace_intern_mark(merged, location->mark);
    if (location->name)
        return gms_trace_intern_named_location(merged, modules[location->module], location->name);
    return gms_trace_intern_location(merged, modules[location->module], location->offset);
}

/* Stacks of one depth do not depend on each other, so the processor can look several up at once. */
static GmsKeyed *order_by_depth(const GmsTrace *trace)
{
    GmsKeyed *order = g_new0(GmsKeyed, trace->stacks->len + 1);

    for (guint32 s = 0; s < trace->stacks->len; s++) {
        guint32 caller = g_array_index(trace->stacks, GmsTraceStack, s).caller;

        order[s] = (GmsKeyed){caller != GMS_NONE ? order[caller].key + 1 : 0, s};
    }
    gms_sort_keyed(order, trace->stacks->len);
    return order;
}

/* Returns the merged number of each of trace's stacks. */
static guint32 *merge_stacks(Reader *reader, GmsTrace *trace)
{
    g_autofree guint32 *modules = gms_ids_new(trace->modules->len);
    g_autofree guint32 *locations = gms_ids_new(trace->locations->len);
    g_autofree GmsKeyed *order = order_by_depth(trace);
    guint32 *stacks = gms_ids_new(trace->stacks->len);

    pthread_mutex_lock(&reader->lock);
    for (guint32 m = 0; m < trace->modules->len; m++)
        modules[m] = merge_module(reader, &g_array_index(trace->modules, GmsTraceModule, m));
    for (guint32 l = 0; l < trace->locations->len; l++)
        locations[l] = merge_location(
            reader->merged, &g_array_index(trace->locations, GmsTraceLocation, l), modules);
    for (guint32 i = 0; i < trace->stacks->len; i++) {
        guint32 s = order[i].id;
        GmsTraceStack stack = g_array_index(trace->stacks, GmsTraceStack, s);

        stacks[s] = gms_trace_intern_stack(
            reader->merged, stack.caller != GMS_NONE ? stacks[stack.caller] : GMS_NONE,
            locations[stack.location]);
    }
    pthread_mutex_unlock(&reader->lock);

    for (guint32 p = 0; p < trace->processes->len; p++) {
        guint32 *executable = &g_array_index(trace->processes, GmsTraceProcess, p).executable;
        *executable = *executable != GMS_NONE ? modules[*executable] : GMS_NONE;
    }
    return stacks;
}

static guint8 *find_unsampled_stacks(const GmsTrace *trace)
{
    guint8 *unsampled = g_new0(guint8, trace->stacks->len + 1);

    for (guint32 s = 0; s < trace->stacks->len; s++) {
        guint32 location = g_array_index(trace->stacks, GmsTraceStack, s).location;
        unsampled[s] = g_array_index(trace->locations, GmsTraceLocation, location).mark ==
                       GMS_TRACE_MARK_UNSAMPLED;
    }
    return unsampled;
}

static void fill_series(GmsSeries *series, const GmsTraceSample *samples, const GmsKeyed *order,
                        const guint32 *stacks)
{
    gms_series_allocate(series);
    for (guint32 i = 0; i < series->length; i++) {
        const GmsTraceSample *sample = &samples[order[i].id];

        series->times[i] = (gint64)order[i].key;
        series->before[i + 1] = series->before[i] + (double)sample->weight;
        series->stacks[i] = stacks[sample->stack];
    }
}

static void add_series(GmsTracePart *part, guint32 index, const guint32 *stacks,
                       const guint8 *unsampled)
{
    const GmsTraceMetric *metric = &g_array_index(part->trace->metrics, GmsTraceMetric, index);
    const GmsTraceSample *samples = (const GmsTraceSample *)(void *)metric->samples->data;
    guint32 count = metric->samples->len;
    g_autofree GmsKeyed *order = g_new(GmsKeyed, count + (gsize)1);

    for (guint32 i = 0; i < count; i++)
        order[i] = (GmsKeyed){(guint64)samples[i].thread << 1 | unsampled[samples[i].stack], i};
    gms_sort_keyed(order, count);
    for (guint32 first = 0, end = 0; first < count; first = end) {
        guint64 key = order[first].key;
        GmsSeries series = {
            .thread = key >> 1,
            .metrics = index,
            .kind = key & 1                                  ? GMS_SERIES_UNSAMPLED
                    : metric->unit == GMS_TRACE_UNIT_SAMPLES ? GMS_SERIES_BY_WEIGHT
                                                             : GMS_SERIES_ONE_EACH,
            .unit_cost = metric->unit == GMS_TRACE_UNIT_NANOSECONDS ? 1e-9 : 1,
        };

        for (; end < count && order[end].key == key; end++)
            order[end].key = MAX(samples[order[end].id].time, 0);
        series.length = end - first;
        gms_sort_keyed(order + first, series.length);
        fill_series(&series, samples, order + first, stacks);
        g_array_append_val(part->series, series);
    }
}

static int compare_threads(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const GmsSeries *)a)->thread, ((const GmsSeries *)b)->thread);
}

static void free_elements(GArray *array)
{
    g_array_set_size(array, 0);
    g_free(g_array_steal(array, NULL));
}

static void drop_merged_records(GmsTrace *trace)
{
    for (guint32 m = 0; m < trace->metrics->len; m++)
        free_elements(g_array_index(trace->metrics, GmsTraceMetric, m).samples);
    free_elements(trace->modules);
    free_elements(trace->locations);
    free_elements(trace->stacks);
    gms_key_table_clear(&trace->location_ids);
    gms_key_table_clear(&trace->stack_ids);
    g_hash_table_remove_all(trace->name_ids);
}

static void read_part(guint item, guint worker, gpointer data)
{
    Reader *reader = data;
    GmsTracePart *part = &reader->parts[item];

    if (gms_progress_cancelled(reader->progress, &part->error))
        return;
    part->trace = gms_trace_file_read(reader->profile, part->input, reader->kind, reader->progress,
                                      &part->error);
    if (!part->trace)
        return;

    g_autofree guint32 *stacks = merge_stacks(reader, part->trace);
    g_autofree guint8 *unsampled = find_unsampled_stacks(part->trace);
    part->series = gms_series_array_new();
    for (guint32 m = 0; m < part->trace->metrics->len; m++)
        add_series(part, m, stacks, unsampled);
    g_array_sort(part->series, compare_threads);
    drop_merged_records(part->trace);
    gms_progress_report(reader->progress, _("Reading profiles"),
                        (g_atomic_int_add(&reader->done, 1) + 1.0) / reader->count);
}

GmsTrace *gms_trace_parts_read(const GmsProfile *profile, GmsKind kind, GmsTracePart *parts,
                               guint count, const GmsProgress *progress)
{
    g_autoptr(GHashTable) builds = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {profile,         kind,  parts, count, 0, progress, PTHREAD_MUTEX_INITIALIZER,
                     gms_trace_new(), builds};

    gms_parallel_for(count, read_part, &reader);
    gms_key_table_clear(&reader.merged->stack_ids);
    return reader.merged;
}

void gms_trace_part_clear(GmsTracePart *part)
{
    g_clear_error(&part->error);
    g_clear_pointer(&part->trace, gms_trace_free);
    g_clear_pointer(&part->series, g_array_unref);
}
