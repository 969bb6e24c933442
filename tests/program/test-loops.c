#include "program/common.h"
#include "program/loops/loops.h"

/* "15-18 9-10<17": the lines of each loop, outermost first, and of the call that it is inlined at.
 */
static char *list_loops(GmsProgram *program, const char *symbol)
{
    g_autoptr(GmsCodeLoops) loops = gms_code_loops_new(program, find_function(program, symbol));
    GString *text = g_string_new(NULL);

    for (guint32 i = 0; i < loops->n_loops; i++) {
        const GmsCodeLoop *loop = &loops->loops[i];

        g_assert_cmpuint(loop->parent, ==, i - 1);
        g_string_append_printf(text, "%s%u-%u", i > 0 ? " " : "", loop->frames[0].place.line,
                               loop->last_line);
        for (guint32 k = 1; k < loop->n_frames; k++)
            g_string_append_printf(text, "<%u", loop->frames[k].place.line);
    }
    return g_string_free(text, FALSE);
}

static guint count_operations(GmsProgram *program, const char *symbol, GmsOperation operation,
                              guint32 loop)
{
    g_autoptr(GmsCodeLoops) loops = gms_code_loops_new(program, find_function(program, symbol));
    guint count = 0;

    for (guint32 i = 0; i < loops->n_instructions; i++)
        count +=
            loops->instructions[i].operation == operation && loops->instructions[i].loop == loop;
    return count;
}

static void test_lines(gconstpointer level)
{
    g_autofree char *command = g_strdup_printf("gcc -g %s $P/loops.c -o p", (const char *)level);
    g_autofree char *folder = build(command);
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    g_autofree char *sweep = list_loops(program, "sweep");
    g_autofree char *halve = list_loops(program, "halve");
    g_autofree char *choose = list_loops(program, "choose");

    g_assert_cmpstr(sweep, ==, "15-18 9-10<17");
    g_assert_cmpstr(halve, ==, "25-28");
    g_assert_cmpstr(choose, ==, "");
    g_assert_cmpuint(count_operations(program, "halve", GMS_OPERATION_INTEGER_DIVISION, 0), ==, 1);

    /* At -O3 the inner loop has a vector form and a scalar remainder, and is still one loop. */
    g_assert_cmpuint(count_operations(program, "sweep", GMS_OPERATION_SCALAR_ARITHMETIC, 0), ==, 0);
    g_assert_cmpuint(count_operations(program, "sweep", GMS_OPERATION_SCALAR_ARITHMETIC, 1), >, 0);
    g_assert_cmpint(count_operations(program, "sweep", GMS_OPERATION_VECTOR_ARITHMETIC, 1) > 0, ==,
                    g_str_equal(level, "-O3"));
}

/* Under OpenMP, gfortran gives a loop's test the line of an inner loop, or of another nest. */
static void test_fortran_nests(gconstpointer flags)
{
    static const guint32 nests[][2] = {{9, 15}, {16, 22}, {24, 29}, {32, 37}, {39, 53}};
    g_autofree char *command =
        g_strdup_printf("gfortran -g -fopenmp %s $P/nests.f90 -o p", (const char *)flags);
    g_autofree char *folder = build(command);
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    g_autoptr(GmsCodeLoops) loops = gms_code_loops_new(program, find_function(program, "sweep_"));
    guint found[G_N_ELEMENTS(nests)] = {0}, n_outermost = 0;

    for (const GmsCodeLoop *loop = loops->loops; loop < loops->loops + loops->n_loops; loop++) {
        guint32 first = loop->frames[0].place.line;

        if (loop->parent != GMS_NONE) {
            g_assert_cmpuint(first, >=, loops->loops[loop->parent].frames[0].place.line);
            g_assert_cmpuint(loop->last_line, <=, loops->loops[loop->parent].last_line);
            continue;
        }
        n_outermost++;
        for (guint i = 0; i < G_N_ELEMENTS(nests); i++)
            found[i] += first >= nests[i][0] && loop->last_line <= nests[i][1];
    }
    g_assert_cmpuint(n_outermost, ==, G_N_ELEMENTS(nests));
    for (guint i = 0; i < G_N_ELEMENTS(nests); i++)
        g_assert_cmpuint(found[i], ==, 1);
}

/* Every build of the corpus's program has the loop that its source has. */
static void test_architecture(gconstpointer path)
{
    g_autoptr(GmsProgram) program = open_fixture(path);
    g_autofree char *found = list_loops(program, "walk_even");
    g_autofree char *none = list_loops(program, "factorial");

    g_assert_cmpstr(found, ==, "25-26");
    g_assert_cmpstr(none, ==, "");
}

void add_loop_tests(void)
{
    static const char *const levels[] = {"-O0", "-O2", "-O3"};
    static const char *const builds[] = {
        "corpus/x86_64-clang/routes", "corpus/i686-stabs/routes", "corpus/ppc32/routes",
        "corpus/ppc64le/routes",      "corpus/aarch64/routes",    "corpus/arm-thumb/routes",
        "corpus/mingw64/routes.exe",
    };

    for (guint i = 0; i < G_N_ELEMENTS(levels); i++) {
        g_autofree char *name = g_strconcat("/program/loops/lines/", levels[i] + 1, NULL);
        g_test_add_data_func(name, levels[i], test_lines);
    }
    g_test_add_data_func("/program/loops/fortran/plain", "-O2", test_fortran_nests);
    g_test_add_data_func("/program/loops/fortran/unrolled", "-O3 -funroll-loops",
                         test_fortran_nests);
    for (guint i = 0; i < G_N_ELEMENTS(builds); i++) {
        g_autofree char *name = g_strconcat("/program/loops/", builds[i], NULL);
        g_test_add_data_func(name, builds[i], test_architecture);
    }
}
