/* A folder in which a program was run, rebuilt and run again. */
#include "load/save.h"
#include "model/helpers.h"

/* Samples of mpi-before's ranks, from its gmon files as GNU gprof reads them. */
enum { RANK_1 = 78, RANK_2 = 84, RANK_3 = 90, RANK_5 = 272 };

/* Two runs of two ranks, at 10:00 and 10:10. The executable has the time given. */
static char *run_twice(const char *const names[4], const char *built)
{
    static const char *const ranks[] = {"3", "5", "1", "2"};
    char *folder = gms_test_make_folder();

    g_free(gms_test_copy("corpus/mpi-before/heat", folder, "heat"));
    g_free(gms_test_run(folder, "touch -d '2026-01-01 %s' heat", built));
    for (guint i = 0; i < 4; i++) {
        g_autofree char *original = g_strconcat("corpus/mpi-before/gmon.out.", ranks[i], NULL);

        g_free(gms_test_copy(original, folder, names[i]));
        g_free(gms_test_run(folder, "touch -d '2026-01-01 10:%u0' %s", i / 2, names[i]));
    }
    return folder;
}

static const char *const by_rank[] = {"rank0.5001", "rank1.5002", "rank0.7001", "rank1.7002"};

static void test_earlier_build_is_left_out(void)
{
    g_autofree char *folder = run_twice(by_rank, "10:05");
    g_autoptr(GmsTally) tally = load_tally(folder, ".");

    g_assert_cmpuint(tally->samples, ==, RANK_1 + RANK_2);
    g_assert_cmpstr(tally->profile->ranks[1].file, ==, "rank1.7002");
    g_assert_false(tally->profile->ranks_guessed);
    g_assert_true(has_notice(tally, "earlier-build"));
}

static void test_forced_and_saved_runs_stay(void)
{
    g_autofree char *folder = run_twice(by_rank, "10:05");
    g_autofree char *archive = g_build_filename(folder, "all.gmonscope", NULL);
    g_autoptr(GmsProfile) forced =
        gms_test_load_in(folder, ".", &(GmsOptions){.force = TRUE}, NULL);

    g_assert_cmpuint(forced->n_ranks, ==, 4);
    /* As an archive saved without force holds them. */
    forced->options->force = FALSE;
    g_assert_true(gms_archive_save(forced, NULL, NULL, NULL, FALSE, NULL, archive, NULL, NULL));

    g_autoptr(GmsTally) saved = load_tally(folder, "all.gmonscope");
    g_assert_cmpuint(saved->samples, ==, RANK_1 + RANK_2 + RANK_3 + RANK_5);
}

static void test_runs_of_one_build_all_count(void)
{
    g_autofree char *folder = run_twice(by_rank, "09:00");
    g_autoptr(GmsTally) tally = load_tally(folder, ".");
    const GmsNotice *notice = gms_notices_find(tally->profile->notices, "ranks-guessed");

    g_assert_cmpuint(tally->samples, ==, RANK_1 + RANK_2 + RANK_3 + RANK_5);
    g_assert_false(has_notice(tally, "earlier-build"));
    g_assert_cmpint(notice->level, ==, GMS_NOTICE_WARNING);
    g_assert_nonnull(strstr(notice->cause, "rank0.5001 and rank0.7001"));
}

/* Here the names do not show two runs, so the older files count, with a warning. */
static void test_rerun_with_fewer_ranks(void)
{
    static const char *const names[] = {"gmon.out.2", "gmon.out.3", "gmon.out.0", "gmon.out.1"};
    g_autofree char *folder = run_twice(names, "10:05");
    g_autoptr(GmsTally) tally = load_tally(folder, ".");

    g_assert_cmpuint(tally->profile->n_ranks, ==, 4);
    g_assert_true(has_notice(tally, "earlier-build"));

    g_free(gms_test_run(folder, "touch -d '2026-01-01 10:00:03' heat gmon.out.[01]"));
    g_autoptr(GmsTally) copied = load_tally(folder, ".");
    g_assert_false(has_notice(copied, "earlier-build"));
}

