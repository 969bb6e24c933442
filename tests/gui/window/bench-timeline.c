/* bench-timeline FOLDER prints the CPU time that the timeline takes on a job's recordings. Run it
 * under tests/gui/in-display. */
#include <time.h>

#include "app/timeline/canvas.h"
#include "gui/harness.h"
#include "load/load.h"
#include "model/ranks/statistics.h"

#define ROUNDS 15

typedef void (*Change)(GmsTimelineCanvas *canvas, guint round);

static double cpu_milliseconds(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* From a change until its numbers and picture are drawn. */
static void time_change(GmsTimelineCanvas *canvas, const char *name, Change change)
{
    double all[ROUNDS], main_thread[ROUNDS];

    for (guint round = 0; round < ROUNDS; round++) {
        all[round] = -cpu_milliseconds(CLOCK_PROCESS_CPUTIME_ID);
        main_thread[round] = -cpu_milliseconds(CLOCK_THREAD_CPUTIME_ID);
        change(canvas, round);
        while (gms_session_is_busy(gms_view_get_session(canvas)) || gms_view_is_busy(canvas))
            g_main_context_iteration(NULL, TRUE);
        gms_gui_settle(GTK_WIDGET(canvas));
        all[round] += cpu_milliseconds(CLOCK_PROCESS_CPUTIME_ID);
        main_thread[round] += cpu_milliseconds(CLOCK_THREAD_CPUTIME_ID);
    }
    g_print("%s: %.1f ms, of which %.1f ms on the main thread\n", name, gms_median(all, ROUNDS),
            gms_median(main_thread, ROUNDS));
}

static GmsSpan make_span(GmsTimelineCanvas *canvas, guint round)
{
    return (GmsSpan){canvas->duration * round / 100, canvas->duration * (50 + round) / 100};
}

static void drag(GmsTimelineCanvas *canvas, guint round)
{
    gms_timeline_canvas_edit(canvas, GMS_SPAN_SHOWN, make_span(canvas, round));
}

static void pan(GmsTimelineCanvas *canvas, guint round)
{
    gms_timeline_canvas_show_window(canvas, make_span(canvas, round));
}

static void show_rank(GmsTimelineCanvas *canvas, guint round)
{
    gms_timeline_canvas_inspect(canvas, round % canvas->tracks->len, canvas->window);
}

int main(int argc, char **argv)
{
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GError) error = NULL;

    gms_gui_init(&argc, &argv);

    GmsProfile *profile = gms_profile_load((const char *[]){argv[1], NULL}, options, NULL, &error);
    if (!profile || profile->n_threads == 0) {
        g_printerr("%s\n", error ? error->message : "Give a recording.");
        return 1;
    }

    g_autoptr(GmsSession) session = gms_gui_open(profile);
    GmsTimelineCanvas *canvas = gms_gui_show(GMS_TYPE_TIMELINE_CANVAS, session, 1280, 146);
    gms_gui_wait_until(canvas->picture && !gms_view_is_busy(canvas));
    time_change(canvas, "frame of a drag", drag);
    time_change(canvas, "new window", pan);
    time_change(canvas, "new rank", show_rank);
    gms_gui_close(canvas);
    return 0;
}
