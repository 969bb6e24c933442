#pragma once

#include <glib.h>

/* The list of what one of our archives holds. docs/formats.md describes its JSON. */

#define GMS_ARCHIVE_SUFFIX ".gmonscope"
#define GMS_MANIFEST_MEMBER "gmonscope.json"
/* The earlier side of a comparison has its own manifest and members in this folder. */
#define GMS_BASELINE_FOLDER "before/"
/* Version 2 added repeats, and ranks that are not gmon files. Only archives with those have it. */
#define GMS_MANIFEST_VERSION 2

typedef enum {
    GMS_ROLE_PROGRAM, /* the executable, or a shared library */
    GMS_ROLE_DEBUG,
    GMS_ROLE_RANK,
    GMS_ROLE_LIBRARY_PROFILE,
    GMS_ROLE_JOB,
    GMS_ROLE_SOURCE,
    GMS_N_ROLES,
} GmsRole;

typedef struct {
    GmsRole role;
    char *member;
    char *name;   /* what it was known by; for a source, its recorded path */
    char *sha256; /* of a file that several archives may share, or NULL */
    gint64 rank;  /* or -1 */
} GmsManifestFile;

typedef struct {
    double rate; /* an override, or 0 */
    gboolean force;
    gboolean ranks_guessed;
    gboolean has_baseline;
    gboolean is_sampled, has_repeats; /* only for writing, since the files themselves tell */
    GPtrArray *files;                 /* of GmsManifestFile */
    GHashTable *by_member;            /* of the same */
} GmsManifest;

GmsManifest *gms_manifest_new(void);
/* Copies the strings. Returns NULL if member is listed already. */
GmsManifestFile *gms_manifest_add(GmsManifest *manifest, GmsRole role, const char *member,
                                  const char *name);
GBytes *gms_manifest_to_json(const GmsManifest *manifest);
/* archive is what messages call the file. A later version is GMS_ERROR_UNSUPPORTED. */
GmsManifest *gms_manifest_parse(const char *json, gsize size, const char *archive, GError **error);
void gms_manifest_free(GmsManifest *manifest);

const char *gms_role_get_name(GmsRole role);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsManifest, gms_manifest_free)
