/* gmon files as other writers store them, put together byte by byte. */
#include "base/bytes.h"
#include "formats/gmon.h"
#include "model/gmon/gmon-source.h"
#include "model/helpers.h"
#include "model/ranks/spread.h"

/* x86_64-nopie's gmon.out: a header, one histogram, then arcs. */
#define LOW 0x400000
#define HIGH 0x4014e8
#define N_BINS 0x53c
#define BINS_AT 61
#define ARCS_AT (BINS_AT + 2 * N_BINS)

typedef struct {
    char *folder;
    guint8 *original;
    gsize size;
    GString *file;
} Fixture;

static void set_up(Fixture *fixture, gconstpointer name)
{
    fixture->folder = copy_case(name);
    g_autofree char *path = g_build_filename(fixture->folder, "gmon.out", NULL);
    g_assert_true(g_file_get_contents(path, (char **)&fixture->original, &fixture->size, NULL));
    fixture->file = g_string_new(NULL);
}

static void tear_down(Fixture *fixture, gconstpointer name)
{
    g_free(fixture->folder);
    g_free(fixture->original);
    g_string_free(fixture->file, TRUE);
}

static void put(Fixture *fixture, guint64 value, guint size)
{
    for (guint i = 0; i < size; i++)
        g_string_append_c(fixture->file, (char)(value >> 8 * i));
}

static void copy(Fixture *fixture, gsize from, gsize to)
{
    g_string_append_len(fixture->file, (char *)fixture->original + from, to - from);
}

static void put_histogram_header(Fixture *fixture, guint64 low, guint64 high, guint bins,
                                 guint rate)
{
    put(fixture, 0, 1);
    put(fixture, low, 8);
    put(fixture, high, 8);
    put(fixture, bins, 4);
    put(fixture, rate, 4);
    copy(fixture, BINS_AT - 16, BINS_AT);
}

static void save(Fixture *fixture)
{
    g_free(gms_test_write(fixture->folder, "made", fixture->file->str, fixture->file->len));
}

static GmsTally *finish(Fixture *fixture)
{
    save(fixture);
    return load_tally(fixture->folder, "routes made");
}

static GmsPiece piece_of(Fixture *fixture, const char *name)
{
    g_autoptr(GmsTally) tally = load_tally(fixture->folder, "routes gmon.out");

    return *gms_profile_function_entry(tally->profile, gms_test_function(tally->profile, name));
}

/* The C library's own formula, from address to bin, must agree with ours from bin to address. */
static void test_bin_arithmetic(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    for (guint round = 0; round < 2000; round++) {
        GmsBinning binning = {.low = g_rand_int(random),
                              .scale = g_rand_int_range(random, 4096, 65537)};
        guint64 pc = binning.low + g_rand_int_range(random, 0, 1 << 28);
        guint32 bin = (pc - binning.low) / 2 * binning.scale / 65536;

        g_assert_cmpuint(gms_binning_start(&binning, bin), <=, pc);
        g_assert_cmpuint(gms_binning_start(&binning, bin + 1), >, pc);
    }
}

static void test_old_bsd(Fixture *fixture, gconstpointer name)
{
    g_autoptr(GmsTally) original = load_tally(fixture->folder, "routes gmon.out");

    put(fixture, LOW, 8);
    put(fixture, HIGH, 8);
    put(fixture, 24 + 2 * N_BINS, 8);
    copy(fixture, BINS_AT, ARCS_AT);
    for (gsize at = ARCS_AT; at < fixture->size; at += 21) {
        copy(fixture, at + 1, at + 21);
        put(fixture, 0, 4);
    }
    g_autoptr(GmsTally) tally = finish(fixture);
    g_assert_cmpfloat(tally_of(tally, "score.c:mix")->self_samples, ==,
                      tally_of(original, "score.c:mix")->self_samples);
    g_assert_cmpfloat(tally_of(tally, "score.c:mix")->calls, ==, 220);
    g_assert_true(has_notice(tally, "assumed-rate"));
}

