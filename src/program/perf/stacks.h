#pragma once

#include "program/perf/kernel.h"
#include "program/unwind/unwinder.h"

/* Turns the callchain, the copied stack or the branch records of a sample into a trace's stack. */
typedef struct {
    GmsTrace *trace;
    const GmsPerfHeader *header;
    GmsPerfKernel *kernel;
    GmsUnwinder *unwinder;
} GmsPerfStacks;

/* Whether an event's samples tell their callers. */
gboolean gms_perf_event_has_stacks(const GmsPerfEvent *event);

/* space is that of the sample's process. */
guint32 gms_perf_stacks_add(const GmsPerfStacks *stacks, const GmsPerfRecord *record,
                            const GmsAddressSpace *space);
