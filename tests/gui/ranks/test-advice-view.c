#include "app/advice/advice-view.h"
#include "suites.h"

static void activate_row(GtkWidget *view, const char *title)
{
    gtk_widget_activate(
        gtk_widget_get_ancestor(gms_gui_find_text(view, title), GTK_TYPE_LIST_BOX_ROW));
}

static void test_findings_select(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("mpi-before", NULL));
    GtkWidget *view = gms_gui_show(GMS_TYPE_ADVICE_VIEW, session, 740, 400);
    const GmsProfile *profile = gms_session_get_scope(session)->profile;

    shoot_both(view, "advice");
    activate_row(view, "Line 10 of diffuse.f90");
    g_assert_cmpint(gms_session_get_selection(session)->kind, ==, GMS_SELECTED_LINE);
    g_assert_true(g_str_has_suffix(gms_session_get_selection(session)->place.file, "diffuse.f90"));
    activate_row(view, "Rank 5 is slow because of react");
    assert_shown(view, "5");
    g_assert_cmpuint(gms_session_get_selection(session)->function, ==,
                     gms_test_function(profile, "react"));
    g_assert_nonnull(gms_gui_find_text(view, "react takes 87.1% of the sampled time"));
    gms_gui_close(view);
}

static void test_notices(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("templates-deep", NULL));
    GtkWidget *view = gms_gui_show(GMS_TYPE_ADVICE_VIEW, session, 540, 300);

    shoot_both(view, "advice-notices");
    g_assert_nonnull(gms_gui_find_text(view, "There are few samples"));
    gms_gui_close(view);
}

void add_advice_view_tests(void)
{
    g_test_add_func("/advice-view/findings-select", test_findings_select);
    g_test_add_func("/advice-view/notices", test_notices);
}
