#pragma once

#include "model/tally.h"

/* Finding the same function or file in two builds. */

gboolean gms_profile_same_build(const GmsProfile *a, const GmsProfile *b);

/* For each function of before, the same one of after or GMS_NONE. Only those that are active on
 * either side are sure to be looked for. */
guint32 *gms_pair_functions(const GmsTally *before, const GmsTally *after);

/* For each path of before, the place in after of the one that ends most alike, or GMS_NONE. No
 * place is given twice. Paths that are NULL match each other in order. */
guint32 *gms_pair_paths(const char *const *before, guint32 n_before, const char *const *after,
                        guint32 n_after);

/* The function of profile that has the symbol and source file name of other's, or GMS_NONE. */
guint32 gms_profile_find_like(const GmsProfile *profile, const GmsProfile *other, guint32 function);
