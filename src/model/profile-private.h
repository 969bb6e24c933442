#pragma once

#include <pthread.h>

#include "model/labels.h"

/* How a profile is put together, for its loaders and its source. */

typedef struct _GmsFoldedCalls GmsFoldedCalls;

struct _GmsProfilePrivate {
    GStringChunk *strings;
    GDestroyNotify free_job;
    pthread_mutex_t location_lock, site_lock, loops_lock;
    GmsFrames *location_frames, *site_frames;
    GHashTable *code_loops; /* function to its GmsCodeLoops, once those were needed */
    GmsLabels *labels;
    GPtrArray *repeats;          /* of GmsProfile; see repeats.h */
    const GPtrArray *other_runs; /* while it is loaded: the GmsProfiles that may lend programs */
    pthread_mutex_t sources_lock;
    GHashTable *kept_sources; /* see code/sources.c; NULL before the first */

    /* These are NULL except in a profile of own code. See own/my-code.h. */
    GmsProfile *whole;
    GStrv code_rules;
    const char **library_callees; /* by location: the library function that it is charged for */
    GmsFoldedCalls *folded_calls; /* for gmon files */
};

GmsProfile *gms_profile_new(GmsInputs *inputs, const GmsOptions *options);
/* A profile that shares all with whole but the source, locations, call sites and arcs. */
GmsProfile *gms_profile_derive(GmsProfile *whole);
/* Takes a reference to program, and returns the module's index. */
guint32 gms_profile_add_module(GmsProfile *profile, GmsProgram *program);
/* A copy of text that is safe to show, and lives as long as the profile. */
const char *gms_profile_keep_text(GmsProfile *profile, const char *text);
/* Makes the arcs from the call sites, in place of any that it had, and links the sites to them. */
void gms_profile_make_arcs(GmsProfile *profile);

/* The return address of a call site, as closely as it can be told. */
guint64 gms_site_find_return(const GmsProfile *profile, const GmsCallSite *site);
