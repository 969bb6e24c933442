/* What gmon files miss, in programs that are compiled and run on the spot. */
#include "model/diff/diff.h"
#include "model/helpers.h"
#include "model/ranks/spread.h"

static void assert_inferred(const GmsTally *tally, const char *caller, const char *callee)
{
    guint32 arc = gms_profile_find_arc(tally->profile, gms_test_function(tally->profile, caller),
                                       gms_test_function(tally->profile, callee));

    g_assert_cmpuint(arc, !=, GMS_NONE);
    g_assert_true(tally->arcs[arc].taken && tally->arcs[arc].inferred);
    g_assert_cmpfloat(tally->arcs[arc].calls, ==, 0);
}

static gboolean is_below_main(const GmsTally *tally, guint32 function)
{
    while (function != GMS_NONE && function != gms_profile_main_function(tally->profile))
        function = tally->functions[function].dominator;
    return function != GMS_NONE;
}

static void test_callers(gconstpointer compiler)
{
    g_autofree char *commands = g_strdup_printf(
        "%s -O2 -g -pg -fopenmp -o unseen unseen.c && OMP_NUM_THREADS=1 ./unseen threads",
        (const char *)compiler);
    g_autofree char *folder = build_and_run(commands);
    g_autoptr(GmsTally) tally = load_tally(folder, "unseen gmon.out");
    const GmsProfile *profile = tally->profile;

    assert_inferred(tally, "spawn", "worker");
    assert_inferred(tally, "order", "compare");
    assert_inferred(tally, "enrol", "farewell");
    assert_inferred(tally, "main", "outer_plain");
    assert_inferred(tally, "outer_plain", "inner_plain");
    /* Whichever function the region's body is named after, it hangs under main. */
    g_autoptr(GArray) arcs = gms_tally_list_callers(tally, gms_test_function(profile, "leaf"));
    for (guint i = 0; i < arcs->len; i++) {
        guint32 caller = profile->arcs[g_array_index(arcs, guint32, i)].caller;

        /* A function that was only handed out may be called from anywhere. */
        g_assert_cmpint(is_below_main(tally, caller), ==,
                        caller != gms_test_function(profile, "farewell"));
    }
    g_assert_cmpuint(arcs->len, >=, 5);
    g_assert_true(has_notice(tally, "threads"));
}

static void test_fortran_region(void)
{
    g_autofree char *folder = build_and_run(
        "gfortran -O2 -g -pg -fopenmp -fno-inline-small-functions -fno-inline-functions "
        "-o unseen unseen.f90 && OMP_NUM_THREADS=1 ./unseen");
    g_autoptr(GmsTally) tally = load_tally(folder, "unseen gmon.out");

    g_assert_cmpfloat(tally_of(tally, "leaf")->calls, ==, 100);
    g_assert_true(is_below_main(tally, gms_test_function(tally->profile, "leaf")));
}

static void test_threads_only_linked(void)
{
    g_autofree char *folder = build_and_run("gcc -O2 -pg -fopenmp -o unseen unseen.c && ./unseen");
    g_autoptr(GmsTally) tally = load_tally(folder, "unseen gmon.out");

    g_assert_false(has_notice(tally, "threads"));
}

static void test_library_time(void)
{
    g_autofree char *folder = build_and_run("gcc -O1 -pg -fno-builtin -o unsampled unsampled.c && "
                                            "./unsampled own && mv gmon.out gmon.out.0 && "
                                            "./unsampled library && mv gmon.out gmon.out.1");
    g_autoptr(GmsTally) own = load_tally(folder, "unsampled gmon.out.0");
    g_autoptr(GmsTally) library = load_tally(folder, "unsampled gmon.out.1");
    g_autoptr(GmsTally) both = load_tally(folder, "unsampled gmon.out.0 gmon.out.1");
    g_autoptr(GmsSpread) spread = gms_spread_new(both->profile, NULL);
    g_autoptr(GmsDiff) diff = gms_diff_new(library, own);

    g_assert_false(has_notice(own, "library-time"));
    g_assert_false(has_notice(both, "forked"));
    g_assert_true(has_notice(library, "library-time"));
    g_assert_true(has_notice(both, "library-time"));
    g_assert_cmpuint(spread->headline_index, ==, 1);
    g_assert_nonnull(strstr(diff->headline, "labs"));
}

static void test_forked(void)
{
    g_autofree char *folder = build_and_run(
        "gcc -pg -o unsampled unsampled.c && GMON_OUT_PREFIX=gmon.out ./unsampled fork");
    g_autoptr(GmsProfile) profile = gms_test_load(folder, NULL);
    g_autoptr(GmsTally) tally = gms_tally_new(profile, NULL);

    g_assert_cmpuint(profile->n_ranks, ==, 2);
    g_assert_true(has_notice(tally, "forked"));
    g_assert_false(has_notice(tally, "few-samples"));
}

void add_unseen_tests(void)
{
    g_test_add_data_func("/unseen/callers/gcc", "gcc", test_callers);
    g_test_add_data_func("/unseen/callers/c++", "g++ -x c++", test_callers);
    g_test_add_data_func("/unseen/callers/clang", "clang", test_callers);
    g_test_add_func("/unseen/callers/fortran", test_fortran_region);
    g_test_add_func("/unseen/threads-only-linked", test_threads_only_linked);
    g_test_add_func("/unseen/library-time", test_library_time);
    g_test_add_func("/unseen/forked", test_forked);
}
