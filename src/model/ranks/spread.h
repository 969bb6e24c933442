#pragma once

#include "model/tally.h"

/* How self time is spread over a set of ranks; docs/ranks.md has the formulas. Immutable.
 * Where stacks show an MPI job, it is of the time outside MPI, and the time of libraries also
 * counts for the own function that called them.
 * An "index" is a place in the profile's ranks, and a "position" one in GmsSpread.ranks. */

/* One time, such as a function's, across the ranks. All but imbalance are costs. */
typedef struct {
    double min, mean, max, deviation;
    double imbalance; /* (max - mean) / max: 0 when even, near 1 when one rank does it all */
    double saving;    /* max - mean: what perfect balance would save the slowest rank */
    guint32 slowest;  /* index; GMS_NONE when no rank has any of this time */
    guint32 n_busy;   /* how many ranks have some of it */
    gboolean uneven;  /* the ranks differ by more than sampling noise */
} GmsSpreadStats;

typedef struct {
    guint32 index;
    guint32 group;
    double cost;
    gboolean outlier;    /* slower than its like, or faster if cost is below the median */
    guint32 blame;       /* what sets an outlier, or the slowest of uneven ranks, apart most;
                            GMS_NONE for the other ranks */
    double blame_cost;   /* how far that function is from its own median; negative if below */
    gboolean throughout; /* its other functions are as much slower as that one */
} GmsSpreadRank;

/* Ranks that spend their time alike. */
typedef struct {
    GmsRankSet *ranks;
    double mean_cost;
    guint32 function;     /* what tells it from the first group; GMS_NONE in that one */
    double function_cost; /* the difference of their means in that function */
} GmsRankGroup;

typedef struct _GmsRankTimes GmsRankTimes;
typedef struct _GmsSpread GmsSpread;

struct _GmsSpread {
    GmsProfile *profile;
    GmsQuery query;
    GmsUnit unit;

    guint32 n_ranks;
    GmsSpreadRank *ranks; /* by rank number */
    GmsSpreadStats whole; /* of the ranks' whole costs */
    double median_cost;
    guint32 n_outliers;
    guint32 *outliers; /* positions, slowest first */

    guint32 n_functions;
    guint32 *functions; /* the ids of those with samples, but for such libraries; hottest first */

    guint32 n_groups;
    GmsRankGroup *groups; /* largest first */

    /* "Rank 5 took 3.2 times the median, nearly all of it in react.", or NULL if all is even.
     * It speaks of the rank at headline_index and of headline_function; either may be GMS_NONE. */
    char *headline;
    guint32 headline_index, headline_function;

    /* Private. */
    double sample_cost;
    GmsAmount *amounts; /* by index */
    GmsRankTimes *times;
    GmsSpreadStats *stats;
};

/* query may be NULL for everything. */
GmsSpread *gms_spread_new(GmsProfile *profile, const GmsQuery *query);
GmsSpread *gms_spread_ref(GmsSpread *spread);
void gms_spread_unref(GmsSpread *spread);

/* Whether its costs leave out the time in MPI, which stacks told. */
gboolean gms_spread_is_outside_mpi(const GmsSpread *spread);
/* Never NULL: all zero for a function without samples. Takes constant time. */
const GmsSpreadStats *gms_spread_get_function(const GmsSpread *spread, guint32 function);
/* The position of the rank at index, or GMS_NONE if it is not in the set. */
guint32 gms_spread_find_rank(const GmsSpread *spread, guint32 index);

/* These give n_ranks costs, by position, to be freed with g_free(). */
double *gms_spread_function_cost(const GmsSpread *spread, guint32 function);
/* With the code that was inlined at that line. Quick once the profile has had a GmsLines made. */
double *gms_spread_line_cost(const GmsSpread *spread, GmsPlace place);
/* The statistics of such costs. */
GmsSpreadStats gms_spread_describe(const GmsSpread *spread, const double *cost);

/* How imbalance and saving are worked out, in whole sentences. */
const char *gms_spread_formula(void);
/* "Ranks 1-4, 6, 7" or "Rank 5", ending in "…" past most_items items; 0 lists all. */
char *gms_ranks_title(const GmsProfile *profile, const GmsRankSet *ranks, guint most_items);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsSpread, gms_spread_unref)
