#pragma once

#include "model/profile.h"

/* Repeats are further runs of one build on the same ranks. Each is a profile of its own. Views and
 * reports show the profile that holds the others, and comparisons use them all. */

/* 1 without repeats. */
guint32 gms_profile_count_runs(const GmsProfile *profile);
/* Run 0 is the profile itself. All are as they were loaded, and never of own code. */
GmsProfile *gms_profile_get_run(const GmsProfile *profile, guint32 index);
/* Gives a profile that nobody else uses yet one more repeat. */
void gms_profile_add_repeat(GmsProfile *profile, GmsProfile *repeat);
