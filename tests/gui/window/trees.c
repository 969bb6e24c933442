/* The flame graph, the call tree and the table of MPI call sites, under real keys and clicks. */

#include "app/flame/flame-view.h"
#include "app/ranks/ranks-view.h"
#include "app/tables/engine/table-cell.h"
#include "app/tree/tree-tools.h"
#include "app/tree/tree-view.h"
#include "gui/tables/reading.h"
#include "gui/window/driver.h"
#include "support/recordings.h"

#define STACKS                                                                                     \
    "main;heavy;work 45\nmain;light;work 5\nmain;light;rest;nap 4\n"                               \
    "main;walk;visit;walk;visit 26\nmain;walk 20\n"

static void open_tab(Driver *driver, const char *stacks, const char *tab)
{
    g_autofree char *action = g_strconcat("win.show-tab::", tab, NULL);

    if (stacks) {
        g_free(gms_test_write(driver->folder, "a.folded", stacks, -1));
        driver_open(driver, "@a.folded");
    }
    driver_act(driver, action);
    gms_gui_settle(GTK_WIDGET(driver->window));
}

static void click_at(Driver *driver, GtkWidget *widget, GmsPoint point, const char *more)
{
    g_autoptr(GString) commands = g_string_new(NULL);

    driver_append_move(commands, widget, point.x, point.y);
    g_string_append_printf(commands, "click %s", more);
    driver_send(commands->str);
    driver_wait(driver);
}

static void click(Driver *driver, GtkWidget *widget, const char *more)
{
    gms_gui_settle(widget);
    click_at(driver, widget,
             (GmsPoint){gtk_widget_get_width(widget) / 2.0, gtk_widget_get_height(widget) / 2.0},
             more);
}

static void click_tool(Driver *driver, const char *id, const char *more)
{
    click(driver, gms_gui_find_id(driver_view(driver, GMS_TYPE_TREE_TOOLS), id), more);
}

static GmsTable *get_tree(Driver *driver)
{
    GmsTable *table = gms_tree_view_get_table(driver_view(driver, GMS_TYPE_TREE_VIEW));

    wait_for_rows(table);
    return table;
}

/* The names of the rows, from the top. */
static void assert_rows(Driver *driver, const char *expected)
{
    GmsTable *table = get_tree(driver);
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; i < count_rows(table); i++)
        g_string_append_printf(names, "%s%s", i > 0 ? " " : "", cell_text(table, i, "Function"));
    g_assert_cmpstr(names->str, ==, expected);
}

static void click_expander(Driver *driver, guint position)
{
    GtkWidget *cell = find_cell(get_tree(driver), position, "Function");
    graphene_rect_t area = gms_table_cell_get_expander_area(GMS_TABLE_CELL(cell));

    click_at(driver, cell, (GmsPoint){area.origin.x + area.size.width / 2, area.size.height / 2},
             "1");
}

static void test_top_down(Driver *driver, gconstpointer data)
{
    /* The hot path is open, and so is the way to the hottest function. */
    open_tab(driver, STACKS, "tree");
    assert_rows(driver, "main walk visit walk visit heavy work light");
    assert_cell(get_tree(driver), 1, "Total", "46");
    assert_cell(get_tree(driver), 1, "Self", "20");
    g_assert_cmpuint(selected_row(get_tree(driver)), ==, 6);

    click_expander(driver, 1);
    assert_rows(driver, "main walk heavy work light");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "work");

    click(driver, find_cell(get_tree(driver), 4, "Total"), "1 key Right");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "light");
    assert_rows(driver, "main walk heavy work light work rest");
    driver_send("key Right");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "work");
    g_assert_cmpuint(selected_row(get_tree(driver)), ==, 5);
    driver_send("key Left");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "light");

    driver_act(driver, "win.reload");
    assert_rows(driver, "main walk heavy work light work rest");
    driver_select(driver, "nap");
    assert_rows(driver, "main walk heavy work light work rest nap");
    g_assert_cmpuint(selected_row(get_tree(driver)), ==, 7);

    click_tool(driver, "search", "1 key w o r k");
    assert_rows(driver, "main heavy work light work");
}

static void test_bottom_up(Driver *driver, gconstpointer data)
{
    open_tab(driver, STACKS, "tree");
    click_tool(driver, "bottom_up", "1");
    assert_rows(driver, "work heavy main light visit walk nap");
    assert_cell(get_tree(driver), 0, "Self", "50");
    assert_cell(get_tree(driver), 3, "Self", "5");
    click(driver, find_cell(get_tree(driver), 3, "Self"), "1");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "light");
}

