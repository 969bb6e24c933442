#include "formats/job/gcov-binary.h"

#include "base/bytes.h"

gboolean gms_gcov_read_header(const guint8 *data, gsize size, GmsGcovHeader *header)
{
    enum { NOTES_MAGIC = 0x67636e6f, DATA_MAGIC = 0x67636461 };

    if (size < GMS_GCOV_HEADER_BYTES)
        return FALSE;

    header->big_endian = data[0] == 'g';
    header->stamp = gms_read_u32(data + 8, header->big_endian);

    guint32 magic = gms_read_u32(data, header->big_endian);
    header->is_notes = magic == NOTES_MAGIC;

    /* "408*" is 4.8, and "B22*" is 12.2. */
    guint32 version = gms_read_u32(data + 4, header->big_endian);
    guint8 first = version >> 24, second = version >> 16, third = version >> 8;
    header->major_version = first >= 'A' ? 10 * (first - 'A') + second - '0' : first - '0';
    return (magic == NOTES_MAGIC || magic == DATA_MAGIC) && g_ascii_isalnum(first) &&
           g_ascii_isdigit(second) && g_ascii_isdigit(third);
}

gboolean gms_gcov_data_is_whole(const guint8 *data, gsize size)
{
    GmsGcovHeader header;

    if (!gms_gcov_read_header(data, size, &header))
        return FALSE;

    /* GCC 12 added a checksum to the header, and gives lengths in bytes rather than words. */
    gboolean in_bytes = header.major_version >= 12;
    for (guint64 at = GMS_GCOV_HEADER_BYTES + (in_bytes ? 4 : 0); at + 4 <= size;) {
        if (gms_read_u32(data + at, header.big_endian) == 0)
            return TRUE;
        if (at + 8 > size)
            break;
        /* A negative length stands for counters that are all zero and left out. */
        gint64 length = (gint32)gms_read_u32(data + at + 4, header.big_endian);
        at += 8 + MAX(length, 0) * (in_bytes ? 1 : 4);
    }
    return FALSE;
}
