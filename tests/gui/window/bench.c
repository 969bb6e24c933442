/* Times the real window on the files given as arguments. Run it under tests/gui/in-display.
 * With GMS_BENCH_RELOADS set, it measures the memory of reloading instead. */
#include <sys/resource.h>
#include <unistd.h>

#include "app/window/application.h"
#include "app/window/finder.h"
#include "gui/harness.h"

#define ROUNDS 5
#define RELOADS 150

typedef void (*Step)(GmsWindow *window, guint round);

static double cpu_ms(void)
{
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3 +
           (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

static double wall_ms(void)
{
    return g_get_monotonic_time() / 1e3;
}

/* Every view that works in the background tells so by a property of this name. */
static gboolean is_busy(GtkWidget *window)
{
    gboolean busy = FALSE;

    for (GtkWidget *at = window, *next; at && !busy; at = next) {
        if (g_object_class_find_property(G_OBJECT_GET_CLASS(at), "busy"))
            busy = gms_gui_is_busy(at);
        next = GTK_IS_COLUMN_VIEW(at) ? NULL : gtk_widget_get_first_child(at);
        for (; !next && at != window; at = gtk_widget_get_parent(at))
            next = gtk_widget_get_next_sibling(at);
    }
    return busy;
}

static void note_frame(gboolean *drawn)
{
    *drawn = TRUE;
}

/* Runs until nothing is under way and a frame has been drawn since. */
static void finish(GmsWindow *window)
{
    GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
    gboolean drawn;
    gulong handler = g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(note_frame), &drawn);

    do {
        while (is_busy(GTK_WIDGET(window)))
            g_main_context_iteration(NULL, TRUE);
        gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
        drawn = FALSE;
        while (!drawn)
            g_main_context_iteration(NULL, TRUE);
    } while (is_busy(GTK_WIDGET(window)));
    g_signal_handler_disconnect(clock, handler);
}

static const GmsTally *get_tally(GmsWindow *window)
{
    return gms_session_get_analysis(gms_window_get_session(window))->tally;
}

static guint32 pick_function(GmsWindow *window, guint round)
{
    const GmsTally *tally = get_tally(window);

    return tally->active[(round + 1) % tally->n_active];
}

static void select_hot(GmsWindow *window, guint round)
{
    gms_session_select_function(gms_window_get_session(window), pick_function(window, round));
}

/* These are pruned from the graph, which must be laid out anew. */
static void select_cold(GmsWindow *window, guint round)
{
    select_hot(window, get_tally(window)->n_active / 2 + round);
}

static void sort(GmsWindow *window, guint round)
{
    GtkColumnView *view =
        gms_gui_find_type(gms_gui_find_name(window, "functions"), GTK_TYPE_COLUMN_VIEW);
    GListModel *columns = gtk_column_view_get_columns(view);
    g_autoptr(GtkColumnViewColumn) column =
        g_list_model_get_item(columns, round % g_list_model_get_n_items(columns));

    gtk_column_view_sort_by_column(view, column, GTK_SORT_DESCENDING);
}

static const char *pick_name(GmsWindow *window, guint round)
{
    return gms_profile_function_short_name(get_tally(window)->profile,
                                           pick_function(window, round));
}

static void search(GmsWindow *window, guint round)
{
    gtk_editable_set_text(gms_gui_find_id(window, "table_search"),
                          round + 1 < ROUNDS ? pick_name(window, round) : "");
}

static void switch_rank(GmsWindow *window, guint round)
{
    gms_choice_show_one(gms_window_get_session(window),
                        round % get_tally(window)->profile->n_ranks);
}

/* Each is half of the run. */
static void switch_span(GmsWindow *window, guint round)
{
    double duration = get_tally(window)->profile->duration;

    gms_choice_show_spans(gms_window_get_session(window),
                          (GmsSpan){duration * round / 100, duration * (50 + round) / 100},
                          (GmsSpan){0});
}

static void switch_thread(GmsWindow *window, guint round)
{
    guint32 n_threads = get_tally(window)->profile->n_threads;
    g_autofree GmsThreadSet *threads = gms_rank_set_new(n_threads, FALSE);

    gms_rank_set_put(threads, round % n_threads, TRUE);
    gms_choice_show_threads(gms_window_get_session(window), threads);
}

static void switch_metric(GmsWindow *window, guint round)
{
    const GmsTally *tally = get_tally(window);

    gms_choice_show_metrics(gms_window_get_session(window),
                            (tally->query.metric + 1) % tally->profile->n_metrics, GMS_NONE);
}

static void find(GmsWindow *window, guint round)
{
    gms_finder_popup(gms_gui_find_type(window, GMS_TYPE_FINDER), pick_name(window, round));
}

static void measure(GmsWindow *window, const char *name, Step step)
{
    double wall = 0, cpu = 0, worst = 0;

    for (guint round = 0; round < ROUNDS; round++) {
        double wall_start, cpu_start;

        gms_gui_settle(GTK_WIDGET(window));
        wall_start = wall_ms();
        cpu_start = cpu_ms();
        step(window, round);
        finish(window);
        worst = MAX(worst, wall_ms() - wall_start);
        wall += wall_ms() - wall_start;
        cpu += cpu_ms() - cpu_start;
    }
    g_print("%-12s %9.0f %9.0f %9.0f\n", name, wall / ROUNDS, worst, cpu / ROUNDS);
}

/* Leaves the whole run shown, for what is measured next. */
static void measure_queries(GmsWindow *window)
{
    GmsSession *session = gms_window_get_session(window);
    const GmsProfile *profile = get_tally(window)->profile;
    guint32 metric = get_tally(window)->query.metric;

    if (profile->n_metrics > 1) {
        measure(window, "metric", switch_metric);
        gms_choice_show_metrics(session, metric, GMS_NONE);
        finish(window);
    }
    if (gms_profile_has(profile, GMS_HAS_TIMES)) {
        measure(window, "span", switch_span);
        gms_choice_show_spans(session, (GmsSpan){0}, (GmsSpan){0});
        finish(window);
    }
    if (profile->n_threads > 1) {
        measure(window, "thread", switch_thread);
        gms_choice_show_threads(session, NULL);
        finish(window);
    }
}

static double peak_mb(void)
{
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024.0;
}

static double resident_mb(void)
{
    g_autofree char *statm = NULL;

    g_assert_true(g_file_get_contents("/proc/self/statm", &statm, NULL, NULL));
    return g_ascii_strtod(strchr(statm, ' '), NULL) * getpagesize() / 1e6;
}

/* Prints the resident memory now, and the most after any of many reloads. */
static void measure_reloads(GmsWindow *window)
{
    double first = resident_mb(), most = 0;

    for (guint i = 0; i < RELOADS; i++) {
        g_action_group_activate_action(G_ACTION_GROUP(window), "reload", NULL);
        finish(window);
        most = MAX(most, resident_mb());
    }
    g_print("%.0f MB after the first load, and at most %.0f MB in %d reloads\n", first, most,
            RELOADS);
}

int main(int argc, char **argv)
{
    double start = wall_ms();
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GmsApplication) application = NULL;
    GmsWindow *window;

    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    application = gms_application_new((const char *const *)argv + 1, options);
    g_application_register(G_APPLICATION(application), NULL, NULL);
    g_application_activate(G_APPLICATION(application));
    window = GMS_WINDOW(gtk_application_get_active_window(GTK_APPLICATION(application)));
    finish(window);
    if (!gms_session_get_analysis(gms_window_get_session(window)) ||
        get_tally(window)->n_active == 0) {
        g_printerr("Usage: %s FILE…\nThe files must open, and hold data.\n", *argv);
        return EXIT_FAILURE;
    }

    if (g_getenv("GMS_BENCH_RELOADS")) {
        measure_reloads(window);
        return EXIT_SUCCESS;
    }

    start = wall_ms() - start;
    g_print("%-12s %9s %9s %9s\n", "ms to drawn", "mean", "worst", "CPU");
    g_print("%-12s %9.0f %9.0f %9.0f\n", "start", start, start, cpu_ms());
    measure(window, "select", select_hot);
    measure(window, "select-cold", select_cold);
    measure(window, "sort", sort);
    measure(window, "search", search);
    measure_queries(window);
    if (get_tally(window)->profile->n_ranks > 1)
        measure(window, "switch-rank", switch_rank);
    measure(window, "find", find);
    g_print("%.0f MB at most\n", peak_mb());
    gtk_window_destroy(GTK_WINDOW(window));
    return EXIT_SUCCESS;
}
