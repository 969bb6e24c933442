/* Files that perf itself wrote, from loading to saving. See fixtures/make and programs/stages.c. */
#include "load/save.h"
#include "model/notice.h"
#include "perf/suites.h"
#include "support/profiles.h"
#include "support/support.h"

/* A new folder, in which script has run with $F as the folder of the fixtures. */
static char *prepare(const char *script)
{
    char *folder = gms_test_make_folder();
    g_autofree char *fixtures = gms_test_path("perf/fixtures");

    g_free(gms_test_run(folder, "set -e; F='%s'; %s", fixtures, script));
    return folder;
}

static GmsTally *load(const char *folder, const char *names, const GmsOptions *options)
{
    g_autoptr(GmsProfile) profile = gms_test_load_in(folder, names, options, NULL);

    return gms_tally_new(profile, NULL);
}

static const GmsFunctionTally *tally_of(const GmsTally *tally, const char *name)
{
    return &tally->functions[gms_test_function(tally->profile, name)];
}

static double share_of(const GmsTally *tally, const char *name)
{
    return gms_tally_share(tally, tally_of(tally, name)->total_cost);
}

static void assert_notices(const GmsTally *tally, const char *expected)
{
    g_autoptr(GString) ids = g_string_new(NULL);

    for (guint i = 0; i < tally->profile->notices->len; i++) {
        const char *id = ((GmsNotice *)tally->profile->notices->pdata[i])->id;

        /* All these files were recorded without the kernel. */
        if (!g_str_equal(id, "user-only"))
            g_string_append_printf(ids, "%s%s", ids->len ? " " : "", id);
    }
    g_assert_cmpstr(ids->str, ==, expected);
}

/* What "perf script" counted in a fixture. */
static guint64 count_of(const char *name)
{
    g_autofree char *fixtures = gms_test_path("perf/fixtures");
    g_autofree char *count = gms_test_run(fixtures, "sed -n 's/^%s //p' counts", name);

    return g_ascii_strtoull(count, NULL, 10);
}

static void assert_stages(const GmsTally *tally)
{
    g_assert_cmpfloat(tally_of(tally, "spin")->self_samples, ==, tally->samples);
    g_assert_cmpfloat_with_epsilon(share_of(tally, "_start"), 1, 1e-9);
    g_assert_cmpfloat_with_epsilon(share_of(tally, "first") + share_of(tally, "second"), 1, 1e-9);
    g_assert_cmpfloat_with_epsilon(share_of(tally, "descend"), share_of(tally, "second"), 1e-9);
    g_assert_cmpfloat_with_epsilon(share_of(tally, "second"), 0.75, 0.1);
}

static void test_stacks(gconstpointer name)
{
    g_autofree char *fixtures = gms_test_path("perf/fixtures");
    g_autoptr(GmsTally) tally = load(fixtures, name, NULL);

    assert_notices(tally, "");
    g_assert_cmpuint(tally->samples, ==, count_of(name));
    g_assert_cmpfloat_with_epsilon(tally->cost, tally->samples / 300.0, 1e-6);
    assert_stages(tally);
}

static void test_no_stacks(void)
{
    g_autofree char *fixtures = gms_test_path("perf/fixtures");
    g_autoptr(GmsTally) tally = load(fixtures, "flat.data", NULL);

    assert_notices(tally, "no-stacks");
    g_assert_cmpfloat(tally_of(tally, "spin")->self_samples, ==, count_of("flat.data"));
}

/* The build ids and the machine's name were at the end of the file. */
static void test_cut_short(void)
{
    g_autofree char *folder = prepare("cp $F/stages .; head -c 9000 $F/copied.data >perf.data");
    g_autoptr(GmsTally) tally = load(folder, "perf.data", NULL);

    assert_notices(tally, "cut-short module-unverified");
    g_assert_cmpuint(tally->samples, <, count_of("copied.data"));
    g_assert_cmpfloat_with_epsilon(share_of(tally, "_start"), 1, 1e-9);
}

static void assert_nameless(const char *folder, const char *notice)
{
    g_autoptr(GmsTally) tally = load(folder, "perf.data", NULL);

    assert_notices(tally, notice);
    g_assert_cmpfloat(tally_of(tally, "(no symbol in stages)")->self_samples, ==,
                      count_of("copied.data"));
}

static void assert_found(const char *folder, const char *names, const GmsOptions *options)
{
    g_autoptr(GmsTally) tally = load(folder, names, options);

    assert_notices(tally, "");
    assert_stages(tally);
}

