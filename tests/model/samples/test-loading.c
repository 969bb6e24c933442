#include "model/own/my-code.h"
#include "model/own/own-code.h"
#include "model/trust.h"
#include "suites.h"
#include "support/profiles.h"
#include "support/recordings.h"
#include "support/support.h"

static void add_sample(GmsTrace *trace, guint32 caller, guint32 location, guint milliseconds)
{
    GmsTraceSample sample = {.weight = milliseconds * G_GUINT64_CONSTANT(1000000),
                             .stack = gms_trace_intern_stack(trace, caller, location)};

    g_array_append_val(g_array_index(trace->metrics, GmsTraceMetric, GMS_TEST_CPU).samples, sample);
}

static const GmsFunctionTally *tally_of(const GmsTally *tally, const char *name)
{
    return &tally->functions[gms_test_function(tally->profile, name)];
}

static GmsTally *load_tally(const char *path)
{
    g_autoptr(GmsProfile) profile = gms_test_load(path, NULL);

    return gms_tally_new(profile, NULL);
}

#define assert_total(tally, name, seconds)                                                         \
    g_assert_cmpfloat_with_epsilon(tally_of(tally, name)->total_cost, seconds, 1e-9)

static void test_rows_without_code(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *other_build = gms_test_copy("corpus/x86_64-pie/routes", folder, "changed.so");
    GmsTrace *trace = gms_test_trace_new(-1, "app");
    guint32 gone =
        gms_trace_intern_module(trace, GMS_TRACE_MODULE_FILE, "/nowhere/gone.so", "abcd");
    guint32 changed = gms_trace_intern_module(trace, GMS_TRACE_MODULE_FILE, other_build, "1234");
    guint32 kernel =
        gms_trace_intern_module(trace, GMS_TRACE_MODULE_KERNEL, "[kernel.kallsyms]", NULL);
    guint32 cut = gms_trace_intern_stack(trace, GMS_NONE,
                                         gms_trace_intern_mark(trace, GMS_TRACE_MARK_CUT_SHORT));

    add_sample(trace, cut, gms_trace_intern_location(trace, gone, 0x1200), 10);
    add_sample(trace, cut, gms_trace_intern_location(trace, changed, 0x1200), 20);
    add_sample(trace, GMS_NONE, gms_trace_intern_location(trace, kernel, 0xffff0000), 40);
    add_sample(trace, GMS_NONE, gms_trace_intern_named_location(trace, kernel, "schedule"), 80);
    add_sample(trace, GMS_NONE, gms_trace_intern_mark(trace, GMS_TRACE_MARK_UNSAMPLED), 160);
    gms_test_trace_write(trace, folder);

    g_autoptr(GmsTally) tally = load_tally(folder);
    g_autoptr(GPtrArray) notices = gms_trust_check(tally);
    g_assert_cmpuint(tally->samples, ==, 4);
    g_assert_cmpfloat_with_epsilon(tally->cost, 0.31, 1e-9);
    assert_total(tally, "(no symbol in gone.so)", 0.01);
    assert_total(tally, "(no symbol in changed.so)", 0.02);
    assert_total(tally, "(stack cut short)", 0.03);
    assert_total(tally, "(no symbol in [kernel])", 0.04);
    assert_total(tally, "schedule", 0.08);
    assert_total(tally, "(not sampled)", 0.16);
    g_assert_nonnull(gms_notices_find(notices, "module-missing"));
    g_assert_nonnull(gms_notices_find(notices, "module-rebuilt"));
    g_assert_nonnull(gms_notices_find(notices, "cut-stacks"));
}

static void test_pieces_and_overhead(void)
{
    g_autofree char *folder = gms_test_make_folder();
    GmsTrace *trace = gms_test_trace_new(-1, "app");

    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 3, "main;solve;solve.part.0");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 1, 2, "main;solve;libc.so.6:mcount;libc.so.6:count");
    gms_test_trace_write(trace, folder);

    g_autoptr(GmsTally) tally = load_tally(folder);
    assert_total(tally, "solve", 0.05);
    g_assert_cmpfloat(tally_of(tally, "solve")->self_samples, ==, 3);
    g_assert_cmpfloat(tally_of(tally, "mcount (profiling overhead)")->self_samples, ==, 2);
    for (guint32 s = 0; s < tally->profile->n_sites; s++)
        g_assert_cmpint(tally->profile->sites[s].kind, !=, GMS_CALL_RECURSIVE);
}

