#include "program/common.h"
#include "program/instructions.h"
#include "program/starts.h"

static GArray *list_starts(GmsProgram *program, const GmsPiece *piece)
{
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(GmsStart));
    GArray *addresses = g_array_new(FALSE, FALSE, sizeof(guint64));

    g_assert_true(gms_starts_list(program, piece, starts));
    for (guint i = 0; i < starts->len; i++)
        g_array_append_vals(
            addresses, &(guint64){piece->start + g_array_index(starts, GmsStart, i).offset}, 1);
    return addresses;
}

/* Every start is one of objdump's, and only its no-ops and traps are left out. */
static void test_against_objdump(gconstpointer command)
{
    g_autofree char *folder = build(command);
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    g_autofree char *listing =
        gms_test_run(folder, "objdump -dzw --no-show-raw-insn p | grep '^ *[0-9a-f]*:\t'");
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint64));
    guint32 count, matched = 0;
    const GmsPiece *pieces = gms_program_get_pieces(program, &count);

    for (guint32 i = 0; i < count; i++) {
        g_autoptr(GArray) own = list_starts(program, &pieces[i]);
        g_array_append_vals(starts, own->data, own->len);
    }
    for (char **line = lines; *line && **line; line++) {
        guint64 address = g_ascii_strtoull(*line, NULL, 16);

        if (matched < starts->len && g_array_index(starts, guint64, matched) == address)
            matched++;
        else if (gms_program_piece_at(program, address) &&
                 !g_regex_match_simple("nop|int3|xchg +%ax,%ax", *line, 0, 0))
            g_error("No start at %s", *line);
    }
    g_assert_cmpuint(matched, ==, starts->len);
    g_assert_cmpuint(matched, >, 10);
}

static void test_against_capstone(gconstpointer fixture)
{
    g_autoptr(GmsProgram) program = open_fixture(fixture);
    const GmsPiece *piece = find_piece(program, "call_directly");
    g_autoptr(GArray) code = gms_program_disassemble(program, piece->function);
    g_autoptr(GArray) starts = list_starts(program, piece);

    g_assert_cmpuint(starts->len, ==, code->len);
    for (guint i = 0; i < code->len; i++)
        g_assert_cmphex(g_array_index(starts, guint64, i), ==,
                        g_array_index(code, GmsInstruction, i).address);
}

/* The assembler marks the constant between the instructions as data. */
static void test_data_among_code(void)
{
    g_autofree char *folder =
        build("echo '.thumb; .thumb_func; .globl f; f: movs r0, #1; movw r1, #999; bx lr; "
              ".word 0xf000f000; movs r0, #2; .size f, .-f' | "
              "clang --target=thumbv7m-none-eabi -c -xassembler - -o f.o && ld.lld -e f f.o -o p");
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    const GmsPiece *piece = find_piece(program, "f");
    g_autoptr(GArray) starts = list_starts(program, piece);
    const guint64 expected[] = {piece->start, piece->start + 2, piece->start + 6,
                                piece->start + 12};

    g_assert_cmpmem(starts->data, starts->len * sizeof(guint64), expected, sizeof expected);
}

/* Two nested loops, of which the outer is closed by the long form of the jump. */
static void test_loops(gconstpointer command)
{
    g_autofree char *folder = build(command);
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(GmsStart));
    g_autoptr(GString) loops = g_string_new(NULL);

    g_assert_true(gms_starts_list(program, find_piece(program, "f"), starts));
    for (guint i = 0; i < starts->len; i++)
        g_string_append_printf(loops, "%d", g_array_index(starts, GmsStart, i).loops);
    g_assert_cmpstr(loops->str, ==, "0122100");
}

#define LOOPS(target, mode, short_jump, long_jump)                                                 \
    "echo '" mode ".globl f; f: nop; 1: nop; 2: nop; " short_jump " 2b; " long_jump                \
    " 1b; " short_jump " 3f; 3: nop; .size f, .-f' | clang --target=" target                       \
    " -c -xassembler - -o f.o && ld.lld -e f f.o -o p"

#define VECTOR_CODE(flags)                                                                         \
    "echo 'void f(double *a, float *b, char *c, int n) { for (int i = 0; i < n; i++) "             \
    "{ a[i] = a[i] * b[i] + 3 / a[i + 999]; c[i] ^= c[i + 77] >> 3; } }' | "                       \
    "gcc -O3 " flags " -nostdlib -static -Wl,-e,f -xc - -o p"

void add_start_tests(void)
{
    g_test_add_data_func("/program/starts/x86-64", "cp $P/../corpus/templates-O2/fields p",
                         test_against_objdump);
    g_test_add_data_func("/program/starts/x86", "cp $P/../corpus/i686-stabs/routes p",
                         test_against_objdump);
    g_test_add_data_func("/program/starts/avx-512",
                         VECTOR_CODE("-march=skylake-avx512 -mprefer-vector-width=512"),
                         test_against_objdump);
    g_test_add_data_func("/program/starts/xop", VECTOR_CODE("-march=bdver2"), test_against_objdump);
    g_test_add_data_func("/program/starts/s390x", "program/fixtures/s390x", test_against_capstone);
    g_test_add_data_func("/program/starts/mips", "program/fixtures/mips", test_against_capstone);
    g_test_add_data_func("/program/starts/loops/x86",
                         LOOPS("x86_64-linux", "", "jne", "{disp32} jne"), test_loops);
    g_test_add_data_func("/program/starts/loops/thumb",
                         LOOPS("thumbv7m-none-eabi", ".thumb; .thumb_func; ", "bne", "bne.w"),
                         test_loops);
    g_test_add_func("/program/starts/data-among-code", test_data_among_code);
}
