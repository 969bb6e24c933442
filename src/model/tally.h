#pragma once

#include "model/query.h"

/* The numbers that answer a query. In a mean, costs and calls are divided by the number of ranks.
 * Samples never are, since they tell the noise. Immutable. */

typedef struct {
    double samples, cost;
} GmsAmount;

/* What an estimated cost is proven to lie in. A measured one has a zeroed range. See range.h. */
typedef struct {
    double min, max;
} GmsRange;

typedef struct {
    double self_samples; /* fractional where a gmon file cannot place them exactly */
    double self_cost;
    double total_cost;
    double calls; /* by other functions; 0 means unknown */
    double recursive_calls;
    guint32 cycle;   /* or GMS_NONE */
    gboolean active; /* has samples, or calls, or is called */

    /* Only where totals are estimated. */
    GmsRange total_range;
    GmsRange self_range;  /* see gms_tally_self_range() */
    double gprof_cost;    /* see gms_tally_gprof_total() */
    guint32 dominator;    /* the nearest function that every way to it leads through, or GMS_NONE */
    gboolean has_one_way; /* only its dominator calls it, apart from its own recursion */
} GmsFunctionTally;

typedef struct {
    double calls; /* 0 means unknown */
    double cost;  /* the part of the callee's total that is charged to the caller; where totals are
                     estimated, 0 if it is one of several ways to a cycle's member */
    double entry_share; /* of the callee's whole cycle, if it is in one; 0 inside a cycle */
    float share;        /* of the callee alone */
    guint8 taken;
    guint8 inferred; /* found in the code, without a count */
} GmsArcTally;

/* Functions that call each other in a ring. People count cycles from 1, the hottest. */
typedef struct {
    double self_cost, total_cost;
    double calls;       /* from outside it */
    double inner_calls; /* between its members */
    guint32 n_members;
    const guint32 *members; /* hottest first */
} GmsCycle;

typedef struct {
    GmsProfile *profile;
    GmsQuery query; /* its ranks are never NULL */
    GmsUnit unit;
    double scale; /* what costs and calls were multiplied by */

    guint64 samples;
    double cost;
    double sample_cost;  /* of one sample, not scaled; the largest, where the ranks' rates differ */
    double hottest_cost; /* the largest self cost */

    /* These are indexed like the profile's arrays. */
    GmsFunctionTally *functions;
    GmsArcTally *arcs;
    GmsAmount *locations;
    GmsRange *location_ranges; /* NULL where every location's cost is measured */
    guint64 *site_calls;       /* not scaled */
    double *site_costs;        /* each site's part of its arc's cost */
    /* Every rank and thread, chosen or not, and never scaled. A rank's amount leaves out its time
     * in MPI, where stacks tell that. */
    GmsAmount *rank_tallies, *thread_tallies;

    guint32 n_active;
    guint32 *active; /* hottest first: by self time, then total time, then calls */
    guint32 n_cycles;
    GmsCycle *cycles;
    guint32 *cycle_members; /* what the cycles point into */

    gpointer source_data; /* what the source keeps for later questions; freed with g_free() */
} GmsTally;

/* query may be NULL for everything. */
GmsTally *gms_tally_new(GmsProfile *profile, const GmsQuery *query);
GmsTally *gms_tally_ref(GmsTally *tally);
void gms_tally_unref(GmsTally *tally);

/* The frames of the profile's locations, decoded on first use. NULL only when cancelled. */
const GmsFrames *gms_tally_get_frames(const GmsTally *tally, const GmsProgress *progress);
/* For each group of functions, the cost during which any of them is on the stack. group_of is by
 * function, and GMS_NONE for those in no group. Free the result with g_free(). */
double *gms_tally_total_groups(const GmsTally *tally, const guint32 *group_of, guint32 n_groups);

/* A way from one group of functions to another, through functions that are in none. */
typedef struct {
    guint32 from; /* the group that it leaves */
    guint32 arc;  /* its last */
    double share; /* of that arc */
} GmsDetour;

/* The GmsDetours that samples took. NULL in a profile whose totals are not measured. */
GArray *gms_tally_measure_detours(const GmsTally *tally, const guint32 *group_of);

/* cost as a fraction of all that was sampled; 0 if nothing was. */
double gms_tally_share(const GmsTally *tally, double cost);
/* Totals by gprof's arithmetic, which leaves out the rest of a function's cycle and shares a cycle
 * among its callers. Scripts rely on these. Where totals are measured, they are the same. */
double gms_tally_gprof_total(const GmsTally *tally, guint32 function);
double gms_tally_gprof_arc_cost(const GmsTally *tally, guint32 arc);
/* Whether call trees and paths leave out the calls that lead to function, since they are not known:
 * it is in a cycle, and has several ways to it. */
gboolean gms_tally_hides_way_to(const GmsTally *tally, guint32 function);
/* The arcs into or out of function that were taken, as guint32 ids, by time and then by calls. */
GArray *gms_tally_list_callers(const GmsTally *tally, guint32 function);
GArray *gms_tally_list_callees(const GmsTally *tally, guint32 function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsTally, gms_tally_unref)
