#pragma once

#include <glib.h>
#include <string.h>

/* Unaligned integers of either byte order. The caller has checked the bounds. */

#define GMS_DEFINE_READER(bits)                                                                    \
    static inline guint##bits gms_read_u##bits(const guint8 *at, gboolean big_endian)              \
    {                                                                                              \
        guint##bits value;                                                                         \
        memcpy(&value, at, sizeof value);                                                          \
        return big_endian ? GUINT##bits##_FROM_BE(value) : GUINT##bits##_FROM_LE(value);           \
    }

GMS_DEFINE_READER(16)
GMS_DEFINE_READER(32)
GMS_DEFINE_READER(64)

/* size is 4 or 8. */
static inline guint64 gms_read_word(const guint8 *at, guint size, gboolean big_endian)
{
    return size == 8 ? gms_read_u64(at, big_endian) : gms_read_u32(at, big_endian);
}
