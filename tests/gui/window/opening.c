#include <sys/xattr.h>

#include "app/opening/remembered.h"
#include "app/paths.h"
#include "app/window/welcome.h"
#include "gui/window/driver.h"
#include "model/notice.h"

static void test_welcome(Driver *driver, gconstpointer data)
{
    GtkListBox *recents;

    assert_shows(driver->window, "gcc -O2 -g -pg");
    g_assert_null(gms_gui_find_text(driver->window, "Recent Profiles"));
    g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(driver->window), "save"));
    gms_gui_shoot(driver->window, "welcome");

    g_signal_emit_by_name(gms_gui_find_id(driver->window, "example"), "clicked");
    driver_wait(driver);
    g_assert_cmpuint(driver_analysis(driver)->scope->profile->n_ranks, ==, 8);
    driver_open(driver, "clones-O2");

    driver_restart(driver);
    assert_shows(driver->window, "Recent Profiles");
    gms_gui_shoot(driver->window, "welcome-recent");
    recents = gms_gui_find_id(driver->window, "recents");
    g_assert_null(gtk_list_box_get_row_at_index(recents, 2));
    gtk_widget_activate(GTK_WIDGET(gtk_list_box_get_row_at_index(recents, 0)));
    driver_wait(driver);
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "relax");
}

static void test_any_order(Driver *driver, gconstpointer data)
{
    driver_open(driver, "mpi-before");
    g_assert_cmpstr(driver_subtitle(driver), ==, "8 ranks, 8.77 s sampled");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "react");
    g_assert_cmpuint(gms_session_get_selection(driver->session)->place.line, ==, 10);
    assert_shows(driver->window, "Rank 5 took");

    driver_open(driver, "mpi-before/gmon.out.5 mpi-before/heat");
    g_assert_cmpstr(driver_subtitle(driver), ==, "2.72 s sampled");
    g_assert_true(driver_analysis(driver)->scope->profile->options->copy_programs);
}

static void test_siblings_are_offered(Driver *driver, gconstpointer data)
{
    driver_open(driver, "mpi-before/gmon.out.5");
    assert_shows(driver->window, "7 more profiles are in this folder.");
    g_signal_emit_by_name(
        gtk_widget_get_ancestor(gms_gui_find_text(driver->window, "Open All"), GTK_TYPE_BUTTON),
        "clicked");
    driver_wait(driver);
    g_assert_cmpstr(driver_subtitle(driver), ==, "8 ranks, 8.77 s sampled");
}

static guint count_recents(void)
{
    g_autoptr(GPtrArray) recents = gms_recents_list();

    return recents->len;
}

static void test_lost_recent_is_dropped(Driver *driver, gconstpointer data)
{
    g_settings_set_boolean(gms_settings_get(), "auto-reload", FALSE);
    driver_copy(driver, "clones-O2/clones", "run/clones");
    driver_copy(driver, "clones-O2/gmon.out", "run/gmon.out");
    driver_open(driver, "@run");
    g_assert_cmpuint(count_recents(), ==, 1);

    g_free(gms_test_run(driver->folder, "rm -r run"));
    driver_open(driver, "@run");
    driver_answer(driver, "No such file or directory.", "close");
    g_assert_cmpuint(count_recents(), ==, 0);
}

static void test_choosers(Driver *driver, gconstpointer data)
{
    driver_act(driver, "win.open-folder");
    driver_choose(driver, "mpi-before");
    g_assert_cmpuint(driver_analysis(driver)->scope->profile->n_ranks, ==, 8);
}

/* FALSE where the file system keeps no such attributes. */
static gboolean set_host_path(const char *path, const char *real)
{
    return setxattr(path, "user.document-portal.host-path", real, strlen(real), 0) == 0;
}

static void assert_read_as(const char *path, const char *expected)
{
    g_autofree char *real = gms_path_outside_portal(path);

    g_assert_cmpstr(real, ==, expected);
}

static void test_portal_paths(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *real = gms_test_write(folder, "run/gmon.out", "x", -1);
    g_autofree char *handed = gms_test_write(folder, "doc/1a2b/gmon.out", "x", -1);
    g_autofree char *ordinary = gms_test_write(folder, "other/run/gmon.out", "x", -1);

    assert_read_as(handed, handed);
    assert_read_as(handed, set_host_path(handed, real) ? real : handed);
    set_host_path(ordinary, real);
    assert_read_as(ordinary, ordinary);
    remove(real);
    assert_read_as(handed, handed);
}

