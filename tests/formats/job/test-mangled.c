#include "formats/job/core-file.h"
#include "formats/job/counters.h"
#include "formats/job/gcov.h"
#include "formats/job/mpi.h"
#include "formats/job/recognise.h"
#include "job-formats.h"

/* Every sample, changed as mail and editors change text, must read as it did before. */

static const struct {
    const char *name;
    GmsKind kind;
} samples[] = {
    {"mpi/mpitrace", GMS_KIND_MPI_SUMMARY},   {"mpi/mp_profiler", GMS_KIND_MPI_SUMMARY},
    {"counters/hpm-job", GMS_KIND_COUNTERS},  {"counters/hpm-process", GMS_KIND_COUNTERS},
    {"counters/libhpm", GMS_KIND_COUNTERS},   {"counters/perf", GMS_KIND_COUNTERS},
    {"core-file/blue-gene-l", GMS_KIND_CORE}, {"core-file/blue-gene-p", GMS_KIND_CORE},
    {"core-file/blue-gene-q", GMS_KIND_CORE}, {"counters/perf-cores", GMS_KIND_COUNTERS},
    {"gcov/text", GMS_KIND_GCOV_REPORT},
};

static const struct {
    const char *name, *pattern, *replacement, *encoding;
} changes[] = {
    {"crlf", "\n", "\r\n", NULL},
    {"cr", "\n", "\r", NULL},
    {"bom", "\\A", "\xef\xbb\xbf", NULL},
    {"utf-16-le", "\\A", "\xef\xbb\xbf", "UTF-16LE"},
    {"utf-16-be", "\\A", "\xef\xbb\xbf", "UTF-16BE"},
    {"utf-16-unmarked", "\n", "\r\n", "UTF-16LE"},
    {"capitals", ".+", "\\U\\0", NULL},
    {"small-letters", ".+", "\\L\\0", NULL},
    {"blank-lines", "\n", "\n \n\n", NULL},
    {"job-output", "\\A", "srun: job 12 queued\n100 steps, 1,2,3\nresidual: 0x10\n", NULL},
    {"signature", "\\z", "\nThanks,\nthe batch system\n", NULL},
    {"quoted", "(?m)^(?=.)", "> ", NULL},
    {"colours", ".+", "\033[1;31m\\0\033[0m", NULL},
    {"title-row", "\\A(#.*\n)?", "\\1Counters of the second run,,,,,,\n", NULL},
    {"tabs", "  +", "\t", NULL},
    {"single-spaces", " +", " ", NULL},
    {"no-break-spaces", " ", "\xc2\xa0", NULL},
    {"latin-1", " ", "\xc2\xa0", "ISO-8859-1"},
    {"decimal-comma", "(\\d)\\.(\\d)", "\\1,\\2", NULL},
    {"no-last-line-end", "\n\\z", "", NULL},
};

static void describe_totals(GString *text, const GmsMpiTotals *totals)
{
    g_string_append_printf(text, "%u %g %g %g %g %g\n", totals->rank, totals->mpi_seconds,
                           totals->elapsed_seconds, totals->user_seconds, totals->system_seconds,
                           totals->peak_bytes);
}

static void describe_mpi(GString *text, const guint8 *data, gsize size, GError **error)
{
    g_autoptr(GmsMpiSummary) summary = gms_mpi_summary_parse("in", data, size, error);

    if (!summary)
        return;
    describe_totals(text, &summary->own);
    for (guint i = 0; i < summary->table->len; i++)
        describe_totals(text, &g_array_index(summary->table, GmsMpiTotals, i));
    for (guint i = 0; i < summary->routines->len; i++) {
        GmsMpiRow row = g_array_index(summary->routines, GmsMpiRow, i);
        g_string_append_printf(text, "%s %g %g %g\n", row.name, row.calls, row.mean_bytes,
                               row.seconds);
    }
}

static void describe_counters(GString *text, const guint8 *data, gsize size, GError **error)
{
    g_autoptr(GmsCounterFile) file = gms_counter_file_parse("in", data, size, error);

    for (guint i = 0; file && i < file->readings->len; i++) {
        GmsCounterReading reading = g_array_index(file->readings, GmsCounterReading, i);
        g_string_append_printf(text, "%s|%s|%s %u %.17g %g\n", reading.region, reading.name,
                               reading.unit, reading.rank, reading.value, reading.seconds);
    }
    g_string_ascii_down(text);
}

