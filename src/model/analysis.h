#pragma once

#include "model/calls.h"
#include "model/lines.h"

typedef struct _GmsSpread GmsSpread;
typedef struct _GmsDiff GmsDiff;

/* Which data to show. */
typedef struct {
    GmsProfile *profile;
    GmsRankSet *included; /* the ranks that are not left out */
    GmsRankSet *shown;    /* some or all of those; never empty if there are any */
    GmsCombine combine;
    GmsProfile *baseline;       /* NULL, or profile itself, or another */
    GmsRankSet *baseline_ranks; /* of baseline */
} GmsScope;

/* All ranks, summed, with no baseline. */
GmsScope *gms_scope_new(GmsProfile *profile);
GmsScope *gms_scope_copy(const GmsScope *scope);
/* The same choices in a profile that was reloaded or added to. */
GmsScope *gms_scope_carry_over(const GmsScope *old, GmsProfile *profile);
void gms_scope_free(GmsScope *scope);
/* baseline may be NULL to stop comparing, and ranks NULL for all of its ranks. */
void gms_scope_set_baseline(GmsScope *scope, GmsProfile *baseline, const GmsRankSet *ranks);

/* Everything that the views show of a scope. Immutable. */
typedef struct {
    GmsScope *scope;
    GmsTally *tally; /* of the shown ranks; a mean if the baseline has another number of ranks */
    GmsLines *lines;
    GmsCalls *calls;
    GmsSpread *spread;  /* over the included ranks; NULL with fewer than two */
    GPtrArray *notices; /* of GmsNotice */
    GPtrArray *advice;  /* of GmsFinding */

    /* NULL without a baseline. */
    GmsTally *baseline_tally;
    GmsLines *baseline_lines;
    GmsDiff *diff; /* from baseline_tally to tally */
} GmsAnalysis;

/* previous, which may be NULL, lends what has not changed. The places of all active functions are
 * prepared. Returns NULL only when cancelled. */
GmsAnalysis *gms_analysis_new(const GmsScope *scope, const GmsAnalysis *previous,
                              const GmsProgress *progress);
GmsAnalysis *gms_analysis_ref(GmsAnalysis *analysis);
void gms_analysis_unref(GmsAnalysis *analysis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsScope, gms_scope_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsAnalysis, gms_analysis_unref)
