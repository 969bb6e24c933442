#pragma once

#include "model/profile.h"

/* Sorts paths that come from two builds, in any order, into a profile of each. The one whose
 * profile is named first is *before. FALSE if they are not of two builds, or if cancelled. */
gboolean gms_builds_load(const char *const *paths, const GmsOptions *options,
                         const GmsProgress *progress, GmsProfile **before, GmsProfile **after);
/* The same for the two paths that whole, a sampled profile, was loaded from. They are compared if
 * they are of two builds, or are two folders that the recorder wrote. */
gboolean gms_builds_split_sampled(const GmsProfile *whole, const GmsProgress *progress,
                                  GmsProfile **before, GmsProfile **after);
