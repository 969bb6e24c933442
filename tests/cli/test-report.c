#include "cli/run.h"
#include "report/terminal.h"

/* In mpi-before, react has 444 of the 877 samples, sweep_row 395, checksum 37 and diffuse 1. */

static void test_text(void)
{
    g_autofree char *text = run_text("$CLI report $MAP mpi-before");

    assert_matches(text,
                   "^heat · 8\\.77 s sampled inside this executable .* 877 samples .* 8 ranks$");
    assert_matches(text, "^Rank 5 .* react");
    assert_matches(
        text, "^  50\\.6%  (█){10}  4\\.44 s  4\\.44 s +48,000 +92\\.5 µs  react +react\\.c:\\d+$");
    assert_matches(text, "diffuse\\.f90:10 +stencil::sweep_row +\\S");
    assert_matches(text, "48,000 +from main$");
    assert_matches(text, "main → diffuse → stencil::sweep_row$");
    assert_lacks(text, " $|\\x1b");
}

static void test_cutoffs(void)
{
    static const struct {
        const char *options;
        guint functions;
    } cases[] = {
        {"", 6},           {"--top 0", 6},       {"--top 2", 2},       {"--cutoff 2", 3},
        {"--cutoff 5", 2}, {"--cutoff 1,50", 1}, {"--cutoff 1,80", 2}, {"--cutoff 0.1% --top 5", 4},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(JsonObject) report =
            run_json("$CLI report --format json %s mpi-before", cases[i].options);
        g_assert_cmpuint(count_rows(report, "functions"), ==, cases[i].functions);
        assert_number(report, "samples", 877);
    }

    g_autofree char *text = run_text("$CLI report --top 1 --section functions mpi-before");
    assert_matches(text, "5 more are not shown");
    assert_lacks(text, "checksum|^Lines");
}

static void test_ranks_and_mean(void)
{
    g_autoptr(JsonObject) one = run_json("$CLI report --format json --ranks 5 mpi-before");
    g_autoptr(JsonObject) mean = run_json("$CLI report --format json --mean mpi-before");

    assert_number(one, "seconds", 2.72);
    assert_number(row_named(one, "functions", "react"), "calls", 6000);
    assert_number(row_named(mean, "functions", "react"), "self_seconds", 0.555);
    g_assert_cmpuint(count_rows(mean, "outliers"), ==, 1);
    g_assert_cmpint(json_array_get_int_element(json_object_get_array_member(mean, "outliers"), 0),
                    ==, 5);
}

static void test_unknowns(void)
{
    g_autoptr(JsonObject) report = run_json("$CLI report --format json x86_64-nodebug");

    g_assert_true(json_object_get_null_member(row_named(report, "functions", "main"), "calls"));
    assert_number(row_named(report, "functions", "factorial"), "recursive_calls", 11);
    g_assert_cmpuint(count_rows(report, "lines"), ==, 1);
    assert_string(row_at(report, "lines", 0), "file", "??");
    assert_number(row_at(report, "lines", 0), "line", 0);
}

static void test_sections(void)
{
    g_autofree char *by_total =
        run_text("$CLI report --format csv --sort total --top 1 x86_64-pie");
    g_autofree char *by_calls =
        run_text("$CLI report --format csv --sort calls --top 1 mpi-before");
    g_autofree char *calls = run_text("$CLI report --format csv --function score_route x86_64-pie");
    g_autofree char *neighbours =
        run_text("$CLI report --function factorial --function walk_odd x86_64-pie");
    g_autofree char *files = run_text("$CLI report --section files mpi-before");
    g_autofree char *symbols = run_text("$CLI report --symbols clones-O2");

    assert_matches(by_total, "\\Aname,symbols,self_samples,self_seconds,total_seconds,calls,.*\n"
                             "main,main,0,0,1\\.04,,0,.*\n\\z");
    assert_matches(by_calls, "^stencil::sweep_row,.*,6048000,");
    assert_matches(calls, "\\A.*\nscore_route,mix,200,.*\nplan_north,score_route,150,.*\n"
                          "plan_south,score_route,50,.*\n\\z");
    assert_matches(neighbours, " 1 +from main\n +11 +from itself$");
    assert_matches(neighbours, "0–0.90 s +20 +to walk_even$");
    assert_matches(files, "54\\.8%.* /build/src/heat/react\\.c$");
    assert_matches(symbols, " relax .*\n += relax\\.isra\\.0$");
}

