#include "model/analysis.h"

#include <glib/gi18n.h>

#include "model/ranks/advice.h"
#include "model/ranks/diff.h"
#include "model/ranks/spread.h"
#include "model/trust.h"

GmsScope *gms_scope_new(GmsProfile *profile)
{
    GmsScope *scope = g_new0(GmsScope, 1);

    scope->profile = gms_profile_ref(profile);
    scope->included = gms_rank_set_new(profile->n_ranks, TRUE);
    scope->shown = gms_rank_set_new(profile->n_ranks, TRUE);
    return scope;
}

GmsScope *gms_scope_copy(const GmsScope *scope)
{
    GmsScope *copy = g_new0(GmsScope, 1);

    copy->profile = gms_profile_ref(scope->profile);
    copy->included = gms_rank_set_copy(scope->included);
    copy->shown = gms_rank_set_copy(scope->shown);
    copy->combine = scope->combine;
    gms_scope_set_baseline(copy, scope->baseline, scope->baseline_ranks);
    return copy;
}

void gms_scope_free(GmsScope *scope)
{
    gms_scope_set_baseline(scope, NULL, NULL);
    gms_profile_unref(scope->profile);
    g_free(scope->included);
    g_free(scope->shown);
    g_free(scope);
}

void gms_scope_set_baseline(GmsScope *scope, GmsProfile *baseline, const GmsRankSet *ranks)
{
    GmsRankSet *copy = NULL;

    /* The arguments may be the scope's own, so they are taken before the old ones go. */
    if (baseline) {
        gms_profile_ref(baseline);
        copy = ranks ? gms_rank_set_copy(ranks) : gms_rank_set_new(baseline->n_ranks, TRUE);
    }
    g_clear_pointer(&scope->baseline, gms_profile_unref);
    g_free(scope->baseline_ranks);
    scope->baseline = baseline;
    scope->baseline_ranks = copy;
}

/* The ranks of profile that have the numbers in set. Those that are new to it get if_new. */
static GmsRankSet *carry_ranks(const GmsProfile *old, const GmsRankSet *set,
                               const GmsProfile *profile, gboolean if_new)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    GmsRankSet *carried = gms_rank_set_new(profile->n_ranks, FALSE);

    /* Guessed numbers shift as files are added, so a file's name counts first. */
    for (guint32 i = 0; i < old->n_ranks; i++)
        g_hash_table_insert(by_name, old->runs[i].input->name, &old->runs[i]);
    for (guint32 i = 0; i < profile->n_ranks; i++) {
        const GmsRun *run = g_hash_table_lookup(by_name, profile->runs[i].input->name);
        guint32 index = run ? (guint32)(run - old->runs) : GMS_NONE;

        if (!run && (!profile->ranks_guessed || profile->n_ranks == old->n_ranks))
            index = gms_profile_find_rank(old, profile->runs[i].rank);
        gms_rank_set_put(carried, i, index == GMS_NONE ? if_new : set->has[index]);
    }
    return carried;
}

GmsScope *gms_scope_carry_over(const GmsScope *old, GmsProfile *profile)
{
    GmsScope *scope = gms_scope_new(profile);
    gboolean showed_all = gms_rank_set_equal(old->shown, old->included);
    g_autoptr(GmsRankSet) included = carry_ranks(old->profile, old->included, profile, TRUE);
    g_autoptr(GmsRankSet) shown = carry_ranks(old->profile, old->shown, profile, showed_all);

    if (included->count > 0) {
        g_free(scope->included);
        g_free(scope->shown);
        scope->shown = gms_rank_set_copy(shown->count > 0 ? shown : included);
        scope->included = g_steal_pointer(&included);
    }
    scope->combine = old->combine;

    if (old->baseline != old->profile) {
        gms_scope_set_baseline(scope, old->baseline, old->baseline_ranks);
    } else {
        gboolean was_the_rest =
            old->shown->count + old->baseline_ranks->count == old->included->count;
        g_autoptr(GmsRankSet) ranks =
            carry_ranks(old->profile, old->baseline_ranks, profile, was_the_rest);
        gms_scope_set_baseline(scope, ranks->count > 0 ? profile : NULL, ranks);
    }
    return scope;
}

static GmsTally *make_tally(GmsProfile *profile, const GmsRankSet *ranks, GmsCombine combine,
                            const GmsAnalysis *previous)
{
    GmsTally *known[] = {previous ? previous->tally : NULL,
                         previous ? previous->baseline_tally : NULL};

    for (guint i = 0; i < G_N_ELEMENTS(known); i++)
        if (known[i] && known[i]->profile == profile && known[i]->combine == combine &&
            gms_rank_set_equal(known[i]->ranks, ranks))
            return gms_tally_ref(known[i]);
    return gms_tally_new(profile, ranks, combine);
}

static GmsSpread *make_spread(const GmsScope *scope, const GmsAnalysis *previous)
{
    if (scope->included->count < 2)
        return NULL;
    if (previous && previous->scope->profile == scope->profile &&
        gms_rank_set_equal(previous->scope->included, scope->included))
        return gms_spread_ref(previous->spread);
    return gms_spread_new(scope->profile, scope->included);
}

static GmsLines *make_lines(const GmsTally *tally, const GmsProgress *progress)
{
    gms_progress_report(progress, _("Reading debug information"), 0);
    gms_profile_prepare_places(tally->profile, tally->active, tally->n_active, progress);
    return gms_lines_new(tally, progress);
}

GmsAnalysis *gms_analysis_new(const GmsScope *scope, const GmsAnalysis *previous,
                              const GmsProgress *progress)
{
    g_autoptr(GmsAnalysis) analysis = g_atomic_rc_box_new0(GmsAnalysis);
    GmsCombine combine = scope->baseline
                             ? gms_diff_fair_combine(scope->baseline_ranks->count,
                                                     scope->shown->count, scope->combine)
                             : scope->combine;

    analysis->scope = gms_scope_copy(scope);
    analysis->tally = make_tally(scope->profile, scope->shown, combine, previous);
    analysis->lines = make_lines(analysis->tally, progress);
    analysis->calls = analysis->lines ? gms_calls_new(analysis->tally, progress) : NULL;
    if (!analysis->calls)
        return NULL;

    if (scope->baseline) {
        analysis->baseline_tally =
            make_tally(scope->baseline, scope->baseline_ranks, combine, previous);
        analysis->baseline_lines = make_lines(analysis->baseline_tally, progress);
        if (!analysis->baseline_lines)
            return NULL;
        analysis->diff = gms_diff_new(analysis->baseline_tally, analysis->tally);
    }
    analysis->spread = make_spread(scope, previous);
    analysis->notices = gms_trust_check(analysis->tally);
    analysis->advice =
        gms_advice_new(analysis->tally, analysis->lines, analysis->spread, analysis->notices);
    return gms_progress_cancelled(progress, NULL) ? NULL : g_steal_pointer(&analysis);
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
    g_clear_pointer(&analysis->calls, gms_calls_free);
    g_clear_pointer(&analysis->lines, gms_lines_free);
    g_clear_pointer(&analysis->tally, gms_tally_unref);
    gms_scope_free(analysis->scope);
}

void gms_analysis_unref(GmsAnalysis *analysis)
{
    g_atomic_rc_box_release_full(analysis, clear_analysis);
}
