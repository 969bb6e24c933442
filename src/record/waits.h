#pragma once

#include "record/targets/targets.h"

/* Samples the stacks of blocked threads from outside. No thread is stopped or sent a signal, since
 * either would cut its wait short. */
typedef struct _GmsWaitSampler GmsWaitSampler;

GmsWaitSampler *gms_wait_sampler_new(GmsTargets *targets);
void gms_wait_sampler_free(GmsWaitSampler *sampler);

/* Charges the time since the last poll to each thread that is blocked now. Returns how many
 * threads there are. */
guint gms_wait_sampler_poll(GmsWaitSampler *sampler, gint64 now);
/* Adds the waits that are still going on to the trace. */
void gms_wait_sampler_finish(GmsWaitSampler *sampler);

/* Why the first process's waits could not be seen, or NULL. */
char *gms_wait_sampler_explain_denial(const GmsWaitSampler *sampler);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsWaitSampler, gms_wait_sampler_free)
