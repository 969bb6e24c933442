#pragma once

#include "model/profile.h"

/* Which executable and libraries a profile's files belong to. */

/* Adds the executable as the first module, or else all of previous's modules. */
gboolean gms_modules_add_executable(GmsProfile *profile, const GmsProfile *previous,
                                    const GmsProgress *progress, GError **error);

/* The module of an LD_PROFILE file, which is added if it is new; or GMS_NONE with error set. */
guint32 gms_modules_add_library(GmsProfile *profile, const GmsInput *file, GError **error);

/* Fails with GMS_ERROR_TWO_BUILDS if another executable among the inputs wrote stray, which may be
 * NULL, or the profile that lies beside it. reopen asks whether the chosen one has changed too. */
gboolean gms_modules_check_one_build(const GmsProfile *profile, const GmsInput *stray,
                                     gboolean reopen, GError **error);
