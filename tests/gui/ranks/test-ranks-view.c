#include "app/needs.h"
#include "app/ranks/heat-map.h"
#include "app/ranks/ranks-view.h"
#include "model/ranks/simulation.h"
#include "model/ranks/spread.h"
#include "suites.h"

static GtkWidget *show(GmsProfile *profile)
{
    g_autoptr(GmsSession) session = gms_gui_open(profile);

    return gms_gui_show(GMS_TYPE_RANKS_VIEW, session, 740, 340);
}

static void activate(GtkWidget *view, const char *action, const char *target)
{
    g_assert_true(gtk_widget_activate_action(view, action, target ? "s" : NULL, target));
    gms_gui_settle(view);
}

static GmsRankAxis *axis_of(GtkWidget *view)
{
    return gms_rank_chart_get_axis(gms_gui_find_id(view, "heat_map"));
}

static void click_at(gpointer chart, double x, double y)
{
    gms_gui_send(chart, GTK_TYPE_GESTURE_CLICK, "pressed", 1, x, y);
}

/* Clicks at the top edge of the cell. */
static void click_cell(GtkWidget *view, guint32 slot, guint32 row)
{
    GmsRankChart *map = gms_gui_find_id(view, "heat_map");
    GmsChartFrame frame = gms_rank_chart_get_frame(map);
    GmsRect column = gms_chart_frame_column(&frame, slot);
    int y = column.y;

    while (GMS_RANK_CHART_GET_CLASS(map)->locate(map, &frame, GMS_NONE, y).row != row)
        g_assert_cmpint(++y, <, column.y + column.height);
    click_at(map, column.x + column.width / 2, y);
}

static void test_heat_map(void)
{
    GtkWidget *view = show(gms_test_load("mpi-before", NULL));

    shoot_both(view, "ranks-heat");
    g_assert_nonnull(gms_gui_find_text(view, "2.37 s"));
    g_assert_nonnull(gms_gui_find_text(view, "76.6%"));
    g_assert_null(gms_gui_find_text(view, "MPI"));
    g_assert_null(gms_gui_find_text(view, "Counters"));

    click_cell(view, 0, 2);
    assert_shown(view, "0");
    g_assert_cmpstr(gms_gui_selected(gms_view_get_session(view)), ==, "checksum");
    g_assert_nonnull(gms_gui_find_text(view, "0.37 s"));

    activate(view, "ranks.sort", "time");
    click_cell(view, 0, 0);
    assert_shown(view, "5");
    g_assert_cmpstr(gms_gui_selected(gms_view_get_session(view)), ==, "react");
    shoot_both(view, "ranks-chosen");
    activate(view, "ranks.show-all", NULL);
    assert_shown(view, "0-7");
    gms_gui_close(view);
}

static void test_keys(void)
{
    GtkWidget *view = show(gms_test_load("mpi-before", NULL));
    GtkWidget *map = gms_gui_find_id(view, "heat_map");

    gms_gui_press(map, "Home");
    gms_gui_press(map, "<Control>Right");
    gms_gui_press(map, "Right");
    gms_gui_press(map, "Down");
    gms_gui_press(map, "Return");
    assert_shown(view, "6");
    g_assert_cmpstr(gms_gui_selected(gms_view_get_session(view)), ==, "stencil::sweep_row");

    g_autofree char *spoken =
        GMS_RANK_CHART_GET_CLASS(map)->describe(GMS_RANK_CHART(map), (GmsChartCell){6, 1});
    g_assert_cmpstr(spoken, ==,
                    "Rank 6\nstencil::sweep_row\n"
                    "0.59 s, which is 70.2% of this rank; the mean is 0.49 s");
    gms_gui_press(map, "Escape");
    assert_shown(view, "0-7");
    gms_gui_close(view);
}

static void test_selected_line(void)
{
    GtkWidget *view = show(gms_test_load("mpi-before", NULL));

    gms_session_select_line(gms_view_get_session(view),
                            (GmsPlace){g_intern_string("/build/src/heat/diffuse.f90"), 10},
                            GMS_NONE);
    activate(view, "ranks.sort", "selection");
    g_assert_nonnull(gms_gui_find_text(view, "Within noise"));
    g_assert_cmpuint(gms_rank_axis_get_rank(axis_of(view), 7)->number, ==, 5);
    gms_gui_close(view);
}

