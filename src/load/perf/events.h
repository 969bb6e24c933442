#pragma once

#include "formats/perf/records.h"
#include "formats/trace.h"

/* Weighs the samples of a perf.data file, and makes a trace's metrics of its events. */
typedef struct _GmsPerfEvents GmsPerfEvents;

GmsPerfEvents *gms_perf_events_new(const GmsPerfHeader *header);
void gms_perf_events_free(GmsPerfEvents *events);

/* sample lacks only its weight. A record that reads a group of counters is a sample of each. */
void gms_perf_events_add_sample(GmsPerfEvents *events, const GmsPerfRecord *record,
                                GmsTraceSample sample);
void gms_perf_events_add_loss(GmsPerfEvents *events, const GmsPerfRecord *record);
guint64 gms_perf_events_count_samples(const GmsPerfEvents *events);

/* Moves the samples into the trace. Only events that have some become metrics. */
void gms_perf_events_finish(GmsPerfEvents *events, GmsTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsPerfEvents, gms_perf_events_free)
