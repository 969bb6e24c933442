#include "model/job/loader.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/job/scan.h"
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

static void clear_file(gpointer data)
{
    GmsJobFile *file = data;

    if (file->parsed)
        file->free_parsed(file->parsed);
    g_clear_error(&file->error);
}

GArray *gms_job_files_new(void)
{
    GArray *files = g_array_new(FALSE, TRUE, sizeof(GmsJobFile));

    g_array_set_clear_func(files, clear_file);
    return files;
}

/* Removes the files that are marked as unused, in one pass. */
static void drop_unused(const GmsJobLoader *loader, GArray *files)
{
    GmsJobFile *all = (GmsJobFile *)(gpointer)files->data;
    guint kept = 0;

    for (guint i = 0; i < files->len; i++) {
        GmsJobFile file = all[i];

        if (!file.parsed || g_hash_table_contains(loader->job->unused, file.input))
            continue;
        all[i] = all[kept];
        all[kept++] = file;
    }
    g_array_set_size(files, kept);
}

void gms_job_reject_failed(GmsJobLoader *loader, GArray *files)
{
    for (guint i = 0; i < files->len; i++) {
        const GmsJobFile *file = &g_array_index(files, GmsJobFile, i);
        if (file->error)
            gms_job_reject(loader, file->input, file->error);
    }
    drop_unused(loader, files);
}

typedef struct {
    const GmsProgress *progress;
    GArray *files;
    GmsJobParser parse;
} Reading;

static void read_file(guint item, guint worker, gpointer data)
{
    const Reading *reading = data;
    GmsJobFile *file = &g_array_index(reading->files, GmsJobFile, item);

    if (gms_progress_cancelled(reading->progress, NULL))
        return;
    gms_progress_report(reading->progress, _("Reading the job’s other files"),
                        (double)item / reading->files->len);

    g_autoptr(GBytes) bytes = gms_file_read(file->input->path, GMS_MAX_TEXT_BYTES, &file->error);
    if (bytes)
        file->parsed = reading->parse(file->input->name, g_bytes_get_data(bytes, NULL),
                                      g_bytes_get_size(bytes), &file->error);
}

GArray *gms_job_read_files(GmsJobLoader *loader, GmsKind kind, GmsJobParser parse,
                           GDestroyNotify free_parsed)
{
    const GPtrArray *inputs = loader->profile->inputs->files[kind];
    Reading reading = {loader->progress, gms_job_files_new(), parse};

    for (guint i = 0; i < inputs->len; i++) {
        GmsJobFile file = {.input = inputs->pdata[i], .free_parsed = free_parsed};
        g_array_append_val(reading.files, file);
    }
    gms_parallel_for(inputs->len, read_file, &reading);
    gms_job_reject_failed(loader, reading.files);
    return reading.files;
}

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
    gboolean can_hold = profile->n_ranks > 0 && profile->runs[profile->n_ranks - 1].rank < n_ranks;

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

    gint64 profile_time = loader->profile->runs[0].input->modified.tv_sec;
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
    drop_unused(loader, files);
}

/* The last run of digits between start and end. */
static guint32 last_number(const char *start, const char *end)
{
    while (end > start && !g_ascii_isdigit(end[-1]))
        end--;

    const char *digits = end;
    while (digits > start && g_ascii_isdigit(digits[-1]))
        digits--;
    return digits < end ? MIN(g_ascii_strtoull(digits, NULL, 10), GMS_NONE) : GMS_NONE;
}

/* The number in "rank3" or "rank_3". */
static guint32 labelled_number(const char *name)
{
    const char *digits = gms_scan(gms_scan_find(name, "rank"), "rank");

    if (!digits)
        return GMS_NONE;
    digits += strspn(digits, "_-.");
    return last_number(digits, digits + strspn(digits, "0123456789"));
}

guint32 gms_job_number_in_name(const GmsInput *input)
{
    if (input->rank >= 0)
        return MIN(input->rank, GMS_NONE);

    const char *name = gms_path_tail(input->name);
    g_autofree char *folder = g_path_get_dirname(input->name);
    guint32 number = labelled_number(name);
    if (number == GMS_NONE)
        number = labelled_number(gms_path_tail(folder));
    return number != GMS_NONE ? number : last_number(name, name + strlen(name));
}

gboolean gms_job_has_nameless_run(const GmsJobLoader *loader)
{
    const GmsRun *run = loader->profile->runs;

    return loader->profile->n_ranks == 1 &&
           (run->pid >= 0 || gms_job_number_in_name(run->input) != run->rank);
}

guint32 gms_job_find_rank(GmsJobLoader *loader, guint32 rank)
{
    guint32 index = rank == GMS_NONE ? GMS_NONE : gms_profile_find_rank(loader->profile, rank);

    if (index != GMS_NONE && (loader->profile->ranks_guessed || gms_job_has_nameless_run(loader)))
        loader->guessed = TRUE;
    return index;
}

const char *gms_job_intern(const char *text)
{
    g_autofree char *clean = gms_text_clean(text);

    return gms_text_intern(clean);
}
