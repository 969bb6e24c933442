#pragma once

#include "model/diff/diff.h"
#include "model/ranks/times.h"

/* Which changes between a diff's two tallies are beyond the noise. These need only its sides,
 * paired and jitter. */

/* A change that is yet to be judged. */
GmsChange gms_change_between(const GmsDiff *diff, double before_cost, double after_cost);

/* Sets significant and color in a family of changes. The keys are each side's GmsLocationKeys,
 * which lead to places in changes; they are used up. */
void gms_changes_judge(const GmsDiff *diff, GmsChange *const *changes, guint32 count,
                       GArray *before_keys, GArray *after_keys);
/* The same from the spread between repeats. A change has a side's costs at [place * n_runs]. */
void gms_changes_judge_by_runs(const GmsDiff *diff, GmsChange *const *changes, guint32 count,
                               const double *before, const double *after);
/* The same from sampling noise and the runs' jitter, for times that are not known by rank. */
void gms_changes_judge_by_samples(const GmsDiff *diff, GmsChange *const *changes, guint32 count);
GmsChange gms_change_of_whole(const GmsDiff *diff);
