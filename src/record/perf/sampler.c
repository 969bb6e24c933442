#include "record/perf/sampler.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/error.h"
#include "formats/perf/queue.h"
#include "program/perf/stacks.h"
#include "record/perf/events.h"
#include "record/perf/rings.h"

/* The kernel sets this much room aside in a ring for every sample, however short its stack. */
#define STACK_COPY_SIZE (32 << 10)

#if defined(__x86_64__)
#define ARCHITECTURE "x86_64"
#define ALL_REGISTERS 0xff0fff
#elif defined(__aarch64__)
#define ARCHITECTURE "aarch64"
#define ALL_REGISTERS 0x1ffffffff
#endif

typedef struct {
    GmsLiveEvent event;
    guint32 metric;
    GArray *files;  /* of int: one for each processor and each thread that was attached to */
    guint64 weight; /* of its samples so far */
} Source;

struct _GmsPerfSampler {
    GmsTargets *targets;
    GArray *sources; /* in the order of the header's events; the first is CPU time */
    GmsRings *rings;
    GmsPerfHeader header;
    GmsPerfQueue *queue;
    GmsPerfStacks stacks;
    struct rlimit inherited_file_limit;
};

static Source *get_source(const GmsPerfSampler *sampler, guint index)
{
    return &g_array_index(sampler->sources, Source, index);
}

static void clear_source(gpointer data)
{
    Source *source = data;

    for (guint i = 0; i < source->files->len; i++)
        close(g_array_index(source->files, int, i));
    g_array_unref(source->files);
    gms_live_event_clear(&source->event);
}

static void take_sample(GmsPerfSampler *sampler, GmsTargetProcess *target,
                        const GmsPerfRecord *record)
{
    Source *source = get_source(sampler, record->event);
    const struct perf_event_attr *attributes = &source->event.attributes;
    guint64 weight = attributes->freq ? record->sample.period : attributes->sample_period;

    source->weight += weight;
    gms_targets_add_sample(sampler->targets, target, record->tid, source->metric,
                           (gint64)record->time, weight,
                           gms_perf_stacks_add(&sampler->stacks, record, target->space));
}

static void take_map(GmsTargets *targets, GmsTargetProcess *target, const GmsPerfMap *map)
{
    guint32 module = gms_mapped_modules_add(targets->modules, target->space, map->start, map->size,
                                            map->offset, map->path);
    GmsTraceProcess *process = gms_targets_get_record(targets, target);

    /* A program is mapped before its libraries. */
    if (process->executable == GMS_NONE)
        process->executable = module;
}

static void take_fork(GmsTargets *targets, GmsTargetProcess *target, const GmsPerfRecord *record)
{
    const GmsTargetProcess *parent = gms_targets_find(targets, record->parent.pid);

    if (!parent || parent == target)
        return;
    gms_targets_reset_space(targets, target, parent);

    g_autofree char *name = g_strdup(gms_targets_get_record(targets, parent)->name);
    if (name)
        gms_targets_name_thread(targets, target, target->pid, name);
}

static gboolean take_record(const GmsPerfRecord *record, gpointer data, GError **error)
{
    GmsPerfSampler *sampler = data;
    GmsTargets *targets = sampler->targets;

    if (record->kind == GMS_PERF_LOST || record->kind == GMS_PERF_LOST_SAMPLES) {
        gms_targets_get_metric(targets, get_source(sampler, record->event)->metric)->lost +=
            record->lost;
        return TRUE;
    }
    /* A thread that is being torn down has no id any more. */
    if (record->kind == GMS_PERF_OTHER || record->pid <= 0 || record->tid <= 0)
        return TRUE;

    pid_t parent = record->kind == GMS_PERF_FORK ? record->parent.pid : 0;
    GmsTargetProcess *target = gms_targets_get(targets, record->pid, parent, (gint64)record->time);
    target->has_perf = TRUE;
    if (target->has_timer)
        return TRUE;

    if (record->kind == GMS_PERF_SAMPLE) {
        take_sample(sampler, target, record);
    } else if (record->kind == GMS_PERF_MAP) {
        take_map(targets, target, &record->map);
    } else if (record->kind == GMS_PERF_FORK) {
        take_fork(targets, target, record);
    } else if (record->kind == GMS_PERF_NAME) {
        if (record->name.is_exec)
            gms_targets_reset_space(targets, target, NULL);
        gms_targets_name_thread(targets, target, record->tid, record->name.text);
    } else if (record->kind == GMS_PERF_EXIT) {
        target->last_thread_exit = (gint64)record->time;
    }
    return TRUE;
}

static void ask_for_stacks(struct perf_event_attr *attributes)
{
    attributes->sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                              PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    /* Asking a software event for its period would make it sample every time that it happens. */
    if (attributes->freq)
        attributes->sample_type |= PERF_SAMPLE_PERIOD;
    if (!attributes->exclude_kernel)
        attributes->sample_type |= PERF_SAMPLE_CALLCHAIN;
    attributes->exclude_callchain_user = TRUE;
    attributes->sample_regs_user = ALL_REGISTERS;
    attributes->sample_stack_user = STACK_COPY_SIZE;
    attributes->inherit = attributes->sample_id_all = attributes->use_clockid = TRUE;
    attributes->clockid = CLOCK_MONOTONIC;
}

