/* Which files belong together, and what becomes of those that do not. */
#include "load/load.h"
#include "model/gmon/sum.h"
#include "model/helpers.h"

static void test_mismatches(void)
{
    static const char *const pairs[][3] = {
        {"x86_64-clang/routes x86_64-nopie/gmon.out", "rebuilt"},
        {"mpi-after/heat mpi-before/gmon.out.0", "rebuilt"},
        {"clones-O2/clones derived-old-pie/gmon.out", "rebuilt"},
        {"x86_64-nopie/routes x86_64-pie/gmon.out", "no code"},
        {"x86_64-pie/routes x86_64-nopie/gmon.out", "rebuilt"},
        {"x86_64-pie/routes arm-thumb/gmon.out", "32-bit"},
        {"ppc64le/routes ppc64-elfv1/gmon.out", "byte order"},
        {"aarch64/routes ppc64le/gmon.out", "rebuilt"},
        {"x86_64-debuglink/routes clones-O2/gmon.out", "rebuilt"},
        {"mingw64/routes.exe derived-bsd/gmon.out", "routes.exe"},
    };
    g_autofree char *corpus = gms_test_path("corpus");

    for (guint i = 0; i < G_N_ELEMENTS(pairs); i++)
        assert_refused(corpus, pairs[i][0], GMS_ERROR_MISMATCH, "gmon.out", pairs[i][1]);

    g_autoptr(GmsOptions) options = gms_options_new();
    options->force = TRUE;
    g_autoptr(GmsProfile) forced = gms_test_load_in(corpus, pairs[1][0], options, NULL);
    g_assert_nonnull(gms_notices_find(forced->notices, "mismatch"));
}

static void test_two_builds(void)
{
    g_autofree char *corpus = gms_test_path("corpus");
    g_autofree char *after = gms_test_path("corpus/mpi-after");
    g_autofree char *rank = gms_test_path("corpus/mpi-before/gmon.out.5");
    g_autoptr(GmsProfile) profile = gms_test_load("mpi-before/gmon.out.0", NULL);
    g_autoptr(GError) error = NULL;

    assert_refused(corpus, "mpi-before mpi-after", GMS_ERROR_TWO_BUILDS, "heat", "another build");
    g_assert_null(gms_profile_load_more(profile, (const char *[]){after, NULL}, NULL, &error));
    g_assert_error(error, GMS_ERROR, GMS_ERROR_MISMATCH);

    g_autoptr(GmsProfile) more =
        gms_profile_load_more(profile, (const char *[]){rank, NULL}, NULL, NULL);
    g_assert_cmpuint(more->n_ranks, ==, 2);
    g_assert_cmpuint(more->ranks[1].number, ==, 5);
    g_assert_true(more->modules[0].program == profile->modules[0].program);
}

static void test_finding_the_executable(void)
{
    g_autofree char *folder = copy_case("mpi-before");
    g_autoptr(GmsOptions) options = gms_options_new();

    g_free(gms_test_copy("corpus/mpi-after/heat", folder, "a-newer-build"));
    g_free(gms_test_run(folder,
                        "mkdir -p run far/a/b/c && cp gmon.out.0 run && cp gmon.out.0 far/a/b/c"));
    for (const char **names = (const char *[]){".", "gmon.out.1", "run", "run/gmon.out.0", NULL};
         *names; names++) {
        g_autoptr(GmsTally) tally = load_tally(folder, *names);
        g_assert_cmpstr(tally->profile->name, ==, "heat");
    }
    assert_refused(folder, "far/a/b/c", GMS_ERROR_NO_EXECUTABLE, "gmon.out.0", "no executable");
    g_free(gms_test_write(folder, "run.sh", "#!/bin/sh\n", -1));
    assert_refused(folder, "run.sh gmon.out.1", GMS_ERROR_NO_EXECUTABLE, "run.sh", "script");
    assert_refused(folder, "heat", GMS_ERROR_NO_PROFILE, "heat", "-pg");

    options->known_executables = g_new0(char *, 3);
    options->known_executables[0] = g_build_filename(folder, "a-newer-build", NULL);
    options->known_executables[1] = g_build_filename(folder, "heat", NULL);
    g_autoptr(GmsProfile) remembered = gms_test_load_in(folder, "far/a/b/c", options, NULL);
    g_assert_cmpstr(remembered->name, ==, "heat");

    g_free(gms_test_run(folder, "rm heat"));
    assert_refused(folder, ".", GMS_ERROR_MISMATCH, "a-newer-build", "rebuilt");
}

