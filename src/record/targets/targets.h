#pragma once

#include "program/unwind/unwinder.h"
#include "record/targets/modules.h"
#include "record/targets/proc.h"

/* The processes that are being recorded, and the trace that is made of them. Samplers tell it what
 * they see. All times are those of gms_record_now(). */

/* What the last look at a blocked thread found. */
typedef struct {
    guint32 stack; /* GMS_NONE if it was not blocked */
    guint hash_of_schedstat;
    gint64 time, nanoseconds; /* the part that is not in the trace yet */
} GmsWait;

typedef struct {
    pid_t tid;
    guint32 id; /* in the trace */
    gboolean may_have_new_name;
    GmsWait wait;
} GmsTargetThread;

typedef struct {
    pid_t pid;
    guint32 id;          /* in the trace */
    gint64 start, end;   /* end is 0 while it runs */
    GHashTable *threads; /* of GmsTargetThread, by tid */

    GmsAddressSpace *space;
    gint64 space_time;     /* when the space was last known to be complete */
    guint32 space_unloads; /* see GmsMessage */

    GmsUsage usage_before;      /* what it had used when recording began */
    gint64 counted_nanoseconds; /* the weight of its CPU samples */
    gint64 resident_bytes, resident_time;

    gboolean has_timer, has_perf; /* while it has both, perf_event's records are passed over */
    gboolean has_new_samples;     /* from the timer */
    gint64 used_at_last_sample;   /* its CPU time when that was last true */
    gint64 last_thread_exit;      /* as perf_event tells it, or 0 */
} GmsTargetProcess;

typedef struct {
    GmsTrace *trace;
    GmsUnwinder *unwinder;
    GmsMappedModules *modules;
    gint64 start, period;
    guint32 cpu_metric;
    GPtrArray *all,
        *running; /* of GmsTargetProcess; the first of all is the one that the user named */
    GHashTable *by_pid;
    /* The recorder's children that are not the command's, such as a shell's ">(tee log)". */
    GHashTable *strangers;

    /* For the summary at the end. */
    gint64 sampled_nanoseconds, unsampled_nanoseconds;
} GmsTargets;

/* period is the CPU time between samples. */
GmsTargets *gms_targets_new(gint64 period);
void gms_targets_free(GmsTargets *targets);

static inline gboolean gms_targets_is_stranger(const GmsTargets *targets, pid_t pid)
{
    return g_hash_table_contains(targets->strangers, GINT_TO_POINTER(pid));
}

/* The last process with that id, or NULL. */
GmsTargetProcess *gms_targets_find(const GmsTargets *targets, pid_t pid);
/* The same, but a new process is added. parent is 0 unless the process is known to start at that
 * time, in which case it may have the id of one that has ended. */
GmsTargetProcess *gms_targets_get(GmsTargets *targets, pid_t pid, pid_t parent, gint64 time);
GmsTargetThread *gms_targets_get_thread(GmsTargets *targets, GmsTargetProcess *target, pid_t tid);
GmsTraceProcess *gms_targets_get_record(const GmsTargets *targets, const GmsTargetProcess *target);

/* The main thread's name is also that of its process. name need not end within 16 bytes. */
void gms_targets_name_thread(GmsTargets *targets, GmsTargetProcess *target, pid_t tid,
                             const char *name);
/* Starts the process's mappings anew: as a copy of its parent's, or else empty. */
void gms_targets_reset_space(GmsTargets *targets, GmsTargetProcess *target,
                             const GmsTargetProcess *parent);
/* The text of the process's maps file as it is now, or NULL. */
GString *gms_target_read_maps(const GmsTargetProcess *target);
/* Adds those mappings, and notes which is the executable. */
void gms_targets_update_space(GmsTargets *targets, GmsTargetProcess *target);

void gms_targets_add_sample(GmsTargets *targets, GmsTargetProcess *target, pid_t tid,
                            guint32 metric, gint64 time, guint64 weight, guint32 stack);
/* Adds a sample of what is known to have happened, but was caught by no sample. */
void gms_targets_add_unsampled(GmsTargets *targets, GmsTargetProcess *target, guint32 metric,
                               gint64 time, guint64 weight);

static inline GmsTraceMetric *gms_targets_get_metric(const GmsTargets *targets, guint32 metric)
{
    return &g_array_index(targets->trace->metrics, GmsTraceMetric, metric);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsTargets, gms_targets_free)
