#include "support/traces.h"

#include "base/text.h"

static char *describe_location(const GmsTrace *trace, guint32 id)
{
    const GmsTraceLocation *location = &g_array_index(trace->locations, GmsTraceLocation, id);

    if (location->name)
        return g_strdup(location->name);
    if (location->module == GMS_NONE)
        return g_strdup(location->mark == GMS_TRACE_MARK_CUT_SHORT  ? "[cut short]"
                        : location->mark == GMS_TRACE_MARK_UNMAPPED ? "[unmapped]"
                                                                    : "[other mark]");
    const char *path = g_array_index(trace->modules, GmsTraceModule, location->module).path;
    return g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", gms_path_tail(path), location->offset);
}

char *gms_test_describe_stack(const GmsTrace *trace, guint32 stack)
{
    GString *text = g_string_new(NULL);

    while (stack != GMS_NONE) {
        const GmsTraceStack *frame = &g_array_index(trace->stacks, GmsTraceStack, stack);
        g_autofree char *name = describe_location(trace, frame->location);
        g_string_prepend(text, name);
        if (frame->caller != GMS_NONE)
            g_string_prepend_c(text, ';');
        stack = frame->caller;
    }
    return g_string_free(text, FALSE);
}

char *gms_test_describe_samples(const GmsTrace *trace, guint metric)
{
    const GArray *samples = g_array_index(trace->metrics, GmsTraceMetric, metric).samples;
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < samples->len; i++) {
        const GmsTraceSample *sample = &g_array_index(samples, GmsTraceSample, i);
        g_autofree char *stack = gms_test_describe_stack(trace, sample->stack);
        g_string_append_printf(text, "%s %" G_GUINT64_FORMAT "\n", stack, sample->weight);
    }
    return g_string_free(text, FALSE);
}

static void assert_optional_id(guint32 id, const GArray *records)
{
    g_assert_true(id == GMS_NONE || id < records->len);
}

void gms_test_check_trace(const GmsTrace *trace)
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
