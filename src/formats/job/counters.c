#include "formats/job/counters.h"

#include <glib/gi18n.h>

#include "formats/job/scan.h"

const char *gms_counter_file_keep(GmsCounterFile *file, const char *start, const char *end)
{
    g_autofree char *copy = gms_scan_copy(start, end);

    return g_string_chunk_insert_const(file->strings, copy);
}

static gboolean read_any_layout(GmsReader *reader, GmsCounterFile *file, GError **error)
{
    for (const char *line; (line = gms_reader_next(reader));) {
        if (gms_hpm_starts_at(line))
            return gms_hpm_read(reader, file, error);
        if (gms_libhpm_starts_at(line))
            return gms_libhpm_read(reader, file, error);
        if (gms_perf_starts_at(line))
            return gms_perf_read(reader, file, error);
    }
    return TRUE;
}

GmsCounterFile *gms_counter_file_parse(const char *name, const guint8 *data, gsize size,
                                       GError **error)
{
    g_autoptr(GmsReader) reader = gms_reader_new(name, data, size);
    g_autoptr(GmsCounterFile) file = g_new0(GmsCounterFile, 1);

    file->readings = g_array_new(FALSE, FALSE, sizeof(GmsCounterReading));
    file->strings = g_string_chunk_new(256);
    if (!read_any_layout(reader, file, error))
        return NULL;
    if (file->readings->len == 0) {
        gms_reader_fail(reader, error, _("the file ends without any counter’s value"));
        return NULL;
    }
    return g_steal_pointer(&file);
}

void gms_counter_file_free(GmsCounterFile *file)
{
    g_array_unref(file->readings);
    g_string_chunk_free(file->strings);
    g_free(file->warning);
    g_free(file);
}
