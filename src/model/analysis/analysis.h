#pragma once

#include "model/analysis/scope.h"
#include "model/code/calls.h"
#include "model/code/lines.h"
#include "model/code/loops.h"

/* From a scope to all that the views show of it. */

typedef struct _GmsSpread GmsSpread;
typedef struct _GmsDiff GmsDiff;

/* Everything that the views show of a scope. Immutable. */
typedef struct {
    GmsScope *scope;
    GmsTally *tally; /* of the shown ranks; a mean if the baseline has another number of ranks */
    GmsLines *lines;
    GmsCalls *calls;
    GmsLoops *loops;
    GmsSpread *spread;  /* over the included ranks; NULL with fewer than two */
    GPtrArray *notices; /* of GmsNotice */
    GPtrArray *advice;  /* of GmsFinding */

    /* NULL without threads. Lists have threads one by one where tracks are of processes or ranks.
     */
    GmsThreadGroups *tracks, *thread_groups;

    /* NULL without a second metric. */
    GmsTally *second_tally;
    GmsLines *second_lines;

    /* NULL without a baseline. */
    GmsTally *baseline_tally;
    GmsLines *baseline_lines;
    GmsDiff *diff; /* from baseline_tally to tally */
} GmsAnalysis;

/* Results that the new scope does not change are reused from previous, which may be NULL. The
 * places of all active functions are prepared. Returns NULL only when cancelled. */
GmsAnalysis *gms_analysis_new(const GmsScope *scope, const GmsAnalysis *previous,
                              const GmsProgress *progress);
/* The same, but first settles an automatic choice of code, and applies the choice to scope. */
GmsAnalysis *gms_analysis_new_of_code(GmsScope *scope, const char *const *rules,
                                      const GmsAnalysis *previous, const GmsProgress *progress);
GmsAnalysis *gms_analysis_ref(GmsAnalysis *analysis);
void gms_analysis_unref(GmsAnalysis *analysis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsAnalysis, gms_analysis_unref)
