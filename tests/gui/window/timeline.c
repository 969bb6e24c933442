/* The timeline, under real keys and clicks. */

#include "app/timeline/canvas.h"
#include "gui/window/driver.h"
#include "support/recordings.h"

#define DURATION 4
/* What a pixel or two and a sample come to, in seconds. */
#define NEAR 0.03

typedef struct {
    Driver *driver;
    GmsTimelineCanvas *canvas;
} Job;

static void wait_for_job(const Job *job)
{
    driver_wait(job->driver);
    gms_gui_wait_until(job->canvas->picture && !gms_view_is_busy(job->canvas));
    gms_gui_settle(GTK_WIDGET(job->canvas));
    gms_gui_wait_until(!gms_view_is_busy(job->canvas));
}

/* All ranks solve for 2 s. For the next second the slow one reacts while the others wait for it,
 * and in the last all write. */
static Job open_job(Driver *driver, guint n_ranks, guint slow_rank)
{
    for (guint rank = 0; rank < n_ranks; rank++) {
        GmsTrace *trace = gms_test_trace_new(rank, "app");

        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0.01, 200, "main;solve");
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 2.01, 100,
                           rank == slow_rank ? "main;react" : "main;libmpi.so.40:PMPI_Barrier");
        gms_test_trace_add(trace, GMS_TEST_CPU, 0, 3.01, 100, "main;output");
        gms_test_trace_write(trace, driver->folder);
    }
    driver_open(driver, "@");

    Job job = {driver, driver_view(driver, GMS_TYPE_TIMELINE_CANVAS)};
    wait_for_job(&job);
    return job;
}

static const GmsScope *scope_of(const Job *job)
{
    return driver_analysis(job->driver)->scope;
}

static const GmsTrackRow *find_track(const Job *job, guint32 track)
{
    const GArray *rows = job->canvas->picture->rows;

    for (guint i = 0; i < rows->len; i++)
        if (g_array_index(rows, GmsTrackRow, i).track == track)
            return &g_array_index(rows, GmsTrackRow, i);
    g_assert_not_reached();
}

/* A negative time stands for the track's name, and GMS_NONE for the ruler. */
static void append_point(GString *commands, const Job *job, double time, guint32 track)
{
    graphene_rect_t plot = gms_timeline_canvas_get_plot(job->canvas);
    const GmsTrackRow *row = track != GMS_NONE ? find_track(job, track) : NULL;

    driver_append_move(commands, GTK_WIDGET(job->canvas),
                       time < 0 ? plot.origin.x / 2.0 : gms_timeline_canvas_x_of(job->canvas, time),
                       row ? plot.origin.y + row->y + row->height / 2.0 : plot.origin.y / 2.0);
}

static void send(const Job *job, const char *commands)
{
    driver_send(commands);
    wait_for_job(job);
}

static void send_at(const Job *job, double time, guint32 track, const char *more)
{
    g_autoptr(GString) commands = g_string_new(NULL);

    append_point(commands, job, time, track);
    send(job, g_string_append(commands, more)->str);
}

static void drag(const Job *job, double from, double to, guint32 track)
{
    g_autoptr(GString) commands = g_string_new(NULL);

    append_point(commands, job, from, track);
    g_string_append(commands, "mousedown 1 ");
    append_point(commands, job, to, track);
    send(job, g_string_append(commands, "sleep 0.05 mouseup 1")->str);
}

static void assert_span(GmsSpan span, double from, double to)
{
    g_assert_cmpfloat_with_epsilon(span.from, from, NEAR);
    g_assert_cmpfloat_with_epsilon(span.to, to, NEAR);
}

static void assert_shown(const Job *job, double from, double to, guint32 n_ranks)
{
    const GmsQuery *query = &scope_of(job)->query;

    assert_span((GmsSpan){query->from, query->to}, from, to);
    assert_span(job->canvas->spans[GMS_SPAN_SHOWN], from, to);
    g_assert_cmpuint(query->ranks->count, ==, n_ranks);
}

