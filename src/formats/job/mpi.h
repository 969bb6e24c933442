#pragma once

#include <glib.h>

/* One rank's summary from IBM's mp_profiler or mpitrace. What it does not say is NAN. */

typedef struct {
    guint32 rank;
    double mpi_seconds, elapsed_seconds, user_seconds, system_seconds;
    double peak_bytes;
    double io_seconds; /* in MPI-IO, which mpi_seconds leaves out */
} GmsMpiTotals;

typedef struct {
    char *name; /* spelt as the MPI standard does, whatever the case in the file */
    double calls, mean_bytes, seconds;
} GmsMpiRow;

typedef struct {
    GmsMpiTotals own;                  /* its rank is GMS_NONE if the file lacks its first line */
    guint32 n_ranks;                   /* of the job, or 0 */
    GArray *routines;                  /* of GmsMpiRow */
    GArray *table;                     /* of GmsMpiTotals: every rank, in rank 0's file */
    double least_io, mean_io, most_io; /* seconds in MPI-IO over all ranks, in rank 0's file */
    gboolean partial; /* it covers only the spans that the program chose, as with MPI_Pcontrol */
} GmsMpiSummary;

GmsMpiSummary *gms_mpi_summary_parse(const char *name, const guint8 *data, gsize size,
                                     GError **error);
void gms_mpi_summary_free(GmsMpiSummary *summary);

gboolean gms_mpi_is_title(const char *line);
gboolean gms_mpi_is_routine_heading(const char *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsMpiSummary, gms_mpi_summary_free)
