#include "app/timeline/picture.h"

#include <math.h>

#include "base/parallel.h"
#include "model/ranks/spread.h"
#include "model/ranks/statistics.h"

#define THINNEST_ROW 2
/* A row is marked when its work is this many times the median. */
#define CLEARLY_BUSIER 1.25

static gboolean is_by_rank(const GmsAnalysis *analysis)
{
    return analysis->tracks->merge == GMS_MERGE_BY_RANK;
}

/* Whether a group has a thread that the query counts. */
static gboolean has_thread(const GmsAnalysis *analysis, guint32 group, const GmsQuery *query)
{
    const GmsThreadGroup *members = &analysis->tracks->groups[group];

    for (guint32 i = 0; i < members->n_threads; i++)
        if (gms_thread_is_chosen(analysis->scope->profile, query, members->threads[i]))
            return TRUE;
    return FALSE;
}

/* What a click on a track chooses stays in sight, so that the next can be chosen. */
GArray *gms_tracks_list(const GmsAnalysis *analysis)
{
    const GmsScope *scope = analysis->scope;
    GmsQuery offered = {.ranks = is_by_rank(analysis) ? scope->included : scope->query.ranks};
    GArray *tracks = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 group = 0; group < analysis->tracks->n_groups; group++)
        if (has_thread(analysis, group, &offered))
            g_array_append_val(tracks, group);
    return tracks;
}

GArray *gms_tracks_list_threads(const GmsAnalysis *analysis, guint32 group)
{
    const GmsScope *scope = analysis->scope;
    const GmsThreadGroup *members = &analysis->tracks->groups[group];
    GmsQuery offered = {.ranks = scope->query.ranks};
    GArray *threads = g_array_new(FALSE, FALSE, sizeof(guint32));

    if (is_by_rank(analysis))
        offered = (GmsQuery){.ranks = scope->included, .threads = scope->query.threads};
    for (guint32 i = 0; i < members->n_threads; i++)
        if (gms_thread_is_chosen(scope->profile, &offered, members->threads[i]))
            g_array_append_val(threads, members->threads[i]);
    return threads;
}

gboolean gms_tracks_is_chosen(const GmsAnalysis *analysis, guint32 group)
{
    return has_thread(analysis, group, &analysis->scope->query);
}

static void clear_row(gpointer data)
{
    GmsTrackRow *row = data;

    g_clear_pointer(&row->threads, g_array_unref);
    g_free(row->slices);
}

GmsPicture *gms_picture_new(GmsPictureRequest request, const GmsPicture *previous)
{
    GmsPicture *picture = g_new0(GmsPicture, 1);
    const GmsPictureRequest *old = previous ? &previous->request : NULL;
    const GmsScope *scope = request.analysis->scope;

    picture->request = request;
    picture->rows = g_array_new(FALSE, TRUE, sizeof(GmsTrackRow));
    g_array_set_clear_func(picture->rows, clear_row);
    if (old && old->analysis->scope->profile == scope->profile &&
        old->analysis->scope->query.metric == scope->query.metric &&
        old->function == request.function &&
        g_strv_equal((const char *const *)old->rules, (const char *const *)request.rules))
        picture->timeline = gms_timeline_ref(previous->timeline);
    return picture;
}

void gms_picture_free(GmsPicture *picture)
{
    gms_analysis_unref(picture->request.analysis);
    g_strfreev(picture->request.rules);
    g_clear_pointer(&picture->timeline, gms_timeline_unref);
    g_clear_pointer(&picture->pixels, g_bytes_unref);
    g_array_unref(picture->rows);
    g_free(picture->memory);
    g_free(picture);
}

/* The part of the window that is selected, or else all of it. */
static GmsSpan find_focus(const GmsPictureRequest *request)
{
    const GmsQuery *query = &request->analysis->scope->query;
    GmsSpan span = {MAX(query->from, request->window.from), MIN(query->to, request->window.to)};

    return span.from < span.to ? span : request->window;
}

