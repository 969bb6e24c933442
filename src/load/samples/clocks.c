#include "load/samples/clocks.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/notice.h"
#include "model/span.h"

/* Ranks with true clocks leave MPI_Init within this many seconds. */
#define LEAST_SKEW 0.25

static double time_of(const GmsSeries *series, guint32 entry)
{
    return ((double)series->start + (double)series->times[entry]) * 1e-9;
}

/* The host of each rank, numbered from 0. Returns how many there are. */
static guint32 number_hosts(const GmsProfile *profile, guint32 *host_of)
{
    g_auto(GmsKeyTable) hosts = {0};

    for (guint32 rank = 0; rank < profile->n_ranks; rank++) {
        const char *host = profile->ranks[rank].host;
        host_of[rank] =
            gms_key_table_add(&hosts, (guintptr)gms_text_intern(host ? host : ""), 0, 0);
    }
    return hosts.count;
}

/* By thread: when it left MPI_Init, which is between its last sample there and its next. NAN for
 * a thread without such a sample. */
static GmsSpan *find_exits(const GmsProfile *profile, const char *const *routines)
{
    const GmsSampleData *data = profile->samples;
    const char *init = gms_text_intern("MPI_Init"), *threaded = gms_text_intern("MPI_Init_thread");
    GmsSpan *exits = g_new0(GmsSpan, profile->n_threads + 1);

    for (guint32 t = 0; t < profile->n_threads; t++)
        exits[t] = (GmsSpan){NAN, INFINITY};
    GMS_FOR_SERIES (series, data, 0) {
        for (guint32 i = 0; i < series->length; i++) {
            const char *routine = routines[data->stack_of_recorded[series->stacks[i]]];

            if (routine == init || routine == threaded)
                exits[series->thread].from = fmax(exits[series->thread].from, time_of(series, i));
        }
    }
    GMS_FOR_SERIES (series, data, 0) {
        GmsSpan *exit = &exits[series->thread];
        guint32 next = gms_series_find_span(series, exit->from + 1e-6, 0).first;

        if (next < series->length)
            exit->to = fmin(exit->to, time_of(series, next));
    }
    return exits;
}

static void shift_ranks(GmsProfile *profile, const double *shifts)
{
    GArray *all = profile->samples->series;

    profile->duration = 0;
    for (guint i = 0; i < all->len; i++) {
        GmsSeries *series = &g_array_index(all, GmsSeries, i);

        series->start += llround(shifts[series->rank] * 1e9);
        profile->duration = fmax(profile->duration, time_of(series, series->length - 1) + 1e-9);
    }
    for (guint32 p = 0; p < profile->n_processes; p++) {
        GmsProcess *process = &profile->processes[p];

        process->start += shifts[process->rank];
        process->end += shifts[process->rank];
        for (guint32 i = 0; i < process->n_resident_sizes; i++)
            process->resident_sizes[i].time += llround(shifts[process->rank] * 1e9);
        profile->duration = fmax(profile->duration, process->end);
    }
}

/* By host, how far its clock is ahead. Returns the largest distance. */
static double measure_skews(const GmsProfile *profile, const char *const *routines,
                            const guint32 *host_of, double *skews, guint32 n_hosts)
{
    g_autofree GmsSpan *of_threads = find_exits(profile, routines);
    g_autofree GmsSpan *exits = g_new0(GmsSpan, n_hosts);
    const GmsSpan *first = NULL;
    double largest = 0;

    for (guint32 host = 0; host < n_hosts; host++)
        exits[host] = (GmsSpan){NAN, INFINITY};
    for (guint32 t = 0; t < profile->n_threads; t++) {
        GmsSpan *exit = &exits[host_of[profile->processes[profile->threads[t].process].rank]];

        if (!isnan(of_threads[t].from))
            *exit =
                (GmsSpan){fmax(exit->from, of_threads[t].from), fmin(exit->to, of_threads[t].to)};
    }
    for (guint32 host = 0; host < n_hosts; host++) {
        const GmsSpan *exit = &exits[host];

        if (isnan(exit->from))
            continue;
        first = first ? first : exit;
        if (exit->from - first->to > LEAST_SKEW || first->from - exit->to > LEAST_SKEW)
            skews[host] = exit->from - first->from;
        largest = fmax(largest, fabs(skews[host]));
    }
    return largest;
}

void gms_clocks_align(GmsProfile *profile, const char *const *routines)
{
    g_autofree guint32 *host_of = gms_ids_new(profile->n_ranks);
    guint32 n_hosts = number_hosts(profile, host_of);

    /* Past this, times in nanoseconds could overflow. */
    if (n_hosts < 2 || !gms_profile_has(profile, GMS_HAS_THREADS | GMS_HAS_TIMES) ||
        profile->duration > 1e9)
        return;

    g_autofree double *skews = g_new0(double, n_hosts);
    double largest = measure_skews(profile, routines, host_of, skews, n_hosts), earliest = INFINITY;
    if (largest == 0)
        return;

    g_autofree double *shifts = g_new0(double, profile->n_ranks);
    GMS_FOR_SERIES (series, profile->samples, 0)
        earliest = fmin(earliest, (double)series->start * 1e-9 - skews[host_of[series->rank]]);
    for (guint32 rank = 0; rank < profile->n_ranks; rank++)
        shifts[rank] = -skews[host_of[rank]] - earliest;
    shift_ranks(profile, shifts);
    gms_notices_add(profile->notices, "skewed-clocks", GMS_NOTICE_INFO,
                    _("Synchronise the hosts’ clocks for finer timing."),
                    _("The hosts’ clocks differ by up to %s, so their ranks are aligned at the end "
                      "of MPI_Init."),
                    gms_format_seconds(largest).text);
}
