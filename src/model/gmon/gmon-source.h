#pragma once

#include "formats/gmon.h"
#include "model/profile-private.h"
#include "model/profile-source.h"

/* What gmon files hold: histograms and call counts. Outside this folder, only the loader, own/
 * and the gprof command look at it. */

/* The shape of a histogram that some run has, at the addresses of its module's file. */
typedef struct {
    GmsBinning binning;
    double rate;
    guint32 module;
} GmsHistogramShape;

/* A histogram bin that some run has samples in. It is cut into the profile's locations. */
typedef struct {
    guint64 start, end;
    double rate;
    guint32 module;
    guint32 first_location, n_locations;
    guint32 histogram, index; /* where it is in the files */
} GmsBin;

typedef struct {
    guint32 bin;
    guint32 samples;
} GmsHit;

/* How often each of some call sites was taken. A GAtomicRcBox, as is sites. */
typedef struct {
    guint32 length;
    guint32 *sites; /* shared between runs that took the same sites; a site may repeat */
    guint32 *low;
    guint32 *high; /* the counts' upper halves, or NULL if all are zero */
} GmsCallCounts;

/* The data of one gmon file. */
typedef struct {
    const GmsInput *input;
    guint32 rank; /* the index of the rank that wrote it; GMS_NONE if all wrote it together */
    guint32 module;
    double rate; /* of its first histogram, or 0 without one */
    guint64 samples;
    double cost;
    GmsHit fullest; /* the 16-bit counter that came closest to wrapping */
    guint32 n_hits;
    GmsHit *hits;         /* by bin; a bin may repeat */
    GmsCallCounts *calls; /* shared between runs that made the same calls */
} GmsRun;

/* What a function's machine code tells about the calls that no file holds. */
typedef enum {
    GMS_TRAIT_CALLS_ONLY_KNOWN = 1 << 0,    /* every call that it makes is counted */
    GMS_TRAIT_HAS_UNKNOWN_CALLERS = 1 << 1, /* besides those of its arcs */
    GMS_TRAIT_RUN_BY_SYSTEM = 1 << 2,       /* before or after main */
    GMS_TRAIT_STARTED = 1 << 3,             /* its address goes to a thread, or to a sort */
} GmsFunctionTraits;

/* A function in a shared library that sampled code calls. */
typedef struct {
    const char *name; /* safe to show */
    guint32 caller;   /* one that has samples where the call returns, or GMS_NONE */
} GmsLibraryCall;

struct _GmsGmonData {
    /* Each rank's run has the rank's index. The libraries' LD_PROFILE files follow. */
    guint32 n_runs;
    GmsRun *runs;

    GArray *shapes; /* of GmsHistogramShape, which GmsBin.histogram indexes */
    guint32 n_bins;
    GmsBin *bins;    /* by module and address */
    double *weights; /* by location: its share of its bin */
    guint8 *traits;  /* by function: its GmsFunctionTraits */
    guint roles;     /* the GmsRole flags of what the functions that ran call */
    GArray *library_calls;
    guint32 *library_call_of_bin; /* that its samples are a clue to, or GMS_NONE */

    GmsGmonTarget target;
    gboolean shares_folder; /* the only file is a gmon.out that other ranks may have overwritten */
};

extern const GmsProfileSource gms_gmon_source;

GmsGmonData *gms_gmon_data_new(void);
void gms_gmon_data_free(GmsGmonData *gmon);
void gms_run_clear(GmsRun *run);
void gms_call_counts_unref(GmsCallCounts *counts);
void gms_call_counts_add_to(const GmsCallCounts *counts, guint times, guint64 *site_calls);

/* Whether a run counts with these ranks. A library's run, which all of them wrote, needs all. */
static inline gboolean gms_run_counts(const GmsRun *run, const GmsRankSet *ranks)
{
    return run->rank != GMS_NONE ? ranks->has[run->rank] : ranks->count == ranks->size;
}

/* A tally's samples, by bin. */
static inline const guint64 *gms_tally_bin_samples(const GmsTally *tally)
{
    return tally->source_data;
}

/* Fills in the calls of a tally's sites, arcs and functions. */
void gms_gmon_count_calls(GmsTally *tally);
/* The same where those of the sites are there already. */
void gms_gmon_add_site_calls(GmsTally *tally);

/* The parts of the source that have files of their own. */

/* Finds the cycles, and from self times and calls estimates every total and every arc's time. */
void gms_gmon_propagate(GmsTally *tally);
/* Its last two steps. */
void gms_gmon_prove_ranges(GmsTally *tally);
void gms_gmon_estimate_totals(GmsTally *tally);
void gms_gmon_total_groups(const GmsTally *tally, const guint32 *group_of, guint32 n_groups,
                           double *totals);
GArray *gms_gmon_make_call_tree(const GmsTally *tally, GmsTreeFlags flags);
GPtrArray *gms_gmon_find_paths(const GmsTally *tally, guint count);
void gms_gmon_add_notices(const GmsTally *tally, GPtrArray *notices);
void gms_gmon_check_threads(const GmsTally *tally, GPtrArray *notices);
/* Returns whether it gave a notice. */
gboolean gms_gmon_check_forks(const GmsTally *tally, GPtrArray *notices);
