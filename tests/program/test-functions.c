#include "base/text.h"
#include "program/common.h"

typedef struct {
    const char *path;
    GmsArch arch;
    guint pointer_size;
    gboolean big_endian;
    const char *stub; /* the name of one */
} Target;

static const Target targets[] = {
    {"corpus/x86_64-pie/routes", GMS_ARCH_X86_64, 8, FALSE, "printf@plt"},
    {"corpus/i686-stabs/routes", GMS_ARCH_X86, 4, FALSE, "printf@plt"},
    {"corpus/ppc32/routes", GMS_ARCH_PPC32, 4, TRUE, "printf@plt"},
    {"corpus/ppc64le/routes", GMS_ARCH_PPC64, 8, FALSE, "printf@plt"},
    {"corpus/aarch64/routes", GMS_ARCH_AARCH64, 8, FALSE, "printf@plt"},
    {"corpus/arm-thumb/routes", GMS_ARCH_ARM, 4, FALSE, "printf@plt"},
    {"program/fixtures/arm", GMS_ARCH_ARM, 4, FALSE, "imported@plt"},
    {"program/fixtures/riscv64", GMS_ARCH_RISCV, 8, FALSE, "imported@plt"},
    {"program/fixtures/s390x", GMS_ARCH_S390, 8, TRUE, "imported@plt"},
    {"program/fixtures/mips", GMS_ARCH_MIPS, 4, TRUE, "imported@plt"},
};

static guint count_named(GmsProgram *program, const char *name, GmsFunctionKind kind)
{
    guint count = 0;

    for (guint32 f = 0; f < gms_program_count_functions(program); f++)
        count += g_str_equal(gms_program_function_name(program, f), name) &&
                 gms_program_function_kind(program, f) == kind;
    return count;
}

static void test_like_readelf(gconstpointer data)
{
    const Target *target = data;
    g_autoptr(GmsProgram) program = open_fixture(target->path);
    const GmsProgramInfo *info = gms_program_get_info(program);
    g_autofree char *listed = gms_test_run(
        NULL, "readelf -sW '%s' | awk '$4 == \"FUNC\" && $3 > 0 && !/UND/ {print $2, $3, $NF}'",
        info->path);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(listed), "\n", -1);

    g_assert_cmpint(info->arch, ==, target->arch);
    g_assert_cmpuint(info->pointer_size, ==, target->pointer_size);
    g_assert_cmpint(info->big_endian, ==, target->big_endian);
    g_assert_false(info->is_library);
    g_assert_cmpuint(g_strv_length(lines), >=, 5);
    for (char **line = lines; *line; line++) {
        char *rest;
        guint64 value = g_ascii_strtoull(*line, &rest, 16),
                size = g_ascii_strtoull(rest, &rest, 10);
        gboolean is_thumb = target->arch == GMS_ARCH_ARM && value % 2 == 1;
        const GmsPiece *piece =
            gms_program_get_pieces(program, NULL) + gms_program_piece_from(program, value);
        g_assert_cmpstr(piece->symbol, ==, rest + 1);
        g_assert_cmphex(piece->start, ==, value - is_thumb);
        g_assert_cmpuint(piece->end - piece->start, ==, size);
        g_assert_cmpint((piece->flags & GMS_PIECE_THUMB) != 0, ==, is_thumb);
    }
    g_assert_cmpuint(count_named(program, target->stub, GMS_FUNCTION_STUB), ==, 1);
    g_assert_cmpuint(count_named(program, "$d", GMS_FUNCTION_CODE), ==, 0);
}

static void test_descriptors(void)
{
    g_autoptr(GmsProgram) program = open_fixture("corpus/ppc64-elfv1/routes");
    const GmsProgramInfo *info = gms_program_get_info(program);
    g_autofree char *address = gms_test_run(
        NULL, "readelf -wi '%s' | grep -A12 ': walk_even$' | awk '/low_pc/ {print $NF}'",
        info->path);

    g_assert_cmphex(find_piece(program, "walk_even")->start, ==,
                    g_ascii_strtoull(address, NULL, 16));
    g_assert_cmphex(find_piece(program, "_start")->start, ==, info->entry);
    g_assert_cmpuint(count_named(program, "mix", GMS_FUNCTION_CODE), ==, 2);
}

