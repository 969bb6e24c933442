#pragma once

#include "model/tally.h"

/* Which data to show. */
typedef struct {
    GmsProfile *profile;
    GmsRankSet *included; /* the ranks that are not left out */
    GmsQuery query;       /* its ranks are some or all of those, and never none if there are any */
    GmsProfile *baseline; /* NULL, or profile itself, or another */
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

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsScope, gms_scope_free)
