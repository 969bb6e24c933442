#include "model/analysis/scope.h"

#include "model/own/my-code.h"

static GmsMerge choose_usual_merge(const GmsProfile *profile)
{
    return profile->n_ranks > 1 ? GMS_MERGE_BY_RANK : GMS_MERGE_NOTHING;
}

GmsScope *gms_scope_new(GmsProfile *profile)
{
    GmsScope *scope = g_new0(GmsScope, 1);

    scope->profile = gms_profile_ref(profile);
    scope->included = gms_rank_set_new(profile->n_ranks, TRUE);
    scope->query = gms_query_copy(NULL, profile);
    scope->merge = choose_usual_merge(profile);
    scope->second_metric = GMS_NONE;
    return scope;
}

GmsScope *gms_scope_copy(const GmsScope *scope)
{
    GmsScope *copy = g_new0(GmsScope, 1);

    copy->profile = gms_profile_ref(scope->profile);
    copy->included = gms_rank_set_copy(scope->included);
    copy->query = gms_query_copy(&scope->query, scope->profile);
    copy->code = scope->code;
    gms_scope_set_baseline(copy, scope->baseline, scope->baseline_ranks);
    copy->baseline_span = scope->baseline_span;
    copy->merge = scope->merge;
    copy->second_metric = scope->second_metric;
    return copy;
}

gboolean gms_scope_equal(const GmsScope *a, const GmsScope *b)
{
    return a->profile == b->profile && gms_rank_set_equal(a->included, b->included) &&
           gms_query_equal(&a->query, &b->query) && a->baseline == b->baseline &&
           (!a->baseline || gms_rank_set_equal(a->baseline_ranks, b->baseline_ranks)) &&
           a->baseline_span.from == b->baseline_span.from &&
           a->baseline_span.to == b->baseline_span.to && a->code == b->code &&
           a->merge == b->merge && a->second_metric == b->second_metric;
}

void gms_scope_free(GmsScope *scope)
{
    gms_scope_set_baseline(scope, NULL, NULL);
    gms_profile_unref(scope->profile);
    g_free(scope->included);
    gms_query_clear(&scope->query);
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
    scope->baseline_span = (GmsSpan){0};
}

void gms_scope_set_baseline_span(GmsScope *scope, GmsSpan span)
{
    gms_scope_set_baseline(scope, scope->profile, scope->query.ranks);
    scope->baseline_span = span;
}

/* The ranks of profile that have the numbers in set. Those that are new to it get if_new. */
static GmsRankSet *carry_ranks(const GmsProfile *old, const GmsRankSet *set,
                               const GmsProfile *profile, gboolean if_new)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    GmsRankSet *carried = gms_rank_set_new(profile->n_ranks, FALSE);

    /* Guessed numbers shift as files are added, so a file's name counts first. */
    for (guint32 i = 0; i < old->n_ranks; i++)
        g_hash_table_insert(by_name, old->ranks[i].input->name, &old->ranks[i]);
    for (guint32 i = 0; i < profile->n_ranks; i++) {
        const GmsRank *namesake = g_hash_table_lookup(by_name, profile->ranks[i].input->name);
        guint32 index = namesake ? (guint32)(namesake - old->ranks) : GMS_NONE;

        if (!namesake && (!profile->ranks_guessed || profile->n_ranks == old->n_ranks))
            index = gms_profile_find_rank(old, profile->ranks[i].number);
        gms_rank_set_put(carried, i, index == GMS_NONE ? if_new : set->has[index]);
    }
    return carried;
}

GmsScope *gms_scope_carry_over(const GmsScope *old, GmsProfile *profile)
{
    GmsScope *scope = gms_scope_new(profile);
    gboolean showed_all = gms_rank_set_equal(old->query.ranks, old->included);
    g_autoptr(GmsRankSet) included = carry_ranks(old->profile, old->included, profile, TRUE);
    g_autoptr(GmsRankSet) shown = carry_ranks(old->profile, old->query.ranks, profile, showed_all);

    scope->code = old->code;
    gms_query_clear(&scope->query);
    scope->query = gms_query_carry_over(&old->query, old->profile, profile);
    if (scope->query.from >= profile->duration)
        scope->query.from = scope->query.to = 0;
    if (old->merge != choose_usual_merge(old->profile))
        scope->merge = old->merge;
    if (old->second_metric != GMS_NONE)
        scope->second_metric =
            gms_profile_find_metric(profile, old->profile->metrics[old->second_metric].name);
    if (included->count > 0) {
        g_free(scope->included);
        g_free(scope->query.ranks);
        scope->query.ranks = gms_rank_set_copy(shown->count > 0 ? shown : included);
        scope->included = g_steal_pointer(&included);
    }

    if (!gms_span_is_empty(old->baseline_span)) {
        if (old->baseline_span.from < profile->duration)
            gms_scope_set_baseline_span(scope, old->baseline_span);
    } else if (old->baseline != old->profile) {
        gms_scope_set_baseline(scope, old->baseline, old->baseline_ranks);
    } else {
        gboolean was_the_rest =
            old->query.ranks->count + old->baseline_ranks->count == old->included->count;
        g_autoptr(GmsRankSet) ranks =
            carry_ranks(old->profile, old->baseline_ranks, profile, was_the_rest);
        gms_scope_set_baseline(scope, ranks->count > 0 ? profile : NULL, ranks);
    }
    return scope;
}

/* Takes the reference to with. */
static void replace_profile(GmsProfile **profile, GmsProfile *with)
{
    gms_profile_unref(*profile);
    *profile = with;
}

void gms_scope_restore_whole(GmsScope *scope)
{
    replace_profile(&scope->profile, gms_profile_ref(gms_profile_get_whole(scope->profile)));
    if (scope->baseline)
        replace_profile(&scope->baseline, gms_profile_ref(gms_profile_get_whole(scope->baseline)));
}

static gboolean turn_into_my_code(GmsProfile **profile, const char *const *rules,
                                  GmsProfile *const known[3], const GmsProgress *progress)
{
    GmsProfile *own = NULL;

    for (guint i = 0; i < 3 && !own; i++)
        if (known[i] && gms_profile_is_my_code(known[i]) &&
            gms_profile_get_whole(known[i]) == *profile &&
            g_strv_equal(gms_my_code_get_rules(known[i]), rules))
            own = gms_profile_ref(known[i]);
    if (!own)
        own = gms_my_code_new(*profile, rules, progress);
    if (own)
        replace_profile(profile, own);
    return own != NULL;
}

gboolean gms_scope_apply_code(GmsScope *scope, const char *const *rules, const GmsScope *previous,
                              const GmsProgress *progress)
{
    GmsProfile *known[] = {previous ? previous->profile : NULL,
                           previous ? previous->baseline : NULL, NULL};

    gms_scope_restore_whole(scope);
    if (scope->code == GMS_CODE_ALL)
        return TRUE;
    if (!turn_into_my_code(&scope->profile, rules, known, progress))
        return FALSE;
    known[2] = scope->profile;
    return !scope->baseline || turn_into_my_code(&scope->baseline, rules, known, progress);
}
