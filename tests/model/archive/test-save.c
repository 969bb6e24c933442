/* Saving, reopening and merging our own archives. */

#include "base/error.h"
#include "load/save.h"
#include "model/archive/collect.h"
#include "model/code/sources.h"
#include "model/gmon/gmon-source.h"
#include "model/job/stacks.h"
#include "model/notice.h"
#include "model/tally.h"
#include "support/profiles.h"
#include "support/support.h"

#define COPY_HEAT "mkdir run; cp $C/mpi-before/heat $C/mpi-before/gmon.out.? run\n"

static GmsProfile *load(const char *paths, const GmsOptions *options)
{
    return gms_test_load_in(NULL, paths, options, NULL);
}

/* The sources are those of the corpus. */
static void save(GmsProfile *profile, const char *ranks, gboolean with_sources, const char *path)
{
    g_autoptr(GmsRankSet) set = gms_rank_set_parse(profile, ranks, NULL);
    g_autoptr(GError) error = NULL;

    gms_archive_save(profile, NULL, set, (const char *[]){"/build/src=../corpus/src", NULL},
                     with_sources, NULL, path, NULL, &error);
    g_assert_no_error(error);
}

static void save_paths(const char *paths, const char *path)
{
    g_autoptr(GmsProfile) profile = load(paths, NULL);

    save(profile, NULL, TRUE, path);
}

static void assert_same_numbers(GmsProfile *a, GmsProfile *b)
{
    g_autoptr(GmsTally) first = gms_tally_new(a, NULL);
    g_autoptr(GmsTally) second = gms_tally_new(b, NULL);

    g_assert_cmpstr(a->name, ==, b->name);
    g_assert_cmpint(a->ranks_guessed, ==, b->ranks_guessed);
    g_assert_cmpuint(a->n_ranks, ==, b->n_ranks);
    for (guint32 i = 0; i < a->n_ranks; i++) {
        g_assert_cmpuint(a->ranks[i].number, ==, b->ranks[i].number);
        g_assert_cmpint(a->ranks[i].pid, ==, b->ranks[i].pid);
        g_assert_cmpfloat(a->gmon->runs[i].cost, ==, b->gmon->runs[i].cost);
    }
    g_assert_cmpuint(a->n_functions, ==, b->n_functions);
    for (guint32 i = 0; i < a->n_functions; i++) {
        g_assert_cmpfloat(first->functions[i].self_samples, ==, second->functions[i].self_samples);
        g_assert_cmpfloat(first->functions[i].calls, ==, second->functions[i].calls);
    }
}

static void assert_output(const char *command, const char *expected)
{
    g_autofree char *output = gms_test_run(".", "%s", command);

    g_assert_cmpstr(output, ==, expected);
}

static void assert_source(GmsProfile *profile, const char *function, const char *original)
{
    GmsPlace place = gms_profile_function_place(profile, gms_test_function(profile, function));
    g_autofree char *path = gms_source_find(profile, NULL, place.file);

    g_assert_nonnull(path);
    g_free(gms_test_run(".", "cmp '%s' ../corpus/src/%s", path, original));
}

static void test_opens_whole_elsewhere(void)
{
    prepare("cp -r $C/mpi-traced run");
    g_autoptr(GmsProfile) original = gms_test_load("mpi-traced", NULL);
    save_paths("run", "a.gmonscope");
    assert_output(
        "rm -r run; unzip -tqq a.gmonscope; unzip -Z1 a.gmonscope | grep -v '[.][0-9]$'",
        "gmonscope.json\nprogram/heat\nsource/diffuse.f90\nsource/main.c\nsource/react.c\n");

    g_autoptr(GmsProfile) profile = load("a.gmonscope", NULL);
    assert_same_numbers(original, profile);
    assert_source(profile, "react", "heat/react.c");
    g_assert_cmpuint(profile->notices->len, ==, original->notices->len);
    g_assert_cmpfloat(gms_job_get_mpi(profile->job, 5)->mpi_seconds, ==,
                      gms_job_get_mpi(original->job, 5)->mpi_seconds);

    /* Over itself, and with the sources from itself. */
    g_assert_true(
        gms_archive_save(profile, NULL, NULL, NULL, TRUE, NULL, "a.gmonscope", NULL, NULL));
    g_autoptr(GmsProfile) again = load("a.gmonscope", NULL);
    assert_same_numbers(original, again);
    assert_source(again, "react", "heat/react.c");
}