static void check_pe(const char *path, guint pointer_size, const char *symbol, const char *name)
{
    g_autoptr(GmsProgram) program = open_fixture(path);
    const GmsProgramInfo *info = gms_program_get_info(program);
    g_autofree char *address = gms_test_run(NULL, "nm '%s' | grep ' %s$'", info->path, symbol);

    g_assert_true(info->is_pe);
    g_assert_cmpuint(info->pointer_size, ==, pointer_size);
    g_assert_cmpstr(
        gms_program_function_name(
            program, gms_program_function_at(program, g_ascii_strtoull(address, NULL, 16))),
        ==, name);
}

static void test_pe(void)
{
    check_pe("corpus/mingw64/routes.exe", 8, "score_route", "score_route");
    check_pe("corpus/mingw64/routes.exe", 8, "_mcount_private", "mcount (profiling overhead)");
    check_pe("program/fixtures/pe32.exe", 4, "_call_directly", "call_directly");
}

static void check_symbols(GmsProgram *program, const char *symbol, const char *expected)
{
    g_autofree char *symbols = list_symbols(program, find_function(program, symbol));

    g_assert_cmpstr(symbols, ==, expected);
}

static void test_assembly(void)
{
    g_autofree char *folder = build("gcc -nostdlib -static -Wl,-e,start $P/symbols.s -o p");
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    guint64 start = find_piece(program, "start")->start;
    static const char *const by_8_bytes[] = {
        "start",
        "start",
        "sizeless",
        "sizeless",
        "sized",
        "sized",
        "nested",
        "sized",
        "(no symbol)",
        "(no symbol)",
        "mcount (profiling overhead)",
    };

    for (guint i = 0; i < G_N_ELEMENTS(by_8_bytes); i++)
        g_assert_cmpstr(
            gms_program_function_name(program, gms_program_function_at(program, start + 8 * i)), ==,
            by_8_bytes[i]);
    check_symbols(program, "_mcount", "_mcount __mcount_internal");
    check_symbols(program, "split", "split split.part.0 split.part.0.cold");
    check_symbols(program, "split.llvm.77", "split.llvm.77");
    g_assert_cmpuint(count_named(program, "dotted.name", GMS_FUNCTION_CODE), ==, 1);
}

/* Each name belongs to one function of each file, and so does each of that function's pieces. */
static void test_twins(gconstpointer compiler)
{
    g_autofree char *command =
        g_strdup_printf("%s -g $P/twins.c $P/twins-other.c -o p", (const char *)compiler);
    g_autofree char *folder = build(command);
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    guint32 count;
    const GmsPiece *pieces = gms_program_get_pieces(program, &count);

    g_assert_cmpuint(count_named(program, "mix", GMS_FUNCTION_CODE), ==, 2);
    g_assert_cmpuint(count_named(program, "scale", GMS_FUNCTION_CODE), ==, 2);
    g_assert_cmpuint(count_named(program, "blend", GMS_FUNCTION_CODE), ==, 2);
    for (guint32 i = 0; i < count; i++) {
        g_autoptr(GmsFrames) frames = gms_program_locate(program, &pieces[i].start, 1, NULL);
        if (g_str_has_prefix(pieces[i].symbol, "mix"))
            g_assert_cmpstr(frames->frames[0].place.file, ==,
                            gms_program_function_place(program, pieces[i].function).file);
    }
    /* Without padding, a function starts where the last line of the one before is still listed. */
    GmsPlace place = gms_program_function_place(program, find_function(program, "second*"));
    g_assert_cmpstr(gms_path_tail(place.file), ==, "twins-other.c");
    g_assert_cmpuint(place.line, ==, 23);
}

static void test_old_alias(void)
{
    g_autofree char *folder =
        build("echo 'void release(void) {} __asm__(\".symver release, discard@OLD\");' >p.c && "
              "echo 'OLD {};' >versions && gcc -shared -Wl,--version-script=versions p.c -o p");
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);

    g_assert_cmpuint(count_named(program, "release", GMS_FUNCTION_CODE), ==, 1);
}

