#pragma once

#include <linux/perf_event.h>

#include "formats/trace.h"

/* The events that perf_event can sample, and why it may refuse. */

typedef struct {
    char *name; /* without a suffix such as ":u" */
    GmsTraceScope scope;
    gboolean is_scope_chosen; /* by the user; otherwise the kernel is left out where it is denied */
    struct perf_event_attr attributes; /* only what to count, and how often */
} GmsLiveEvent;

GmsLiveEvent gms_live_event_for_cpu_time(gint64 period);
/* text is a name, perhaps with ":u", ":k" or ":uk". rate is the wanted samples a second. */
gboolean gms_live_event_parse(GmsLiveEvent *event, const char *text, guint rate, GError **error);
void gms_live_event_clear(GmsLiveEvent *event);

/* Tries the event on the recorder itself, and settles its scope. */
gboolean gms_live_event_probe(GmsLiveEvent *event, GError **error);

/* Returns a descriptor, or -1 with errno set. */
int gms_perf_event_open(const struct perf_event_attr *attributes, pid_t tid, int cpu);
