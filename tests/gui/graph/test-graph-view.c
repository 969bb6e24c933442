#include <math.h>

#include "app/flame/flame-view.h"
#include "app/graph/canvas.h"
#include "app/graph/graph-view.h"
#include "app/graph/minimap.h"
#include "graph/draw/export.h"
#include "gui/harness.h"

typedef struct {
    GmsSession *session;
    GmsGraphView *view;
    GmsGraphCanvas *canvas;
} Shown;

static const GmsGraph *graph(Shown *shown)
{
    gms_gui_wait_until(!gms_session_is_busy(shown->session) && !gms_view_is_busy(shown->view));
    return gms_graph_canvas_get_scene(shown->canvas)->layout->graph;
}

static void set_up(Shown *shown, gconstpointer path)
{
    shown->session = gms_gui_open(gms_test_load(path, NULL));
    shown->view = gms_gui_show(GMS_TYPE_GRAPH_VIEW, shown->session, 740, 340);
    shown->canvas = gms_gui_find_type(shown->view, GMS_TYPE_GRAPH_CANVAS);
    graph(shown);
}

static void tear_down(Shown *shown, gconstpointer path)
{
    gms_gui_close(shown->view);
    g_object_unref(shown->session);
}

static guint32 id(Shown *shown, const char *name)
{
    return gms_gui_function(shown->session, name);
}

static gboolean shows(Shown *shown, const char *name)
{
    return graph(shown)->node_of[id(shown, name)] != GMS_NONE;
}

static void assert_selected(Shown *shown, const char *name)
{
    g_assert_cmpuint(gms_session_get_selection(shown->session)->function, ==, id(shown, name));
}

static void act(Shown *shown, const char *action)
{
    g_action_group_activate_action(gms_graph_view_get_actions(shown->view), action, NULL);
}

static GmsPoint where(Shown *shown, const char *name)
{
    GmsTarget target = {graph(shown)->node_of[id(shown, name)], GMS_NONE, GMS_NONE};

    return gms_camera_to_canvas(gms_graph_canvas_get_camera(shown->canvas),
                                gms_rect_centre(gms_graph_canvas_locate(shown->canvas, target)));
}

static double zoom(Shown *shown)
{
    return gms_graph_canvas_get_camera(shown->canvas).zoom;
}

static void test_selecting(Shown *shown, gconstpointer path)
{
    g_assert_cmpuint(gms_graph_canvas_get_selected(shown->canvas).node, ==,
                     graph(shown)->node_of[id(shown, "react")]);
    g_assert_cmpfloat(zoom(shown), >=, 0.74);
    gms_gui_press(shown->canvas, "Up");
    assert_selected(shown, "main");

    GmsTarget target = gms_graph_canvas_pick(shown->canvas, where(shown, "diffuse"));
    g_signal_emit_by_name(shown->canvas, "picked", &target);
    gms_gui_press(shown->canvas, "Down");
    assert_selected(shown, "stencil::sweep_row");

    target = (GmsTarget){GMS_NONE, 0, GMS_NONE};
    g_signal_emit_by_name(shown->canvas, "picked", &target);
    assert_selected(shown, "react");
    g_assert_cmpuint(gms_session_get_selection(shown->session)->caller, ==, id(shown, "main"));
    gms_gui_settle(GTK_WIDGET(shown->view));
}

