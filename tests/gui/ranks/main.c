#include "suites.h"

const GmsAnalysis *assert_shown(gpointer view, const char *ranks)
{
    GmsSession *session = gms_view_get_session(view);

    gms_gui_wait_until(!gms_session_is_busy(session));
    gms_gui_settle(view);

    const GmsAnalysis *analysis = gms_session_get_analysis(session);
    g_autofree char *shown =
        gms_rank_set_to_text(analysis->scope->profile, analysis->scope->query.ranks, 0);
    g_assert_cmpstr(shown, ==, ranks);
    return analysis;
}

void shoot_both(gpointer view, const char *name)
{
    g_autofree char *dark_name = g_strconcat(name, "-dark", NULL);

    gms_gui_settle(view);
    if (!g_getenv("GMS_SHOTS"))
        return;
    gms_gui_shoot(view, name);
    gms_gui_set_dark(TRUE);
    gms_gui_shoot(view, dark_name);
    gms_gui_set_dark(FALSE);
}

int main(int argc, char **argv)
{
    gms_gui_init(&argc, &argv);
    add_ranks_view_tests();
    add_picker_tests();
    add_advice_view_tests();
    return g_test_run();
}
