/* Which files a recording makes, alone and in a job, and what they hold. */
#include "record.h"

static void assert_rank(const char *path, gint64 rank, gint64 count)
{
    g_autoptr(GmsTrace) trace = read_recording(path);

    g_assert_cmpint(trace->rank, ==, rank);
    g_assert_cmpint(trace->rank_count, ==, count);
    g_assert_cmpstr(trace->host, ==, g_get_host_name());
}

static void test_never_overwrites(void)
{
    enter_new_folder();
    g_free(run_text("$CLI record true && $CLI record true && cp recording/run.gmsrec kept"));
    run_failing("$CLI record -o recording echo ran", 125, "earlier recording");
    run_failing("$CLI record -o recording --repeat 2 echo ran", 125, "earlier recording");
    run_failing("PMI_RANK=1 PMI_SIZE=2 $CLI record echo ran", 125, "earlier recording");
    g_free(run_text("cmp kept recording/run.gmsrec && test -s recording-2/run.gmsrec"));
}

static void test_never_mixes_jobs(void)
{
    enter_new_folder();
    g_free(run_text("for r in 0 1; do PMI_RANK=$r PMI_SIZE=2 $CLI record -o run true; done"));
    run_failing("PMI_RANK=1 PMI_SIZE=2 $CLI record -o run echo ran", 125, "earlier recording");
    run_failing("PMI_RANK=3 PMI_SIZE=4 $CLI record -o run echo ran", 125, "earlier recording");
    run_failing("$CLI record -o run echo ran", 125, "earlier recording");
}

static void test_repeat(void)
{
    enter_new_folder();

    g_autofree char *output = run_text("$CLI record -o runs --repeat 3 echo ran && ls runs");
    g_assert_cmpstr(output, ==, "ran\nran\nran\nrun1\nrun2\nrun3\n");
    run_failing("$CLI record -o runs echo ran", 125, "earlier recording");
    run_failing("$CLI record -o failing --repeat 3 false", 1, "run1");
    g_free(run_text("test ! -e failing/run2"));
}

static void test_launchers(void)
{
    enter_new_folder();
    g_free(run_text("timeout 100 mpirun.openmpi --allow-run-as-root --oversubscribe -np 2 "
                    "$CLI record -o open true"));
    assert_rank("open/rank-0.gmsrec", 0, 2);
    assert_rank("open/rank-1.gmsrec", 1, 2);

    g_free(run_text("timeout 100 mpirun.mpich -np 2 $CLI record -o mpich true"));
    assert_rank("mpich/rank-0.gmsrec", 0, 2);
    assert_rank("mpich/rank-1.gmsrec", 1, 2);

    /* The variables that srun documents, first in a step, and then in its batch script. */
    g_free(
        run_text("export SLURM_JOB_ID=7 SLURM_NTASKS=64; "
                 "SLURM_PROCID=41 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=48 $CLI record -o step true"
                 " && SLURM_PROCID=0 $CLI record -o script true"));
    assert_rank("step/rank-41.gmsrec", 41, 48);
    assert_rank("script/run.gmsrec", -1, -1);
}

static void test_warns_of_shared_processors(void)
{
    enter_new_folder();
    run_failing("PMI_RANK=0 PMI_SIZE=99999 MPI_LOCALNRANKS=99999 $CLI record --method timer true",
                0, "had to share processors");
}

static void test_holds_no_environment(void)
{
    enter_new_folder();
    g_free(run_text("WORD=open-sesame $CLI record -o run ./scenes brief && "
                    "grep -q brief run/run.gmsrec && ! grep -q open-sesame run/run.gmsrec"));
}

static void test_rebuilt_module_is_noticed(void)
{
    enter_new_folder();
    g_free(run_text("$CLI record -o run ./scenes brief && rm scenes && cp counted scenes"));

    g_autofree char *kept = run_text("$CLI report --format json run");
    g_assert_null(strstr(kept, "module-rebuilt"));
    g_assert_null(strstr(kept, "module-missing"));

    g_autofree char *report = run_text("rm run/scenes && $CLI report --format json run");
    assert_matches(report, "module-rebuilt");

    g_autofree char *without_id =
        run_text("gcc -pthread -Wl,--build-id=none scenes.o -o bare -ldl && touch -d yesterday bare"
                 " && $CLI record -o other ./bare brief && touch bare && "
                 "$CLI report --format json other");
    assert_matches(without_id, "module-rebuilt");
}

/* Every release must read this file, which is of "./scenes threads asleep". */
static void test_version_1(void)
{
    g_free(gms_test_copy("record/version-1.gmsrec", enter_new_folder(), "kept/run.gmsrec"));

    g_autoptr(GmsTrace) trace = read_recording("kept/run.gmsrec");
    g_assert_false(trace->cut_short);
    g_assert_cmpstrv(trace->command, ((const char *[]){"./scenes", "threads", "asleep", NULL}));

    g_autoptr(JsonObject) cpu = report_on("", "kept");
    g_autoptr(JsonObject) waits = report_on("--metric wait", "kept");
    const struct {
        JsonObject *report;
        const char *thread;
        double least, most;
    } times[] = {{cpu, "posix", 0.18, 0.21}, {cpu, "iso", 0.08, 0.11}, {waits, "scenes", 0.55, 3}};
    for (gsize i = 0; i < G_N_ELEMENTS(times); i++) {
        JsonObject *thread = row_named(times[i].report, "threads", times[i].thread);
        g_assert_cmpfloat(json_object_get_double_member(thread, "seconds"), >, times[i].least);
        g_assert_cmpfloat(json_object_get_double_member(thread, "seconds"), <, times[i].most);
    }
}

void add_folder_tests(void)
{
    g_test_add_func("/record/folders/never-overwrites", test_never_overwrites);
    g_test_add_func("/record/folders/never-mixes-jobs", test_never_mixes_jobs);
    g_test_add_func("/record/folders/version-1", test_version_1);
    g_test_add_func("/record/folders/repeat", test_repeat);
    g_test_add_func("/record/folders/launchers", test_launchers);
    g_test_add_func("/record/folders/warns-of-shared-processors", test_warns_of_shared_processors);
    g_test_add_func("/record/folders/holds-no-environment", test_holds_no_environment);
    g_test_add_func("/record/folders/rebuilt-module-is-noticed", test_rebuilt_module_is_noticed);
}
