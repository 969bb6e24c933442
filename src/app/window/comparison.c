#include "app/window/comparison.h"

void gms_comparison_set_before(GmsSession *session, GmsProfile *profile)
{
    g_autoptr(GmsScope) scope = gms_scope_copy(gms_session_get_scope(session));

    gms_scope_set_baseline(scope, profile, NULL);
    gms_session_set_scope(session, scope);
}

static GmsScope *make_scope_after(const GmsScope *before, GmsProfile *profile)
{
    GmsScope *scope = gms_scope_new(profile);

    scope->combine = before->combine;
    gms_scope_set_baseline(scope, before->profile, before->shown);
    return scope;
}

void gms_comparison_set_after(GmsSession *session, GmsProfile *profile)
{
    const GmsScope *before = gms_session_get_scope(session);
    g_autoptr(GmsScope) scope = make_scope_after(before, profile);

    /* Like is compared with like: whoever looks at rank 5 means rank 5 of the other run too. */
    if (profile->n_ranks == before->profile->n_ranks) {
        for (guint32 i = 0; i < profile->n_ranks; i++) {
            gms_rank_set_put(scope->included, i, before->included->has[i]);
            gms_rank_set_put(scope->shown, i, before->shown->has[i]);
        }
    }
    gms_session_set_scope(session, scope);
}

void gms_comparison_swap(GmsSession *session)
{
    const GmsScope *now = gms_session_get_scope(session);
    g_autoptr(GmsScope) scope = make_scope_after(now, now->baseline);
    gboolean same_run = now->baseline == now->profile;

    for (guint32 i = 0; i < now->baseline->n_ranks; i++) {
        gboolean shown = now->baseline_ranks->has[i];

        gms_rank_set_put(scope->shown, i, shown);
        if (same_run)
            gms_rank_set_put(scope->included, i, shown || now->included->has[i]);
    }
    gms_session_set_scope(session, scope);
}
