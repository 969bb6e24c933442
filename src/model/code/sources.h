#pragma once

#include "model/profile.h"

/* A source file as found on this machine. */
typedef struct {
    char *path;
    char *text; /* valid UTF-8 with "\n" line ends, and no control characters but tabs */
    gboolean newer_than_program;
} GmsSource;

/* Looks in the profile's archive, through the options' source maps and folders, at the recorded
 * path, through extra_maps (which may be NULL) and around the executable. Last it asks
 * debuginfod, if the options say so. Returns NULL if it is nowhere. */
char *gms_source_find(const GmsProfile *profile, const char *const *extra_maps, const char *file);
GmsSource *gms_source_load(const GmsProfile *profile, const char *const *extra_maps,
                           const char *file, GError **error);
void gms_source_free(GmsSource *source);

/* The "OLD=NEW" that takes a recorded path, and its neighbours, to where one was found. */
char *gms_source_learn_map(const char *file, const char *found);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsSource, gms_source_free)
