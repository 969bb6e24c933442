#include "app/flame/flame-view.h"
#include "app/graph/canvas.h"
#include "app/source/assembly-view.h"
#include "app/source/source-view.h"
#include "app/stacks/stacks-view.h"
#include "app/tables/relatives-view.h"
#include "gui/window/driver.h"

static void open_heat(Driver *driver)
{
    driver_open(driver, "mpi-before");
    gms_gui_wait_until(!gms_gui_is_busy(driver_view(driver, GMS_TYPE_GRAPH_VIEW)));
}

static void assert_followed(Driver *driver, const char *function)
{
    g_autofree char *title = g_strconcat("of ", function, NULL);

    gms_gui_wait_until(g_str_equal(gms_gui_selected(driver->session), function));
    assert_shows(driver_view(driver, GMS_TYPE_RELATIVES_VIEW), title);
}

static void choose_first_match(Driver *driver, const char *text)
{
    GtkEditable *search = gms_gui_find_id(driver->window, "table_search");

    gtk_editable_set_text(search, text);
    g_signal_emit_by_name(search, "activate");
}

static void test_first_screen(Driver *driver, gconstpointer data)
{
    open_heat(driver);
    assert_followed(driver, "react");
    gms_gui_wait_until(driver_cursor_line_holds(driver, "root = 0.5"));
    g_assert_true(gtk_widget_get_mapped(gms_gui_find_name(driver->window, "functions")));
    g_assert_false(gtk_widget_get_visible(driver_view(driver, GMS_TYPE_STACKS_VIEW)));
    gms_gui_shoot(driver->window, "first-screen");
}

static void test_tables_lead(Driver *driver, gconstpointer data)
{
    open_heat(driver);
    choose_first_match(driver, "checksum");
    assert_followed(driver, "checksum");

    driver_act(driver, "win.show-tab::lines");
    choose_first_match(driver, "diffuse.f90");
    assert_followed(driver, "stencil::sweep_row");
    g_assert_cmpint(gms_session_get_selection(driver->session)->kind, ==, GMS_SELECTED_LINE);

    driver_act(driver, "win.show-tab::calls");
    g_autofree char *search = NULL;
    g_object_get(gms_gui_find_name(driver->window, "calls"), "search", &search, NULL);
    g_assert_cmpstr(search, ==, "diffuse.f90");
    choose_first_match(driver, "react");
    assert_followed(driver, "react");
    gms_gui_wait_until(driver_cursor_line_holds(driver, "react("));
}

static void test_graph_leads_and_zooms(Driver *driver, gconstpointer data)
{
    GmsGraphCanvas *canvas;
    double zoom;

    open_heat(driver);
    canvas = driver_view(driver, GMS_TYPE_GRAPH_CANVAS);
    gms_gui_press(canvas, "Up");
    assert_followed(driver, "main");
    gms_gui_wait_until(!driver_cursor_line_holds(driver, "root = 0.5"));
    gms_gui_settle(GTK_WIDGET(canvas));

    zoom = gms_graph_canvas_get_camera(canvas).zoom;
    driver_act(driver, "win.show-tab::flame");
    driver_act(driver, "win.zoom::in");
    driver_act(driver, "win.show-tab::graph");
    gms_gui_settle(GTK_WIDGET(canvas));
    g_assert_cmpfloat(gms_graph_canvas_get_camera(canvas).zoom, ==, zoom);
    driver_act(driver, "win.zoom::in");
    gms_gui_wait_until(gms_graph_canvas_get_camera(canvas).zoom > zoom * 1.1);
    zoom = gms_graph_canvas_get_camera(canvas).zoom;
    driver_load(driver, GMS_LOAD_COMPARE, "mpi-after");
    gms_gui_wait_until(!gms_gui_is_busy(driver_view(driver, GMS_TYPE_GRAPH_VIEW)));
    g_assert_cmpfloat_with_epsilon(gms_graph_canvas_get_camera(canvas).zoom, zoom, 1e-9);
}

