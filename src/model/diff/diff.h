#pragma once

#include "base/text.h"
#include "model/code/lines.h"

/* What changed from one tally to another, which may be of another build; docs/ranks.md has the
 * tests. Immutable. */

/* One self time on both sides. */
typedef struct {
    GmsUnit unit;
    double before_cost, after_cost;
    double cost;                      /* after - before */
    double fraction;                  /* cost / before_cost; 0 when there was none before */
    double before_share, after_share; /* of all that each side sampled */
    gboolean significant;             /* beyond the noise */
    double color;                     /* for gms_change_color(); 0 unless significant */
} GmsChange;

/* A sentence with both times, and whether noise can explain the difference. */
char *gms_change_explain(const GmsChange *change);

typedef enum {
    GMS_DIFF_KEPT,
    GMS_DIFF_NEW,      /* only the later build has it, or only the later ranks call it */
    GMS_DIFF_VANISHED, /* the reverse */
} GmsDiffState;

/* A function that is active on either side. */
typedef struct {
    guint32 before, after; /* its id in each profile; GMS_NONE where that build lacks it */
    GmsDiffState state;
    GmsChange self;
    double before_total_cost, after_total_cost;
    double before_calls, after_calls; /* 0 means unknown, as in a tally */
    gboolean calls_changed;
} GmsDiffRow;

typedef struct _GmsDiff GmsDiff;

struct _GmsDiff {
    GmsTally *before, *after;
    gboolean same_build; /* function ids mean the same on both sides */
    gboolean paired;     /* each rank was compared with the same rank of the other side */

    GmsChange whole;
    guint32 n_rows;
    GmsDiffRow *rows; /* significant ones first, by size of change; then hottest first */
    guint32 n_significant;

    /* "Sampled time fell by 35.5%, from 8.77 s to 5.66 s. Only react changed …" */
    char *headline;
    char *method; /* whole sentences: how the sides were made comparable, and what noise is */

    /* Private. */
    double jitter;
    guint32 *row_of_before, *row_of_after;
};

/* How to tally both sides: as wanted, but as means when their numbers of ranks differ. */
GmsCombine gms_diff_fair_combine(guint32 n_before_ranks, guint32 n_after_ranks, GmsCombine wanted);

GmsDiff *gms_diff_new(GmsTally *before, GmsTally *after);
GmsDiff *gms_diff_ref(GmsDiff *diff);
void gms_diff_unref(GmsDiff *diff);

/* By a function id of that side, in constant time. NULL if it is active on neither side. */
const GmsDiffRow *gms_diff_find_before(const GmsDiff *diff, guint32 function);
const GmsDiffRow *gms_diff_find_after(const GmsDiff *diff, guint32 function);
/* The profile to ask for a row's name and place, the later if it has the function, and its id. */
const GmsProfile *gms_diff_row_function(const GmsDiff *diff, const GmsDiffRow *row,
                                        guint32 *function);

/* The change in any other time, such as a file's, as one of n_tests. It is held against sampling
 * noise alone, which the samples tell. */
GmsChange gms_diff_judge(const GmsDiff *diff, double before_cost, double before_samples,
                         double after_cost, double after_samples, guint32 n_tests);

/* A line with self or inlined time on either side. Lines are matched by file and number, so they
 * mean something only where the source has not changed. */
typedef struct {
    GmsPlace before, after; /* the file is NULL on a side that has no time anywhere in it */
    GmsChange self;
    GmsChange with_inlined; /* self time plus that of the code inlined at this line */
} GmsLineChange;

typedef struct {
    guint32 n_lines;
    GmsLineChange *lines; /* by file, then line number */

    /* Private. */
    GHashTable *before_files, *after_files;
} GmsLineDiff;

/* before and after are the lines of diff's two tallies. The result needs none of the three. */
GmsLineDiff *gms_line_diff_new(const GmsDiff *diff, const GmsLines *before, const GmsLines *after);
void gms_line_diff_free(GmsLineDiff *diff);

/* By a place of the later side. NULL if neither side has time there. */
const GmsLineChange *gms_line_diff_find_after(const GmsLineDiff *diff, GmsPlace place);
/* The lines of a file of the later side, by number. */
const GmsLineChange *gms_line_diff_in_file(const GmsLineDiff *diff, const char *after_file,
                                           guint32 *count);
/* What the earlier side calls that file; NULL if it has no time there. */
const char *gms_line_diff_before_file(const GmsLineDiff *diff, const char *after_file);

/* The later build's source files in which some function starts on another line than it did
 * before, as a set of interned paths. Their lines cannot be compared by number. */
GHashTable *gms_diff_list_edited_files(const GmsDiff *diff);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsDiff, gms_diff_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsLineDiff, gms_line_diff_free)
