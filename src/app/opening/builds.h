#pragma once

#include "model/profile.h"

/* Sorts paths that come from two builds, in any order, into a profile of each. The one whose
 * profile is named first is *before. FALSE if they are not of two builds, or if cancelled. */
gboolean gms_builds_load(const char *const *paths, const GmsOptions *options,
                         const GmsProgress *progress, GmsProfile **before, GmsProfile **after);
/* The same for two paths that are each a side: two folders of repeats, two folders that the
 * recorder wrote, or sampled profiles of two builds. whole is what they gave together, or NULL. */
gboolean gms_builds_split(const char *const *paths, const GmsProfile *whole,
                          const GmsOptions *options, const GmsProgress *progress,
                          GmsProfile **before, GmsProfile **after);
