#include "model/job/mpi-time.h"

#include "base/key-table.h"
#include "base/sort.h"
#include "model/profile-private.h"
#include "model/profile-source.h"

static double overlap(const GmsQuery *query, double start, double end)
{
    return fmax(0, (query->to > 0 ? fmin(end, query->to) : end) - fmax(start, query->from));
}

/* A job has millions of stays, and few of them lie across an end of the span. */
static inline double seconds_in(const GmsQuery *query, const GmsMpiStay *stay)
{
    double to = query->to > 0 ? query->to : INFINITY;

    if (stay->end <= query->from || stay->start >= to ||
        (query->threads && !query->threads->has[stay->thread]))
        return 0;
    if (stay->start >= query->from && stay->end <= to)
        return stay->seconds;
    return stay->seconds * overlap(query, stay->start, stay->end) / (stay->end - stay->start);
}

void gms_mpi_rank_set_times(GmsMpiRank *rank, double mpi_seconds, double work_seconds)
{
    /* Several threads may be in MPI at once. */
    rank->mpi_seconds = fmin(mpi_seconds, rank->elapsed_seconds);
    rank->unseen_seconds = MAX(0, rank->elapsed_seconds - rank->mpi_seconds - work_seconds);
}

GmsMpiRank *gms_mpi_time_ranks(const GmsProfile *profile, const GmsQuery *query)
{
    const GmsJob *job = profile->job;
    GmsMpiRank *ranks = g_new0(GmsMpiRank, profile->n_ranks + 1);

    for (guint32 i = 0; job->has_mpi && i < profile->n_ranks; i++)
        ranks[i] = job->mpi[i];
    if (!job->has_mpi_sites || !gms_query_is_partial(query))
        return ranks;

    g_autofree GmsAmount *work = g_new0(GmsAmount, profile->n_ranks + 1);
    GmsQuery of_work = *query;
    of_work.metric = gms_profile_find_metric(profile, "cpu");
    profile->source->tally_ranks(profile, &of_work, work);
    for (guint32 i = 0; i < profile->n_ranks; i++) {
        GmsMpiRank *rank = &ranks[i];
        double seconds = 0;

        for (guint32 s = 0; s < rank->n_stays; s++)
            seconds += seconds_in(query, &rank->stays[s]);
        rank->elapsed_seconds = overlap(query, rank->start, rank->start + rank->elapsed_seconds);
        gms_mpi_rank_set_times(rank, seconds, work[i].cost);
    }
    return ranks;
}

int gms_mpi_compare_routines(gconstpointer a, gconstpointer b)
{
    const GmsMpiRoutine *x = a, *y = b;

    if (x->seconds != y->seconds)
        return GMS_COMPARE(y->seconds, x->seconds);
    return x->calls != y->calls ? GMS_COMPARE(y->calls, x->calls) : strcmp(x->name, y->name);
}

static void add_routine(GArray *sums, GmsKeyTable *names, GmsMpiRoutine routine)
{
    guint32 index = gms_key_table_add(names, (guintptr)routine.name, 0, 0);

    if (index == sums->len) {
        g_array_append_val(sums, routine);
        return;
    }
    GmsMpiRoutine *sum = &g_array_index(sums, GmsMpiRoutine, index);
    sum->calls += routine.calls;
    sum->bytes += routine.bytes;
    sum->seconds += routine.seconds;
}

GArray *gms_mpi_sum_routines(const GmsJob *job, const GmsQuery *query, guint32 *n_listed)
{
    GArray *sums = g_array_new(FALSE, FALSE, sizeof(GmsMpiRoutine));
    g_auto(GmsKeyTable) names = {0};
    guint32 listed = 0;

    for (guint32 i = 0; job->has_mpi && i < job->n_ranks; i++) {
        const GmsMpiRank *rank = &job->mpi[i];

        if (query->ranks && !query->ranks->has[i])
            continue;
        listed += job->has_mpi_sites || rank->n_routines > 0;
        for (guint32 r = 0; r < rank->n_routines; r++)
            add_routine(sums, &names, rank->routines[r]);
        for (guint32 s = 0; s < rank->n_stays; s++) {
            double seconds = seconds_in(query, &rank->stays[s]);

            if (seconds > 0)
                add_routine(sums, &names,
                            (GmsMpiRoutine){rank->stays[s].routine, NAN, NAN, seconds});
        }
    }
    g_array_sort(sums, gms_mpi_compare_routines);
    if (n_listed)
        *n_listed = listed;
    return sums;
}

static int compare_sites(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const GmsMpiSite *)b)->seconds, ((const GmsMpiSite *)a)->seconds);
}

static GmsMpiSite locate_stay(const GmsProfile *whole, const GmsFrames *frames,
                              const GmsMpiStay *stay)
{
    if (stay->location == GMS_NONE)
        return (GmsMpiSite){.routine = stay->routine, .function = GMS_NONE};
    return (GmsMpiSite){stay->routine, whole->locations[stay->location].function,
                        frames->frames[frames->first[stay->location]].place, 0};
}

GArray *gms_mpi_sum_sites(const GmsProfile *profile, const GmsQuery *query)
{
    const GmsProfile *whole = profile->priv->whole ? profile->priv->whole : profile;
    const GmsJob *job = profile->job;
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(GmsMpiSite));
    g_auto(GmsKeyTable) keys = {0};

    if (!job->has_mpi_sites)
        return sites;

    const GmsFrames *frames = gms_profile_get_location_frames(whole, NULL);
    for (guint32 i = 0; i < job->n_ranks; i++) {
        for (guint32 s = 0; query->ranks->has[i] && s < job->mpi[i].n_stays; s++) {
            double seconds = seconds_in(query, &job->mpi[i].stays[s]);
            if (seconds <= 0)
                continue;

            GmsMpiSite site = locate_stay(whole, frames, &job->mpi[i].stays[s]);
            /* Without a file, the function stands for the line. */
            guint32 index =
                gms_key_table_add(&keys, (guintptr)site.routine, (guintptr)site.place.file,
                                  site.place.file ? site.place.line : site.function);
            if (index == sites->len)
                g_array_append_val(sites, site);
            g_array_index(sites, GmsMpiSite, index).seconds += seconds;
        }
    }
    g_array_sort(sites, compare_sites);
    return sites;
}
