/* What is said of the job's files that cannot be used. */
#include <glib/gi18n.h>

#include "base/error.h"
#include "model/job/loader.h"
#include "model/notice.h"

enum { MOST_NOTICES = 20 };

void gms_job_warn(GmsJobLoader *loader, const char *message)
{
    if (++loader->n_problems <= MOST_NOTICES)
        gms_notices_add(loader->notices, "job-file-incomplete", GMS_NOTICE_WARNING,
                        _("The rest of the file is used."), "%s.", message);
}

void gms_job_reject(GmsJobLoader *loader, const GmsInput *input, const GError *problem)
{
    g_hash_table_add(loader->job->unused, (gpointer)input);
    if (!loader->first_problem)
        loader->first_problem = g_error_copy(problem);
    if (!loader->named_problem && input->named)
        loader->named_problem = g_error_copy(problem);
    if (++loader->n_problems <= MOST_NOTICES)
        gms_notices_add(loader->notices, "job-file-skipped", GMS_NOTICE_WARNING,
                        _("The file was left out."), "%s.", problem->message);
}

void gms_job_reject_because(GmsJobLoader *loader, const GmsInput *input, const char *format, ...)
{
    g_autoptr(GError) problem = NULL;
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    gms_fail(&problem, GMS_ERROR_INVALID, input->name, "%s", cause);
    gms_job_reject(loader, input, problem);
}

void gms_job_reject_strays(GmsJobLoader *loader, const GArray *files,
                           guint32 (*rank_of)(const GmsJobFile *file))
{
    for (guint i = 0; i < files->len; i++) {
        const GmsJobFile *file = &g_array_index(files, GmsJobFile, i);

        if (!g_hash_table_contains(loader->job->unused, file->input))
            gms_job_reject_because(loader, file->input, _("there is no gmon file of rank %u"),
                                   rank_of(file));
    }
}

void gms_job_sum_up_problems(GmsJobLoader *loader)
{
    if (loader->n_problems <= MOST_NOTICES)
        return;

    guint more = loader->n_problems - MOST_NOTICES;
    gms_notices_add(loader->notices, "job-file-skipped", GMS_NOTICE_WARNING,
                    _("Open one with the executable and its profile to see why."),
                    ngettext("%u more of the job’s files could not be used in full.",
                             "%u more of the job’s files could not be used in full.", more),
                    more);
}
