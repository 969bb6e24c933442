#pragma once

#include <time.h>

#include "record/targets/targets.h"

/* Samples CPU time and other events with perf_event. What a process starts inherits its events. */
typedef struct _GmsPerfSampler GmsPerfSampler;

/* event_names, which may be NULL, become metrics of the trace. */
GmsPerfSampler *gms_perf_sampler_new(GmsTargets *targets, GStrv event_names, GError **error);
void gms_perf_sampler_free(GmsPerfSampler *sampler);

gboolean gms_perf_sampler_sees_kernel(const GmsPerfSampler *sampler);
/* Whether it sees the kernel, but the names of its functions are hidden. */
gboolean gms_perf_sampler_lacks_kernel_names(const GmsPerfSampler *sampler);

/* Starts on every thread of a process: now, or when it next runs a program. */
gboolean gms_perf_sampler_attach(GmsPerfSampler *sampler, GmsTargetProcess *target,
                                 gboolean at_exec, GError **error);

void gms_perf_sampler_sleep(GmsPerfSampler *sampler, const struct timespec *duration);
void gms_perf_sampler_read(GmsPerfSampler *sampler);
/* Stops sampling, reads the rest, and adds the events that were counted but not sampled. */
void gms_perf_sampler_finish(GmsPerfSampler *sampler);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsPerfSampler, gms_perf_sampler_free)
