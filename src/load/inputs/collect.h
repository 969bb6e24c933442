#pragma once

#include "model/inputs.h"

/* A path that does not exist is an error. So is a file that is empty or not recognised, unless
 * other profiles remain: then it is skipped with a notice. In folders, other files are passed over
 * in silence, except those named like a profile. baseline is as in GmsOptions. */
GmsInputs *gms_inputs_collect(const char *const *paths, gboolean baseline,
                              const GmsProgress *progress, GError **error);
