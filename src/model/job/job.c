#include "model/job/job.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "model/job/loader.h"
#include "model/notice.h"
#include "model/profile-source.h"

static void free_gcov_output(gpointer data)
{
    GmsGcovOutput *output = data;

    g_free(output->name);
    g_bytes_unref(output->json);
    g_free(output);
}

static gboolean load_kind(GmsJobLoader *loader, void (*load)(GmsJobLoader *loader),
                          const gboolean *has_any, GError **error)
{
    load(loader);

    g_autoptr(GError) named_problem = g_steal_pointer(&loader->named_problem);
    if (gms_progress_cancelled(loader->progress, error))
        return FALSE;
    if (named_problem && !*has_any) {
        g_propagate_error(error, g_steal_pointer(&named_problem));
        return FALSE;
    }
    return TRUE;
}

static gboolean load_all(GmsJobLoader *loader, GError **error)
{
    const GmsProfile *profile = loader->profile;
    const GmsJob *job = loader->job;

    if (!load_kind(loader, gms_job_load_stacks, &job->has_stacks, error))
        return FALSE;
    if (profile->n_ranks == 0 && !job->has_stacks) {
        if (!loader->first_problem)
            return gms_fail(error, GMS_ERROR_NO_PROFILE, profile->name,
                            _("there is neither a gmon file nor a core file to go with it"));
        g_propagate_error(error, g_steal_pointer(&loader->first_problem));
        return FALSE;
    }
    if (!load_kind(loader, gms_job_load_mpi, &job->has_mpi, error) ||
        !load_kind(loader, gms_job_load_counters, &job->has_counters, error) ||
        !load_kind(loader, gms_job_load_counts, &job->has_counts, error))
        return FALSE;

    gms_job_sum_up_problems(loader);
    if (loader->guessed)
        gms_notices_add(loader->notices, "job-ranks-guessed", GMS_NOTICE_WARNING,
                        _("Name the profiles gmon.out.RANK to be sure."), "%s",
                        profile->n_ranks > 1
                            ? _("MPI times and counters went to the profiles in the order of their "
                                "names, which may not be that of the ranks.")
                            : _("The profile’s name holds no rank, so the MPI times and counters "
                                "beside it may be another rank’s."));
    return TRUE;
}

GmsJob *gms_job_load(const GmsProfile *profile, GPtrArray *notices, const GmsProgress *progress,
                     GError **error)
{
    g_autoptr(GmsJob) job = g_new0(GmsJob, 1);
    g_autoptr(GHashTable) ranks_by_pid = g_hash_table_new(NULL, NULL);
    g_autofree GmsAmount *sampled = g_new0(GmsAmount, profile->n_ranks + 1);
    g_auto(GmsQuery) all = gms_query_copy(NULL, profile);
    GmsJobLoader loader = {
        .profile = profile,
        .progress = progress,
        .job = job,
        .notices = notices,
        .sampled = sampled,
        .ranks_by_pid = ranks_by_pid,
    };

    profile->source->tally_ranks(profile, &all, sampled);
    job->n_ranks = profile->n_ranks;
    job->gcov_outputs = g_ptr_array_new_with_free_func(free_gcov_output);
    job->unused = g_hash_table_new(NULL, NULL);
    for (guint32 i = 0; i < profile->n_ranks; i++)
        if (profile->ranks[i].pid >= 0 && profile->ranks[i].pid < GMS_NONE)
            g_hash_table_insert(ranks_by_pid, GUINT_TO_POINTER(profile->ranks[i].pid),
                                GUINT_TO_POINTER(i));

    gboolean loaded = load_all(&loader, error);
    g_clear_error(&loader.first_problem);
    return loaded ? g_steal_pointer(&job) : NULL;
}

void gms_job_free(GmsJob *job)
{
    if (!job)
        return;
    for (guint32 i = 0; job->mpi && i < job->n_ranks; i++) {
        g_free(job->mpi[i].routines);
        g_free(job->mpi[i].stays);
    }
    g_free(job->mpi);
    for (guint32 i = 0; i < job->n_regions; i++)
        gms_counter_region_clear(&job->regions[i]);
    g_free(job->regions);
    g_clear_pointer(&job->counts, gms_line_counts_free);
    g_clear_pointer(&job->stacks, gms_stacks_free);
    g_ptr_array_unref(job->gcov_outputs);
    g_hash_table_unref(job->unused);
    g_free(job);
}
