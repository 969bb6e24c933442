#pragma once

#include "model/inputs.h"
#include "model/options.h"
#include "program/program.h"

/* One build and the runs made with it, as immutable flat arrays. Any thread may read it. */

typedef struct _GmsJob GmsJob;

/* The executable, or a shared library. Its function f has the id first_function + f. */
typedef struct {
    GmsProgram *program;
    guint32 first_function;
} GmsModule;

/* A histogram bin that some run has samples in. Bins are sorted by module and address. */
typedef struct {
    guint64 start, end;
    double rate;
    guint32 module;
    guint32 first_spot, n_spots;
    guint32 histogram, index; /* where it is in the files */
} GmsBin;

/* A share of a bin that lies in one function and is taken to lie on one line. */
typedef struct {
    guint64 address;
    double weight; /* a bin's weights add up to 1 */
    guint32 function;
} GmsSpot;

typedef struct {
    guint32 bin;
    guint32 samples;
} GmsHit;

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

/* One place that calls one function, as gmon files record it. */
typedef struct {
    guint64 from, to; /* as recorded, but as addresses of the file */
    guint32 caller;   /* GMS_NONE for GMS_CALL_OUTSIDE */
    guint32 callee;
    guint32 arc; /* GMS_NONE unless GMS_CALL_ARC */
    guint16 module;
    guint8 kind;
    guint8 slack; /* the return address lies in [from, from + slack); 0 if from is only an entry */
} GmsCallSite;

typedef struct _GmsCallCounts GmsCallCounts;

/* The data of one gmon file. */
typedef struct {
    const GmsInput *input;
    const char *file; /* the last part of its name, with its folder where names repeat; safe */
    guint32 rank;     /* the number that people know it by; unique in the profile */
    gint64 pid;       /* from a name such as PREFIX.PID, or -1 */
    guint32 module;
    double rate; /* of its first histogram, or 0 without one */
    guint64 samples;
    double cost;
    GmsHit fullest; /* the 16-bit counter that came closest to wrapping */
    guint32 n_hits;
    GmsHit *hits;         /* by bin; a bin may repeat */
    GmsCallCounts *calls; /* shared between runs that made the same calls */
} GmsRun;

typedef struct _GmsProfilePrivate GmsProfilePrivate;

typedef struct {
    GmsInputs *inputs;
    GmsOptions *options;
    const char *name; /* of the executable, safe to show */

    guint32 n_modules; /* the executable comes first */
    GmsModule *modules;
    guint32 n_functions;

    /* The first n_ranks runs are processes, by rank. The rest are libraries' LD_PROFILE files,
     * which all processes write together. There are none when only core files were given. */
    guint32 n_ranks, n_runs;
    GmsRun *runs;
    gboolean ranks_guessed; /* the names hold no ranks, so their order stands in */

    guint32 n_bins, n_spots;
    GmsBin *bins;
    GmsSpot *spots;

    guint32 n_sites, n_arcs;
    GmsCallSite *sites;
    GmsArc *arcs;
    guint32 *first_arc_from; /* f calls along arcs[first_arc_from[f]] up to [f + 1] */
    guint32 *first_arc_to;   /* f is called along arcs[arcs_to[first_arc_to[f]]] up to [f + 1] */
    guint32 *arcs_to;

    GPtrArray *notices; /* about the files; see gms_trust_check() for those about the numbers */
    GmsJob *job;        /* the other files that the job left; never NULL */
    GmsProfilePrivate *priv;
} GmsProfile;

/* Loads files and folders in any order, finding the executable if none is among them. */
GmsProfile *gms_profile_load(const char *const *paths, const GmsOptions *options,
                             const GmsProgress *progress, GError **error);
/* A new profile with paths added to profile's files and the same function ids. Files of another
 * build fail with GMS_ERROR_MISMATCH. */
GmsProfile *gms_profile_load_more(GmsProfile *profile, const char *const *paths,
                                  const GmsProgress *progress, GError **error);
GmsProfile *gms_profile_ref(GmsProfile *profile);
void gms_profile_unref(GmsProfile *profile);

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
/* The index in runs of a rank number, or GMS_NONE. */
guint32 gms_profile_find_rank(const GmsProfile *profile, guint32 rank);

/* The frames of every spot, decoded on first use. NULL only when cancelled. */
const GmsFrames *gms_profile_get_spot_frames(const GmsProfile *profile,
                                             const GmsProgress *progress);
/* The same for every call site. */
const GmsFrames *gms_profile_get_site_frames(const GmsProfile *profile,
                                             const GmsProgress *progress);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsProfile, gms_profile_unref)
