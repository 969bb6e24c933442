/* Profiles that have a stack for each sample. */

#include "app/flame/flame-view.h"
#include "app/graph/graph-view.h"
#include "app/source/assembly-view.h"
#include "app/source/source-view.h"
#include "gui/tables/reading.h"
#include "gui/window/driver.h"

/* "walk" and "visit" call each other, and "work" costs nine times as much under "heavy". */
#define STACKS                                                                                     \
    "main;heavy;work 45\nmain;light;work 5\nmain;walk;visit;walk;visit 30\nmain;walk 20\n"

static void open_stacks(Driver *driver)
{
    g_free(gms_test_write(driver->folder, "a.folded", STACKS, -1));
    driver_open(driver, "@a.folded");
}

static GmsTable *table_named(Driver *driver, const char *name)
{
    GmsTable *table = gms_gui_find_name(driver->window, name);

    wait_for_rows(table);
    return table;
}

static gboolean is_enabled(Driver *driver, const char *action)
{
    return g_action_group_get_action_enabled(G_ACTION_GROUP(driver->window), action);
}

static void test_totals_are_measured(Driver *driver, gconstpointer data)
{
    open_stacks(driver);
    GmsTable *functions = table_named(driver, "functions");
    assert_cell(functions, find_row(functions, "Function", "heavy"), "Total", "45");
    assert_cell(functions, find_row(functions, "Function", "walk"), "Total %", "50.0%");
    g_assert_false(has_column(functions, "Calls"));
    g_assert_false(has_column(functions, "Self/Call"));
    assert_shows(driver_view(driver, GMS_TYPE_GRAPH_VIEW), "Totals are measured");
    driver_act(driver, "win.show-tab::flame");
    assert_shows(driver_view(driver, GMS_TYPE_FLAME_VIEW), "Measured from stacks.");
    g_assert_false(is_enabled(driver, "set-rate"));
    g_assert_false(is_enabled(driver, "save-report"));

    /* The same window words a gmon profile as before. */
    driver_open(driver, "mpi-before");
    functions = table_named(driver, "functions");
    g_assert_true(has_column(functions, "Total (est.)"));
    g_assert_true(has_column(functions, "Calls"));
    g_assert_true(is_enabled(driver, "save-report"));
}

static void test_calls_have_times(Driver *driver, gconstpointer data)
{
    open_stacks(driver);
    driver_select(driver, "work");
    GmsTable *callers = table_named(driver, "callers");
    assert_cell(callers, 0, "Called By", "heavy");
    assert_cell(callers, 0, "Total", "45");
    assert_cell(callers, 1, "Total", "5");
    g_assert_false(has_column(callers, "Calls"));

    /* A call inside a cycle has a time, and counts once in each sample. */
    driver_select(driver, "visit");
    assert_cell(table_named(driver, "callers"), 0, "Total", "30");
    assert_shows(driver_view(driver, GMS_TYPE_SOURCE_VIEW), "only the name");
    driver_act(driver, "win.show-tab::assembly");
    assert_shows(driver_view(driver, GMS_TYPE_ASSEMBLY_VIEW), "No Instructions");
}

static void test_compares(Driver *driver, gconstpointer data)
{
    open_stacks(driver);
    g_free(
        gms_test_write(driver->folder, "b.folded", "main;light;work 5\nmain;cache;work 2\n", -1));
    driver_load(driver, GMS_LOAD_COMPARE, "@b.folded");
    GmsTable *functions = table_named(driver, "functions");
    assert_cell(functions, find_row(functions, "Function", "work"), "Change", "−43");
    g_assert_false(has_column(functions, "Δ Calls"));
}

/* All of this program's time is in spin, three quarters of it through descend. */
static void test_perf_data(Driver *driver, gconstpointer data)
{
    g_autofree char *sources = gms_test_path("programs");
    g_autofree char *map = g_strconcat("/build/programs=", sources, NULL);

    g_settings_set_strv(gms_settings_get(), "source-maps", (const char *[]){map, NULL});
    driver_open(driver, "../perf/fixtures/copied.data");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "spin");
    gms_gui_wait_until(driver_cursor_line_holds(driver, "i < rounds") ||
                       driver_cursor_line_holds(driver, "sum * 3"));

    GmsTable *callers = table_named(driver, "callers");
    assert_cell(callers, 0, "Called By", "descend");
    g_assert_cmpfloat_with_epsilon(g_strtod(cell_text(callers, 0, "Share"), NULL), 75, 10);
    click_row(callers, 0);
    gms_gui_wait_until(driver_cursor_line_holds(driver, "spin(60000000)"));
}

static void test_two_files(Driver *driver, gconstpointer data)
{
    driver_open(driver, "../perf/fixtures/copied.data ../perf/fixtures/flat.data");
    g_assert_cmpuint(driver_analysis(driver)->scope->profile->n_ranks, ==, 2);

    /* The second is of a build with frame pointers. */
    driver_open(driver, "../perf/fixtures/copied.data ../perf/fixtures/chains.data");
    g_assert_nonnull(driver_analysis(driver)->diff);
}

static void test_adding(Driver *driver, gconstpointer data)
{
    driver_open(driver, "../perf/fixtures/copied.data");
    driver_load(driver, GMS_LOAD_ADD, "../perf/fixtures/flat.data");
    g_assert_null(driver_analysis(driver)->diff);
    g_assert_cmpuint(driver_analysis(driver)->scope->profile->n_ranks, ==, 2);

    driver_load(driver, GMS_LOAD_ADD, "../perf/fixtures/chains.data");
    g_assert_nonnull(driver_analysis(driver)->diff);
    g_assert_cmpuint(driver_analysis(driver)->scope->profile->n_ranks, ==, 1);
}

static void test_preset(Driver *driver, gconstpointer data)
{
    g_autofree char *span = g_strdup("0-0.05");

    gms_session_preset(driver->session, &(GmsFilters){.time = span}, TRUE);
    driver_open(driver, "../perf/fixtures/copied.data");
    g_assert_cmpint(driver_analysis(driver)->scope->code, ==, GMS_CODE_OWN);
    g_assert_cmpfloat_with_epsilon(driver_analysis(driver)->tally->query.to, 0.05, 1e-9);

    driver_open(driver, "../perf/fixtures/flat.data");
    g_assert_false(gms_query_is_partial(&driver_analysis(driver)->tally->query));

    gms_session_preset(driver->session, &(GmsFilters){.time = span}, FALSE);
    driver_open(driver, "x86_64-pie");
    assert_shows(driver->window, "does not tell when its samples were taken");
}

void add_sampled_tests(void)
{
    driver_add("/window/sampled/adding", test_adding);
    driver_add("/window/sampled/preset", test_preset);
    driver_add("/window/sampled/totals-are-measured", test_totals_are_measured);
    driver_add("/window/sampled/calls-have-times", test_calls_have_times);
    driver_add("/window/sampled/compares", test_compares);
    driver_add("/window/sampled/perf-data", test_perf_data);
    driver_add("/window/sampled/two-files", test_two_files);
}