/* The pixel in the middle of a track must have a layer's colour. */
static void assert_color(const Job *job, guint32 track, double time, guint layer)
{
    const GmsPicture *picture = job->canvas->picture;
    const GmsTrackRow *row = find_track(job, track);
    const guint32 *pixels = g_bytes_get_data(picture->pixels, NULL);
    int width = picture->request.width, y = row->y + row->height / 2;
    guint32 pixel = pixels[y * width + (int)(time / DURATION * width)];
    guint32 expected = gms_color_to_hex(gms_layer_color(layer, gms_style_is_dark()));

    for (guint shift = 0; shift < 24; shift += 8)
        g_assert_cmpint(ABS((int)(pixel >> shift & 0xff) - (int)(expected >> shift & 0xff)), <=, 2);
}

static void test_shows_activities(Driver *driver, gconstpointer data)
{
    Job job = open_job(driver, 4, 2);

    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "react");
    assert_color(&job, 2, 2.5, GMS_LIT(GMS_ACTIVITY_OWN_CODE));
    assert_color(&job, 1, 2.5, GMS_ACTIVITY_MPI);
    assert_color(&job, 1, 3.5, GMS_ACTIVITY_OWN_CODE);
    g_assert_cmpfloat_with_epsilon(find_track(&job, 1)->work, 0.75, 0.01);

    driver_select(driver, "output");
    wait_for_job(&job);
    assert_color(&job, 2, 2.5, GMS_ACTIVITY_OWN_CODE);
    assert_color(&job, 1, 3.5, GMS_LIT(GMS_ACTIVITY_OWN_CODE));

    driver_open(driver, "mpi-before");
    g_assert_false(gtk_widget_get_mapped(GTK_WIDGET(job.canvas)));
}

static void test_pointer(Driver *driver, gconstpointer data)
{
    Job job = open_job(driver, 4, 2);

    driver_select(driver, "solve");
    drag(&job, 2, 3, 0);
    assert_shown(&job, 2, 3, 4);
    g_assert_cmpfloat_with_epsilon(driver_analysis(driver)->tally->cost, 4, 8 * NEAR);
    send_at(&job, -1, 2, "click 1");
    assert_shown(&job, 2, 3, 1);
    g_assert_true(scope_of(&job)->query.ranks->has[2]);
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "react");

    /* Back undoes the rank with its function, and then the span. */
    send(&job, "key alt+Left");
    assert_shown(&job, 2, 3, 4);
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "solve");
    send(&job, "key alt+Left");
    assert_shown(&job, 0, 0, 4);
    send(&job, "key alt+Right key alt+Right");
    assert_shown(&job, 2, 3, 1);

    send_at(&job, -1, 0, "keydown ctrl click 1 keyup ctrl");
    assert_shown(&job, 2, 3, 2);
    drag(&job, 3, 3.5, 1);
    assert_shown(&job, 2, 3.5, 2);
    drag(&job, 2.5, 1.5, GMS_NONE);
    assert_shown(&job, 1, 2.5, 2);
    send_at(&job, 3.5, 1, "click 1");
    assert_shown(&job, 0, 0, 2);
    send_at(&job, 3.5, 1, "sleep 0.05 click 1");
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "output");
    g_assert_true(scope_of(&job)->query.ranks->has[1]);

    send_at(&job, 1, 1, "click --repeat 3 --delay 5 4");
    g_assert_cmpfloat(job.canvas->window.to - job.canvas->window.from, <, 3);
    g_assert_cmpfloat_with_epsilon(gms_timeline_canvas_time_at(job.canvas, job.canvas->pointer.x),
                                   1, NEAR);
    assert_span(job.canvas->picture->request.window, job.canvas->window.from,
                job.canvas->window.to);
}

