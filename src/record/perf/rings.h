#pragma once

#include <glib.h>
#include <time.h>

/* The buffers into which the kernel writes perf_event's records, one for each processor. */
typedef struct _GmsRings GmsRings;

/* bytes is a whole record, and lasts until the function returns. */
typedef void (*GmsRingRecordFunc)(const guint8 *bytes, gsize size, gpointer data);

GmsRings *gms_rings_new(GError **error);
void gms_rings_free(GmsRings *rings);

guint gms_rings_count(const GmsRings *rings);
int gms_rings_get_cpu(const GmsRings *rings, guint ring);
/* Sends an event's records to a ring. It must be of that processor, and use CLOCK_MONOTONIC. */
gboolean gms_rings_connect(GmsRings *rings, guint ring, int event_file);

/* Returns early on a signal, or when a ring is filling up. */
void gms_rings_sleep(GmsRings *rings, const struct timespec *duration);
void gms_rings_read(GmsRings *rings, GmsRingRecordFunc func, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsRings, gms_rings_free)
