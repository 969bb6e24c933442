#pragma once

#include <math.h>

#include "formats/job/gcov.h"
#include "model/rank-set.h"

/* The other files that a job leaves, attached to a profile's ranks. Immutable. A rank is given by
 * its index in the profile's ranks, and every text is safe to show. A number that is not known, or
 * was not counted, is NAN and never 0. */

typedef struct _GmsStacks GmsStacks;
typedef struct _GmsLineCounts GmsLineCounts;

typedef struct {
    const char *name; /* interned: "MPI_Sendrecv" */
    double calls;
    double bytes; /* of all calls together */
    double seconds;
} GmsMpiRoutine;

/* A stretch of time that a thread spent in one routine, called from one place. Stacks tell these.
 */
typedef struct {
    const char *routine; /* interned */
    guint32 location;    /* the innermost own frame, in the whole profile; or GMS_NONE */
    guint32 thread;
    double start, end; /* seconds since the profile's start; end is the later */
    double seconds;    /* less than that, if the thread may have slept unseen */
} GmsMpiStay;

typedef struct {
    gboolean known; /* if not, every number is NAN */
    double elapsed_seconds;
    double mpi_seconds; /* with MPI-IO */
    /* Elapsed less MPI and sampled, and never below 0. NAN if only a part of the run was timed. */
    double unseen_seconds;
    double user_seconds, system_seconds;
    double peak_bytes;
    guint32 n_routines;      /* 0 for a rank that only has a row in rank 0's table */
    GmsMpiRoutine *routines; /* by time, longest first */

    /* With has_mpi_sites, these take the place of the routines. */
    double start; /* of the elapsed time, in seconds since the profile's start */
    guint32 n_stays;
    GmsMpiStay *stays;
} GmsMpiRank;

typedef enum {
    GMS_RATE_IPC,             /* instructions per cycle */
    GMS_RATE_L1_MISS_RATE,    /* misses per access, from 0 to 1 */
    GMS_RATE_CACHE_MISS_RATE, /* the same, in the last level of cache */
    GMS_RATE_TLB_MISS_RATE,   /* the same, in the data TLB */
    GMS_RATE_FLOPS,           /* floating-point operations per second */
    GMS_N_RATES,
} GmsCounterRate;

/* The counters of one part of the program. */
typedef struct {
    const char *label; /* interned; "" for the whole process, as perf counts it */
    guint32 n_counters;
    const char **names;               /* interned, in the order of the files */
    const char **units;               /* interned: "msec", or "" for a plain count */
    double *values;                   /* [rank * n_counters + counter] */
    double *seconds;                  /* by rank: the time spent in the region */
    gboolean has_cpu_time;            /* some of those are CPU time, not elapsed time */
    double *metrics;                  /* [rank * GMS_N_RATES + metric] */
    gboolean has_metric[GMS_N_RATES]; /* for some rank, or for the mean */
    /* By counter, over the job. HPM's job summary has these even when it lists no ranks. */
    double *means;
    double mean_seconds;
    double mean_metrics[GMS_N_RATES]; /* worked out from the means */
} GmsCounterRegion;

/* What gcov printed for one .gcda file. Saved under name, it opens without gcov. */
typedef struct {
    char *name; /* "react.gcov.json"; no folder, and unique in the job */
    GBytes *json;
} GmsGcovOutput;

struct _GmsJob {
    gboolean has_mpi, has_mpi_sites, has_counters, has_counts, has_stacks;

    guint32 n_ranks;
    GmsMpiRank *mpi; /* by rank; NULL unless has_mpi */

    guint32 n_regions;
    GmsCounterRegion *regions; /* the longest first */

    GmsLineCounts *counts;   /* NULL unless has_counts */
    GPtrArray *gcov_outputs; /* of GmsGcovOutput: they stand for all .gcno and .gcda files */

    GmsStacks *stacks; /* NULL unless has_stacks; see stacks.h */

    GHashTable *unused; /* the GmsInputs that were damaged, or another job's: archives omit them */
};

/* Reads the job's files among profile's inputs, and adds a notice for each that it cannot use.
 * That is an error instead if the user named the file and none of its kind could be used, or if
 * nothing at all is left to show. All of profile but its job must be filled in. */
GmsJob *gms_job_load(const GmsProfile *profile, GPtrArray *notices, const GmsProgress *progress,
                     GError **error);
void gms_job_free(GmsJob *job);

/* NULL if nothing is known of the rank. */
const GmsMpiRank *gms_job_get_mpi(const GmsJob *job, guint32 rank);

const char *gms_counter_rate_id(GmsCounterRate metric); /* fixed for scripts: "l1_miss_rate" */
const char *
gms_counter_rate_title(GmsCounterRate metric); /* translated, short enough for a column */
const char *gms_counter_rate_description(GmsCounterRate metric); /* translated, for a tooltip */
/* For people: "1.42", "3.1%", "2.40 Gflop/s"; a dash for NAN. */
char *gms_counter_rate_format(GmsCounterRate metric, double value);

/* gcov's counts for a GmsPlace's file, by line number; lines without code are left out. NULL if
 * there are none. Counts are of all processes that wrote to the .gcda files, not of one rank. */
const GmsLineCount *gms_job_counts_in_file(const GmsJob *job, const char *file, guint32 *count);
/* NULL if gcov saw no code on the line, or did not see the file. */
const GmsLineCount *gms_job_find_count(const GmsJob *job, GmsPlace place);
/* Whether function is one of several that gcov counted apart on the line, as it does the instances
 * of a template. If so, *executions becomes its own count. */
gboolean gms_job_find_instance_count(const GmsProfile *profile, GmsPlace place, guint32 function,
                                     guint64 *executions);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsJob, gms_job_free)
