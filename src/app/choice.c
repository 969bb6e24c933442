#include "app/choice.h"

static GmsRankSet *other_ranks(const GmsScope *scope)
{
    GmsRankSet *others = gms_rank_set_copy(scope->included);

    for (guint32 index = 0; index < others->size; index++)
        if (scope->query.ranks->has[index])
            gms_rank_set_put(others, index, FALSE);
    return others;
}

gboolean gms_scope_shows_all(const GmsScope *scope)
{
    return scope->query.ranks->count == scope->included->count;
}

gboolean gms_scope_compares_with_others(const GmsScope *scope)
{
    if (scope->baseline != scope->profile)
        return FALSE;

    g_autoptr(GmsRankSet) others = other_ranks(scope);
    return gms_rank_set_equal(others, scope->baseline_ranks);
}

static void compare_with_others(GmsScope *scope)
{
    g_autoptr(GmsRankSet) others = other_ranks(scope);

    gms_scope_set_baseline(scope, others->count > 0 ? scope->profile : NULL, others);
}

/* Takes both sets. */
static void change_ranks(GmsSession *session, GmsRankSet *included, GmsRankSet *shown)
{
    g_autoptr(GmsScope) scope = gms_scope_copy(gms_session_get_scope(session));
    gboolean with_others = gms_scope_compares_with_others(scope);

    g_free(scope->included);
    g_free(scope->query.ranks);
    scope->included = included;
    scope->query.ranks = shown;
    if (with_others)
        compare_with_others(scope);
    if (!gms_span_is_empty(scope->baseline_span))
        gms_scope_set_baseline_span(scope, scope->baseline_span);
    gms_session_set_scope(session, scope);
}

void gms_choice_show(GmsSession *session, const GmsRankSet *ranks)
{
    const GmsScope *scope = gms_session_get_scope(session);
    const GmsRankSet *shown = ranks ? ranks : scope->included;

    /* A view may still show the profile before the one that is being opened. */
    if (shown->size != scope->included->size || gms_rank_set_equal(shown, scope->query.ranks))
        return;

    GmsRankSet *included = gms_rank_set_copy(scope->included);
    for (guint32 index = 0; index < shown->size; index++)
        if (shown->has[index])
            gms_rank_set_put(included, index, TRUE);
    change_ranks(session, included, gms_rank_set_copy(shown));
}

void gms_choice_show_one(GmsSession *session, guint32 index)
{
    guint32 size = gms_session_get_scope(session)->included->size;
    g_autoptr(GmsRankSet) one = index < size ? gms_rank_set_new_one(size, index) : NULL;

    gms_choice_show(session, one);
}

void gms_choice_include(GmsSession *session, const GmsRankSet *included)
{
    const GmsScope *scope = gms_session_get_scope(session);
    g_autoptr(GmsRankSet) still_shown = gms_rank_set_copy(scope->query.ranks);

    for (guint32 index = 0; index < included->size; index++)
        if (!included->has[index])
            gms_rank_set_put(still_shown, index, FALSE);

    gboolean all = gms_scope_shows_all(scope) || still_shown->count == 0;
    change_ranks(session, gms_rank_set_copy(included),
                 gms_rank_set_copy(all ? included : still_shown));
}

/* Takes scope. */
static void change_scope(GmsSession *session, GmsScope *scope)
{
    if (!gms_scope_equal(scope, gms_session_get_scope(session)))
        gms_session_set_scope(session, scope);
    gms_scope_free(scope);
}

void gms_choice_show_threads(GmsSession *session, const GmsThreadSet *threads)
{
    GmsScope *scope = gms_scope_copy(gms_session_get_scope(session));

    g_clear_pointer(&scope->query.threads, g_free);
    if (threads && threads->size == scope->profile->n_threads && threads->count < threads->size)
        scope->query.threads = gms_rank_set_copy(threads);
    change_scope(session, scope);
}

void gms_choice_merge_threads(GmsSession *session, GmsMerge merge)
{
    GmsScope *scope = gms_scope_copy(gms_session_get_scope(session));

    scope->merge = merge;
    change_scope(session, scope);
}

