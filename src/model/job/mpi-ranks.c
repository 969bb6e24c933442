#include <glib/gi18n.h>
#include <stdlib.h>

#include "base/text.h"
#include "formats/job/mpi.h"
#include "model/job/loader.h"
#include "model/job/mpi-time.h"
#include "model/notice.h"

static void set_totals(GmsJobLoader *loader, guint32 index, const GmsMpiSummary *summary,
                       const GmsMpiTotals *totals)
{
    GmsMpiRank *rank = &loader->job->mpi[index];

    rank->known = TRUE;
    rank->elapsed_seconds = totals->elapsed_seconds;
    rank->mpi_seconds = totals->mpi_seconds + (isnan(totals->io_seconds) ? 0 : totals->io_seconds);

    double unseen = rank->elapsed_seconds - rank->mpi_seconds - loader->sampled[index].cost;
    rank->unseen_seconds = summary->partial ? NAN : unseen < 0 ? 0 : unseen;
    if (summary->partial && !gms_notices_find(loader->notices, "mpi-part-of-run"))
        gms_notices_add(loader->notices, "mpi-part-of-run", GMS_NOTICE_INFO,
                        _("To compare them, let the summary run from MPI_Init to MPI_Finalize."),
                        _("The elapsed and MPI times cover only a part of the run, and the samples "
                          "may cover more, so unseen time is not known."));
    rank->user_seconds = totals->user_seconds;
    rank->system_seconds = totals->system_seconds;
    rank->peak_bytes = totals->peak_bytes;
}

static void set_routines(GmsMpiRank *rank, const GArray *rows)
{
    rank->n_routines = rows->len;
    rank->routines = g_new(GmsMpiRoutine, rows->len + 1);
    for (guint i = 0; i < rows->len; i++) {
        const GmsMpiRow *row = &g_array_index(rows, GmsMpiRow, i);

        rank->routines[i] = (GmsMpiRoutine){gms_job_intern(row->name), row->calls,
                                            round(row->calls * row->mean_bytes), row->seconds};
    }
    qsort(rank->routines, rank->n_routines, sizeof *rank->routines, gms_mpi_compare_routines);
}

static guint32 count_ranks(gconstpointer summary)
{
    return ((const GmsMpiSummary *)summary)->n_ranks;
}

static guint32 rank_of(const GmsJobFile *file)
{
    const GmsMpiSummary *summary = file->parsed;

    return summary->own.rank != GMS_NONE ? summary->own.rank : gms_job_number_in_name(file->input);
}

/* Whether a summary's rank numbers mean the same as the profile's. */
static gboolean check_size(GmsJobLoader *loader, const GmsJobFile *file)
{
    const GmsProfile *profile = loader->profile;
    guint32 n_ranks = count_ranks(file->parsed);

    if (n_ranks == 0 || profile->n_ranks == 0)
        return TRUE;
    if (profile->ranks_guessed && n_ranks != profile->n_ranks) {
        gms_job_reject_because(
            loader, file->input,
            ngettext("its job had %u rank, and the profiles’ names do not tell which they are",
                     "its job had %u ranks, and the profiles’ names do not tell which they are",
                     n_ranks),
            n_ranks);
        return FALSE;
    }
    if (profile->ranks[profile->n_ranks - 1].number >= n_ranks) {
        gms_job_reject_because(loader, file->input,
                               ngettext("its job had only %u rank, fewer than the profiled one",
                                        "its job had only %u ranks, fewer than the profiled one",
                                        n_ranks),
                               n_ranks);
        return FALSE;
    }
    return TRUE;
}

static void attach_own(GmsJobLoader *loader, const GmsJobFile *file, guint32 index)
{
    const GmsMpiSummary *summary = file->parsed;
    GmsMpiRank *rank = &loader->job->mpi[index];

    if (rank->routines) {
        gms_job_reject_because(loader, file->input, _("rank %u has an MPI summary already"),
                               loader->profile->ranks[index].number);
        return;
    }
    set_totals(loader, index, summary, &summary->own);
    set_routines(rank, summary->routines);
    loader->job->has_mpi = TRUE;
}

