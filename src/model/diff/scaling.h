#pragma once

#include "model/diff/diff.h"

/* How one problem fared on another number of workers, which are ranks or their busy threads. */

/* A function whose time on its busiest worker did not fall as workers were added. */
typedef struct {
    guint32 row; /* in the diff */
    double before_cost, after_cost;
    double efficiency; /* from fewer workers to more; 0 if it only runs on more */
    double lost_cost;  /* beyond what perfect scaling would take */
} GmsLaggard;

struct _GmsScaling {
    guint32 before_workers, after_workers;
    gboolean of_threads; /* some rank has several */
    gboolean of_elapsed; /* if not, of the busiest worker's sampled time */
    /* Both go from the side with fewer workers to the one with more, whichever came first. */
    double speedup, efficiency;
    GArray *laggards; /* of GmsLaggard, by lost cost */
};

/* Needs all else of the diff but its texts. NULL if both sides had as many workers. */
GmsScaling *gms_scaling_new(const GmsDiff *diff);
void gms_scaling_free(GmsScaling *scaling);
/* Whole sentences. */
char *gms_scaling_tell(const GmsDiff *diff);
