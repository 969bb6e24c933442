#pragma once

#include "model/profile.h"

/* Adds call sites for the calls that mcount cannot count, and fills in the functions' traits.
 * The counted sites, their arcs and the locations must be there. */
void gms_infer_calls(GmsProfile *profile);
