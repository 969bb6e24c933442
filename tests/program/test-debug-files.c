#include "program/common.h"
#include "program/debug-faults.h"

#define BUILD_AND_STRIP(flags)                                                                     \
    "mkdir kept && gcc -g -O2 " flags " $P/inlined.c $P/inlined-other.c -o p && "                  \
    "objcopy --only-keep-debug p kept/p.dbg && strip p"

/* Returns the debug file that was used, or NULL. */
static char *open_with(const char *folder, const char *debug_dir, const char *debug_file)
{
    g_autofree char *root = debug_dir ? g_build_filename(folder, debug_dir, NULL) : NULL;
    g_autofree char *file = debug_file ? g_build_filename(folder, debug_file, NULL) : NULL;
    GmsProgramOptions options = {.debug_dirs = (const char *const[]){root, NULL},
                                 .debug_files = (const char *const[]){file, NULL},
                                 .copy = TRUE};
    g_autoptr(GmsProgram) program = open_in(folder, "p", &options);
    g_auto(GStrv) used = gms_program_list_debug_files(program);

    g_assert_cmpint(gms_program_get_info(program)->has_symbols, ==, used[0] != NULL);
    g_assert_cmpint(gms_program_get_info(program)->has_lines, ==, used[0] != NULL);
    if (!used[0])
        return NULL;
    g_assert_cmpuint(gms_program_function_place(program, find_function(program, "outer")).line, ==,
                     7);
    g_assert_true(gms_program_is_debug_file(used[0]));
    g_assert_false(gms_program_is_debug_file(gms_program_get_info(program)->path));
    return g_strdup(used[0] + strlen(folder) + 1);
}

static void check_used(const char *folder, const char *debug_dir, const char *debug_file,
                       const char *pattern)
{
    g_autofree char *used = open_with(folder, debug_dir, debug_file);

    if (pattern)
        g_assert_true(used && g_pattern_match_simple(pattern, used));
    else
        g_assert_cmpstr(used, ==, NULL);
}

static void test_link(void)
{
    g_autofree char *folder = build(
        BUILD_AND_STRIP("-Wl,--build-id=none") " && objcopy --add-gnu-debuglink=kept/p.dbg p");

    check_used(folder, NULL, NULL, NULL);
    check_used(folder, "kept", NULL, "kept/p.dbg");
    g_free(gms_test_run(folder, "mv kept .debug"));
    check_used(folder, NULL, NULL, ".debug/p.dbg");
    g_free(gms_test_run(folder, "cp .debug/p.dbg ."));
    check_used(folder, NULL, NULL, "p.dbg");
    /* Its checksum no longer matches. */
    g_free(gms_test_run(folder, "echo >>p.dbg"));
    check_used(folder, NULL, "p.dbg", ".debug/p.dbg");
}

static void test_build_id(void)
{
    g_autofree char *folder = build(BUILD_AND_STRIP("-Wl,--build-id=0xabcdef01"));

    g_free(gms_test_copy("corpus/x86_64-debuglink/routes.debug", folder, "other.debug"));
    check_used(folder, NULL, "kept/p.dbg", "kept/p.dbg");
    check_used(folder, NULL, "other.debug", NULL);
    g_free(gms_test_run(
        folder, "mkdir -p root/.build-id/ab && mv kept/p.dbg root/.build-id/ab/cdef01.debug"));
    check_used(folder, "root", NULL, "root/.build-id/ab/*");
}

static gboolean has_inlined_frames(const char *folder, const GmsProgramOptions *options,
                                   guint n_files)
{
    g_autoptr(GmsProgram) program = open_in(folder, "p", options);
    g_autofree char *frames = describe_frames(program, "other_file");
    g_auto(GStrv) used = gms_program_list_debug_files(program);

    g_assert_cmpuint(g_strv_length(used), ==, n_files);
    g_assert_true(n_files == 0 || gms_program_is_debug_file(used[0]));
    /* Lines are in the executable itself. */
    g_assert_nonnull(strstr(frames, " inlined.h:9"));
    return strstr(frames,
                  " inlined.h:9 in innermost, inlined.h:15 in middle, inlined-other.c:17\n") !=
           NULL;
}

