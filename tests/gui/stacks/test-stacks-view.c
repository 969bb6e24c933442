#include "app/stacks/stacks-view.h"
#include "gui/harness.h"
#include "model/job/crash.h"

static GmsProfile *load_crash(gboolean with_profile)
{
    g_autofree char *folder = make_crashed_job(1024, 517);
    g_autofree char *program = g_build_filename(folder, "crash", NULL);
    g_autofree char *cores = g_build_filename(folder, "cores", NULL);
    g_autofree char *gmon = g_build_filename(folder, "gmon.out", NULL);

    g_free(gms_test_run(cores, "for core in core.[0-5]; do grep -v -e FAULT -e While $core > idle; "
                               "cat idle idle >> $core; done; rm idle"));
    return gms_test_load(program, cores, with_profile ? gmon : NULL, NULL);
}

static void choose(GtkWidget *view, const char *list, guint position)
{
    gtk_selection_model_select_item(gtk_list_view_get_model(gms_gui_find_id(view, list)), position,
                                    TRUE);
    gms_gui_settle(view);
}

static void assert_innermost_lit(GmsSession *session, const char *name)
{
    guint count;
    const guint32 *path = gms_session_get_highlight(session, &count);

    g_assert_cmpuint(count, >=, 2);
    g_assert_cmpuint(path[count - 1], ==, gms_gui_function(session, name));
}

static void test_cores_alone(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(load_crash(FALSE));
    GtkWidget *view = gms_gui_show(GMS_TYPE_STACKS_VIEW, session, 740, 240);

    gms_gui_settle(view);
    gms_gui_shoot(view, "stacks");
    g_assert_nonnull(gms_gui_find_text(view, "Odd one out"));
    g_assert_nonnull(gms_gui_find_text(view, "Rank 517"));
    g_assert_nonnull(gms_gui_find_text(view, "12 other threads · Ranks 0-5"));
    g_assert_cmpuint(gms_session_get_selection(session)->place.line, ==, CRASH_TRAP_LINE);

    choose(view, "frame_list", 2);
    g_assert_cmpuint(gms_session_get_selection(session)->place.line, ==, CRASH_SOLVE_LINE);
    choose(view, "stack_list", 1);
    g_assert_cmpuint(gms_session_get_selection(session)->place.line, ==, CRASH_WAIT_LINE);
    g_assert_nonnull(gms_gui_find_text(view, "Outside the executable"));

    gtk_widget_activate_action(view, "stacks.copy", NULL);
    g_autofree char *copied = gms_gui_clipboard_text(view);
    g_assert_true(g_str_has_prefix(copied, "Ranks 0-516, 518-1023: SIGTERM\n"));
    gms_gui_close(view);
}

static void test_with_profile(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(load_crash(TRUE));
    GtkWidget *view = gms_gui_show(GMS_TYPE_STACKS_VIEW, session, 740, 240);
    GtkSelectionModel *frames = gtk_list_view_get_model(gms_gui_find_id(view, "frame_list"));
    guint count;

    assert_innermost_lit(session, "solve");
    gms_session_select_function(session, gms_gui_function(session, "main"));
    g_assert_true(gtk_selection_model_is_selected(frames, 2));

    gms_gui_set_dark(TRUE);
    choose(view, "stack_list", 1);
    gms_gui_shoot(view, "stacks-dark");
    gms_gui_set_dark(FALSE);
    assert_innermost_lit(session, "wait_for_others");
    gtk_toggle_button_set_active(gms_gui_find_id(view, "highlight"), FALSE);
    gms_session_get_highlight(session, &count);
    g_assert_cmpuint(count, ==, 0);

    g_autoptr(GmsProfile) other = gms_test_load("mpi-traced", NULL);
    gms_session_open(session, other);
    gms_gui_wait_until(!gms_gui_find_text(view, "wait_for_others"));
    gms_gui_close(view);
}

int main(int argc, char **argv)
{
    gms_gui_init(&argc, &argv);
    g_test_add_func("/stacks/cores-alone", test_cores_alone);
    g_test_add_func("/stacks/with-profile", test_with_profile);
    return g_test_run();
}
