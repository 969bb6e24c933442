#pragma once

#include "model/threads/groups.h"

/* What threads spend their time on. */

typedef enum {
    GMS_ACTIVITY_OWN_CODE,
    GMS_ACTIVITY_LIBRARIES,
    GMS_ACTIVITY_MPI,
    GMS_ACTIVITY_BARRIER, /* the OpenMP runtime, during a parallel region */
    GMS_ACTIVITY_WAITING, /* asleep, or an OpenMP worker between regions */
    GMS_N_ACTIVITIES,
} GmsActivity;

/* Translated. */
const char *gms_activity_name(GmsActivity activity);
/* That of a running thread whose stack has these GmsStackFlags; own code where they do not tell. */
GmsActivity gms_activity_of_flags(guint flags);

/* The bits, as in GmsSeries.metrics, of what tells how a query's threads ran and slept. Any measure
 * of time stands for both CPU time and waiting, and an event for itself. */
typedef struct {
    guint64 running, sleeping;
    GmsUnit unit;
} GmsUsageMetrics;

GmsUsageMetrics gms_usage_metrics(const GmsProfile *profile, guint32 metric);

/* Costs in the unit of those metrics. MPI and barriers count whether they spin or sleep. */
typedef struct {
    double work, mpi, barrier, waiting;
    double parallel_work; /* the part of work that is in OpenMP regions */
} GmsUsage;

/* By thread, chosen or not, within the query's span and never scaled. Free it with g_free(). */
GmsUsage *gms_usage_of_threads(const GmsProfile *profile, const GmsQuery *query);
void gms_usage_add(GmsUsage *sum, const GmsUsage *part);
