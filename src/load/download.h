#pragma once

#include "model/profile.h"

/* Asks debuginfod for the debug files that a profile's modules lack, and adds a notice about those
 * that it did not get. Returns whether any came, so that loading the profile again tells more. */
gboolean gms_download_debug_files(const GmsProfile *profile, GPtrArray *notices,
                                  const GmsProgress *progress);
