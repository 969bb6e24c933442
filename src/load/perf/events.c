#include "load/perf/events.h"

#include <linux/perf_event.h>

#include "program/perf/stacks.h"

typedef struct {
    GArray *samples; /* of GmsTraceSample, or NULL before the first */
    guint64 lost_in_buffers, lost_by_own_count;
} Collected;

struct _GmsPerfEvents {
    const GmsPerfHeader *header;
    GArray *collected; /* for each event */
    guint64 n_samples;
    GmsKeyTable counter_ids;
    GArray *counter_values; /* the last of each of those */
};

static void clear_collected(gpointer collected)
{
    g_clear_pointer(&((Collected *)collected)->samples, g_array_unref);
}

GmsPerfEvents *gms_perf_events_new(const GmsPerfHeader *header)
{
    GmsPerfEvents *events = g_new0(GmsPerfEvents, 1);

    events->header = header;
    events->collected = g_array_new(FALSE, TRUE, sizeof(Collected));
    g_array_set_clear_func(events->collected, clear_collected);
    events->counter_values = g_array_new(FALSE, TRUE, sizeof(guint64));
    return events;
}

void gms_perf_events_free(GmsPerfEvents *events)
{
    g_array_unref(events->collected);
    gms_key_table_clear(&events->counter_ids);
    g_array_unref(events->counter_values);
    g_free(events);
}

static Collected *get_collected(GmsPerfEvents *events, guint32 event)
{
    if (event >= events->collected->len)
        g_array_set_size(events->collected, event + 1);
    return &g_array_index(events->collected, Collected, event);
}

static gboolean is_clock(const GmsPerfEvent *event)
{
    return event->type == PERF_TYPE_SOFTWARE &&
           (event->config == PERF_COUNT_SW_CPU_CLOCK || event->config == PERF_COUNT_SW_TASK_CLOCK);
}

static gboolean reads_counters(const GmsPerfEvent *event)
{
    return (event->sample_type & PERF_SAMPLE_READ) && (event->read_format & PERF_FORMAT_ID);
}

/* Sampling at a frequency changes the period all the time, except on a clock. */
static GmsTraceUnit unit_of(const GmsPerfEvent *event)
{
    if (is_clock(event))
        return GMS_TRACE_UNIT_NANOSECONDS;
    return (event->sample_type & PERF_SAMPLE_PERIOD) || !event->has_frequency ||
                   reads_counters(event)
               ? GMS_TRACE_UNIT_EVENTS
               : GMS_TRACE_UNIT_SAMPLES;
}

static guint64 weight_of(const GmsPerfEvent *event, const GmsPerfSample *sample)
{
    if (event->sample_type & PERF_SAMPLE_PERIOD)
        return sample->period;
    if (!event->has_frequency)
        return event->period;
    return is_clock(event) ? 1000000000 / MAX(event->period, 1) : 1;
}

static void append(GmsPerfEvents *events, guint32 event, GmsTraceSample sample, guint64 weight)
{
    Collected *collected = get_collected(events, event);

    if (!collected->samples)
        collected->samples = g_array_new(FALSE, FALSE, sizeof(GmsTraceSample));
    sample.weight = weight;
    g_array_append_val(collected->samples, sample);
    events->n_samples++;
}

void gms_perf_events_add_sample(GmsPerfEvents *events, const GmsPerfRecord *record,
                                GmsTraceSample sample)
{
    const GmsPerfEvent *event = gms_perf_header_get_event(events->header, record->event);
    GmsCursor counters = record->sample.counters;

    if (!reads_counters(event)) {
        append(events, record->event, sample, weight_of(event, &record->sample));
        return;
    }
    for (guint64 id, value; gms_perf_next_counter(event, &counters, &id, &value);) {
        guint32 member = gms_perf_header_find_event(events->header, id);
        guint32 counter =
            gms_key_table_add(&events->counter_ids, id, event->is_inherited ? sample.thread : 0, 0);
        g_array_set_size(events->counter_values, events->counter_ids.count);

        guint64 *last = &g_array_index(events->counter_values, guint64, counter);
        if (member != GMS_NONE && value > *last)
            append(events, member, sample, value - *last);
        *last = value;
    }
}

void gms_perf_events_add_loss(GmsPerfEvents *events, const GmsPerfRecord *record)
{
    Collected *collected = get_collected(events, record->event);

    if (record->kind == GMS_PERF_LOST)
        collected->lost_in_buffers += record->lost;
    else
        collected->lost_by_own_count += record->lost;
}

