#pragma once

#include "formats/perf/records.h"

/* Puts records in order of time. perf empties the buffers of all processors in rounds, so a sample
 * may be written before the mapping that it lies in, but never more than a round before. */
typedef struct _GmsPerfQueue GmsPerfQueue;

/* The record lasts until the function returns. FALSE, with error set, ends the reading. */
typedef gboolean (*GmsPerfRecordFunc)(const GmsPerfRecord *record, gpointer data, GError **error);

GmsPerfQueue *gms_perf_queue_new(GmsPerfRecordFunc func, gpointer data);
void gms_perf_queue_free(GmsPerfQueue *queue);

/* Each of these passes on the records that it makes ready. */

/* bytes is what record was parsed from. */
gboolean gms_perf_queue_add(GmsPerfQueue *queue, const GmsPerfRecord *record, const guint8 *bytes,
                            GError **error);
gboolean gms_perf_queue_end_round(GmsPerfQueue *queue, GError **error);
gboolean gms_perf_queue_finish(GmsPerfQueue *queue, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsPerfQueue, gms_perf_queue_free)
