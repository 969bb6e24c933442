#pragma once

#include "base/progress.h"
#include "formats/kind.h"

/* The files behind a list of paths: folders listed, archives unpacked, each file recognised. */

typedef struct {
    char *path;     /* absolute, and readable for as long as the GmsInputs live */
    char *name;     /* what the user knows it by: as given, or "run.tar.gz/gmon.out.3" */
    gboolean named; /* given by itself or listed by our own archive, rather than come across */
    gint64 rank;    /* as recorded by our own archive, or -1 to take it from name */
    guint64 size;
    struct timespec modified;
    GBytes *kept; /* its contents, to be saved even if the next run overwrites it; or NULL */
} GmsInput;

/* Takes both strings. */
GmsInput *gms_input_new(char *path, char *name, gboolean named);
GmsInput *gms_input_copy(const GmsInput *input);
void gms_input_free(GmsInput *input);
/* Whether the file still has the size and the time that it was found with. */
gboolean gms_input_is_unchanged(const GmsInput *input);
/* Makes an error that starts with input's path start with its name instead. */
void gms_input_rename_error(const GmsInput *input, GError **error);

typedef struct {
    GStrv paths;                   /* as given, made absolute: pass them again to reload */
    GPtrArray *files[GMS_N_KINDS]; /* of GmsInput, in natural order of name; no archives */
    GPtrArray *notices;            /* about files that were skipped, or given twice */
    GError *refused;        /* about a skipped file that seems meant as the executable, or NULL */
    GHashTable *sources;    /* from archives: recorded path to unpacked path */
    double rate;            /* an override that an archive was saved with, or 0 */
    gboolean force;         /* an archive was saved despite a mismatch */
    gboolean ranks_guessed; /* an archive numbered its ranks by the order of their names */
    gboolean has_baseline;  /* an archive also holds the earlier side of a comparison */
    gboolean is_baseline;   /* and that is the side to unpack */
    GPtrArray *unpacked;    /* temporary folders, removed with the last reference */
} GmsInputs;

/* With no files. */
GmsInputs *gms_inputs_new(void);
/* With no files, and all else as in other. */
GmsInputs *gms_inputs_new_like(const GmsInputs *other);
/* Keeps the contents of the files that runs write, unless they are too large together. */
void gms_inputs_keep(GmsInputs *inputs);
/* NULL past the last of that kind. */
const GmsInput *gms_inputs_get(const GmsInputs *inputs, GmsKind kind, guint index);
GmsInputs *gms_inputs_ref(GmsInputs *inputs);
void gms_inputs_unref(GmsInputs *inputs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsInputs, gms_inputs_unref)
