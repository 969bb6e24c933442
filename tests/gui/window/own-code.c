/* The My Code switch, and loops. */

#include "app/source/source-view.h"
#include "app/window/code-switch.h"
#include "gui/tables/reading.h"
#include "gui/window/driver.h"

static double self_cost(Driver *driver, const char *name)
{
    const GmsTally *tally = driver_analysis(driver)->tally;

    return tally->functions[gms_test_function(tally->profile, name)].self_cost;
}

static void click_switch(Driver *driver)
{
    g_signal_emit_by_name(
        gms_gui_find_type(driver_view(driver, GMS_TYPE_CODE_SWITCH), GTK_TYPE_TOGGLE_BUTTON),
        "clicked");
    driver_wait(driver);
}

static void test_opens_on_own_code(Driver *driver, gconstpointer data)
{
    g_free(gms_test_write(driver->folder, "a.folded", "main;solve;std::sort 800\nmain;load 200\n",
                          -1));
    g_free(gms_test_write(driver->folder, "b.folded", "main;solve;std::sort 200\nmain;load 800\n",
                          -1));
    driver_open(driver, "@a.folded");
    g_assert_cmpfloat(self_cost(driver, "solve"), ==, 800);
    assert_shows(driver->window, "is charged to your own lines");
    click_switch(driver);
    g_assert_cmpfloat(self_cost(driver, "solve"), ==, 0);

    /* The choice outlasts a reload, and a baseline follows it. */
    click_switch(driver);
    driver_act(driver, "win.reload");
    driver_load(driver, GMS_LOAD_BASELINE, "@b.folded");
    const GmsTally *before = driver_analysis(driver)->baseline_tally;
    g_assert_cmpfloat(self_cost(driver, "solve"), ==, 800);
    g_assert_cmpfloat(before->functions[gms_test_function(before->profile, "solve")].self_cost, ==,
                      200);

    driver_open(driver, "@b.folded");
    g_assert_cmpfloat(self_cost(driver, "solve"), ==, 0);
}

/* react.c holds half of the time of this job, which is no library's until the user says so. */
static void test_moved_code_is_remembered(Driver *driver, gconstpointer data)
{
    driver_open(driver, "mpi-before");
    g_autofree char *rule =
        g_strconcat("-", gms_session_get_selection(driver->session)->place.file, NULL);
    double cost = driver_analysis(driver)->tally->cost;

    g_assert_cmpfloat(self_cost(driver, "react"), >, 0);
    gtk_widget_activate_action(driver_view(driver, GMS_TYPE_CODE_SWITCH), "code.add-rule", "s",
                               rule);
    driver_wait(driver);
    g_assert_cmpfloat(self_cost(driver, "react"), ==, 0);
    g_assert_cmpfloat(driver_analysis(driver)->tally->cost, ==, cost);
    driver_act(driver, "win.save-report");
    driver_choose(driver, "@report.txt");
    g_free(gms_test_run(driver->folder, "grep -q react report.txt"));

    driver_restart(driver);
    driver_open(driver, "mpi-before");
    if (driver_analysis(driver)->scope->code != GMS_CODE_OWN)
        click_switch(driver);
    g_assert_cmpfloat(self_cost(driver, "react"), ==, 0);
}

static void test_loops(Driver *driver, gconstpointer data)
{
    driver_open(driver, "mpi-before");
    driver_act(driver, "win.show-tab::loops");
    GmsTable *table = gms_gui_find_name(driver->window, "loops");
    wait_for_rows(table);
    g_assert_true(g_str_has_prefix(cell_text(table, 0, "Loop"), "react.c:"));

    const GmsCodePage *page = gms_code_pane_get_page(driver_view(driver, GMS_TYPE_SOURCE_VIEW));
    const GmsLink *bracket = &g_array_index(page->links, GmsLink, 0);
    g_auto(GStrv) rows = g_strsplit(page->text->str, "\n", -1);
    g_assert_nonnull(strstr(rows[bracket->from], "for ("));
    /* Line 10 is the hot one. */
    g_assert_cmpuint(bracket->from, <=, 9);
    g_assert_cmpuint(bracket->to, >=, 9);
}

void add_own_code_tests(void)
{
    driver_add("/window/own-code/opens-on-own-code", test_opens_on_own_code);
    driver_add("/window/own-code/moved-code-is-remembered", test_moved_code_is_remembered);
    driver_add("/window/own-code/loops", test_loops);
}
