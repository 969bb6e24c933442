#pragma once

#include "base/ids.h"
#include "base/key-table.h"

/* What a sampling profiler saw, as plain records. perf.data, folded stacks and our own recordings
 * are all read into a trace. Records refer to each other by their index in its arrays. */

typedef enum {
    GMS_TRACE_MODULE_FILE, /* an executable or shared library */
    GMS_TRACE_MODULE_VDSO,
    GMS_TRACE_MODULE_KERNEL,
    GMS_TRACE_MODULE_ANONYMOUS, /* code in no file, as a JIT compiler makes it */
    GMS_TRACE_MODULE_NAMED,     /* frames that come as names alone, as in folded stacks */
} GmsTraceModuleKind;

typedef struct {
    GmsTraceModuleKind kind;
    char *path;     /* as recorded, so not safe to show */
    char *build_id; /* in lower-case hex, or NULL */
    GBytes *image;  /* the vDSO's ELF image where the trace holds it; else NULL */
    /* Without a build id, these tell whether the file at path is still the one that ran. */
    guint64 inode; /* or 0 */
    gint64 ran_by; /* a time in seconds since 1970 after which it was not mapped, or 0 */
} GmsTraceModule;

/* Frames that stand for no code. They keep samples from being lost or given to a neighbour. */
typedef enum {
    GMS_TRACE_MARK_NONE,
    GMS_TRACE_MARK_CUT_SHORT, /* the outermost frame of a stack that did not reach its root */
    GMS_TRACE_MARK_UNSAMPLED, /* the only frame of CPU time that no sample caught */
    GMS_TRACE_MARK_UNMAPPED,  /* an address in no known mapping */
} GmsTraceMark;

/* One instruction. In a caller's frame it is the byte before the return address, which lies in the
 * call, so that every location can be looked up as it is. */
typedef struct {
    guint32 module; /* GMS_NONE for a mark */
    GmsTraceMark mark;
    guint64 offset; /* in the module's file or image; the address itself in other modules */
    char *name;     /* the function, where the trace names it (kernel, folded); else NULL */
} GmsTraceLocation;

/* Stacks form a tree: each is an innermost frame on top of its caller's stack. */
typedef struct {
    guint32 caller; /* an earlier stack, or GMS_NONE in an outermost frame */
    guint32 location;
} GmsTraceStack;

typedef struct {
    gint64 time;    /* nanoseconds since GmsTrace.start_time; 0 without times */
    guint64 weight; /* in the metric's unit */
    guint32 thread, stack;
} GmsTraceSample;

typedef enum {
    GMS_TRACE_UNIT_NANOSECONDS,
    GMS_TRACE_UNIT_EVENTS,
    GMS_TRACE_UNIT_SAMPLES, /* each weight is a number of samples of unknown length */
} GmsTraceUnit;

/* Where a metric was sampled. */
typedef enum {
    GMS_TRACE_SCOPE_ALL,
    GMS_TRACE_SCOPE_USER,
    GMS_TRACE_SCOPE_KERNEL,
} GmsTraceScope;

typedef struct {
    char *name; /* "cpu" and "wait" for those times; else the event, such as "page-faults" */
    GmsTraceUnit unit;
    gboolean has_stacks; /* if not, each stack is its innermost frame alone */
    guint64 lost;        /* samples that were taken but not written */
    guint64 guessed;     /* samples whose callers were found by searching the stack */
    GmsTraceScope scope;
    GArray *samples; /* of GmsTraceSample, in any order */
} GmsTraceMetric;

typedef struct {
    guint32 process;
    gint64 tid; /* -1 when unknown */
    char *name; /* its last one, or NULL */
} GmsTraceThread;

typedef struct {
    gint64 time;
    guint64 bytes;
} GmsTraceResidentSize;

/* Numbers that are unknown are -1. */
typedef struct {
    gint64 pid;
    guint32 parent;     /* or GMS_NONE */
    guint32 executable; /* the module that it ran last, or GMS_NONE */
    char *name;         /* or NULL */
    gint64 start, end;  /* on the samples' clock */
    gint64 user_nanoseconds, system_nanoseconds;
    gint64 peak_bytes, minor_faults, major_faults;
    GArray *resident_sizes; /* of GmsTraceResidentSize, by time */
} GmsTraceProcess;

typedef struct {
    GArray *modules, *locations, *stacks, *metrics, *threads, *processes;

    gboolean has_times;
    gint64 start_time;  /* nanoseconds since 1970, or 0 when unknown */
    gint64 rank;        /* in an MPI job, or -1 */
    gint64 rank_count;  /* of that job, or -1 */
    char *job;          /* what its launcher calls that job, or NULL */
    char *method;       /* how our recorder sampled: "timer" or "perf"; else NULL */
    char *host;         /* or NULL */
    GStrv command;      /* what was recorded, or NULL; only ever shown */
    gboolean cut_short; /* the file ends early, and this is what came before */

    /* These number the locations and stacks, so that each is held once. */
    GmsKeyTable location_ids, stack_ids;
    GHashTable *name_ids;
} GmsTrace;

GmsTrace *gms_trace_new(void);
void gms_trace_free(GmsTrace *trace);

/* Each returns the record's index, and adds it only if the trace has no equal one. */
guint32 gms_trace_intern_module(GmsTrace *trace, GmsTraceModuleKind kind, const char *path,
                                const char *build_id);
guint32 gms_trace_intern_location(GmsTrace *trace, guint32 module, guint64 offset);
guint32 gms_trace_intern_named_location(GmsTrace *trace, guint32 module, const char *name);
guint32 gms_trace_intern_mark(GmsTrace *trace, GmsTraceMark mark);
guint32 gms_trace_intern_stack(GmsTrace *trace, guint32 caller, guint32 location);

/* Each returns the new record's index. Fields without an argument start as unknown. */
guint32 gms_trace_add_metric(GmsTrace *trace, const char *name, GmsTraceUnit unit);
guint32 gms_trace_add_process(GmsTrace *trace, gint64 pid);
guint32 gms_trace_add_thread(GmsTrace *trace, guint32 process, gint64 tid);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsTrace, gms_trace_free)
