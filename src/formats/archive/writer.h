#pragma once

#include "base/progress.h"

/* Writes a zip file that replaces its target only once it is complete; see base/output.h. */
typedef struct _GmsArchiveWriter GmsArchiveWriter;

/* Both path and progress must outlive the writer. */
GmsArchiveWriter *gms_archive_writer_open(const char *path, const GmsProgress *progress,
                                          GError **error);
gboolean gms_archive_writer_add(GmsArchiveWriter *writer, const char *member, GBytes *contents,
                                gint64 modified, GError **error);
gboolean gms_archive_writer_commit(GmsArchiveWriter *writer, GError **error);
/* Discards whatever was not committed. */
void gms_archive_writer_free(GmsArchiveWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsArchiveWriter, gms_archive_writer_free)