/* main calls 30 functions with time, so there are 30 paths. */
static void test_number_of_paths(void)
{
    g_auto(GStrv) names = g_new0(char *, 32);

    for (guint i = 0; i <= 30; i++)
        names[i] = i == 0 ? g_strdup("main") : g_strdup_printf("f%u", i);

    g_autoptr(GmsTestJob) job = gms_test_job_new((const char *const *)names);
    for (guint i = 1; names[i]; i++) {
        gms_test_job_sample(job, 0, i, i);
        gms_test_job_call(job, 0, 0, i, 1);
    }

    g_autofree char *folder = gms_test_job_write(job);
    g_autoptr(JsonObject) usual = run_json("$CLI report --format json %s", folder);
    g_autoptr(JsonObject) all = run_json("$CLI report --format json --top 0 %s", folder);
    g_assert_cmpuint(count_rows(usual, "paths"), ==, 20);
    g_assert_cmpuint(count_rows(all, "paths"), ==, 30);
}

static void test_inlined(void)
{
    g_autoptr(JsonObject) report = run_json("$CLI report --format json --inlined templates-O2");
    g_autofree char *text = run_text("$CLI report --inlined templates-O2");
    g_autofree char *full = run_text("$CLI report --full-names templates-O2");

    assert_matches(json_object_get_string_member(row_at(report, "inlined", 0), "file"),
                   "expr\\.hpp$");
    assert_matches(text, "<…>.*\n.* inlined +↳ .*expr\\.hpp:\\d+$");
    assert_matches(full, "<fields::");
}

static void test_folded_functions(void)
{
    use_new_folder();

    g_autofree char *json =
        run_text("cd $TMP && echo 'volatile int n; void a(void) { n++; } void b(void) { n++; } "
                 "int main(void) { b(); }' | gcc -pg -ffunction-sections -fuse-ld=gold "
                 "-Wl,--icf=all -xc - -o p && ./p && $CLI report --format json p gmon.out");

    assert_matches(json, "\"name\": \"a = b\", \"symbols\": \\[\"a\", \"b\"\\]");
}

static void test_notices(void)
{
    const char *const names[] = {"main", "work", NULL};
    g_autoptr(GmsTestJob) job = gms_test_job_new(names);

    gms_test_job_sample(job, 0, 1, 3);
    gms_test_job_call(job, 0, 0, 1, 1);

    g_autofree char *folder = gms_test_job_write(job);
    g_autoptr(Run) json = run_shell("$CLI report --format json %s", folder);
    g_autoptr(Run) csv = run_shell("$CLI report --format csv %s", folder);
    g_autoptr(Run) quiet = run_shell("$CLI report --quiet %s", folder);

    assert_matches(json->out, "\"id\": \"few-samples\".*\"text\": \"\\w.*\"cure\": \"\\w");
    g_assert_cmpstr(json->err, ==, "");
    assert_matches(csv->err, "^Warning: .*3 samples");
    assert_lacks(csv->out, "Warning");
    g_assert_cmpstr(quiet->err, ==, "");
}

static char *write_hostile_job(void)
{
    const char *const names[] = {"main",        "=SUM(A1,\"x\")",
                                 "back\\slash", "red\033[31m\nline",
                                 "bad\xff%s%n", "計算計算計算計算計算計算計算計算計算計算",
                                 NULL};
    g_autoptr(GmsTestJob) job = gms_test_job_new(names);

    for (guint i = 1; names[i]; i++) {
        gms_test_job_sample(job, 0, i, 1000 - 100 * i);
        gms_test_job_sample(job, 1, i, 1000 * i);
        gms_test_job_call(job, 0, 0, i, i);
    }
    return gms_test_job_write(job);
}

static void test_hostile_names(void)
{
    static const char *const commands[] = {
        "report",
        "report --format csv",
        "annotate --assembly",
        "advise",
        "ranks",
        "gprof",
        "gprof -l --no-demangle",
        "diff --ranks 0 --against-others",
    };
    g_autofree char *folder = write_hostile_job();
    g_autoptr(JsonObject) report = run_json("$CLI report --format json --ranks 0 %s", folder);
    g_autofree char *csv = run_text("$CLI report --format csv %s", folder);

    assert_number(row_named(report, "functions", "=SUM(A1,\"x\")"), "self_samples", 900);
    assert_number(row_named(report, "functions", "back\\slash"), "self_samples", 800);
    assert_number(row_named(report, "functions", "red\uFFFD[31m\uFFFDline"), "self_samples", 700);
    assert_number(row_named(report, "functions", "bad\uFFFD%s%n"), "self_samples", 600);
    assert_matches(csv, "^\"'=SUM\\(A1,\"\"x\"\"\\)\",\"'=");

    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *text = run_text("$CLI %s %s 2>&1", commands[i], folder);
        g_assert_true(g_utf8_validate(text, -1, NULL));
        assert_lacks(text, "\\x1b|^line");
    }
}

static void assert_fits(const char *text, guint width)
{
    guint column = 0;

    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        column = *at == '\n' ? 0 : column + (g_unichar_iswide(g_utf8_get_char(at)) ? 2 : 1);
        if (column > width)
            g_error("a line is wider than %u:\n%s", width, text);
    }
}