static void test_some_ranks_without_sources(void)
{
    prepare(
        "for i in 2 5 7; do mkdir -p run/rank$i; cp $C/mpi-before/gmon.out.$i run/rank$i/gmon.out\n"
        "done; cp $C/mpi-before/heat run");
    g_autoptr(GmsProfile) original = load("run", NULL);
    save(original, "5-7", FALSE, "a.gmonscope");

    g_autoptr(GmsProfile) profile = load("a.gmonscope", NULL);
    g_assert_cmpuint(profile->n_ranks, ==, 2);
    g_assert_cmpuint(profile->ranks[0].number, ==, 5);
    g_assert_cmpuint(profile->gmon->runs[0].samples, ==, 272);
    g_assert_cmpuint(profile->ranks[1].number, ==, 7);
    g_assert_cmpuint(g_hash_table_size(profile->inputs->sources), ==, 0);
}

static void test_debug_file(void)
{
    prepare("cp -r $C/x86_64-debuglink run");
    save_paths("run/routes run/gmon.out", "a.gmonscope");
    assert_output("rm -r run", "");

    g_autoptr(GmsProfile) profile = load("a.gmonscope", NULL);
    assert_source(profile, "score.c:mix", "routes/score.c");
}

/* Split DWARF, a library's own profile and gcov's counts, from a fresh build. The loader
 * profiles only a library that has a PLT, hence its call to getpid(). */
static void test_fresh_build(void)
{
    prepare("mkdir run; cd run\n"
            "echo 'int getpid(void); int twice(int x) { return getpid() ? 2 * x : 1; }' >twice.c\n"
            "echo 'int twice(int); int work(int x) { return twice(x); }\n"
            "int main(void) { return work(0) + work(0) + work(0); }' >main.c\n"
            "cc -g -shared -fPIC -Wl,-soname,libtwice.so -o libtwice.so twice.c\n"
            "cc -g -gsplit-dwarf -pg --coverage -o program main.c -L. -ltwice -Wl,-rpath,$PWD\n"
            "./program; mv gmon.out first; rm *.gcda\n"
            "LD_PROFILE=libtwice.so LD_PROFILE_OUTPUT=. ./program; mv first gmon.out");
    g_autoptr(GmsProfile) original = load("run", NULL);
    g_assert_cmpuint(original->n_modules, ==, 2);
    save(original, NULL, TRUE, "a.gmonscope");
    assert_output("mv run gone; unzip -Z1 a.gmonscope | grep -c 'dwo$'", "1\n");

    g_autoptr(GmsOptions) options = gms_options_new();
    options->gcov_tool = g_strdup("no-such-gcov");
    g_autoptr(GmsProfile) profile = load("a.gmonscope", options);
    GmsPlace place = gms_profile_function_place(profile, gms_test_function(profile, "work"));
    g_autoptr(GmsSource) source = gms_source_load(profile, NULL, place.file, NULL);
    assert_same_numbers(original, profile);
    g_assert_true(g_str_has_prefix(source->text, "int twice(int);"));
    g_assert_cmpuint(gms_job_find_count(profile->job, place)->executions, ==, 3);
}

