#include <glib/gi18n.h>
#include <math.h>

#include "base/ids.h"
#include "formats/job/counters.h"
#include "formats/job/perf-rows.h"
#include "formats/job/scan.h"

/* perf stat -x writes rows of
 *
 *   [TIME,] [CPU, | CORE,CPUS, | THREAD,] VALUE,UNIT,EVENT, [CGROUP,] [SPREAD%,]
 *   NANOSECONDS,PERCENT, ...
 *
 * and quotes nothing, so a decimal comma or a comma in an event's name splits a field in two. */

#define SEPARATORS ",;\t|"
#define DIGITS "0123456789"

enum { MOST_FIELDS = 32, LONGEST_ROW = 1024 };

typedef struct {
    char text[LONGEST_ROW];
    char separator;
    const char *fields[MOST_FIELDS];
    guint n_fields;

    double time;       /* the end of the interval, or NAN */
    const char *place; /* the CPU, core or thread, or "" */
    double value, percent;
    const char *unit;
    char event[LONGEST_ROW];
} Row;

typedef struct {
    GmsCounterFile *file;
    GHashTable *indices; /* an event's kept name to its index in the readings */
    GHashTable *seen;    /* of "TIME PLACE EVENT" */
    GArray *rows;        /* of GmsPerfRow */
    double last_time;
} Totals;

static const char *field(const Row *row, guint index)
{
    return index < row->n_fields ? row->fields[index] : "";
}

static gboolean is_digits(const char *text)
{
    return *text && !text[strspn(text, DIGITS)];
}

/* Spreadsheets add quotes, and mail adds spaces. */
static void split(Row *row, const char *line)
{
    gboolean quoted = FALSE;
    char *to = row->text, *start = to;

    for (row->n_fields = 0; row->n_fields < MOST_FIELDS; line++) {
        if (*line == '"') {
            quoted = !quoted;
        } else if (*line && (quoted || *line != row->separator)) {
            *to++ = *line;
        } else {
            *to++ = '\0';
            row->fields[row->n_fields++] = g_strstrip(start);
            start = to;
            if (!*line)
                break;
        }
    }
}

static gboolean is_time(const char *text)
{
    const char *point = text + strspn(text, DIGITS);

    return point > text && (*point == '.' || *point == ',') && is_digits(point + 1) &&
           strlen(point + 1) == strlen("123456789");
}

/* "heat-4711" */
static gboolean is_thread(const char *text)
{
    const char *dash = strrchr(text, '-');
    double number;

    return dash && dash > text && is_digits(dash + 1) &&
           !gms_scan_ended(gms_scan(text, "%f", &number));
}

/* Returns the index of the value. */
static guint read_prefix(Row *row)
{
    guint at = 0;

    row->time = NAN;
    row->place = "";
    if (is_time(field(row, 0)))
        gms_scan(field(row, at++), "%f", &row->time);

    const char *place = field(row, at);
    gboolean is_group =
        *place && strchr("SsNn", *place) && g_ascii_isdigit(place[1]) && !is_thread(place);
    guint32 cpu;
    if (is_group || is_thread(place) || gms_scan_ended(gms_scan(place, "cpu%u", &cpu))) {
        row->place = place;
        at += is_group ? 2 : 1;
    }
    return at;
}

/* Moves *at past the number there, which takes two fields if its decimal comma split it. */
static gboolean read_number(const Row *row, guint *at, double *value)
{
    const char *whole = field(row, (*at)++);

    if (row->separator == ',' && is_digits(whole) && is_digits(field(row, *at))) {
        g_autofree char *joined = g_strconcat(whole, ".", field(row, (*at)++), NULL);
        return gms_scan_ended(gms_scan(joined, "%f", value));
    }
    return gms_scan_ended(gms_scan(whole, "%f", value));
}

static gboolean is_inside_slashes(const char *event)
{
    gboolean inside = FALSE;

    for (; *event; event++)
        inside ^= *event == '/';
    return inside;
}

