#pragma once

#include "base/bytes.h"

/* Reads forward through bytes. Past the end it gives zeros and sets failed. */
typedef struct {
    const guint8 *at, *end;
    gboolean big_endian;
    gboolean failed;
} GmsCursor;

static inline GmsCursor gms_cursor_new(const guint8 *data, gsize size, gboolean big_endian)
{
    static const guint8 nothing[1];

    return data ? (GmsCursor){data, data + size, big_endian, FALSE}
                : (GmsCursor){nothing, nothing, big_endian, FALSE};
}

static inline gsize gms_cursor_left(const GmsCursor *cursor)
{
    return cursor->end - cursor->at;
}

/* Steps over size bytes and returns them, or NULL. */
static inline const guint8 *gms_cursor_take(GmsCursor *cursor, guint64 size)
{
    const guint8 *start = cursor->at;

    if (G_UNLIKELY(size > gms_cursor_left(cursor))) {
        cursor->at = cursor->end;
        cursor->failed = TRUE;
        return NULL;
    }
    cursor->at += size;
    return start;
}

/* Steps over size bytes and returns a cursor for them alone. */
static inline GmsCursor gms_cursor_split(GmsCursor *cursor, guint64 size)
{
    return gms_cursor_new(gms_cursor_take(cursor, size), size, cursor->big_endian);
}

/* A cursor offset bytes further on. */
static inline GmsCursor gms_cursor_from(GmsCursor cursor, guint64 offset)
{
    gms_cursor_take(&cursor, offset);
    return cursor;
}

static inline guint64 gms_cursor_uint(GmsCursor *cursor, guint64 size)
{
    const guint8 *bytes = gms_cursor_take(cursor, size);
    guint64 value = 0;

    for (guint64 i = 0; bytes && i < size; i++)
        value = value << 8 | bytes[cursor->big_endian ? i : size - 1 - i];
    return value;
}

static inline guint64 gms_cursor_leb(GmsCursor *cursor, gboolean is_signed)
{
    guint64 value = 0;
    guint shift = 0, byte;

    do {
        byte = gms_cursor_uint(cursor, 1);
        if (shift < 64) {
            value |= (guint64)(byte & 0x7f) << shift;
            shift += 7;
        }
    } while (byte & 0x80);
    return is_signed && (byte & 0x40) && shift < 64 ? value | G_MAXUINT64 << shift : value;
}

static inline guint64 gms_cursor_uleb(GmsCursor *cursor)
{
    return gms_cursor_leb(cursor, FALSE);
}

/* Never NULL. */
static inline const char *gms_cursor_string(GmsCursor *cursor)
{
    const guint8 *nul = memchr(cursor->at, 0, gms_cursor_left(cursor));
    const guint8 *text =
        gms_cursor_take(cursor, nul ? (guint64)(nul - cursor->at) + 1 : G_MAXUINT64);

    return text ? (const char *)text : "";
}

static inline const char *gms_cursor_string_at(GmsCursor cursor, guint64 offset)
{
    gms_cursor_take(&cursor, offset);
    return gms_cursor_string(&cursor);
}

static inline guint64 gms_sign_extend(guint64 value, guint bits)
{
    guint64 sign = G_GUINT64_CONSTANT(1) << (bits - 1) % 64;

    return ((value & (2 * sign - 1)) ^ sign) - sign;
}
