#pragma once

#include "model/code/lines.h"

/* A source file as found on this machine. */
typedef struct {
    char *path;
    GBytes *bytes;
    gint64 modified;
    char *text; /* once decoded: valid UTF-8 with "\n" line ends, and no control characters but tabs
                 */
    gboolean newer_than_program;
} GmsSource;

/* Looks in the profile's archive, through the options' source maps and folders, at the recorded
 * path, through extra_maps (which may be NULL) and around the executable. Last it asks
 * debuginfod, if the options say so. Returns NULL if it is nowhere. */
char *gms_source_find(const GmsProfile *profile, const char *const *extra_maps, const char *file);
/* A profile that was loaded with copy_programs keeps what it first read, as it does its programs,
 * unless that was newer than they are. So an edit does not take the text from under the numbers. */
GmsSource *gms_source_read(const GmsProfile *profile, const char *const *extra_maps,
                           const char *file, GError **error);
/* Returns its text. */
const char *gms_source_decode(GmsSource *source);
/* Reads and decodes. */
GmsSource *gms_source_load(const GmsProfile *profile, const char *const *extra_maps,
                           const char *file, GError **error);
/* Has such a profile read its hottest files now, before they can be edited. */
void gms_sources_keep(const GmsProfile *profile, const GmsLines *lines);
void gms_source_free(GmsSource *source);

/* The "OLD=NEW" that takes a recorded path, and its neighbours, to where one was found. */
char *gms_source_learn_map(const char *file, const char *found);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsSource, gms_source_free)
