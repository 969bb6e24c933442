/* Programs that are compiled and run on the spot. */
#include "model/gmon/gmon-source.h"
#include "model/helpers.h"

static void assert_relay_calls(const GmsTally *tally)
{
    static const char *const chain[] = {"main",   "step_g", "step_f", "step_e", "step_d",
                                        "step_c", "step_b", "step_a", "leaf"};

    for (guint i = 1; i < G_N_ELEMENTS(chain); i++) {
        guint32 arc =
            gms_profile_find_arc(tally->profile, gms_test_function(tally->profile, chain[i - 1]),
                                 gms_test_function(tally->profile, chain[i]));
        g_assert_cmpuint(arc, !=, GMS_NONE);
        g_assert_cmpfloat(tally->arcs[arc].calls, ==, 7);
    }
}

/* The loop is on line 21, but its last instruction may share a bin with the return on line 23. */
static void assert_spinning(const GmsLines *lines)
{
    GmsPlace place = lines->lines[lines->hot[0]].place;

    g_assert_true(g_str_has_suffix(place.file, "/spin.c"));
    g_assert_true(place.line == 21 || place.line == 23);
}

static void test_fresh(void)
{
    g_autofree char *folder =
        build_and_run("gcc -O2 -g -pg -o relay relay.c spin.c && ./relay 100");
    g_autoptr(GmsTally) tally = load_tally(folder, "gmon.out");
    g_autoptr(GmsLines) lines = gms_lines_new(tally, NULL);
    g_autofree char *ids = notice_ids(tally);

    assert_relay_calls(tally);
    g_assert_cmpuint(tally->active[0], ==, gms_test_function(tally->profile, "spin"));
    g_assert_cmpfloat(tally_of(tally, "spin")->calls, ==, 3);
    assert_spinning(lines);
    g_assert_cmpstr(ids, ==, "few-samples ");
}

static void test_small_functions(void)
{
    g_autofree char *folder = build_and_run("gcc -Os -pg -o relay relay.c spin.c && ./relay");
    g_autoptr(GmsTally) tally = load_tally(folder, "relay gmon.out");

    assert_relay_calls(tally);
    g_assert_cmpuint(tally->profile->n_arcs, ==, 8);
}

static void test_missing_pg(void)
{
    g_autofree char *folder =
        build_and_run("gcc -O2 -c spin.c && gcc -O2 -pg -o relay relay.c spin.o && ./relay 100");
    g_autoptr(GmsTally) tally = load_tally(folder, "relay gmon.out");

    g_assert_cmpfloat(tally_of(tally, "spin")->calls, ==, 0);
    g_assert_true(has_notice(tally, "missing-pg"));
}

static void test_openmp(void)
{
    g_autofree char *folder =
        build_and_run("gcc -O2 -pg -fopenmp -o regions regions.c && OMP_NUM_THREADS=1 ./regions");
    g_autoptr(GmsTally) tally = load_tally(folder, "regions gmon.out");

    g_assert_cmpfloat(tally_of(tally, "sweep")->calls, ==, 5);
    g_assert_cmpfloat(tally_of(tally, "sweep")->recursive_calls, ==, 0);
    g_assert_true(has_notice(tally, "threads"));
}

static void test_overhead(void)
{
    g_autofree char *folder = build_and_run("gcc -static -pg -o tiny tiny.c && ./tiny");
    g_autoptr(GmsTally) tally = load_tally(folder, "tiny gmon.out");

    g_assert_true(has_notice(tally, "overhead"));
    g_assert_false(has_notice(tally, "missing-pg"));
    g_assert_false(has_notice(tally, "threads"));
}

static void test_stripped(void)
{
    g_autofree char *folder = build_and_run("gcc -s -pg -o relay relay.c spin.c && ./relay 30");
    g_autoptr(GmsTally) tally = load_tally(folder, "relay gmon.out");

    g_assert_cmpint(gms_profile_function_kind(tally->profile, tally->active[0]), ==,
                    GMS_FUNCTION_NO_SYMBOL);
    g_assert_true(has_notice(tally, "no-symbols"));
}

static void test_library(void)
{
    g_autofree char *folder = build_and_run(
        "mkdir far && gcc -O2 -g -shared -fPIC -Wl,-soname,libspin.so -o far/libspin.so spin.c && "
        "gcc -O2 -g -pg -o relay relay.c far/libspin.so -Wl,-z,lazy && export LD_LIBRARY_PATH=far "
        "&& ./relay && "
        "gcc -O2 -o plain relay.c far/libspin.so -Wl,-z,lazy && LD_PROFILE=libspin.so "
        "LD_PROFILE_OUTPUT=. ./plain 100");
    g_autoptr(GmsTally) without = load_tally(folder, "relay gmon.out libspin.so.profile");
    g_autoptr(GmsTally) tally =
        load_tally(folder, "relay gmon.out libspin.so.profile far/libspin.so");
    g_autoptr(GmsLines) lines = gms_lines_new(tally, NULL);

    g_assert_true(has_notice(without, "skipped-file"));
    assert_relay_calls(tally);
    g_assert_cmpuint(tally->profile->n_ranks, ==, 1);
    g_assert_true(gms_profile_module_of(tally->profile, tally->active[0], NULL) ==
                  &tally->profile->modules[1]);
    g_assert_cmpstr(gms_profile_function_name(tally->profile, tally->active[0]), ==, "spin");
    g_assert_cmpfloat(tally->functions[tally->active[0]].calls, ==, 3);
    assert_spinning(lines);

    g_autoptr(GmsOptions) options = gms_options_new();
    options->module_dirs = g_new0(char *, 2);
    options->module_dirs[0] = g_build_filename(folder, "far", NULL);
    g_autoptr(GmsProfile) alone = gms_test_load_in(folder, "libspin.so.profile", options, NULL);
    g_assert_cmpstr(alone->name, ==, "libspin.so");
    g_assert_cmpuint(alone->gmon->runs[0].samples, ==, tally->profile->gmon->runs[1].samples);
}

void add_run_tests(void)
{
    g_test_add_func("/runs/fresh", test_fresh);
    g_test_add_func("/runs/small-functions", test_small_functions);
    g_test_add_func("/runs/missing-pg", test_missing_pg);
    g_test_add_func("/runs/openmp", test_openmp);
    g_test_add_func("/runs/overhead", test_overhead);
    g_test_add_func("/runs/stripped", test_stripped);
    g_test_add_func("/runs/library", test_library);
}
