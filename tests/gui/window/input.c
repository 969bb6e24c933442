/* Real keys and clicks, which xdotool sends through the X server. */

#include "app/ranks/ranks-view.h"
#include "base/installation.h"
#include "gui/window/driver.h"

#define BURSTS 12
#define EVENTS_IN_BURST 25
/* In pixels: how near to a divider a control counts as beside it. */
#define BESIDE 24

static void open_with_animations(Driver *driver, const char *paths)
{
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", TRUE, NULL);
    driver_open(driver, paths);
    gms_gui_settle(GTK_WIDGET(driver->window));
    driver_send("mousemove 300 200");
}

static void finish_animations(Driver *driver)
{
    driver_send("key Escape sleep 0.6");
    driver_wait(driver);
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
}

static void count(guint *counter)
{
    ++*counter;
}

static void test_quick_reloads(Driver *driver, gconstpointer data)
{
    guint reloads = 0;

    open_with_animations(driver, "mpi-before");
    gulong handler = g_signal_connect_swapped(gms_action_of(driver->window, "reload"), "activate",
                                              G_CALLBACK(count), &reloads);
    driver_send("key --delay 100 F5 F5 F5 F5 F5 F5 F5 F5");
    gms_gui_wait_until(reloads == 8);
    g_signal_handler_disconnect(gms_action_of(driver->window, "reload"), handler);
    assert_shows(driver->window, "Reloaded.");
    finish_animations(driver);
}

static void append_event(GString *commands, GRand *random, GtkWidget *area)
{
    static const char *const keys[] = {
        "F5",     "F5",     "F3",     "F6",     "shift+F6",  "Tab",          "shift+Tab",
        "Up",     "Down",   "Left",   "Right",  "Home",      "End",          "Next",
        "Return", "space",  "Escape", "Escape", "Delete",    "Menu",         "plus",
        "minus",  "alt+1",  "alt+2",  "alt+3",  "alt+3",     "alt+4",        "alt+5",
        "alt+6",  "alt+7",  "alt+8",  "alt+9",  "alt+0",     "alt+Left",     "alt+Right",
        "ctrl+f", "ctrl+k", "ctrl+z", "ctrl+0", "ctrl+plus", "ctrl+shift+c", "ctrl+shift+f",
        "r",      "e",
    };
    static const char *const gestures[] = {
        "click 1", "click 1", "click 1", "click --repeat 2 --delay 10 1",
        "click 3", "click 4", "click 5", "mousedown 1 mousemove_relative 40 12 mouseup 1",
    };

    if (g_rand_boolean(random)) {
        g_string_append_printf(commands, "key %s ",
                               keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]);
    } else {
        int x = g_rand_int_range(random, 0, gtk_widget_get_width(area) - 40);
        int y = g_rand_int_range(random, 0, gtk_widget_get_height(area) - 12);

        driver_append_move(commands, area, x, y);
        g_string_append_printf(commands, "%s ",
                               gestures[g_rand_int_range(random, 0, G_N_ELEMENTS(gestures))]);
    }
    g_string_append_printf(commands, "sleep 0.0%d ", g_rand_int_range(random, 0, 3));
}

/* Chance must not answer a dialog, which could write a file. */
static gboolean close_dialog(GSignalInvocationHint *hint, guint n_values, const GValue *values,
                             gpointer dialogs)
{
    gpointer widget = g_value_get_object(&values[0]);

    if (GTK_IS_WINDOW(widget)) {
        gtk_widget_set_sensitive(widget, FALSE);
        g_ptr_array_add(dialogs, g_object_ref(widget));
    }
    return TRUE;
}

