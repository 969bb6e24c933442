#include "support/recordings.h"

#include <math.h>

#include "formats/recording/names.h"
#include "formats/recording/writer.h"
#include "support/support.h"

#define PERIOD G_GINT64_CONSTANT(10000000)

GmsTrace *gms_test_trace_new(gint64 rank, const char *threads)
{
    GmsTrace *trace = gms_trace_new();
    g_auto(GStrv) names = g_strsplit(threads, " ", -1);

    trace->has_times = TRUE;
    trace->rank = rank;
    gms_trace_add_metric(trace, "cpu", GMS_TRACE_UNIT_NANOSECONDS);
    gms_trace_add_metric(trace, "wait", GMS_TRACE_UNIT_NANOSECONDS);
    for (guint m = 0; m < trace->metrics->len; m++)
        g_array_index(trace->metrics, GmsTraceMetric, m).has_stacks = TRUE;

    gms_trace_add_process(trace, 100);
    GmsTraceProcess *process = &g_array_index(trace->processes, GmsTraceProcess, 0);
    process->name = g_strdup("app");
    process->executable = gms_trace_intern_module(trace, GMS_TRACE_MODULE_NAMED, "app", NULL);
    for (guint t = 0; names[t]; t++) {
        gms_trace_add_thread(trace, 0, 100 + t);
        g_array_index(trace->threads, GmsTraceThread, t).name = g_strdup(names[t]);
    }
    return trace;
}

static guint32 intern_frames(GmsTrace *trace, const char *frames)
{
    g_auto(GStrv) all = g_strsplit(frames, ";", -1);
    guint32 stack = GMS_NONE;

    for (char **frame = all; *frame; frame++) {
        g_auto(GStrv) parts = g_strsplit(*frame, ":", 2);
        g_autofree char *path = parts[1] ? g_strconcat("/usr/lib/", parts[0], NULL) : NULL;
        guint32 module =
            gms_trace_intern_module(trace, GMS_TRACE_MODULE_NAMED, path ? path : "app", NULL);

        stack = gms_trace_intern_stack(
            trace, stack, gms_trace_intern_named_location(trace, module, parts[path != NULL]));
    }
    return stack;
}

void gms_test_trace_add(GmsTrace *trace, guint metric, guint thread, double from, guint count,
                        const char *frames)
{
    GmsTraceSample sample = {llround(from * 1e9), PERIOD, thread, intern_frames(trace, frames)};

    for (guint i = 0; i < count; i++, sample.time += PERIOD)
        g_array_append_val(g_array_index(trace->metrics, GmsTraceMetric, metric).samples, sample);
}

void gms_test_trace_write(GmsTrace *trace, const char *folder)
{
    g_autoptr(GBytes) bytes = gms_recording_encode(trace);
    g_autofree char *stem = gms_recording_get_stem(trace->rank);
    g_autofree char *name = g_strconcat(stem, GMS_RECORDING_SUFFIX, NULL);

    g_free(gms_test_write(folder, name, g_bytes_get_data(bytes, NULL),
                          (gssize)g_bytes_get_size(bytes)));
    gms_trace_free(trace);
}
