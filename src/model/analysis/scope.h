#pragma once

#include "model/span.h"
#include "model/tally.h"
#include "model/threads/groups.h"

typedef enum {
    GMS_CODE_ALL,
    GMS_CODE_OWN,       /* see own/my-code.h */
    GMS_CODE_AUTOMATIC, /* own code if libraries hold most of the time */
} GmsCodeChoice;

/* Which data to show. */
typedef struct {
    GmsProfile *profile;
    GmsRankSet *included; /* the ranks that are not left out */
    GmsQuery query;       /* its ranks are some or all of those, and never none if there are any */
    GmsProfile *baseline; /* NULL, or profile itself, or another */
    GmsRankSet *baseline_ranks; /* of baseline */
    GmsSpan baseline_span;      /* empty unless two spans of the same ranks are compared */
    GmsCodeChoice code;
    GmsMerge merge;        /* of the threads in a track */
    guint32 second_metric; /* for a column beside the query's; or GMS_NONE */
} GmsScope;

/* All ranks, summed, with no baseline. */
GmsScope *gms_scope_new(GmsProfile *profile);
GmsScope *gms_scope_copy(const GmsScope *scope);
/* The same choices in a profile that was reloaded or added to. */
GmsScope *gms_scope_carry_over(const GmsScope *old, GmsProfile *profile);
gboolean gms_scope_equal(const GmsScope *a, const GmsScope *b);
void gms_scope_free(GmsScope *scope);
/* baseline may be NULL to stop comparing, and ranks NULL for all of its ranks. */
void gms_scope_set_baseline(GmsScope *scope, GmsProfile *baseline, const GmsRankSet *ranks);
/* Compares the shown ranks with themselves during span. */
void gms_scope_set_baseline_span(GmsScope *scope, GmsSpan span);
/* Puts in the profiles that show the chosen code, which must not be automatic. Those of previous,
 * which may be NULL, are reused where they fit. FALSE only when cancelled. */
gboolean gms_scope_apply_code(GmsScope *scope, const char *const *rules, const GmsScope *previous,
                              const GmsProgress *progress);
/* Puts the whole profiles back. */
void gms_scope_restore_whole(GmsScope *scope);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsScope, gms_scope_free)
