#pragma once

#include "model/job/job.h"
#include "model/tally.h"

/* What the parts of gms_job_load() share. */

typedef struct {
    const GmsProfile *profile;
    const GmsProgress *progress;
    GmsJob *job;
    GPtrArray *notices;
    const GmsAmount *sampled; /* by rank */
    GHashTable *ranks_by_pid; /* to the index in the ranks */
    gboolean guessed;         /* something went to a rank whose number is only a guess */

    guint n_problems;
    GError *first_problem;
    GError *named_problem; /* the first with a named file of the kind being loaded */
} GmsJobLoader;

typedef struct {
    const GmsInput *input;
    gpointer parsed;
    GDestroyNotify free_parsed;
    GError *error;
} GmsJobFile;

typedef gpointer (*GmsJobParser)(const char *name, const guint8 *data, gsize size, GError **error);

/* An array of GmsJobFile, which owns their members. */
GArray *gms_job_files_new(void);
/* Parses the files of a kind on all cores, and rejects and leaves out those that fail. */
GArray *gms_job_read_files(GmsJobLoader *loader, GmsKind kind, GmsJobParser parse,
                           GDestroyNotify free_parsed);
/* Where names show files of several jobs, keeps those of the likeliest. count_ranks, which may be
 * NULL, tells the size of a parsed file's job, or 0. */
void gms_job_keep_one_job(GmsJobLoader *loader, GArray *files,
                          guint32 (*count_ranks)(gconstpointer parsed));

/* Records that input is not used, and tells why. */
void gms_job_reject(GmsJobLoader *loader, const GmsInput *input, const GError *problem);
void gms_job_reject_because(GmsJobLoader *loader, const GmsInput *input, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Removes the files that were not parsed, or are marked as unused. */
void gms_job_drop_unused(const GmsJobLoader *loader, GArray *files);
/* Rejects the files that have an error, and leaves only the parsed ones. */
void gms_job_reject_failed(GmsJobLoader *loader, GArray *files);
/* Rejects the files that are still in use, for want of their ranks' profiles. Files of ranks that
 * were not opened are worth a word only when there are no others. */
void gms_job_reject_strays(GmsJobLoader *loader, const GArray *files,
                           guint32 (*rank_of)(const GmsJobFile *file));
/* Tells of a part of a file that is not used. */
void gms_job_warn(GmsJobLoader *loader, const char *message);
/* Tells how many problems were too many for a notice each. */
void gms_job_sum_up_problems(GmsJobLoader *loader);

/* The number that an archive recorded for input, or else the one in its name; else GMS_NONE. */
guint32 gms_job_number_in_name(const GmsInput *input);
/* Whether there is one run, which could be any rank's: all write to gmon.out unless told not to. */
gboolean gms_job_has_nameless_run(const GmsJobLoader *loader);
/* The index in the runs of a rank number, or GMS_NONE. */
guint32 gms_job_find_rank(GmsJobLoader *loader, guint32 rank);

/* text made safe to show, and interned. */
const char *gms_job_intern(const char *text);

/* Each fills in its part of the job, if any file allows. */
void gms_job_load_mpi(GmsJobLoader *loader);
void gms_job_load_counters(GmsJobLoader *loader);
void gms_job_load_counts(GmsJobLoader *loader);
void gms_job_load_stacks(GmsJobLoader *loader);

void gms_counter_region_clear(GmsCounterRegion *region);
/* Fills in the metrics from the rest. */
void gms_counter_region_derive(GmsCounterRegion *region, guint32 n_ranks);
/* Runs gcov on the .gcda files, and adds its outputs to the job. Returns GmsJobFiles of what
 * gms_gcov_parse() makes of them. */
GArray *gms_job_run_gcov(GmsJobLoader *loader);
void gms_line_counts_free(GmsLineCounts *counts);
/* Marks the odd stacks, and sorts. */
void gms_stacks_order(GmsStacks *stacks);
void gms_stacks_free(GmsStacks *stacks);
