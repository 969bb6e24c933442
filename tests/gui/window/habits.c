#include "app/graph/canvas.h"
#include "app/source/source-view.h"
#include "app/window/finder.h"
#include "app/window/matches.h"
#include "app/window/split.h"
#include "gui/window/driver.h"

static char *list_matches(const GmsTally *tally, const char *text, guint most)
{
    g_autoptr(GArray) found = gms_matches_find(tally, text, most, NULL);
    GString *names = g_string_new(NULL);

    for (guint i = 0; i < found->len; i++)
        g_string_append_printf(
            names, i ? " %s" : "%s",
            gms_profile_function_short_name(tally->profile, g_array_index(found, guint32, i)));
    return g_string_free(names, FALSE);
}

static void test_matches(void)
{
    static const char *const names[] = {"presolve",  "solve_row",  "solve",
                                        "solve_col", "solve_idle", NULL};
    static const guint samples[] = {400, 200, 100, 300};
    static const struct {
        const char *text;
        guint most;
        const char *expected;
    } cases[] = {
        {"solve", 9, "solve solve_col solve_row presolve solve_idle"},
        {" SOLVE ", 2, "solve solve_col"},
        {"row sol", 9, "solve_row"},
        {"", 3, "presolve solve_col solve_row"},
        {"absent", 9, ""},
    };
    g_autoptr(GmsTestJob) job = gms_test_job_new(names);
    g_autoptr(GmsProfile) profile = NULL;
    g_autoptr(GmsTally) tally = NULL;

    for (guint i = 0; i < G_N_ELEMENTS(samples); i++)
        gms_test_job_sample(job, 0, i, samples[i]);
    profile = gms_test_job_load(job);
    tally = gms_tally_new(profile, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *found = list_matches(tally, cases[i].text, cases[i].most);

        g_assert_cmpstr(found, ==, cases[i].expected);
    }
}

static void test_find_and_history(Driver *driver, gconstpointer data)
{
    GmsFinder *finder = driver_view(driver, GMS_TYPE_FINDER);
    GtkEditable *entry = gms_gui_find_id(finder, "entry");

    driver_open(driver, "mpi-before");
    g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(driver->window), "go-back"));
    driver_act(driver, "win.find");
    assert_shows(finder, "react");
    gtk_editable_set_text(entry, "zzz");
    assert_shows(finder, "No function has such a name.");
    /* Enter comes before the search has finished. */
    gtk_editable_set_text(entry, "sweep");
    g_signal_emit_by_name(entry, "activate");
    gms_gui_wait_until(!gms_view_is_busy(finder));
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "stencil::sweep_row");

    driver_act(driver, "win.go-back");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "react");
    driver_act(driver, "win.go-forward");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "stencil::sweep_row");
}

static gboolean has_focus_in(Driver *driver, GType type)
{
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(driver->window));

    return focus && gtk_widget_get_ancestor(focus, type);
}

static void test_focus(Driver *driver, gconstpointer data)
{
    GmsFinder *finder = driver_view(driver, GMS_TYPE_FINDER);

    driver_open(driver, "mpi-before");
    gms_gui_settle(GTK_WIDGET(driver->window));
    g_assert_true(has_focus_in(driver, GMS_TYPE_GRAPH_CANVAS));

    driver_act(driver, "win.find");
    assert_shows(finder, "react");
    g_signal_emit_by_name(gms_gui_find_id(finder, "entry"), "activate");
    gms_gui_wait_until(has_focus_in(driver, GMS_TYPE_GRAPH_CANVAS));

    gms_gui_wait_until(!gms_gui_is_busy(driver_view(driver, GMS_TYPE_SOURCE_VIEW)));
    driver_act(driver, "win.next-pane");
    g_assert_true(has_focus_in(driver, GTK_TYPE_TEXT_VIEW));
    driver_act(driver, "win.next-pane");
    g_assert_true(has_focus_in(driver, GTK_TYPE_COLUMN_VIEW));
    driver_act(driver, "win.previous-pane");
    g_assert_true(has_focus_in(driver, GTK_TYPE_TEXT_VIEW));
}

static void test_copy_name(Driver *driver, gconstpointer data)
{
    g_autofree char *copied = NULL;
    const GmsTally *tally;

    driver_open(driver, "templates-O2");
    tally = driver_analysis(driver)->tally;
    driver_act(driver, "win.copy-name");
    copied = gms_gui_clipboard_text(driver->window);
    g_assert_cmpstr(copied, ==, gms_profile_function_name(tally->profile, tally->active[0]));
    g_assert_cmpstr(copied, !=, gms_gui_selected(driver->session));

    gms_session_tell(driver->session, "%s", "Field<int> & <b>co</b>");
    assert_shows(driver->window, "Field<int> & <b>co</b>");
}

