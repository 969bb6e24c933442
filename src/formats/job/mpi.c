#include "formats/job/mpi.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/ids.h"
#include "formats/job/reader.h"
#include "formats/job/scan.h"

enum { MOST_COLUMNS = 32 };

#define TOTAL(member) G_STRUCT_OFFSET(GmsMpiTotals, member)
#define ROW(member) G_STRUCT_OFFSET(GmsMpiRow, member)

/* Words in the file, and the offset of the double that takes their number. */
typedef struct {
    const char *words;
    glong offset;
} Field;

static const Field total_lines[] = {
    {"total communication time =", TOTAL(mpi_seconds)},
    {"total mpi-io time =", TOTAL(io_seconds)},
    {"total elapsed time =", TOTAL(elapsed_seconds)},
    {"user cpu time =", TOTAL(user_seconds)},
    {"system time =", TOTAL(system_seconds)},
    {"max resident set size =", TOTAL(peak_bytes)},
    {"maximum memory size =", TOTAL(peak_bytes)},
    {"heap memory used =", TOTAL(peak_bytes)},
    {NULL, 0},
};

static const Field routine_columns[] = {
    {"#calls", ROW(calls)},
    {"avg. bytes", ROW(mean_bytes)},
    {"time (sec)", ROW(seconds)},
    {NULL, 0},
};

static const Field rank_columns[] = {
    {"comm (s)", TOTAL(mpi_seconds)},  {"elapsed (s)", TOTAL(elapsed_seconds)},
    {"user (s)", TOTAL(user_seconds)}, {"system (s)", TOTAL(system_seconds)},
    {"size (", TOTAL(peak_bytes)},     {NULL, 0},
};

typedef struct {
    guint count;
    const Field *fields[MOST_COLUMNS]; /* NULL for a column that is not wanted */
    double scales[MOST_COLUMNS];
} Columns;

typedef enum { IN_PROSE, IN_ROUTINES, IN_RANKS } Section;

typedef struct {
    GmsReader *reader;
    GmsMpiSummary *summary;
    Section section;
    gboolean has_routines;
    Columns columns;
} Parser;

static const GmsMpiTotals unknown_totals = {GMS_NONE, NAN, NAN, NAN, NAN, NAN, NAN};

gboolean gms_mpi_is_title(const char *line)
{
    guint32 rank, n_ranks;

    return gms_scan(line, "data for mpi rank %u of %u", &rank, &n_ranks) != NULL;
}

gboolean gms_mpi_is_routine_heading(const char *line)
{
    return gms_scan(line, "mpi routine #") || gms_scan(line, "mpi routine avg.") ||
           gms_scan(line, "mpi routine time (");
}

static const Field *match_field(const Field *fields, const char *text, const char **rest)
{
    for (; fields->words; fields++)
        if ((*rest = gms_scan(text, fields->words)))
            return fields;
    return NULL;
}

/* The writers divide by 1,024 whether they say MBytes, MB or MiB. 0 for any other unit. */
static double bytes_in_unit(const char *unit)
{
    const char *prefixes = "bkmg", *prefix = strchr(prefixes, g_ascii_tolower(*unit));

    return prefix && *prefix ? pow(1024, prefix - prefixes) : 0;
}

static void read_heading(Columns *columns, const Field *fields, const char *text)
{
    for (columns->count = 0; *text && columns->count < MOST_COLUMNS; columns->count++) {
        const char *rest;
        const Field *field = match_field(fields, text, &rest);
        gboolean has_unit = field && g_str_has_suffix(field->words, "(");
        double scale = has_unit ? bytes_in_unit(rest) : 1;

        columns->fields[columns->count] = scale > 0 ? field : NULL;
        columns->scales[columns->count] = scale;
        text = !field ? gms_scan_skip_word(text) : has_unit ? gms_scan_skip_word(rest) : rest;
    }
}

static gboolean read_cells(const Columns *columns, const char *text, gpointer row)
{
    for (guint i = 0; i < columns->count; i++) {
        double value;

        if (!text || !*text)
            return FALSE;
        if (!columns->fields[i])
            text = gms_scan_skip_word(text);
        else if ((text = gms_scan(text, "%f", &value)))
            G_STRUCT_MEMBER(double, row, columns->fields[i]->offset) = value * columns->scales[i];
    }
    return gms_scan_ended(text);
}

/* "12,000" calls are twelve thousand to one reader and twelve to another. */
static gboolean has_whole_calls(const Columns *columns, const char *text)
{
    for (guint i = 0; i < columns->count; i++, text = gms_scan_skip_word(text))
        if (columns->fields[i] == &routine_columns[0])
            return strspn(text, "0123456789") == strcspn(text, " \t");
    return FALSE;
}

