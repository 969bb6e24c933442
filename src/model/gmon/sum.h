#pragma once

#include "model/rank-set.h"

/* Writes the ranks' samples and calls as one tagged gmon file. What overflows a record goes into
 * further records. ranks may be NULL for all. */
gboolean gms_sum_save(const GmsProfile *profile, const GmsRankSet *ranks, const char *path,
                      GError **error);