static void test_several_histograms(Fixture *fixture, gconstpointer name)
{
    g_autoptr(GmsTally) original = load_tally(fixture->folder, "routes gmon.out");

    copy(fixture, 0, fixture->size);
    put_histogram_header(fixture, LOW, HIGH, N_BINS, 1000);
    copy(fixture, BINS_AT, ARCS_AT);
    g_autoptr(GmsTally) tally = finish(fixture);
    g_assert_cmpuint(tally->samples, ==, 2 * original->samples);
    g_assert_cmpfloat_with_epsilon(tally->cost, 1.1 * original->cost, 1e-9);

    g_autoptr(GmsOptions) options = gms_options_new();
    options->rate = 50;
    g_autoptr(GmsProfile) overridden =
        gms_test_load_in(fixture->folder, "routes made", options, NULL);
    g_assert_cmpfloat_with_epsilon(overridden->gmon->runs[0].cost, 4 * original->cost, 1e-9);
}

/* A rank with the same histogram twice has twice the time on every line. */
static void test_lines_of_several_histograms(Fixture *fixture, gconstpointer name)
{
    copy(fixture, 0, fixture->size);
    copy(fixture, 20, ARCS_AT);
    save(fixture);

    g_autoptr(GmsTally) tally = load_tally(fixture->folder, "routes gmon.out made");
    g_autoptr(GmsLines) lines = gms_lines_new(tally, NULL);
    g_autoptr(GmsSpread) spread = gms_spread_new(tally->profile, NULL);
    g_assert_cmpuint(lines->n_hot, >, 1);
    for (guint32 i = 0; i < lines->n_hot; i++) {
        g_autofree double *cost = gms_spread_line_cost(spread, lines->lines[lines->hot[i]].place);

        g_assert_cmpfloat(cost[0], >, 0);
        g_assert_cmpfloat_with_epsilon(cost[1], 2 * cost[0], 1e-9);
    }
}

static void test_no_histogram(Fixture *fixture, gconstpointer name)
{
    copy(fixture, 0, 20);
    copy(fixture, BINS_AT + 2 * (gsize)gms_read_u32(fixture->original + 37, FALSE), fixture->size);
    g_autoptr(GmsTally) tally = finish(fixture);
    g_autofree char *ids = notice_ids(tally);
    g_assert_cmpfloat(tally_of(tally, "score_route")->calls, ==, 200);
    g_assert_cmpstr(ids, ==, "no-time ");
}

static void test_no_arcs(Fixture *fixture, gconstpointer name)
{
    copy(fixture, 0, ARCS_AT);
    g_autoptr(GmsTally) tally = finish(fixture);
    g_autofree char *ids = notice_ids(tally);
    g_assert_cmpuint(tally->active[0], ==, gms_test_function(tally->profile, "score.c:mix"));
    g_assert_cmpstr(ids, ==, "no-arcs few-samples ");
}

static void test_blocks(Fixture *fixture, gconstpointer name)
{
    GmsPiece piece = piece_of(fixture, "factorial");

    copy(fixture, 0, fixture->size);
    put(fixture, 2, 1);
    put(fixture, 1, 4);
    put(fixture, piece.start, 8);
    put(fixture, G_GUINT64_CONSTANT(5000000000), 8);
    g_autoptr(GmsTally) tally = finish(fixture);
    g_autoptr(GmsCalls) calls = gms_calls_new(tally, NULL);
    g_assert_cmpfloat(
        gms_calls_executions(calls, gms_profile_function_place(tally->profile, piece.function)), ==,
        5e9);
    g_assert_cmpfloat(tally_of(tally, "factorial")->calls, ==, 1);
}

/* One 16-byte bin, as a debug probe writes it, in which objdump has five instructions of one
 * function start and two of the next. */
static void test_straddling_bin(Fixture *fixture, gconstpointer name)
{
    guint64 border = piece_of(fixture, "score_route").start;

    copy(fixture, 0, 20);
    put_histogram_header(fixture, border - 12 - 16 * 20, border + 4, 21, 10000);
    for (guint i = 0; i < 21; i++)
        put(fixture, i == 20 ? 60000 : 0, 2);
    g_autoptr(GmsTally) tally = finish(fixture);
    g_autofree char *ids = notice_ids(tally);
    g_assert_cmpfloat_with_epsilon(tally_of(tally, "score.c:mix")->self_cost, 6.0 * 5 / 7, 1e-9);
    g_assert_cmpfloat_with_epsilon(tally_of(tally, "score_route")->self_cost, 6.0 * 2 / 7, 1e-9);
    g_assert_cmpstr(ids, ==, "no-arcs bin-wrap ambiguous ");
}

