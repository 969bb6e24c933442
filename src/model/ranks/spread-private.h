#pragma once

#include "model/ranks/noise.h"
#include "model/ranks/spread.h"
#include "model/ranks/times.h"

/* The last steps of gms_spread_new(), in this order. */
void gms_spread_find_groups(GmsSpread *spread);
void gms_spread_write_headline(GmsSpread *spread);

/* Whether the ranks' sampled times differ beyond noise, and by enough to matter. */
gboolean gms_spread_is_imbalanced(const GmsSpread *spread);
