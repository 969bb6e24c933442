#pragma once

#include "base/progress.h"
#include "formats/perf/queue.h"

/* Reads a perf.data file in one pass, holding little of it at a time. */

gboolean gms_perf_data_is_one(const guint8 *head, gsize size);

typedef struct {
    const char *path;
    const char *name;       /* what errors call the file */
    GmsPerfHeader *header;  /* filled before the records that need it */
    GmsPerfRecordFunc func; /* gets the records in order of time */
    gpointer data;
    const GmsProgress *progress;
    gboolean cut_short; /* set if the file ends early, or is damaged from some record on */
} GmsPerfReading;

gboolean gms_perf_read_records(GmsPerfReading *reading, GError **error);
