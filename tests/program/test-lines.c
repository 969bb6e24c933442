#include "base/parallel.h"
#include "program/common.h"

#define SOURCES "$P/inlined.c $P/inlined-other.c -o p"
#define DISCARDING "-ffunction-sections -Wl,--gc-sections "

/* What addr2line says of each byte of a function, as describe_frames() would put it. */
static char *ask_addr2line(GmsProgram *program, const char *symbol)
{
    const GmsPiece *piece = find_piece(program, symbol);
    g_autofree char *answer =
        gms_test_run(NULL,
                     "seq %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT
                     " | xargs printf '%%x\\n' | addr2line -afipse '%s'",
                     piece->start, piece->end - 1, gms_program_get_info(program)->path);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(answer), "\n", -1);
    GString *text = g_string_new(NULL);
    guint offset = 0;

    /* "0xADDRESS: NAME at FILE:LINE", then " (inlined by) NAME at FILE:LINE" for each caller. */
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", -1);
        gboolean is_first = **line != ' ', is_last = !line[1] || *line[1] != ' ';
        const char *name = words[is_first ? 1 : 3], *place = words[is_first ? 3 : 5];
        if (is_first)
            g_string_append_printf(text, "%u", offset++);
        g_string_append_printf(
            text, " %s",
            g_str_has_suffix(place, ":?") || g_str_has_suffix(place, ":0") ? ":0" : place);
        if (is_last)
            g_string_append_c(text, '\n');
        else
            g_string_append_printf(text, " in %s,", name);
    }
    return g_string_free(text, FALSE);
}

static void compare_with_addr2line(GmsProgram *program, const char *symbol)
{
    g_autofree char *found = describe_frames(program, symbol);
    g_autofree char *expected = ask_addr2line(program, symbol);

    g_assert_nonnull(strstr(found, ".c:"));
    g_auto(GStrv) ours = g_strsplit(found, "\n", -1);
    g_auto(GStrv) theirs = g_strsplit(expected, "\n", -1);
    g_assert_cmpuint(g_strv_length(ours), ==, g_strv_length(theirs));
    for (guint i = 0; ours[i]; i++) {
        /* Code on line 0 may continue the byte before it, in the same inlined call. */
        if (i > 0 && strstr(theirs[i], " :0") && !g_str_equal(ours[i], theirs[i]))
            g_assert_cmpstr(strchr(ours[i], ' '), ==, strchr(ours[i - 1], ' '));
        else
            g_assert_cmpstr(ours[i], ==, theirs[i]);
    }
}

static void test_like_addr2line(gconstpointer command)
{
    g_autofree char *folder = build(command);
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    g_autofree char *source = gms_test_path("programs/inlined.c");
    g_autofree char *simple = g_canonicalize_filename(source, NULL);
    GmsPlace place = gms_program_function_place(program, find_function(program, "outer*"));

    compare_with_addr2line(program, "outer*");
    compare_with_addr2line(program, "other_file*");
    g_assert_true(place.file == g_intern_string(simple));
    g_assert_cmpuint(place.line, ==, 7);
}

static void test_other_systems(void)
{
    static const char *const cases[][2] = {
        {"corpus/ppc32/routes", "walk_even"},        {"corpus/ppc64-elfv1/routes", "walk_even"},
        {"corpus/aarch64/routes", "walk_even"},      {"corpus/arm-thumb/routes", "walk_even"},
        {"corpus/mingw64/routes.exe", "walk_even"},  {"corpus/i686-stabs/routes", "walk_even"},
        {"corpus/x86_64-stabs/routes", "walk_even"}, {"program/fixtures/pe32.exe", "call_directly"},
        {"program/fixtures/riscv64", "start"},       {"program/fixtures/s390x", "start"},
        {"program/fixtures/mips", "start"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GmsProgram) program = open_fixture(cases[i][0]);
        g_test_message("%s", cases[i][0]);
        compare_with_addr2line(program, cases[i][1]);
    }
}

/* For what addr2line cannot read: other must describe the same code as the plain build does. */
static void compare_builds(const char *plain_command, const char *other_command)
{
    g_autofree char *plain_folder = build(plain_command), *other_folder = build(other_command);
    g_autoptr(GmsProgram) plain = open_in(plain_folder, "p", NULL);
    g_autoptr(GmsProgram) other = open_in(other_folder, "p", NULL);
    const char *const symbols[] = {"outer", "other_file"};

    for (guint i = 0; i < G_N_ELEMENTS(symbols); i++) {
        g_autofree char *expected = describe_frames(plain, symbols[i]);
        g_autofree char *found = describe_frames(other, symbols[i]);
        g_assert_nonnull(strstr(found, " in innermost, inlined.h:15 in middle, inlined"));
        g_assert_cmpstr(found, ==, expected);
    }
}

static void test_like_gcc(gconstpointer command)
{
    compare_builds("gcc -g -O2 " SOURCES, command);
}

static void test_like_clang(gconstpointer command)
{
    compare_builds("clang -gdwarf-4 -O2 " SOURCES, command);
}

static void test_code_at_zero(void)
{
    g_autoptr(GmsProgram) program = open_fixture("program/fixtures/cortex-m");
    g_autofree char *at_zero = describe_frames(program, "outer");
    g_autofree char *later = describe_frames(program, "other_file");

    g_assert_cmpuint(find_piece(program, "outer")->start, ==, 0);
    g_assert_true(g_str_has_prefix(at_zero, "0 inlined.c:7\n"));
    g_assert_nonnull(strstr(at_zero, " in middle, inlined.c:11\n"));
    g_assert_null(strstr(at_zero, "inlined-other.c"));
    /* The discarded function is all on line 10. */
    g_assert_nonnull(strstr(later, " in middle, inlined-other.c:17\n"));
    g_assert_null(strstr(later, "inlined-other.c:10"));
}

