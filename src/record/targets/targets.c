#include "record/targets/targets.h"

#include <string.h>
#include <unistd.h>

#define THREAD_NAME_SIZE 16

static void free_target(gpointer data)
{
    GmsTargetProcess *target = data;

    g_hash_table_unref(target->threads);
    gms_address_space_free(target->space);
    g_free(target);
}

static GHashTable *list_strangers(void)
{
    g_autoptr(GArray) children = gms_proc_list_children(getpid());
    GHashTable *strangers = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < children->len; i++)
        g_hash_table_add(strangers, GINT_TO_POINTER(g_array_index(children, pid_t, i)));
    return strangers;
}

GmsTargets *gms_targets_new(gint64 period)
{
    GmsTargets *targets = g_new0(GmsTargets, 1);
    GmsTrace *trace = targets->trace = gms_trace_new();

    targets->unwinder = gms_unwinder_new(trace, NULL);
    targets->modules = gms_mapped_modules_new(trace);
    targets->all = g_ptr_array_new_with_free_func(free_target);
    targets->running = g_ptr_array_new();
    targets->by_pid = g_hash_table_new(NULL, NULL);
    targets->strangers = list_strangers();
    targets->cpu_metric = gms_trace_add_metric(trace, "cpu", GMS_TRACE_UNIT_NANOSECONDS);
    gms_targets_get_metric(targets, targets->cpu_metric)->has_stacks = TRUE;
    targets->start = gms_record_now();
    targets->period = period;
    trace->has_times = TRUE;
    trace->start_time = g_get_real_time() * 1000;
    return targets;
}

void gms_targets_free(GmsTargets *targets)
{
    g_hash_table_unref(targets->by_pid);
    g_hash_table_unref(targets->strangers);
    g_ptr_array_unref(targets->running);
    g_ptr_array_unref(targets->all);
    gms_mapped_modules_free(targets->modules);
    gms_unwinder_free(targets->unwinder);
    gms_trace_free(targets->trace);
    g_free(targets);
}

GmsTargetProcess *gms_targets_find(const GmsTargets *targets, pid_t pid)
{
    return g_hash_table_lookup(targets->by_pid, GINT_TO_POINTER(pid));
}

GmsTraceProcess *gms_targets_get_record(const GmsTargets *targets, const GmsTargetProcess *target)
{
    return &g_array_index(targets->trace->processes, GmsTraceProcess, target->id);
}

GmsTargetProcess *gms_targets_get(GmsTargets *targets, pid_t pid, pid_t parent, gint64 time)
{
    GmsTargetProcess *target = gms_targets_find(targets, pid);

    /* The news of a short process's start may come after its end has been seen. */
    if (target && (parent == 0 || target->end == 0 || time < target->end + GMS_SECOND))
        return target;

    target = g_new0(GmsTargetProcess, 1);
    target->pid = pid;
    target->id = gms_trace_add_process(targets->trace, pid);
    target->start = MAX(time, targets->start);
    target->threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    target->space = gms_address_space_new();
    g_ptr_array_add(targets->all, target);
    g_ptr_array_add(targets->running, target);
    g_hash_table_insert(targets->by_pid, GINT_TO_POINTER(pid), target);

    GmsTraceProcess *record = gms_targets_get_record(targets, target);
    const GmsTargetProcess *known_parent = parent != pid ? gms_targets_find(targets, parent) : NULL;
    record->start = target->start - targets->start;
    record->parent = known_parent ? known_parent->id : GMS_NONE;
    return target;
}

GmsTargetThread *gms_targets_get_thread(GmsTargets *targets, GmsTargetProcess *target, pid_t tid)
{
    GmsTargetThread *thread = g_hash_table_lookup(target->threads, GINT_TO_POINTER(tid));

    if (!thread) {
        thread = g_new0(GmsTargetThread, 1);
        thread->tid = tid;
        thread->id = gms_trace_add_thread(targets->trace, target->id, tid);
        thread->wait.stack = GMS_NONE;
        /* A thread has its process's name until it takes another. */
        g_array_index(targets->trace->threads, GmsTraceThread, thread->id).name =
            g_strdup(gms_targets_get_record(targets, target)->name);
        g_hash_table_insert(target->threads, GINT_TO_POINTER(tid), thread);
    }
    return thread;
}

