#pragma once

#include "model/profile.h"

/* Gives a profile of recordings the calls that their processes counted in gmon files. Their
 * histograms are not used, since the recording has that time already. Call this before the stacks
 * add their own call sites. */
void gms_load_call_counts(GmsProfile *profile, const GmsProgress *progress);