static guint64 count_samples(Driver *driver)
{
    return driver_analysis(driver)->tally->samples;
}

static void test_reload(Driver *driver, gconstpointer data)
{
    guint generation;

    driver_copy(driver, "mpi-before/heat", "heat");
    driver_copy(driver, "mpi-before/gmon.out.0", "gmon.out.0");
    driver_open(driver, "@");
    driver_select(driver, "main");
    generation = gms_session_get_generation(driver->session);

    g_free(gms_test_run(driver->folder, "truncate -s 6 gmon.out.0"));
    assert_shows(driver->window, "cannot be read as they are now");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "main");

    driver_copy(driver, "mpi-before/gmon.out.5", "gmon.out.0");
    gms_gui_wait_until(count_samples(driver) == 272);
    driver_copy(driver, "mpi-before/gmon.out.1", "gmon.out.1");
    gms_gui_wait_until(driver_analysis(driver)->scope->profile->n_ranks == 2);
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "main");
    g_assert_cmpuint(gms_session_get_generation(driver->session), ==, generation);

    driver_act(driver, "win.compare-with-previous");
    g_assert_cmpuint(driver_analysis(driver)->baseline_tally->samples, ==, 272);
}

static void test_reload_after_rebuild(Driver *driver, gconstpointer data)
{
    driver_copy(driver, "mpi-before/heat", "heat");
    driver_copy(driver, "mpi-before/gmon.out.5", "gmon.out");
    driver_open(driver, "@heat @gmon.out");
    driver_select(driver, "diffuse");
    driver_copy(driver, "mpi-after/heat", "heat");
    assert_shows(driver->window, "heat no longer matches the profile");
    driver_copy(driver, "mpi-after/gmon_heat.24285", "gmon.out");
    gms_gui_wait_until(count_samples(driver) != 272);
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "diffuse");
}

/* With a prefix, each run leaves new files beside those of the last. */
static void test_rerun_beside_stale_files(Driver *driver, gconstpointer data)
{
    driver_copy(driver, "mpi-before/heat", "heat");
    driver_copy(driver, "mpi-before/gmon.out.5", "gmon.100");
    driver_open(driver, "@");
    driver_copy(driver, "mpi-after/heat", "heat");
    assert_shows(driver->window, "heat no longer matches the profile");

    driver_copy(driver, "mpi-after/gmon_heat.24285", "gmon.200");
    assert_shows(driver->window, "Compare With Before");
    driver_act(driver, "win.compare-with-previous");
    g_assert_cmpuint(driver_analysis(driver)->scope->profile->n_ranks, ==, 1);
    g_assert_cmpuint(driver_analysis(driver)->baseline_tally->samples, ==, 272);
    g_assert_cmpuint(count_samples(driver), !=, 272);
}

static GtkPaned *find_rows(Driver *driver)
{
    return gms_gui_find_type(driver_view(driver, GMS_TYPE_SPLIT), GTK_TYPE_PANED);
}

static void test_sizes_are_remembered(Driver *driver, gconstpointer data)
{
    GtkWidget *window;

    gtk_window_set_default_size(GTK_WINDOW(driver->window), 1100, 650);
    driver_open(driver, "mpi-before");
    gms_gui_wait_until(gtk_widget_get_width(GTK_WIDGET(driver->window)) > 1050);
    gms_gui_settle(GTK_WIDGET(driver->window));
    gtk_paned_set_position(find_rows(driver), 250);

    driver_restart(driver);
    driver_open(driver, "mpi-before");
    window = GTK_WIDGET(driver->window);
    gms_gui_settle(window);
    g_assert_cmpfloat_with_epsilon(gtk_widget_get_width(window), 1100, 12);
    g_assert_cmpfloat_with_epsilon(gtk_paned_get_position(find_rows(driver)), 250, 2);
}

static void test_style(Driver *driver, gconstpointer data)
{
    driver_open(driver, "templates-O2");
    driver_act(driver, "app.color-scheme::dark");
    g_assert_true(gms_style_is_dark());
    gms_gui_shoot(driver->window, "dark");
    driver_act(driver, "app.color-scheme::light");
    g_assert_false(gms_style_is_dark());
}

static void test_help_windows(Driver *driver, gconstpointer data)
{
    g_autofree char *editor = NULL;
    GtkWidget *window;

    driver_act(driver, "win.show-shortcuts");
    window = driver_find_window(GTK_TYPE_SHORTCUTS_WINDOW);
    assert_shows(window, "Find a function");
    gms_gui_shoot(window, "shortcuts");
    gtk_window_destroy(GTK_WINDOW(window));

    driver_act(driver, "app.about");
    window = driver_find_window(ADW_TYPE_ABOUT_WINDOW);
    assert_shows(window, "Gmonscope");
    gtk_window_destroy(GTK_WINDOW(window));

    driver_act(driver, "win.set-editor");
    window = driver_find_window(ADW_TYPE_MESSAGE_DIALOG);
    gtk_editable_set_text(gms_gui_find_type(window, GTK_TYPE_ENTRY), "ed %f");
    driver_answer(driver, "%l", "apply");
    editor = g_settings_get_string(gms_settings_get(), "editor-command");
    g_assert_cmpstr(editor, ==, "ed %f");
}

