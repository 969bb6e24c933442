#include <glib/gi18n.h>
#include <math.h>

#include "base/ids.h"
#include "formats/job/counters.h"
#include "formats/job/scan.h"

/* The counter summaries of IBM's HPM, for a job and for a process. */

typedef enum { IN_PROSE, IN_PROCESS, IN_EXTREMES, IN_RANKS } Section;

typedef struct {
    GmsReader *reader;
    GmsCounterFile *file;
    Section section;
    GmsCounterReading region; /* what the readings of the current region have in common */
    GPtrArray *names;         /* of its counters, which the table of ranks only numbers */
} Parser;

/* Returns what follows the count in "LABEL, call count = N,". */
static const char *scan_region(const char *line, const char **label_end)
{
    double calls;

    *label_end = gms_scan_find(line, ", call count =");
    return gms_scan(*label_end, ", call count = %f ,", &calls);
}

gboolean gms_hpm_starts_at(const char *line)
{
    const char *label_end, *rest = scan_region(line, &label_end);
    guint32 number;
    double seconds;

    return gms_scan(line, "hardware counter summary for job %u", &number) ||
           gms_scan(line, "hardware counter data, group = %u", &number) ||
           gms_scan_ended(gms_scan(rest, "elapsed time = %f", &seconds)) ||
           gms_scan_ended(gms_scan(rest, "avg time = %f , max time = %f :", &seconds, &seconds));
}

/* "(PM_RUN_CYC) Run cycles" names its event first. */
static const char *keep_event_name(GmsCounterFile *file, const char *label)
{
    const char *end = *label == '(' ? strchr(label, ')') : NULL;

    return end ? gms_counter_file_keep(file, label + 1, end)
               : gms_counter_file_keep(file, label, NULL);
}

static void add(Parser *parser, GmsCounterReadingKind kind, const char *name, guint32 rank,
                double value, double seconds)
{
    GmsCounterReading reading = {
        parser->region.region, name, "", kind, rank, value, seconds, FALSE};

    g_array_append_val(parser->file->readings, reading);
}

static gboolean start_region(Parser *parser, const char *line, GError **error)
{
    const char *label_end, *rest = scan_region(line, &label_end);

    if (gms_scan(rest, "elapsed time = %f", &parser->region.seconds))
        parser->section = IN_PROCESS;
    else if (gms_scan(rest, "avg time = %f", &parser->region.seconds))
        parser->section = IN_EXTREMES;
    else
        return gms_reader_fail(parser->reader, error, _("expected a region’s calls and time"));
    parser->region.region = gms_counter_file_keep(parser->file, line, label_end);
    g_ptr_array_set_size(parser->names, 0);
    return TRUE;
}

static gboolean read_process_row(Parser *parser, const char *line)
{
    double value;
    const char *label = gms_scan(line, "%f :", &value);

    if (!label || !*label)
        return FALSE;
    add(parser, GMS_READING_EXACT, keep_event_name(parser->file, label), parser->region.rank, value,
        parser->region.seconds);
    return TRUE;
}

static gboolean read_extremes_row(Parser *parser, const char *line)
{
    double low, high, mean;
    guint32 low_rank, high_rank;
    const char *label = gms_scan(line, "%f %u %f %u %f", &low, &low_rank, &high, &high_rank, &mean);

    if (!label || !*label)
        return FALSE;
    const char *name = keep_event_name(parser->file, label);
    g_ptr_array_add(parser->names, (gpointer)name);
    add(parser, GMS_READING_MEAN, name, GMS_NONE, mean, parser->region.seconds);
    add(parser, GMS_READING_ROUNDED, name, low_rank, low, NAN);
    add(parser, GMS_READING_ROUNDED, name, high_rank, high, NAN);
    return TRUE;
}

static gboolean read_rank_row(Parser *parser, const char *line)
{
    guint32 rank;
    double seconds, value;
    const char *rest = gms_scan(line, "%u %f", &rank, &seconds);

    for (guint i = 0; i < parser->names->len && (rest = gms_scan(rest, "%f", &value)); i++)
        add(parser, GMS_READING_EXACT, parser->names->pdata[i], rank, value, seconds);
    return gms_scan_ended(rest);
}

static void warn_of_mismatch(Parser *parser)
{
    g_autoptr(GError) problem = NULL;

    parser->section = IN_PROSE;
    if (parser->file->warning)
        return;
    gms_reader_fail(parser->reader, &problem,
                    _("a region has no counts, since its starts and stops did not pair up"));
    parser->file->warning = g_strdup(problem->message);
}

static gboolean read_hpm_line(Parser *parser, const char *line, GError **error)
{
    guint32 group;

    if (gms_scan_find(line, ", call count ="))
        return start_region(parser, line, error);

    if (gms_scan(line, "hardware counter")) {
        parser->section = IN_PROSE;
        gms_scan(line, "hardware counter data, group = %u , rank = %u", &group,
                 &parser->region.rank);
    } else if (gms_scan(line, "mismatch in starts/stops")) {
        warn_of_mismatch(parser);
    } else if (parser->section == IN_EXTREMES && gms_scan(line, "world_rank")) {
        parser->section = IN_RANKS;
    } else if (parser->section != IN_PROSE && g_ascii_isdigit(line[*line == '-'])) {
        gboolean fits = parser->section == IN_PROCESS    ? read_process_row(parser, line)
                        : parser->section == IN_EXTREMES ? read_extremes_row(parser, line)
                                                         : read_rank_row(parser, line);
        if (!fits)
            return gms_reader_fail(parser->reader, error, _("this row of counters is damaged"));
    }
    return TRUE;
}

gboolean gms_hpm_read(GmsReader *reader, GmsCounterFile *file, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Parser parser = {reader, file, IN_PROSE, {.rank = GMS_NONE}, names};

    for (const char *line = reader->line->str; line; line = gms_reader_next(reader))
        if (!read_hpm_line(&parser, line, error))
            return FALSE;
    return TRUE;
}