static void test_one_bad_file(void)
{
    g_autofree char *folder = copy_case("mpi-before");

    g_free(gms_test_copy("corpus/x86_64-pie/gmon.out", folder, "gmon.out.0"));
    g_autoptr(GmsTally) tally = load_tally(folder, ".");
    g_assert_cmpuint(tally->profile->n_ranks, ==, 7);
    g_assert_cmpuint(tally->profile->ranks[0].number, ==, 1);
    g_assert_nonnull(
        strstr(gms_notices_find(tally->profile->notices, "skipped-file")->cause, "gmon.out.0"));
}

static void test_rank_numbers(void)
{
    const struct {
        const char *first, *second;
        guint32 first_rank, second_rank;
        gint64 first_pid;
        gboolean guessed;
    } cases[] = {
        {"gmon.out.9", "gmon.out.10", 9, 10, -1, FALSE},
        {"gmon7.out", "gmon12.out", 7, 12, -1, FALSE},
        {"rank7/gmon.out", "rank12/gmon.out", 7, 12, -1, FALSE},
        {"rank3.24999", "rank4.24285", 3, 4, 24999, FALSE},
        {"gmon.out.3.24999", "gmon.out.4.24285", 3, 4, 24999, FALSE},
        {"heat2d.9999", "heat2d.10000", 0, 1, 9999, TRUE},
        {"gmon.out.24285", "gmon.out.24288", 0, 1, 24285, TRUE},
        {"east.gmon", "west.gmon", 0, 1, -1, TRUE},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *folder = gms_test_make_folder();
        g_autofree char *program = gms_test_copy("corpus/mpi-before/heat", folder, "heat");
        g_autofree char *first =
            gms_test_copy("corpus/mpi-before/gmon.out.5", folder, cases[i].first);
        g_autofree char *second =
            gms_test_copy("corpus/mpi-before/gmon.out.1", folder, cases[i].second);
        g_autoptr(GmsProfile) profile = gms_test_load(second, program, first, NULL);

        g_assert_cmpstr(profile->ranks[0].file, ==, cases[i].first);
        g_assert_cmpuint(profile->ranks[0].number, ==, cases[i].first_rank);
        g_assert_cmpuint(profile->ranks[1].number, ==, cases[i].second_rank);
        g_assert_cmpint(profile->ranks[0].pid, ==, cases[i].first_pid);
        g_assert_cmpint(profile->ranks_guessed, ==, cases[i].guessed);
    }
}

static void test_rank_sets(void)
{
    g_autoptr(GmsProfile) profile = gms_test_load("mpi-before", NULL);
    g_autoptr(GmsRankSet) set = gms_rank_set_parse(profile, "6-, 1-4", NULL);
    g_autofree char *text = gms_rank_set_to_text(profile, set, 0);

    g_assert_cmpstr(text, ==, "1-4, 6, 7");
    for (const char **bad = (const char *[]){"", "4-1", "1,,2", "-3", "x", "1-2-3", "8", NULL};
         *bad; bad++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(gms_rank_set_parse(profile, *bad, &error));
        g_assert_error(error, GMS_ERROR, (**bad == '8' ? GMS_ERROR_INVALID : GMS_ERROR_USAGE));
    }
}