static void test_source_leads(Driver *driver, gconstpointer data)
{
    open_heat(driver);
    gms_gui_wait_until(driver_cursor_line_holds(driver, "root = 0.5"));
    driver_act(driver, "win.next-hot");
    g_assert_cmpint(gms_session_get_selection(driver->session)->kind, ==, GMS_SELECTED_LINE);
    g_assert_cmpuint(gms_session_get_selection(driver->session)->place.line, !=, 10);
    driver_act(driver, "win.previous-hot");
    g_assert_cmpuint(gms_session_get_selection(driver->session)->place.line, ==, 10);
}

static void test_requests_raise_tabs(Driver *driver, gconstpointer data)
{
    GmsGraphView *graph;

    open_heat(driver);
    graph = driver_view(driver, GMS_TYPE_GRAPH_VIEW);
    driver_act(driver, "win.show-tab::flame");
    driver_act(driver, "win.show-tab::assembly");
    g_assert_true(gtk_widget_get_mapped(driver_view(driver, GMS_TYPE_FLAME_VIEW)));
    g_assert_true(gtk_widget_get_mapped(driver_view(driver, GMS_TYPE_ASSEMBLY_VIEW)));

    driver_act(driver, "win.show-source");
    g_assert_true(gtk_widget_get_mapped(driver_view(driver, GMS_TYPE_SOURCE_VIEW)));
    g_assert_false(g_action_group_get_action_enabled(gms_graph_view_get_actions(graph), "undo"));
    driver_act(driver, "win.focus-function");
    g_assert_true(gtk_widget_get_mapped(GTK_WIDGET(graph)));
    g_assert_true(g_action_group_get_action_enabled(gms_graph_view_get_actions(graph), "undo"));
}

/* With every tab and the longest banner, the window still fits a small laptop. */
static void test_small_screen(Driver *driver, gconstpointer data)
{
    static const char *const tabs[] = {"graph", "flame", "ranks", "assembly",
                                       "lines", "calls", "files", "advice"};
    GtkSettings *settings = gtk_settings_get_default();
    GtkRequisition minimum;

    g_object_set(settings, "gtk-xft-dpi", 120 * 1024, NULL);
    driver_open(driver, "mpi-after mpi-traced");
    for (gsize i = 0; i < G_N_ELEMENTS(tabs); i++) {
        gms_workspace_show_tab(gms_window_get_workspace(driver->window), tabs[i]);
        gms_gui_settle(GTK_WIDGET(driver->window));
        gtk_widget_get_preferred_size(GTK_WIDGET(driver->window), &minimum, NULL);
        g_assert_cmpint(minimum.width, <=, 1024);
        g_assert_cmpint(minimum.height, <=, 560);
    }
    gtk_settings_reset_property(settings, "gtk-xft-dpi");
}

static void test_cores_alone(Driver *driver, gconstpointer data)
{
    driver_open_cores(driver);
    g_assert_true(gtk_widget_get_mapped(driver_view(driver, GMS_TYPE_STACKS_VIEW)));
    assert_shows(driver_view(driver, GMS_TYPE_STACKS_VIEW), "main");
    g_assert_false(gtk_widget_get_visible(driver_view(driver, GMS_TYPE_GRAPH_VIEW)));
    gms_gui_shoot(driver->window, "cores-alone");

    /* With a profile too, the crash is still what matters most. */
    driver_copy(driver, "x86_64-nopie/gmon.out", "gmon.out");
    driver_open(driver, "@");
    g_assert_true(gtk_widget_get_mapped(driver_view(driver, GMS_TYPE_GRAPH_VIEW)));
    g_assert_false(gtk_widget_get_mapped(gms_gui_find_name(driver->window, "functions")));
}

void add_view_tests(void)
{
    driver_add("/window/views/first-screen", test_first_screen);
    driver_add("/window/views/tables-lead", test_tables_lead);
    driver_add("/window/views/graph-leads-and-zooms", test_graph_leads_and_zooms);
    driver_add("/window/views/source-leads", test_source_leads);
    driver_add("/window/views/requests-raise-tabs", test_requests_raise_tabs);
    driver_add("/window/views/cores-alone", test_cores_alone);
    driver_add("/window/sizes/small-screen", test_small_screen);
}
