#pragma once

#include <glib.h>
#include <stdio.h>

/* A file that replaces its target only once it is complete. "-" is standard output, and a target
 * that is not a regular file, such as a pipe, is written in place. A link is written through.
 * A file that this process has read is never replaced, even if it is read after the opening. */
typedef struct _GmsOutput GmsOutput;

GmsOutput *gms_output_open(const char *path, GError **error);
/* For the two exceptions to that: a sum of gmon files may replace one of them, and so may one of
 * our archives. is_earlier says whether the file at path is of the kind being written. */
GmsOutput *gms_output_renew(const char *path, gboolean (*is_earlier)(const char *path),
                            GError **error);
/* Writes need no checks of their own: committing reports the first that failed. */
FILE *gms_output_get_stream(GmsOutput *output);
gboolean gms_output_commit(GmsOutput *output, GError **error);
/* Discards whatever was not committed. */
void gms_output_free(GmsOutput *output);

gboolean gms_output_write_all(const char *path, const void *data, gsize size, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsOutput, gms_output_free)