/* In this executable, an address is also the offset in the file. */
static guint32 intern_function(GmsTrace *trace, const char *path, const char *name)
{
    g_autofree char *line = gms_test_run(".", "nm '%s' | grep ' %s$'", path, name);

    return gms_trace_intern_location(
        trace, gms_trace_intern_module(trace, GMS_TRACE_MODULE_FILE, path, NULL),
        g_ascii_strtoull(line, NULL, 16));
}

static void test_counts_beside_recording(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *program = gms_test_copy("corpus/x86_64-pie/routes", folder, "routes");
    GmsTrace *trace = gms_test_trace_new(-1, "routes");
    guint32 root = gms_trace_intern_stack(trace, GMS_NONE, intern_function(trace, program, "main"));

    g_free(gms_test_copy("corpus/x86_64-pie/gmon.out", folder, "run.gmon.100"));
    g_free(gms_test_copy("corpus/x86_64-pie/gmon.out", folder, "run.gmon.101"));
    g_free(gms_test_copy("corpus/x86_64-pie/gmon.out", folder, "gmon.out"));
    add_sample(trace, root, intern_function(trace, program, "score_route"), 30);
    gms_test_trace_write(trace, folder);

    g_autoptr(GmsTally) tally = load_tally(folder);
    g_assert_true(gms_profile_has(tally->profile, GMS_HAS_CALL_COUNTS | GMS_HAS_STACKS));
    g_assert_cmpuint(tally->profile->n_ranks, ==, 1);
    g_assert_cmpfloat_with_epsilon(tally->cost, 0.03, 1e-9);
    assert_total(tally, "main", 0.03);
    g_assert_cmpfloat(tally_of(tally, "score_route")->calls, ==, 2 * (5 * 30 + 5 * 10));

    g_autoptr(GmsTally) part = gms_tally_new(tally->profile, &(GmsQuery){.to = 1});
    assert_total(part, "score_route", 0.03);
    g_assert_cmpfloat(tally_of(part, "score_route")->calls, ==, 0);

    g_autoptr(GmsProfile) mine = gms_my_code_new(tally->profile, NULL, NULL);
    g_autoptr(GmsTally) own = gms_tally_new(mine, NULL);
    g_assert_true(gms_profile_has(mine, GMS_HAS_CALL_COUNTS));
    g_assert_cmpfloat(tally_of(own, "score_route")->calls, ==, 2 * (5 * 30 + 5 * 10));

    /* With score.c as a library, its functions have no row, and main.c's keep their counts. */
    g_autofree char *rule = g_strdup_printf(
        "%c%s", GMS_RULE_LIBRARY,
        gms_profile_function_place(mine, gms_test_function(mine, "score_route")).file);
    g_autoptr(GmsProfile) fewer = gms_my_code_new(mine, (const char *[]){rule, NULL}, NULL);
    g_autoptr(GmsTally) rest = gms_tally_new(fewer, NULL);
    g_assert_false(tally_of(rest, "score_route")->active);
    g_assert_cmpfloat(tally_of(rest, "plan_north")->calls, ==, 2 * 5);
    assert_total(rest, "main", 0.03);
}

static void test_choice_of_files(void)
{
    g_autofree char *folder = gms_test_make_folder();
    g_autofree char *folded = gms_test_write(folder, "a.folded", "main;eval 7\n", -1);

    g_free(gms_test_copy("corpus/x86_64-pie/routes", folder, "routes"));
    g_free(gms_test_copy("corpus/x86_64-pie/gmon.out", folder, "gmon.out"));

    g_autoptr(GmsTally) of_folder = load_tally(folder), named = load_tally(folded);
    g_assert_null(of_folder->profile->samples);
    g_assert_cmpuint(named->samples, ==, 7);

    g_autoptr(GmsProfile) both = gms_test_load_in(folder, "gmon.out a.folded", NULL, NULL);
    g_assert_nonnull(gms_notices_find(both->notices, "skipped-file"));
}

void add_loading_tests(void)
{
    g_test_add_func("/samples/loading/rows-without-code", test_rows_without_code);
    g_test_add_func("/samples/loading/pieces-and-overhead", test_pieces_and_overhead);
    g_test_add_func("/samples/loading/counts-beside-recording", test_counts_beside_recording);
    g_test_add_func("/samples/loading/choice-of-files", test_choice_of_files);
}
