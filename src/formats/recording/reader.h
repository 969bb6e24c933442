#pragma once

#include "formats/trace.h"

/* Whether a file that starts with head is a recording, of any version. */
gboolean gms_recording_is_one(const guint8 *head, gsize size);

/* A file that ends early gives what it holds, with cut_short set. Errors blame name. Stacks are as
 * the file lists them: gms_trace_intern_stack() must not be used to add to them. */
GmsTrace *gms_recording_read(GBytes *bytes, const char *name, GError **error);
