#pragma once

#include "model/span.h"
#include "model/threads/usage.h"

/* What threads did over time. A sample stands for the time since the thread's sample before it.
 * Where sleeping was recorded too, all the rest of that time counts, so a thread that was ready but
 * had no core shows as the code that was held up. Otherwise only the sample's cost does. */

/* What the samples of a profile with threads and times stand for. Immutable. */
typedef struct {
    GmsProfile *profile;
    GmsUsageMetrics metrics;
    guint lit_layer;  /* the first that some stack has, or GMS_NONE */
    guint32 function; /* the one that is lit, or GMS_NONE */
    guint activities; /* a bit for each GmsActivity that some stack has */

    /* Private. */
    guint8 *layers;        /* by recorded stack */
    guint32 *first_series; /* two for each thread: of running, and of sleeping */
    guint8 *is_helper;     /* by thread */
} GmsTimeline;

/* Each activity is two layers: where the function is not on the stack, and where it is. */
#define GMS_N_LAYERS (2 * GMS_N_ACTIVITIES)
#define GMS_LIT(activity) ((activity) + GMS_N_ACTIVITIES)

/* A part of the time. Its layers are shares of it that add up to 1 at most; for a metric that is no
 * time, they are events per second. */
typedef struct {
    float layers[GMS_N_LAYERS];
} GmsSlice;

/* rules are as in own-code.h. */
GmsTimeline *gms_timeline_new(GmsProfile *profile, guint32 metric, guint32 function,
                              const char *const *rules);
GmsTimeline *gms_timeline_ref(GmsTimeline *timeline);
void gms_timeline_unref(GmsTimeline *timeline);

/* Some threads that share a track. */
typedef struct {
    guint32 n_threads;
    const guint32 *threads;
} GmsTrack;

/* Cuts span into equal slices, and gives each the mean of the track's threads. Those that hardly
 * ever run, as MPI's helpers, count only in a track that has no others. Returns how many samples a
 * thread has there, on average. */
double gms_timeline_slice(const GmsTimeline *timeline, GmsTrack track, GmsSpan span,
                          GmsSlice *slices, guint32 count);
/* The function with the most self time of a track during span, or GMS_NONE. Time in a library goes
 * to the own function that called it. */
guint32 gms_timeline_find_function(const GmsTimeline *timeline, GmsTrack track, GmsSpan span);
/* The resident bytes of the query's processes together, in the middle of each of count slices. */
double *gms_timeline_measure_memory(const GmsTimeline *timeline, const GmsQuery *query,
                                    GmsSpan span, guint32 count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsTimeline, gms_timeline_unref)
