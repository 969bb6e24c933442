#pragma once

#include <glib.h>
#include <linux/perf_event.h>

/* Writes perf.data files with chosen records, after the layouts in linux/perf_event.h. */

typedef struct {
    gboolean big_endian;
    GByteArray *records;
    GArray *events;   /* of struct perf_event_attr; the one with index i has the id FIRST_ID + i */
    GPtrArray *names; /* of the events */
    const char *arch; /* or NULL */

    /* The next record gets these. The time then advances by 1. */
    guint64 time;
    guint32 pid, tid;
    guint event;
} PerfFile;

#define FIRST_ID 100

typedef enum { FORM_FILE, FORM_PIPE, FORM_ZSTD, FORM_ZSTD_PADDED, N_FORMS } PerfForm;

/* Lists of 64-bit words, as two arguments. */
#define WORDS(...) (const guint64[]){__VA_ARGS__}, sizeof((guint64[]){__VA_ARGS__}) / 8

PerfFile *perf_file_new(gboolean big_endian);
void perf_file_free(PerfFile *file);

/* Samples have an id, an address, a thread, a time, a period, and the given fields after those. */
struct perf_event_attr *perf_add_event(PerfFile *file, const char *name, guint32 type,
                                       guint64 config, guint64 more_fields);

void perf_add_map(PerfFile *file, guint misc, guint64 start, guint64 size, guint64 offset,
                  guint64 inode, const char *path);
void perf_add_name(PerfFile *file, guint misc, const char *name);
/* The file's pid and tid are those of the new thread. */
void perf_add_fork(PerfFile *file, guint32 parent_pid);
void perf_add_sample(PerfFile *file, guint misc, guint64 ip, guint64 period, const guint64 *more,
                     gsize n_more);
/* Any other record. Those of the kernel get their trailer. */
void perf_add_record(PerfFile *file, guint32 type, const guint64 *words, gsize n_words);
void perf_end_round(PerfFile *file);

GByteArray *perf_file_encode(const PerfFile *file, PerfForm form);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PerfFile, perf_file_free)