/* The browser is a command that copies what it is given. */
static void test_manual(Driver *driver, gconstpointer data)
{
    g_autofree char *copy = g_build_filename(driver->folder, "opened", NULL);
    g_autofree char *command =
        g_strdup_printf("sh -c 'cp \"$1\" \"$0.new\" && mv \"$0.new\" \"$0\"' %s", copy);
    g_autoptr(GAppInfo) browser =
        g_app_info_create_from_commandline(command, "Browser", G_APP_INFO_CREATE_NONE, NULL);
    g_autoptr(GRegex) link =
        g_regex_new("href=\"#([^\"]*)\"", G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *html = NULL;

    g_assert_true(g_app_info_set_as_default_for_type(browser, "text/html", NULL));
    driver_act(driver, "win.help");
    gms_gui_wait_until(g_file_get_contents(copy, &html, NULL, NULL));
    g_assert_nonnull(strstr(html, "Find the hot line</h2>"));
    g_assert_nonnull(strstr(html, "src=\"data:image/png;base64,iVBOR"));
    g_assert_true(g_regex_match(link, html, G_REGEX_MATCH_DEFAULT, &match));
    do {
        g_autofree char *anchor = g_match_info_expand_references(match, "id=\"\\1\"", NULL);

        if (!strstr(html, anchor))
            g_error("A link in the manual leads to no %s", anchor);
    } while (g_match_info_next(match, NULL));
}

/* What a release has written must be read by all later ones, so this list only grows. */
static void test_released_settings(void)
{
    static const struct {
        const char *key, *type, *value;
    } released[] = {
        {"auto-reload", "b", "false"},
        {"color-scheme", "s", "'system'"},
        {"color-scheme", "s", "'light'"},
        {"color-scheme", "s", "'dark'"},
        {"editor-command", "s", "'ed %f'"},
        {"executables", "a(ss)", "[('file:///run', 'file:///run/heat')]"},
        {"pane-shares", "a{sv}", "{'rows': <0.5>}"},
        {"recent-profiles", "a(sxas)", "[('heat', 1, ['file:///run'])]"},
        {"show-inlined", "b", "true"},
        {"source-maps", "as", "['/old=/new']"},
        {"table-columns", "a{sv}", "{}"},
        {"window-maximized", "b", "true"},
        {"window-size", "(ii)", "(1024, 600)"},
    };
    g_autoptr(GSettingsSchema) schema = NULL;

    g_object_get(gms_settings_get(), "settings-schema", &schema, NULL);
    g_assert_cmpstr(g_settings_schema_get_id(schema), ==, "org.gmonscope.Gmonscope");
    g_assert_cmpstr(g_settings_schema_get_path(schema), ==, "/org/gmonscope/Gmonscope/");
    for (gsize i = 0; i < G_N_ELEMENTS(released); i++) {
        g_assert_true(g_settings_schema_has_key(schema, released[i].key));

        const GVariantType *type = G_VARIANT_TYPE(released[i].type);
        g_autoptr(GSettingsSchemaKey) key = g_settings_schema_get_key(schema, released[i].key);
        g_autoptr(GVariant) value = g_variant_parse(type, released[i].value, NULL, NULL, NULL);

        g_assert_true(g_variant_type_equal(g_settings_schema_key_get_value_type(key), type));
        g_assert_true(g_settings_schema_key_range_check(key, value));
    }
}

void add_habit_tests(void)
{
    g_test_add_func("/window/habits/matches", test_matches);
    g_test_add_func("/window/habits/released-settings", test_released_settings);
    driver_add("/window/habits/find-and-history", test_find_and_history);
    driver_add("/window/habits/focus", test_focus);
    driver_add("/window/habits/copy-name", test_copy_name);
    driver_add("/window/habits/reload", test_reload);
    driver_add("/window/habits/reload-after-rebuild", test_reload_after_rebuild);
    driver_add("/window/habits/rerun-beside-stale-files", test_rerun_beside_stale_files);
    driver_add("/window/habits/sizes-are-remembered", test_sizes_are_remembered);
    driver_add("/window/habits/style", test_style);
    driver_add("/window/habits/help-windows", test_help_windows);
    driver_add("/window/habits/manual", test_manual);
}
