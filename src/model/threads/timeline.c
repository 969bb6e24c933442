#include "model/threads/timeline.h"

#include <math.h>

#include "model/own/my-code.h"
#include "model/own/own-code.h"
#include "model/samples/sample-source.h"

/* A thread that runs less than this part of what its process's busiest does is a helper. */
#define HELPER_SHARE 0.02
/* A thread's samples of one metric are in a series of work and one of waiting for other ranks. */
#define MOST_SERIES 2

/* A place in one of a thread's series. */
typedef struct {
    const GmsSeries *series;
    guint32 at, end;
} Cursor;

/* The samples of one thread and metric, by time. */
typedef struct {
    Cursor cursors[MOST_SERIES];
    guint count;
} Walk;

typedef struct {
    double time, cost;
    guint32 stack; /* as recorded */
} Sample;

/* Slices that are being added to. */
typedef struct {
    GmsSlice *slices;
    guint32 count;
    double from, per_second;
} Target;

static void find_layers(GmsTimeline *timeline, const char *const *rules)
{
    const GmsProfile *whole = gms_profile_get_whole(timeline->profile);
    const GmsSampleData *shown = timeline->profile->samples, *data = whole->samples;
    const GmsFrames *frames = gms_profile_get_location_frames(whole, NULL);
    g_autoptr(GmsOwnCode) own = gms_own_code_new(whole, rules);
    g_autofree guint8 *is_own = g_new0(guint8, whole->n_locations + 1);
    g_autofree guint8 *is_lit = g_new0(guint8, shown->n_stacks + 1);

    for (guint32 l = 0; l < whole->n_locations; l++)
        is_own[l] = gms_own_code_has_place(own, whole->locations[l].function,
                                           frames->frames[frames->first[l]].place);
    for (guint32 s = 0; s < shown->n_stacks; s++)
        is_lit[s] = shown->stacks[s].function == timeline->function ||
                    (shown->stacks[s].caller != GMS_NONE && is_lit[shown->stacks[s].caller]);

    timeline->layers = g_new0(guint8, data->n_recorded + 1);
    for (guint32 r = 0; r < data->n_recorded; r++) {
        GmsActivity activity = gms_activity_of_flags(data->stack_flags[r]);
        guint32 s = shown->stack_of_recorded[r];

        if (activity == GMS_ACTIVITY_OWN_CODE &&
            !is_own[data->stacks[data->stack_of_recorded[r]].location])
            activity = GMS_ACTIVITY_LIBRARIES;
        timeline->activities |= 1U << activity;
        timeline->layers[r] = s != GMS_NONE && is_lit[s] ? GMS_LIT(activity) : activity;
        if (timeline->layers[r] != activity)
            timeline->lit_layer = MIN(timeline->lit_layer, timeline->layers[r]);
    }
    if (timeline->metrics.sleeping)
        timeline->activities |= 1U << GMS_ACTIVITY_WAITING;
}

/* A rank's series are by metric and then by thread, so a thread's are no neighbours. */
static void index_series(GmsTimeline *timeline)
{
    const GmsProfile *profile = timeline->profile;
    const GArray *all = profile->samples->series;
    g_autofree double *costs = g_new0(double, profile->n_threads + 1);
    g_autofree double *busiest = g_new0(double, profile->n_processes + 1);

    timeline->first_series = gms_ids_new(2 * profile->n_threads);
    for (guint32 i = all->len; i-- > 0;) {
        const GmsSeries *series = &g_array_index(all, GmsSeries, i);
        guint32 process = profile->threads[series->thread].process;

        if (series->kind == GMS_SERIES_UNSAMPLED)
            continue;
        if (series->metrics & timeline->metrics.sleeping)
            timeline->first_series[2 * series->thread + 1] = i;
        if (series->metrics & timeline->metrics.running) {
            timeline->first_series[(gsize)2 * series->thread] = i;
            costs[series->thread] += gms_series_cost(series, 0, series->length);
            busiest[process] = MAX(busiest[process], costs[series->thread]);
        }
    }
    timeline->is_helper = g_new0(guint8, profile->n_threads + 1);
    for (guint32 t = 0; t < profile->n_threads; t++)
        timeline->is_helper[t] = costs[t] < HELPER_SHARE * busiest[profile->threads[t].process];
}

