#include "base/error.h"
#include "base/limits.h"
#include "program/common.h"
#include "program/debug-faults.h"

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
    g_autofree char *folder =
        build("gcc -g -O2 $P/inlined.c $P/inlined-other.c -o whole && seq 999 >text");
    const char *const sections[] = {"info", "abbrev", "line"};

    for (guint i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_free(
            gms_test_run(folder, "objcopy --update-section .debug_%s=text whole p", sections[i]));
        g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
        g_assert_null(gms_program_function_place(program, find_function(program, "outer")).file);
        g_assert_cmpint(gms_program_get_debug_faults(program), ==, GMS_DEBUG_DAMAGED);
    }
}

static GmsProgram *open_patched(const char *folder, const char *section, guint offset,
                                const char *bytes)
{
    g_free(gms_test_run(folder,
                        "at=$(objdump -h whole | awk '$2 == \"%s\" { print $6 }') && cp whole p && "
                        "printf '%s' | dd of=p bs=1 seek=$((0x$at + %u)) conv=notrunc 2>&1",
                        section, bytes, offset));
    return open_in(folder, "p", NULL);
}

/* The first unit's length, version, kind, abbreviations and first entry are damaged in turn. */
static void test_damaged_unit(void)
{
    g_autofree char *folder = build("gcc -gdwarf-5 -O2 $P/inlined.c $P/inlined-other.c -o whole");
    g_autoptr(GmsProgram) whole = open_in(folder, "whole", NULL);
    g_autofree char *expected = describe_frames(whole, "other_file");
    const guint offsets[] = {0, 3, 4, 6, 11, 12};

    g_assert_nonnull(strstr(expected, " in innermost,"));
    g_assert_cmpint(gms_program_get_debug_faults(whole), ==, 0);
    for (guint i = 0; i < G_N_ELEMENTS(offsets); i++) {
        g_autoptr(GmsProgram) program = open_patched(folder, ".debug_info", offsets[i], "\\177");
        g_autofree char *frames = describe_frames(program, "other_file");

        g_test_message("offset %u", offsets[i]);
        g_assert_cmpstr(frames, ==, expected);
        g_assert_cmpint(gms_program_get_debug_faults(program), ==, GMS_DEBUG_DAMAGED);
    }
}

static void test_compressed_section(void)
{
    g_autofree char *folder = build("gcc -g -gz -O2 $P/inlined.c $P/inlined-other.c -o whole");
    /* The header has the unpacked size at 8, and the stream starts at 24. */
    g_autoptr(GmsProgram) huge = open_patched(folder, ".debug_info", 13, "\\1");

    g_assert_true(gms_program_get_info(huge)->has_lines);
    g_assert_cmpint(gms_program_get_debug_faults(huge), ==, GMS_DEBUG_PAST_LIMIT);
    g_autoptr(GmsProgram) broken = open_patched(folder, ".debug_info", 24, "broken");
    g_assert_cmpint(gms_program_get_debug_faults(broken), ==, GMS_DEBUG_DAMAGED);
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
    g_test_add_func("/program/damage/unit", test_damaged_unit);
    g_test_add_func("/program/damage/compressed-section", test_compressed_section);
    g_test_add_func("/program/damage/copy-outlives-file", test_copy_outlives_file);
}
