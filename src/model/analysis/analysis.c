#include "model/analysis/analysis.h"

#include <glib/gi18n.h>

#include "model/advice/advice.h"
#include "model/code/sources.h"
#include "model/diff/diff.h"
#include "model/labels.h"
#include "model/own/my-code.h"
#include "model/ranks/spread.h"
#include "model/trust.h"

/* Labels need every name demangled, so the coldest functions of a huge program go without. */
#define MOST_LABELS 20000
/* From this share of time in libraries, a profile opens on own code. */
#define MOSTLY_LIBRARIES 0.5

static gboolean answers(const GmsTally *tally, const GmsProfile *profile, const GmsQuery *query)
{
    return tally && tally->profile == profile && gms_query_equal(&tally->query, query);
}

static GmsTally *make_tally(GmsProfile *profile, const GmsQuery *query, const GmsAnalysis *previous)
{
    GmsTally *known[] = {previous ? previous->tally : NULL,
                         previous ? previous->baseline_tally : NULL,
                         previous ? previous->second_tally : NULL};

    for (guint i = 0; i < G_N_ELEMENTS(known); i++)
        if (answers(known[i], profile, query))
            return gms_tally_ref(known[i]);
    return gms_tally_new(profile, query);
}

static GmsTally *make_baseline_tally(const GmsScope *scope, const GmsQuery *query,
                                     const GmsAnalysis *previous)
{
    g_auto(GmsQuery) carried = gms_query_carry_over(query, scope->profile, scope->baseline);

    if (!gms_span_is_empty(scope->baseline_span)) {
        carried.from = scope->baseline_span.from;
        carried.to = scope->baseline_span.to;
    }
    g_free(carried.ranks);
    carried.ranks = gms_rank_set_copy(scope->baseline_ranks);
    return make_tally(scope->baseline, &carried, previous);
}

static GmsSpread *make_spread(const GmsScope *scope, const GmsAnalysis *previous)
{
    GmsSpread *known = previous ? previous->spread : NULL;
    GmsQuery query = scope->query;

    query.ranks = scope->included;
    query.combine = GMS_COMBINE_SUM;
    if (scope->included->count < 2)
        return NULL;
    if (known && known->profile == scope->profile && gms_query_equal(&known->query, &query))
        return gms_spread_ref(known);
    return gms_spread_new(scope->profile, &query);
}

static GmsLines *make_lines(const GmsTally *tally, const GmsProgress *progress)
{
    gms_progress_report(progress, _("Reading debug information"), 0);
    gms_profile_prepare_places(tally->profile, tally->active, tally->n_active, progress);
    gms_profile_prepare_labels(tally->profile, tally->active, MIN(tally->n_active, MOST_LABELS));

    GmsLines *lines = gms_lines_new(tally, progress);
    if (lines)
        gms_sources_keep(tally->profile, lines);
    return lines;
}

static void group_threads(GmsAnalysis *analysis, const GmsAnalysis *previous)
{
    const GmsScope *scope = analysis->scope;

    if (previous && previous->scope->profile == scope->profile &&
        previous->scope->merge == scope->merge) {
        analysis->tracks = gms_thread_groups_ref(previous->tracks);
        analysis->thread_groups = gms_thread_groups_ref(previous->thread_groups);
        return;
    }
    analysis->tracks = gms_thread_groups_new(scope->profile, scope->merge);
    analysis->thread_groups = scope->merge < GMS_MERGE_BY_PROCESS
                                  ? gms_thread_groups_ref(analysis->tracks)
                                  : gms_thread_groups_new(scope->profile, GMS_MERGE_NOTHING);
}

