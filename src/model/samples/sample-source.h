#pragma once

#include "formats/trace.h"
#include "model/profile-private.h"
#include "model/profile-source.h"

/* What sampled profiles hold: a tree of stacks, and the samples of each thread by time. */

/* An innermost frame on top of its caller's stack. Stacks are numbered depth first, so those that
 * lead through stack s are the ones from s up to its end. */
typedef struct {
    guint32 caller; /* GMS_NONE in an outermost frame */
    guint32 end;
    guint32 location, function;
    guint32 site; /* from the caller's location to function; GMS_NONE without a caller */
} GmsSampledStack;

/* How many samples an entry of a series stands for. */
typedef enum {
    GMS_SERIES_ONE_EACH,
    GMS_SERIES_BY_WEIGHT, /* as in folded stacks */
    GMS_SERIES_UNSAMPLED, /* none: it is time that no sample caught */
} GmsSeriesKind;

/* The samples that one thread has of one event, by time. */
typedef struct {
    guint32 rank;
    guint32 thread;  /* GMS_NONE without GMS_HAS_THREADS */
    guint64 metrics; /* a bit for each metric that it counts in, as CPU time does in wall time */
    GmsSeriesKind kind;
    gboolean is_waiting; /* in an MPI job: its time is or may be in MPI or the OpenMP runtime */
    double unit_cost;    /* of a weight of 1 */
    gint64 start;        /* what to add to its times to make them the profile's */

    guint32 length;
    gint64 *times;   /* in nanoseconds */
    double *before;  /* length + 1 sums: the weight of all earlier entries */
    guint32 *stacks; /* as recorded; see GmsSampleData.stack_of_recorded */
} GmsSeries;

#define GMS_MAX_METRICS 64

/* What a stack has to do with the parallel runtimes. */
typedef enum {
    GMS_STACK_IN_MPI = 1 << 0,
    GMS_STACK_IN_OPENMP = 1 << 1, /* in its runtime, and not in code that the runtime runs */
    GMS_STACK_IN_REGION = 1 << 2, /* of OpenMP; with the last flag, at the region's barrier */
} GmsStackFlags;

typedef enum { GMS_TEAM_NONE, GMS_TEAM_PRIMARY, GMS_TEAM_WORKER } GmsTeamRole;

struct _GmsSampleData {
    GArray *series; /* of GmsSeries, by rank and thread */

    guint32 n_stacks;
    GmsSampledStack *stacks;
    /* The series keep the numbers that their stacks were recorded with, so that profiles with other
     * trees can share them. */
    guint32 n_recorded;
    guint32 *stack_of_recorded;

    /* Only a whole profile has these. */
    guint8 *stack_flags; /* by recorded stack: GmsStackFlags */
    guint8 *team_roles;  /* by thread: GmsTeamRole; NULL without OpenMP workers */

    /* Where ranks are compared, the cost of a library is blamed on the own code that called it.
     * Both are NULL unless the profile is of an MPI job. */
    guint8 *is_library;        /* by function */
    guint32 *blamed_locations; /* by stack: its innermost own frame, or GMS_NONE */
};

extern const GmsProfileSource gms_sample_source;

/* Runs over a profile's series, from the one with the index first. */
#define GMS_FOR_SERIES(each, data, first)                                                          \
    for (guint each##_at = (first); each##_at < (data)->series->len; each##_at++)                  \
        for (const GmsSeries *(each) = &g_array_index((data)->series, GmsSeries, each##_at); each; \
             (each) = NULL)

/* An empty GArray of GmsSeries. */
GArray *gms_series_array_new(void);
/* Makes room for its length of entries. */
void gms_series_allocate(GmsSeries *series);
void gms_series_clear(GmsSeries *series);

/* Gives a profile that has its locations the tree of these recorded stacks, and adds their call
 * sites and arcs to any that it has. A frame whose location is GMS_NONE is left out, and its
 * samples go to its caller; if it has samples, one of its callers must be kept. */
void gms_samples_set_stacks(GmsProfile *profile, const GmsTraceStack *recorded, guint32 count);

/* The entries of a series that a query asks for. */
typedef struct {
    guint32 first, end;
} GmsSeriesRange;

/* This heeds the query's metric and times, but not its ranks or threads. */
GmsSeriesRange gms_series_find_range(const GmsSeries *series, const GmsQuery *query);
/* The entries between two times of the profile, where 0 leaves an end open. */
GmsSeriesRange gms_series_find_span(const GmsSeries *series, double from, double to);
/* The first entry of range that is not before a time of the profile, or else its end. */
guint32 gms_series_find_time(const GmsSeries *series, GmsSeriesRange range, double seconds);
gboolean gms_series_is_chosen(const GmsSeries *series, const GmsQuery *query);
/* The index of a rank's first series, or of the next one after it if it has none. */
guint32 gms_samples_first_series(const GmsSampleData *data, guint32 rank);

static inline double gms_series_cost(const GmsSeries *series, guint32 first, guint32 end)
{
    return (series->before[end] - series->before[first]) * series->unit_cost;
}

/* What a tally keeps of each stack. */
typedef struct {
    double self, total;
} GmsStackCost;

static inline const GmsStackCost *gms_tally_stack_costs(const GmsTally *tally)
{
    return tally->source_data;
}

/* For a pass over the stacks in their order: whether stack s is the outermost with some key, so
 * that recursion counts once. *covered belongs to the key, and starts as 0. */
static inline gboolean gms_stack_is_outermost(const GmsSampleData *data, guint32 s,
                                              guint32 *covered)
{
    if (s < *covered)
        return FALSE;
    *covered = data->stacks[s].end;
    return TRUE;
}

/* The parts of the source that have files of their own. */

GArray *gms_samples_measure_detours(const GmsTally *tally, const guint32 *group_of);
GArray *gms_samples_make_call_tree(const GmsTally *tally, GmsTreeFlags flags);
GPtrArray *gms_samples_find_paths(const GmsTally *tally, guint count);
void gms_samples_add_notices(const GmsTally *tally, GPtrArray *notices);
