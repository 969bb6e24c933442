#include <locale.h>
#include <math.h>

#include "base/ids.h"
#include "formats/job/core-file.h"
#include "formats/job/counters.h"
#include "formats/job/gcov.h"
#include "formats/job/mpi.h"
#include "formats/job/recognise.h"
#include "job-formats.h"
#include "support/support.h"

#define BYTES(text) (const guint8 *)(text), strlen(text)

static GBytes *read_sample_bytes(const char *name)
{
    g_autofree char *seeds = gms_test_path("fuzz/seeds");
    g_autofree char *path = g_build_filename(seeds, name, NULL);
    char *data;
    gsize size;

    g_assert_true(g_file_get_contents(path, &data, &size, NULL));
    return g_bytes_new_take(data, size);
}

char *read_sample(const char *name)
{
    gsize size;

    return g_bytes_unref_to_data(read_sample_bytes(name), &size);
}

static GmsMpiSummary *parse_mpi(const char *sample)
{
    g_autofree char *text = read_sample(sample);
    GmsMpiSummary *summary = gms_mpi_summary_parse(sample, BYTES(text), NULL);

    g_assert_nonnull(summary);
    return summary;
}

static void test_mpitrace(void)
{
    g_autoptr(GmsMpiSummary) summary = parse_mpi("mpi/mpitrace");
    const GmsMpiRow *row = &g_array_index(summary->routines, GmsMpiRow, 2);
    const GmsMpiTotals *slow = &g_array_index(summary->table, GmsMpiTotals, 5);

    g_assert_cmpuint(summary->own.rank, ==, 0);
    g_assert_cmpuint(summary->n_ranks, ==, 8);
    g_assert_cmpfloat(summary->own.mpi_seconds, ==, 4.817);
    g_assert_cmpfloat(summary->own.elapsed_seconds, ==, 6.044);
    g_assert_cmpfloat(summary->own.peak_bytes, ==, 14.473 * 1024 * 1024);
    g_assert_cmpuint(summary->routines->len, ==, 3);
    g_assert_cmpstr(row->name, ==, "MPI_Sendrecv");
    g_assert_cmpfloat(row->calls, ==, 12000);
    g_assert_cmpfloat(row->mean_bytes, ==, 2048);
    g_assert_cmpuint(summary->table->len, ==, 8);
    g_assert_cmpfloat(slow->mpi_seconds, ==, 2.95);
    g_assert_cmpfloat(slow->system_seconds, ==, 0.03);
}

static void test_mp_profiler(void)
{
    g_autoptr(GmsMpiSummary) summary = parse_mpi("mpi/mp_profiler");
    const GmsMpiTotals *first = &g_array_index(summary->table, GmsMpiTotals, 0);

    g_assert_cmpuint(summary->routines->len, ==, 2);
    g_assert_cmpfloat(summary->own.mpi_seconds, ==, 1.75);
    g_assert_cmpfloat(summary->own.peak_bytes, ==, 20 << 20);
    g_assert_cmpuint(first->rank, ==, 2);
    g_assert_cmpfloat(first->elapsed_seconds, ==, 9.25);
    g_assert_cmpfloat(first->peak_bytes, ==, 40 << 20);
    g_assert_true(isnan(first->system_seconds));
}