static void test_keyboard(Driver *driver, gconstpointer data)
{
    Job job = open_job(driver, 4, 2);

    send_at(&job, 1, GMS_NONE, "key shift+F6");
    g_assert_true(gtk_widget_is_focus(GTK_WIDGET(job.canvas)));
    /* A step is a fortieth of the window. */
    send(&job, "key End keydown shift key --repeat 5 --delay 2 Left keyup shift");
    assert_shown(&job, 3.5, 4, 4);
    send(&job, "key Down Return");
    g_assert_true(scope_of(&job)->query.ranks->has[3]);
    g_assert_cmpstr(gms_gui_selected(driver->session), ==, "output");
    send(&job, "key Up space z");
    assert_shown(&job, 3.5, 4, 2);
    assert_span(job.canvas->window, 3.45, 4);
    send(&job, "key b");
    assert_span(scope_of(&job)->baseline_span, 3, 3.5);
    send(&job, "key 0 Escape");
    assert_shown(&job, 0, 0, 2);
    assert_span(job.canvas->window, 0, DURATION);
    g_assert_null(scope_of(&job)->baseline);
}

static void test_compares_spans(Driver *driver, gconstpointer data)
{
    Job job = open_job(driver, 4, 2);

    drag(&job, 3.25, 3.75, 0);
    send(&job, "keydown shift");
    drag(&job, 1, 1.52, 0);
    send(&job, "keyup shift");
    send_at(&job, -1, 1, "click 1");

    /* The baseline has snapped to the same length, and is of the same rank. */
    for (guint reloads = 0; reloads < 2; reloads++) {
        const GmsAnalysis *analysis = driver_analysis(driver);
        GmsSpan baseline = analysis->scope->baseline_span;
        guint32 solve = gms_gui_function(driver->session, "solve");

        assert_shown(&job, 3.25, 3.75, 1);
        g_assert_cmpfloat_with_epsilon(baseline.to - baseline.from,
                                       analysis->scope->query.to - analysis->scope->query.from,
                                       1e-9);
        g_assert_cmpfloat_with_epsilon(analysis->baseline_tally->functions[solve].self_cost, 0.5,
                                       NEAR);
        g_assert_cmpfloat(analysis->tally->functions[solve].self_cost, ==, 0);
        g_assert_cmpstr(gms_gui_selected(driver->session), ==, "output");
        driver_act(driver, "win.reload");
        wait_for_job(&job);
    }
    driver_act(driver, "win.swap-sides");
    wait_for_job(&job);
    assert_shown(&job, 1, 1.5, 1);
    assert_span(scope_of(&job)->baseline_span, 3.25, 3.75);
    driver_act(driver, "win.go-back");
    driver_act(driver, "win.go-back");
    wait_for_job(&job);
    assert_shown(&job, 3.25, 3.75, 4);
}

static void test_many_ranks(Driver *driver, gconstpointer data)
{
    Job job = open_job(driver, 300, 217);
    guint32 count = 0;

    for (guint i = 0; i < job.canvas->picture->rows->len; i++)
        count += g_array_index(job.canvas->picture->rows, GmsTrackRow, i).n_merged;
    g_assert_cmpuint(count, ==, 300);
    g_assert_cmpint(find_track(&job, 217)->height, >=,
                    gms_timeline_canvas_get_label_height(job.canvas));
    send_at(&job, -1, 217, "click 1");
    g_assert_cmpuint(gms_rank_set_first(scope_of(&job)->query.ranks), ==, 217);
    send(&job, "key --repeat 6 --delay 2 bracketleft");
    g_assert_cmpuint(job.canvas->picture->rows->len, ==, 4);
    g_assert_true(find_track(&job, 217)->is_chosen);
}

void add_timeline_tests(void)
{
    driver_add("/window/timeline/shows-activities", test_shows_activities);
    driver_add("/window/timeline/pointer", test_pointer);
    driver_add("/window/timeline/keyboard", test_keyboard);
    driver_add("/window/timeline/compares-spans", test_compares_spans);
    driver_add("/window/timeline/many-ranks", test_many_ranks);
}