static void test_zooming(Shown *shown, gconstpointer path)
{
    GtkWidget *minimap = gms_gui_find_type(shown->view, GMS_TYPE_MINIMAP);
    GmsPoint corner = {gtk_widget_get_width(minimap) - 16, gtk_widget_get_height(minimap) - 16};
    GmsPoint before = where(shown, "react");
    double first = zoom(shown);

    g_assert_false(gtk_widget_contains(minimap, corner.x, corner.y));
    gms_graph_canvas_zoom_by(shown->canvas, 2, &before);
    g_assert_cmpfloat(fabs(where(shown, "react").x - before.x), <, 0.01);
    g_assert_true(gtk_widget_contains(minimap, corner.x, corner.y));
    gms_gui_send(minimap, GTK_TYPE_GESTURE_DRAG, "drag-begin", corner.x, corner.y);
    g_assert_cmpfloat(where(shown, "react").y, <, before.y - 50);

    gms_choice_show_one(shown->session, 5);
    g_assert_cmpuint(graph(shown)->tally->query.ranks->count, ==, 1);
    g_assert_cmpfloat(zoom(shown), ==, 2 * first);
    g_assert_true(gms_rect_holds((GmsRect){0, 0, 740, 340}, where(shown, "react")));
    gms_gui_settle(GTK_WIDGET(shown->view));
    act(shown, "zoom-fit");
    g_assert_false(gtk_widget_contains(minimap, corner.x, corner.y));
}

static gboolean covers(Shown *shown, GtkWidget *minimap, const char *name)
{
    GmsPoint centre = where(shown, name);

    return gtk_widget_contains(minimap, centre.x, centre.y);
}

static void test_minimap_makes_way(Shown *shown, gconstpointer path)
{
    GtkWidget *minimap = gms_gui_find_type(shown->view, GMS_TYPE_MINIMAP);
    GmsPoint corner = {gtk_widget_get_width(minimap) - 30, gtk_widget_get_height(minimap) - 30};
    GmsPoint start = where(shown, "stencil::sweep_row");

    gms_graph_canvas_pan_by(shown->canvas, start.x - corner.x, start.y - corner.y);
    g_assert_true(covers(shown, minimap, "stencil::sweep_row"));
    gms_gui_wait_until(!covers(shown, minimap, "stencil::sweep_row"));
    g_assert_true(gtk_widget_contains(minimap, 20, corner.y - 10));
}

