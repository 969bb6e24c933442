#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "app/graph/canvas.h"
#include "app/graph/graph-view.h"
#include "base/sort.h"
#include "gui/harness.h"
#include "load/load.h"

/* Prints how long a frame takes while a graph of 300 functions is panned and zoomed:
 *   tests/gui/in-display build/tests/gui/graph/bench-graph FILE...
 * The times are the processor's, from the start of a frame until it has been handed to the display.
 */

#define NODES 300
#define FRAMES 60

typedef struct {
    double started;
    guint count;
    double milliseconds[FRAMES];
} Timings;

static double cpu_milliseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void before_paint(Timings *timings)
{
    timings->started = cpu_milliseconds();
}

static void after_paint(Timings *timings)
{
    if (timings->count < FRAMES)
        timings->milliseconds[timings->count++] = cpu_milliseconds() - timings->started;
}

static int compare_doubles(const void *a, const void *b)
{
    return GMS_COMPARE(*(const double *)a, *(const double *)b);
}

/* Each frame zooms by factor, or pans if that is 1. */
static void measure(GmsGraphCanvas *canvas, const char *name, double zoom, double factor)
{
    GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(canvas));
    GmsStage stage = gms_graph_canvas_get_stage(canvas);
    GmsPoint middle = gms_rect_centre(stage.room);
    Timings timings = {0};

    gms_graph_canvas_move(
        canvas, gms_camera_pin(&stage, zoom, gms_rect_centre(stage.graph), middle), FALSE);
    gms_gui_settle(GTK_WIDGET(canvas));
    g_signal_connect_swapped(clock, "before-paint", G_CALLBACK(before_paint), &timings);
    g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(after_paint), &timings);
    for (guint frame = 0; frame < FRAMES; frame++) {
        double sign = frame / 15 % 2 ? -1 : 1;
        if (factor == 1)
            gms_graph_canvas_pan_by(canvas, 14 * sign, 9 * sign);
        else
            gms_graph_canvas_zoom_by(canvas, factor, &middle);
        gms_gui_wait_until(timings.count > frame);
    }
    g_signal_handlers_disconnect_by_data(clock, &timings);
    qsort(timings.milliseconds, FRAMES, sizeof(double), compare_doubles);
    printf("%-24s median %5.1f ms, slowest %5.1f ms\n", name, timings.milliseconds[FRAMES / 2],
           timings.milliseconds[FRAMES - 1]);
}

int main(int argc, char **argv)
{
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GmsGraphFilter) filter = gms_graph_filter_new();
    g_autoptr(GError) error = NULL;

    gms_gui_init(&argc, &argv);
    GmsProfile *profile = gms_profile_load((const char *const *)argv + 1, options, NULL, &error);
    if (!profile) {
        g_printerr("%s\n", error->message);
        return EXIT_FAILURE;
    }

    g_autoptr(GmsSession) session = gms_gui_open(profile);
    GmsGraphView *view = gms_gui_show(GMS_TYPE_GRAPH_VIEW, session, 1280, 720);
    GmsGraphCanvas *canvas = gms_gui_find_type(view, GMS_TYPE_GRAPH_CANVAS);
    filter->nodes = NODES;
    gms_graph_view_set_filter(view, filter);
    gms_gui_wait_until(!gms_view_is_busy(view));
    g_assert_nonnull(gms_graph_canvas_get_scene(canvas));

    const GmsGraph *graph = gms_graph_canvas_get_scene(canvas)->layout->graph;
    GmsStage stage = gms_graph_canvas_get_stage(canvas);
    double whole = gms_camera_frame(&stage, stage.graph, 1).zoom;
    printf("%u functions and %u arcs in 1280x720\n", graph->n_nodes, graph->n_edges);
    measure(canvas, "pan, whole graph", whole, 1);
    measure(canvas, "pan, half size", 0.5, 1);
    measure(canvas, "pan, actual size", 1, 1);
    measure(canvas, "zoom in from the whole", whole, pow(1.5 / whole, 1.0 / FRAMES));
    gms_gui_close(view);
    return EXIT_SUCCESS;
}
