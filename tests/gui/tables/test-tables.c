#include "app/tables/common-columns.h"
#include "app/tables/engine/table-cell.h"
#include "app/tables/relatives-view.h"
#include "app/tables/tables.h"
#include "base/text.h"
#include "gui/tables/reading.h"

/* Samples are those of the corpus's expected.json files, and calls follow from its sources. */

static const GmsRow *row_at(gpointer table, guint position, const GmsRows **rows)
{
    GmsTableModel *model =
        GMS_TABLE_MODEL(gtk_column_view_get_model(gms_gui_find_type(table, GTK_TYPE_COLUMN_VIEW)));

    *rows = gms_table_model_get_order(model)->rows;
    return gms_table_model_get_row(model, position);
}

static GmsShortText badge_at(gpointer table, guint position)
{
    const GmsRows *rows;
    const GmsRow *row = row_at(table, position, &rows);

    return gms_row_badge(rows, row);
}

static void assert_selected_place(GmsSession *session, const char *file, guint line)
{
    g_assert_cmpstr(gms_path_tail(gms_session_get_selection(session)->place.file), ==, file);
    g_assert_cmpuint(gms_session_get_selection(session)->place.line, ==, line);
}

static void test_functions(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("x86_64-pie", NULL));
    GmsTable *table = show_table(&gms_functions_table, session);

    assert_cell(table, 0, "Function", "mix (score.c)");
    assert_cell(table, 0, "File", "score.c");
    assert_cell(table, 0, "Self %", "80.8%");
    assert_cell(table, 0, "Self", "0.84 s");
    assert_cell(table, 0, "Calls", "220");
    assert_cell(table, 0, "Self/Call", "3.82 ms");
    assert_cell(table, 1, "File", "main.c");
    g_assert_cmpuint(selected_row(table), ==, 0);
    g_assert_false(scrolls_sideways(table));

    guint main_row = find_row(table, "Function", "main");
    assert_cell(table, main_row, "Calls", "—");
    assert_cell(table, main_row, "Total (est.)", "1.04 s");
    g_assert_cmpstr(badge_at(table, main_row).text, ==, "");
    g_assert_cmpstr(badge_at(table, find_row(table, "Function", "walk_odd")).text, ==, "cycle 1");
    gms_gui_shoot(table, "functions");

    click_row(table, main_row);
    g_assert_cmpuint(gms_session_get_selection(session)->function, ==,
                     gms_gui_function(session, "main"));
    gms_session_select_function(session, gms_gui_function(session, "factorial"));
    assert_cell(table, selected_row(table), "Function", "factorial");
    gms_gui_close(table);
}

static void test_whole_name_and_pieces(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("templates-O2", NULL));
    GmsTable *table = show_table(&gms_functions_table, session);
    const GmsColumn name = {.type = GMS_COLUMN_NAME, .label = gms_row_function};
    const GmsRows *rows;
    const GmsRow *row = row_at(table, 0, &rows);
    g_autofree char *markup = gms_column_explain(&name, rows, row);
    g_autofree char *tooltip = NULL;

    g_assert_true(g_regex_match_simple("^fields::Field.*::assign.* \\(Ratio\\)$",
                                       cell_text(table, 0, "Function"), 0, 0));
    g_assert_true(pango_parse_markup(markup, -1, 0, NULL, &tooltip, NULL, NULL));
    g_assert_nonnull(strstr(tooltip, "fields::Field<double>::assign<fields::Binary<fields::Ratio"));
    g_assert_nonnull(strstr(tooltip, ".isra.0"));
    gms_gui_close(table);
}