static void test_sum_with_parts(void)
{
    g_autofree char *folder = copy_case("mpi-before");

    g_free(gms_test_run(folder, "gprof -s heat gmon.out.*"));
    g_autoptr(GmsTally) alone = load_tally(folder, "heat gmon.sum");
    g_assert_cmpfloat(tally_of(alone, "stencil::sweep_row")->calls, ==, 6048000);
    g_assert_cmpuint(gms_profile_find_arc(alone->profile, gms_test_function(alone->profile, "main"),
                                          gms_test_function(alone->profile, "react")),
                     !=, GMS_NONE);

    g_autoptr(GmsTally) all = load_tally(folder, ".");
    g_assert_cmpuint(all->samples, ==, 877);
    g_assert_cmpuint(all->profile->n_ranks, ==, 8);
    g_assert_true(has_notice(all, "sum-with-parts"));

    g_autoptr(GmsTally) some = load_tally(folder, "heat gmon.sum gmon.out.3");
    g_assert_true(has_notice(some, "sum-with-parts"));
}

static void test_same_file_twice(void)
{
    g_autofree char *folder = copy_case("mpi-before");

    g_free(gms_test_run(folder, "cp gmon.out.5 gmon.out.8"));
    g_autoptr(GmsTally) twice = load_tally(folder, "heat gmon.out.5 gmon.out.5");
    g_autoptr(GmsTally) copied = load_tally(folder, ".");
    g_assert_cmpuint(twice->samples, ==, 272);
    g_assert_true(has_notice(twice, "duplicate-file"));
    g_assert_cmpuint(copied->samples, ==, 877 + 272);
    g_assert_true(has_notice(copied, "duplicate-file"));
}

static void test_sum_loses_nothing(void)
{
    g_autofree char *folder = copy_case("mpi-before");
    g_autofree char *path = g_build_filename(folder, "all", NULL);

    g_free(gms_test_run(folder, "mkdir many && tee $(seq -f many/gmon.out.%%g 0 799) <gmon.out.5"));
    g_autoptr(GmsTally) parts = load_tally(folder, "heat many");
    g_assert_true(gms_sum_save(parts->profile, NULL, path, NULL));
    g_autoptr(GmsTally) sum = load_tally(folder, "heat all");
    g_autofree char *ids = notice_ids(sum);

    g_assert_cmpuint(sum->samples, ==, 800 * 272);
    g_assert_cmpfloat(tally_of(sum, "stencil::sweep_row")->calls, ==, 800 * 756000);
    g_assert_cmpstr(ids, ==, "");
    g_autofree char *cost =
        gms_test_run(folder, "gprof -b -p heat all | awk '$NF == \"react\" { print $3 }'");
    g_assert_cmpfloat_with_epsilon(g_ascii_strtod(cost, NULL), 800 * 2.37, 10);
}

static void test_cancelling(void)
{
    g_autofree char *folder = gms_test_path("corpus/mpi-before");
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;

    g_cancellable_cancel(cancellable);
    g_assert_null(gms_profile_load((const char *[]){folder, NULL}, NULL,
                                   &(GmsProgress){.cancellable = cancellable}, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

void add_loading_tests(void)
{
    g_test_add_func("/loading/mismatches", test_mismatches);
    g_test_add_func("/loading/two-builds", test_two_builds);
    g_test_add_func("/loading/finding-the-executable", test_finding_the_executable);
    g_test_add_func("/loading/one-bad-file", test_one_bad_file);
    g_test_add_func("/loading/rank-numbers", test_rank_numbers);
    g_test_add_func("/loading/rank-sets", test_rank_sets);
    g_test_add_func("/loading/sum-with-parts", test_sum_with_parts);
    g_test_add_func("/loading/same-file-twice", test_same_file_twice);
    g_test_add_func("/loading/sum-loses-nothing", test_sum_loses_nothing);
    g_test_add_func("/loading/cancelling", test_cancelling);
}
