#include "formats/job/recognise.h"

#include "base/decode.h"
#include "formats/job/core-file.h"
#include "formats/job/counters.h"
#include "formats/job/gcov-binary.h"
#include "formats/job/gcov.h"
#include "formats/job/mpi.h"
#include "formats/job/scan.h"

/* A heading counts only at the start of a line and with real numbers in it, which leaves out the
 * programs that print it. Where that is not enough, the line before must fit too. */
static GmsKind kind_at(const char *previous, const char *line)
{
    if (gms_gcov_text_starts_at(line))
        return GMS_KIND_GCOV_REPORT;
    if ((gms_mpi_is_title(previous) && gms_scan(line, "times")) ||
        (gms_mpi_is_routine_heading(line) && gms_mpi_is_title(previous)) ||
        (gms_mpi_is_routine_heading(previous) &&
         (gms_scan(line, "-----") || gms_scan(line, "mpi_"))))
        return GMS_KIND_MPI_SUMMARY;
    if (gms_core_file_shows_at(previous, line))
        return GMS_KIND_CORE;
    if (gms_hpm_starts_at(line) || gms_libhpm_starts_at(line))
        return GMS_KIND_COUNTERS;
    /* perf's title is one that any script might have. */
    if (*line != '#' && gms_perf_starts_at(line))
        return GMS_KIND_COUNTERS;
    if (*previous == '#' && gms_perf_starts_at(previous) &&
        (g_ascii_isdigit(*line) || gms_scan(line, "performance counter stats")) &&
        (strchr(line, ',') || strchr(line, ';') || !g_ascii_isdigit(*line)))
        return GMS_KIND_COUNTERS;
    return GMS_KIND_UNKNOWN;
}

static GmsKind kind_of_text(const guint8 *head, gsize head_size)
{
    if (!gms_is_text(head, head_size))
        return GMS_KIND_UNKNOWN;

    g_autoptr(GmsReader) reader = gms_reader_new("", head, head_size);
    g_autoptr(GString) previous = g_string_new(NULL);
    for (const char *line; (line = gms_reader_next(reader)); g_string_assign(previous, line)) {
        /* Prose and then a fence is a manual with an example. */
        if (g_str_has_prefix(line, "```") && !g_str_has_prefix(reader->text, "```"))
            return GMS_KIND_UNKNOWN;

        GmsKind kind = kind_at(previous->str, line);
        if (kind != GMS_KIND_UNKNOWN)
            return kind;
    }
    return gms_gcov_json_find(reader->text) ? GMS_KIND_GCOV_REPORT : GMS_KIND_UNKNOWN;
}

gboolean gms_job_is_compressed_report(const guint8 *head, gsize head_size)
{
    gboolean whole;
    g_autoptr(GBytes) inflated = gms_gcov_inflate(head, head_size, GMS_KIND_HEAD_BYTES, &whole);

    return inflated && kind_of_text(g_bytes_get_data(inflated, NULL), g_bytes_get_size(inflated)) ==
                           GMS_KIND_GCOV_REPORT;
}

GmsKind gms_job_kind_of(const guint8 *head, gsize head_size)
{
    GmsGcovHeader header;

    if (gms_gcov_read_header(head, head_size, &header))
        return header.is_notes ? GMS_KIND_GCOV_NOTES : GMS_KIND_GCOV_DATA;
    return gms_job_is_compressed_report(head, head_size) ? GMS_KIND_GCOV_REPORT
                                                         : kind_of_text(head, head_size);
}