/* known is a tally that may be the one that is needed, or NULL. */
static GmsAnalysis *analyse(const GmsScope *scope, GmsTally *known, const GmsAnalysis *previous,
                            const GmsProgress *progress)
{
    g_autoptr(GmsAnalysis) analysis = g_atomic_rc_box_new0(GmsAnalysis);
    GmsQuery query = scope->query;

    if (scope->baseline)
        query.combine =
            gms_diff_fair_combine(scope->baseline_ranks->count, query.ranks->count, query.combine);
    analysis->scope = gms_scope_copy(scope);
    analysis->tally = answers(known, scope->profile, &query)
                          ? gms_tally_ref(known)
                          : make_tally(scope->profile, &query, previous);
    analysis->lines = make_lines(analysis->tally, progress);
    analysis->calls = analysis->lines ? gms_calls_new(analysis->tally, progress) : NULL;
    if (!analysis->calls)
        return NULL;

    if (scope->baseline) {
        analysis->baseline_tally = make_baseline_tally(scope, &query, previous);
        analysis->baseline_lines = make_lines(analysis->baseline_tally, progress);
        if (!analysis->baseline_lines)
            return NULL;
        analysis->diff = gms_diff_new(analysis->baseline_tally, analysis->tally);
    }
    if (scope->second_metric != GMS_NONE) {
        query.metric = scope->second_metric;
        analysis->second_tally = make_tally(scope->profile, &query, previous);
        analysis->second_lines = make_lines(analysis->second_tally, progress);
    }
    if (scope->profile->n_threads > 0)
        group_threads(analysis, previous);
    analysis->loops = gms_loops_new(analysis->tally);
    analysis->spread = make_spread(scope, previous);
    analysis->notices = gms_trust_check(analysis->tally);
    analysis->advice = gms_advice_new(analysis->tally, analysis->lines, analysis->loops,
                                      analysis->spread, analysis->notices);
    if (analysis->diff)
        gms_diff_add_notices(analysis->diff, analysis->notices);
    return gms_progress_cancelled(progress, NULL) ? NULL : g_steal_pointer(&analysis);
}

GmsAnalysis *gms_analysis_new(const GmsScope *scope, const GmsAnalysis *previous,
                              const GmsProgress *progress)
{
    return analyse(scope, NULL, previous, progress);
}

GmsAnalysis *gms_analysis_new_of_code(GmsScope *scope, const char *const *rules,
                                      const GmsAnalysis *previous, const GmsProgress *progress)
{
    g_autoptr(GmsTally) whole = NULL;

    gms_scope_restore_whole(scope);
    if (scope->code == GMS_CODE_AUTOMATIC) {
        whole = gms_tally_new(scope->profile, &scope->query);
        if (!gms_tally_get_frames(whole, progress))
            return NULL;
        scope->code =
            gms_tally_library_share(whole, rules) > MOSTLY_LIBRARIES ? GMS_CODE_OWN : GMS_CODE_ALL;
    }
    if (!gms_scope_apply_code(scope, rules, previous ? previous->scope : NULL, progress))
        return NULL;
    return analyse(scope, whole, previous, progress);
}

GmsAnalysis *gms_analysis_ref(GmsAnalysis *analysis)
{
    return g_atomic_rc_box_acquire(analysis);
}

static void clear_analysis(gpointer data)
{
    GmsAnalysis *analysis = data;

    g_clear_pointer(&analysis->advice, g_ptr_array_unref);
    g_clear_pointer(&analysis->notices, g_ptr_array_unref);
    g_clear_pointer(&analysis->spread, gms_spread_unref);
    g_clear_pointer(&analysis->diff, gms_diff_unref);
    g_clear_pointer(&analysis->baseline_lines, gms_lines_free);
    g_clear_pointer(&analysis->baseline_tally, gms_tally_unref);
    g_clear_pointer(&analysis->second_lines, gms_lines_free);
    g_clear_pointer(&analysis->second_tally, gms_tally_unref);
    g_clear_pointer(&analysis->thread_groups, gms_thread_groups_unref);
    g_clear_pointer(&analysis->tracks, gms_thread_groups_unref);
    g_clear_pointer(&analysis->loops, gms_loops_free);
    g_clear_pointer(&analysis->calls, gms_calls_free);
    g_clear_pointer(&analysis->lines, gms_lines_free);
    g_clear_pointer(&analysis->tally, gms_tally_unref);
    gms_scope_free(analysis->scope);
}

void gms_analysis_unref(GmsAnalysis *analysis)
{
    g_atomic_rc_box_release_full(analysis, clear_analysis);
}
