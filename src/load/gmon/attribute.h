#pragma once

#include "load/gmon/runs.h"

/* Makes the profile's bins and locations, and renumbers its runs' hits to match. */
void gms_attribute_samples(GmsProfile *profile, const GmsKeyTable *bins);

/* Makes the profile's call sites and arcs. */
void gms_attribute_calls(GmsProfile *profile, const GmsKeyTable *sites);