static void replace_name(char **kept, const char *name)
{
    g_free(*kept);
    *kept = g_strndup(name, strnlen(name, THREAD_NAME_SIZE));
}

void gms_targets_name_thread(GmsTargets *targets, GmsTargetProcess *target, pid_t tid,
                             const char *name)
{
    guint32 id = gms_targets_get_thread(targets, target, tid)->id;

    replace_name(&g_array_index(targets->trace->threads, GmsTraceThread, id).name, name);
    if (tid == target->pid)
        replace_name(&gms_targets_get_record(targets, target)->name, name);
}

void gms_targets_reset_space(GmsTargets *targets, GmsTargetProcess *target,
                             const GmsTargetProcess *parent)
{
    GmsAddressSpace *space =
        parent ? gms_address_space_copy(parent->space) : gms_address_space_new();

    gms_address_space_free(target->space);
    target->space = space;
    target->space_time = 0;
    target->space_unloads = parent ? parent->space_unloads : 0;
    gms_targets_get_record(targets, target)->executable =
        parent ? gms_targets_get_record(targets, parent)->executable : GMS_NONE;
}

GString *gms_target_read_maps(const GmsTargetProcess *target)
{
    g_autoptr(GArray) tids = gms_proc_list_threads(target->pid);

    /* The file of a main thread that has ended is empty. */
    for (guint i = 0; i < MIN(tids->len, 2); i++) {
        g_autofree char *path =
            g_strdup_printf("/proc/%d/task/%d/maps", target->pid, g_array_index(tids, pid_t, i));
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && *text)
            return g_string_new(text);
    }
    return NULL;
}

void gms_targets_update_space(GmsTargets *targets, GmsTargetProcess *target)
{
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", target->pid);
    g_autofree char *executable = g_file_read_link(link, NULL);

    target->space_time = gms_record_now();
    g_autoptr(GString) maps = gms_target_read_maps(target);
    if (maps)
        gms_mapped_modules_add_maps(targets->modules, target->space, maps->str, maps->len);
    if (executable)
        gms_targets_get_record(targets, target)->executable =
            gms_mapped_modules_find(targets->modules, executable);
}

static void append_sample(GmsTargets *targets, guint32 metric, GmsTraceSample sample)
{
    sample.time = MAX(sample.time - targets->start, 0);
    g_array_append_val(gms_targets_get_metric(targets, metric)->samples, sample);
}

void gms_targets_add_sample(GmsTargets *targets, GmsTargetProcess *target, pid_t tid,
                            guint32 metric, gint64 time, guint64 weight, guint32 stack)
{
    GmsTargetThread *thread = gms_targets_get_thread(targets, target, tid);

    append_sample(targets, metric, (GmsTraceSample){time, weight, thread->id, stack});
    if (metric == targets->cpu_metric) {
        thread->may_have_new_name = TRUE;
        target->counted_nanoseconds += (gint64)weight;
        targets->sampled_nanoseconds += (gint64)weight;
    }
}

void gms_targets_add_unsampled(GmsTargets *targets, GmsTargetProcess *target, guint32 metric,
                               gint64 time, guint64 weight)
{
    guint32 mark = gms_trace_intern_mark(targets->trace, GMS_TRACE_MARK_UNSAMPLED);
    guint32 stack = gms_trace_intern_stack(targets->trace, GMS_NONE, mark);
    guint32 thread = gms_targets_get_thread(targets, target, target->pid)->id;

    append_sample(targets, metric, (GmsTraceSample){time, weight, thread, stack});
    if (metric == targets->cpu_metric) {
        target->counted_nanoseconds += (gint64)weight;
        targets->unsampled_nanoseconds += (gint64)weight;
    }
}