GmsTimeline *gms_timeline_new(GmsProfile *profile, guint32 metric, guint32 function,
                              const char *const *rules)
{
    g_return_val_if_fail(gms_profile_has(profile, GMS_HAS_THREADS | GMS_HAS_TIMES), NULL);

    GmsTimeline *timeline = g_atomic_rc_box_new0(GmsTimeline);
    timeline->profile = gms_profile_ref(profile);
    timeline->metrics = gms_usage_metrics(profile, metric);
    timeline->function = function;
    timeline->lit_layer = GMS_NONE;
    find_layers(timeline, rules);
    index_series(timeline);
    return timeline;
}

GmsTimeline *gms_timeline_ref(GmsTimeline *timeline)
{
    return g_atomic_rc_box_acquire(timeline);
}

static void clear_timeline(gpointer data)
{
    GmsTimeline *timeline = data;

    gms_profile_unref(timeline->profile);
    g_free(timeline->layers);
    g_free(timeline->first_series);
    g_free(timeline->is_helper);
}

void gms_timeline_unref(GmsTimeline *timeline)
{
    g_atomic_rc_box_release_full(timeline, clear_timeline);
}

/* It takes in one sample on either side of span, since their times may reach into it. */
static Walk begin_walk(const GmsTimeline *timeline, guint32 thread, gboolean sleeping, GmsSpan span)
{
    const GArray *all = timeline->profile->samples->series;
    guint32 first = timeline->first_series[2 * thread + (sleeping != FALSE)];
    Walk walk = {0};

    for (guint32 i = first; i < all->len && walk.count < MOST_SERIES; i++) {
        const GmsSeries *series = &g_array_index(all, GmsSeries, i);
        GmsSeriesRange range = gms_series_find_span(series, span.from, span.to);

        if (series->thread != thread || series->kind == GMS_SERIES_UNSAMPLED ||
            series->metrics != g_array_index(all, GmsSeries, first).metrics)
            break;
        walk.cursors[walk.count++] =
            (Cursor){series, range.first - (range.first > 0), MIN(range.end + 1, series->length)};
    }
    return walk;
}

static inline gboolean step(Walk *walk, Sample *sample)
{
    Cursor *next = NULL;

    for (Cursor *cursor = walk->cursors; cursor < walk->cursors + walk->count; cursor++)
        if (cursor->at < cursor->end &&
            (!next || cursor->series->times[cursor->at] < next->series->times[next->at]))
            next = cursor;
    if (!next)
        return FALSE;

    const GmsSeries *series = next->series;
    guint32 at = next->at++;
    *sample = (Sample){((double)series->start + (double)series->times[at]) * 1e-9,
                       gms_series_cost(series, at, at + 1), series->stacks[at]};
    return TRUE;
}

/* Adds level to the slices from one time to another, and a part of it to those that it cuts. */
static inline void cover(const Target *target, double from, double to, guint layer, double level)
{
    double left = MAX((from - target->from) * target->per_second, 0);
    double right = MIN((to - target->from) * target->per_second, target->count);

    while (left < right) {
        guint32 slice = (guint32)left;
        double end = MIN(slice + 1.0, right);

        target->slices[slice].layers[layer] += (float)((end - left) * level);
        left = end;
    }
}

static gboolean is_work(guint layer)
{
    return layer % GMS_N_ACTIVITIES <= GMS_ACTIVITY_LIBRARIES;
}

/* These two return the number of samples. */

