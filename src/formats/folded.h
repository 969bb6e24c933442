#pragma once

#include "formats/trace.h"

/* Folded stacks, the text that flame graphs are made from. Each line has a stack's frames from the
 * outermost on, with semicolons between them, and then a count: "main;parse;eval 30". */

/* is_whole says that head is all of the file, so that its last line is complete. */
gboolean gms_folded_is_one(const guint8 *head, gsize size, gboolean is_whole);

/* The trace has one thread, no times, and one metric that counts samples. Errors blame name. */
GmsTrace *gms_folded_read(GBytes *bytes, const char *name, GError **error);