static void test_optimised(void)
{
    g_autofree char *folder =
        build("gcc -g -O2 -O0 -c $P/inlined.c && gcc -g -Os -c $P/inlined-other.c && "
              "gcc -g -c $P/waves-helper.c && gcc *.o -o p");
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);

    g_assert_cmpint(gms_program_function_is_optimised(program, find_function(program, "outer")), ==,
                    GMS_NO);
    g_assert_cmpint(gms_program_function_is_optimised(program, find_function(program, "from_c_")),
                    ==, GMS_NO);
    g_assert_cmpint(
        gms_program_function_is_optimised(program, find_function(program, "other_file")), ==,
        GMS_YES);
    g_assert_cmpint(
        gms_program_function_is_optimised(program, gms_program_no_symbol_function(program)), ==,
        GMS_UNKNOWN);
}

typedef struct {
    GmsProgram *shared;
    const char *expected;
} Race;

static void ask_at_once(guint item, guint worker, gpointer data)
{
    Race *race = data;
    g_autofree char *frames = describe_frames(race->shared, "*assign*Ratio*");

    g_assert_cmpstr(frames, ==, race->expected);
    for (guint32 f = 0; f < gms_program_count_functions(race->shared); f++) {
        g_assert_nonnull(gms_program_function_short_name(race->shared, f));
        g_assert_nonnull(gms_program_function_name(race->shared, f));
        gms_program_function_place(race->shared, f);
    }
}

static void test_threads(void)
{
    g_autoptr(GmsProgram) alone = open_fixture("corpus/templates-O2/fields");
    g_autoptr(GmsProgram) shared = open_fixture("corpus/templates-O2/fields");
    g_autofree char *expected = describe_frames(alone, "*assign*Ratio*");

    g_assert_nonnull(strstr(expected, "::operator[](unsigned long) const, expr.hpp:16\n"));
    gms_parallel_for(8, ask_at_once, &(Race){shared, expected});
}

static void test_cancel(void)
{
    g_autoptr(GmsProgram) program = open_fixture("corpus/x86_64-pie/routes");
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    GmsProgress progress = {.cancellable = cancellable};
    const GmsPiece *piece = find_piece(program, "factorial");

    g_cancellable_cancel(cancellable);
    g_assert_null(gms_program_locate(program, &piece->start, 1, &progress));
    gms_program_prepare_places(program, &piece->function, 1, &progress);
    g_assert_cmpstr(gms_program_function_place(program, piece->function).file, ==,
                    "/build/src/routes/score.c");
}

void add_line_tests(void)
{
    static const struct {
        const char *name, *command;
        GTestDataFunc test;
    } builds[] = {
        {"gcc-2", "gcc -O2 -gdwarf-2 -gstrict-dwarf " SOURCES, test_like_addr2line},
        {"gcc-3", "gcc -O2 -gdwarf-3 " SOURCES, test_like_addr2line},
        {"gcc-4", "gcc -O0 -gdwarf-4 " SOURCES, test_like_addr2line},
        {"gcc-5", "gcc -O2 -gdwarf-5 " SOURCES, test_like_addr2line},
        {"gcc-lto", "gcc -O2 -gdwarf-4 -flto " SOURCES, test_like_addr2line},
        {"clang-2", "clang -O2 -gdwarf-2 " SOURCES, test_like_addr2line},
        {"clang-4", "clang -O2 -gdwarf-4 " SOURCES, test_like_addr2line},
        {"clang-5", "clang -O2 -gdwarf-5 " SOURCES, test_like_clang},
        {"64-bit-offsets", "gcc -O2 -g -gdwarf64 " SOURCES, test_like_gcc},
        {"zlib", "gcc -O2 -g -gz=zlib " SOURCES, test_like_gcc},
        {"zlib-gnu", "gcc -O2 -g -gz=zlib-gnu " SOURCES, test_like_gcc},
        {"zstd", "gcc -O2 -g -Wl,--compress-debug-sections=zstd " SOURCES, test_like_gcc},
        {"discarded", "gcc -O2 -g " DISCARDING SOURCES, test_like_gcc},
        {"gcc-split-4", "gcc -O2 -gdwarf-4 -gsplit-dwarf " SOURCES, test_like_gcc},
        {"gcc-split-5", "gcc -O2 -gdwarf-5 -gsplit-dwarf " SOURCES, test_like_gcc},
        {"clang-split-5", "clang -O2 -gdwarf-5 -gsplit-dwarf -c $P/inlined*.c && clang *.o -o p",
         test_like_clang},
    };

    for (guint i = 0; i < G_N_ELEMENTS(builds); i++) {
        g_autofree char *name = g_strconcat("/program/lines/", builds[i].name, NULL);
        g_test_add_data_func(name, builds[i].command, builds[i].test);
    }
    g_test_add_func("/program/lines/other-systems", test_other_systems);
    g_test_add_func("/program/lines/code-at-zero", test_code_at_zero);
    g_test_add_func("/program/lines/optimised", test_optimised);
    g_test_add_func("/program/lines/threads", test_threads);
    g_test_add_func("/program/lines/cancel", test_cancel);
}
