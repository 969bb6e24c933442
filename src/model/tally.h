#pragma once

#include "model/rank-set.h"

/* The numbers of a set of ranks. In a mean, seconds and calls are divided by the number of ranks.
 * Samples never are, since they tell the noise. Immutable. */

typedef enum { GMS_COMBINE_SUM, GMS_COMBINE_MEAN } GmsCombine;

typedef struct {
    double self_samples; /* fractional where a bin straddles functions */
    double self_cost;
    double total_cost; /* estimated; in a cycle, with its callees outside the cycle only */
    double calls;      /* by other functions; 0 means unknown */
    double recursive_calls;
    guint32 cycle;   /* or GMS_NONE */
    gboolean active; /* has samples, or calls, or is called */
} GmsFunctionTally;

typedef struct {
    double calls; /* 0 if these ranks never took the arc */
    double cost;  /* the callee's total time that is charged to the caller; 0 inside a cycle */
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
    GmsRankSet *ranks;
    GmsCombine combine;
    double scale; /* what seconds and calls were multiplied by */

    guint64 samples;
    double cost;
    double hottest_cost; /* the largest self time */

    GmsFunctionTally *functions; /* by function id */
    GmsArcTally *arcs;           /* by arc id */
    guint64 *bin_samples;        /* by bin id */
    guint64 *site_calls;         /* by call site id; not scaled */

    guint32 n_active;
    guint32 *active; /* hottest first: by self time, then total time, then calls */
    guint32 n_cycles;
    GmsCycle *cycles;
    guint32 *cycle_members; /* what the cycles point into */
} GmsTally;

/* ranks may be NULL for all. Libraries' runs count only when all ranks do. */
GmsTally *gms_tally_new(GmsProfile *profile, const GmsRankSet *ranks, GmsCombine combine);
GmsTally *gms_tally_ref(GmsTally *tally);
void gms_tally_unref(GmsTally *tally);

/* seconds as a fraction of all that was sampled; 0 if nothing was. */
double gms_tally_share(const GmsTally *tally, double cost);
/* The arcs into or out of function that were taken, as guint32 ids, by time and then by calls. */
GArray *gms_tally_list_callers(const GmsTally *tally, guint32 function);
GArray *gms_tally_list_callees(const GmsTally *tally, guint32 function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsTally, gms_tally_unref)