static guint32 cover_sleeping(const GmsTimeline *timeline, Walk walk, const Target *target)
{
    double last = 0;
    guint32 count = 0;

    for (Sample sample; step(&walk, &sample); count++) {
        guint layer = timeline->layers[sample.stack];

        if (is_work(layer))
            layer += GMS_ACTIVITY_WAITING - layer % GMS_N_ACTIVITIES;
        cover(target, MAX(last, sample.time - sample.cost), sample.time, layer, 1);
        last = sample.time;
    }
    return count;
}

static guint32 cover_running(const GmsTimeline *timeline, Walk walk, const Target *target)
{
    gboolean is_time = timeline->metrics.unit == GMS_UNIT_SECONDS;
    double last = NAN, work_gap = 0;
    guint last_layer = GMS_ACTIVITY_OWN_CODE;
    guint32 count = 0;

    for (Sample sample; step(&walk, &sample); count++) {
        guint layer = timeline->layers[sample.stack];
        double first_gap = is_time ? sample.cost : 1 / target->per_second;
        double gap = isnan(last) ? first_gap : MAX(sample.time - last, 1e-9);

        if (timeline->metrics.sleeping && is_work(layer) && !is_work(last_layer)) {
            /* A thread that spins gives its core away, so a long gap was spent there. */
            gap = MIN(gap, MAX(work_gap, sample.cost));
            cover(target, last, sample.time - gap, last_layer, 1);
        } else if (is_work(layer)) {
            work_gap = gap;
        }
        cover(target, sample.time - gap, sample.time, layer,
              timeline->metrics.sleeping ? 1 : sample.cost / gap);
        last = sample.time;
        last_layer = layer;
    }
    return count;
}

static float add_layers(const GmsSlice *slice)
{
    float sum = 0;

    for (guint layer = 0; layer < GMS_N_LAYERS; layer++)
        sum += slice->layers[layer];
    return sum;
}

/* Running has the part of each slice that sleeping leaves. */
static void add_thread(GmsSlice *sums, const GmsSlice *running, const GmsSlice *sleeping,
                       guint32 count, float weight)
{
    for (guint32 i = 0; i < count; i++) {
        float awake = MAX(1 - add_layers(&sleeping[i]), 0);

        for (guint layer = 0; layer < GMS_N_LAYERS; layer++)
            sums[i].layers[layer] +=
                weight * (running[i].layers[layer] * awake + sleeping[i].layers[layer]);
    }
}

static guint32 count_workers(const GmsTimeline *timeline, GmsTrack track)
{
    guint32 count = 0;

    for (guint32 i = 0; i < track.n_threads; i++)
        count += !timeline->is_helper[track.threads[i]];
    return count;
}

double gms_timeline_slice(const GmsTimeline *timeline, GmsTrack track, GmsSpan span,
                          GmsSlice *slices, guint32 count)
{
    g_autofree GmsSlice *scratch = g_new(GmsSlice, 2 * (gsize)count);
    Target running = {scratch, count, span.from, count / (span.to - span.from)};
    Target sleeping = {scratch + count, count, span.from, running.per_second};
    guint32 n_workers = count_workers(timeline, track);
    float weight = 1.0F / (float)MAX(n_workers > 0 ? n_workers : track.n_threads, 1);
    double n_samples = 0;

    memset(slices, 0, count * sizeof *slices);
    for (guint32 i = 0; i < track.n_threads; i++) {
        guint32 thread = track.threads[i];

        if (n_workers > 0 && timeline->is_helper[thread])
            continue;
        memset(scratch, 0, 2 * (gsize)count * sizeof *scratch);
        n_samples += cover_running(timeline, begin_walk(timeline, thread, FALSE, span), &running);
        n_samples += cover_sleeping(timeline, begin_walk(timeline, thread, TRUE, span), &sleeping);
        add_thread(slices, running.slices, sleeping.slices, count, weight);
    }
    return n_samples * weight;
}