static double distance(GmsPoint a, GmsPoint b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

/* With real events. There is no window manager, so the canvas is at the screen's corner. */
static void test_pointer(Shown *shown, gconstpointer path)
{
    GmsPoint start = where(shown, "checksum");
    int x = (int)start.x, y = (int)start.y;
    double first = zoom(shown);

    g_free(gms_test_run(NULL, "xdotool mousemove %d %d sleep 0.1 mousemove %d %d click 4", x - 5, y,
                        x, y));
    gms_gui_wait_until(zoom(shown) > first);
    gms_gui_settle(GTK_WIDGET(shown->view));
    g_assert_cmpfloat(distance(where(shown, "checksum"), start), <, 2);

    g_free(gms_test_run(NULL, "xdotool mousedown 1 mousemove %d %d mousemove %d %d mouseup 1",
                        x + 10, y, x + 40, y - 20));
    gms_gui_wait_until(distance(where(shown, "checksum"), (GmsPoint){x + 40, y - 20}) < 3);
    gms_gui_settle(GTK_WIDGET(shown->view));
    assert_selected(shown, "react");

    /* A rectangle a third as wide and high as the canvas, around the box. */
    first = zoom(shown);
    g_free(gms_test_run(NULL,
                        "xdotool mousemove %d %d keydown shift mousedown 1 mousemove %d %d "
                        "mousemove %d %d mouseup 1 keyup shift",
                        x - 80, y - 75, x, y, x + 160, y + 35));
    gms_gui_wait_until(zoom(shown) > 2 * first);
    g_assert_cmpfloat(distance(where(shown, "checksum"), (GmsPoint){370, 170}), <, 30);
    g_free(gms_test_run(NULL, "xdotool mousemove 1200 700"));
}

static void test_filtering(Shown *shown, gconstpointer path)
{
    gms_session_request(shown->session, GMS_REQUEST_HIDE_IN_GRAPH);
    g_assert_false(shows(shown, "react"));
    act(shown, "undo");
    g_assert_true(shows(shown, "react"));
    act(shown, "redo");
    g_assert_false(shows(shown, "react"));
    g_signal_emit_by_name(
        gtk_widget_get_ancestor(gms_gui_find_text(shown->view, "Without react"), GTK_TYPE_BUTTON),
        "clicked");
    g_assert_true(shows(shown, "react"));

    gms_session_request(shown->session, GMS_REQUEST_FOCUS_IN_GRAPH);
    g_assert_cmpuint(graph(shown)->n_nodes, ==, 2);
    g_assert_nonnull(gms_gui_find_text(shown->view, "functions hidden"));
    gms_session_select_arc(shown->session, id(shown, "diffuse"), id(shown, "stencil::sweep_row"),
                           NULL);
    g_assert_true(shows(shown, "diffuse") && shows(shown, "stencil::sweep_row"));
    g_assert_cmpuint(gms_graph_canvas_get_selected(shown->canvas).edge, !=, GMS_NONE);

    gms_session_select_function(shown->session, id(shown, "main"));
    g_assert_false(shows(shown, "checksum"));
    gms_gui_press(shown->canvas, "Return");
    g_assert_true(shows(shown, "checksum"));
}

static void test_reset(Shown *shown, gconstpointer path)
{
    g_autoptr(GmsGraphFilter) opening = gms_graph_filter_copy(graph(shown)->filter);

    gms_session_request(shown->session, GMS_REQUEST_FOCUS_IN_GRAPH);
    g_assert_cmpuint(graph(shown)->n_nodes, ==, 2);
    act(shown, "reset");
    g_assert_true(gms_graph_filter_equal(graph(shown)->filter, opening));
    act(shown, "undo");
    g_assert_cmpuint(graph(shown)->n_nodes, ==, 2);
}

static void test_options(Shown *shown, gconstpointer path)
{
    GtkEditable *pattern = gms_gui_find_id(shown->view, "pattern");
    GtkListBox *paths = gms_gui_find_id(shown->view, "path_list");

    gtk_editable_set_text(pattern, "ch");
    gtk_editable_set_text(pattern, "check");
    g_assert_cmpuint(graph(shown)->n_nodes, ==, 1);
    act(shown, "undo");
    g_assert_cmpstr(gtk_editable_get_text(pattern), ==, "");

    gtk_menu_button_popup(gms_gui_find_id(shown->view, "options_button"));
    gms_gui_wait_until(gtk_list_box_get_row_at_index(paths, 1));
    g_signal_emit_by_name(paths, "row-activated", gtk_list_box_get_row_at_index(paths, 1));
    assert_selected(shown, "stencil::sweep_row");
    g_assert_true(graph(shown)->nodes[graph(shown)->node_of[id(shown, "diffuse")]].lit);
    gtk_menu_button_popdown(gms_gui_find_id(shown->view, "options_button"));
}

static void test_stack_without_runs(Shown *shown, gconstpointer path)
{
    guint32 stack[] = {id(shown, "main"), id(shown, "react")};

    g_assert_nonnull(gms_gui_find_text(shown->view, "no samples or calls"));
    g_assert_cmpuint(gms_graph_view_get_filter(shown->view)->nodes, >, 0);
    gms_session_set_highlight(shown->session, stack, G_N_ELEMENTS(stack));
    g_assert_cmpuint(graph(shown)->n_nodes, ==, 2);
    g_assert_true(graph(shown)->edges[0].lit);
    gms_gui_settle(GTK_WIDGET(shown->view));
}

static void set_up_crash(Shown *shown, gconstpointer path)
{
    g_autofree char *folder = gms_test_make_folder();

    g_free(gms_test_copy("corpus/mpi-before/heat", folder, "heat"));
    g_free(gms_test_run(folder, "echo Function Call Chain > core.0 && "
                                "nm heat | sed -n 's/^\\(.*\\). T react$/0x\\1f/p' >> core.0"));
    set_up(shown, folder);
}

static void test_stopped_layout(Shown *shown, gconstpointer path)
{
    const GmsGraph *before = graph(shown);

    act(shown, "left-to-right");
    act(shown, "stop");
    g_assert_true(graph(shown) == before);
    g_assert_nonnull(gms_gui_find_text(shown->view, "was stopped"));
    act(shown, "retry");
    g_assert_cmpfloat(where(shown, "main").x, <, where(shown, "react").x - 100);
    g_assert_null(gms_gui_find_text(shown->view, "was stopped"));
}

static void test_export(Shown *shown, gconstpointer path)
{
    g_autofree char *folder = gms_test_make_folder(), *svg = NULL;
    g_autofree char *file = g_build_filename(folder, "graph.svg", NULL);

    act(shown, "hide");
    g_autoptr(GmsGraphFilter) filter = gms_graph_view_make_shown_filter(shown->view);
    g_assert_true(gms_graph_export(graph(shown)->tally, NULL, NULL, filter, FALSE, GMS_GRAPH_SVG,
                                   file, NULL, NULL));
    g_assert_true(g_file_get_contents(file, &svg, NULL, NULL));
    g_assert_true(strstr(svg, ">diffuse<") && !strstr(svg, ">react<"));
}

static void test_flame(Shown *shown, gconstpointer path)
{
    GtkWidget *flame = gms_gui_show(GMS_TYPE_FLAME_VIEW, shown->session, 740, 340);
    GtkWidget *area = gms_gui_find_id(flame, "area");

    gms_gui_wait_until(gms_gui_find_text(flame, "Estimated from call counts"));
    gms_gui_press(area, "Right");
    assert_selected(shown, "diffuse");
    gms_gui_press(area, "Return");
    gms_gui_settle(flame);
    /* Zoomed to diffuse, its callee reaches to the left edge, in the fourth row. */
    for (guint y = 4; y < 340; y += 8)
        gms_gui_send(area, GTK_TYPE_GESTURE_CLICK, "pressed", 1, 30.0, (double)y);
    assert_selected(shown, "stencil::sweep_row");
    gms_gui_press(area, "Escape");
    for (guint y = 4; y < 340; y += 8)
        gms_gui_send(area, GTK_TYPE_GESTURE_CLICK, "pressed", 1, 30.0, (double)y);
    assert_selected(shown, "react");

    /* Its four rows fill the pane. */
    gms_gui_send(area, GTK_TYPE_GESTURE_CLICK, "pressed", 1, 500.0,
                 0.85 * gtk_widget_get_height(area));
    assert_selected(shown, "stencil::sweep_row");
    gms_gui_close(flame);
}

int main(int argc, char **argv)
{
    gms_gui_init(&argc, &argv);
    g_test_add("/graph/selecting", Shown, "mpi-before", set_up, test_selecting, tear_down);
    g_test_add("/graph/zooming", Shown, "mpi-before", set_up, test_zooming, tear_down);
    g_test_add("/graph/minimap", Shown, "mpi-before", set_up, test_minimap_makes_way, tear_down);
    g_test_add("/graph/pointer", Shown, "mpi-before", set_up, test_pointer, tear_down);
    g_test_add("/graph/filtering", Shown, "mpi-before", set_up, test_filtering, tear_down);
    g_test_add("/graph/reset", Shown, "mpi-before", set_up, test_reset, tear_down);
    g_test_add("/graph/options", Shown, "mpi-before", set_up, test_options, tear_down);
    g_test_add("/graph/stopped", Shown, "mpi-before", set_up, test_stopped_layout, tear_down);
    g_test_add("/graph/export", Shown, "mpi-before", set_up, test_export, tear_down);
    g_test_add("/graph/stack", Shown, NULL, set_up_crash, test_stack_without_runs, tear_down);
    g_test_add("/flame/walking", Shown, "mpi-before", set_up, test_flame, tear_down);
    return g_test_run();
}
