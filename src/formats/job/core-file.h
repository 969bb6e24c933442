#pragma once

#include <glib.h>

/* A text core file, as Blue Gene/L, /P and /Q write them. */

typedef struct {
    guint32 rank; /* GMS_NONE if the file does not say */
    guint32 signal;
    char signal_name[16]; /* in capitals; empty if the file names none */
    gboolean has_fault;   /* the first address is the failing instruction, not a return address */
    guint32 first_address, n_addresses; /* innermost first; at least one */
} GmsCoreThread;

typedef struct {
    GArray *threads;   /* of GmsCoreThread; never empty */
    GArray *addresses; /* of guint64 */
    char *warning;     /* about a last thread that was cut short and left out, or NULL */
} GmsCoreFile;

GmsCoreFile *gms_core_file_parse(const char *name, const guint8 *data, gsize size, GError **error);
void gms_core_file_free(GmsCoreFile *file);

/* Whether line is one that only a core file has, or the first of a stack after previous. */
gboolean gms_core_file_shows_at(const char *previous, const char *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsCoreFile, gms_core_file_free)