static void test_stacks_alone(void)
{
    prepare("mkdir run; cp $C/x86_64-nopie/routes run\n"
            "printf 'Function Call Chain:\\n0x%x\\nEnd of stack\\n' "
            "$((0x$(nm run/routes | sed -n 's/ T main$//p') + 9)) >run/core.3");
    save_paths("run", "a.gmonscope");

    g_autoptr(GmsProfile) profile = load("a.gmonscope", NULL);
    g_assert_cmpuint(profile->job->stacks->stacks[0].ranks[0], ==, 3);
    assert_source(profile, "main", "routes/main.c");
}

static void test_only_text_sources(void)
{
    prepare(COPY_HEAT "mkdir -p src/heat; cd src/heat; cp $C/src/heat/main.c .\n"
                      "mkfifo react.c; cp $G diffuse.f90");
    g_autoptr(GmsProfile) profile = load("run", NULL);
    g_autoptr(GPtrArray) notices = gms_notices_new();

    g_assert_true(gms_archive_save(profile, NULL, NULL, (const char *[]){"/build/src=src", NULL},
                                   TRUE, NULL, "a.gmonscope", notices, NULL));
    g_assert_true(g_pattern_match_simple("2 source files are not in the archive. *diffuse.f90: "
                                         "this is not a text file. *react.c: *not found.",
                                         gms_notices_find(notices, "sources-left-out")->cause));
    assert_output("unzip -Z1 a.gmonscope | grep ^source", "source/main.c\n");
}

static void test_rate_and_force(void)
{
    prepare("cp $C/x86_64-pie/gmon.out $C/mpi-before/heat .");
    g_autoptr(GmsOptions) options = gms_options_new();
    options->rate = 250;
    options->force = TRUE;
    g_autoptr(GmsProfile) original = load("heat gmon.out", options);
    save(original, NULL, FALSE, "a.gmonscope");

    g_autoptr(GmsProfile) profile = load("a.gmonscope", NULL);
    g_assert_cmpfloat(profile->rate, ==, 250);
    assert_same_numbers(original, profile);
}

static void assert_save_fails(GmsProfile *profile, const GmsProgress *progress, const char *path,
                              const char *pattern)
{
    g_autoptr(GError) error = NULL;

    g_assert_false(gms_archive_save(profile, NULL, NULL, NULL, TRUE, progress, path, NULL, &error));
    if (!g_pattern_match_simple(pattern, error->message))
        g_error("Unexpected message: %s", error->message);
    assert_output("cat a.gmonscope; ls -A", "old\na.gmonscope\nrun\n");
}

static void cancel_halfway(const char *stage, double fraction, gpointer cancellable)
{
    if (g_str_equal(stage, "Saving the Profile") && fraction > 0.5)
        g_cancellable_cancel(cancellable);
}

static void test_failure_loses_nothing(void)
{
    prepare(COPY_HEAT "echo old >a.gmonscope");
    g_autoptr(GmsProfile) profile = load("run", NULL);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    const GmsProgress progress = {cancellable, cancel_halfway, cancellable};

    assert_save_fails(profile, &progress, "a.gmonscope", "*cancelled");
    assert_save_fails(profile, NULL, "/dev/full", "/dev/full: No space left on device");
    assert_save_fails(profile, NULL, "run/gmon.out.3", "*not overwritten");
    assert_output(
        "cmp run/gmon.out.3 ../corpus/mpi-before/gmon.out.3; touch -d 2001-01-01 run/gmon.out.6",
        "");
    assert_save_fails(profile, NULL, "a.gmonscope", "run/gmon.out.6: the file has changed*");
}