void gms_choice_show_metrics(GmsSession *session, guint32 metric, guint32 second)
{
    GmsScope *scope = gms_scope_copy(gms_session_get_scope(session));
    guint32 count = scope->profile->n_metrics;

    scope->query.metric = metric < count ? metric : 0;
    scope->second_metric = second < count && second != metric ? second : GMS_NONE;
    change_scope(session, scope);
}

void gms_choice_show_spans(GmsSession *session, GmsSpan span, GmsSpan baseline)
{
    GmsScope *scope = gms_scope_copy(gms_session_get_scope(session));
    gboolean has_times = gms_profile_has(scope->profile, GMS_HAS_TIMES);

    if (gms_span_is_empty(span) || !has_times)
        span = (GmsSpan){0};
    scope->query.from = span.from;
    scope->query.to = span.to;
    if (!gms_span_is_empty(baseline) && has_times)
        gms_scope_set_baseline_span(scope, baseline);
    else if (!gms_span_is_empty(scope->baseline_span))
        gms_scope_set_baseline(scope, NULL, NULL);
    change_scope(session, scope);
}

void gms_choice_compare_with_others(GmsSession *session)
{
    g_autoptr(GmsScope) scope = gms_scope_copy(gms_session_get_scope(session));

    compare_with_others(scope);
    gms_session_set_scope(session, scope);
}

static void set_baseline(GmsSession *session, GmsProfile *profile, const GmsRankSet *ranks)
{
    g_autoptr(GmsScope) scope = gms_scope_copy(gms_session_get_scope(session));

    gms_scope_set_baseline(scope, profile, ranks);
    gms_session_set_scope(session, scope);
}

void gms_choice_compare_with(GmsSession *session, const GmsRankSet *ranks)
{
    set_baseline(session, ranks ? gms_session_get_scope(session)->profile : NULL, ranks);
}

void gms_choice_set_before(GmsSession *session, GmsProfile *profile)
{
    set_baseline(session, profile, NULL);
}

static GmsScope *make_scope_after(const GmsScope *before, GmsProfile *profile)
{
    GmsScope *scope = gms_scope_new(profile);

    scope->code = before->code;
    gms_query_clear(&scope->query);
    scope->query = gms_query_carry_over(&before->query, before->profile, profile);
    gms_scope_set_baseline(scope, before->profile, before->query.ranks);
    return scope;
}

void gms_choice_set_after(GmsSession *session, GmsProfile *profile)
{
    const GmsScope *before = gms_session_get_scope(session);
    g_autoptr(GmsScope) scope = make_scope_after(before, profile);

    /* Like is compared with like: whoever looks at rank 5 means rank 5 of the other run too. */
    if (profile->n_ranks == before->profile->n_ranks) {
        for (guint32 i = 0; i < profile->n_ranks; i++) {
            gms_rank_set_put(scope->included, i, before->included->has[i]);
            gms_rank_set_put(scope->query.ranks, i, before->query.ranks->has[i]);
        }
    }
    gms_session_set_scope(session, scope);
}

static void swap_spans(GmsSession *session, const GmsScope *now)
{
    gms_choice_show_spans(
        session, now->baseline_span,
        (GmsSpan){now->query.from, now->query.to > 0 ? now->query.to : now->profile->duration});
}

void gms_choice_swap_sides(GmsSession *session)
{
    const GmsScope *now = gms_session_get_scope(session);

    if (!gms_span_is_empty(now->baseline_span)) {
        swap_spans(session, now);
        return;
    }

    g_autoptr(GmsScope) scope = make_scope_after(now, now->baseline);
    gboolean same_run = now->baseline == now->profile;

    for (guint32 i = 0; i < now->baseline->n_ranks; i++) {
        gboolean shown = now->baseline_ranks->has[i];

        gms_rank_set_put(scope->query.ranks, i, shown);
        if (same_run)
            gms_rank_set_put(scope->included, i, shown || now->included->has[i]);
    }
    gms_session_set_scope(session, scope);
}
