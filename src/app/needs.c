#include "app/needs.h"

#include "model/diff/diff.h"
#include "model/job/job.h"
#include "model/threads/teams.h"
#include "model/threads/usage.h"

static gboolean has_lines(const GmsProfile *profile)
{
    for (guint32 i = 0; i < profile->n_modules; i++)
        if (gms_program_get_info(profile->modules[i].program)->has_lines)
            return TRUE;
    return FALSE;
}

GmsNeeds gms_needs_list_met(const GmsAnalysis *analysis)
{
    const GmsProfile *profile = analysis->scope->profile;
    const GmsJob *job = profile->job;
    gboolean has_samples = profile->n_ranks > 0;
    const struct {
        GmsNeeds need;
        gboolean met;
    } needs[] = {
        {GMS_NEEDS_SAMPLES, has_samples},
        {GMS_NEEDS_CORE_FILES, job->has_stacks},
        {GMS_NEEDS_ONLY_CORE_FILES, !has_samples},
        {GMS_NEEDS_LINES, has_lines(profile)},
        {GMS_NEEDS_EXECUTIONS, job->has_counts || analysis->calls->n_blocks > 0},
        {GMS_NEEDS_THREADS, profile->n_threads > 0},
        {GMS_NEEDS_SEVERAL_THREADS, profile->n_threads > profile->n_processes},
        {GMS_NEEDS_SEVERAL_PROCESSES, profile->n_processes > 1},
        {GMS_NEEDS_MERGED_THREADS,
         analysis->thread_groups && analysis->thread_groups->merge != GMS_MERGE_NOTHING},
        {GMS_NEEDS_TEAMS, gms_profile_has_teams(profile)},
        {GMS_NEEDS_MPI_STACKS, profile->n_threads > 0 && job->has_mpi},
        {GMS_NEEDS_WAITING,
         has_samples && gms_usage_metrics(profile, analysis->scope->query.metric).sleeping != 0},
        {GMS_NEEDS_TIMES, profile->n_threads > 0 && gms_profile_has(profile, GMS_HAS_TIMES)},
        {GMS_NEEDS_SECOND_METRIC, analysis->second_tally != NULL},
        {GMS_NEEDS_LIBRARIES, profile->n_modules > 1},
        {GMS_NEEDS_RANKS, analysis->spread != NULL},
        {GMS_NEEDS_JOB,
         profile->n_ranks > 1 || (has_samples && (job->has_mpi || job->has_counters))},
        {GMS_NEEDS_CALL_COUNTS, gms_profile_has(profile, GMS_HAS_CALL_COUNTS)},
        {GMS_NEEDS_BASELINE, analysis->diff != NULL},
        {GMS_NEEDS_COMPARED_TOTALS, analysis->diff && analysis->diff->compares_totals},
    };
    GmsNeeds met = GMS_NEEDS_NOTHING;

    for (gsize i = 0; i < G_N_ELEMENTS(needs); i++)
        if (needs[i].met)
            met |= needs[i].need;
    return met;
}

gboolean gms_needs_are_met(GmsNeeds needs, const GmsAnalysis *analysis)
{
    return (needs & ~gms_needs_list_met(analysis)) == 0;
}