static void test_bars_and_groups(void)
{
    GtkWidget *view = show(gms_test_load("mpi-before", NULL));

    activate(view, "ranks.page", "bars");
    shoot_both(view, "ranks-bars");

    GmsRankChart *bars = gms_gui_find_id(view, "bars");
    GmsChartFrame frame = gms_rank_chart_get_frame(bars);
    GmsRect column = gms_chart_frame_column(&frame, 5);
    click_at(GTK_WIDGET(bars), column.x + column.width / 2, column.y + frame.line);
    assert_shown(view, "5");
    g_assert_cmpstr(gms_gui_selected(gms_view_get_session(view)), ==, "stencil::sweep_row");

    activate(view, "ranks.page", "groups");
    shoot_both(view, "ranks-groups");
    gtk_widget_activate(
        gtk_widget_get_ancestor(gms_gui_find_text(view, "Ranks 1-4, 6, 7"), GTK_TYPE_LIST_BOX_ROW));
    assert_shown(view, "1-4, 6, 7");
    g_assert_true(gtk_widget_has_css_class(
        gtk_widget_get_ancestor(gms_gui_find_text(view, "Ranks 1-4, 6, 7"), GTK_TYPE_LIST_BOX_ROW),
        "chosen"));
    gms_gui_close(view);
}

static void test_ranks_before(void)
{
    GtkWidget *view = show(gms_test_load("mpi-after", NULL));
    GmsRankChart *map = gms_gui_find_id(view, "heat_map");

    gms_gui_compare_with(gms_view_get_session(view), gms_test_load("mpi-before", NULL));
    shoot_both(view, "ranks-compared");

    g_autofree char *spoken =
        GMS_RANK_CHART_GET_CLASS(map)->describe(map, (GmsChartCell){5, GMS_NONE});
    g_assert_true(g_str_has_suffix(spoken, "it was 2.72 s before"));
    gms_gui_close(view);
}

static double two_odd_ranks(guint rank, guint function)
{
    return rank == 777 && function == 1 ? 9 : rank == 1500 ? 0.05 : 1;
}

static void test_thousands_of_ranks(void)
{
    GtkWidget *view = show(gms_simulate((GmsSimulation){1, 2048, 24, 1, .factor = two_odd_ranks}));
    GmsSession *session = gms_view_get_session(view);
    GtkAdjustment *range = axis_of(view)->range;

    shoot_both(view, "ranks-many");
    click_cell(view, 1500, 0);
    assert_shown(view, "1500");
    click_cell(view, 777, 1);
    assert_shown(view, "777");
    activate(view, "ranks.page", "bars");
    shoot_both(view, "ranks-many-bars");
    activate(view, "ranks.page", "heat");

    for (guint i = 0; i < 6; i++)
        activate(view, "ranks.zoom-in", NULL);
    g_assert_cmpfloat(gtk_adjustment_get_page_size(range), ==, 32);
    g_assert_cmpfloat_with_epsilon(gtk_adjustment_get_value(range) + 16, 777, 1);
    shoot_both(view, "ranks-zoomed");

    g_autoptr(GmsScope) scope = gms_scope_copy(gms_session_get_scope(session));
    gms_rank_set_put(scope->included, 0, FALSE);
    gms_session_set_scope(session, scope);
    assert_shown(view, "777");
    g_assert_cmpfloat(gtk_adjustment_get_page_size(range), ==, 32);

    gms_session_select_function(session, gms_test_function(scope->profile, "f23"));
    gms_gui_settle(view);
    g_assert_cmpfloat(
        gtk_adjustment_get_value(gms_heat_map_get_rows(gms_gui_find_id(view, "heat_map"))), >, 10);

    gms_session_open(session, scope->profile);
    assert_shown(view, "0-2047");
    g_assert_cmpfloat(gtk_adjustment_get_page_size(range), ==, 2048);
    gms_gui_close(view);
}

/* GTK warns if it draws a widget whose request for layout was lost. That happens after the widget
 * has moved its scrollbar while an ancestor was being laid out. */
static void test_scrolling_during_layout(void)
{
    GtkWidget *view = show(gms_simulate((GmsSimulation){1, 8, 24, 1, .factor = two_odd_ranks}));
    GmsHeatMap *map = gms_gui_find_id(view, "heat_map");
    const GmsSpread *spread = gms_view_get_analysis(view)->spread;

    for (guint turn = 0; turn < 4; turn++) {
        gms_heat_map_select(map, spread->functions[turn % 2 ? 0 : spread->n_functions - 1]);
        if (turn == 0)
            gtk_widget_queue_allocate(view);
        gms_gui_settle(view);
        g_assert_cmpint(gtk_adjustment_get_value(gms_heat_map_get_rows(map)) == 0, ==, turn % 2);
    }
    gms_gui_close(view);
}

static void test_mpi(void)
{
    GtkWidget *view = show(gms_test_load("mpi-traced", NULL));

    activate(view, "ranks.page", "mpi");
    shoot_both(view, "ranks-mpi");
    gms_gui_wait_until(gms_gui_find_text(view, "MPI_Sendrecv"));
    g_assert_nonnull(gms_gui_find_text(view, "96,000"));
    g_assert_nonnull(gms_gui_find_text(view, "on rank 6"));
    gms_choice_show_one(gms_view_get_session(view), 0);
    assert_shown(view, "0");
    gms_gui_wait_until(gms_gui_find_text(view, "4.82 s"));
    gms_gui_close(view);
}