/* Of each track in the request. */
static double *measure_work(const GmsPictureRequest *request, const guint32 *groups)
{
    const GmsScope *scope = request->analysis->scope;
    GmsSpan focus = find_focus(request);
    GmsQuery query = {.from = focus.from, .to = focus.to, .metric = scope->query.metric};
    g_autofree GmsUsage *usages = gms_usage_of_threads(scope->profile, &query);
    double *work = g_new0(double, request->n_tracks);

    for (guint32 i = 0; i < request->n_tracks; i++) {
        const GmsThreadGroup *group = &request->analysis->tracks->groups[groups[i]];

        for (guint32 member = 0; member < group->n_threads; member++)
            work[i] += usages[group->threads[member]].work;
    }
    return work;
}

static guint32 find_largest(const double *values, guint32 first, guint32 end)
{
    guint32 largest = first;

    for (guint32 i = first; i < end; i++)
        largest = values[i] > values[largest] ? i : largest;
    return largest;
}

static void add_row(GmsPicture *picture, guint32 track, guint32 n_merged, double *y, double height)
{
    GmsTrackRow row = {picture->request.first_track + track, n_merged, .y = (int)lround(*y)};

    *y += height;
    row.height = (int)lround(*y) - row.y;
    g_array_append_val(picture->rows, row);
}

/* By track in the request: whether it gets a row with room for a name. The busiest does, the pinned
 * one, and the rank that has far more of the lit function than the others. */
static guint8 *choose_tall_tracks(const GmsPictureRequest *request, const guint32 *groups,
                                  const double *work, guint32 *n_tall)
{
    const GmsAnalysis *analysis = request->analysis;
    const GmsSpreadStats *lit =
        analysis->spread && is_by_rank(analysis) && request->function != GMS_NONE
            ? gms_spread_get_function(analysis->spread, request->function)
            : NULL;
    guint32 busiest = find_largest(work, 0, request->n_tracks);
    guint8 *is_tall = g_new0(guint8, request->n_tracks);

    for (guint32 i = 0; i < request->n_tracks; i++) {
        guint32 rank = gms_thread_rank(analysis->scope->profile,
                                       analysis->tracks->groups[groups[i]].threads[0]);

        is_tall[i] = i == busiest || request->first_track + i == request->pinned_track ||
                     (lit && lit->uneven && lit->slowest == rank);
        *n_tall += is_tall[i];
    }
    return is_tall;
}

static void add_thin_rows(GmsPicture *picture, const guint32 *groups)
{
    const GmsPictureRequest *request = &picture->request;
    guint32 count = request->n_tracks, n_tall = 0;
    g_autofree double *work = measure_work(request, groups);
    g_autofree guint8 *is_tall = choose_tall_tracks(request, groups, work, &n_tall);
    int tall = MIN(request->label_height + 3, request->tracks_height / (int)MAX(n_tall, 1));
    guint32 room = request->tracks_height - n_tall * tall, n_thin = count - n_tall;
    /* Each tall row may cut a thin one in two. */
    guint32 most_rows = MAX(room / THINNEST_ROW, n_tall + 1) - n_tall;
    guint32 per_row = n_thin * THINNEST_ROW <= room ? 1 : (n_thin + most_rows - 1) / most_rows;
    double y = 0;

    for (guint32 first = 0, end = 0; first < count; first = end) {
        end = first + 1;
        while (!is_tall[first] && end < MIN(first + per_row, count) && !is_tall[end])
            end++;
        /* A tall row has a gap above it, as it has one below. */
        y += is_tall[first];
        add_row(picture, find_largest(work, first, end), end - first, &y,
                is_tall[first] ? tall - 1 : (double)room * (end - first) / n_thin);
    }
}

static void slice_row(guint index, guint worker, gpointer data)
{
    GmsPicture *picture = data;
    const GmsPictureRequest *request = &picture->request;
    GmsTrackRow *row = &g_array_index(picture->rows, GmsTrackRow, index);

    row->slices = g_new(GmsSlice, request->width);
    row->n_samples = gms_timeline_slice(picture->timeline, gms_track_of(row->threads),
                                        request->window, row->slices, request->width);

    GmsSlice mean = gms_picture_measure(picture, row, find_focus(request));
    row->work = mean.layers[GMS_ACTIVITY_OWN_CODE] + mean.layers[GMS_ACTIVITY_LIBRARIES];
}

