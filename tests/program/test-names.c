#include <pthread.h>

#include "program/common.h"
#include "program/names.h"
#include "program/names/cxx.h"
#include "program/twins.h"

static void test_demangle(void)
{
    static const char *const cases[][2] = {
        {"relax.isra.0.cold", "relax"},
        {"mix.lto_priv.1", "mix"},
        {"runtime.gcDrain", "runtime.gcDrain"},
        {"printf@@GLIBC_2.4", "printf"},
        {"_Z3fooi.constprop.0", "foo(int)"},
        {"_Znot_mangled", "_Znot_mangled"},
        {"__stencil_MOD_sweep_row", "stencil::sweep_row"},
        {"__stencil.edges_MOD_wrap._omp_fn.0", "stencil::edges::wrap"},
        {"__stencil_NMOD_sweep_row", "stencil::sweep_row"},
        {"stencil_mp_sweep_row_", "stencil::sweep_row"},
        {"diffuse_IP_inner_", "diffuse::inner"},
        {"_QMstencilPsweep_row", "stencil::sweep_row"},
        {"_QMstencilFsweep_rowPinner", "stencil::sweep_row::inner"},
        {"_QPdiffuse", "diffuse"},
        {"diffuse_", "diffuse_"},
        {"_RNvNtCs1234_1r6solver5relax.llvm.77", "r::solver::relax"},
        {"_ZN1r6solver5relax17h0a1b2c3d4e5f6789E", "r::solver::relax"},
        {"_ZN34_$LT$r..Grid$u20$as$u20$r..Run$GT$4step17h0a1b2c3d4e5f6789E",
         "<r::Grid as r::Run>::step"},
        {"_D6solver5relaxFiZv", "solver.relax(int)"},
        {"_DYNAMIC", "_DYNAMIC"},
        {"_ada_simulate", "simulate"},
        {"solver__relax", "solver__relax"},
        {"red\033[31m", "red�[31m"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = gms_name_demangle(cases[i][0]);
        g_assert_cmpstr(name, ==, cases[i][1]);
    }
}

static void test_shorten(void)
{
    static const char *const cases[][3] = {
        {"main", "main", NULL},
        {"stencil::sweep_row", "stencil::sweep_row", "stencil"},
        {"a::B<double>& a::B<double>::assign<a::C<int, 2> >(int const&)", "a::B<…>::assign<…>",
         "a::B<…>"},
        {"std::pair<int, int> const* top<int>(int)", "top<…>", NULL},
        {"bool G<int>::operator< <int>(int) const", "G<…>::operator< <…>", "G<…>"},
        {"operator<<(std::ostream&, G const&)", "operator<<", NULL},
        {"G::operator()(int)", "G::operator()", "G"},
        {"G::operator->() const", "G::operator->", "G"},
        {"G::operator std::vector<int>() const", "G::operator std::vector<…>", "G"},
        {"operator new[](unsigned long)", "operator new[]", NULL},
        {"cooperator::run(int)", "cooperator::run", "cooperator"},
        {"(anonymous namespace)::f(int)", "(anonymous namespace)::f", "(anonymous namespace)"},
        {"void (anonymous namespace)::f<int>()", "(anonymous namespace)::f<…>",
         "(anonymous namespace)"},
        {"A::f(int) const::{lambda(B<int>)#2}::operator()(B<int>) const",
         "A::f::{lambda#2}::operator()", "A::f::{lambda#2}"},
        {"A::text[abi:cxx11](int)", "A::text", "A"},
        {"decltype ({parm#1}+(1)) add<int>(int)", "add<…>", NULL},
        {"std::enable_if<(1)<(2), int>::type n::f<1>()", "n::f<…>", "n"},
        {"void f<&(operator<(A, A))>()", "f<…>", NULL},
        {"void (*handler<int>(int))(char)", "handler<…>", NULL},
        {"void (A<int>::*member<int>(int))(char)", "member<…>", NULL},
        {"double __vector(2) n::pmul<double __vector(2)>(double __vector(2) const&)", "n::pmul<…>",
         "n"},
        {"float __vector(4) const& first<float __vector(4)>(int)", "first<…>", NULL},
        {"<r::Grid<f64> as r::Run>::step", "r::Grid<…>::step", "r::Grid<…>"},
        {"<r::Grid as r::Run<u8>>::step::{{closure}}", "r::Grid::step::{{closure}}",
         "r::Grid::step"},
        {"core::ptr::drop_in_place::<r::Grid>", "core::ptr::drop_in_place<…>", "core::ptr"},
        {"solver.Grid!(double).Grid.relax(int).inner()", "solver.Grid!(…).Grid.relax.inner", NULL},
        {"vectors.\"<\"", "vectors.\"<\"", NULL},
        {"non-virtual thunk to A::~A()", "non-virtual thunk to A::~A", "A"},
        {"(no symbol)", "(no symbol)", NULL},
        {"mcount (profiling overhead)", "mcount (profiling overhead)", NULL},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *brief = gms_name_shorten(cases[i][0]);
        g_autofree char *scope = gms_name_scope(cases[i][0]);
        g_assert_cmpstr(brief, ==, cases[i][1]);
        g_assert_cmpstr(scope, ==, cases[i][2]);
    }
}

static void test_like_cxxfilt(void)
{
    g_autofree char *folder = build("g++ -g $P/shapes.cpp -o p");
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    g_autofree char *listed = gms_test_run(folder, "nm p | grep -o '_Z.*' | grep -v C2E");
    g_auto(GStrv) symbols = g_strsplit(g_strchomp(listed), "\n", -1);

    g_assert_cmpuint(g_strv_length(symbols), ==, 5);
    for (char **symbol = symbols; *symbol; symbol++) {
        g_autofree char *expected = gms_test_run(folder, "c++filt %s", *symbol);
        g_assert_cmpstr(gms_program_function_name(program, find_function(program, *symbol)), ==,
                        g_strchomp(expected));
    }
    g_autofree char *frames = describe_frames(program, "*hidden*");
    g_assert_nonnull(strstr(frames, " shapes.cpp:25 in geometry::area(int), shapes.cpp:33\n"));
}

static void *demangle(void *symbol)
{
    return gms_name_demangle(symbol);
}

/* On a stack that is small for a thread. */
static char *demangle_on_thread(char *symbol)
{
    pthread_attr_t attributes;
    pthread_t thread;
    void *name;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 20);
    g_assert_cmpint(pthread_create(&thread, &attributes, demangle, symbol), ==, 0);
    pthread_join(thread, &name);
    pthread_attr_destroy(&attributes);
    return name;
}

