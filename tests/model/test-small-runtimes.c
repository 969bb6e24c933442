/* gmon files as the runtimes of boards, consoles and phones write them. */
#include "model/helpers.h"

#define THUMB "--target=thumbv7m-none-eabi"
#define IN_FLASH "-Ttext=0x8000000"

/* A 32-bit little-endian program named "p", and what its runtime has counted. */
typedef struct {
    char *folder;
    GmsProgram *program;
    guint64 origin; /* what the file's addresses count from */
    guint64 low, high;
    guint bin_bytes, counter_bytes, caller_bytes;
    GString *bins, *arcs;
} Board;

static void put(GString *file, guint32 value)
{
    value = GUINT32_TO_LE(value);
    g_string_append_len(file, (const char *)&value, sizeof value);
}

static Board *board_new(const char *target, const char *linking, guint bin_bytes,
                        guint counter_bytes)
{
    Board *board = g_new(Board, 1);
    char *folder = gms_test_make_folder();
    g_autofree char *path = g_build_filename(folder, "p", NULL);

    g_free(gms_test_copy("programs/firmware.c", folder, "firmware.c"));
    g_free(gms_test_run(folder,
                        "clang %s -g -O1 -fno-optimize-sibling-calls -c firmware.c && "
                        "ld.lld %s -e main -u etext firmware.o -o p && rm firmware.o",
                        target, linking));
    GmsProgram *program = gms_program_open(path, NULL, NULL);
    const GmsProgramInfo *info = gms_program_get_info(program);
    guint64 n_bins = (MAX(info->etext, info->code_end) - info->code_start - 1) / bin_bytes + 1;

    *board = (Board){.folder = folder,
                     .program = program,
                     .low = info->code_start,
                     .high = info->code_start + n_bins * bin_bytes,
                     .bin_bytes = bin_bytes,
                     .counter_bytes = counter_bytes,
                     .caller_bytes = 4,
                     .bins = g_string_new(NULL),
                     .arcs = g_string_new(NULL)};
    for (guint64 i = 0; i < n_bins * counter_bytes; i++)
        g_string_append_c(board->bins, 0);
    return board;
}

static void board_free(Board *board)
{
    g_free(board->folder);
    gms_program_unref(board->program);
    g_string_free(board->bins, TRUE);
    g_string_free(board->arcs, TRUE);
    g_free(board);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Board, board_free)

static const GmsPiece *piece_of(const Board *board, const char *symbol)
{
    guint32 count;
    const GmsPiece *pieces = gms_program_get_pieces(board->program, &count);

    for (guint32 i = 0; i < count; i++)
        if (g_str_equal(pieces[i].symbol, symbol))
            return &pieces[i];
    g_error("There is no %s", symbol);
}

static void sample(Board *board, const char *symbol, guint32 samples)
{
    guint64 bin = (piece_of(board, symbol)->start - board->low) / board->bin_bytes;

    samples = GUINT32_TO_LE(samples);
    memcpy(board->bins->str + bin * board->counter_bytes, &samples, board->counter_bytes);
}

/* The callers end with a short return, just after their call. */
static void call(Board *board, const char *caller, const char *callee, guint32 count)
{
    guint64 from = piece_of(board, caller)->end - 2;

    put(board->arcs, from - (from - board->low) % board->caller_bytes - board->origin);
    put(board->arcs, piece_of(board, callee)->start + 2 - board->origin);
    put(board->arcs, count);
}

/* Writes gmon.out in the layout of 4.4BSD, and loads names. */
static GmsTally *finish(const Board *board, const char *names)
{
    g_autoptr(GString) file = g_string_new(NULL);
    const guint32 header[8] = {board->low - board->origin, board->high - board->origin,
                               sizeof header + board->bins->len, 0x51879, 1000};

    for (guint i = 0; i < G_N_ELEMENTS(header); i++)
        put(file, header[i]);
    g_string_append_len(file, board->bins->str, (gssize)board->bins->len);
    g_string_append_len(file, board->arcs->str, (gssize)board->arcs->len);
    g_free(gms_test_write(board->folder, "gmon.out", file->str, (gssize)file->len));
    return load_tally(board->folder, names);
}

static void test_wide_bins(void)
{
    g_autoptr(Board) board = board_new(THUMB " -falign-functions=64", IN_FLASH, 64, 2);

    sample(board, "filter", 300);
    sample(board, "blink", 100);
    g_autoptr(GmsTally) tally = finish(board, "p gmon.out");
    g_assert_cmpuint(board->high - gms_program_get_info(board->program)->etext, >=, 16);
    g_assert_cmpfloat_with_epsilon(tally_of(tally, "filter")->self_samples, 300, 1e-9);
    g_assert_cmpfloat_with_epsilon(tally_of(tally, "blink")->self_samples, 100, 1e-9);
}