/* The innermost own function of a stack, or else its innermost. */
static guint32 find_own_function(const GmsProfile *profile, GmsOwnCode *own, guint32 stack)
{
    const GmsSampledStack *stacks = profile->samples->stacks;

    for (guint32 s = stack; s != GMS_NONE; s = stacks[s].caller)
        if (gms_profile_function_kind(profile, stacks[s].function) == GMS_FUNCTION_CODE &&
            gms_own_code_has_function(own, stacks[s].function))
            return stacks[s].function;
    return stacks[stack].function;
}

static void add_stack_costs(Walk walk, GmsSpan span, GmsKeyTable *stacks, GArray *costs,
                            gboolean sleeping)
{
    double last = NAN;

    for (Sample sample; step(&walk, &sample); last = sample.time) {
        double from = sleeping || isnan(last) ? sample.time - sample.cost : last;
        double cost = MIN(MIN(sample.time, span.to) - MAX(from, span.from), sample.cost);
        guint32 id = gms_key_table_add(stacks, sample.stack, 0, 0);

        g_array_set_size(costs, stacks->count);
        g_array_index(costs, double, id) += MAX(cost, 0);
    }
}

guint32 gms_timeline_find_function(const GmsTimeline *timeline, GmsTrack track, GmsSpan span)
{
    const GmsProfile *profile = timeline->profile;
    g_autoptr(GmsOwnCode) own = gms_own_code_new(profile, gms_my_code_get_rules(profile));
    g_autoptr(GArray) costs = g_array_new(FALSE, TRUE, sizeof(double));
    g_auto(GmsKeyTable) stacks = {0};
    g_auto(GmsKeyTable) functions = {0};
    gboolean has_workers = count_workers(timeline, track) > 0;
    guint32 best = GMS_NONE;

    for (guint32 i = 0; i < 2 * track.n_threads; i++)
        if (!has_workers || !timeline->is_helper[track.threads[i / 2]])
            add_stack_costs(begin_walk(timeline, track.threads[i / 2], i % 2 == 1, span), span,
                            &stacks, costs, i % 2 == 1);

    g_autofree double *sums = g_new0(double, stacks.count + 1);
    for (guint32 i = 0; i < stacks.count; i++) {
        guint32 stack = profile->samples->stack_of_recorded[stacks.keys[i].first];
        guint32 id = gms_key_table_add(&functions, find_own_function(profile, own, stack), 0, 0);

        sums[id] += g_array_index(costs, double, i);
        if (sums[id] > (best != GMS_NONE ? sums[best] : 0))
            best = id;
    }
    return best != GMS_NONE ? functions.keys[best].first : GMS_NONE;
}

static void add_resident_sizes(const GmsProcess *process, GmsSpan span, double *bytes,
                               guint32 count)
{
    const GmsResidentSize *size = process->resident_sizes;
    const GmsResidentSize *last = size + process->n_resident_sizes - 1;

    for (guint32 i = 0; i < count; i++) {
        double time = (span.from + (i + 0.5) * (span.to - span.from) / count) * 1e9;

        while (size < last && (double)size[1].time <= time)
            size++;
        if (time < (double)size->time || time > process->end * 1e9)
            continue;
        bytes[i] += (double)size->bytes;
        if (size < last)
            bytes[i] += ((double)size[1].bytes - (double)size->bytes) *
                        (time - (double)size->time) / (double)(size[1].time - size->time);
    }
}

double *gms_timeline_measure_memory(const GmsTimeline *timeline, const GmsQuery *query,
                                    GmsSpan span, guint32 count)
{
    const GmsProfile *profile = timeline->profile;
    g_autofree guint8 *is_chosen = g_new0(guint8, profile->n_processes + 1);
    double *bytes = g_new0(double, count + 1);

    for (guint32 t = 0; t < profile->n_threads; t++)
        is_chosen[profile->threads[t].process] |= gms_thread_is_chosen(profile, query, t);
    for (guint32 p = 0; p < profile->n_processes; p++)
        if (is_chosen[p] && profile->processes[p].n_resident_sizes > 0)
            add_resident_sizes(&profile->processes[p], span, bytes, count);
    return bytes;
}
