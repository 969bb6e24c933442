#pragma once

#include "model/tally.h"

/* Finding functions by name. Both are slow in a large program, so keep them off the main thread. */

/* The ids of at most `most` functions whose names hold every word of text, in either case. Those
 * that ran come first; then the closer match, and then the hotter. NULL only when cancelled. */
GArray *gms_matches_find(const GmsTally *tally, const char *text, guint most,
                         GCancellable *cancellable);
/* Demangles every name ahead of time, which is most of the work of a first search, here or in a
 * table. */
void gms_matches_prepare(GmsProgram *program, GCancellable *cancellable);