static void test_inlined_rows(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("templates-O2", NULL));
    GmsTable *table = show_table(&gms_functions_table, session);
    guint plain_count = count_rows(table);

    act(table, "table.show-inlined");
    g_assert_true(g_settings_get_boolean(gms_settings_get(), "show-inlined"));
    assert_cell(table, 1, "Function", "fields::Ratio::apply");
    assert_cell(table, 1, "Self", "0.36 s");
    assert_cell(table, 1, "Calls", "—");
    g_assert_cmpstr(badge_at(table, 1).text, ==, "inlined");
    gms_gui_shoot(table, "functions-inlined");
    click_row(table, 1);
    assert_selected_place(session, "expr.hpp", 28);

    sort_by(table, "Self", TRUE);
    search(table, "Ratio::apply");
    g_assert_cmpuint(count_rows(table), ==, 2);
    assert_cell(table, 0, "Self", "0.96 s");

    search(table, "");
    act(table, "table.show-inlined");
    g_assert_cmpuint(count_rows(table), ==, plain_count);
    gms_gui_close(table);
}

static void test_rank_columns(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("mpi-before", NULL));
    GmsTable *table = show_table(&gms_functions_table, session);

    g_assert_false(has_column(table, "Max"));
    act(table, "table.column-min-seconds");
    act(table, "table.column-max-seconds");
    act(table, "table.column-slowest-rank");
    act(table, "table.column-imbalance-percent");
    assert_cell(table, 0, "Function", "react");
    assert_cell(table, 0, "Min", "0.25 s");
    assert_cell(table, 0, "Max", "2.37 s");
    assert_cell(table, 0, "Slowest", "5");
    assert_cell(table, 0, "Imbalance", "76.6%"); /* (2.37 - 4.44 / 8) / 2.37 */
    g_assert_false(scrolls_sideways(table));
    gms_gui_shoot(table, "functions-ranks");

    gms_choice_show_one(session, 5);
    wait_for_rows(table);
    assert_cell(table, 0, "Self", "2.37 s");
    g_assert_cmpuint(selected_row(table), ==, 0);

    /* No time passes between two ranks of one run. */
    gms_choice_compare_with_others(session);
    wait_for_rows(table);
    assert_cell(table, 0, "Shown", "2.37 s");
    assert_cell(table, 0, "Baseline", "0.30 s"); /* (4.44 - 2.37) / 7 */
    gms_gui_compare_with(session, gms_test_load("mpi-after", NULL));
    wait_for_rows(table);
    assert_cell(table, 0, "After", "2.37 s");
    gms_gui_close(table);
    g_settings_reset(gms_settings_get(), "table-columns");
}

static void test_baseline(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("mpi-after", NULL));
    GmsTable *table = gms_gui_show_view(gms_table_new(&gms_functions_table, session), 840, 210);

    gms_gui_compare_with(session, gms_test_load("mpi-before", NULL));
    wait_for_rows(table);
    assert_cell(table, 0, "Function", "react");
    assert_cell(table, 0, "Before", "4.44 s");
    assert_cell(table, 0, "After", "1.33 s");
    assert_cell(table, 0, "Change", "−3.11 s");
    assert_cell(table, 0, "Before %", "50.6%");
    assert_cell(table, 0, "After %", "22.5%");
    assert_cell(table, 0, "Δ Calls", "0");
    assert_cell(table, 1, "Function", "stencil::sweep_row");
    assert_cell(table, 1, "Change %", "noise");
    g_assert_false(scrolls_sideways(table));
    gms_gui_shoot(table, "functions-baseline");
    gms_gui_close(table);

    table = show_table(&gms_lines_table, session);
    assert_cell(table, find_row(table, "Line", "react.c:10"), "Change", "−1.93 s");
    assert_cell(table, find_row(table, "Line", "react.c:9"), "Change", "−1.44 s");
    assert_cell(table, find_row(table, "Line", "diffuse.f90:10"), "Change %", "noise");
    gms_gui_shoot(table, "lines-baseline");
    gms_gui_close(table);

    table = show_table(&gms_files_table, session);
    assert_cell(table, 0, "File", "react.c");
    assert_cell(table, 0, "Change", "−3.06 s"); /* react and checksum */
    assert_cell(table, 1, "Change %", "noise");
    gms_gui_close(table);
}

