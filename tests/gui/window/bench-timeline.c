/* bench-timeline FOLDER [RANKS SAMPLES] prints the CPU time that the timeline takes on a job's
 * recordings, which it first writes if numbers are given. Run it under tests/gui/in-display. */
#include <math.h>
#include <time.h>

#include "app/timeline/canvas.h"
#include "gui/harness.h"
#include "load/load.h"
#include "model/ranks/statistics.h"
#include "support/recordings.h"

#define ROUNDS 15
#define N_KERNELS 400
#define N_STEPS 20

typedef void (*Change)(GmsTimelineCanvas *canvas, guint round);

/* Work rises with the rank, and in the middle steps one rank has far more. */
static void write_rank(const char *folder, guint rank, guint n_ranks, guint n_samples)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(rank);
    GmsTrace *trace = gms_test_trace_new(rank, "app");

    for (guint i = 0; i < n_samples; i += 4) {
        double step = (double)N_STEPS * i / n_samples;
        gboolean is_uneven = step >= N_STEPS * 0.4 && step < N_STEPS * 0.6;
        double work = (is_uneven ? 0.2 : 0.55) * (1 + 0.5 * rank / n_ranks);
        g_autofree char *kernel =
            g_strdup_printf("main;step;kernel%d", g_rand_int_range(random, 0, N_KERNELS));

        gms_test_trace_add(trace, GMS_TEST_CPU, 0, (i + 1) * 0.01, 4,
                           step - floor(step) < work              ? kernel
                           : is_uneven && rank == n_ranks * 2 / 3 ? "main;step;react"
                                                                  : "main;step;MPI_Allreduce");
    }
    gms_test_trace_write(trace, folder);
}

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

static void select_span(GmsTimelineCanvas *canvas, guint round)
{
    drag(canvas, round);
    gms_timeline_canvas_commit(canvas);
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
    guint n_ranks = argc == 4 ? g_ascii_strtoull(argv[2], NULL, 10) : 0;
    for (guint rank = 0; rank < n_ranks; rank++)
        write_rank(argv[1], rank, n_ranks, g_ascii_strtoull(argv[3], NULL, 10) / n_ranks);

    GmsProfile *profile = gms_profile_load((const char *[]){argv[1], NULL}, options, NULL, &error);
    if (!profile || profile->n_threads == 0) {
        g_printerr("%s\n", error ? error->message : "Give a recording.");
        return 1;
    }

    g_autoptr(GmsSession) session = gms_gui_open(profile);
    GmsTimelineCanvas *canvas = gms_gui_show(GMS_TYPE_TIMELINE_CANVAS, session, 1280, 146);
    gms_gui_wait_until(canvas->picture && !gms_view_is_busy(canvas));
    time_change(canvas, "frame of a drag", drag);
    time_change(canvas, "new span", select_span);
    time_change(canvas, "new window", pan);
    time_change(canvas, "new rank", show_rank);
    gms_gui_close(canvas);
    return 0;
}
