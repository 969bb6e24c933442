#pragma once

#include "base/progress.h"

/* Reads the members of a zip file, or of a tar file with any usual compression, in order. */
typedef struct _GmsArchiveReader GmsArchiveReader;

typedef struct {
    const char *name;
    guint64 size;
    gint64 modified;  /* seconds since 1970 */
    gboolean regular; /* not a link, folder or device */
} GmsMember;

/* name is what messages call the file. Both it and progress must outlive the reader. */
GmsArchiveReader *gms_archive_reader_open(const char *path, const char *name,
                                          const GmsProgress *progress, GError **error);
gboolean gms_archive_reader_is_zip(const GmsArchiveReader *reader);
/* *member lasts until the next call, and is NULL after the last one. */
gboolean gms_archive_reader_next(GmsArchiveReader *reader, const GmsMember **member,
                                 GError **error);
/* Returns the count, or -1. It is short only at the member's end, once its checksum has held. */
gssize gms_archive_reader_read(GmsArchiveReader *reader, void *buffer, gsize size, GError **error);
/* Passes over the hole that comes next in a sparse member, and returns its size, or 0. */
guint64 gms_archive_reader_skip_hole(GmsArchiveReader *reader);
void gms_archive_reader_free(GmsArchiveReader *reader);

/* Whether the file at path is a zip file with our manifest. */
gboolean gms_archive_is_ours(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsArchiveReader, gms_archive_reader_free)
