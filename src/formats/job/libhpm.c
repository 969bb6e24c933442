#include <glib/gi18n.h>
#include <math.h>

#include "base/ids.h"
#include "formats/job/counters.h"
#include "formats/job/scan.h"

/* The counter summaries of IBM's older libhpm. */

static const char *scan_section(const char *line, guint32 *number)
{
    return gms_scan(line, "instrumented section : %u - label :", number);
}

gboolean gms_libhpm_starts_at(const char *line)
{
    guint32 number;

    return scan_section(line, &number) != NULL;
}

/* Sections may share a label, as those of threads do. Later ones then carry their number. */
static GmsCounterReading start_section(GmsCounterFile *file, const char *line, GHashTable *labels)
{
    GmsCounterReading section = {.unit = "", .rank = GMS_NONE, .seconds = NAN};
    guint32 number = 0;
    const char *label = scan_section(line, &number);
    const char *end = gms_scan_find(label, "- process :");

    gms_scan(end, "- process : %u", &section.rank);
    section.region = gms_counter_file_keep(file, label, end);
    if (!g_hash_table_add(labels, g_strdup_printf("%u %s", section.rank, section.region))) {
        g_autofree char *numbered = g_strdup_printf("%s (%u)", section.region, number);
        section.region = gms_counter_file_keep(file, numbered, NULL);
    }
    return section;
}

/* "PM_CYC (Processor cycles) : 12", or a figure of libhpm's own: "Utilization rate : 99.5 %". */
static gboolean read_libhpm_row(GmsCounterFile *file, const char *line, GmsCounterReading reading)
{
    const char *colon = strrchr(line, ':'), *word_end = line + strcspn(line, " \t(:");
    gboolean is_event = memchr(line, '_', word_end - line) != NULL;

    /* A section's own details, such as "Count: 1", have no space before the colon. */
    if (!colon || colon == line || !(is_event || g_ascii_isspace(colon[-1])))
        return !gms_scan(line, "pm_");

    const char *unit = gms_scan(colon, ": %f", &reading.value);
    if (!unit)
        return !is_event;
    reading.name = gms_counter_file_keep(file, line, is_event ? word_end : colon);
    reading.unit = gms_counter_file_keep(file, unit, NULL);
    g_array_append_val(file->readings, reading);
    return TRUE;
}

gboolean gms_libhpm_read(GmsReader *reader, GmsCounterFile *file, GError **error)
{
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GmsCounterReading section = start_section(file, reader->line->str, labels);

    for (const char *line, *rest; (line = gms_reader_next(reader));) {
        if (gms_libhpm_starts_at(line)) {
            section = start_section(file, line, labels);
        } else if ((rest = gms_scan(line, "wall clock time :"))) {
            if (!gms_scan(rest, "%f", &section.seconds))
                return gms_reader_fail(reader, error, _("expected a number and its unit"));
        } else if (!gms_scan(line, "count :") && !gms_scan(line, "file :") &&
                   !read_libhpm_row(file, line, section)) {
            return gms_reader_fail(reader, error, _("this row of counters is damaged"));
        }
    }
    return TRUE;
}