static void test_counter_values(void)
{
    static const struct {
        const char *sample, *region, *name;
        guint32 rank;
        double value, seconds;
    } cases[] = {
        {"counters/hpm-job", "mpiAll", "PM_RUN_INST_CMPL", 0, 3000000001, 2},
        {"counters/hpm-job", "mpiAll", "PAPI_FP_OPS", 1, 0, 4},
        {"counters/hpm-job", "halo, east", "PM_RUN_CYC", GMS_NONE, 6000, 0.5},
        {"counters/hpm-job", "halo, east", "PM_RUN_CYC", 2, 4000, NAN},
        {"counters/hpm-process", "solve", "perf::l1-dcache-loads", 2, 8000, 2.5},
        {"counters/libhpm", "main loop", "PM_CYC", 1, 5000000, 3.25},
        {"counters/libhpm", "main loop", "Utilization rate", 1, 96.15, 3.25},
        {"counters/perf", "", "task-clock", GMS_NONE, 2500.25, 2.50025},
        {"counters/perf", "", "context-switches", GMS_NONE, 0, 2.50025},
        {"counters/perf", "", "dTLB-load-misses", GMS_NONE, NAN, 2.50025},
        {"counters/perf", "", "LLC-loads", GMS_NONE, NAN, 2.50025},
        {"counters/perf", "", "cpu/event=0x3c,umask=0x1/", GMS_NONE, 77, 2.50025},
        {"counters/perf-cores", "", "task-clock", GMS_NONE, 1.70 + 1.69, 0.00339},
        {"counters/perf-intervals-comma", "", "task-clock", GMS_NONE, 2.05 + 0.07, 0.253537055},
        {"counters/perf-intervals-comma", "", "page-faults", GMS_NONE, 85, 0.253537055},
        {"counters/perf-repeated-comma", "", "task-clock", GMS_NONE, 1.2, 0.0012},
        {"counters/perf-repeated-comma", "", "page-faults", GMS_NONE, 51, 0.0012},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = read_sample(cases[i].sample);
        g_autoptr(GmsCounterFile) file = gms_counter_file_parse("in", BYTES(text), NULL);
        GmsCounterReading last = {0};

        for (guint j = 0; j < file->readings->len; j++) {
            GmsCounterReading reading = g_array_index(file->readings, GmsCounterReading, j);
            if (g_str_equal(reading.region, cases[i].region) && reading.rank == cases[i].rank &&
                g_str_equal(reading.name, cases[i].name))
                last = reading;
        }
        g_assert_nonnull(last.name);
        g_assert_cmpfloat_with_epsilon(fmax(last.value, -1), fmax(cases[i].value, -1), 1e-9);
        g_assert_cmpfloat_with_epsilon(fmax(last.seconds, -1), fmax(cases[i].seconds, -1), 1e-9);
    }
}

static void assert_first_thread(const char *sample, guint32 rank, guint32 signal, const char *name,
                                gboolean has_fault, const guint64 *addresses, gsize size)
{
    g_autofree char *text = read_sample(sample);
    g_autoptr(GmsCoreFile) file = gms_core_file_parse(sample, BYTES(text), NULL);
    const GmsCoreThread *thread = &g_array_index(file->threads, GmsCoreThread, 0);

    g_assert_cmpuint(thread->rank, ==, rank);
    g_assert_cmpuint(thread->signal, ==, signal);
    g_assert_cmpstr(thread->signal_name, ==, name);
    g_assert_cmpint(thread->has_fault, ==, has_fault);
    g_assert_cmpmem(file->addresses->data, thread->n_addresses * sizeof(guint64), addresses, size);
}

static void test_core_layouts(void)
{
    const guint64 q[] = {0x1000a10, 0x1000b24, 0x1000c38}, p[] = {0x1001f20, 0x1002a44},
                  l[] = {0x200410, 0x200634, 0x20016c};

    assert_first_thread("core-file/blue-gene-q", 12, 11, "SIGSEGV", TRUE, q, sizeof q);
    assert_first_thread("core-file/blue-gene-p", GMS_NONE, 6, "SIGABRT", FALSE, p, sizeof p);
    assert_first_thread("core-file/blue-gene-l", GMS_NONE, 8, "SIGFPE", TRUE, l, sizeof l);
}

static void test_core_cut_in_later_thread(void)
{
    g_autofree char *text = read_sample("core-file/blue-gene-q");

    *strstr(text, "abcd4") = '\0';
    g_autoptr(GmsCoreFile) file = gms_core_file_parse("core.12", BYTES(text), NULL);
    g_assert_cmpuint(file->threads->len, ==, 1);
    g_assert_cmpstr(file->warning, ==, "core.12:21: the file ends in the middle of a stack");
}

