#include "load/samples/processes.h"

#include <math.h>

static guint32 find_metric(const GmsProfile *profile, const char *name, GmsUnit unit)
{
    for (guint32 m = 0; m < profile->n_metrics; m++)
        if (g_strcmp0(profile->metrics[m].name, name) == 0 && profile->metrics[m].unit == unit)
            return m;
    return GMS_NONE;
}

/* Returns its bit in GmsSeries.metrics, or 0 past the limit. */
static guint64 add_metric(GmsProfile *profile, const char *name, GmsUnit unit)
{
    const char *shown = gms_profile_keep_text(profile, name);
    guint32 index = find_metric(profile, shown, unit);

    if (index == GMS_NONE && profile->n_metrics < GMS_MAX_METRICS) {
        index = profile->n_metrics++;
        profile->metrics[index] = (GmsMetric){shown, unit};
    }
    return index != GMS_NONE ? G_GUINT64_CONSTANT(1) << index : 0;
}

/* Returns the bit of each of the trace's metrics. */
static guint64 *add_metrics(GmsProfile *profile, const GmsTrace *trace)
{
    static const GmsUnit units[] = {[GMS_TRACE_UNIT_NANOSECONDS] = GMS_UNIT_SECONDS,
                                    [GMS_TRACE_UNIT_EVENTS] = GMS_UNIT_EVENTS,
                                    [GMS_TRACE_UNIT_SAMPLES] = GMS_UNIT_SAMPLES};
    guint64 *bits = g_new0(guint64, trace->metrics->len + 1);

    for (guint32 m = 0; m < trace->metrics->len; m++) {
        const GmsTraceMetric *metric = &g_array_index(trace->metrics, GmsTraceMetric, m);

        bits[m] = add_metric(profile, metric->name, units[metric->unit]);
        if (metric->has_stacks)
            profile->capabilities |= GMS_HAS_STACKS;
    }
    return bits;
}

static void add_wall_time(GmsProfile *profile)
{
    guint32 cpu = find_metric(profile, "cpu", GMS_UNIT_SECONDS);
    guint32 wait = find_metric(profile, "wait", GMS_UNIT_SECONDS);

    if (cpu == GMS_NONE || wait == GMS_NONE)
        return;

    guint64 wall = add_metric(profile, "wall", GMS_UNIT_SECONDS);
    for (guint i = 0; i < profile->samples->series->len; i++) {
        GmsSeries *series = &g_array_index(profile->samples->series, GmsSeries, i);

        if ((series->metrics >> cpu | series->metrics >> wait) & 1)
            series->metrics |= wall;
    }
}

static double if_known(gint64 value, double unit)
{
    return value >= 0 ? (double)value * unit : NAN;
}

static void add_process(GmsProfile *profile, const GmsTraceProcess *recorded, guint32 rank,
                        gint64 start)
{
    GmsProcess *process = &profile->processes[profile->n_processes++];

    *process = (GmsProcess){
        .name = gms_profile_keep_text(profile, recorded->name ? recorded->name : ""),
        .pid = recorded->pid,
        .rank = rank,
        .start = if_known(recorded->start, 1e-9) + (double)start * 1e-9,
        .end = if_known(recorded->end, 1e-9) + (double)start * 1e-9,
        .user_seconds = if_known(recorded->user_nanoseconds, 1e-9),
        .system_seconds = if_known(recorded->system_nanoseconds, 1e-9),
        .peak_bytes = if_known(recorded->peak_bytes, 1),
        .minor_faults = if_known(recorded->minor_faults, 1),
        .major_faults = if_known(recorded->major_faults, 1),
        .n_resident_sizes = recorded->resident_sizes->len,
        .resident_sizes = g_new(GmsResidentSize, recorded->resident_sizes->len),
    };
    for (guint32 i = 0; i < process->n_resident_sizes; i++) {
        GmsTraceResidentSize size =
            g_array_index(recorded->resident_sizes, GmsTraceResidentSize, i);
        process->resident_sizes[i] =
            (GmsResidentSize){MIN(size.time, G_MAXINT64 - start) + start, size.bytes};
    }
    profile->duration = fmax(profile->duration, process->end);
}