static GmsProfile *load_samples(guint samples)
{
    g_autoptr(GmsTestJob) job = gms_test_job_new((const char *[]){"steady", NULL});

    gms_test_job_sample(job, 0, 0, samples);
    return gms_test_job_load(job);
}

static void test_exported_noise(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(load_samples(204));
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *path = g_build_filename(folder, "table.csv", NULL);
    g_autofree char *csv = NULL;

    gms_gui_compare_with(session, load_samples(200));
    GmsTable *table = show_table(&gms_functions_table, session);
    g_free(export_to(table, path));
    g_assert_true(g_file_get_contents(path, &csv, NULL, NULL));
    g_assert_true(g_str_has_prefix(csv, "change_seconds,change_percent,"));
    g_assert_nonnull(strstr(csv, "\n0.04,2,"));
    g_assert_true(g_str_has_suffix(csv, ",steady,noise\n"));
    gms_gui_close(table);
}

static GmsProfile *load_version(const char *const *names, guint calls_to_kept)
{
    g_autoptr(GmsTestJob) job = gms_test_job_new(names);

    gms_test_job_sample(job, 0, 1, 100);
    gms_test_job_sample(job, 0, 2, 500);
    gms_test_job_call(job, 0, 0, 1, calls_to_kept);
    gms_test_job_call(job, 0, 0, 2, 3);
    return gms_test_job_load(job);
}

static void test_new_and_vanished(void)
{
    g_autoptr(GmsSession) session =
        gms_gui_open(load_version((const char *[]){"main", "kept", "fresh", "unused", NULL}, 25));

    gms_gui_compare_with(session,
                         load_version((const char *[]){"main", "kept", "stale", NULL}, 10));
    GmsTable *table = show_table(&gms_functions_table, session);
    guint stale = find_row(table, "Function", "stale");
    g_assert_cmpstr(badge_at(table, stale).text, ==, "vanished");
    assert_cell(table, stale, "Change", "−5.00 s");
    g_assert_cmpstr(badge_at(table, find_row(table, "Function", "fresh")).text, ==, "new");
    assert_cell(table, find_row(table, "Function", "kept"), "Δ Calls", "+15");
    click_row(table, stale);
    g_assert_cmpuint(selected_row(table), ==, stale);
    gms_gui_close(table);

    table = show_table(&gms_calls_table, session);
    assert_cell(table, find_row(table, "Callee", "kept"), "Δ Calls", "+15");
    g_assert_cmpstr(badge_at(table, find_row(table, "Callee", "fresh")).text, ==, "new");
    gms_gui_close(table);
}

static void test_lines(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("mpi-before", NULL));
    GmsTable *table = show_table(&gms_lines_table, session);

    assert_cell(table, 0, "Line", "diffuse.f90:10");
    assert_cell(table, 0, "Function", "stencil::sweep_row");
    assert_cell(table, 1, "Self", "2.52 s");
    assert_cell(table, selected_row(table), "Line", "react.c:10");
    gms_gui_shoot(table, "lines");
    click_row(table, 2);
    assert_selected_place(session, "react.c", 9);

    sort_by(table, "Line", FALSE);
    g_assert_cmpuint(find_row(table, "Line", "react.c:9") + 1, ==,
                     find_row(table, "Line", "react.c:10"));
    search(table, "react.c:10");
    g_assert_cmpuint(count_rows(table), ==, 1);
    gms_gui_close(table);
}

static void test_no_lines(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("x86_64-nodebug", NULL));
    GmsTable *table = show_table(&gms_lines_table, session);

    g_assert_nonnull(gms_gui_find_text(table, "compiled with -g"));
    gms_gui_shoot(table, "lines-empty");
    gms_gui_close(table);
}

