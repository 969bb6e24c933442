#include "load/perf/read.h"

#include <glib/gi18n.h>
#include <linux/perf_event.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/perf/reader.h"
#include "load/perf/events.h"
#include "load/perf/modules.h"
#include "load/perf/tasks.h"
#include "program/perf/stacks.h"

typedef struct {
    const char *name;
    GmsTrace *trace;
    GmsPerfEvents *events;
    GmsPerfModules *modules;
    GmsPerfTasks *tasks;
    GmsPerfStacks stacks;
    guint64 first_time; /* or 0 before a record has had one */
} Builder;

/* On the trace's clock, or -1. */
static gint64 time_of(Builder *builder, const GmsPerfRecord *record)
{
    if (record->time == 0)
        return -1;
    if (builder->first_time == 0)
        builder->first_time = record->time;
    return (gint64)MIN(record->time - MIN(record->time, builder->first_time), G_MAXINT64);
}

static void take_sample(Builder *builder, const GmsPerfRecord *record, gint64 time)
{
    const GmsAddressSpace *space;
    GmsTraceSample sample = {.time = MAX(time, 0)};

    gms_perf_modules_update(builder->modules);
    sample.thread = gms_perf_tasks_find(builder->tasks, record, &space);
    sample.stack = gms_perf_stacks_add(&builder->stacks, record, space);
    builder->trace->has_times |= time >= 0;
    gms_perf_events_add_sample(builder->events, record, sample);
}

static void take_map(Builder *builder, const GmsPerfRecord *record)
{
    const GmsPerfMap *map = &record->map;

    if (record->mode == PERF_RECORD_MISC_KERNEL)
        gms_perf_kernel_map(builder->stacks.kernel, map);
    else if (record->mode == PERF_RECORD_MISC_USER)
        gms_perf_tasks_map(builder->tasks, record,
                           map->is_code ? gms_perf_modules_add(builder->modules, map) : GMS_NONE);
}

static gboolean check_limits(const Builder *builder, GError **error)
{
    if (gms_perf_events_count_samples(builder->events) > GMS_MAX_PERF_SAMPLES ||
        builder->trace->stacks->len > GMS_MAX_PERF_SAMPLES)
        return gms_fail(error, GMS_ERROR_LIMIT, builder->name,
                        _("the file has more than the limit of %s samples or distinct stacks"),
                        gms_format_count(GMS_MAX_PERF_SAMPLES).text);
    if (gms_perf_tasks_count(builder->tasks) > GMS_MAX_PERF_THREADS ||
        builder->trace->modules->len > GMS_MAX_PERF_THREADS)
        return gms_fail(error, GMS_ERROR_LIMIT, builder->name,
                        _("the file has more than the limit of %s threads or modules"),
                        gms_format_count(GMS_MAX_PERF_THREADS).text);
    return TRUE;
}

static gboolean take_record(const GmsPerfRecord *record, gpointer data, GError **error)
{
    Builder *builder = data;
    gint64 time = time_of(builder, record);

    switch (record->kind) {
    case GMS_PERF_SAMPLE:
        take_sample(builder, record, time);
        break;
    case GMS_PERF_MAP:
        take_map(builder, record);
        break;
    case GMS_PERF_NAME:
        gms_perf_tasks_name(builder->tasks, record);
        break;
    case GMS_PERF_FORK:
        gms_perf_tasks_fork(builder->tasks, record, time);
        break;
    case GMS_PERF_EXIT:
        gms_perf_tasks_exit(builder->tasks, record, time);
        break;
    case GMS_PERF_LOST:
    case GMS_PERF_LOST_SAMPLES:
        gms_perf_events_add_loss(builder->events, record);
        break;
    case GMS_PERF_OTHER:
        break;
    }
    return check_limits(builder, error);
}

GmsTrace *gms_perf_data_read(const char *path, const char *name, const GmsModuleSearch *search,
                             const GmsProgress *progress, GError **error)
{
    g_auto(GmsPerfHeader) header;
    gms_perf_header_init(&header);

    g_autoptr(GmsTrace) trace = gms_trace_new();
    g_autoptr(GmsPerfEvents) events = gms_perf_events_new(&header);
    g_autoptr(GmsPerfModules) modules = gms_perf_modules_new(trace, &header, search);
    g_autoptr(GmsPerfTasks) tasks = gms_perf_tasks_new(trace);
    g_autoptr(GmsPerfKernel) kernel = gms_perf_kernel_new(trace, &header, search);
    g_autoptr(GmsUnwinder) unwinder = gms_unwinder_new(trace, search);
    Builder builder = {name, trace, events, modules, tasks, {trace, &header, kernel, unwinder}, 0};
    GmsPerfReading reading = {path, name, &header, take_record, &builder, progress, FALSE};

    if (!gms_perf_read_records(&reading, error))
        return NULL;
    if (gms_perf_events_count_samples(events) == 0) {
        gms_fail(error, GMS_ERROR_INVALID, name, "%s",
                 reading.cut_short ? _("the file is cut short or damaged before its first sample")
                                   : _("this perf.data file holds no samples"));
        return NULL;
    }
    gms_perf_modules_update(modules);
    gms_perf_tasks_finish(tasks);
    gms_perf_events_finish(events, trace);
    trace->host = g_steal_pointer(&header.host);
    trace->command = g_steal_pointer(&header.command);
    trace->cut_short = reading.cut_short;
    return g_steal_pointer(&trace);
}
