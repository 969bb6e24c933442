/* A recording. Whatever is read must refer only to what exists, and survive being written again. */
#include "formats/recording/reader.h"
#include "formats/recording/writer.h"
#include "fuzz/fuzz.h"

static void assert_optional_id(guint32 id, const GArray *records)
{
    g_assert_true(id == GMS_NONE || id < records->len);
}

static void check_references(const GmsTrace *trace)
{
    for (guint32 i = 0; i < trace->locations->len; i++)
        assert_optional_id(g_array_index(trace->locations, GmsTraceLocation, i).module,
                           trace->modules);
    for (guint32 i = 0; i < trace->stacks->len; i++) {
        const GmsTraceStack *stack = &g_array_index(trace->stacks, GmsTraceStack, i);
        g_assert_true(stack->caller == GMS_NONE || stack->caller < i);
        g_assert_cmpuint(stack->location, <, trace->locations->len);
    }
    for (guint32 i = 0; i < trace->processes->len; i++) {
        const GmsTraceProcess *process = &g_array_index(trace->processes, GmsTraceProcess, i);
        assert_optional_id(process->parent, trace->processes);
        assert_optional_id(process->executable, trace->modules);
    }
    for (guint32 i = 0; i < trace->threads->len; i++)
        g_assert_cmpuint(g_array_index(trace->threads, GmsTraceThread, i).process, <,
                         trace->processes->len);
    for (guint32 m = 0; m < trace->metrics->len; m++) {
        const GArray *samples = g_array_index(trace->metrics, GmsTraceMetric, m).samples;
        for (guint32 i = 0; i < samples->len; i++) {
            const GmsTraceSample *sample = &g_array_index(samples, GmsTraceSample, i);
            g_assert_cmpuint(sample->thread, <, trace->threads->len);
            g_assert_cmpuint(sample->stack, <, trace->stacks->len);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    g_autoptr(GmsTrace) trace = gms_recording_read(bytes, "input", NULL);

    if (!trace)
        return 0;
    check_references(trace);

    g_autoptr(GBytes) once = gms_recording_encode(trace);
    g_autoptr(GmsTrace) again = gms_recording_read(once, "output", NULL);
    g_autoptr(GBytes) twice = gms_recording_encode(again);
    g_assert_true(g_bytes_equal(once, twice));
    return 0;
}