/* The samples are gcov's reports on a template that is called 10 times for int, once for double. */
static void test_gcov_layouts(void)
{
    static const char *const samples[] = {"gcov/text", "gcov/json", "gcov/json.gz"};
    /* One more than the executions, so that 0 is a line without code. */
    static const guint64 expected[18] = {0, 0, 12, 0, 12, 1, 12, 0, 2, 0, 2, 12, 11, 2, 2, 1, 2, 2};

    for (guint i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(GBytes) bytes = read_sample_bytes(samples[i]);
        gsize size;
        const guint8 *data = g_bytes_get_data(bytes, &size);
        g_autoptr(GPtrArray) sources = gms_gcov_parse("in", data, size, NULL);
        const GmsGcovSource *source = sources->pdata[0];
        guint64 found[G_N_ELEMENTS(expected)] = {0};

        g_assert_cmpint(gms_job_kind_of(data, size), ==, GMS_KIND_GCOV_REPORT);
        g_assert_cmpstr(source->path, ==, i == 0 ? "steps.cpp" : "/build/steps.cpp");
        for (guint j = 0; j < source->lines->len; j++) {
            GmsLineCount count = g_array_index(source->lines, GmsLineCount, j);
            g_assert_cmpuint(count.line, <, G_N_ELEMENTS(found));
            found[count.line] = MAX(found[count.line], 1) + count.executions;
        }
        g_assert_cmpmem(found, sizeof found, expected, sizeof expected);
    }
}

static void test_gcov_damaged(void)
{
    g_autoptr(GBytes) gzip = read_sample_bytes("gcov/json.gz");
    g_autofree char *json = read_sample("gcov/json");
    g_autofree char *brackets = g_strnfill(1000000, '[');
    g_autofree char *deep = g_strconcat(json, "\n{\"files\": ", brackets, NULL);
    g_autofree char *twice = g_strconcat(json, "\n", json, NULL);
    g_autoptr(GPtrArray) both = gms_gcov_parse("in", BYTES(twice), NULL);
    g_autoptr(GError) cut_error = NULL;
    g_autoptr(GError) deep_error = NULL;

    g_assert_cmpuint(both->len, ==, 2);
    g_assert_null(gms_gcov_parse("in", g_bytes_get_data(gzip, NULL), g_bytes_get_size(gzip) - 20,
                                 &cut_error));
    g_assert_cmpstr(cut_error->message, ==, "in: the compressed data is damaged or cut short");
    g_assert_null(gms_gcov_parse("in", BYTES(deep), &deep_error));
    g_assert_true(g_str_has_prefix(deep_error->message, "in:2: "));
}

static void test_mentions(void)
{
    static const char *const texts[] = {
        "fprintf(out, \"Data for MPI rank %d of %d:\\n\", rank, size);\n",
        "    puts(\"Data for MPI rank 0 of 8:\");\n    puts(\"Times from MPI_Init()\");\n",
        "Data for MPI rank 0 of 8 is in the first file.\nOpen it.\n",
        "An example:\n```\nData for MPI rank 0 of 8:\nTimes from MPI_Init() on.\n```\n",
        "The stack follows a line `Function Call Chain`, or lies after `+++STACK`.\n",
        "Function Call Chain:\n1. main\n2. solve\n",
        "+++STACK\nis where the stack starts\n",
        "Each region starts `LABEL, call count = N, avg time = T, max time = T :`.\n",
        "Instrumented section: N - Label: L - process: P\n",
        "# started on Monday\nimport sys\n",
        "12,kg,apples,5,10.00\n",
        "gcno files and gcda files\n",
        "{\"gcc_version\": \"12\", \"files\": [\"a.c\"]}\n",
        "",
    };

    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        if (gms_job_kind_of(BYTES(texts[i])) != GMS_KIND_UNKNOWN)
            g_test_fail_printf("recognised: %s", texts[i]);
}

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/mpi/mpitrace", test_mpitrace);
    g_test_add_func("/mpi/mp-profiler", test_mp_profiler);
    g_test_add_func("/counters/values", test_counter_values);
    g_test_add_func("/core/layouts", test_core_layouts);
    g_test_add_func("/core/cut-in-later-thread", test_core_cut_in_later_thread);
    g_test_add_func("/gcov/layouts", test_gcov_layouts);
    g_test_add_func("/gcov/damaged", test_gcov_damaged);
    g_test_add_func("/recognise/mentions", test_mentions);
    add_mangled_tests();
    return g_test_run();
}
