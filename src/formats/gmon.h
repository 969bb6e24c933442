#pragma once

#include "formats/kind.h"

/* gmon files of every layout. No layout records its word size or byte order. */

typedef struct {
    guint pointer_size;
    gboolean big_endian;
    gboolean has_word_instructions; /* all are four bytes long */
} GmsGmonTarget;

typedef enum {
    GMS_GMON_TAGGED,
    GMS_GMON_BSD,
    GMS_GMON_OLD_BSD,
    GMS_GMON_LIBRARY, /* LD_PROFILE */
} GmsGmonLayout;

enum { GMS_GMON_TAG_HISTOGRAM, GMS_GMON_TAG_ARC, GMS_GMON_TAG_BLOCKS };

/* Which addresses each bin of a histogram stands for. */
typedef struct {
    guint64 low, high;
    guint32 n_bins;
    guint32 scale; /* as profil() takes it, or 0 where the range is divided evenly */
} GmsBinning;

typedef struct {
    GmsBinning binning;
    guint32 rate;      /* 0 if the file does not say */
    guint32 n_present; /* fewer than n_bins in a file that is cut short */
    gboolean big_endian;
    gboolean has_wide_counters; /* of 32 bits rather than 16 */
    const guint8 *bins;
} GmsHistogram;

/* Records of one size that follow each other. */
typedef struct {
    const guint8 *first;
    gsize count;
    guint stride;
    gboolean blocks; /* basic-block counts rather than arcs */
} GmsGmonSpan;

/* An arc, or a basic block whose address is in both from and to. */
typedef struct {
    guint64 from, to, count;
} GmsGmonRecord;

/* Points into the bytes that it was read from. */
typedef struct {
    GmsGmonLayout layout;
    GmsGmonTarget target;
    GArray *histograms; /* of GmsHistogram */
    GArray *spans;      /* of GmsGmonSpan */
    gsize n_arcs;
    gsize intact; /* how many bytes were understood */
    gboolean cut_short, damaged;
} GmsGmon;

/* GMS_KIND_GMON, GMS_KIND_LIBRARY_GMON or GMS_KIND_UNKNOWN. */
GmsKind gms_gmon_kind_of(const guint8 *head, gsize head_size, guint64 file_size);

/* A file that ends early or turns to garbage gives what it holds up to there. One that reads
 * properly only for another target fails with GMS_ERROR_MISMATCH. name is for messages. */
GmsGmon *gms_gmon_read(const guint8 *data, gsize size, GmsGmonTarget target, const char *name,
                       GError **error);
void gms_gmon_free(GmsGmon *gmon);
/* Whether it reads for any target at all. */
gboolean gms_gmon_check(const guint8 *data, gsize size, const char *name, GError **error);

GmsGmonRecord gms_gmon_get_record(const GmsGmon *gmon, const GmsGmonSpan *span, gsize index);

/* The first bin from index on that is not empty, with its count; n_present if there is none. */
guint32 gms_histogram_next(const GmsHistogram *histogram, guint32 index, guint32 *samples);

/* index may be n_bins, for the end of the last bin. */
guint64 gms_binning_start(const GmsBinning *binning, guint32 index);
/* Whether it has the one bin per four bytes that glibc allots. */
gboolean gms_binning_is_glibc(const GmsBinning *binning);
/* Whether a tagged file with this histogram comes from a debug probe such as OpenOCD, which divides
 * its range evenly and stores little-endian bins, rather than from a C library. */
gboolean gms_binning_is_from_probe(const GmsBinning *binning, gboolean has_arcs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsGmon, gms_gmon_free)
