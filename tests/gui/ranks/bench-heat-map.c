/* Prints the CPU time of a frame of the Ranks view on the profile given as arguments. Run it
 * under tests/gui/in-display, which picks the cairo renderer. */
#include <time.h>

#include "app/ranks/heat-map.h"
#include "app/ranks/ranks-view.h"
#include "gui/harness.h"
#include "load/load.h"
#include "model/ranks/noise.h"
#include "model/ranks/spread.h"
#include "model/ranks/statistics.h"

#define FRAMES 60

static double cpu_milliseconds(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

/* Each frame pans, which draws every chart anew. */
static void time_frames(GtkWidget *view, const char *name, const char *page, double ranks_in_view)
{
    GmsRankAxis *axis = gms_rank_chart_get_axis(gms_gui_find_id(view, "heat_map"));
    double times[FRAMES];

    gtk_widget_activate_action(view, "ranks.page", "s", page);
    gms_rank_axis_zoom(axis, gtk_adjustment_get_page_size(axis->range) / ranks_in_view, 0);
    gms_gui_settle(view);
    for (guint i = 0; i < FRAMES; i++) {
        double start = cpu_milliseconds(CLOCK_THREAD_CPUTIME_ID);
        gms_rank_axis_set_cursor(axis, i * 37 % axis->n_ranks);
        gms_gui_settle(view);
        times[i] = cpu_milliseconds(CLOCK_THREAD_CPUTIME_ID) - start;
    }
    g_print("%s: %.2f ms a frame\n", name, gms_median(times, FRAMES));
}

int main(int argc, char **argv)
{
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GError) error = NULL;

    gms_gui_init(&argc, &argv);
    GmsProfile *profile = gms_profile_load((const char *const *)argv + 1, options, NULL, &error);
    if (!profile || profile->n_ranks < 2) {
        g_printerr("%s\n", error ? error->message : "Give a profile of several ranks.");
        return 1;
    }

    double start = cpu_milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    g_autoptr(GmsSpread) spread = gms_spread_new(profile, NULL);
    g_print("spread of %u ranks: %.1f ms, %u outliers, %u groups\n", spread->n_ranks,
            cpu_milliseconds(CLOCK_PROCESS_CPUTIME_ID) - start, spread->n_outliers,
            spread->n_groups);

    g_autoptr(GmsSession) session = gms_gui_open(profile);
    GtkWidget *view = gms_gui_show(GMS_TYPE_RANKS_VIEW, session, 740, 340);
    gms_gui_shoot(view, "bench-heat-map");
    time_frames(view, "heat map", "heat", spread->n_ranks);
    time_frames(view, "heat map, 12 ranks in view", "heat", 12);
    time_frames(view, "bars", "bars", spread->n_ranks);
    gms_gui_close(view);
    return 0;
}