/* Every other file by name is stale, and the executable is also the remembered one. */
static void test_changed_code(void)
{
    g_autofree char *folder = copy_case("mpi-before");
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GError) error = NULL;

    g_free(gms_test_run(folder, "touch -d 2026-01-01 gmon.*"));
    for (guint rank = 0; rank < 8; rank += 2) {
        g_autofree char *name = g_strdup_printf("gmon.out.%u", rank);

        g_free(gms_test_copy("corpus/x86_64-pie/gmon.out", folder, name));
        g_free(gms_test_run(folder, "touch -d 2025-01-01 %s", name));
    }
    options->known_executables = g_new0(char *, 2);
    options->known_executables[0] = g_build_filename(folder, "heat", NULL);

    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, ".", options, NULL);
    g_assert_cmpuint(profile->n_ranks, ==, 4);
    g_assert_nonnull(strstr(gms_notices_find(profile->notices, "skipped-file")->cause, "4 files"));

    g_free(gms_test_copy("corpus/mpi-after/heat", folder, "heat"));
    g_assert_null(gms_test_load_in(folder, ".", options, &error));
    g_assert_error(error, GMS_ERROR, GMS_ERROR_MISMATCH);
}

static void test_ranks_that_overwrite(void)
{
    g_autofree char *folder = copy_case("mpi-before");

    g_free(gms_test_run(folder, "cp gmon.out.5 gmon.out && mkdir rank5 && cp gmon.out rank5"));
    g_autoptr(GmsTally) shared = load_tally(folder, "heat gmon.out");
    g_autoptr(GmsTally) own = load_tally(folder, "heat rank5/gmon.out");
    g_assert_true(has_notice(shared, "one-rank"));
    g_assert_false(has_notice(own, "one-rank"));
}

/* The first try wrote gmon.out, and the second followed the advice to name the ranks. */
static void test_first_try_is_left_out(void)
{
    g_autofree char *folder = run_twice(by_rank, "09:00");

    g_free(gms_test_run(folder, "mv rank0.5001 gmon.out && rm rank1.5002"));
    g_autoptr(GmsTally) tally = load_tally(folder, ".");
    g_assert_cmpuint(tally->samples, ==, RANK_1 + RANK_2);
    g_assert_false(tally->profile->ranks_guessed);
    g_assert_true(has_notice(tally, "earlier-run"));

    g_autoptr(GmsTally) named = load_tally(folder, "gmon.out rank0.7001 rank1.7002");
    g_assert_cmpuint(named->samples, ==, RANK_1 + RANK_2 + RANK_3);

    g_free(gms_test_run(folder, "touch gmon.out"));
    g_autoptr(GmsTally) newer = load_tally(folder, ".");
    g_assert_cmpuint(newer->samples, ==, RANK_1 + RANK_2 + RANK_3);
}

static void test_built_without_pg(void)
{
    g_autofree char *folder = gms_test_make_folder();

    g_free(gms_test_run(folder, "echo 'int main(void) { return 0; }' | gcc -xc -o plain -"));
    assert_refused(folder, ".", GMS_ERROR_NO_PROFILE, "plain", "built without -pg");
}

void add_rerun_tests(void)
{
    g_test_add_func("/reruns/earlier-build-is-left-out", test_earlier_build_is_left_out);
    g_test_add_func("/reruns/forced-and-saved-runs-stay", test_forced_and_saved_runs_stay);
    g_test_add_func("/reruns/runs-of-one-build-all-count", test_runs_of_one_build_all_count);
    g_test_add_func("/reruns/fewer-ranks", test_rerun_with_fewer_ranks);
    g_test_add_func("/reruns/changed-code", test_changed_code);
    g_test_add_func("/reruns/ranks-that-overwrite", test_ranks_that_overwrite);
    g_test_add_func("/reruns/first-try-is-left-out", test_first_try_is_left_out);
    g_test_add_func("/reruns/built-without-pg", test_built_without_pg);
}