static void add_threads(GmsProfile *profile, const GmsTrace *trace, guint32 rank, gint64 start)
{
    guint32 first_process = profile->n_processes;

    for (guint32 p = 0; p < trace->processes->len; p++)
        add_process(profile, &g_array_index(trace->processes, GmsTraceProcess, p), rank, start);
    for (guint32 t = 0; t < trace->threads->len; t++) {
        const GmsTraceThread *thread = &g_array_index(trace->threads, GmsTraceThread, t);
        guint32 process = first_process + thread->process;

        profile->threads[profile->n_threads++] =
            (GmsThread){thread->name ? gms_profile_keep_text(profile, thread->name)
                                     : profile->processes[process].name,
                        thread->tid, process};
    }
}

static void add_part(GmsProfile *profile, GmsTracePart *part, guint32 rank, gint64 start)
{
    g_autofree guint64 *bits = add_metrics(profile, part->trace);
    gsize count = 0;
    g_autofree GmsSeries *all = g_array_steal(part->series, &count);
    gboolean has_threads = gms_profile_has(profile, GMS_HAS_THREADS);

    for (GmsSeries *series = all; series < all + count; series++) {
        series->rank = rank;
        series->thread = has_threads ? profile->n_threads + series->thread : GMS_NONE;
        series->metrics = bits[series->metrics];
        series->start = start;
        /* The last sample lies before the end, so that a span up to there has it. */
        profile->duration =
            fmax(profile->duration,
                 ((double)series->times[series->length - 1] + (double)start + 1) * 1e-9);
    }
    g_array_append_vals(profile->samples->series, all, count);
    if (has_threads)
        add_threads(profile, part->trace, rank, start);
}

/* The ranks of a job share a clock. Runs that only were opened together each start at 0. */
static gboolean shares_clock(const GmsTrace *trace)
{
    return trace->rank >= 0 && trace->start_time > 0;
}

void gms_load_trace_processes(GmsProfile *profile, GmsTracePart *parts)
{
    gsize n_processes = 0, n_threads = 0;
    gint64 first_start = G_MAXINT64;

    profile->capabilities |= GMS_HAS_TIMES;
    for (guint32 rank = 0; rank < profile->n_ranks; rank++) {
        const GmsTrace *trace = parts[rank].trace;

        n_processes += trace->processes->len;
        n_threads += trace->threads->len;
        if (trace->threads->len > 0 && g_array_index(trace->threads, GmsTraceThread, 0).tid >= 0)
            profile->capabilities |= GMS_HAS_THREADS;
        if (!trace->has_times)
            profile->capabilities &= ~GMS_HAS_TIMES;
        if (shares_clock(trace))
            first_start = MIN(first_start, trace->start_time);
    }
    profile->processes = g_new0(GmsProcess, n_processes + 1);
    profile->threads = g_new0(GmsThread, n_threads + 1);
    profile->metrics = g_new0(GmsMetric, GMS_MAX_METRICS);
    for (guint32 rank = 0; rank < profile->n_ranks; rank++) {
        const GmsTrace *trace = parts[rank].trace;
        add_part(profile, &parts[rank], rank,
                 shares_clock(trace) ? trace->start_time - first_start : 0);
    }
    if (profile->n_metrics == 0)
        add_metric(profile, "cpu", GMS_UNIT_SECONDS);
    add_wall_time(profile);
    if (!gms_profile_has(profile, GMS_HAS_TIMES))
        profile->duration = 0;
}

guint32 gms_trace_parts_find_executable(const GmsTracePart *parts, guint count, guint32 n_modules)
{
    g_autofree double *costs = g_new0(double, n_modules + 1);
    guint32 best = GMS_NONE;

    for (const GmsTracePart *part = parts; part < parts + count; part++) {
        const GmsTraceProcess *processes =
            (const GmsTraceProcess *)(void *)part->trace->processes->data;

        if (best == GMS_NONE && part->trace->processes->len > 0)
            best = processes[0].executable;
        for (guint i = 0; i < part->series->len; i++) {
            const GmsSeries *series = &g_array_index(part->series, GmsSeries, i);
            guint32 process =
                g_array_index(part->trace->threads, GmsTraceThread, series->thread).process;
            guint32 module = processes[process].executable;

            if (module == GMS_NONE || series->metrics != 0)
                continue;
            costs[module] += gms_series_cost(series, 0, series->length);
            if (best == GMS_NONE || costs[module] > costs[best])
                best = module;
        }
    }
    return best;
}
