/* Exports are read back by other projects' programs: flamegraph.pl, and protoc with pprof's own
 * description of its format. */
#include "cli/run.h"
#include "support/recordings.h"

#define FLAMEGRAPH "perl /usr/share/perl5/Devel/NYTProf/flamegraph.pl"
#define DECODE_PPROF                                                                               \
    "gzip -d | protoc -I /usr/share/gocode/src/github.com/google/pprof/proto "                     \
    "--decode perftools.profiles.Profile profile.proto"

static void write_run(void)
{
    GmsTrace *trace = gms_test_trace_new(-1, "solver writer");

    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 0, 100, "main;assemble");
    gms_test_trace_add(trace, GMS_TEST_CPU, 0, 1, 250, "main;solve;solve;libm.so.6:pow");
    gms_test_trace_add(trace, GMS_TEST_CPU, 1, 0, 50, "run_writer");
    gms_test_trace_add(trace, GMS_TEST_WAIT, 1, 0.5, 70, "run_writer;take_work");
    gms_test_trace_write(trace, use_new_folder());
}

static void test_folded(void)
{
    write_run();

    g_autofree char *all = run_text("$CLI export --format folded $TMP | LC_ALL=C sort");
    g_assert_cmpstr(all, ==, "main;assemble 100\nmain;solve;solve;pow 250\nrun_writer 50\n");
    g_autofree char *waits = run_text("$CLI export --format folded --metric wait $TMP");
    g_assert_cmpstr(waits, ==, "run_writer;take_work 70\n");
    g_autofree char *svg = run_text("$CLI export --format folded $TMP | " FLAMEGRAPH);
    assert_matches(svg, "main \\(350 samples, 87.50%\\)");
}

/* The first group of each match of pattern. */
static GPtrArray *list_values(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);

    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(values, g_match_info_fetch(match, 1));
    return values;
}

/* A number in the message of some kind that has this id. */
static char *look_up(const char *text, const char *kind, const char *id, const char *field)
{
    g_autofree char *pattern =
        g_strdup_printf("^%s {\n  id: %s\n(?: .*\n)*? +%s: (\\d+)", kind, id, field);
    g_autoptr(GPtrArray) values = list_values(text, pattern);

    g_assert_cmpuint(values->len, ==, 1);
    return g_strdup(values->pdata[0]);
}

/* A line for each sample: its functions, innermost first, and its value. */
static char *describe_samples(const char *text)
{
    g_autoptr(GPtrArray) strings = list_values(text, "^string_table: \"(.*)\"");
    g_autoptr(GPtrArray) samples = list_values(text, "^sample {\n((?: .*\n)*)");
    GString *lines = g_string_new(NULL);

    for (guint i = 0; i < samples->len; i++) {
        g_autoptr(GPtrArray) locations = list_values(samples->pdata[i], "location_id: (\\d+)");
        g_autoptr(GPtrArray) values = list_values(samples->pdata[i], "value: (\\d+)");

        for (guint j = 0; j < locations->len; j++) {
            g_autofree char *id = look_up(text, "location", locations->pdata[j], "function_id");
            g_autofree char *name = look_up(text, "function", id, "name");

            g_string_append_printf(lines, "%s ",
                                   (char *)strings->pdata[g_ascii_strtoull(name, NULL, 10)]);
        }
        g_string_append_printf(lines, "%s\n", (char *)values->pdata[0]);
    }
    return g_string_free(lines, FALSE);
}

static void test_pprof(void)
{
    write_run();

    g_autofree char *text =
        run_text("$CLI export --format pprof --threads solver $TMP | " DECODE_PPROF);
    g_autofree char *samples = describe_samples(text);
    assert_matches(samples, "^pow solve solve main 2500000000$");
    assert_matches(samples, "^assemble main 1000000000$");
    assert_lacks(samples, "run_writer");
    assert_matches(text,
                   "^string_table: \"\"\nstring_table: \"cpu\"\nstring_table: \"nanoseconds\"");
    assert_matches(text, "^period: 10000000$");
}

static void test_gmon_has_no_stacks(void)
{
    g_autoptr(Run) run = run_shell("$CLI export --format folded x86_64-pie");
    g_autofree char *ours = run_text("$CLI export --quiet --format folded x86_64-pie | "
                                     "awk '{ n += $NF } END { printf \"%%.2f\\n\", n / 100 }'");
    g_autofree char *gprofs = run_text("cd x86_64-pie; gprof -b -p routes gmon.out | "
                                       "awk '/^ *[0-9]/ { n = $2 } END { print n }'");

    g_assert_cmpint(run->status, ==, 0);
    assert_lacks(run->out, ";");
    assert_matches(run->err, "has no stacks");
    g_assert_cmpstr(ours, ==, gprofs);
}

static void test_refusals(void)
{
    run_failing("$CLI export x86_64-pie", 2, "folded, pprof");
    run_failing("$CLI export --format svg x86_64-pie", 2, "folded, pprof");
}

void add_export_tests(void)
{
    g_test_add_func("/cli/export/folded", test_folded);
    g_test_add_func("/cli/export/pprof", test_pprof);
    g_test_add_func("/cli/export/gmon-has-no-stacks", test_gmon_has_no_stacks);
    g_test_add_func("/cli/export/refusals", test_refusals);
}