/* Every row goes on with how long, and for what share of the time, the counter ran. */
static gboolean read_running_time(Row *row, guint at)
{
    for (guint last = at + 3; at <= last; at++) {
        guint next = at + 1;
        double running;

        if (gms_scan_ended(gms_scan(field(row, at), "%f", &running)) &&
            read_number(row, &next, &row->percent) && row->percent <= 100)
            return TRUE;
    }
    return FALSE;
}

static gboolean read_fields(Row *row)
{
    guint at = read_prefix(row);

    if (gms_scan(field(row, at), "<not counted>") || gms_scan(field(row, at), "<not supported>")) {
        row->value = NAN;
        at++;
    } else if (!read_number(row, &at, &row->value)) {
        return FALSE;
    }

    row->unit = field(row, at++);
    g_strlcpy(row->event, field(row, at++), sizeof row->event);
    while (is_inside_slashes(row->event) && at < row->n_fields) {
        g_strlcat(row->event, ",", sizeof row->event);
        g_strlcat(row->event, field(row, at++), sizeof row->event);
    }
    return !g_ascii_isdigit(*row->unit) && g_ascii_isalpha(*row->event) &&
           read_running_time(row, at);
}

static gboolean read_row(Row *row, const char *line)
{
    if (strlen(line) >= sizeof row->text)
        return FALSE;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        if (!strchr(line, *separator))
            continue;
        row->separator = *separator;
        split(row, line);
        if (read_fields(row))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_title(const char *line)
{
    return gms_scan(line + (*line == '"'), "# started on") != NULL;
}

/* Without its title, only an event that perf is known for tells a row from any other table's. */
gboolean gms_perf_starts_at(const char *line)
{
    static const char *const events[] = {"-clock", "cycles",  "instructions", "cache",   "branch",
                                         "tlb-",   "-faults", "-switches",    "retired", "_time"};
    Row row;

    if (is_title(line))
        return TRUE;
    if (!read_row(&row, line))
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(events); i++)
        if (gms_scan_find(row.event, events[i]))
            return TRUE;
    return isnan(row.value);
}

/* An event that was asked for twice counts once, and a closing summary not at all. So does the
 * elapsed time, which every thread and CPU repeats. */
static void keep_row(Totals *totals, const Row *row)
{
    GmsCounterFile *file = totals->file;
    gboolean is_elapsed = gms_scan(row->event, "duration_time") && !isnan(row->value);
    GmsPerfRow kept = {row->time,
                       gms_counter_file_keep(file, is_elapsed ? "" : row->place, NULL),
                       gms_counter_file_keep(file, row->event, NULL),
                       gms_counter_file_keep(file, row->unit, NULL),
                       row->value,
                       row->percent};

    if (isnan(row->time) && !isnan(totals->last_time))
        return;
    if (!g_hash_table_add(totals->seen,
                          g_strdup_printf("%a %s %s", kept.time, kept.place, kept.event)))
        return;
    totals->last_time = row->time;
    g_array_append_val(totals->rows, kept);
}

/* Intervals, CPUs and threads add up. */
static void add_row(Totals *totals, const GmsPerfRow *row)
{
    GArray *readings = totals->file->readings;
    const char *name = row->event;
    gpointer index;

    if (g_hash_table_lookup_extended(totals->indices, name, NULL, &index)) {
        double *total = &g_array_index(readings, GmsCounterReading, GPOINTER_TO_UINT(index)).value;
        if (!isnan(row->value))
            *total = (isnan(*total) ? 0 : *total) + row->value;
        return;
    }
    GmsCounterReading reading = {"",       name,       row->unit, GMS_READING_EXACT,
                                 GMS_NONE, row->value, NAN,       FALSE};
    g_hash_table_insert(totals->indices, (gpointer)name, GUINT_TO_POINTER(readings->len));
    g_array_append_val(readings, reading);
}

