#pragma once

#include "graph/layout/layout.h"

/* The layout with most boxes that is no larger than room. It lowers the filter's number of boxes,
 * and chooses the direction and the length of rows; the result's filter tells what it chose. If
 * none fits, it is the smallest that still says something. The rest is as in gms_layout_new(). */
GmsLayout *gms_layout_new_fitted(const GmsTally *tally, const GmsDiff *diff,
                                 const GmsSpread *spread, const GmsGraphFilter *filter,
                                 GmsRect room, double time_limit, GCancellable *cancellable,
                                 GError **error);
