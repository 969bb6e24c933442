#pragma once

#include "record/launcher.h"
#include "record/options.h"
#include "record/targets/targets.h"

/* Chooses between the timer and perf_event, and runs what it chose. */
typedef struct _GmsSamplers GmsSamplers;

/* Adds the events' metrics to the trace, and notes the method there. */
GmsSamplers *gms_samplers_new(GmsTargets *targets, const GmsRecordOptions *options,
                              const GmsLaunch *launch, GError **error);
void gms_samplers_free(GmsSamplers *samplers);

/* Takes an environment, and returns the one that the command needs. */
GStrv gms_samplers_add_to_environment(const GmsSamplers *samplers, GStrv environment);
/* target is the command before it runs its program, or the process that the user named. */
gboolean gms_samplers_start(GmsSamplers *samplers, GmsTargetProcess *target, GError **error);

/* Returns early on a signal, or when there is much to read. */
void gms_samplers_sleep(GmsSamplers *samplers, gint64 nanoseconds);
void gms_samplers_read(GmsSamplers *samplers);
/* Finds the descendants that the timer does not reach, and attaches perf_event to them. */
void gms_samplers_cover_missed_processes(GmsSamplers *samplers);
void gms_samplers_finish(GmsSamplers *samplers);

/* Tells the user what could not be sampled, and why. */
void gms_samplers_tell_gaps(const GmsSamplers *samplers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsSamplers, gms_samplers_free)
