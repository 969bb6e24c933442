#pragma once

#include "model/tally.h"

/* The ids of at most `most` functions whose names hold every word of text, in either case. Those
 * that ran come first; then the closer match, and then the hotter. NULL only when cancelled. The
 * first search of a large program demangles all its names, so keep it off the main thread. */
GArray *gms_matches_find(const GmsTally *tally, const char *text, guint most,
                         GCancellable *cancellable);
