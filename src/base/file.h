#pragma once

#include <glib.h>
#include <sys/stat.h>

/* Reading files. What takes a limit refuses a file that is not regular, is empty or is larger. */

/* Returns a descriptor, or -1. It never blocks on a FIFO. */
int gms_file_open(const char *path, guint64 limit, struct stat *status, GError **error);

/* The same, for seeing what a file is. That does not count as reading it: see read-files.h. */
int gms_file_peek(const char *path, struct stat *status, GError **error);

/* Fast for large files, but one that is cut short while mapped ends the process, with a message. So
 * the window reads a copy instead. */
GBytes *gms_file_map(const char *path, guint64 limit, GError **error);

/* A private copy, followed by a NUL that its size does not count. */
GBytes *gms_file_read(const char *path, guint64 limit, GError **error);

/* Reads until size bytes are there or the file ends. Returns the count, or -1 with errno set. */
gssize gms_file_read_at(int descriptor, void *buffer, gsize size, guint64 offset);

/* Peeks at the first size bytes at most, and the size of the whole. Returns the count, or -1. */
gssize gms_file_read_head(const char *path, void *buffer, gsize size, guint64 *file_size);

/* Refuses a size past limit, blaming name. */
gboolean gms_file_check_size(guint64 size, guint64 limit, const char *name, GError **error);

/* Seconds since 1970, or 0 if there is no such file. */
gint64 gms_file_get_modified(const char *path);

/* Removes a temporary folder and all in it, following no link. */
void gms_file_remove_tree(const char *path);