static void test_main_outside_range(Fixture *fixture, gconstpointer name)
{
    guint64 low = (piece_of(fixture, "main").end + 15) / 16 * 16;

    copy(fixture, 0, 20);
    put_histogram_header(fixture, low, HIGH, (HIGH - low) / 4, 100);
    copy(fixture, BINS_AT + (low - LOW) / 2, BINS_AT + (HIGH - LOW) / 2);
    g_autoptr(GmsTally) tally = finish(fixture);
    g_assert_true(has_notice(tally, "main-not-sampled"));
}

static void test_samples_without_symbol(Fixture *fixture, gconstpointer name)
{
    copy(fixture, 0, fixture->size);
    fixture->file->str[BINS_AT + 2 * 100] = 7;
    g_autoptr(GmsTally) tally = finish(fixture);
    g_assert_cmpfloat(
        tally->functions[gms_program_no_symbol_function(tally->profile->modules[0].program)]
            .self_samples,
        ==, 7);
}

static void test_cut_short(Fixture *fixture, gconstpointer name)
{
    g_autoptr(GmsTally) whole = load_tally(fixture->folder, "routes gmon.out");

    for (gsize size = 4; size < fixture->size; size += size < 70 ? 1 : 53) {
        g_string_truncate(fixture->file, 0);
        copy(fixture, 0, size);
        save(fixture);
        if (size < BINS_AT + 2) {
            assert_refused(fixture->folder, "routes made", GMS_ERROR_INVALID, "made", "cut short");
            continue;
        }
        g_autoptr(GmsTally) tally = load_tally(fixture->folder, "routes made");
        g_assert_cmpint(has_notice(tally, "cut-short"), ==,
                        size < ARCS_AT || (size - ARCS_AT) % 21 != 0);
        g_assert_true(size < ARCS_AT || tally->samples == whole->samples);
    }
}

static void test_garbage_after_records(Fixture *fixture, gconstpointer name)
{
    copy(fixture, 0, fixture->size);
    g_string_append(fixture->file, "Connection closed.\n");
    g_autoptr(GmsTally) tally = finish(fixture);
    g_assert_true(has_notice(tally, "damaged-file"));
    g_assert_cmpfloat(tally_of(tally, "score_route")->calls, ==, 200);
}

static void test_apple(Fixture *fixture, gconstpointer name)
{
    put(fixture, 0xbeefbabf, 4);
    copy(fixture, 4, fixture->size);
    save(fixture);
    assert_refused(fixture->folder, "routes made", GMS_ERROR_UNSUPPORTED, "made", "Apple");
}

void add_layout_tests(void)
{
    const struct {
        const char *path, *name;
        void (*run)(Fixture *, gconstpointer);
    } tests[] = {
        {"/layouts/old-bsd", "x86_64-nopie", test_old_bsd},
        {"/layouts/several-histograms", "x86_64-nopie", test_several_histograms},
        {"/layouts/lines-of-several-histograms", "x86_64-nopie", test_lines_of_several_histograms},
        {"/layouts/no-histogram", "x86_64-nopie", test_no_histogram},
        {"/layouts/no-histogram-at-run-time-addresses", "derived-old-pie", test_no_histogram},
        {"/layouts/no-arcs", "x86_64-nopie", test_no_arcs},
        {"/layouts/blocks", "x86_64-nopie", test_blocks},
        {"/layouts/straddling-bin", "x86_64-nopie", test_straddling_bin},
        {"/layouts/main-outside-range", "x86_64-nopie", test_main_outside_range},
        {"/layouts/samples-without-symbol", "x86_64-nopie", test_samples_without_symbol},
        {"/layouts/cut-short", "x86_64-nopie", test_cut_short},
        {"/layouts/garbage-after-records", "x86_64-nopie", test_garbage_after_records},
        {"/layouts/apple", "x86_64-nopie", test_apple},
    };

    g_test_add_func("/layouts/bin-arithmetic", test_bin_arithmetic);
    for (guint i = 0; i < G_N_ELEMENTS(tests); i++)
        g_test_add(tests[i].path, Fixture, tests[i].name, set_up, tests[i].run, tear_down);
}
