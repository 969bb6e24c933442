#pragma once

#include "formats/perf/records.h"
#include "formats/trace.h"
#include "program/unwind/address-space.h"

/* The threads and processes of a perf.data file, as they are at the record that was last read. */
typedef struct _GmsPerfTasks GmsPerfTasks;

GmsPerfTasks *gms_perf_tasks_new(GmsTrace *trace);
void gms_perf_tasks_free(GmsPerfTasks *tasks);

/* Times are on the trace's clock, or -1 for a record without one. */
void gms_perf_tasks_fork(GmsPerfTasks *tasks, const GmsPerfRecord *record, gint64 time);
void gms_perf_tasks_exit(GmsPerfTasks *tasks, const GmsPerfRecord *record, gint64 time);
void gms_perf_tasks_name(GmsPerfTasks *tasks, const GmsPerfRecord *record);
/* module is GMS_NONE for data. */
void gms_perf_tasks_map(GmsPerfTasks *tasks, const GmsPerfRecord *record, guint32 module);

/* The trace's thread that a sample is of, and what its process has mapped. Only threads and
 * processes that were asked for are in the trace, since a whole system has many idle ones. */
guint32 gms_perf_tasks_find(GmsPerfTasks *tasks, const GmsPerfRecord *record,
                            const GmsAddressSpace **space);
/* How many threads there have been. */
guint gms_perf_tasks_count(const GmsPerfTasks *tasks);

/* Gives the trace's threads and processes their names, parents and times. */
void gms_perf_tasks_finish(GmsPerfTasks *tasks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsPerfTasks, gms_perf_tasks_free)