static void describe_core(GString *text, const guint8 *data, gsize size, GError **error)
{
    g_autoptr(GmsCoreFile) file = gms_core_file_parse("in", data, size, error);

    for (guint i = 0; file && i < file->threads->len; i++) {
        GmsCoreThread thread = g_array_index(file->threads, GmsCoreThread, i);
        g_string_append_printf(text, "%u %u %s %d %u\n", thread.rank, thread.signal,
                               thread.signal_name, thread.has_fault, thread.n_addresses);
    }
    for (guint i = 0; file && i < file->addresses->len; i++)
        g_string_append_printf(text, "%" G_GUINT64_FORMAT "\n",
                               g_array_index(file->addresses, guint64, i));
}

static void describe_gcov(GString *text, const guint8 *data, gsize size, GError **error)
{
    g_autoptr(GPtrArray) sources = gms_gcov_parse("in", data, size, error);
    const GmsGcovSource *source = sources ? sources->pdata[0] : NULL;

    for (guint i = 0; source && i < source->lines->len; i++) {
        GmsLineCount count = g_array_index(source->lines, GmsLineCount, i);
        g_string_append_printf(text, "%s:%u %" G_GUINT64_FORMAT "\n", source->path, count.line,
                               count.executions);
    }
    g_string_ascii_down(text);
}

/* All that is read from data, which must be recognised as kind; or else the message. */
static char *describe(GmsKind kind, const char *data, gsize size)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;

    g_assert_cmpint(gms_job_kind_of((const guint8 *)data, size), ==, kind);
    (kind == GMS_KIND_MPI_SUMMARY ? describe_mpi
     : kind == GMS_KIND_COUNTERS  ? describe_counters
     : kind == GMS_KIND_CORE      ? describe_core
                                  : describe_gcov)(text, (const guint8 *)data, size, &error);
    if (error)
        g_string_assign(text, error->message);
    return g_string_free(text, FALSE);
}

static char *replace(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);

    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

static void test_change(gconstpointer data)
{
    guint change = GPOINTER_TO_UINT(data);

    for (guint i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *original = read_sample(samples[i].name);
        g_autofree char *changed =
            replace(original, changes[change].pattern, changes[change].replacement);
        const char *encoding = changes[change].encoding ? changes[change].encoding : "UTF-8";
        gsize size;
        g_autofree char *encoded = g_convert(changed, -1, encoding, "UTF-8", NULL, &size, NULL);

        g_test_message("%s", samples[i].name);
        g_autofree char *expected = describe(samples[i].kind, original, strlen(original));
        g_autofree char *found = describe(samples[i].kind, encoded, size);
        g_assert_true(g_str_has_suffix(expected, "\n"));
        g_assert_cmpstr(found, ==, expected);
    }
}

static void test_damage_names_line(void)
{
    static const struct {
        guint sample;
        const char *pattern, *replacement, *start;
    } cases[] = {
        {0, "12000 ", "12,000 ", "in:8: "},
        {0, "6\\.044", "6.0.44", "in:11: "},
        {0, "(?s)total elapsed.*", "", "in:10: "},
        {0, "(?s) +0\\.85.*", "", "in:42: "},
        {1, "\\z", "Data for MPI rank 1 of 3:\n", "in:38: "},
        {2, " +4000000000\n", "\n", "in:27: "},
        {3, "8000 :", "8k :", "in:9: "},
        {4, "4000000", "many", "in:14: "},
        {5, "12000000000", "twelve", "in:6: "},
        {5, "(?s)ferences,125.*", "", "in:8: "},
        {5, "\\z", "# started on Tuesday\n", "in:14: "},
        {6, "0x00200634", "0x0020zz34", "in:8: "},
        {6, "0x00200634", "lost", "in:9: "},
        {8, "0000000001000c38", "00000000000001000c38zz", "in:14: "},
        {8, "(?s)0c38.*", "", "in:14: "},
        {10, "10:   12:", "1x:   12:", "in:42: "},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *original = read_sample(samples[cases[i].sample].name);
        g_autofree char *damaged = replace(original, cases[i].pattern, cases[i].replacement);
        g_autofree char *message =
            describe(samples[cases[i].sample].kind, damaged, strlen(damaged));

        if (!g_str_has_prefix(message, cases[i].start))
            g_error("case %u: %.60s", i, message);
    }
}

void add_mangled_tests(void)
{
    for (guint i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autofree char *path = g_strconcat("/mangled/", changes[i].name, NULL);
        g_test_add_data_func(path, GUINT_TO_POINTER(i), test_change);
    }
    g_test_add_func("/mangled/damage-names-line", test_damage_names_line);
}
