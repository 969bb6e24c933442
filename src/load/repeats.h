#pragma once

#include "model/profile.h"

/* Making repeats of runs that were loaded apart. A run of another build is GMS_ERROR_TWO_BUILDS,
 * and one that differs in another way GMS_ERROR_INVALID. */

/* Returns the run whose time is the median, with the others as its repeats. */
GmsProfile *gms_repeats_join(const GPtrArray *runs, GError **error);
/* Gives a profile that nobody else uses yet all the runs of other as repeats. */
gboolean gms_repeats_add(GmsProfile *profile, const GmsProfile *other, GError **error);
/* Gives a profile that was read anew the repeats that had been added to old, if they still fit. */
void gms_repeats_carry_over(GmsProfile *profile, const GmsProfile *old);
/* Fails with the message that the run called name is of another build than other. */
gboolean gms_repeats_refuse_build(const char *name, const GmsProfile *other, GError **error);
