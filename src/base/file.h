#pragma once

#include <glib.h>
#include <sys/stat.h>

/* All of these refuse what is not a regular file, is empty or is larger than limit. */

/* Returns a descriptor, or -1. It never blocks on a FIFO. */
int gms_file_open(const char *path, guint64 limit, struct stat *status, GError **error);

/* Fast for large files, but a file that is overwritten while mapped kills the process. */
GBytes *gms_file_map(const char *path, guint64 limit, GError **error);

/* A private copy, followed by a NUL that its size does not count. */
GBytes *gms_file_read(const char *path, guint64 limit, GError **error);

/* Reads until size bytes are there or the file ends. Returns the count, or -1 with errno set. */
gssize gms_file_read_at(int descriptor, void *buffer, gsize size, guint64 offset);
