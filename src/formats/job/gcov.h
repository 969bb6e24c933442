#pragma once

#include "formats/job/reader.h"

/* What gcov writes: annotated source, or JSON, which may be compressed. */

typedef struct {
    guint32 line;
    guint64 executions; /* 0 for a line that never ran */
} GmsLineCount;

/* One function's part of a line's count. Each instance of a template is a function. */
typedef struct {
    GmsLineCount count;
    const char *function; /* interned: its symbol, or its name from gcov -m */
} GmsInstanceCount;

/* From the least to the most likely to be whole and up to date. */
typedef enum { GMS_GCOV_TEXT, GMS_GCOV_JSON, GMS_GCOV_OWN_RUN } GmsGcovOrigin;

/* The counts that one object file has for one source file. */
typedef struct {
    char *path;      /* absolute where the report tells the compiler's folder */
    char *data_file; /* as gcov was given it, or "" */
    GmsGcovOrigin origin;
    GArray
        *lines; /* of GmsLineCount, in any order; each instance of a template repeats its lines */
    GArray *instances; /* of GmsInstanceCount, as far as the report tells them */
} GmsGcovSource;

/* An array of GmsGcovSource. */
GPtrArray *gms_gcov_parse(const char *name, const guint8 *data, gsize size, GError **error);

/* gcov's JSON with one more member, by which it is read back as GMS_GCOV_OWN_RUN. */
GBytes *gms_gcov_mark_own_run(GBytes *json);

/* What the two layouts and their recognition share. */

/* Inflates at most limit bytes. *whole tells whether that was all, and undamaged. NULL if the data
 * is not gzip. */
GBytes *gms_gcov_inflate(const guint8 *data, gsize size, gsize limit, gboolean *whole);
gboolean gms_gcov_text_starts_at(const char *line);
/* Where gcov's JSON starts in a reader's text, or NULL. */
const char *gms_gcov_json_find(const char *text);
gboolean gms_gcov_json_read(GmsReader *reader, const char *start, GPtrArray *sources,
                            GError **error);
/* folder may be NULL. */
GmsGcovSource *gms_gcov_add_source(GPtrArray *sources, const char *folder, const char *path,
                                   const char *data_file, GmsGcovOrigin origin);
