#pragma once

#include "model/profile.h"

/* Fills in a new profile from its inputs of one sampled kind. Each file is a rank. */
gboolean gms_load_samples(GmsProfile *profile, GmsKind kind, const GmsProgress *progress,
                          GError **error);