/* Nothing calls main, so its total is sure; that of a callee with several callers is not. */
static void test_guesses(Driver *driver, gconstpointer data)
{
    driver_open(driver, "x86_64-pie");
    open_tab(driver, NULL, "tree");
    g_assert_false(gtk_widget_get_visible(
        gms_gui_find_id(driver_view(driver, GMS_TYPE_TREE_TOOLS), "inlined")));

    GmsTable *table = get_tree(driver);
    guint n_guesses = 0;
    for (guint i = 0; i < count_rows(table); i++) {
        const char *total = cell_text(table, i, "Total");

        n_guesses += strstr(total, "≈") || strstr(total, "–");
    }
    g_assert_cmpuint(n_guesses, >, 0);
    g_assert_null(strstr(cell_text(table, find_row(table, "Function", "main"), "Total"), "≈"));
}

static const GmsFlameLayout *get_flame(Driver *driver)
{
    GmsFlameView *view = driver_view(driver, GMS_TYPE_FLAME_VIEW);

    gms_gui_wait_until(gms_flame_view_get_layout(view) && !gms_view_is_busy(view));
    gms_gui_settle(GTK_WIDGET(view));
    return gms_flame_view_get_layout(view);
}

static guint32 find_frame(Driver *driver, const char *label)
{
    const GmsFlame *flame = get_flame(driver)->flame;

    for (guint32 i = 0; i < flame->frames->len; i++)
        if (g_str_equal(gms_flame_code(flame, i)->label, label))
            return i;
    g_assert_not_reached();
}

static void click_frame(Driver *driver, const char *label, const char *more)
{
    GmsFlameView *view = driver_view(driver, GMS_TYPE_FLAME_VIEW);

    click_at(driver, gms_gui_find_id(view, "area"),
             gms_rect_centre(gms_flame_view_get_frame_area(view, find_frame(driver, label))), more);
}

static void test_flame(Driver *driver, gconstpointer data)
{
    open_tab(driver, STACKS, "flame");
    click_frame(driver, "light", "--repeat 2 --delay 10 1");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "light");
    g_assert_cmpuint(get_flame(driver)->zoomed, ==, find_frame(driver, "light"));

    /* What is exported is what is zoomed to. */
    g_autofree char *path = g_build_filename(driver->folder, "f.svg", NULL), *svg = NULL;
    click_tool(driver, "export", "1");
    driver_choose(driver, "@f.svg");
    g_assert_true(g_file_get_contents(path, &svg, NULL, NULL));
    g_assert_true(strstr(svg, "class=\"frame\"") && strstr(svg, ">rest<") &&
                  !strstr(svg, ">heavy<"));

    /* The callers are in the trail, and Escape leads back to them. */
    click_frame(driver, "main", "1 key Escape");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "main");
    g_assert_cmpuint(get_flame(driver)->zoomed, ==, 0);

    /* A recursive function counts once in each sample. */
    driver_send("key ctrl+shift+f w a l k");
    assert_shows(driver->window, "“walk”: 46 (46.0%)");

    click_tool(driver, "bottom_up", "1");
    guint32 work = find_frame(driver, "work");
    g_assert_cmpuint(gms_flame_frame(get_flame(driver)->flame, work)->depth, ==, 1);
    assert_shows(driver->window, "“walk”: 46 (46.0%)");
}

static void test_mpi_site(Driver *driver, gconstpointer data)
{
    for (guint rank = 0; rank < 2; rank++) {
        GmsTrace *trace = gms_test_trace_new(rank, "app");

        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 200, "main;solve");
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 2, 60,
                           "main;exchange;libmpi.so.40:PMPI_Waitall");
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 3, 20, "main;norm;libmpi.so.40:PMPI_Allreduce");
        gms_test_trace_write(trace, driver->folder);
    }
    driver_open(driver, "@");
    open_tab(driver, NULL, "ranks");
    click(driver, gms_gui_find_id(driver_view(driver, GMS_TYPE_RANKS_VIEW), "mpi_tab"), "1");
    gms_gui_wait_until(gms_gui_find_name(driver->window, "mpi-sites"));

    GmsTable *sites = gms_gui_find_name(driver->window, "mpi-sites");
    wait_for_rows(sites);
    assert_cell(sites, 0, "Routine", "MPI_Waitall");
    assert_cell(sites, 0, "Time", "1.20 s");
    click(driver, find_cell(sites, 0, "Routine"), "1");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "exchange");
    driver_send("key Down");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "norm");
}

void add_tree_tests(void)
{
    driver_add("/window/trees/top-down", test_top_down);
    driver_add("/window/trees/bottom-up", test_bottom_up);
    driver_add("/window/trees/guesses", test_guesses);
    driver_add("/window/trees/flame", test_flame);
    driver_add("/window/trees/mpi-site", test_mpi_site);
}