static void test_moved_units(void)
{
    g_autofree char *folder = build(
        "gcc -g -O2 -gsplit-dwarf -c $P/inlined*.c && gcc *.o -o p && mkdir kept && mv *.dwo kept");
    g_autofree char *kept = g_build_filename(folder, "kept", NULL);
    g_autofree char *one = g_build_filename(kept, "inlined-other.dwo", NULL);

    g_assert_false(has_inlined_frames(folder, NULL, 0));
    g_assert_true(has_inlined_frames(
        folder, &(GmsProgramOptions){.debug_dirs = (const char *const[]){kept, NULL}}, 2));
    g_assert_true(has_inlined_frames(
        folder, &(GmsProgramOptions){.debug_files = (const char *const[]){one, NULL}}, 1));
    /* One of the right name from another unit. */
    g_free(gms_test_run(folder, "cp kept/inlined.dwo inlined-other.dwo"));
    g_assert_false(has_inlined_frames(folder, NULL, 0));
}

static void test_package(gconstpointer fixture)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *package = g_strconcat(fixture, ".dwp", NULL);
    g_autofree char *elsewhere = gms_test_path(package);

    g_free(gms_test_copy(fixture, folder, "p"));
    g_assert_false(has_inlined_frames(folder, NULL, 0));
    g_assert_true(has_inlined_frames(
        folder, &(GmsProgramOptions){.debug_files = (const char *const[]){elsewhere, NULL}}, 1));
    g_free(gms_test_copy(package, folder, "p.dwp"));
    g_assert_true(has_inlined_frames(folder, NULL, 1));
}

static void test_dwz(gconstpointer flags)
{
    g_autofree char *folder = build("gcc -g -O2 $P/inlined.c $P/inlined-other.c -o p");
    g_autofree char *kept = g_build_filename(folder, "kept", NULL);
    g_autofree char *moved = g_build_filename(kept, "shared", NULL);

    g_free(gms_test_run(folder, "cp p twin && dwz %s -m shared p twin", (const char *)flags));
    g_assert_true(has_inlined_frames(folder, NULL, 1));

    /* What now lies at the recorded path is the dwz file of other programs. */
    g_free(gms_test_run(folder, "mkdir kept && mv shared kept && "
                                "echo 'int main(void) { return 0; }' | gcc -g -xc - -o a && "
                                "cp a b && dwz -m shared a b"));
    g_autoptr(GmsProgram) alone = open_in(folder, "p", NULL);
    g_assert_cmpint(gms_program_get_debug_faults(alone), ==, GMS_DEBUG_NO_SUPPLEMENT);
    g_assert_false(has_inlined_frames(folder, NULL, 0));
    g_assert_true(has_inlined_frames(
        folder, &(GmsProgramOptions){.debug_dirs = (const char *const[]){kept, NULL}}, 1));
    g_assert_true(has_inlined_frames(
        folder, &(GmsProgramOptions){.debug_files = (const char *const[]){moved, NULL}}, 1));
}

/* The packed table has only the symbols that the library does not export. */
static void test_mini_debug_info(void)
{
    g_autofree char *folder = build(
        "echo 'static int hidden(int i) { return i; } int shown(int i) { return hidden(i); }' "
        "| gcc -shared -xc - -o whole && objcopy --only-keep-debug whole mini && "
        "objcopy -S --keep-symbol=hidden mini && xz mini && "
        "objcopy -S --add-section .gnu_debugdata=mini.xz whole p && head -c 99 mini.xz >cut "
        "&& objcopy -S --add-section .gnu_debugdata=cut whole damaged");
    g_autoptr(GmsProgram) whole = open_in(folder, "whole", NULL);
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    g_autoptr(GmsProgram) damaged = open_in(folder, "damaged", NULL);

    g_assert_cmphex(find_piece(program, "hidden")->start, ==, find_piece(whole, "hidden")->start);
    g_assert_cmphex(find_piece(program, "shown")->end, ==, find_piece(whole, "shown")->end);
    g_assert_true(gms_program_get_info(program)->has_symbols);
    g_assert_false(gms_program_get_info(damaged)->has_symbols);
}

void add_debug_file_tests(void)
{
    g_test_add_func("/program/debug-files/link", test_link);
    g_test_add_func("/program/debug-files/build-id", test_build_id);
    g_test_add_data_func("/program/debug-files/dwz", "", test_dwz);
    g_test_add_data_func("/program/debug-files/dwz-5", "--dwarf-5", test_dwz);
    g_test_add_func("/program/debug-files/mini-debug-info", test_mini_debug_info);
    g_test_add_func("/program/debug-files/moved-units", test_moved_units);
    g_test_add_data_func("/program/debug-files/package-4", "program/fixtures/packed-4",
                         test_package);
    g_test_add_data_func("/program/debug-files/package-5", "program/fixtures/packed-5",
                         test_package);
}
