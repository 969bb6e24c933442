/* Finds the samples that a query asks for. */
#include "model/samples/sample-source.h"

static void clear_series(gpointer data)
{
    GmsSeries *series = data;

    g_free(series->times);
    g_free(series->before);
    g_free(series->stacks);
}

GArray *gms_series_array_new(void)
{
    GArray *series = g_array_new(FALSE, FALSE, sizeof(GmsSeries));

    g_array_set_clear_func(series, clear_series);
    return series;
}

/* The first entry at or after a time of the profile. */
static guint32 find_entry(const GmsSeries *series, double seconds)
{
    double time = seconds * 1e9 - (double)series->start;
    guint32 low = 0, high = series->length;

    while (low < high) {
        guint32 middle = low + (high - low) / 2;
        if ((double)series->times[middle] < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

GmsSeriesRange gms_series_find_range(const GmsSeries *series, const GmsQuery *query)
{
    if (!(series->metrics >> query->metric & 1))
        return (GmsSeriesRange){0, 0};

    guint32 first = query->from > 0 ? find_entry(series, query->from) : 0;
    guint32 end = query->to > 0 ? find_entry(series, query->to) : series->length;
    return (GmsSeriesRange){first, MAX(first, end)};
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
