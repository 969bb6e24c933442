#pragma once

#include "model/profile.h"

/* Loads files and folders in any order, finding the executable if none is among them.
 * Several runs become repeats; see inputs/split.h. */
GmsProfile *gms_profile_load(const char *const *paths, const GmsOptions *options,
                             const GmsProgress *progress, GError **error);
/* The earlier side of the saved comparison that profile came from; see GmsInputs.has_baseline. */
GmsProfile *gms_profile_load_baseline(const GmsProfile *profile, const GmsProgress *progress,
                                      GError **error);
/* A new profile with paths added to profile's files and the same function ids. Files of another
 * build fail with GMS_ERROR_MISMATCH. */
GmsProfile *gms_profile_load_more(GmsProfile *profile, const char *const *paths,
                                  const GmsProgress *progress, GError **error);
