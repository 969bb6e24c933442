#include "model/time-slices.h"

#include "model/profile-source.h"

GmsTimeSlices *gms_time_slices_new(const GmsProfile *profile, const GmsQuery *query,
                                   guint32 function, guint32 n_slices, gboolean by_thread)
{
    g_return_val_if_fail(gms_profile_has(profile, GMS_HAS_TIMES) && n_slices > 0, NULL);

    g_auto(GmsQuery) whole = gms_query_copy(query, profile);
    double to = whole.to > 0 ? whole.to : profile->duration;
    gsize n_rows = by_thread ? profile->n_threads : 1;
    GmsTimeSlices *slices = g_new(GmsTimeSlices, 1);

    *slices = (GmsTimeSlices){whole.from, MAX(to - whole.from, 0) / n_slices, n_slices, by_thread,
                              g_new0(double, n_rows *n_slices + 1)};
    profile->source->fill_time_slices(profile, &whole, function, slices);
    return slices;
}

void gms_time_slices_free(GmsTimeSlices *slices)
{
    g_free(slices->costs);
    g_free(slices);
}
