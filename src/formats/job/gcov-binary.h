#pragma once

#include <glib.h>

/* As much of GCC's .gcno and .gcda files as it takes to hand them to gcov safely. */

/* The head of a .gcno or .gcda file. The two that belong together have the same stamp. */
typedef struct {
    gboolean is_notes;
    gboolean big_endian;
    guint major_version; /* of GCC */
    guint32 stamp;
} GmsGcovHeader;

#define GMS_GCOV_HEADER_BYTES 12

gboolean gms_gcov_read_header(const guint8 *data, gsize size, GmsGcovHeader *header);
/* Whether a .gcda file's records lead to its end mark. gcov takes what is cut off for zeros. */
gboolean gms_gcov_data_is_whole(const guint8 *data, gsize size);
