#pragma once

#include <glib.h>

/* What the process does when it ends before its work is done. */
typedef struct _GmsEnding GmsEnding;

/* Has a temporary file or folder removed if the process exits, or a signal such as an interrupt
 * ends it. path is not copied, so it may be a template that mkstemp() then fills in. */
GmsEnding *gms_ending_remove(const char *path);

/* Reading a mapped file past its new end raises SIGBUS. This makes that a message that names the
 * file, and exit status 1. */
GmsEnding *gms_ending_blame(const char *path, const void *start, gsize size);

/* Takes either of them back. */
void gms_ending_cancel(GmsEnding *ending);
