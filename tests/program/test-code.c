#include <capstone.h>

#include "program/common.h"
#include "program/instructions.h"
#include "program/uses.h"

/* By their sources, each caller makes one call, and the second makes it through a pointer. */
typedef struct {
    const char *path;
    const char *direct_caller, *callee, *indirect_caller;
} Case;

#define ROUTES(path)                                                                               \
    {                                                                                              \
        "corpus/" path, "plan_north", "score_route", NULL                                          \
    }
#define CALLS(path)                                                                                \
    {                                                                                              \
        "program/fixtures/" path, "call_directly", "leaf", "call_through_pointer"                  \
    }

static const Case cases[] = {
    ROUTES("x86_64-pie/routes"),
    ROUTES("x86_64-clang/routes"),
    ROUTES("i686-stabs/routes"),
    ROUTES("ppc32/routes"),
    ROUTES("ppc64-elfv1/routes"),
    ROUTES("ppc64le/routes"),
    ROUTES("aarch64/routes"),
    ROUTES("arm-thumb/routes"),
    ROUTES("mingw64/routes.exe"),
    CALLS("arm"),
    CALLS("riscv64"),
    CALLS("s390x"),
    CALLS("mips"),
    CALLS("pe32.exe"),
};

static gboolean find_return_in(GmsProgram *program, const char *caller, guint32 callee,
                               guint64 *address)
{
    const GmsPiece *piece = find_piece(program, caller);

    return gms_program_find_return(program, piece->start + 1, piece->end + 1, callee, address);
}

/* Capstone and the search for calls decode independently, and must agree. */
static void check_instructions(GmsProgram *program, const Case *test, guint64 return_address)
{
    const GmsPiece *piece = find_piece(program, test->direct_caller);
    GmsArch arch = gms_program_get_info(program)->arch;
    g_autoptr(GArray) code = gms_program_disassemble(program, piece->function);
    guint64 next = piece->start;
    guint n_calls = 0;

    if (arch == GMS_ARCH_RISCV && CS_API_MAJOR < 5) {
        g_assert_null(code);
        return;
    }
    for (guint i = 0; i < code->len; i++) {
        const GmsInstruction *instruction = &g_array_index(code, GmsInstruction, i);
        g_assert_cmphex(instruction->address, ==, next);
        next += instruction->size;
        if (instruction->callee == find_function(program, test->callee)) {
            g_assert_cmphex(return_address, ==, arch == GMS_ARCH_MIPS ? next + 4 : next);
            n_calls++;
        }
    }
    g_assert_cmphex(next, ==, piece->end);
    g_assert_cmpuint(n_calls, ==, 1);
}

static void test_calls(gconstpointer data)
{
    const Case *test = data;
    g_autoptr(GmsProgram) program = open_fixture(test->path);
    guint32 callee = find_function(program, test->callee);
    gboolean is_profiled = g_str_has_prefix(test->path, "corpus");
    guint64 address, again;

    g_assert_true(find_return_in(program, test->direct_caller, callee, &address));
    check_instructions(program, test, address);
    g_assert_true(gms_program_find_return(program, address, address + 1, GMS_NONE, &again));
    g_assert_false(gms_program_find_return(program, address + 1, address + 2, callee, &again));
    if (test->indirect_caller) {
        g_assert_true(find_return_in(program, test->indirect_caller, callee, &address));
        g_assert_false(find_return_in(program, test->callee, callee, &address));
    }
    g_assert_cmpint(gms_program_function_is_instrumented(program, callee), ==,
                    is_profiled ? GMS_YES : GMS_NO);
    if (is_profiled)
        g_assert_cmpint(
            gms_program_function_is_instrumented(program, find_function(program, "atexit")), ==,
            GMS_NO);
}

/* The call to mcount, which follows closely on the function before, leads to no callee. */
static void test_mcount_is_no_caller(void)
{
    g_autoptr(GmsProgram) program = open_fixture("corpus/x86_64-pie/routes");
    guint64 address;

    g_assert_true(find_return_in(program, "mix", GMS_NONE, &address));
    g_assert_false(find_return_in(program, "mix", find_function(program, "factorial"), &address));
}

static void test_like_objdump(void)
{
    g_autoptr(GmsProgram) program = open_fixture("corpus/mpi-before/heat");
    g_autoptr(GArray) code = gms_program_disassemble(program, find_function(program, "react"));
    g_autoptr(GString) found = g_string_new(NULL);
    g_autofree char *expected = gms_test_run(NULL,
                                             "objdump --disassemble=react --no-show-raw-insn -M "
                                             "intel '%s' | awk '/^ .*:\t/ {print $1, $2}'",
                                             gms_program_get_info(program)->path);

    for (guint i = 0; i < code->len; i++) {
        const GmsInstruction *instruction = &g_array_index(code, GmsInstruction, i);
        g_string_append_printf(found, "%" G_GINT64_MODIFIER "x: %s\n", instruction->address,
                               instruction->mnemonic);
    }
    g_assert_cmpstr(found->str, ==, expected);
}

/* Whether function's code calls callee, or else takes its address or reads it from the data. */
static gboolean uses(GmsProgram *program, const char *function, const char *callee, gboolean calls)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(GmsUse));
    g_autoptr(GArray) stored = gms_program_list_stored_addresses(program);
    guint32 wanted = find_function(program, callee);
    gboolean any = FALSE;

    gms_program_list_uses(program, find_function(program, function), found);
    for (guint i = 0; i < found->len; i++) {
        const GmsUse *use = &g_array_index(found, GmsUse, i);

        any |= use->kind == (calls ? GMS_USE_CALL : GMS_USE_ADDRESS) && use->piece &&
               use->piece->function == wanted;
        for (guint s = 0; !calls && use->kind == GMS_USE_DATA && s < stored->len; s++)
            any |= g_array_index(stored, GmsStoredAddress, s).slot == use->target &&
                   g_array_index(stored, GmsStoredAddress, s).function == wanted;
    }
    return any;
}

static void test_uses(gconstpointer data)
{
    const Case *test = data;
    g_autoptr(GmsProgram) program = open_fixture(test->path);

    g_assert_true(uses(program, test->direct_caller, test->callee, TRUE));
    g_assert_false(uses(program, test->direct_caller, test->callee, FALSE));
    if (test->indirect_caller) {
        g_assert_false(uses(program, test->indirect_caller, test->callee, TRUE));
        g_assert_true(uses(program, test->indirect_caller, test->callee, FALSE));
        return;
    }
    g_assert_false(uses(program, "main", "plan_north", TRUE));
    /* Position-independent code for 32-bit ARM and PowerPC adds up its addresses as it runs. */
    if (!strstr(test->path, "arm-thumb") && !strstr(test->path, "ppc32"))
        g_assert_true(uses(program, "main", "plan_north", FALSE));
}

void add_code_tests(void)
{
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strconcat("/program/code/calls/", cases[i].path, NULL);
        g_autofree char *of_uses = g_strconcat("/program/code/uses/", cases[i].path, NULL);

        g_test_add_data_func(name, &cases[i], test_calls);
        g_test_add_data_func(of_uses, &cases[i], test_uses);
    }
    g_test_add_func("/program/code/mcount-is-no-caller", test_mcount_is_no_caller);
    g_test_add_func("/program/code/like-objdump", test_like_objdump);
}