static void test_bad_files(Driver *driver, gconstpointer data)
{
    static const struct {
        const char *paths, *named;
    } cases[] = {
        {"@<missing>&", "<missing>&: No such file"},
        {"clones-O2/clones @empty", "empty: "},
        {"clones-O2/clones @words", "words: "},
        {"clones-O2/clones @cut", "cut: "},
    };
    const GmsAnalysis *shown;

    g_free(gms_test_write(driver->folder, "empty", "", 0));
    g_free(gms_test_write(driver->folder, "words", "These are only words.\n", -1));
    g_free(gms_test_write(driver->folder, "cut", "gmon\1\0", 6));

    driver_open(driver, cases[0].paths);
    driver_answer(driver, cases[0].named, "close");
    g_assert_true(gtk_widget_get_mapped(driver_view(driver, GMS_TYPE_WELCOME)));

    driver_open(driver, "mpi-before");
    shown = driver_analysis(driver);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        driver_open(driver, cases[i].paths);
        driver_answer(driver, cases[i].named, "close");
        g_assert_true(driver_analysis(driver) == shown);
    }
}

static void test_executable_is_asked_for_once(Driver *driver, gconstpointer data)
{
    driver_copy(driver, "mpi-before/gmon.out.5", "a/b/run/gmon.out");
    driver_copy(driver, "mpi-before/gmon.out.0", "a/b/run/other.out");
    driver_open(driver, "@a/b/run/gmon.out");
    driver_answer(driver, "gmon.out", "executable");
    driver_choose(driver, "clones-O2/clones");
    driver_answer(driver, "clones", "executable");
    driver_choose(driver, "mpi-before/heat");
    g_assert_cmpstr(driver_subtitle(driver), ==, "2.72 s sampled");

    driver_restart(driver);
    driver_open(driver, "@a/b/run/other.out");
    g_assert_cmpstr(driver_analysis(driver)->scope->profile->name, ==, "heat");
}

static void test_profile_is_asked_for(Driver *driver, gconstpointer data)
{
    driver_copy(driver, "clones-O2/clones", "a/b/clones");
    driver_open(driver, "@a/b/clones");
    driver_answer(driver, "clones", "profile");
    driver_choose(driver, "clones-O2/gmon.out");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "relax");
}

static void test_open_anyway(Driver *driver, gconstpointer data)
{
    const char *stale = "x86_64-pie/routes clones-O2/gmon.out";

    driver_open(driver, stale);
    driver_answer(driver, "gmon.out", "close");
    g_assert_null(gms_session_get_analysis(driver->session));

    driver_open(driver, stale);
    driver_answer(driver, "gmon.out", "force");
    g_assert_cmpuint(driver_analysis(driver)->tally->samples, ==, 155);

    /* Insisting once is not insisting for good. */
    driver_open(driver, stale);
    driver_answer(driver, "gmon.out", "close");
}

static void test_cancel(Driver *driver, gconstpointer data)
{
    g_auto(GStrv) first = driver_paths(driver, "mpi-before");
    g_auto(GStrv) second = driver_paths(driver, "clones-O2");
    GmsTasks *tasks = gms_window_get_tasks(driver->window);

    gms_window_open(driver->window, (const char *const *)first);
    g_assert_true(gms_tasks_is_busy(tasks));
    g_signal_emit_by_name(gms_gui_find_id(tasks, "cancel"), "clicked");
    g_assert_false(gms_tasks_is_busy(tasks));
    assert_shows(driver->window, "Ways to Make a Profile");

    gms_window_open(driver->window, (const char *const *)first);
    gms_window_open(driver->window, (const char *const *)second);
    driver_wait(driver);
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "relax");
    g_assert_cmpuint(count_recents(), ==, 1);

    /* The window is closed with this under way. */
    gms_window_open(driver->window, (const char *const *)first);
}

static void test_notices(Driver *driver, gconstpointer data)
{
    const GmsNotice *notice;

    driver_copy(driver, "mpi-before/gmon.out.1", "gmon.out");
    driver_open(driver, "mpi-before/heat @gmon.out");
    notice = gms_notices_find(driver_analysis(driver)->notices, "few-samples");
    g_assert_nonnull(notice);
    assert_shows(driver->window,
                 ((const GmsNotice *)driver_analysis(driver)->notices->pdata[0])->cause);
    g_assert_null(gms_gui_find_text(driver->window, notice->cure));
    gtk_menu_button_popup(gms_gui_find_id(driver->window, "counter"));
    assert_shows(driver->window, notice->cause);
    assert_shows(driver->window, notice->cure);
    /* A popover that goes with its window keeps its hold on the keyboard. */
    gtk_menu_button_popdown(gms_gui_find_id(driver->window, "counter"));
}

