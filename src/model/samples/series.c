/* Finds the samples that a query asks for. */
#include "model/samples/sample-source.h"

void gms_series_allocate(GmsSeries *series)
{
    series->times = g_new(gint64, series->length);
    series->before = g_new(double, series->length + (gsize)1);
    series->stacks = g_new(guint32, series->length);
    series->before[0] = 0;
}

void gms_series_clear(GmsSeries *series)
{
    g_free(series->times);
    g_free(series->before);
    g_free(series->stacks);
}

GArray *gms_series_array_new(void)
{
    GArray *series = g_array_new(FALSE, FALSE, sizeof(GmsSeries));

    g_array_set_clear_func(series, (GDestroyNotify)gms_series_clear);
    return series;
}

guint32 gms_series_find_time(const GmsSeries *series, GmsSeriesRange range, double seconds)
{
    double time = seconds * 1e9 - (double)series->start;
    guint32 low = range.first, high = range.end;

    while (low < high) {
        guint32 middle = low + (high - low) / 2;
        if ((double)series->times[middle] < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

GmsSeriesRange gms_series_find_span(const GmsSeries *series, double from, double to)
{
    GmsSeriesRange range = {0, series->length};

    if (from > 0)
        range.first = gms_series_find_time(series, range, from);
    if (to > 0)
        range.end = gms_series_find_time(series, range, to);
    return range;
}

GmsSeriesRange gms_series_find_range(const GmsSeries *series, const GmsQuery *query)
{
    if (!(series->metrics >> query->metric & 1))
        return (GmsSeriesRange){0, 0};
    return gms_series_find_span(series, query->from, query->to);
}

gboolean gms_series_is_chosen(const GmsSeries *series, const GmsQuery *query)
{
    return query->ranks->has[series->rank] &&
           (!query->threads || query->threads->has[series->thread]);
}

guint32 gms_samples_first_series(const GmsSampleData *data, guint32 rank)
{
    guint32 low = 0, high = data->series->len;

    while (low < high) {
        guint32 middle = low + (high - low) / 2;
        if (g_array_index(data->series, GmsSeries, middle).rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
