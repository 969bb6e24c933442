#pragma once

#include "model/profile.h"

/* Fills in a profile from the gmon files among its inputs, of which there may be none. previous is
 * the profile that is being added to, or NULL. */
gboolean gms_load_gmon(GmsProfile *profile, const GmsProfile *previous, const GmsProgress *progress,
                       GError **error);