static void test_counters_of_one_rank(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *counters = gms_test_copy("fuzz/seeds/counters/perf", folder, "perf.0");
    GtkWidget *view =
        show(gms_test_load("mpi-before/heat", "mpi-before/gmon.out.0", counters, NULL));

    shoot_both(view, "ranks-counters");
    g_assert_true(gms_needs_are_met(GMS_NEEDS_JOB, gms_view_get_analysis(view)));
    g_assert_null(gms_gui_find_text(view, "Heat Map"));
    gms_gui_wait_until(gms_gui_find_text(view, "1.50"));
    g_assert_nonnull(gms_gui_find_text(view, "—"));
    gms_gui_close(view);
}

static void test_counter_regions(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *counters = gms_test_write(folder, "hpm_process_summary.1.2",
                                               "Hardware counter data, group = 1, rank = 2.\n"
                                               "solve, call count = 5, elapsed time = 2.5000\n"
                                               "   8000 : (perf::cycles) cycles\n"
                                               "halo, call count = 5, elapsed time = 0.7500\n"
                                               "   1234 : (perf::cycles) cycles\n",
                                               -1);
    g_autoptr(GmsProfile) reloaded = gms_test_load("mpi-before", counters, NULL);
    GtkWidget *view = show(gms_test_load("mpi-before", counters, NULL));

    activate(view, "ranks.page", "counters");
    gms_choice_show_one(gms_view_get_session(view), 2);
    assert_shown(view, "2");
    gms_gui_wait_until(gms_gui_find_text(view, "8,000"));

    /* The rank stays marked, under the mean and two others, and the region outlasts a reload. */
    gtk_drop_down_set_selected(gms_gui_find_id(view, "regions"), 1);
    gms_gui_wait_until(gms_gui_find_text(view, "1,234"));
    GtkColumnView *table =
        gms_gui_find_type(gms_gui_find_name(view, "counters"), GTK_TYPE_COLUMN_VIEW);
    g_assert_true(gtk_selection_model_is_selected(gtk_column_view_get_model(table), 3));
    g_signal_emit_by_name(table, "activate", 5);
    assert_shown(view, "4");
    gms_session_replace(gms_view_get_session(view), reloaded);
    assert_shown(view, "4");
    gms_gui_wait_until(gms_gui_find_text(view, "1,234"));
    gms_gui_close(view);
}

/* Each page must let go of a profile with more ranks and functions than the next. */
static void test_other_profiles(void)
{
    static const char *const pages[] = {"heat", "bars", "groups", "mpi"};
    g_autoptr(GmsProfile) traced = gms_test_load("mpi-traced", NULL);
    g_autoptr(GmsProfile) idle = gms_simulate((GmsSimulation){1, 3, 2, .cost = 0});
    g_autoptr(GmsProfile) single = gms_test_load("x86_64-pie", NULL);
    GtkWidget *view = show(gms_profile_ref(single));
    GmsSession *session = gms_view_get_session(view);

    g_assert_false(gms_needs_are_met(GMS_NEEDS_JOB, gms_view_get_analysis(view)));
    for (guint i = 0; i < G_N_ELEMENTS(pages); i++) {
        gms_session_open(session, traced);
        assert_shown(view, "0-7");
        activate(view, "ranks.page", pages[i]);
        gms_session_open(session, idle);
        assert_shown(view, "0-2");
        gms_session_open(session, single);
        assert_shown(view, "0");
        g_assert_nonnull(gms_gui_find_text(view, "One Rank Only"));
    }
    gms_gui_close(view);
}

void add_ranks_view_tests(void)
{
    g_test_add_func("/ranks-view/heat-map", test_heat_map);
    g_test_add_func("/ranks-view/keys", test_keys);
    g_test_add_func("/ranks-view/selected-line", test_selected_line);
    g_test_add_func("/ranks-view/bars-and-groups", test_bars_and_groups);
    g_test_add_func("/ranks-view/ranks-before", test_ranks_before);
    g_test_add_func("/ranks-view/thousands-of-ranks", test_thousands_of_ranks);
    g_test_add_func("/ranks-view/scrolling-during-layout", test_scrolling_during_layout);
    g_test_add_func("/ranks-view/mpi", test_mpi);
    g_test_add_func("/ranks-view/counters-of-one-rank", test_counters_of_one_rank);
    g_test_add_func("/ranks-view/counter-regions", test_counter_regions);
    g_test_add_func("/ranks-view/other-profiles", test_other_profiles);
}
