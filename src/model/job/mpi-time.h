#pragma once

#include "model/job/job.h"
#include "model/query.h"

/* The MPI time that a query asks for. Summaries tell only of the whole run. Stacks also tell when
 * MPI was called and from where, so there the query's threads and span of time count too. */

/* The calls of one routine from one line. */
typedef struct {
    const char *routine; /* interned */
    guint32 function;    /* the innermost own function that led there, or GMS_NONE */
    GmsPlace place;
    double seconds;
} GmsMpiSite;

/* The times of every rank, by index. The routines and stays are the job's own.
 * Free it with g_free(). */
GmsMpiRank *gms_mpi_time_ranks(const GmsProfile *profile, const GmsQuery *query);
/* The GmsMpiRoutines of the query's ranks added up, longest first. *n_listed, if given, becomes how
 * many of the ranks list routines: divide by it for a mean. */
GArray *gms_mpi_sum_routines(const GmsJob *job, const GmsQuery *query, guint32 *n_listed);
/* The same as GmsMpiSites; empty unless the job has_mpi_sites. This may decode lines. */
GArray *gms_mpi_sum_sites(const GmsProfile *profile, const GmsQuery *query);

/* For those who fill in a job. The rank must have its elapsed time. */
void gms_mpi_rank_set_times(GmsMpiRank *rank, double mpi_seconds, double work_seconds);
/* Puts the longest first. */
int gms_mpi_compare_routines(gconstpointer a, gconstpointer b);
