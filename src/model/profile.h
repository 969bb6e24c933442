#pragma once

#include "model/inputs.h"
#include "model/metric.h"
#include "model/options.h"
#include "program/program.h"

/* One build and the runs made with it, as immutable flat arrays. Any thread may read it. */

typedef struct _GmsJob GmsJob;
typedef struct _GmsProfileSource GmsProfileSource;
typedef struct _GmsGmonData GmsGmonData;
typedef struct _GmsSampleData GmsSampleData;

/* The executable or a shared library; or code without a file, such as the kernel, whose program
 * has only names. Its function f has the id first_function + f. */
typedef struct {
    GmsProgram *program;
    guint32 first_function;
} GmsModule;

/* A place in the code that samples can be charged to. It lies in one function and on one line. */
typedef struct {
    guint64 address;
    guint64 start, end; /* its samples are of the instructions that start in this range */
    guint32 function;
} GmsLocation;

/* Two different functions of which one called the other. Sorted by caller, then callee. */
typedef struct {
    guint32 caller, callee;
} GmsArc;

typedef enum {
    GMS_CALL_ARC,
    GMS_CALL_RECURSIVE, /* a function called itself */
    GMS_CALL_OUTSIDE,   /* the caller is in no module */
    GMS_CALL_INTERNAL,  /* between own pieces, into an OpenMP body or out of the module */
    GMS_CALL_BLOCK,     /* no call, but the count of the basic block at from */
} GmsCallKind;

/* One place that calls one function. */
typedef struct {
    guint64 from, to; /* as recorded, but as addresses of the file */
    guint32 caller;   /* GMS_NONE for GMS_CALL_OUTSIDE */
    guint32 callee;
    guint32 arc;    /* GMS_NONE unless GMS_CALL_ARC */
    guint16 module; /* of from */
    guint8 kind : 7;
    guint8 inferred : 1; /* found in the code; it has no count, and may never have been taken */
    guint8 slack; /* the return address lies in [from, from + slack); 0 if from is only an entry */
} GmsCallSite;

/* One member of a job: a gmon file's process, or all the processes of one recording. */
typedef struct {
    guint32 number;        /* what people know it by; unique in the profile */
    gint64 pid;            /* or -1 */
    const char *host;      /* safe to show, or NULL */
    const GmsInput *input; /* the file that it wrote */
    const char *file; /* the last part of that name, with its folder where names repeat; safe */
} GmsRank;

typedef struct {
    gint64 time; /* nanoseconds since the profile's start */
    guint64 bytes;
} GmsResidentSize;

/* Numbers that are not known are NAN, or -1 for ids. Names are safe to show. */
typedef struct {
    const char *name;
    gint64 pid;
    guint32 rank;      /* an index in the profile's ranks */
    double start, end; /* seconds since the profile's start */
    double user_seconds, system_seconds;
    double peak_bytes, minor_faults, major_faults;
    guint32 n_resident_sizes;
    GmsResidentSize *resident_sizes; /* by time */
} GmsProcess;

typedef struct {
    const char *name;
    gint64 tid;
    guint32 process;
} GmsThread;

/* What a view or a column may need of a profile. */
typedef enum {
    GMS_HAS_STACKS = 1 << 0,
    GMS_HAS_THREADS = 1 << 1,
    GMS_HAS_CALL_COUNTS = 1 << 2,
    GMS_HAS_TIMES = 1 << 3, /* each sample says when it was taken */
} GmsCapabilities;

typedef struct _GmsProfilePrivate GmsProfilePrivate;

typedef struct {
    GmsInputs *inputs;
    GmsOptions *options;
    const char *name; /* of the executable, safe to show */

    guint32 n_modules; /* the executable comes first */
    GmsModule *modules;
    guint32 n_functions;

    GmsCapabilities capabilities;
    guint32 n_metrics; /* at least one; the first is the usual one */
    GmsMetric *metrics;
    double rate;     /* the samples per second of the first gmon file; 0 without one */
    double duration; /* in seconds, with GMS_HAS_TIMES */

    guint32 n_ranks;                /* 0 when only core files were given */
    GmsRank *ranks;                 /* by number */
    gboolean ranks_guessed;         /* the names hold no ranks, so their order stands in */
    guint32 n_processes, n_threads; /* 0 without GMS_HAS_THREADS; both are ordered by rank */
    GmsProcess *processes;
    GmsThread *threads;

    guint32 n_locations;
    GmsLocation *locations;

    guint32 n_sites, n_arcs;
    GmsCallSite *sites;
    GmsArc *arcs;
    guint32 *first_arc_from; /* f calls along arcs[first_arc_from[f]] up to [f + 1] */
    guint32 *first_arc_to;   /* f is called along arcs[arcs_to[first_arc_to[f]]] up to [f + 1] */
    guint32 *arcs_to;

    GPtrArray *notices; /* about the files; see gms_trust_check() for those about the numbers */
    GmsJob *job;        /* the other files that the job left; never NULL */

    /* The source answers queries from the data that it owns. See profile-source.h. */
    const GmsProfileSource *source;
    GmsGmonData *gmon;      /* or NULL */
    GmsSampleData *samples; /* or NULL */
    GmsProfilePrivate *priv;
} GmsProfile;

GmsProfile *gms_profile_ref(GmsProfile *profile);
void gms_profile_unref(GmsProfile *profile);

/* The profile as it was loaded, if this one was derived from it; else this one. */
GmsProfile *gms_profile_get_whole(const GmsProfile *profile);

/* Whether it has all of these. */
static inline gboolean gms_profile_has(const GmsProfile *profile, GmsCapabilities capabilities)
{
    return (profile->capabilities & capabilities) == capabilities;
}

/* The module of a function; *local, if given, becomes its id in that module's program. */
const GmsModule *gms_profile_module_of(const GmsProfile *profile, guint32 function, guint32 *local);
/* These are as in program.h. */
const char *gms_profile_function_name(const GmsProfile *profile, guint32 function);
const char *gms_profile_function_short_name(const GmsProfile *profile, guint32 function);
GmsFunctionKind gms_profile_function_kind(const GmsProfile *profile, guint32 function);
const GmsPiece *gms_profile_function_entry(const GmsProfile *profile, guint32 function);
GmsPlace gms_profile_function_place(const GmsProfile *profile, guint32 function);
void gms_profile_prepare_places(const GmsProfile *profile, const guint32 *functions, guint32 count,
                                const GmsProgress *progress);
/* The symbols of its pieces, safe to show. */
GStrv gms_profile_function_symbols(const GmsProfile *profile, guint32 function);
guint32 gms_profile_main_function(const GmsProfile *profile);
guint32 gms_profile_find_arc(const GmsProfile *profile, guint32 caller, guint32 callee);
/* The index in metrics of the first with this name, or GMS_NONE. */
guint32 gms_profile_find_metric(const GmsProfile *profile, const char *name);
/* The index in ranks of a rank number, or GMS_NONE. */
guint32 gms_profile_find_rank(const GmsProfile *profile, guint32 number);

/* The frames of every location, decoded on first use. NULL only when cancelled. */
const GmsFrames *gms_profile_get_location_frames(const GmsProfile *profile,
                                                 const GmsProgress *progress);
/* The same for every call site. */
const GmsFrames *gms_profile_get_site_frames(const GmsProfile *profile,
                                             const GmsProgress *progress);

/* Whether frame, one of an item's, is the first of them on its line. Nested templates pass through
 * one line again and again, and a sample counts there once. */
gboolean gms_frame_is_first_on_line(const GmsFrames *frames, guint32 item, guint32 frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsProfile, gms_profile_unref)
