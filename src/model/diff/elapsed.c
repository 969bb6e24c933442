#include "model/diff/elapsed.h"

#include <math.h>

#include "model/diff/between-runs.h"
#include "model/diff/changes.h"
#include "model/diff/side.h"
#include "model/job/job.h"
#include "model/ranks/statistics.h"

/* Both of these give NAN for a time that is not known. */

/* A job ends with its slowest rank. */
static double measure_elapsed(const GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    const GmsJob *job = profile->job;
    double seconds = NAN;

    if (gms_profile_has(profile, GMS_HAS_TIMES))
        return profile->duration;
    for (guint32 rank = 0; rank < profile->n_ranks; rank++) {
        const GmsMpiRank *mpi = gms_job_get_mpi(job, rank);

        if (!tally->query.ranks->has[rank])
            continue;
        seconds = fmax(seconds, mpi ? mpi->elapsed_seconds : NAN);
        for (guint32 r = 0; !mpi && r < job->n_regions; r++)
            if (!*job->regions[r].label && !job->regions[r].has_cpu_time)
                seconds = fmax(seconds, job->regions[r].seconds[rank]);
    }
    return seconds;
}

static double measure_mpi(const GmsTally *tally)
{
    double seconds = 0;
    guint32 count = 0;

    for (guint32 rank = 0; rank < tally->profile->n_ranks; rank++) {
        const GmsMpiRank *mpi = gms_job_get_mpi(tally->profile->job, rank);

        if (tally->query.ranks->has[rank] && mpi && !isnan(mpi->mpi_seconds)) {
            seconds += mpi->mpi_seconds;
            count++;
        }
    }
    return count > 0 ? seconds / count : NAN;
}

static double *measure_runs(const GmsDiffSide *side, double (*measure)(const GmsTally *tally))
{
    double *seconds = g_new(double, side->n_runs);

    for (guint32 run = 0; run < side->n_runs; run++)
        seconds[run] = measure(side->tallies[run]);
    return seconds;
}

static GmsChange *compare(const GmsDiff *diff, double (*measure)(const GmsTally *tally))
{
    g_autofree double *before = measure_runs(diff->before_side, measure);
    g_autofree double *after = measure_runs(diff->after_side, measure);
    GmsChange change = gms_change_between(diff, gms_moments(before, diff->n_before_runs).mean,
                                          gms_moments(after, diff->n_after_runs).mean);

    if (!(change.before_cost > 0 && change.after_cost > 0))
        return NULL;
    change.unit = GMS_UNIT_SECONDS;
    if (gms_diff_has_repeats(diff)) {
        GmsRunsTest test = gms_runs_test_new(diff, 1, FALSE);
        gms_runs_test_judge(&test, &change, before, after);
    }
    return g_memdup2(&change, sizeof change);
}

void gms_diff_compare_elapsed(GmsDiff *diff)
{
    const GmsQuery *query = &diff->after->query;

    /* These times are of whole runs, and would mislead beside the samples of a part. */
    if (diff->before->profile == diff->after->profile || query->threads || query->from > 0 ||
        query->to > 0)
        return;
    diff->elapsed = compare(diff, measure_elapsed);
    diff->mpi = compare(diff, measure_mpi);
}