static void test_rate(Driver *driver, gconstpointer data)
{
    AdwMessageDialog *dialog;
    GtkEditable *entry;

    driver_open(driver, "clones-O2");
    g_assert_cmpstr(driver_subtitle(driver), ==, "1.55 s sampled");
    driver_act(driver, "win.set-rate");
    dialog = driver_find_window(ADW_TYPE_MESSAGE_DIALOG);
    entry = GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog));
    gtk_editable_set_text(entry, "-4");
    g_assert_false(adw_message_dialog_get_response_enabled(dialog, "apply"));
    gtk_editable_set_text(entry, "50");
    driver_answer(driver, "samples per second", "apply");
    g_assert_cmpstr(driver_subtitle(driver), ==, "3.10 s sampled");
    g_assert_false(
        g_action_group_get_action_enabled(G_ACTION_GROUP(driver->window), "compare-with-previous"));
}

static void test_debug_file_added(Driver *driver, gconstpointer data)
{
    driver_copy(driver, "x86_64-pie/routes", "routes");
    driver_copy(driver, "x86_64-pie/gmon.out", "gmon.out");
    g_free(gms_test_run(driver->folder, "mkdir -p far/away && "
                                        "objcopy --only-keep-debug routes far/away/symbols && "
                                        "strip --strip-debug routes"));
    driver_open(driver, "@routes @gmon.out");
    g_assert_null(gms_session_get_selection(driver->session)->place.file);
    driver_load(driver, GMS_LOAD_ADD, "@far/away/symbols");
    g_assert_nonnull(gms_session_get_selection(driver->session)->place.file);
    g_assert_null(driver_analysis(driver)->diff);
}

static void click_text(Driver *driver, const char *text)
{
    assert_shows(driver->window, text);
    g_signal_emit_by_name(
        gtk_widget_get_ancestor(gms_gui_find_text(driver->window, text), GTK_TYPE_BUTTON),
        "clicked");
    driver_wait(driver);
}

/* The server is a folder. It alone has the source, and for a stripped program the debug file. */
static void test_download(Driver *driver, gconstpointer data)
{
    g_autofree char *url = g_strconcat("file://", driver->folder, "/served", NULL);
    g_autofree char *cache = g_build_filename(driver->folder, "cache", NULL);

    g_free(gms_test_write(
        driver->folder, "p.c",
        "#include <time.h>\n"
        "volatile int sum;\n"
        "int main(void) { while (clock() < 100000) for (int i = 0; i < 999999; i++) sum++; }\n",
        -1));
    g_free(gms_test_run(driver->folder,
                        "gcc -g -pg -Wl,--build-id=0xabcdef01 -o p p.c && ./p && "
                        "own=served/buildid/abcdef01 && mkdir -p $own/source$PWD lined stripped && "
                        "mv p.c $own/source$PWD && objcopy --only-keep-debug p $own/debuginfo && "
                        "cp p gmon.out lined && strip -g p && mv p gmon.out stripped"));
    driver_open(driver, "@lined");
    assert_shows(driver->window, "Locate…");
    g_assert_null(gms_gui_find_text(driver->window, "Download"));

    g_setenv("DEBUGINFOD_URLS", url, TRUE);
    g_setenv("DEBUGINFOD_CACHE_PATH", cache, TRUE);
    driver_open(driver, "@lined");
    assert_shows(driver->window, "Download");
    g_assert_false(g_file_test(cache, G_FILE_TEST_EXISTS));
    gms_gui_shoot(driver->window, "download-source");
    click_text(driver, "Download");
    gms_gui_wait_until(driver_cursor_line_holds(driver, "sum++"));

    driver_open(driver, "@stripped");
    assert_shows(driver->window, "No Debug Information");
    gms_gui_shoot(driver->window, "download-debug");
    click_text(driver, "Download Debug Information");
    gms_gui_wait_until(gms_session_get_selection(driver->session)->place.line == 3);
    g_unsetenv("DEBUGINFOD_URLS");
    g_unsetenv("DEBUGINFOD_CACHE_PATH");
}

void add_opening_tests(void)
{
    driver_add("/window/opening/download", test_download);
    driver_add("/window/opening/welcome", test_welcome);
    driver_add("/window/opening/any-order", test_any_order);
    driver_add("/window/opening/siblings-are-offered", test_siblings_are_offered);
    driver_add("/window/opening/lost-recent-is-dropped", test_lost_recent_is_dropped);
    driver_add("/window/opening/choosers", test_choosers);
    g_test_add_func("/window/opening/portal-paths", test_portal_paths);
    driver_add("/window/opening/bad-files", test_bad_files);
    driver_add("/window/opening/executable-is-asked-for-once", test_executable_is_asked_for_once);
    driver_add("/window/opening/profile-is-asked-for", test_profile_is_asked_for);
    driver_add("/window/opening/open-anyway", test_open_anyway);
    driver_add("/window/opening/cancel", test_cancel);
    driver_add("/window/opening/notices", test_notices);
    driver_add("/window/opening/rate", test_rate);
    driver_add("/window/opening/debug-file-added", test_debug_file_added);
}