static void test_width(void)
{
    static const char *const commands[] = {
        "report --full-names --inlined templates-O2",
        "annotate --assembly --full-names templates-O2",
        "ranks mpi-traced",
        "diff mpi-before mpi-after",
        "advise mpi-before",
    };
    g_autofree char *folder = write_hostile_job();
    g_autofree char *wide_letters = run_text("COLUMNS=48 $CLI report %s", folder);

    assert_fits(wide_letters, 48);
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        for (guint width = 50; width <= 80; width += 30) {
            g_autofree char *text = run_text("$CLI %s $MAP --width %u", commands[i], width);
            assert_fits(text, width);
        }
    }
}

static void test_shortening(void)
{
    static const char *const cases[][2] = {
        {"library::detail::lexer::scan", "…::lexer::scan"},
        {"to library::detail::lexer::scan", "to …::lexer::scan"},
        {"main → prepare → solve → relax", "main … → relax"},
        {"/home/me/project/src/heat.c", "…/src/heat.c"},
        {"one_name_that_has_no_parts", "one_…has_no_parts"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            gms_terminal_shorten(&(GmsTerminal){.unicode = TRUE}, cases[i][0], 17, FALSE);
        g_assert_cmpstr(text, ==, cases[i][1]);
    }
}

static void test_ascii_locale(void)
{
    g_autofree char *folder = write_hostile_job();
    g_autofree char *text =
        run_text("export LC_ALL=C; $CLI report mpi-before && $CLI report templates-O2 2>&1 && "
                 "$CLI diff mpi-before mpi-after 2>&1 && $CLI --help && $CLI gprof --help && "
                 "$CLI report %s",
                 folder);
    g_autoptr(JsonObject) report =
        run_json("LC_ALL=C $CLI report --format json --function 計算 %s", folder);

    g_assert_true(g_str_is_ascii(text));
    assert_matches(text, "#{10}  4\\.44 s .* 92\\.5 us  react");
    assert_matches(text, "main -> diffuse");
    assert_matches(text, "<\\.\\.\\.>");
    assert_matches(json_object_get_string_member(row_at(report, "calls", 0), "callee"), "^計算");
}

/* A locale with a decimal comma and one byte per character, from sources of our own. */
static void make_comma_locale(const char *folder)
{
    g_autoptr(GString) map = g_string_new("<code_set_name> ISO-8859-1\n<escape_char> /\nCHARMAP\n");

    for (guint byte = 0; byte < 256; byte++)
        g_string_append_printf(map, "<U%04X> /x%02x\n", byte, byte);
    g_string_append(map, "END CHARMAP\n");
    g_free(gms_test_write(folder, "map", map->str, -1));
    g_free(gms_test_write(folder, "source",
                          "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\n"
                          "END LC_NUMERIC\n",
                          -1));
    /* It complains of the categories that are left out, and writes the locale all the same. */
    g_free(gms_test_run(folder,
                        "localedef -c -f ./map -i ./source ./xx_XX; test -f xx_XX/LC_NUMERIC"));
}

static void test_decimal_comma(void)
{
    const char *prefix = "LOCPATH=$TMP LC_ALL=xx_XX $CLI";

    make_comma_locale(use_new_folder());

    g_autofree char *text = run_text("%s report mpi-before", prefix);
    g_autofree char *csv = run_text("%s report --format csv --cutoff 0.5 mpi-before", prefix);
    g_autofree char *gprof = run_text("%s gprof -b mpi-before", prefix);
    g_autoptr(JsonObject) report = run_json("%s report --format json mpi-before", prefix);

    assert_matches(text, "50,6% .* 4,44 s .* 48\\.000 +92,5 \\xb5s");
    assert_matches(csv, "^react,react,444,4\\.44,4\\.44,48000,");
    assert_matches(gprof, "counts as 0\\.01 seconds");
    assert_lacks(gprof, "\\d,\\d");
    assert_number(report, "seconds", 8.77);
}

void add_report_tests(void)
{
    g_test_add_func("/cli/report/text", test_text);
    g_test_add_func("/cli/report/cutoffs", test_cutoffs);
    g_test_add_func("/cli/report/ranks-and-mean", test_ranks_and_mean);
    g_test_add_func("/cli/report/unknowns", test_unknowns);
    g_test_add_func("/cli/report/sections", test_sections);
    g_test_add_func("/cli/report/number-of-paths", test_number_of_paths);
    g_test_add_func("/cli/report/inlined", test_inlined);
    g_test_add_func("/cli/report/folded-functions", test_folded_functions);
    g_test_add_func("/cli/report/notices", test_notices);
    g_test_add_func("/cli/report/hostile-names", test_hostile_names);
    g_test_add_func("/cli/report/width", test_width);
    g_test_add_func("/cli/report/shortening", test_shortening);
    g_test_add_func("/cli/report/ascii-locale", test_ascii_locale);
    g_test_add_func("/cli/report/decimal-comma", test_decimal_comma);
}