GmsSlice gms_picture_measure(const GmsPicture *picture, const GmsTrackRow *row, GmsSpan span)
{
    GmsSpan window = picture->request.window;
    double width = picture->request.width, per_second = width / (window.to - window.from);
    int first = (int)CLAMP(round((span.from - window.from) * per_second), 0, width - 1);
    int end = (int)CLAMP(round((span.to - window.from) * per_second), first + 1, width);
    GmsSlice mean = {0};

    for (int x = first; x < end; x++)
        for (guint layer = 0; layer < GMS_N_LAYERS; layer++)
            mean.layers[layer % GMS_N_ACTIVITIES] +=
                row->slices[x].layers[layer] / (float)(end - first);
    return mean;
}

static void find_busiest(GmsPicture *picture)
{
    guint32 count = picture->rows->len;
    g_autofree double *work = g_new0(double, count + 1);

    for (guint32 i = 0; i < count; i++)
        work[i] = g_array_index(picture->rows, GmsTrackRow, i).work;
    picture->busiest = find_largest(work, 0, count);
    if (work[picture->busiest] <= CLEARLY_BUSIER * gms_median(work, count))
        picture->busiest = GMS_NONE;
}

/* The highest level that lasts for some pixels. */
static double find_peak(const GmsPicture *picture)
{
    GmsSpan window = picture->request.window;
    int n_steps = MAX(picture->request.width / 8, 1);
    double step = (window.to - window.from) / n_steps, peak = G_MINFLOAT;

    for (guint32 i = 0; i < picture->rows->len; i++) {
        for (int at = 0; at < n_steps; at++) {
            GmsSpan span = {window.from + at * step, window.from + (at + 1) * step};
            GmsSlice mean =
                gms_picture_measure(picture, &g_array_index(picture->rows, GmsTrackRow, i), span);
            double sum = 0;

            for (guint activity = 0; activity < GMS_N_ACTIVITIES; activity++)
                sum += mean.layers[activity];
            peak = MAX(peak, sum);
        }
    }
    return peak;
}

void gms_picture_make(GmsPicture *picture)
{
    const GmsPictureRequest *request = &picture->request;
    const GmsScope *scope = request->analysis->scope;
    g_autoptr(GArray) tracks = gms_tracks_list(request->analysis);
    double y = 0, height = (double)request->tracks_height / MAX(request->n_tracks, 1);

    if (!picture->timeline)
        picture->timeline = gms_timeline_new(scope->profile, scope->query.metric, request->function,
                                             (const char *const *)request->rules);
    if (height < request->label_height && request->n_tracks > 2)
        add_thin_rows(picture, &g_array_index(tracks, guint32, request->first_track));
    else
        for (guint32 track = 0; track < request->n_tracks; track++)
            add_row(picture, track, 1, &y, height);

    for (guint32 i = 0; i < picture->rows->len; i++) {
        GmsTrackRow *row = &g_array_index(picture->rows, GmsTrackRow, i);
        guint32 group = g_array_index(tracks, guint32, row->track);

        row->threads = gms_tracks_list_threads(request->analysis, group);
        row->is_chosen = gms_tracks_is_chosen(request->analysis, group);
    }
    gms_parallel_for(picture->rows->len, slice_row, picture);
    find_busiest(picture);
    /* Rates of events have no natural limit. Threads that hardly run are magnified, though never to
     * look busy. */
    picture->full = find_peak(picture);
    if (picture->timeline->metrics.unit == GMS_UNIT_SECONDS)
        picture->full = MIN(2 * picture->full, 1);

    if (request->memory_height > 0)
        picture->memory = gms_timeline_measure_memory(picture->timeline, &scope->query,
                                                      request->window, request->width);
    for (int x = 0; picture->memory && x < request->width; x++)
        picture->peak_memory = MAX(picture->peak_memory, picture->memory[x]);
    picture->pixels = gms_picture_paint(picture);
}
