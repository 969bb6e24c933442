#include "formats/gmon-writer.h"

static void put(FILE *stream, guint64 value, guint size, gboolean big_endian)
{
    for (guint i = 0; i < size; i++)
        putc_unlocked((guchar)(value >> 8 * (big_endian ? size - 1 - i : i)), stream);
}

void gms_gmon_write_header(FILE *stream, GmsGmonTarget target)
{
    static const char spare[12];

    fputs("gmon", stream);
    put(stream, 1, 4, target.big_endian);
    fwrite(spare, 1, sizeof spare, stream);
}

void gms_gmon_write_histogram(FILE *stream, GmsGmonTarget target, const GmsBinning *binning,
                              guint32 rate, guint64 *samples, gboolean has_arcs)
{
    gboolean big_bins = target.big_endian && !gms_binning_is_from_probe(binning, has_arcs);

    for (gboolean more = TRUE; more && !ferror(stream);) {
        putc(GMS_GMON_TAG_HISTOGRAM, stream);
        put(stream, binning->low, target.pointer_size, target.big_endian);
        put(stream, binning->high, target.pointer_size, target.big_endian);
        put(stream, binning->n_bins, 4, target.big_endian);
        put(stream, rate, 4, target.big_endian);
        fwrite("seconds\0\0\0\0\0\0\0\0s", 1, 16, stream);

        more = FALSE;
        for (guint32 i = 0; i < binning->n_bins; i++) {
            guint64 part = MIN(samples[i], G_MAXUINT16);
            put(stream, part, 2, big_bins);
            samples[i] -= part;
            more |= samples[i] > 0;
        }
    }
}

void gms_gmon_write_arc(FILE *stream, GmsGmonTarget target, GmsGmonRecord arc)
{
    for (guint64 part; arc.count > 0 && !ferror(stream); arc.count -= part) {
        /* Some readers take the count as signed. */
        part = MIN(arc.count, G_MAXINT32);
        putc(GMS_GMON_TAG_ARC, stream);
        put(stream, arc.from, target.pointer_size, target.big_endian);
        put(stream, arc.to, target.pointer_size, target.big_endian);
        put(stream, part, 4, target.big_endian);
    }
}

void gms_gmon_write_block(FILE *stream, GmsGmonTarget target, GmsGmonRecord block)
{
    for (guint64 part; block.count > 0 && !ferror(stream); block.count -= part) {
        part = MIN(block.count, target.pointer_size == 8 ? G_MAXINT64 : G_MAXINT32);
        putc(GMS_GMON_TAG_BLOCKS, stream);
        put(stream, 1, 4, target.big_endian);
        put(stream, block.from, target.pointer_size, target.big_endian);
        put(stream, part, target.pointer_size, target.big_endian);
    }
}
