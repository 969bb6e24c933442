/* Cost by time. Without a function this reads only running sums, so it does not visit the samples.
 */
#include "model/samples/sample-source.h"

/* By recorded stack: whether function is on it. */
static guint8 *mark_stacks(const GmsSampleData *data, guint32 function)
{
    g_autofree guint8 *has = g_new0(guint8, data->n_stacks + 1);
    guint8 *recorded = g_new0(guint8, data->n_recorded + 1);

    for (guint32 s = 0; s < data->n_stacks; s++) {
        const GmsSampledStack *stack = &data->stacks[s];
        has[s] = stack->function == function || (stack->caller != GMS_NONE && has[stack->caller]);
    }
    for (guint32 r = 0; r < data->n_recorded; r++)
        recorded[r] = data->stack_of_recorded[r] != GMS_NONE && has[data->stack_of_recorded[r]];
    return recorded;
}

static double add_up(const GmsSeries *series, guint32 first, guint32 end, const guint8 *marked)
{
    double cost = 0;

    if (!marked)
        return gms_series_cost(series, first, end);
    for (guint32 i = first; i < end; i++)
        cost += marked[series->stacks[i]] * gms_series_cost(series, i, i + 1);
    return cost;
}

void gms_samples_fill_time_slices(const GmsProfile *profile, const GmsQuery *query,
                                  guint32 function, GmsTimeSlices *slices)
{
    const GmsSampleData *data = profile->samples;
    g_autofree guint8 *marked = function != GMS_NONE ? mark_stacks(data, function) : NULL;

    GMS_FOR_SERIES (series, data, 0) {
        GmsSeriesRange range = gms_series_find_range(series, query);
        guint32 row = slices->by_thread ? series->thread : 0;

        if (!gms_series_is_chosen(series, query) || row == GMS_NONE)
            continue;
        for (guint32 slice = 0; slice < slices->n_slices && range.first < range.end; slice++) {
            double until = slices->from + (slice + 1) * slices->slice_seconds;
            guint32 end = slice + 1 < slices->n_slices ? gms_series_find_time(series, range, until)
                                                       : range.end;

            slices->costs[(gsize)row * slices->n_slices + slice] +=
                add_up(series, range.first, end, marked);
            range.first = end;
        }
    }
}