static GmsLiveEvent *add_source(GmsPerfSampler *sampler)
{
    Source source = {.files = g_array_new(FALSE, FALSE, sizeof(int))};

    g_array_append_val(sampler->sources, source);
    return &get_source(sampler, sampler->sources->len - 1)->event;
}

static gboolean read_events(GmsPerfSampler *sampler, GStrv names, GError **error)
{
    guint rate = (guint)(GMS_SECOND / sampler->targets->period);

    *add_source(sampler) = gms_live_event_for_cpu_time(sampler->targets->period);
    for (guint i = 0; names && names[i]; i++) {
        if (g_strv_contains((const char *const *)names + i + 1, names[i]))
            return gms_fail(error, GMS_ERROR_USAGE, "--event", _("“%s” is named twice"), names[i]);
        if (!gms_live_event_parse(add_source(sampler), names[i], rate, error))
            return FALSE;
    }
    for (guint i = 0; i < sampler->sources->len; i++)
        if (!gms_live_event_probe(&get_source(sampler, i)->event, error))
            return FALSE;
    return TRUE;
}

/* An event keeps its suffix only where that is needed to tell it from another. */
static guint32 add_metric(GmsPerfSampler *sampler, const GmsLiveEvent *event, const char *typed)
{
    guint namesakes = 0;

    for (guint i = 0; i < sampler->sources->len; i++)
        namesakes += g_str_equal(get_source(sampler, i)->event.name, event->name);

    guint32 id = gms_trace_add_metric(sampler->targets->trace, namesakes > 1 ? typed : event->name,
                                      GMS_TRACE_UNIT_EVENTS);
    gms_targets_get_metric(sampler->targets, id)->has_stacks = TRUE;
    gms_targets_get_metric(sampler->targets, id)->scope = event->scope;
    return id;
}

static void set_up_sources(GmsPerfSampler *sampler, GStrv names)
{
    for (guint i = 0; i < sampler->sources->len; i++) {
        Source *source = get_source(sampler, i);
        struct perf_event_attr *attributes = &source->event.attributes;

        ask_for_stacks(attributes);
        /* One event is enough to tell of mappings, names and forks. */
        attributes->mmap = attributes->comm = attributes->comm_exec = attributes->task = i == 0;
        source->metric = i == 0 ? sampler->targets->cpu_metric
                                : add_metric(sampler, &source->event, names[i - 1]);
        gms_perf_header_add_event(&sampler->header,
                                  gms_cursor_new((guint8 *)attributes, sizeof *attributes, FALSE),
                                  gms_cursor_new(NULL, 0, FALSE));
    }
}

GmsPerfSampler *gms_perf_sampler_new(GmsTargets *targets, GStrv event_names, GError **error)
{
    g_autoptr(GmsPerfSampler) sampler = g_new0(GmsPerfSampler, 1);

    sampler->targets = targets;
    sampler->sources = g_array_new(FALSE, FALSE, sizeof(Source));
    g_array_set_clear_func(sampler->sources, clear_source);
    gms_perf_header_init(&sampler->header);
    sampler->header.arch = g_strdup(ARCHITECTURE);
    sampler->queue = gms_perf_queue_new(take_record, sampler);
    sampler->stacks = (GmsPerfStacks){
        .trace = targets->trace,
        .header = &sampler->header,
        .kernel = gms_perf_kernel_new(targets->trace, &sampler->header, NULL),
        .unwinder = targets->unwinder,
    };
    getrlimit(RLIMIT_NOFILE, &sampler->inherited_file_limit);

    if (!read_events(sampler, event_names, error) || !(sampler->rings = gms_rings_new(error)))
        return NULL;
    set_up_sources(sampler, event_names);
    if (gms_perf_sampler_sees_kernel(sampler))
        gms_perf_kernel_use_running(sampler->stacks.kernel);
    return g_steal_pointer(&sampler);
}

void gms_perf_sampler_free(GmsPerfSampler *sampler)
{
    g_array_unref(sampler->sources);
    g_clear_pointer(&sampler->rings, gms_rings_free);
    gms_perf_kernel_free(sampler->stacks.kernel);
    gms_perf_queue_free(sampler->queue);
    gms_perf_header_clear(&sampler->header);
    /* The command of the next run inherits it. */
    setrlimit(RLIMIT_NOFILE, &sampler->inherited_file_limit);
    g_free(sampler);
}

gboolean gms_perf_sampler_sees_kernel(const GmsPerfSampler *sampler)
{
    return get_source(sampler, 0)->event.scope != GMS_TRACE_SCOPE_USER;
}