static void test_merge_with_pids(void)
{
    prepare(COPY_HEAT
            "mkdir a b parts; for i in 0 1 2 3 4 5 6 7; do\n"
            "mv run/gmon.out.$i $([ $i -lt 3 ] && echo a || echo b)/prof.$((24332 + 3 * i)); done");
    g_autoptr(GmsProfile) whole = load("run/heat a b", NULL);
    g_assert_true(whole->ranks_guessed);
    save_paths("run/heat a", "parts/a.gmonscope");
    save_paths("run/heat b", "parts/b.gmonscope");
    save(whole, "5", FALSE, "one.gmonscope");

    g_autoptr(GmsProfile) merged = load("parts", NULL);
    g_autoptr(GmsProfile) one = load("one.gmonscope", NULL);
    assert_same_numbers(whole, merged);
    g_assert_cmpuint(merged->inputs->files[GMS_KIND_PROGRAM]->len, ==, 1);
    g_assert_cmpuint(one->ranks[0].number, ==, 5);
    g_assert_cmpint(one->ranks[0].pid, ==, 24347);
}

static void test_other_builds_do_not_merge(void)
{
    g_autoptr(GError) error = NULL;

    prepare("");
    save_paths("../corpus/mpi-before", "a.gmonscope");
    save_paths("../corpus/mpi-after", "b.gmonscope");
    g_assert_null(gms_test_load_in(NULL, "a.gmonscope b.gmonscope", NULL, &error));
    g_assert_error(error, GMS_ERROR, GMS_ERROR_TWO_BUILDS);
}

/* The recipe in docs/formats.md, with a folder for each node's own disk. */
static void test_merge_under_mpirun(void)
{
    g_autofree char *cli = g_test_build_filename(G_TEST_BUILT, "../src/cli/gmonscope-cli", NULL);

    prepare("mkdir disk0 disk1 parts; cp $C/mpi-traced/heat .\n"
            "cp $C/mpi-traced/*.[0-3] disk0; cp $C/mpi-traced/*.[4-7] disk1");
    g_setenv("CLI", cli, TRUE);
    g_free(gms_test_run(
        ".", "mpirun --allow-run-as-root --oversubscribe -np 2 sh -c '\"$CLI\" save "
             "-o parts/$OMPI_COMM_WORLD_RANK.gmonscope heat disk$OMPI_COMM_WORLD_RANK'"));

    g_autoptr(GmsProfile) whole = gms_test_load("mpi-traced", NULL);
    g_autoptr(GmsProfile) merged = load("parts/1.gmonscope parts/0.gmonscope", NULL);
    assert_same_numbers(whole, merged);
    for (guint32 i = 0; i < 8; i++)
        g_assert_cmpfloat(gms_job_get_mpi(merged->job, i)->mpi_seconds, ==,
                          gms_job_get_mpi(whole->job, i)->mpi_seconds);
}

/* Never make this file again: it stands for the archives that people have kept. */
static void test_version_1(void)
{
    prepare("cp $C/../model/archive/version-1.gmonscope .");
    g_autoptr(GmsProfile) original = gms_test_load("mpi-traced", NULL);
    g_autoptr(GmsProfile) profile = load("version-1.gmonscope", NULL);

    assert_same_numbers(original, profile);
    assert_source(profile, "react", "heat/react.c");
    g_assert_true(profile->job->has_mpi);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/save/opens-whole-elsewhere", test_opens_whole_elsewhere);
    g_test_add_func("/save/some-ranks-without-sources", test_some_ranks_without_sources);
    g_test_add_func("/save/debug-file", test_debug_file);
    g_test_add_func("/save/fresh-build", test_fresh_build);
    g_test_add_func("/save/stacks-alone", test_stacks_alone);
    g_test_add_func("/save/only-text-sources", test_only_text_sources);
    g_test_add_func("/save/rate-and-force", test_rate_and_force);
    g_test_add_func("/save/failure-loses-nothing", test_failure_loses_nothing);
    g_test_add_func("/save/merge-with-pids", test_merge_with_pids);
    g_test_add_func("/save/other-builds-do-not-merge", test_other_builds_do_not_merge);
    g_test_add_func("/save/merge-under-mpirun", test_merge_under_mpirun);
    g_test_add_func("/save/version-1", test_version_1);
    return g_test_run();
}
