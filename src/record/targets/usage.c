#include "record/targets/usage.h"

/* A thread's samples lag behind its clock by up to a period or a tick. */
#define LAG_OF_THREAD GMS_MILLISECONDS(10)
#define LAG_OF_PROCESS GMS_MILLISECONDS(40)

gint64 gms_usage_get_nanoseconds(const GmsTargets *targets, const GmsTargetProcess *target)
{
    const GmsTraceProcess *record = gms_targets_get_record(targets, target);

    return MAX(record->user_nanoseconds, 0) + MAX(record->system_nanoseconds, 0);
}

static gint64 get_uncounted(const GmsTargets *targets, const GmsTargetProcess *target)
{
    return gms_usage_get_nanoseconds(targets, target) - target->counted_nanoseconds;
}

/* /proc rounds times down, so a later answer may be smaller than the process's own. */
static void note_usage(GmsTargets *targets, GmsTargetProcess *target, const GmsUsage *usage)
{
    GmsTraceProcess *record = gms_targets_get_record(targets, target);
    const GmsUsage *before = &target->usage_before;

    record->user_nanoseconds =
        MAX(record->user_nanoseconds, usage->user_nanoseconds - before->user_nanoseconds);
    record->system_nanoseconds =
        MAX(record->system_nanoseconds, usage->system_nanoseconds - before->system_nanoseconds);
    record->minor_faults = MAX(record->minor_faults, usage->minor_faults - before->minor_faults);
    record->major_faults = MAX(record->major_faults, usage->major_faults - before->major_faults);
}

static void note_memory(GmsTargets *targets, GmsTargetProcess *target, const char *status,
                        gint64 time)
{
    GmsTraceProcess *record = gms_targets_get_record(targets, target);
    gint64 resident = gms_proc_status_get_bytes(status, "\nVmRSS:");
    gint64 peak = gms_proc_status_get_bytes(status, "\nVmHWM:");

    record->peak_bytes = MAX(record->peak_bytes, peak);
    if (resident >= 0 && resident != target->resident_bytes && time > target->resident_time) {
        GmsTraceResidentSize size = {MAX(time - targets->start, 0), resident};
        g_array_append_val(record->resident_sizes, size);
        target->resident_bytes = resident;
        target->resident_time = time;
    }
}

static void read_thread_names(GmsTargets *targets, GmsTargetProcess *target)
{
    GHashTableIter iterator;
    GmsTargetThread *thread;
    char name[32];

    g_hash_table_iter_init(&iterator, target->threads);
    while (g_hash_table_iter_next(&iterator, NULL, (gpointer *)&thread)) {
        if (thread->may_have_new_name && thread->tid != target->pid &&
            gms_proc_read(target->pid, thread->tid, "comm", name, sizeof name))
            gms_targets_name_thread(targets, target, thread->tid, g_strchomp(name));
        thread->may_have_new_name = FALSE;
    }
}

void gms_usage_begin_now(GmsTargetProcess *target)
{
    GmsProcStat stat;

    if (gms_proc_read_stat(target->pid, &stat))
        target->usage_before = stat.usage;
}

void gms_usage_end(GmsTargets *targets, GmsTargetProcess *target, gint64 time)
{
    if (target->end != 0)
        return;
    target->end = MAX(time, target->start);
    gms_targets_get_record(targets, target)->end = target->end - targets->start;
    g_ptr_array_remove_fast(targets->running, target);
}

void gms_usage_poll_one(GmsTargets *targets, GmsTargetProcess *target, gint64 now)
{
    GmsProcStat stat;
    char status[4096];

    if (!gms_proc_read_stat(target->pid, &stat)) {
        gms_usage_end(targets, target, now);
        return;
    }

    /* The samples have had time to catch up with the last poll. What is missing is added as the
     * run goes, so that it lies at the right time and is in the file if the recorder is killed. */
    gint64 lag = stat.n_threads * MAX(LAG_OF_THREAD, targets->period);
    gint64 missing = get_uncounted(targets, target) - lag;
    if (missing > LAG_OF_PROCESS)
        gms_targets_add_unsampled(targets, target, targets->cpu_metric, now, missing);

    note_usage(targets, target, &stat.usage);
    gms_targets_name_thread(targets, target, target->pid, stat.name);
    if (stat.has_ended) {
        gms_usage_end(targets, target, now);
        return;
    }
    if (gms_proc_read(target->pid, 0, "status", status, sizeof status))
        note_memory(targets, target, status, now);
    read_thread_names(targets, target);
}

void gms_usage_poll(GmsTargets *targets, gint64 now)
{
    /* A process that has ended gives its place to the last one. */
    for (guint i = targets->running->len; i-- > 0;)
        gms_usage_poll_one(targets, targets->running->pdata[i], now);
}

void gms_usage_take_last(GmsTargets *targets, GmsTargetProcess *target, const GmsUsage *usage,
                         const char *status, gint64 time)
{
    note_usage(targets, target, usage);
    note_memory(targets, target, status, time);
    gms_usage_end(targets, target, time);
}

void gms_usage_finish(GmsTargets *targets, gint64 known_nanoseconds, gint64 now)
{
    gms_usage_poll(targets, now);
    for (guint i = 0; i < targets->all->len; i++) {
        GmsTargetProcess *target = targets->all->pdata[i];
        gint64 uncounted = get_uncounted(targets, target);

        /* A poll sees an end up to its interval late. */
        if (target->end != 0 && target->last_thread_exit != 0 && !target->has_timer)
            gms_targets_get_record(targets, target)->end =
                target->last_thread_exit - targets->start;
        gms_usage_end(targets, target, now);
        if (uncounted > 0)
            gms_targets_add_unsampled(targets, target, targets->cpu_metric, target->end, uncounted);
    }

    gint64 rest = known_nanoseconds - targets->sampled_nanoseconds - targets->unsampled_nanoseconds;
    GmsTargetProcess *first = targets->all->pdata[0];
    if (rest > 0)
        gms_targets_add_unsampled(targets, first, targets->cpu_metric, first->end, rest);
}
