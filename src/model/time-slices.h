#pragma once

#include "model/query.h"

/* How a query's cost is spread over its span of time, which is cut into equal slices. */
typedef struct {
    double from, slice_seconds;
    guint32 n_slices;
    gboolean by_thread; /* there is a row for each of the profile's threads, not one for all */
    double *costs;      /* [row * n_slices + slice], summed over the ranks */
} GmsTimeSlices;

/* The profile must have GMS_HAS_TIMES. Only samples with function on their stack count, unless it
 * is GMS_NONE. query may be NULL for everything. */
GmsTimeSlices *gms_time_slices_new(const GmsProfile *profile, const GmsQuery *query,
                                   guint32 function, guint32 n_slices, gboolean by_thread);
void gms_time_slices_free(GmsTimeSlices *slices);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsTimeSlices, gms_time_slices_free)
