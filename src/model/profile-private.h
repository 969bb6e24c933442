#pragma once

#include <pthread.h>

#include "formats/gmon.h"
#include "model/profile.h"

/* The shape of a histogram that some run has, at the addresses of its module's file. */
typedef struct {
    GmsBinning binning;
    double rate;
    guint32 module;
} GmsHistogramShape;

/* How often each of some call sites was taken. A GAtomicRcBox, as is sites. */
struct _GmsCallCounts {
    guint32 length;
    guint32 *sites; /* shared between runs that took the same sites; a site may repeat */
    guint32 *low;
    guint32 *high; /* the counts' upper halves, or NULL if all are zero */
};

struct _GmsProfilePrivate {
    GArray *shapes; /* of GmsHistogramShape, which GmsBin.histogram indexes */
    GStringChunk *strings;
    pthread_mutex_t spot_lock, site_lock;
    GmsFrames *spot_frames, *site_frames;
};

GmsProfile *gms_profile_new(GmsInputs *inputs, const GmsOptions *options);
/* Takes a reference to program, and returns the module's index. */
guint32 gms_profile_add_module(GmsProfile *profile, GmsProgram *program);

void gms_run_clear(GmsRun *run);
void gms_call_counts_unref(GmsCallCounts *counts);

static inline guint64 gms_call_counts_get(const GmsCallCounts *counts, guint32 index)
{
    return counts->low[index] | (counts->high ? (guint64)counts->high[index] << 32 : 0);
}

/* The return address of a call site, as closely as it can be told. */
guint64 gms_site_find_return(const GmsProfile *profile, const GmsCallSite *site);