/* Criticals and warnings end the test. GMS_BURST_SEED picks other events, and GMS_BURSTS more. */
static void send_bursts(Driver *driver, const char *paths, guint usual_bursts)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(
        g_getenv("GMS_BURST_SEED") ? g_ascii_strtoull(g_getenv("GMS_BURST_SEED"), NULL, 10) : 1);
    guint bursts =
        g_getenv("GMS_BURSTS") ? g_ascii_strtoull(g_getenv("GMS_BURSTS"), NULL, 10) : usual_bursts;
    g_autoptr(GPtrArray) dialogs = g_ptr_array_new_with_free_func(g_object_unref);
    guint map = g_signal_lookup("map", GTK_TYPE_WIDGET), selections = 0;

    g_settings_set_string(gms_settings_get(), "editor-command", "true");
    open_with_animations(driver, paths);
    gulong hook = g_signal_add_emission_hook(map, 0, close_dialog, dialogs, NULL);
    gulong handler = g_signal_connect_swapped(driver->session, "notify::selection",
                                              G_CALLBACK(count), &selections);

    for (guint burst = 0; burst < bursts; burst++) {
        g_autoptr(GString) commands = g_string_new(NULL);

        for (guint i = 0; i < EVENTS_IN_BURST; i++)
            append_event(commands, random, GTK_WIDGET(gms_window_get_workspace(driver->window)));
        g_test_message("%s", commands->str);
        driver_send(commands->str);
        driver_send("key Escape Escape");
        for (guint i = 0; i < dialogs->len; i++)
            gtk_window_close(dialogs->pdata[i]);
        g_ptr_array_set_size(dialogs, 0);
    }
    finish_animations(driver);
    g_signal_handler_disconnect(driver->session, handler);
    g_signal_remove_emission_hook(map, hook);
    g_assert_cmpuint(selections, >, 0);
}

static void test_bursts(Driver *driver, gconstpointer data)
{
    send_bursts(driver, "mpi-traced", BURSTS);
}