static void test_long(void)
{
    g_autoptr(GString) symbol = g_string_new("_Z4wideI");
    g_autoptr(GString) expected = g_string_new("void wide<");

    for (guint i = 100; i < 900; i++) {
        g_string_append_printf(symbol, "7Type%u", i);
        g_string_append_printf(expected, i > 100 ? ", Type%u" : "Type%u", i);
    }
    g_autofree char *name = demangle_on_thread(g_string_append(symbol, "Evv")->str);
    g_assert_cmpstr(name, ==, g_string_append(expected, ">()")->str);
}

static void check_abridged(char *symbol, const char *expected)
{
    g_autofree char *name = demangle_on_thread(symbol);
    g_autofree char *brief = gms_name_shorten(name);

    g_assert_cmpuint(strlen(name), <=, GMS_MAX_NAME_BYTES);
    g_assert_cmpstr(brief, ==, expected);
}

static void test_deeply_nested(void)
{
    g_autoptr(GString) symbol = g_string_new("_ZN3BoxI");

    for (guint i = 0; i < 30000; i++)
        g_string_append(symbol, "1AI");
    g_string_append_c(symbol, 'i');
    for (guint i = 0; i < 30000; i++)
        g_string_append_c(symbol, 'E');
    check_abridged(g_string_append(symbol, "E4openEv")->str, "Box<…>::open");
}

static void test_doubling(void)
{
    g_autoptr(GmsProgram) program = open_fixture("corpus/templates-deep/deep");
    g_autoptr(GString) huge = g_string_new("S0_IddE");

    /* Pair<T, T> of the one before, 35 times over; the symbols below make S0_ stand for Pair. */
    for (const char *digit = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit; digit++)
        g_string_append_printf(g_string_prepend(huge, "S0_I"), "S%c_E", *digit);
    g_autofree char *member = g_strdup_printf("_ZNK6HolderI4PairI%siEE4sizeEv", huge->str);
    g_autofree char *pack = g_strdup_printf("_Z6spreadIJiEEvDpP4PairI%sT_E", huge->str);

    g_assert_cmpstr(
        gms_program_function_short_name(program, find_function(program, "_Z8evaluate*")), ==,
        "evaluate<…>");
    check_abridged(member, "Holder<…>::size");
    check_abridged(pack, "spread<…>");
}