/* The table has fewer digits than a rank's own file, so it only fills the gaps. */
static void attach_table(GmsJobLoader *loader, const GmsMpiSummary *summary)
{
    for (guint i = 0; i < summary->table->len; i++) {
        GmsMpiTotals row = g_array_index(summary->table, GmsMpiTotals, i);
        guint32 index = gms_job_find_rank(loader, row.rank);

        if (index == GMS_NONE || loader->job->mpi[index].known)
            continue;
        row.io_seconds = summary->mean_io;
        set_totals(loader, index, summary, &row);
        loader->job->has_mpi = TRUE;
    }
}

/* The table has no column for MPI-IO. */
static void note_mean_io(GmsJobLoader *loader, const GmsMpiSummary *summary)
{
    gboolean used = FALSE;

    for (guint32 i = 0; summary->most_io > summary->least_io && i < loader->job->n_ranks; i++)
        used |= loader->job->mpi[i].known && !loader->job->mpi[i].routines;
    if (used)
        gms_notices_add(loader->notices, "mpi-io-averaged", GMS_NOTICE_INFO,
                        _("Set SAVE_ALL_TASKS=yes to have a summary for every rank."),
                        _("Ranks without a summary of their own are given the job’s mean time in "
                          "MPI-IO, %s. Theirs lies between %s and %s."),
                        gms_format_seconds(summary->mean_io).text,
                        gms_format_seconds(summary->least_io).text,
                        gms_format_seconds(summary->most_io).text);
}

static void attach(GmsJobLoader *loader, const GArray *files)
{
    if (files->len == 1 && gms_job_has_nameless_run(loader)) {
        const GmsJobFile *only = &g_array_index(files, GmsJobFile, 0);

        loader->guessed |= count_ranks(only->parsed) > 1;
        attach_own(loader, only, 0);
        return;
    }
    for (guint i = 0; i < files->len; i++) {
        const GmsJobFile *file = &g_array_index(files, GmsJobFile, i);
        const GmsMpiSummary *summary = file->parsed;
        if (!check_size(loader, file))
            continue;

        guint32 index = gms_job_find_rank(loader, rank_of(file));
        if (index != GMS_NONE)
            attach_own(loader, file, index);
        else if (rank_of(file) == GMS_NONE)
            gms_job_reject_because(loader, file->input, _("neither it nor its name has a rank"));
        if (!g_hash_table_contains(loader->job->unused, file->input))
            attach_table(loader, summary);
    }
    for (guint i = 0; i < files->len; i++)
        note_mean_io(loader, g_array_index(files, GmsJobFile, i).parsed);
}

void gms_job_load_mpi(GmsJobLoader *loader)
{
    GmsJob *job = loader->job;
    g_autoptr(GArray) files =
        gms_job_read_files(loader, GMS_KIND_MPI_SUMMARY, (GmsJobParser)gms_mpi_summary_parse,
                           (GDestroyNotify)gms_mpi_summary_free);

    if (files->len == 0)
        return;
    gms_job_keep_one_job(loader, files, count_ranks);
    job->mpi = g_new(GmsMpiRank, job->n_ranks);
    for (guint32 i = 0; i < job->n_ranks; i++)
        job->mpi[i] = (GmsMpiRank){FALSE, NAN, NAN, NAN, NAN, NAN, NAN, 0, NULL, NAN, 0, NULL};
    attach(loader, files);
    if (!job->has_mpi) {
        g_clear_pointer(&job->mpi, g_free);
        gms_job_reject_strays(loader, files, rank_of);
    }
}

const GmsMpiRank *gms_job_get_mpi(const GmsJob *job, guint32 rank)
{
    return job->has_mpi && rank < job->n_ranks && job->mpi[rank].known ? &job->mpi[rank] : NULL;
}
