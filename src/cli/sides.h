#pragma once

#include "cli/invocation.h"
#include "model/diff/diff.h"

/* The two sides of a comparison, for `diff` and --baseline. */

typedef struct {
    GmsProfile *profile;
    GmsQuery query;
} GmsSide;

/* ranks is as for --ranks, or NULL for all. side starts zeroed, and needs clearing even on failure.
 */
gboolean gms_side_load(GmsSide *side, GmsInvocation *invocation, const char *const *files,
                       const char *ranks, GError **error);
void gms_side_clear(GmsSide *side);

/* Fails if the sides measure different things. */
GmsDiff *gms_sides_compare(const GmsSide *before, const GmsSide *after, GError **error);
/* Loads the run that --baseline names, and compares tally with it. */
GmsDiff *gms_sides_compare_with(GmsInvocation *invocation, const char *baseline,
                                const GmsTally *tally, GError **error);
/* The GmsNotices of both sides. Those that only the earlier has say so. */
GPtrArray *gms_sides_check(const GmsDiff *diff);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsSide, gms_side_clear)