static gboolean read_routine(Parser *parser, const char *line, GError **error)
{
    GmsMpiRow row = {NULL, NAN, NAN, NAN};
    const char *cells = gms_scan_skip_word(line);

    if (!read_cells(&parser->columns, cells, &row) || isnan(row.seconds) ||
        !has_whole_calls(&parser->columns, cells))
        return gms_reader_fail(parser->reader, error,
                               _("expected an MPI routine with its calls, bytes and time"));

    row.name = g_ascii_strdown(line, strcspn(line, " \t"));
    for (guint i = 0; i < strlen("MPI_X") && row.name[i]; i++)
        row.name[i] = g_ascii_toupper(row.name[i]);
    g_array_append_val(parser->summary->routines, row);
    return TRUE;
}

static gboolean read_rank(Parser *parser, const char *line, GError **error)
{
    GmsMpiTotals row = unknown_totals;

    if (!read_cells(&parser->columns, gms_scan(line, "%u", &row.rank), &row) ||
        isnan(row.mpi_seconds))
        return gms_reader_fail(parser->reader, error,
                               _("this row does not fit the heading of the table of ranks"));
    g_array_append_val(parser->summary->table, row);
    return TRUE;
}

static gboolean read_total(Parser *parser, const Field *field, const char *text, GError **error)
{
    double *total = &G_STRUCT_MEMBER(double, &parser->summary->own, field->offset), value = 0;
    const char *unit = gms_scan(text, "%f", &value);
    double scale = !unit                                ? 0
                   : field->offset == TOTAL(peak_bytes) ? bytes_in_unit(unit)
                                                        : gms_scan(unit, "s") != NULL;

    if (scale == 0)
        return gms_reader_fail(parser->reader, error, _("expected a number and its unit"));
    if (isnan(*total))
        *total = value * scale;
    return TRUE;
}

static gboolean read_line(Parser *parser, const char *line, GError **error)
{
    GmsMpiSummary *summary = parser->summary;
    const char *rest;

    if (gms_mpi_is_title(line)) {
        if (parser->has_routines)
            return gms_reader_fail(parser->reader, error,
                                   _("a second summary starts here; give each its own file"));
        gms_scan(line, "data for mpi rank %u of %u", &summary->own.rank, &summary->n_ranks);
        return TRUE;
    }

    /* Later tables of routines split the same calls up by communicator or by caller. */
    if (!parser->has_routines) {
        if (gms_scan(line, "times from") || gms_scan(line, "times and statistics from"))
            summary->partial =
                !gms_scan_find(line, "mpi_init") || !gms_scan_find(line, "mpi_finalize");
        if (gms_mpi_is_routine_heading(line)) {
            read_heading(&parser->columns, routine_columns, gms_scan(line, "mpi routine"));
            parser->section = IN_ROUTINES;
            parser->has_routines = TRUE;
        }
        return TRUE;
    }

    const Field *total = match_field(total_lines, line, &rest);
    if (total) {
        parser->section = IN_PROSE;
        return read_total(parser, total, rest, error);
    }
    gms_scan(line, "minimum mpi-io time = %f", &summary->least_io);
    gms_scan(line, "average mpi-io time = %f", &summary->mean_io);
    gms_scan(line, "maximum mpi-io time = %f", &summary->most_io);
    if ((rest = gms_scan(line, "taskid")) && gms_scan_find(rest, "comm (s)")) {
        read_heading(&parser->columns, rank_columns, rest);
        parser->section = IN_RANKS;
    } else if (parser->section == IN_ROUTINES && gms_scan(line, "mpi_")) {
        return read_routine(parser, line, error);
    } else if (parser->section == IN_RANKS && g_ascii_isdigit(*line)) {
        return read_rank(parser, line, error);
    } else if (parser->section == IN_RANKS && summary->table->len >= summary->n_ranks) {
        parser->section = IN_PROSE;
    }
    return TRUE;
}

static void clear_row(gpointer row)
{
    g_free(((GmsMpiRow *)row)->name);
}

GmsMpiSummary *gms_mpi_summary_parse(const char *name, const guint8 *data, gsize size,
                                     GError **error)
{
    g_autoptr(GmsReader) reader = gms_reader_new(name, data, size);
    g_autoptr(GmsMpiSummary) summary = g_new0(GmsMpiSummary, 1);
    Parser parser = {.reader = reader, .summary = summary};

    summary->own = unknown_totals;
    summary->least_io = summary->mean_io = summary->most_io = NAN;
    summary->routines = g_array_new(FALSE, FALSE, sizeof(GmsMpiRow));
    g_array_set_clear_func(summary->routines, clear_row);
    summary->table = g_array_new(FALSE, FALSE, sizeof(GmsMpiTotals));

    for (const char *line; (line = gms_reader_next(reader));)
        if (!read_line(&parser, line, error))
            return NULL;
    if (isnan(summary->own.mpi_seconds) || isnan(summary->own.elapsed_seconds)) {
        gms_reader_fail(reader, error,
                        _("the summary ends without its total communication and elapsed times"));
        return NULL;
    }
    return g_steal_pointer(&summary);
}

void gms_mpi_summary_free(GmsMpiSummary *summary)
{
    g_array_unref(summary->routines);
    g_array_unref(summary->table);
    g_free(summary);
}
