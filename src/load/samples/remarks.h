#pragma once

#include "load/samples/merge.h"

/* Adds the notices about what sampled files lack. The parts are in the order of the ranks, and the
 * profile has their series. */
void gms_remark_on_traces(GmsProfile *profile, const GmsTracePart *parts, const GmsTrace *merged);
