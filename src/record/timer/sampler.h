#pragma once

#include "record/targets/targets.h"

/* The recorder's side of the timer method: it reads what the preloaded library sends. */
typedef struct _GmsTimerSampler GmsTimerSampler;

GmsTimerSampler *gms_timer_sampler_new(GmsTargets *targets, GError **error);
/* The processes that still run stop their timers. */
void gms_timer_sampler_free(GmsTimerSampler *sampler);

/* Takes an environment, and returns it with what makes a program load the library. */
GStrv gms_timer_sampler_add_to_environment(const GmsTimerSampler *sampler, GStrv environment);

/* Returns early on a signal, or when the channel is filling up. */
void gms_timer_sampler_sleep(GmsTimerSampler *sampler, const struct timespec *duration);
void gms_timer_sampler_read(GmsTimerSampler *sampler);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsTimerSampler, gms_timer_sampler_free)
