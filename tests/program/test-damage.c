#include "base/error.h"
#include "base/limits.h"
#include "program/common.h"

static void check_refused(const char *folder, const char *name, GmsError code, const char *cause)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;

    g_assert_null(gms_program_open(path, NULL, &error));
    g_assert_error(error, GMS_ERROR, (int)code);
    g_assert_true(g_str_has_prefix(error->message, path));
    g_assert_nonnull(strstr(error->message, cause));
}

static void test_wrong_kinds(void)
{
    g_autofree char *folder = build("gcc -g -c $P/calls.c && cp $P/calls.c . && touch empty");

    g_free(gms_test_copy("corpus/x86_64-debuglink/routes.debug", folder, "debug"));
    check_refused(folder, "missing", GMS_ERROR_IO, "No such file");
    check_refused(folder, "empty", GMS_ERROR_INVALID, "empty");
    check_refused(folder, "calls.c", GMS_ERROR_INVALID, "not an ELF or PE");
    check_refused(folder, "calls.o", GMS_ERROR_INVALID, "object file");
    check_refused(folder, "debug", GMS_ERROR_INVALID, "only debug information");
}

static void test_cut_short(gconstpointer fixture)
{
    g_autoptr(GmsProgram) whole = open_fixture(fixture);
    g_autofree char *folder = gms_test_make_folder();
    gsize size;
    const void *data = g_bytes_get_data(gms_program_get_bytes(whole), &size);

    for (gsize kept = size - 1; kept >= 4; kept = kept * 3 / 4) {
        g_free(gms_test_write(folder, "cut", data, kept));
        check_refused(folder, "cut", GMS_ERROR_INVALID, "cut short");
    }
}

static void test_name_limit(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *name = g_strnfill(GMS_MAX_SYMBOL_BYTES + 1, 'n');
    g_autofree char *source = g_strdup_printf(".text\n%s: .fill 16\n", name);

    g_free(gms_test_write(folder, "long.s", source, -1));
    g_free(gms_test_run(folder, "gcc -nostdlib -static -Wl,-e,0 long.s -o p"));
    check_refused(folder, "p", GMS_ERROR_LIMIT, "too long");
}

/* Functions need no debug information, however damaged it is. */
static void test_damaged_debug_information(void)
{
    g_autofree char *folder = build("gcc -g -O2 $P/inlined.c $P/inlined-other.c -o whole");
    const char *const sections[] = {"info", "abbrev", "line"};

    for (guint i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_free(
            gms_test_run(folder, "objcopy --update-section .debug_%s=whole whole p", sections[i]));
        g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
        g_assert_null(gms_program_function_place(program, find_function(program, "outer")).file);
    }
}

static void test_copy_outlives_file(void)
{
    g_autofree char *folder = gms_test_make_folder();

    g_free(gms_test_copy("corpus/x86_64-pie/routes", folder, "p"));
    g_autoptr(GmsProgram) program = open_in(folder, "p", &(GmsProgramOptions){.copy = TRUE});
    g_free(gms_test_run(folder, ": >p"));
    g_assert_cmpuint(gms_program_function_place(program, find_function(program, "factorial")).line,
                     ==, 31);
}

void add_damage_tests(void)
{
    g_test_add_func("/program/damage/wrong-kinds", test_wrong_kinds);
    g_test_add_data_func("/program/damage/cut-short/elf", "corpus/ppc32/routes", test_cut_short);
    g_test_add_data_func("/program/damage/cut-short/pe", "corpus/mingw64/routes.exe",
                         test_cut_short);
    g_test_add_func("/program/damage/name-limit", test_name_limit);
    g_test_add_func("/program/damage/debug-information", test_damaged_debug_information);
    g_test_add_func("/program/damage/copy-outlives-file", test_copy_outlives_file);
}
