#pragma once

#include "model/notice.h"
#include "model/tally.h"

/* Every GmsNotice that applies to a tally, its profile's own included, warnings first. */
GPtrArray *gms_trust_check(const GmsTally *tally);