static void test_finding_modules(void)
{
    g_autofree char *folder =
        prepare("cp $F/copied.data perf.data; mkdir -p flat root/tmp/stages-run\n"
                "cp $F/stages flat; cp $F/stages root/tmp/stages-run\n"
                "cp $F/stages renamed");

    assert_nameless(folder, "cut-stacks module-missing");
    g_free(gms_test_copy("perf/fixtures/stages-framed", folder, "stages"));
    assert_nameless(folder, "cut-stacks module-rebuilt");

    assert_found(folder, "perf.data renamed", NULL);
    for (guint i = 0; i < 2; i++) {
        g_autoptr(GmsOptions) options = gms_options_new();
        options->module_dirs = g_new0(char *, 2);
        options->module_dirs[0] = g_build_filename(folder, i ? "flat" : "root", NULL);
        assert_found(folder, "perf.data", options);
    }

    g_free(gms_test_run(folder, "id=$(readelf -n renamed | sed -n 's|.*Build ID: ..|&/|p' |"
                                "     sed 's/.* //')\n"
                                "install -D renamed \"$PERF_BUILDID_DIR/.build-id/$id/elf\""));
    assert_found(folder, "perf.data", NULL);
    g_free(gms_test_run(folder, "rm -r \"$PERF_BUILDID_DIR/.build-id\""));
}

static void assert_job(const char *folder, const char *names)
{
    g_autoptr(GmsTally) tally = load(folder, names, NULL);

    assert_notices(tally, "");
    assert_stages(tally);
    g_assert_cmpuint(tally->profile->n_ranks, ==, 2);
    g_assert_cmpuint(tally->profile->ranks[1].number, ==, 1);
    g_assert_cmpfloat(tally->rank_tallies[0].samples, ==, count_of("piped.data"));
    g_assert_cmpfloat(tally->rank_tallies[1].samples, ==, count_of("copied.data"));
}

static void test_job(void)
{
    static const char *const layouts[] = {
        ("cp $F/piped.data perf.data.0; cp $F/copied.data perf.data.1; "
         "cp $F/flat.data perf.data.1.old"),
        "cp $F/piped.data perf.0.data; cp $F/copied.data perf.1.data",
        "mkdir rank0 rank1; cp $F/piped.data rank0/perf.data; cp $F/copied.data rank1/perf.data",
    };

    for (guint i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autofree char *folder = prepare(layouts[i]);
        g_free(gms_test_copy("perf/fixtures/stages", folder, "stages"));
        assert_job(folder, ".");
    }
}

/* copied.data and piped.data are of one program, and chains.data of another build of it. */
static void test_different_programs(void)
{
    g_autofree char *folder = prepare("cp $F/stages $F/stages-framed $F/*.data .");
    g_autoptr(GmsTally) alike = load(folder, "copied.data piped.data", NULL);
    g_autoptr(GmsTally) unlike = load(folder, "copied.data chains.data", NULL);

    assert_notices(alike, "ranks-guessed");
    assert_notices(unlike, "ranks-guessed several-jobs");
}

static gboolean save(const GmsTally *tally, const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return gms_archive_save(tally->profile, NULL, NULL, NULL, FALSE, NULL, path, NULL, error);
}

static void assert_output(const char *folder, const char *command, const char *expected)
{
    g_autofree char *output = gms_test_run(folder, "%s", command);

    g_assert_cmpstr(output, ==, expected);
}

static void test_archive(void)
{
    /* This puts a secret in the far end of each copied stack, which unwinding does not reach. */
    g_autofree char *folder =
        prepare("mkdir run; cp $F/stages run; cp $F/piped.data run/perf.data.0\n"
                "perl -0777 -pe 's/(\\0\\x01\\0{6}.{248}).{8}(\\0\\x01\\0{6})/$1password$2/gs' "
                "$F/copied.data >run/perf.data.1; grep -q password run/perf.data.1");
    g_autoptr(GmsTally) tally = load(folder, "run", NULL);

    g_assert_true(save(tally, folder, "a.gmonscope", NULL));
    assert_output(folder,
                  "rm -r run; unzip -Z1 a.gmonscope; unzip -p a.gmonscope | grep -ac password\n"
                  "unzip -p a.gmonscope gmonscope.json | grep -c '\"version\" *: 2'",
                  "gmonscope.json\nprogram/stages\nrank/perf.data.0.gmsrec\n"
                  "rank/perf.data.1.gmsrec\n0\n1\n");
    assert_job(folder, "a.gmonscope");

    g_autoptr(GmsTally) opened = load(folder, "a.gmonscope", NULL);
    g_assert_true(save(opened, folder, "b.gmonscope", NULL));
    assert_job(folder, "b.gmonscope");
}

static void test_archive_versions(void)
{
    g_autofree char *folder = prepare("printf 'main;eval 3\\nmain 1\\n' >a.folded\n"
                                      "cp -r $F/../../corpus/x86_64-pie run");
    g_autoptr(GmsTally) folded = load(folder, "a.folded", NULL);
    g_autoptr(GmsTally) gmon = load(folder, "run", NULL);

    g_assert_true(save(folded, folder, "a.gmonscope", NULL));
    g_assert_true(save(gmon, folder, "b.gmonscope", NULL));
    assert_output(folder,
                  "rm a.folded; for name in a b; do unzip -p $name.gmonscope gmonscope.json |"
                  " sed -n 's/.*\"version\" *: //p'; done",
                  "2,\n1,\n");

    g_autoptr(GmsTally) opened = load(folder, "a.gmonscope", NULL);
    g_assert_cmpfloat(share_of(opened, "eval"), ==, 0.75);
}

