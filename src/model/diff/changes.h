#pragma once

#include "model/diff/diff.h"
#include "model/ranks/times.h"

/* Which changes between a diff's two tallies are beyond the noise. These need only its before,
 * after, paired and jitter. */

/* A change that is yet to be judged. */
GmsChange gms_change_between(const GmsDiff *diff, double before_cost, double after_cost);

/* Sets significant and color in a family of changes. The keys are each side's GmsLocationKeys,
 * which lead to places in changes; they are used up. */
void gms_changes_judge(const GmsDiff *diff, GmsChange *const *changes, guint32 count,
                       GArray *before_keys, GArray *after_keys);
GmsChange gms_change_of_whole(const GmsDiff *diff);
