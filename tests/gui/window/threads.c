/* The choosers of threads and metric, and the tables of threads, under real keys and clicks. */

#include "app/threads/metric-chooser.h"
#include "app/threads/thread-picker.h"
#include "gui/tables/reading.h"
#include "gui/window/driver.h"
#include "support/recordings.h"

/* The main thread sleeps for 2 s, while its workers decode for 1 s and 3 s. */
static void open_threads(Driver *driver)
{
    GmsTrace *trace = gms_test_trace_new(-1, "app pool-1 pool-2");

    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0.01, 50, "main;parse");
    gms_test_trace_add(trace, GMS_TEST_WAIT, 0, 0.51, 200, "main;join");
    gms_test_trace_add(trace, GMS_TEST_CPU, 1, 0.51, 100, "serve;decode");
    gms_test_trace_add(trace, GMS_TEST_CPU, 2, 0.51, 300, "serve;decode");
    gms_test_trace_write(trace, driver->folder);
    driver_open(driver, "@");
    gms_gui_settle(GTK_WIDGET(driver->window));
}

/* A popover is a window of its own, whose place is known from the corner of the main one. */
static void click(Driver *driver, GtkWidget *widget, const char *more)
{
    GtkNative *native = gtk_widget_get_native(widget);
    GdkSurface *surface = gtk_native_get_surface(native);
    g_autoptr(GString) commands = g_string_new(NULL);

    gms_gui_settle(widget);
    driver_append_move(commands, widget, gtk_widget_get_width(widget) / 2.0,
                       gtk_widget_get_height(widget) / 2.0);
    if (GDK_IS_POPUP(surface))
        g_string_append_printf(commands, "mousemove_relative -- %d %d ",
                               gdk_popup_get_position_x(GDK_POPUP(surface)),
                               gdk_popup_get_position_y(GDK_POPUP(surface)));
    g_string_append_printf(commands, "click %s", more);
    driver_send(commands->str);
    driver_wait(driver);
}

static void click_text(Driver *driver, gpointer root, const char *text)
{
    assert_shows(root, text);
    click(driver, gms_gui_find_text(root, text), "1");
}

static void assert_cost(Driver *driver, double cost)
{
    g_assert_cmpfloat_with_epsilon(driver_analysis(driver)->tally->cost, cost, 1e-6);
}

static GmsTable *show_tab(Driver *driver, const char *name)
{
    g_autofree char *action = g_strconcat("win.show-tab::", name, NULL);
    GmsTable *table = gms_gui_find_name(driver->window, name);

    driver_act(driver, action);
    wait_for_rows(table);
    return table;
}

static void test_picker(Driver *driver, gconstpointer data)
{
    open_threads(driver);
    GtkWidget *picker = driver_view(driver, GMS_TYPE_THREAD_PICKER);

    click_text(driver, picker, "All Threads");
    click_text(driver, picker, "pool-2 102");
    assert_cost(driver, 3);
    click_text(driver, picker, "pool-2 102");
    click_text(driver, picker, "By Start Function");
    click_text(driver, picker, "serve");
    assert_cost(driver, 4);
    driver_act(driver, "win.reload");
    assert_cost(driver, 4);

    click_text(driver, picker, "serve");
    click(driver, gms_gui_find_id(picker, "entry"), "1 key x Return");
    assert_shows(picker, "No thread is “x”.");
    driver_send("key BackSpace a asterisk comma 1 0 1 Return");
    driver_wait(driver);
    assert_cost(driver, 1.5);
    assert_shows(picker, "2 of 3 Threads");
}

static void test_table(Driver *driver, gconstpointer data)
{
    open_threads(driver);
    GmsTable *table = show_tab(driver, "threads");

    assert_cell(table, find_row(table, "Thread", "app 100"), "Work", "0.50 s");
    assert_cell(table, find_row(table, "Thread", "app 100"), "Waiting", "2.00 s");
    click(driver, find_cell(table, find_row(table, "Thread", "pool-1 101"), "Work"),
          "--repeat 2 --delay 10 1");
    assert_cost(driver, 1);
    driver_act(driver, "win.go-back");
    assert_cost(driver, 4.5);

    gms_choice_merge_threads(driver->session, GMS_MERGE_BY_NAME);
    table = show_tab(driver, "threads");
    assert_cell(table, find_row(table, "Thread", "pool-*"), "Work", "4.00 s");
    assert_cell(table, find_row(table, "Thread", "pool-*"), "Threads", "2");
}

static void test_processes(Driver *driver, gconstpointer data)
{
    for (guint rank = 0; rank < 2; rank++) {
        GmsTrace *trace = gms_test_trace_new(rank, "app");

        g_array_index(trace->processes, GmsTraceProcess, 0).peak_bytes = (gint64)(rank + 1) << 20;
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0.01, 100 + 100 * rank, "main;solve");
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 2.01, 150 - 100 * rank, "main;MPI_Barrier");
        gms_test_trace_write(trace, driver->folder);
    }
    driver_open(driver, "@");
    GmsTable *table = show_tab(driver, "processes");
    guint row = find_row(table, "Process", "1: app 100");

    assert_cell(table, row, "Work", "2.00 s");
    assert_cell(table, row, "MPI", "0.50 s");
    g_assert_true(g_str_has_prefix(cell_text(table, row, "Memory"), "2.0"));
    click(driver, find_cell(table, row, "Work"), "1 key Return");
    assert_cost(driver, 2.5);
}

static void test_metric(Driver *driver, gconstpointer data)
{
    open_threads(driver);
    GtkWidget *chooser = driver_view(driver, GMS_TYPE_METRIC_CHOOSER);

    click_text(driver, chooser, "CPU Time");
    click_text(driver, chooser, "Wall Time");
    assert_cost(driver, 6.5);
    driver_act(driver, "win.go-back");
    assert_cost(driver, 4.5);

    /* The last two items are the other metrics, as a second column. */
    click_text(driver, chooser, "CPU Time");
    assert_shows(chooser, "Second Column");
    driver_send("key Up Up Return");
    driver_act(driver, "win.reload");
    GmsTable *table = show_tab(driver, "functions");
    assert_cell(table, find_row(table, "Function", "join"), "Waiting (Self)", "2.00 s");
    assert_cell(table, find_row(table, "Function", "decode"), "Self", "4.00 s");
}

void add_thread_tests(void)
{
    driver_add("/window/threads/picker", test_picker);
    driver_add("/window/threads/table", test_table);
    driver_add("/window/threads/processes", test_processes);
    driver_add("/window/threads/metric", test_metric);
}