static double find_seconds(const GArray *readings, const char *event)
{
    for (guint i = 0; i < readings->len; i++) {
        const GmsCounterReading *reading = &g_array_index(readings, GmsCounterReading, i);

        if (gms_scan(reading->name, event) && gms_scan(reading->unit, "ms"))
            return reading->value / 1e3;
        if (gms_scan(reading->name, event) && gms_scan(reading->unit, "ns"))
            return reading->value / 1e9;
    }
    return NAN;
}

static double first_known(double a, double b)
{
    return isnan(a) ? b : a;
}

/* Elapsed time if it was counted, and else the time on a CPU. */
static void set_seconds(const Totals *totals)
{
    GArray *readings = totals->file->readings;
    double elapsed = first_known(find_seconds(readings, "duration_time"), totals->last_time);
    double cpu =
        first_known(find_seconds(readings, "task-clock"), find_seconds(readings, "cpu-clock"));

    for (guint i = 0; i < readings->len; i++) {
        GmsCounterReading *reading = &g_array_index(readings, GmsCounterReading, i);

        reading->seconds = first_known(elapsed, cpu);
        reading->is_cpu_time = isnan(elapsed) && !isnan(cpu);
    }
}

/* Tells a row that was cut or damaged from a comment, a further metric or the job's own output. */
static gboolean looks_like_row(const char *line)
{
    guint n_filled = 0;
    const char *separator = strpbrk(line, &SEPARATORS[1]); /* a comma may be a decimal one */
    Row row = {.separator = separator ? *separator : ','};

    if (*line == '#' || gms_scan(line, "summary") || strlen(line) >= sizeof row.text)
        return FALSE;
    split(&row, line);
    if (!*field(&row, read_prefix(&row)))
        return FALSE;
    for (guint i = 0; i < row.n_fields; i++)
        n_filled += *row.fields[i] != '\0';
    if (n_filled >= 4)
        return TRUE;
    return gms_scan(line, "<not") || (g_ascii_isdigit(*line) && !strchr(line, ' '));
}

/* The reader is on the first row with a well-known event. This goes back to the first of the rows
 * that lead up to it. A further metric has a line of its own, which starts with a separator. */
static void rewind_to_first_row(GmsReader *reader)
{
    gsize end = reader->next, start = 0;
    guint number = 0;
    Row row;

    reader->next = reader->number = 0;
    for (const char *line; (line = gms_reader_next(reader)) && reader->next < end;) {
        if (!read_row(&row, line) && !strchr(SEPARATORS, *line)) {
            start = reader->next;
            number = reader->number;
        }
    }
    reader->next = start;
    reader->number = number;
    gms_reader_next(reader);
}

gboolean gms_perf_read(GmsReader *reader, GmsCounterFile *file, GError **error)
{
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(GmsPerfRow));
    Totals totals = {file, indices, seen, rows, NAN};
    Row row;

    if (!is_title(reader->line->str))
        rewind_to_first_row(reader);
    for (const char *line = reader->line->str; line; line = gms_reader_next(reader)) {
        if (read_row(&row, line))
            keep_row(&totals, &row);
        else if (is_title(line) && rows->len > 0)
            return gms_reader_fail(reader, error,
                                   _("a second run starts here; give each its own file"));
        else if (gms_scan(line, "performance counter stats"))
            return gms_reader_fail(reader, error,
                                   _("this is perf’s table for people; run “perf stat -x,”"));
        else if (looks_like_row(line))
            return gms_reader_fail(reader, error, _("this row of counters is damaged"));
    }

    g_autoptr(GArray) joined = gms_perf_join_core_kinds(rows, file->strings);
    for (guint i = 0; i < joined->len; i++)
        add_row(&totals, &g_array_index(joined, GmsPerfRow, i));
    set_seconds(&totals);
    return TRUE;
}
