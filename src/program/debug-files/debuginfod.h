#pragma once

#include "base/progress.h"

/* Downloads by build id from the servers in $DEBUGINFOD_URLS, into libdebuginfod's cache. Any
 * thread may ask. source is a path as the debug information has it, or NULL for the debug file. */

/* Returns the file's path. This is the only function of either program that uses the network. It
 * fails with G_IO_ERROR_NOT_FOUND if the servers answer that they lack the file. */
char *gms_debuginfod_download(const char *build_id, const char *source, const GmsProgress *progress,
                              GError **error);
gboolean gms_debuginfod_has_servers(void);