static void test_calls(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("x86_64-pie", NULL));
    GmsTable *table = show_table(&gms_calls_table, session);
    guint north = find_row(table, "Call Site", "main.c:20");

    assert_cell(table, north, "Caller", "plan_north");
    assert_cell(table, north, "Callee", "score_route");
    assert_cell(table, north, "Calls", "150");
    assert_cell(table, north, "Time (est.)", "0–0.84 s"); /* any part of mix */
    assert_cell(table, find_row(table, "Callee", "walk_odd"), "Time (est.)", "0–0.90 s");
    g_assert_false(scrolls_sideways(table));
    gms_gui_shoot(table, "calls");

    click_row(table, north);
    g_assert_cmpint(gms_session_get_selection(session)->kind, ==, GMS_SELECTED_ARC);
    assert_selected_place(session, "main.c", 20);
    gms_session_select_arc(session, gms_gui_function(session, "plan_south"),
                           gms_gui_function(session, "score_route"), NULL);
    assert_cell(table, selected_row(table), "Calls", "50");
    gms_gui_close(table);
}

static void test_files(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("x86_64-pie", NULL));
    GmsTable *table = show_table(&gms_files_table, session);

    assert_cell(table, 0, "File", "score.c");
    assert_cell(table, 0, "Self", "0.90 s");
    assert_cell(table, 1, "Self", "0.14 s");
    g_assert_cmpuint(selected_row(table), ==, 0);
    gms_gui_shoot(table, "files");
    click_row(table, 1);
    assert_selected_place(session, "main.c", 13);

    act(table, "table.option");
    g_assert_cmpuint(count_rows(table), ==, 1);
    assert_cell(table, 0, "File", "routes");
    assert_cell(table, 0, "Self", "1.04 s");
    gms_gui_close(table);
}

static void test_relatives(void)
{
    g_autoptr(GmsSession) session = gms_gui_open(gms_test_load("x86_64-pie", NULL));
    GtkWidget *view = gms_gui_show(GMS_TYPE_RELATIVES_VIEW, session, 540, 240);
    GmsTable *callers = gms_gui_find_name(view, "callers");
    GmsTable *callees = gms_gui_find_name(view, "callees");

    wait_for_rows(callees);
    g_assert_nonnull(gms_gui_find_text(view, "No recorded callees"));
    gms_gui_shoot(view, "relatives-leaf");
    gms_session_select_function(session, gms_gui_function(session, "score_route"));
    wait_for_rows(callers);
    wait_for_rows(callees);
    assert_cell(callers, 0, "Called By", "plan_north");
    assert_cell(callers, 0, "Calls", "150");
    assert_cell(callees, 0, "Calls To", "mix (score.c)");
    g_assert_false(scrolls_sideways(callers));
    gms_gui_shoot(view, "relatives");

    click_row(callees, 0);
    g_assert_cmpint(gms_session_get_selection(session)->kind, ==, GMS_SELECTED_ARC);
    g_assert_nonnull(gms_gui_find_text(view, "Callers and callees of score_route"));

    sort_by(callers, "Calls", TRUE);
    assert_cell(callers, 0, "Called By", "plan_south");
    gtk_editable_set_text(gms_gui_find_id(view, "search"), "north");
    wait_for_rows(callers);
    g_assert_cmpuint(count_rows(callers), ==, 1);
    activate_row(callers, 0);
    g_assert_nonnull(gms_gui_find_text(view, "Callers and callees of plan_north"));
    gms_gui_close(view);
}

int main(int argc, char **argv)
{
    gms_gui_init(&argc, &argv);
    g_test_add_func("/tables/functions", test_functions);
    g_test_add_func("/tables/whole-name-and-pieces", test_whole_name_and_pieces);
    g_test_add_func("/tables/inlined-rows", test_inlined_rows);
    g_test_add_func("/tables/rank-columns", test_rank_columns);
    g_test_add_func("/tables/baseline", test_baseline);
    g_test_add_func("/tables/exported-noise", test_exported_noise);
    g_test_add_func("/tables/new-and-vanished", test_new_and_vanished);
    g_test_add_func("/tables/lines", test_lines);
    g_test_add_func("/tables/no-lines", test_no_lines);
    g_test_add_func("/tables/calls", test_calls);
    g_test_add_func("/tables/files", test_files);
    g_test_add_func("/tables/relatives", test_relatives);
    add_engine_tests();
    return g_test_run();
}
