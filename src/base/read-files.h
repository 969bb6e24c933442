#pragma once

#include <glib.h>
#include <sys/stat.h>

/* The files that this process has read, none of which an output may replace. Opening a file through
 * file.h adds it, so only other ways of reading need to. */

/* status may be NULL, if it is not at hand. */
void gms_read_files_add(const char *path, const struct stat *status);
/* Whether path leads to one of them, by whatever name or link. */
gboolean gms_read_files_contain(const char *path);
