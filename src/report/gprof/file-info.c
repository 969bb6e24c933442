/* -i: the records in each gmon file. The profile keeps only their sums, so this reads them again.
 */

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/gmon/gmon-source.h"
#include "report/gprof/parts.h"

static void print_records(GmsPrinter *printer, gsize count, const char *kind)
{
    gms_printer_format(printer, "\t%" G_GSIZE_FORMAT " %s record%s", count, kind,
                       count == 1 ? "" : "s");
    gms_printer_end_line(printer);
}

static gboolean print_file(const GmsInput *input, GmsGmonTarget target, GmsPrinter *printer,
                           GError **error)
{
    g_autoptr(GBytes) bytes = gms_file_read(input->path, GMS_MAX_GMON_BYTES, error);
    g_autoptr(GmsGmon) gmon =
        bytes ? gms_gmon_read(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), target,
                              input->name, error)
              : NULL;

    if (!gmon)
        return FALSE;

    g_autofree char *name = gms_text_clean(input->name);
    gboolean is_tagged = gmon->layout == GMS_GMON_TAGGED || gmon->layout == GMS_GMON_LIBRARY;
    gsize arcs = 0, block_records = 0;

    for (guint i = 0; i < gmon->spans->len; i++) {
        const GmsGmonSpan *span = &g_array_index(gmon->spans, GmsGmonSpan, i);

        arcs += span->blocks ? 0 : span->count;
        block_records += span->blocks ? 1 : 0;
    }
    gms_printer_format(printer, "File `%s' (version %d) contains:\n", name, is_tagged);
    print_records(printer, gmon->histograms->len, "histogram");
    print_records(printer, arcs, "call-graph");
    print_records(printer, block_records, "basic-block count");
    return TRUE;
}

gboolean gms_gprof_print_file_info(const GmsGprofGraph *graph, GmsPrinter *printer, GError **error)
{
    const GmsGmonData *gmon = graph->tally->profile->gmon;

    gms_printer_begin_page(printer);
    for (guint32 i = 0; gmon && i < gmon->n_runs; i++)
        if (gms_run_counts(&gmon->runs[i], graph->tally->query.ranks) &&
            !print_file(gmon->runs[i].input, gmon->target, printer, error))
            return FALSE;
    return TRUE;
}
