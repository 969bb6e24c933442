#pragma once

#include "app/session.h"

/* Changes to what a session with a profile shows, and to what it compares that with. A baseline
 * that is "the other ranks" stays so. */

/* Shows ranks, putting back any that were left out; NULL for all that are included. */
void gms_choice_show(GmsSession *session, const GmsRankSet *ranks);
/* The same for one rank, by index in the runs, or GMS_NONE for all. */
void gms_choice_show_one(GmsSession *session, guint32 index);
/* Leaves out all but included, which must not be empty. */
void gms_choice_include(GmsSession *session, const GmsRankSet *included);

/* threads may be NULL for all. */
void gms_choice_show_threads(GmsSession *session, const GmsThreadSet *threads);
void gms_choice_merge_threads(GmsSession *session, GmsMerge merge);
/* second may be GMS_NONE. */
void gms_choice_show_metrics(GmsSession *session, guint32 metric, guint32 second);
/* An empty span shows the whole run. An empty baseline stops comparing, if spans were compared. */
void gms_choice_show_spans(GmsSession *session, GmsSpan span, GmsSpan baseline);

/* Compares with the included ranks that are not shown, of which there must be some. */
void gms_choice_compare_with_others(GmsSession *session);
/* Compares with some ranks of the same run; NULL stops comparing. */
void gms_choice_compare_with(GmsSession *session, const GmsRankSet *ranks);
/* Makes profile the baseline of what is shown; NULL stops comparing. */
void gms_choice_set_before(GmsSession *session, GmsProfile *profile);
/* Shows profile, with what was shown as its baseline. */
void gms_choice_set_after(GmsSession *session, GmsProfile *profile);
/* There must be a baseline. */
void gms_choice_swap_sides(GmsSession *session);

gboolean gms_scope_shows_all(const GmsScope *scope);
gboolean gms_scope_compares_with_others(const GmsScope *scope);
