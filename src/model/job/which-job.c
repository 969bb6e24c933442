/* Which of several jobs that left files in a folder is the profiled one. */
#include <glib/gi18n.h>

#include "base/text.h"
#include "formats/job/scan.h"
#include "model/job/loader.h"
#include "model/notice.h"

/* The JOB of "mpi_profile.JOB.RANK" or "hpm_job_summary.JOB.GROUP", or GMS_NONE. */
static guint32 job_in_name(const GmsInput *input)
{
    const char *name = gms_path_tail(input->name), *dot = strchr(name, '.');
    guint64 job;

    if (!dot || !(gms_scan(name, "mpi_profile") || gms_scan(name, "hpm_")))
        return GMS_NONE;

    char *end;
    job = g_ascii_strtoull(dot + 1, &end, 10);
    return end > dot + 1 && *end == '.' && g_ascii_isdigit(end[1]) ? MIN(job, GMS_NONE) : GMS_NONE;
}

typedef struct {
    int merit;
    gint64 distance; /* in time, from the profile */
} Likeness;

/* Each run overwrites the gmon files, while the others pile up under their jobs' numbers, which are
 * rank 0's process id unless a batch system gave one. */
static Likeness judge(const GmsJobLoader *loader, const GmsInput *input, guint32 n_ranks,
                      gint64 profile_time)
{
    const GmsProfile *profile = loader->profile;
    gboolean has_pid =
        g_hash_table_contains(loader->ranks_by_pid, GUINT_TO_POINTER(job_in_name(input)));
    gboolean can_hold =
        profile->n_ranks > 0 && profile->ranks[profile->n_ranks - 1].number < n_ranks;

    return (Likeness){8 * (input->named != FALSE) + 4 * has_pid + 2 * can_hold +
                          (n_ranks == profile->n_ranks),
                      ABS(input->modified.tv_sec - profile_time)};
}

static gboolean has_several_jobs(const GArray *files)
{
    guint32 first = GMS_NONE;

    for (guint i = 0; i < files->len; i++) {
        guint32 job = job_in_name(g_array_index(files, GmsJobFile, i).input);

        if (first == GMS_NONE)
            first = job;
        else if (job != GMS_NONE && job != first)
            return TRUE;
    }
    return FALSE;
}

void gms_job_keep_one_job(GmsJobLoader *loader, GArray *files,
                          guint32 (*count_ranks)(gconstpointer parsed))
{
    if (loader->profile->n_ranks == 0 || !has_several_jobs(files))
        return;

    gint64 profile_time = loader->profile->ranks[0].input->modified.tv_sec;
    Likeness best = {-1, 0};
    guint32 chosen = GMS_NONE;
    for (guint i = 0; i < files->len; i++) {
        const GmsJobFile *file = &g_array_index(files, GmsJobFile, i);
        if (job_in_name(file->input) == GMS_NONE)
            continue;

        Likeness likeness =
            judge(loader, file->input, count_ranks ? count_ranks(file->parsed) : 0, profile_time);
        if (likeness.merit > best.merit ||
            (likeness.merit == best.merit && likeness.distance <= best.distance)) {
            best = likeness;
            chosen = job_in_name(file->input);
        }
    }

    const GmsInput *other = NULL;
    for (guint i = 0; i < files->len; i++) {
        const GmsInput *input = g_array_index(files, GmsJobFile, i).input;
        if (job_in_name(input) != chosen && job_in_name(input) != GMS_NONE) {
            g_hash_table_add(loader->job->unused, (gpointer)input);
            other = other ? other : input;
        }
    }
    g_autofree char *name = gms_text_clean(other ? other->name : "");
    gms_notices_add(loader->notices, "several-jobs", GMS_NOTICE_WARNING,
                    _("To use another job’s files, name them beside the folder."),
                    _("The files of job %u fit the profile best. Those of other jobs, such as %s, "
                      "were left out."),
                    chosen, name);
    gms_job_drop_unused(loader, files);
}
