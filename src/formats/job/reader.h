#pragma once

#include <glib.h>

/* Reads text that may have been mailed or pasted, line by line. It decodes it, undoes
 * every kind of line end, no-break spaces, terminal colours, indentation and "> " quoting, and
 * skips blank lines. */
typedef struct {
    const char *name; /* of the file, for messages */
    char *text;       /* all of it, with "\n" line ends */
    gsize size;
    gsize next;
    GString *line;
    guint number; /* of the line last returned, from 1 */
} GmsReader;

GmsReader *gms_reader_new(const char *name, const guint8 *data, gsize size);
void gms_reader_free(GmsReader *reader);

/* The next line, which lasts until the one after is asked for; NULL at the end. */
const char *gms_reader_next(GmsReader *reader);
/* Sets "NAME:LINE: cause" and returns FALSE. */
gboolean gms_reader_fail(const GmsReader *reader, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsReader, gms_reader_free)
