#include "formats/job/gcov.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <math.h>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/job/scan.h"

GBytes *gms_gcov_inflate(const guint8 *data, gsize size, gsize limit, gboolean *whole)
{
    if (size < 2 || data[0] != 0x1f || data[1] != 0x8b)
        return NULL;

    g_autoptr(GZlibDecompressor) gzip = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
    GByteArray *inflated = g_byte_array_new();
    GConverterResult result = G_CONVERTER_CONVERTED;
    while (result == G_CONVERTER_CONVERTED && inflated->len < limit) {
        guint8 buffer[16384];
        gsize read = 0, written = 0;

        result = g_converter_convert(G_CONVERTER(gzip), data, size, buffer, sizeof buffer,
                                     G_CONVERTER_INPUT_AT_END, &read, &written, NULL);
        g_byte_array_append(inflated, buffer, written);
        data += read;
        size -= read;
    }
    *whole = result == G_CONVERTER_FINISHED;
    return g_byte_array_free_to_bytes(inflated);
}

static void free_source(gpointer data)
{
    GmsGcovSource *source = data;

    g_free(source->path);
    g_free(source->data_file);
    g_array_unref(source->lines);
    g_array_unref(source->instances);
    g_free(source);
}

GmsGcovSource *gms_gcov_add_source(GPtrArray *sources, const char *folder, const char *path,
                                   const char *data_file, GmsGcovOrigin origin)
{
    GmsGcovSource *source = g_new0(GmsGcovSource, 1);

    source->path = gms_path_resolve(folder, path);
    source->data_file = g_strdup(data_file);
    source->origin = origin;
    source->lines = g_array_new(FALSE, FALSE, sizeof(GmsLineCount));
    source->instances = g_array_new(FALSE, FALSE, sizeof(GmsInstanceCount));
    g_ptr_array_add(sources, source);
    return source;
}

static const char *scan_source_title(const char *line)
{
    return gms_scan(line, "- : 0 : source :");
}

gboolean gms_gcov_text_starts_at(const char *line)
{
    return scan_source_title(line) != NULL;
}

/* "12"; "12*" where part of the line never ran; "1.2k" from gcov -H; "#####" or "=====" for 0. */
static gboolean read_executions(const char *text, const char *colon, guint64 *executions)
{
    static const char prefixes[] = "kmgtp";
    g_autofree char *count = gms_scan_copy(text, colon);
    gsize length = strlen(count);

    if (length > 0 && (strspn(count, "#") == length || strspn(count, "=") == length)) {
        *executions = 0;
        return TRUE;
    }
    if (length > 0 && count[length - 1] == '*')
        count[--length] = '\0';

    const char *prefix = length > 0 ? strchr(prefixes, g_ascii_tolower(count[length - 1])) : NULL;
    if (!prefix)
        return g_ascii_string_to_unsigned(count, 10, 0, G_MAXINT64, executions, NULL);

    double rounded;
    count[length - 1] = '\0';
    if (!gms_scan_ended(gms_scan(count, "%f", &rounded)) || rounded > 1000)
        return FALSE;
    *executions = round(rounded * pow(1000, prefix - prefixes + 1));
    return TRUE;
}

static gboolean read_text(GmsReader *reader, GPtrArray *sources, GError **error)
{
    GmsGcovSource *source = NULL;
    guint32 last_line = 0;
    const char *instance = NULL;
    gboolean after_rule = FALSE;

    for (const char *line, *rest; (line = gms_reader_next(reader));) {
        const char *colon = strchr(line, ':');
        GmsLineCount count = {0};
        gboolean has_number = gms_scan(colon, ": %u :", &count.line) != NULL;

        /* An instance's name stands between a rule and its lines. */
        if (after_rule) {
            g_autofree char *name = !has_number && g_str_has_suffix(line, ":")
                                        ? g_strndup(line, strlen(line) - 1)
                                        : NULL;
            instance = name ? gms_text_intern(name) : NULL;
        }
        after_rule = g_str_has_prefix(line, "-----");

        if ((rest = scan_source_title(line))) {
            source = gms_gcov_add_source(sources, NULL, rest, "", GMS_GCOV_TEXT);
            last_line = 0;
        } else if (source && (rest = gms_scan(line, "- : 0 : data :"))) {
            g_free(source->data_file);
            source->data_file = g_strdup(rest);
        } else if (source && has_number && (count.line > last_line || instance)) {
            /* Lines that come again are one instance's share of what was shown above. */
            gboolean is_share = count.line <= last_line;

            last_line = MAX(last_line, count.line);
            if (gms_scan(line, "- :"))
                continue;
            if (!read_executions(line, colon, &count.executions))
                return gms_reader_fail(reader, error, _("expected a count of executions"));
            if (is_share)
                g_array_append_vals(source->instances, &(GmsInstanceCount){count, instance}, 1);
            else
                g_array_append_val(source->lines, count);
        }
    }
    if (last_line == 0 && sources->len <= 1)
        return gms_reader_fail(reader, error, _("the report ends without any line of source"));
    return TRUE;
}

GPtrArray *gms_gcov_parse(const char *name, const guint8 *data, gsize size, GError **error)
{
    gboolean whole = TRUE;
    g_autoptr(GBytes) inflated = gms_gcov_inflate(data, size, GMS_MAX_TEXT_BYTES + 1, &whole);

    if (inflated)
        data = g_bytes_get_data(inflated, &size);
    if (!gms_file_check_size(size, GMS_MAX_TEXT_BYTES, name, error))
        return NULL;
    if (!whole) {
        gms_fail(error, GMS_ERROR_INVALID, name, _("the compressed data is damaged or cut short"));
        return NULL;
    }

    g_autoptr(GmsReader) reader = gms_reader_new(name, data, size);
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(free_source);
    const char *json = gms_gcov_json_find(reader->text);
    if (json ? !gms_gcov_json_read(reader, json, sources, error)
             : !read_text(reader, sources, error))
        return NULL;
    return g_steal_pointer(&sources);
}