/* A shell has functions with and without names, libraries, and child processes. */
static void test_bursts_on_recording(Driver *driver, gconstpointer data)
{
    g_autofree char *recorder = gms_installation_find_recorder(NULL);

    g_free(gms_test_run(driver->folder,
                        "'%s' --quiet -o run -- sh -c 'seq 300000 | sort -r | cksum'", recorder));
    send_bursts(driver, "@run", BURSTS / 2);
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes only as deep as our own widgets. */
static void list_mapped(GtkWidget *widget, GType type, GPtrArray *found)
{
    if (!gtk_widget_get_mapped(widget))
        return;
    if (G_TYPE_CHECK_INSTANCE_TYPE(widget, type))
        g_ptr_array_add(found, widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        list_mapped(child, type, found);
}

static gboolean take_click(GtkEventController *controller, GdkEvent *event, guint *taken)
{
    *taken += gdk_event_get_event_type(event) == GDK_BUTTON_PRESS;
    return TRUE;
}

/* Clicks the outermost pixel in the middle of each of widget's edges, and lets nothing come of it.
 */
static void assert_edges_answer(GtkWidget *widget)
{
    GtkEventController *controller = gtk_event_controller_legacy_new();
    g_autoptr(GString) commands = g_string_new(NULL);
    graphene_rect_t box;
    guint taken = 0;

    g_assert_true(gtk_widget_compute_bounds(widget, widget, &box));
    const graphene_point_t edges[] = {
        {box.size.width / 2, 0},
        {0, box.size.height / 2},
        {box.size.width / 2, box.size.height - 1},
        {box.size.width - 1, box.size.height / 2},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(edges); i++) {
        driver_append_move(commands, widget, box.origin.x + edges[i].x, box.origin.y + edges[i].y);
        g_string_append(commands, "click --delay 1 1 ");
    }
    gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_CAPTURE);
    g_signal_connect(controller, "event", G_CALLBACK(take_click), &taken);
    gtk_widget_add_controller(widget, controller);
    driver_send(commands->str);
    gms_gui_settle(widget);
    if (taken != G_N_ELEMENTS(edges))
        g_error("A %s got %u of the clicks “%s”", G_OBJECT_TYPE_NAME(widget), taken, commands->str);
    gtk_widget_remove_controller(widget, controller);
}

static graphene_rect_t bounds_in(GtkWidget *widget, GtkWidget *paned)
{
    graphene_rect_t bounds;

    g_assert_true(gtk_widget_compute_bounds(widget, paned, &bounds));
    return bounds;
}

static gboolean is_beside_divider(GtkWidget *control, GtkWidget *paned)
{
    graphene_rect_t area = bounds_in(control, paned);
    int divider = gtk_paned_get_position(GTK_PANED(paned));
    gboolean across =
        gtk_orientable_get_orientation(GTK_ORIENTABLE(paned)) == GTK_ORIENTATION_HORIZONTAL;
    double start = across ? area.origin.x : area.origin.y;
    double end = start + (across ? area.size.width : area.size.height);

    return start < divider + BESIDE && end > divider - BESIDE;
}

static void assert_divider_moves(Driver *driver, GtkWidget *paned)
{
    g_autoptr(GString) commands = g_string_new(NULL);
    int position = gtk_paned_get_position(GTK_PANED(paned));
    gboolean across =
        gtk_orientable_get_orientation(GTK_ORIENTABLE(paned)) == GTK_ORIENTATION_HORIZONTAL;

    driver_append_move(commands, paned, across ? position + 2 : 50, across ? 50 : position + 2);
    g_string_append(
        commands, "mousedown 1 mousemove_relative -- -5 -5 mousemove_relative -- -5 -5 mouseup 1");
    driver_send(commands->str);
    gms_gui_settle(paned);
    g_assert_cmpint(gtk_paned_get_position(GTK_PANED(paned)), <, position);
}

/* Tries the dividers that are not in tried yet, and returns how many controls lay beside them. */
static guint try_dividers(Driver *driver, GHashTable *tried)
{
    g_autoptr(GPtrArray) dividers = g_ptr_array_new();
    guint n_controls = 0;

    gms_gui_settle(GTK_WIDGET(driver->window));
    list_mapped(GTK_WIDGET(driver->window), GTK_TYPE_PANED, dividers);
    for (guint i = 0; i < dividers->len; i++) {
        GtkWidget *paned = dividers->pdata[i];
        g_autoptr(GPtrArray) controls = g_ptr_array_new();

        /* Without a timeline, there is no divider below it. */
        if (!gtk_widget_get_visible(gtk_paned_get_start_child(GTK_PANED(paned))) ||
            !g_hash_table_add(tried, paned))
            continue;
        list_mapped(paned, GTK_TYPE_BUTTON, controls);
        list_mapped(paned, GTK_TYPE_SEARCH_ENTRY, controls);
        for (guint c = 0; c < controls->len; c++) {
            if (gtk_widget_is_sensitive(controls->pdata[c]) &&
                is_beside_divider(controls->pdata[c], paned)) {
                assert_edges_answer(controls->pdata[c]);
                n_controls++;
            }
        }
        /* The panes themselves stand for rows, column titles and charts. */
        assert_edges_answer(gtk_paned_get_start_child(GTK_PANED(paned)));
        assert_edges_answer(gtk_paned_get_end_child(GTK_PANED(paned)));
        assert_divider_moves(driver, paned);
    }
    return n_controls;
}

static void test_dividers(Driver *driver, gconstpointer data)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);

    driver_open(driver, "mpi-traced");
    /* The five tabs of the tables and their search, at the least. */
    g_assert_cmpuint(try_dividers(driver, tried), >=, 6);
    driver_act(driver, "win.show-tab::ranks");
    gtk_widget_activate_action(driver_view(driver, GMS_TYPE_RANKS_VIEW), "ranks.page", "s", "mpi");
    try_dividers(driver, tried);
    driver_open_cores(driver);
    try_dividers(driver, tried);
    g_assert_cmpuint(g_hash_table_size(tried), ==, 5);
}

void add_input_tests(void)
{
    driver_add("/window/input/quick-reloads", test_quick_reloads);
    driver_add("/window/input/dividers", test_dividers);
    driver_add("/window/input/bursts", test_bursts);
    driver_add("/window/input/bursts-on-recording", test_bursts_on_recording);
}
