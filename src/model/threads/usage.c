#include "model/threads/usage.h"

#include <glib/gi18n.h>

#include "model/own/my-code.h"
#include "model/samples/sample-source.h"

#define N_FLAG_SETS (2 * GMS_STACK_IN_REGION)

const char *gms_activity_name(GmsActivity activity)
{
    static const char *const names[] = {
        N_("Own code"),
        N_("Libraries"),
        N_("MPI"),
        /* Translators: where the threads of an OpenMP team wait for each other. */
        N_("Barrier"),
        N_("Waiting"),
    };

    return _(names[activity]);
}

GmsActivity gms_activity_of_flags(guint flags)
{
    if (flags & GMS_STACK_IN_MPI)
        return GMS_ACTIVITY_MPI;
    if (flags & GMS_STACK_IN_OPENMP)
        return flags & GMS_STACK_IN_REGION ? GMS_ACTIVITY_BARRIER : GMS_ACTIVITY_WAITING;
    return GMS_ACTIVITY_OWN_CODE;
}

static guint64 find_time_bit(const GmsProfile *profile, const char *name)
{
    guint32 metric = gms_profile_find_metric(profile, name);

    return metric != GMS_NONE && profile->metrics[metric].unit == GMS_UNIT_SECONDS
               ? G_GUINT64_CONSTANT(1) << metric
               : 0;
}

GmsUsageMetrics gms_usage_metrics(const GmsProfile *profile, guint32 metric)
{
    guint64 bit = G_GUINT64_CONSTANT(1) << metric;
    guint64 cpu = find_time_bit(profile, "cpu"), wait = find_time_bit(profile, "wait");

    if (bit & (cpu | wait | find_time_bit(profile, "wall")))
        return (GmsUsageMetrics){cpu, wait, GMS_UNIT_SECONDS};
    return (GmsUsageMetrics){bit, 0, profile->metrics[metric].unit};
}

static void add_series(GmsUsage *usage, const GmsSeries *series, const GmsQuery *query,
                       const guint8 *stack_flags, gboolean sleeps)
{
    GmsSeriesRange range = gms_series_find_span(series, query->from, query->to);
    double weights[N_FLAG_SETS] = {0};

    /* Flags seldom change, and the running sums give the weight of a whole run of samples. */
    for (guint32 first = range.first, end = first; first < range.end; first = end) {
        guint8 flags = stack_flags[series->stacks[first]];

        while (end < range.end && stack_flags[series->stacks[end]] == flags)
            end++;
        weights[flags] += series->before[end] - series->before[first];
    }
    for (guint flags = 0; flags < N_FLAG_SETS; flags++) {
        GmsActivity activity = gms_activity_of_flags(flags);
        double cost = weights[flags] * series->unit_cost;

        if (activity == GMS_ACTIVITY_MPI) {
            usage->mpi += cost;
        } else if (activity == GMS_ACTIVITY_BARRIER) {
            usage->barrier += cost;
        } else if (activity == GMS_ACTIVITY_WAITING || sleeps) {
            usage->waiting += cost;
        } else {
            usage->work += cost;
            usage->parallel_work += flags & GMS_STACK_IN_REGION ? cost : 0;
        }
    }
}

GmsUsage *gms_usage_of_threads(const GmsProfile *profile, const GmsQuery *query)
{
    const GmsSampleData *data = gms_profile_get_whole(profile)->samples;
    GmsUsageMetrics metrics = gms_usage_metrics(profile, query->metric);
    GmsUsage *usages = g_new0(GmsUsage, profile->n_threads + 1);

    if (profile->n_threads == 0)
        return usages;
    GMS_FOR_SERIES (series, data, 0) {
        if (series->metrics & (metrics.running | metrics.sleeping))
            add_series(&usages[series->thread], series, query, data->stack_flags,
                       (series->metrics & metrics.sleeping) != 0);
    }
    return usages;
}

void gms_usage_add(GmsUsage *sum, const GmsUsage *part)
{
    sum->work += part->work;
    sum->mpi += part->mpi;
    sum->barrier += part->barrier;
    sum->waiting += part->waiting;
    sum->parallel_work += part->parallel_work;
}
