#pragma once

#include "model/profile.h"

/* One request to read files, and what came of it. No widgets. */

typedef enum {
    GMS_LOAD_OPEN,     /* in place of what is shown */
    GMS_LOAD_ADD,      /* to what is shown; another build turns this into GMS_LOAD_COMPARE */
    GMS_LOAD_REPEAT,   /* as one more run of what is shown, or else of its baseline */
    GMS_LOAD_COMPARE,  /* as the later side, with what is shown as the baseline */
    GMS_LOAD_BASELINE, /* as the baseline of what is shown */
    GMS_LOAD_RELOAD,   /* the files of what is shown, anew */
} GmsLoadPurpose;

typedef struct {
    GmsLoadPurpose purpose;
    GStrv paths;
    char *executable; /* chosen when asked, or NULL */
    GmsOptions *options;
    GmsProfile *shown;    /* or NULL */
    GmsProfile *compared; /* the baseline of that, if it is another run; else NULL */
    gboolean automatic;   /* the files changed; nobody asked */

    GmsProfile *profile;
    GmsProfile *baseline;      /* set too when the paths to open held two builds, or a comparison */
    gboolean repeats_baseline; /* the run that was added fits only that side */
    guint n_siblings;          /* of a profile that was opened; see siblings.h */
} GmsLoad;

/* Copies paths and options. */
GmsLoad *gms_load_new(GmsLoadPurpose purpose, const char *const *paths, const GmsOptions *options,
                      GmsProfile *shown);
/* The same request again. */
GmsLoad *gms_load_copy(const GmsLoad *load);
void gms_load_free(GmsLoad *load);

/* Slow, and safe in any thread. */
gboolean gms_load_run(GmsLoad *load, const GmsProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsLoad, gms_load_free)