guint64 gms_perf_events_count_samples(const GmsPerfEvents *events)
{
    return events->n_samples;
}

/* A processor with two kinds of core has an event for each, as in "cpu_atom/cycles/P". */
static const char *skip_kind_of_core(const char *name)
{
    return g_str_has_prefix(name, "cpu_core/") || g_str_has_prefix(name, "cpu_atom/")
               ? strchr(name, '/') + 1
               : name;
}

/* "cycles" for "cycles:uP" and "cycles/freq=99/u", but "sched:sched_switch" stays whole. */
static char *shorten_name(const GmsPerfEvent *event)
{
    if (is_clock(event))
        return g_strdup("cpu");

    const char *start = skip_kind_of_core(event->name);
    char *name =
        g_strndup(start, start != event->name || event->type < PERF_TYPE_MAX ? strcspn(start, "/")
                                                                             : strlen(start));
    char *colon = strrchr(name, ':');
    if (colon && colon[1 + strspn(colon + 1, "ukhIGHpPSDWebR")] == '\0')
        *colon = '\0';
    /* A raw event is "cpu/event=0x3c/", and "cpu" is the name of CPU time. */
    if (!*name || g_str_equal(name, "cpu")) {
        g_free(name);
        return g_strdup(event->name);
    }
    return name;
}

static GmsTraceScope scope_of(const GmsPerfEvent *event)
{
    return event->excludes_kernel ? GMS_TRACE_SCOPE_USER
           : event->excludes_user ? GMS_TRACE_SCOPE_KERNEL
                                  : GMS_TRACE_SCOPE_ALL;
}

/* names has those of the metrics so far. Takes samples. */
static guint32 add_metric(GmsTrace *trace, const GmsPerfEvent *event, GArray *samples,
                          GHashTable *names)
{
    char *name = shorten_name(event);

    for (guint attempt = 1; g_hash_table_contains(names, name); attempt++) {
        g_free(name);
        name = attempt == 1 ? g_strdup(event->name)
                            : g_strdup_printf("%s-%u", event->name, trace->metrics->len + attempt);
    }
    g_hash_table_add(names, name);

    guint32 index = gms_trace_add_metric(trace, name, unit_of(event));
    GmsTraceMetric *metric = &g_array_index(trace->metrics, GmsTraceMetric, index);
    metric->has_stacks = gms_perf_event_has_stacks(event);
    metric->scope = scope_of(event);
    g_array_unref(metric->samples);
    metric->samples = samples;
    return index;
}

/* Since version 6.1, perf writes each loss in both ways. */
static gboolean own_counts_hold_all_losses(const GmsPerfEvents *events)
{
    guint64 in_buffers = 0, by_own_count = 0;

    for (guint i = 0; i < events->collected->len; i++) {
        in_buffers += g_array_index(events->collected, Collected, i).lost_in_buffers;
        by_own_count += g_array_index(events->collected, Collected, i).lost_by_own_count;
    }
    return by_own_count >= in_buffers;
}

void gms_perf_events_finish(GmsPerfEvents *events, GmsTrace *trace)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) across_cores = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean use_own_counts = own_counts_hold_all_losses(events);
    guint64 lost_of_no_metric = 0;

    for (guint i = 0; i < events->collected->len; i++) {
        const GmsPerfEvent *event = gms_perf_header_get_event(events->header, i);
        Collected *collected = get_collected(events, i);
        guint64 lost = use_own_counts ? collected->lost_by_own_count : collected->lost_in_buffers;
        const char *shared = skip_kind_of_core(event->name);
        gpointer index;

        if (!collected->samples) {
            lost_of_no_metric += lost;
            continue;
        }
        if (shared != event->name &&
            g_hash_table_lookup_extended(across_cores, shared, NULL, &index)) {
            g_array_append_vals(
                g_array_index(trace->metrics, GmsTraceMetric, GPOINTER_TO_UINT(index)).samples,
                collected->samples->data, collected->samples->len);
        } else {
            index = GUINT_TO_POINTER(
                add_metric(trace, event, g_steal_pointer(&collected->samples), names));
            if (shared != event->name)
                g_hash_table_insert(across_cores, (gpointer)shared, index);
        }
        g_array_index(trace->metrics, GmsTraceMetric, GPOINTER_TO_UINT(index)).lost += lost;
    }
    if (trace->metrics->len > 0)
        g_array_index(trace->metrics, GmsTraceMetric, 0).lost += lost_of_no_metric;
}
