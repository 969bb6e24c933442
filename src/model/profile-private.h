#pragma once

#include <pthread.h>

#include "model/profile.h"

/* How a profile is put together, for its loaders and its source. */

struct _GmsProfilePrivate {
    GStringChunk *strings;
    GDestroyNotify free_job;
    pthread_mutex_t location_lock, site_lock;
    GmsFrames *location_frames, *site_frames;
};

GmsProfile *gms_profile_new(GmsInputs *inputs, const GmsOptions *options);
/* Takes a reference to program, and returns the module's index. */
guint32 gms_profile_add_module(GmsProfile *profile, GmsProgram *program);
/* A copy of text that is safe to show, and lives as long as the profile. */
const char *gms_profile_keep_text(GmsProfile *profile, const char *text);
/* Makes the arcs from the call sites, in place of any that it had, and links the sites to them. */
void gms_profile_make_arcs(GmsProfile *profile);

/* The return address of a call site, as closely as it can be told. */
guint64 gms_site_find_return(const GmsProfile *profile, const GmsCallSite *site);