static void test_fortran(void)
{
    g_autofree char *folder =
        build("gfortran -g $P/waves.f90 $P/waves-helper.c -o p && strip -g p -o bare");
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    g_autoptr(GmsProgram) bare = open_in(folder, "bare", NULL);
    static const char *const cases[][2] = {
        {"__tides_MOD_rise", "tides::rise"},
        {"ebb_", "ebb"},
        {"report.*", "report"},
        {"MAIN__", "waves"},
        {"from_c_", "from_c_"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(gms_program_function_name(program, find_function(program, cases[i][0])), ==,
                        cases[i][1]);
    g_assert_cmpuint(gms_program_get_info(program)->main_function, ==,
                     find_function(program, "MAIN__"));
    g_assert_cmpstr(gms_program_function_name(bare, find_function(bare, "ebb_")), ==, "ebb");
}

/* Only the language of its source file tells an Ada name from one in C. */
static void test_ada(void)
{
    g_autofree char *folder =
        build("echo 'void grid__relax__2(void) {} void grid__Oadd(void) {}' >grid.adb && "
              "echo 'void in__c(void) {} int main(void) {}' >main.c && gcc -g -S -xc grid.adb && "
              "sed -i '/\\.debug_info/,/\\.debug_abbrev,/s/byte\t0x1d$/byte\t0xd/' grid.s && "
              "gcc -g grid.s main.c -o p && readelf -wi p | grep -qi 'language.*ada'");
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    static const char *const cases[][2] = {
        {"grid__relax__2", "grid.relax"},
        {"grid__Oadd", "grid.\"+\""},
        {"in__c", "in__c"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(gms_program_function_name(program, find_function(program, cases[i][0])), ==,
                        cases[i][1]);
}

/* Each of these would overrun a buffer or fill the memory if libiberty were left to it. */
static void test_other_languages_bounded(void)
{
    g_autoptr(GString) rust = g_string_new("_RINvC1r1fTuuE");
    g_autofree char *ada = gms_name_demangle_as("aSO__aSO__aSO__aSO__aSO", GMS_LANGUAGE_ADA);
    const char *digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

    /* Each tuple holds the one before it twice. A reference is a position less one, in base 62. */
    for (gsize i = 0, previous = strlen("INvC1r1f"); i < 60; i++) {
        char high = digits[(previous - 1) / 62], low = digits[(previous - 1) % 62];
        previous = rust->len - strlen("_R");
        g_string_append_printf(rust, "TB%c%c_B%c%c_E", high, low, high, low);
    }
    g_autofree char *name = gms_name_demangle(g_string_append_c(rust, 'E')->str);
    g_assert_true(g_str_has_prefix(name, "r::f::<((), ()), "));
    g_assert_cmpuint(strlen(name), <=, GMS_MAX_NAME_BYTES);
    g_assert_cmpstr(ada, ==, "aSO__aSO__aSO__aSO__aSO");
}

static void test_twins(void)
{
    g_autofree char *folder =
        build("g++ -O1 -ffunction-sections -fuse-ld=gold -Wl,--icf=all $P/identical.cpp -o p");
    g_autoptr(GmsProgram) program = open_in(folder, "p", NULL);
    static const char *const cases[][3] = {
        {"add_a", "add_a = add_b", "add_a = add_b"},
        {"mul_a", "mul_a = mul_b = …", "mul_a = mul_b = …"},
        {"*5countI*", "int count<char>(char*) = int count<int>(int*)", "count<…>"},
        {"_ZN4GridC*", "Grid::Grid()", "Grid::Grid"},
        {"named", "named", "named"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        guint32 function = find_function(program, cases[i][0]);
        g_assert_cmpstr(gms_program_function_name(program, function), ==, cases[i][1]);
        g_assert_cmpstr(gms_program_function_short_name(program, function), ==, cases[i][2]);
    }
    g_assert_cmpstrv(gms_program_piece_twins(program, find_piece(program, "mul_a")),
                     ((const char *[]){"mul_b", "mul_c", NULL}));
    g_assert_null(gms_program_piece_twins(program, find_piece(program, "_ZN4GridC*"))[0]);
}

void add_name_tests(void)
{
    g_test_add_func("/program/names/demangle", test_demangle);
    g_test_add_func("/program/names/shorten", test_shorten);
    g_test_add_func("/program/names/like-cxxfilt", test_like_cxxfilt);
    g_test_add_func("/program/names/long", test_long);
    g_test_add_func("/program/names/deeply-nested", test_deeply_nested);
    g_test_add_func("/program/names/doubling", test_doubling);
    g_test_add_func("/program/names/fortran", test_fortran);
    g_test_add_func("/program/names/ada", test_ada);
    g_test_add_func("/program/names/other-languages-bounded", test_other_languages_bounded);
    g_test_add_func("/program/names/twins", test_twins);
}
