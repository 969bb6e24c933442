#pragma once

#include "record/targets/targets.h"

/* Keeps count of the time, memory and page faults that each process has used, and of when it ends.
 * CPU time that no sample caught is added to the trace as such. */

/* Leaves out what a running process has used so far. */
void gms_usage_begin_now(GmsTargetProcess *target);

/* The CPU time that a process is known to have used. */
gint64 gms_usage_get_nanoseconds(const GmsTargets *targets, const GmsTargetProcess *target);

/* Asks /proc about one process, which may be a zombie, or about all that run. */
void gms_usage_poll_one(GmsTargets *targets, GmsTargetProcess *target, gint64 now);
void gms_usage_poll(GmsTargets *targets, gint64 now);

/* Takes a process's own last word. status is the text of its status file. */
void gms_usage_take_last(GmsTargets *targets, GmsTargetProcess *target, const GmsUsage *usage,
                         const char *status, gint64 time);
void gms_usage_end(GmsTargets *targets, GmsTargetProcess *target, gint64 time);

/* To be called after the last sample. known_nanoseconds is CPU time that the processes together
 * are known to have used, which covers those that came and went unseen. */
void gms_usage_finish(GmsTargets *targets, gint64 known_nanoseconds, gint64 now);
