#include "cli/run.h"
#include "model/options.h"

static GStrv find_all(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 1);
        g_strv_builder_add(found, word);
    }

    GStrv words = g_strv_builder_end(found);
    g_assert_nonnull(words[0]);
    return words;
}

static void assert_names(const char *text, GStrv words)
{
    for (; *words; words++) {
        g_autofree char *pattern = g_strdup_printf("(?<![\\w-])%s(?![\\w-])", *words);
        assert_matches(text, pattern);
    }
}

static char *read_manual(const char *name)
{
    return run_text("sed 's/\\\\-/-/g; s/\\\\f[BIR]//g' ../../data/man/%s.1", name);
}

/* What bash offers for the last of these words. */
static char *complete(const char *words)
{
    return run_text("bash -c '. ../../data/completion/gmonscope-cli; COMP_WORDS=(%s); "
                    "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                    "$(complete -p ${COMP_WORDS[0]} | grep -o \"_gmonscope[a-z_]*\"); "
                    "printf \"%%s\\n\" \"${COMPREPLY[@]}\"'",
                    words);
}

static void test_every_command_and_option(void)
{
    g_autofree char *help = run_text("$CLI --help");
    g_autofree char *manual = read_manual("gmonscope-cli");
    g_autofree char *page = run_text("cat ../../docs/command-line.md");
    g_autofree char *offered = complete("gmonscope-cli \"\"");
    g_auto(GStrv) commands = find_all(help, "^  ([a-z]+)  ");

    g_assert_cmpuint(g_strv_length(commands), >=, 12);
    assert_names(manual, commands);
    assert_names(page, commands);
    assert_names(offered, commands);
    for (char **command = commands; *command; command++) {
        g_autofree char *own_help = run_text("$CLI %s --help", *command);
        g_autofree char *words = g_strdup_printf("gmonscope-cli %s -", *command);
        g_autofree char *completions = complete(words);
        g_auto(GStrv) options = find_all(own_help, "(?:^ +|, )(--?[a-zA-Z][a-z-]*)");
        g_auto(GStrv) completed = find_all(completions, "^(.+)$");

        assert_names(manual, options);
        assert_names(completions, options);
        assert_names(own_help, completed);
    }
}

static void test_window_options(void)
{
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);

    gms_options_add_to_context(options, context);

    g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
    g_autofree char *manual = read_manual("gmonscope");
    g_autofree char *completions = complete("gmonscope -");
    g_auto(GStrv) names = find_all(help, "(--[a-z-]+)");

    assert_names(manual, names);
    assert_names(completions, names);
}

static void test_completes_values(void)
{
    g_autofree char *formats = complete("gmonscope-cli graph --format p");
    g_autofree char *joined = complete("gmonscope-cli report --format = j");

    g_assert_cmpstr(formats, ==, "pdf\npng\n");
    g_assert_cmpstr(joined, ==, "json\n");
}

static void check_fields(const char *page, const char *command)
{
    g_autofree char *json = run_text("$CLI %s --format json", command);
    g_auto(GStrv) fields = find_all(json, "\"(\\w+)\": ");

    assert_names(page, fields);
}

static void test_fields_are_documented(void)
{
    g_autofree char *page = run_text("cat ../../docs/command-line.md");

    check_fields(page, "report --top 1 --inlined templates-O2");
    check_fields(page, "ranks --top 1 mpi-traced ../cli/job/perf.5");
    check_fields(page, "diff --top 1 mpi-before mpi-after");
    check_fields(page, "stack x86_64-nopie/routes ../cli/job/core.0");
    check_fields(page, "advise --top 1 mpi-before");
    check_fields(page, "annotate --top 1 --context 0,0 --assembly mpi-before");
}

static void test_notices_are_documented(void)
{
    g_autofree char *page = run_text("cat ../../docs/accuracy.md");
    g_autofree char *code = run_text("grep -rh -A2 --include='*.c' gms_notices_add ../../src");
    g_auto(GStrv) ids = find_all(code, "gms_notices_add\\([^,]+,\\s*\"([a-z-]+)\"");

    g_assert_cmpuint(g_strv_length(ids), >=, 40);
    assert_names(page, ids);
}

void add_manual_tests(void)
{
    g_test_add_func("/cli/manuals/commands-and-options", test_every_command_and_option);
    g_test_add_func("/cli/manuals/window-options", test_window_options);
    g_test_add_func("/cli/manuals/completes-values", test_completes_values);
    g_test_add_func("/cli/manuals/fields", test_fields_are_documented);
    g_test_add_func("/cli/manuals/notices", test_notices_are_documented);
}
