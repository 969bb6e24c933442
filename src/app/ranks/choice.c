#include "app/ranks/choice.h"

static GmsRankSet *other_ranks(const GmsScope *scope)
{
    GmsRankSet *others = gms_rank_set_copy(scope->included);

    for (guint32 index = 0; index < others->size; index++)
        if (scope->shown->has[index])
            gms_rank_set_put(others, index, FALSE);
    return others;
}

gboolean gms_scope_shows_all(const GmsScope *scope)
{
    return scope->shown->count == scope->included->count;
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
    g_free(scope->shown);
    scope->included = included;
    scope->shown = shown;
    if (with_others)
        compare_with_others(scope);
    gms_session_set_scope(session, scope);
}

void gms_choice_show(GmsSession *session, const GmsRankSet *ranks)
{
    const GmsScope *scope = gms_session_get_scope(session);
    const GmsRankSet *shown = ranks ? ranks : scope->included;

    /* A view may still show the profile before the one that is being opened. */
    if (shown->size != scope->included->size || gms_rank_set_equal(shown, scope->shown))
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
    g_autoptr(GmsRankSet) still_shown = gms_rank_set_copy(scope->shown);

    for (guint32 index = 0; index < included->size; index++)
        if (!included->has[index])
            gms_rank_set_put(still_shown, index, FALSE);

    gboolean all = gms_scope_shows_all(scope) || still_shown->count == 0;
    change_ranks(session, gms_rank_set_copy(included),
                 gms_rank_set_copy(all ? included : still_shown));
}

void gms_choice_compare_with_others(GmsSession *session)
{
    g_autoptr(GmsScope) scope = gms_scope_copy(gms_session_get_scope(session));

    compare_with_others(scope);
    gms_session_set_scope(session, scope);
}
