#pragma once

#include "model/diff/diff.h"

/* One side of a comparison: the same question put to each of a profile's runs. */
struct _GmsDiffSide {
    guint32 n_runs;
    GmsTally **tallies;  /* by run; the first is the one that is shown */
    guint32 **functions; /* by run: the first run's function ids there, or NULL for the same ids */
    double *costs;       /* by run, of all that is compared */
    /* The first tally, with the means of the runs in its cost and functions. Code that is not
     * compared is not active in it. It cannot be referenced. */
    GmsTally mean;
    const GmsProfile *gmon; /* if only one side is of gmon files, its profile; else NULL */
};

GmsDiffSide *gms_diff_side_new(GmsTally *tally, const GmsTally *other);
void gms_diff_side_free(GmsDiffSide *side);

/* Whether both sides could see a function of this run. */
gboolean gms_diff_side_compares(const GmsDiffSide *side, guint32 run, guint32 function);
/* The numbers in one run of a function of the first, which may be GMS_NONE. */
const GmsFunctionTally *gms_diff_side_read(const GmsDiffSide *side, guint32 run, guint32 function);
