#pragma once

#include "formats/job/reader.h"

/* Hardware counters from HPM, libhpm or perf stat. */

typedef enum {
    GMS_READING_EXACT,
    GMS_READING_ROUNDED, /* a job's lowest or highest value, to seven digits */
    GMS_READING_MEAN,    /* over the ranks of a job, and so of no rank */
} GmsCounterReadingKind;

/* One counter in one region of one rank. */
typedef struct {
    const char *region; /* "" for the whole process */
    const char *name;
    const char *unit; /* "" for a plain count */
    GmsCounterReadingKind kind;
    guint32 rank;         /* GMS_NONE if the file does not say */
    double value;         /* NAN if it was not counted */
    double seconds;       /* in the region, or NAN */
    gboolean is_cpu_time; /* seconds are that, since elapsed time was not counted */
} GmsCounterReading;

typedef struct {
    GArray *readings;      /* of GmsCounterReading; never empty */
    GStringChunk *strings; /* what they point into */
    char *warning;         /* about a region that the writer gave up on, or NULL */
} GmsCounterFile;

GmsCounterFile *gms_counter_file_parse(const char *name, const guint8 *data, gsize size,
                                       GError **error);
void gms_counter_file_free(GmsCounterFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsCounterFile, gms_counter_file_free)

/* The layouts. Each reads from the reader's current line, which its test accepted, to the end. */

gboolean gms_hpm_starts_at(const char *line);
gboolean gms_hpm_read(GmsReader *reader, GmsCounterFile *file, GError **error);

gboolean gms_libhpm_starts_at(const char *line);
gboolean gms_libhpm_read(GmsReader *reader, GmsCounterFile *file, GError **error);

gboolean gms_perf_starts_at(const char *line);
gboolean gms_perf_read(GmsReader *reader, GmsCounterFile *file, GError **error);

/* Keeps the text from start to end (NULL for all) for as long as the file, as gms_scan_copy(). */
const char *gms_counter_file_keep(GmsCounterFile *file, const char *start, const char *end);
