#pragma once

#include "model/profile.h"

/* What an archive holds in place of a perf.data file: a recording of its unwound stacks, without
 * any of the memory that perf copied. It fails if a module is no longer as it was when opened. */
GBytes *gms_perf_data_to_recording(const GmsProfile *profile, const GmsInput *input,
                                   const GmsProgress *progress, GError **error);
