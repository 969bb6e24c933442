#pragma once

#include "base/text.h"
#include "model/tally.h"

/* What changed from one tally to another, which may be of another build; docs/ranks.md has the
 * tests. Immutable. */

/* One time on both sides. With repeats, each is the mean of a side's runs. */
typedef struct {
    GmsUnit unit;
    double before_cost, after_cost;
    double cost;                      /* after - before */
    double fraction;                  /* cost / before_cost; 0 when there was none before */
    double before_share, after_share; /* of all that each side sampled */
    double margin;        /* with repeats, the true change is within this of cost; else 0 */
    gboolean significant; /* beyond the noise */
    double color;         /* for gms_change_color(); 0 unless significant */
    gboolean is_guess;    /* on either side, call counts shared out some of the time */
} GmsChange;

/* "+1.25 s", or "≈+1.25 s" for a guess. */
GmsShortText gms_change_format(const GmsChange *change);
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
    GmsChange total;                  /* judged only if the diff compares totals */
    double before_calls, after_calls; /* 0 means unknown, as in a tally */
    gboolean calls_changed;
} GmsDiffRow;

typedef struct _GmsDiff GmsDiff;
typedef struct _GmsDiffSide GmsDiffSide;
typedef struct _GmsScaling GmsScaling;

struct _GmsDiff {
    GmsTally *before, *after;
    gboolean same_build; /* function ids mean the same on both sides */
    gboolean paired;     /* each rank was compared with the same rank of the other side */

    guint32 n_before_runs, n_after_runs;
    gboolean compares_totals; /* both sides measure them */

    GmsChange whole;
    /* These are NULL unless both sides tell, and the first two are judged only with repeats. */
    GmsChange *elapsed;
    GmsChange *mpi;      /* of the mean rank */
    GmsScaling *scaling; /* see scaling.h */
    guint32 n_rows;
    GmsDiffRow *rows; /* significant ones first, by size of change; then hottest first */
    guint32 n_significant;

    /* "Sampled time fell by 35.5%, from 8.77 s to 5.66 s. Only react changed …" */
    char *headline;
    char *method; /* whole sentences: how the sides were made comparable, and what noise is */

    /* Private. */
    GmsDiffSide *before_side, *after_side;
    double jitter;
    guint32 *row_of_before, *row_of_after;
};

/* How to tally both sides: as wanted, but as means when their numbers of ranks differ. */
GmsCombine gms_diff_fair_combine(guint32 n_before_ranks, guint32 n_after_ranks, GmsCombine wanted);

GmsDiff *gms_diff_new(GmsTally *before, GmsTally *after);
GmsDiff *gms_diff_ref(GmsDiff *diff);
void gms_diff_unref(GmsDiff *diff);

static inline gboolean gms_diff_has_repeats(const GmsDiff *diff)
{
    return diff->n_before_runs + diff->n_after_runs > 2;
}

/* To the GmsNotices of the later side, adds those of the earlier and of the comparison. */
void gms_diff_add_notices(const GmsDiff *diff, GPtrArray *notices);

/* By a function id of that side, in constant time. NULL if it is active on neither side, or if one
 * side could not have seen it. */
const GmsDiffRow *gms_diff_find_before(const GmsDiff *diff, guint32 function);
const GmsDiffRow *gms_diff_find_after(const GmsDiff *diff, guint32 function);
/* The profile to ask for a row's name and place, the later if it has the function, and its id. */
const GmsProfile *gms_diff_row_function(const GmsDiff *diff, const GmsDiffRow *row,
                                        guint32 *function);

/* The change in any other time, such as a file's, as one of n_tests. It is held against sampling
 * noise, which the samples tell, and against how much single runs differ as a whole. */
GmsChange gms_diff_judge(const GmsDiff *diff, double before_cost, double before_samples,
                         double after_cost, double after_samples, guint32 n_tests);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsDiff, gms_diff_unref)