gboolean gms_perf_sampler_lacks_kernel_names(const GmsPerfSampler *sampler)
{
    return gms_perf_sampler_sees_kernel(sampler) &&
           !gms_perf_kernel_has_names(sampler->stacks.kernel);
}

/* Returns an errno, or 0. */
static int open_event(GmsPerfSampler *sampler, guint index, pid_t tid, guint ring, gboolean at_exec)
{
    Source *source = get_source(sampler, index);
    struct perf_event_attr attributes = source->event.attributes;
    guint64 id;

    attributes.enable_on_exec = at_exec;
    int file = gms_perf_event_open(&attributes, tid, gms_rings_get_cpu(sampler->rings, ring));
    if (file < 0)
        return errno;
    g_array_append_val(source->files, file);
    if (ioctl(file, PERF_EVENT_IOC_ID, &id) != 0 || !gms_rings_connect(sampler->rings, ring, file))
        return errno;
    g_hash_table_insert(sampler->header.event_ids, g_memdup2(&id, sizeof id),
                        GUINT_TO_POINTER(index));
    return at_exec || ioctl(file, PERF_EVENT_IOC_ENABLE, 0) == 0 ? 0 : errno;
}

static int open_thread(GmsPerfSampler *sampler, pid_t tid, gboolean at_exec)
{
    for (guint index = 0; index < sampler->sources->len; index++) {
        for (guint ring = 0; ring < gms_rings_count(sampler->rings); ring++) {
            int cause = open_event(sampler, index, tid, ring, at_exec);
            /* A processor of another kind than the one that was probed may lack the event. */
            if (cause != 0 && cause != ENOENT && cause != ENODEV)
                return cause;
        }
    }
    return 0;
}

static gboolean fail_to_attach(const GmsTargetProcess *target, int cause, GError **error)
{
    g_autofree char *name = g_strdup_printf(_("process %d"), target->pid);

    if (cause == EACCES || cause == EPERM)
        return gms_fail(error, GMS_ERROR_UNSUPPORTED, name,
                        _("it belongs to another user or is not dumpable, so only root can attach "
                          "to it"));
    if (cause == EMFILE)
        return gms_fail(error, GMS_ERROR_LIMIT, name,
                        _("“ulimit -Hn” is too low for its threads on all processors"));
    return gms_fail_errno(error, name, cause);
}

gboolean gms_perf_sampler_attach(GmsPerfSampler *sampler, GmsTargetProcess *target,
                                 gboolean at_exec, GError **error)
{
    g_autoptr(GArray) tids = gms_proc_list_threads(target->pid);
    rlim_t most_files = sampler->inherited_file_limit.rlim_max;
    guint attached = 0;

    setrlimit(RLIMIT_NOFILE, &(struct rlimit){most_files, most_files});
    target->has_perf = TRUE;
    for (guint i = 0; i < tids->len; i++) {
        int cause = open_thread(sampler, g_array_index(tids, pid_t, i), at_exec);
        if (cause != 0 && cause != ESRCH)
            return fail_to_attach(target, cause, error);
        attached += cause == 0;
    }
    return attached > 0 || fail_to_attach(target, ESRCH, error);
}

void gms_perf_sampler_sleep(GmsPerfSampler *sampler, const struct timespec *duration)
{
    gms_rings_sleep(sampler->rings, duration);
}

static void enqueue(const guint8 *bytes, gsize size, gpointer data)
{
    GmsPerfSampler *sampler = data;
    GmsPerfRecord record;

    if (gms_perf_record_parse(&sampler->header, bytes, size, &record))
        gms_perf_queue_add(sampler->queue, &record, bytes, NULL);
}

void gms_perf_sampler_read(GmsPerfSampler *sampler)
{
    gms_rings_read(sampler->rings, enqueue, sampler);
    gms_perf_queue_end_round(sampler->queue, NULL);
}

/* Returns how often the event has happened. */
static guint64 stop_source(const Source *source)
{
    guint64 total = 0;

    for (guint i = 0; i < source->files->len; i++) {
        int file = g_array_index(source->files, int, i);
        guint64 count;

        ioctl(file, PERF_EVENT_IOC_DISABLE, 0);
        if (read(file, &count, sizeof count) == sizeof count)
            total += count;
    }
    return total;
}

void gms_perf_sampler_finish(GmsPerfSampler *sampler)
{
    GmsTargets *targets = sampler->targets;
    guint n_sources = sampler->sources->len;
    g_autofree guint64 *counts = g_new0(guint64, n_sources);

    for (guint i = 0; i < n_sources; i++)
        counts[i] = stop_source(get_source(sampler, i));
    gms_rings_read(sampler->rings, enqueue, sampler);
    gms_perf_queue_finish(sampler->queue, NULL);

    /* CPU time is settled for each process, with the kernel's own accounts. */
    for (guint i = 1; i < n_sources; i++) {
        const Source *source = get_source(sampler, i);
        if (counts[i] > source->weight)
            gms_targets_add_unsampled(targets, targets->all->pdata[0], source->metric,
                                      gms_record_now(), counts[i] - source->weight);
    }
}