static void test_rebuilt_before_saving(void)
{
    g_autofree char *folder = prepare("cp $F/stages $F/copied.data .; touch -d 2020-01-01 stages");
    g_autoptr(GmsTally) tally = load(folder, "copied.data", NULL);
    g_autoptr(GError) error = NULL;

    g_free(gms_test_run(folder, "rm stages"));
    g_free(gms_test_copy("perf/fixtures/stages-framed", folder, "stages"));
    g_assert_false(save(tally, folder, "a.gmonscope", &error));
    g_assert_nonnull(strstr(error->message, "stages: the file has changed"));
}

static double self_share_of_module(const GmsTally *tally, const char *name)
{
    double cost = 0;

    for (guint32 i = 0; i < tally->n_active; i++) {
        const GmsModule *module = gms_profile_module_of(tally->profile, tally->active[i], NULL);
        if (g_str_equal(gms_program_get_info(module->program)->name, name))
            cost += tally->functions[tally->active[i]].self_cost;
    }
    return gms_tally_share(tally, cost);
}

/* This takes the system's own C library, vDSO and perf through unwinding. */
static void test_live(gconstpointer options)
{
    g_autofree char *folder = prepare("gcc -O2 -g -pthread $F/../../programs/three-ways.c -o ways");
    g_autofree char *refusal = gms_test_run(
        folder, "perf record -q -N -e cpu-clock:u -o trial.data true >log 2>&1 || head -n 3 log");

    if (*refusal) {
        g_test_skip_printf("perf cannot record here: %s", g_strdelimit(refusal, "\n", ' '));
        return;
    }
    g_autofree char *count = gms_test_run(
        folder,
        "perf record -q -N --no-bpf-event -e cpu-clock:u -F 500 -m 256 --call-graph dwarf %s"
        " -o perf.data ./ways && perf script -i perf.data -G -F event | wc -l",
        (const char *)options);
    g_autoptr(GmsTally) tally = load(folder, "perf.data", NULL);

    assert_notices(tally, "");
    g_assert_cmpuint(tally->samples, ==, g_ascii_strtoull(count, NULL, 10));
    g_assert_cmpuint(tally->profile->n_processes, ==, 2);
    g_assert_cmpuint(tally->profile->n_threads, ==, 3);
    g_assert_cmpfloat(share_of(tally, "in_child"), >, 0.1);
    g_assert_cmpfloat(share_of(tally, "in_callback"), >, 0.1);
    g_assert_cmpfloat(share_of(tally, "main") + share_of(tally, "in_thread"), >, 0.9);
    g_assert_cmpfloat(self_share_of_module(tally, "[vdso]"), >, 0);

    /* The C library's sources are not missed, and the vDSO travels too. */
    g_autoptr(GPtrArray) notices = gms_notices_new();
    g_autofree char *path = g_build_filename(folder, "a.gmonscope", NULL);
    g_assert_true(
        gms_archive_save(tally->profile, NULL, NULL, NULL, TRUE, NULL, path, notices, NULL));
    g_assert_cmpuint(notices->len, ==, 0);
    g_free(gms_test_run(folder, "rm ways"));
    g_autoptr(GmsTally) opened = load(folder, "a.gmonscope", NULL);
    g_assert_cmpuint(opened->n_active, ==, tally->n_active);
    g_assert_cmpfloat(share_of(opened, "in_child"), ==, share_of(tally, "in_child"));
}

void add_recorded_tests(void)
{
    g_test_add_data_func("/perf-data/copied-stacks", "copied.data", test_stacks);
    g_test_add_data_func("/perf-data/compressed-pipe", "piped.data", test_stacks);
    g_test_add_data_func("/perf-data/callchains", "chains.data", test_stacks);
    g_test_add_func("/perf-data/no-stacks", test_no_stacks);
    g_test_add_func("/perf-data/cut-short", test_cut_short);
    g_test_add_func("/perf-data/finding-modules", test_finding_modules);
    g_test_add_func("/perf-data/job", test_job);
    g_test_add_func("/perf-data/different-programs", test_different_programs);
    g_test_add_func("/perf-data/archive", test_archive);
    g_test_add_func("/perf-data/archive-versions", test_archive_versions);
    g_test_add_func("/perf-data/rebuilt-before-saving", test_rebuilt_before_saving);
    g_test_add_data_func("/perf-data/live", "", test_live);
    g_test_add_data_func("/perf-data/live-without-build-ids", "-z", test_live);
}
