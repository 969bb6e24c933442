#pragma once

#include "formats/archive/manifest.h"
#include "model/rank-set.h"

/* Writes one archive that opens whole on a machine with none of the files; gms_profile_load()
 * reads it. baseline, if not NULL, goes in whole as the earlier side of a comparison. ranks may be
 * NULL for all, and extra_maps is as in sources.h. path is replaced only by a complete archive, and
 * "-" is standard output. notices, which may be NULL, is told of sources that are left out. Slow:
 * keep it off the main thread. */
gboolean gms_archive_save(GmsProfile *profile, GmsProfile *baseline, const GmsRankSet *ranks,
                          const char *const *extra_maps, gboolean with_sources,
                          const GmsProgress *progress, const char *path, GPtrArray *notices,
                          GError **error);