static void test_coarse_callers(void)
{
    g_autoptr(Board) board = board_new(THUMB, IN_FLASH, 32, 2);

    board->caller_bytes = 64;
    call(board, "tick", "filter", 50);
    call(board, "idle", "blink", 7);
    g_autoptr(GmsTally) tally = finish(board, "p gmon.out");
    const GmsProfile *profile = tally->profile;

    /* Only tick calls filter, but the calls to blink could as well be poll's. */
    guint32 counted = gms_profile_find_arc(profile, gms_test_function(profile, "tick"),
                                           gms_test_function(profile, "filter"));
    g_assert_cmpuint(counted, !=, GMS_NONE);
    for (guint32 arc = 0; arc < profile->n_arcs; arc++)
        g_assert_cmpfloat(tally->arcs[arc].calls, ==, arc == counted ? 50 : 0);
    g_assert_cmpfloat(tally_of(tally, "blink")->calls, ==, 7);
    g_assert_true(has_notice(tally, "coarse-callers"));
}

static void test_wide_counters_at_zero(void)
{
    g_autoptr(Board) board = board_new("--target=mipsel-none-elf -fno-pic", "-Ttext=0", 4, 4);

    sample(board, "filter", 70000);
    sample(board, "blink", 60000);
    g_autoptr(GmsTally) tally = finish(board, "p gmon.out");
    g_autoptr(GmsLines) lines = gms_lines_new(tally, NULL);
    g_assert_cmphex(piece_of(board, "filter")->start, ==, 0);
    g_assert_cmpfloat(tally_of(tally, "filter")->self_samples, ==, 70000);
    g_assert_cmpfloat(tally_of(tally, "blink")->self_samples, ==, 60000);
    g_assert_cmpuint(lines->lines[lines->hot[0]].place.line, ==, 5);
    g_assert_false(has_notice(tally, "bin-wrap"));
}

static void test_addresses_from_start_of_code(void)
{
    g_autoptr(Board) board = board_new(THUMB, IN_FLASH, 2, 2);

    board->origin = board->low;
    sample(board, "blink", 300);
    call(board, "idle", "blink", 50);
    g_autoptr(GmsTally) tally = finish(board, "p gmon.out");
    g_assert_cmpfloat(tally_of(tally, "blink")->self_samples, ==, 300);
    g_assert_cmpuint(tally->profile->arcs[0].caller, ==, gms_test_function(tally->profile, "idle"));
}

static void test_library(void)
{
    g_autoptr(Board) board = board_new(THUMB " -fPIC", "-shared -Bsymbolic", 2, 2);
    const char *const ways[] = {"p gmon.out", "gmon.out", "."};

    call(board, "tick", "filter", 50);
    for (guint i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(GmsTally) tally = finish(board, ways[i]);
        g_assert_cmpfloat(tally_of(tally, "filter")->calls, ==, 50);
    }
}

/* The executable that did write the profile lies beside it. */
static void test_named_library_is_not_swapped(void)
{
    g_autofree char *folder = copy_case("x86_64-pie");

    g_free(gms_test_run(folder, "echo 'int f(void) { return 1; }' | gcc -shared -xc - -o f.so"));
    assert_refused(folder, "f.so gmon.out", GMS_ERROR_MISMATCH, "gmon.out", "f.so");
}

/* Four bytes to a bin, as glibc has it, and a range that leaves out main. */
static void test_probe_gets_no_glibc_advice(void)
{
    g_autoptr(Board) board = board_new(THUMB, IN_FLASH, 4, 2);
    g_autoptr(GString) file = g_string_new_len("gmon\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", 21);
    guint32 n_bins = (piece_of(board, "main")->start - board->low) / 4;

    sample(board, "filter", 300);
    put(file, board->low);
    put(file, board->low + 4 * (guint64)n_bins);
    put(file, n_bins);
    put(file, 100);
    g_string_append_len(file, "seconds\0\0\0\0\0\0\0\0s", 16);
    g_string_append_len(file, board->bins->str, 2 * (gssize)n_bins);
    g_free(gms_test_write(board->folder, "gmon.out", file->str, (gssize)file->len));

    g_autoptr(GmsTally) tally = load_tally(board->folder, "p gmon.out");
    g_autofree char *ids = notice_ids(tally);
    g_assert_cmpstr(ids, ==, "no-arcs ");
}

void add_small_runtime_tests(void)
{
    g_test_add_func("/small-runtimes/wide-bins", test_wide_bins);
    g_test_add_func("/small-runtimes/coarse-callers", test_coarse_callers);
    g_test_add_func("/small-runtimes/wide-counters-at-zero", test_wide_counters_at_zero);
    g_test_add_func("/small-runtimes/addresses-from-start-of-code",
                    test_addresses_from_start_of_code);
    g_test_add_func("/small-runtimes/library", test_library);
    g_test_add_func("/small-runtimes/named-library", test_named_library_is_not_swapped);
    g_test_add_func("/small-runtimes/probe", test_probe_gets_no_glibc_advice);
}
