#pragma once

#include "formats/perf/header.h"

/* The records that the kernel writes into a perf.data file, as far as a profile needs them. Their
 * strings and cursors point into the record's bytes. */

typedef enum {
    GMS_PERF_OTHER,
    GMS_PERF_SAMPLE,
    GMS_PERF_MAP,          /* a process or the kernel mapped something */
    GMS_PERF_NAME,         /* a thread got a name, perhaps by running another program */
    GMS_PERF_FORK,         /* a thread or a process started */
    GMS_PERF_EXIT,         /* a thread ended */
    GMS_PERF_LOST,         /* the kernel's buffer was full */
    GMS_PERF_LOST_SAMPLES, /* an event's own count of losses, which may include the above */
} GmsPerfRecordKind;

typedef struct {
    guint64 ip, period;
    GmsCursor counters;  /* what gms_perf_next_counter() reads, where the event reads any */
    GmsCursor callchain; /* 64-bit addresses and context marks, innermost first */
    GmsCursor branches;  /* three 64-bit words each, the first being where the branch was */
    GmsCursor registers; /* 64 bits for each in the event's mask; empty in a kernel thread */
    gboolean is_32_bit;  /* the process that the registers are of */
    GmsCursor stack;     /* the user stack, from its pointer upward */
} GmsPerfSample;

typedef struct {
    guint64 start, size, offset;
    guint64 inode; /* or 0 */
    const char *path;
    gboolean is_code;
    char build_id[2 * GMS_PERF_BUILD_ID_BYTES + 1]; /* or "" */
} GmsPerfMap;

typedef struct {
    GmsPerfRecordKind kind;
    guint32 event;   /* an index into the header's events */
    guint mode;      /* PERF_RECORD_MISC_KERNEL, _USER and so on */
    gint32 pid, tid; /* or -1 */
    guint64 time;    /* in nanoseconds, or 0 */
    gsize used_size; /* how many of its first bytes say all this; a stack's room is mostly unused */
    union {
        GmsPerfSample sample;
        GmsPerfMap map;
        struct {
            const char *text;
            gboolean is_exec;
        } name;
        struct {
            gint32 pid, tid;
            gboolean shares_maps; /* a process that perf found running lists its own */
        } parent;
        guint64 lost;
    };
} GmsPerfRecord;

/* bytes is a whole record, and the header must have an event. FALSE if the record is damaged. */
gboolean gms_perf_record_parse(const GmsPerfHeader *header, const guint8 *bytes, gsize size,
                               GmsPerfRecord *record);

/* A copy that holds its own bytes, for g_free(). bytes is what record was parsed from. */
GmsPerfRecord *gms_perf_record_copy(const GmsPerfRecord *record, const guint8 *bytes);

/* Reads the next of a sample's counters. FALSE after the last. */
gboolean gms_perf_next_counter(const GmsPerfEvent *event, GmsCursor *counters, guint64 *id,
                               guint64 *value);