static void test_openmp(void)
{
    g_autofree char *folder = build("gcc -O2 -fopenmp $P/regions.c -o p");
    g_autoptr(GmsProgram) named = open_in(folder, "p", NULL);
    g_autoptr(GmsProgram) nameless = open_fixture("program/fixtures/openmp");

    g_assert_cmpuint(find_function(named, "relax._omp_fn.2"), ==, find_function(named, "relax"));
    g_assert_true(find_piece(named, "main._omp_fn.0")->flags & GMS_PIECE_OPENMP);
    check_symbols(named, "main", "main main._omp_fn.0");
    check_symbols(nameless, "relax", "relax .omp_outlined. .omp_outlined..1 .omp_task_entry.");
    check_symbols(nameless, "main", "main .omp_outlined..3");
}

static void test_library(void)
{
    g_autofree char *folder =
        build("gcc -shared -fPIC -s -Wl,-soname,libcalls.so.1 $P/calls.c -o p");
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    const GmsProgramInfo *info = gms_program_get_info(program);

    g_assert_true(info->is_library);
    g_assert_cmpstr(info->soname, ==, "libcalls.so.1");
    g_assert_false(info->has_symbols);
    g_assert_false(info->has_lines);
    g_assert_false(info->uses_mcount);
    g_assert_cmpuint(count_named(program, "call_directly", GMS_FUNCTION_CODE), ==, 1);
    g_assert_cmpuint(count_named(program, "leaf@plt", GMS_FUNCTION_STUB), ==, 1);
}

static void test_static(void)
{
    g_autofree char *folder = build("gcc -static -pg $P/twins.c $P/twins-other.c -o p");
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    const GmsProgramInfo *info = gms_program_get_info(program);
    g_autofree char *etext = gms_test_run(folder, "nm p | grep ' etext$'");

    g_assert_false(info->is_relocatable);
    g_assert_true(info->uses_mcount);
    g_assert_cmphex(info->etext, ==, g_ascii_strtoull(etext, NULL, 16));
    g_assert_cmpuint(count_named(program, "mcount (profiling overhead)", GMS_FUNCTION_OVERHEAD), ==,
                     1);
    g_assert_cmpint(gms_program_function_kind(program, find_function(program, "__mcount_internal")),
                    ==, GMS_FUNCTION_OVERHEAD);
    g_assert_cmpint(gms_program_function_is_instrumented(program, find_function(program, "second")),
                    ==, GMS_YES);
    g_assert_cmpint(gms_program_function_is_instrumented(program, find_function(program, "abort")),
                    ==, GMS_NO);
}

static void test_same_build(void)
{
    g_autoptr(GmsProgram) before = open_fixture("corpus/mpi-before/heat");
    g_autoptr(GmsProgram) traced = open_fixture("corpus/mpi-traced/heat");
    g_autoptr(GmsProgram) after = open_fixture("corpus/mpi-after/heat");

    g_assert_true(gms_program_same_build(before, traced));
    g_assert_false(gms_program_same_build(before, after));
}

void add_function_tests(void)
{
    for (guint i = 0; i < G_N_ELEMENTS(targets); i++) {
        g_autofree char *name =
            g_strconcat("/program/functions/like-readelf/", targets[i].path, NULL);
        g_test_add_data_func(name, &targets[i], test_like_readelf);
    }
    g_test_add_func("/program/functions/descriptors", test_descriptors);
    g_test_add_func("/program/functions/pe", test_pe);
    g_test_add_func("/program/functions/assembly", test_assembly);
    g_test_add_data_func("/program/functions/twins/gcc", "gcc -O2", test_twins);
    g_test_add_data_func("/program/functions/twins/gcc-lto", "gcc -O2 -flto", test_twins);
    g_test_add_data_func("/program/functions/twins/gcc-lto-small", "gcc -O1 -flto", test_twins);
    g_test_add_data_func("/program/functions/twins/clang-lto", "clang -O2 -flto -fuse-ld=lld",
                         test_twins);
    g_test_add_func("/program/functions/old-alias", test_old_alias);
    g_test_add_func("/program/functions/openmp", test_openmp);
    g_test_add_func("/program/functions/library", test_library);
    g_test_add_func("/program/functions/static", test_static);
    g_test_add_func("/program/functions/same-build", test_same_build);
}
