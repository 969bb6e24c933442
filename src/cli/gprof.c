#include "report/gprof.h"

#include <getopt.h>
#include <glib/gi18n.h>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/values.h"
#include "model/gmon/sum.h"
#include "model/trust.h"
#include "report/gprof/symspec.h"
#include "report/options-file.h"

#define MOST_COLUMNS 10000

enum { OPTION_DEMANGLE = 256, OPTION_NO_DEMANGLE, OPTION_INLINE_FILE_NAMES };

/* The leading colon tells a missing value from an unknown option. */
static const char short_options[] = ":aA::bcC::De:E:f:F:hiI:J::k:lLm:n:N:p::P::q::Q::st:Tvw:xyzZ::";

static const struct option long_options[] = {
    {"all-lines", no_argument, NULL, 'x'},
    {"annotated-source", optional_argument, NULL, 'A'},
    {"brief", no_argument, NULL, 'b'},
    {"demangle", optional_argument, NULL, OPTION_DEMANGLE},
    {"directory-path", required_argument, NULL, 'I'},
    {"display-unused-functions", no_argument, NULL, 'z'},
    {"exec-counts", optional_argument, NULL, 'C'},
    {"file-info", no_argument, NULL, 'i'},
    {"flat-profile", optional_argument, NULL, 'p'},
    {"graph", optional_argument, NULL, 'q'},
    {"ignore-non-functions", no_argument, NULL, 'D'},
    {"inline-file-names", no_argument, NULL, OPTION_INLINE_FILE_NAMES},
    {"line", no_argument, NULL, 'l'},
    {"min-count", required_argument, NULL, 'm'},
    {"no-annotated-source", optional_argument, NULL, 'J'},
    {"no-demangle", no_argument, NULL, OPTION_NO_DEMANGLE},
    {"no-exec-counts", optional_argument, NULL, 'Z'},
    {"no-flat-profile", optional_argument, NULL, 'P'},
    {"no-graph", optional_argument, NULL, 'Q'},
    {"no-static", no_argument, NULL, 'a'},
    {"no-time", required_argument, NULL, 'N'},
    {"print-path", no_argument, NULL, 'L'},
    {"separate-files", no_argument, NULL, 'y'},
    {"static-call-graph", no_argument, NULL, 'c'},
    {"sum", no_argument, NULL, 's'},
    {"table-length", required_argument, NULL, 't'},
    {"traditional", no_argument, NULL, 'T'},
    {"width", required_argument, NULL, 'w'},
    {NULL, 0, NULL, 0},
};

static const char *describe_options(void)
{
    return _(
        "Options of gprof:\n"
        "  -b, --brief                       Leave out the explanations\n"
        "  -p, --flat-profile[=SPEC]         Print the flat profile, or only SPEC of it\n"
        "  -P, --no-flat-profile[=SPEC]      Leave it out, or only SPEC of it\n"
        "  -q, --graph[=SPEC]                Print the call graph, or SPEC and its callees\n"
        "  -Q, --no-graph[=SPEC]             Leave it out, or only SPEC of it\n"
        "  -A, --annotated-source[=SPEC]     Print the source with counts of calls\n"
        "  -J, --no-annotated-source[=SPEC]  Leave it out, or only SPEC of it\n"
        "  -C, --exec-counts[=SPEC]          Print how often each function was called\n"
        "  -Z, --no-exec-counts[=SPEC]       Leave that out, or only SPEC of it\n"
        "  -i, --file-info                   Print how many records each file has\n"
        "  -T, --traditional                 Print in the layout of BSD's gprof\n"
        "  -c, --static-call-graph           Add the calls that were never made\n"
        "  -l, --line                        Print lines rather than functions\n"
        "  -z, --display-unused-functions    List functions without samples or calls too\n"
        "  -a, --no-static                   Charge static functions to the one before\n"
        "  -s, --sum                         Write the sum of the profiles to gmon.sum\n"
        "  -e SPEC                           Leave SPEC out of the call graph\n"
        "  -E SPEC                           The same, and do not count its time\n"
        "  -f SPEC                           Keep only SPEC and its callees in the graph\n"
        "  -F SPEC                           The same, and count only their time\n"
        "  -n, --time=SPEC                   Count only the time of SPEC in the graph\n"
        "  -N, --no-time=SPEC                Do not count the time of SPEC in the graph\n"
        "  -k FROM/TO                        Leave out the calls from one SPEC to another\n"
        "  -x, --all-lines                   With -l and -A, put a count on every line\n"
        "  -m, --min-count=N                 Mark lines that ran fewer times as never run\n"
        "  -t, --table-length=N              List the top N lines of each source\n"
        "  -y, --separate-files              Write each annotated source to NAME-ann\n"
        "  -w, --width=N                     Fit the index to N columns\n"
        "  -I, --directory-path=DIRS         Look for sources in DIR:DIR…, then GPROF_PATH\n"
        "  -L, --print-path                  Print whole paths of source files\n"
        "      --inline-file-names           Print its file and line after each name\n"
        "      --demangle[=STYLE]            Print names: of all languages, or of one\n"
        "      --no-demangle                 Print symbols\n"
        "  -D, --ignore-non-functions        Let no label split a function (always so)\n"
        "  @FILE                             Read more options from FILE\n"
        "  -h, -v                            Show this help, or the version\n"
        "\n"
        "SPEC is FUNCTION, FILE, LINE, FILE:FUNCTION or FILE:LINE, and where it is optional\n"
        "follows the letter without a space. -q and -Q also take FROM/TO, to keep or leave out\n"
        "those calls. The files are a.out and gmon.out unless others are named.");
}

typedef struct {
    GmsGprofSettings *settings;
    GmsOptions *options;
    gboolean no_flat, no_graph, sum, help, version;
} Request;

static void add_spec(GPtrArray *specs, const char *text)
{
    if (text)
        g_ptr_array_add(specs, gms_symspec_new(text));
}

static gboolean add_cut(GmsGprofSettings *settings, const char *text, GError **error)
{
    if (!strchr(text, '/'))
        return gms_fail(error, GMS_ERROR_USAGE, "-k", _("“%s” is not of the form FROM/TO"), text);
    g_ptr_array_add(settings->cuts, gms_symspec_new_arc(text));
    return TRUE;
}

static void add_source_folders(GmsOptions *options, const char *list)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_auto(GStrv) folders = g_strsplit(list, ":", -1);

    if (options->source_dirs)
        g_strv_builder_addv(all, (const char **)options->source_dirs);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *absolute = g_canonicalize_filename(*folder, NULL);
        g_strv_builder_add(all, absolute);
    }
    g_strfreev(options->source_dirs);
    options->source_dirs = g_strv_builder_end(all);
}

static gboolean take_option(Request *request, int option, const char *value, GError **error)
{
    GmsGprofSettings *settings = request->settings;
    GmsGprofSpecs *specs = settings->specs;

    switch (option) {
    case 'p':
    case 'P':
        add_spec(option == 'p' ? specs[GMS_GPROF_FLAT].only : specs[GMS_GPROF_FLAT].except, value);
        settings->flat = option == 'p' || value;
        request->no_flat = !settings->flat;
        break;
    case 'q':
    case 'Q':
        if (value)
            g_ptr_array_add(option == 'q' ? specs[GMS_GPROF_GRAPH].only
                                          : specs[GMS_GPROF_GRAPH].except,
                            gms_symspec_new_arc(value));
        settings->graph = option == 'q' || value;
        request->no_graph = !settings->graph;
        break;
    case 'A':
    case 'J':
        add_spec(option == 'A' ? specs[GMS_GPROF_SOURCE].only : specs[GMS_GPROF_SOURCE].except,
                 value);
        settings->source = option == 'A' || value;
        break;
    case 'C':
    case 'Z':
        add_spec(option == 'C' ? specs[GMS_GPROF_COUNTS].only : specs[GMS_GPROF_COUNTS].except,
                 value);
        settings->counts = option == 'C' || value;
        break;
    case 'n':
    case 'N':
        add_spec(option == 'n' ? specs[GMS_GPROF_TIME].only : specs[GMS_GPROF_TIME].except, value);
        break;
    case 'm':
        return gms_value_count("-m", value, 0, G_MAXUINT, &settings->min_count, error);
    case 't':
        return gms_value_count("-t", value, 0, G_MAXINT, &settings->table_length, error);
    case 'w':
        return gms_value_count("-w", value, 0, MOST_COLUMNS, &settings->width, error);
    case 'e':
    case 'E':
        add_spec(specs[GMS_GPROF_GRAPH].except, value);
        add_spec(specs[GMS_GPROF_TIME].except, option == 'E' ? value : NULL);
        break;
    case 'f':
    case 'F':
        add_spec(specs[GMS_GPROF_GRAPH].only, value);
        add_spec(specs[GMS_GPROF_TIME].only, option == 'F' ? value : NULL);
        break;
    case 'k':
        return add_cut(settings, value, error);
    case 'I':
        add_source_folders(request->options, value);
        break;
    case OPTION_DEMANGLE:
        settings->demangle = GMS_DEMANGLE_AUTO;
        return gms_value_choice("--demangle", value, GMS_GPROF_STYLES, &settings->demangle, error);
    case OPTION_NO_DEMANGLE:
        settings->demangle = GMS_DEMANGLE_NONE;
        break;
    default:
        settings->no_static |= option == 'a';
        settings->brief |= option == 'b';
        settings->static_calls |= option == 'c';
        settings->file_info |= option == 'i';
        settings->traditional |= option == 'T';
        settings->all_lines |= option == 'x';
        settings->separate_files |= option == 'y';
        settings->places_in_names |= option == OPTION_INLINE_FILE_NAMES;
        settings->by_line |= option == 'l';
        settings->full_paths |= option == 'L';
        settings->unused |= option == 'z';
        request->sum |= option == 's';
        request->help |= option == 'h';
        request->version |= option == 'v';
    }
    return TRUE;
}

static gboolean refuse_option(int option, const char *word, GError **error)
{
    const char letter[] = {'-', optopt, '\0'};
    /* Inside a bundle such as -cb, word is still the one before. */
    gboolean is_long = optopt == 0 || optopt > G_MAXUINT8;

    return gms_fail(error, GMS_ERROR_USAGE, is_long ? word : letter,
                    option == ':'
                        ? _("this option needs a value")
                        : _("this option is not among those of gprof that are supported"));
}

/* Leaves the files at optind. */
static gboolean parse(Request *request, GStrv words, GError **error)
{
    GmsGprofSettings *settings = request->settings;
    int count = g_strv_length(words);

    settings->flat = settings->graph = FALSE;
    for (int option;
         (option = getopt_long(count, words, short_options, long_options, NULL)) >= 0;) {
        if (option == '?' || option == ':')
            return refuse_option(option, words[optind - 1], error);
        if (!take_option(request, option, optarg, error))
            return FALSE;
    }
    if (g_getenv("GPROF_PATH"))
        add_source_folders(request->options, g_getenv("GPROF_PATH"));
    if (!settings->flat && !settings->graph && !settings->source && !settings->counts &&
        !settings->file_info && !request->sum) {
        settings->flat = !request->no_flat;
        settings->graph = !request->no_graph;
    }
    return TRUE;
}

/* Reads each @FILE, and spells --time as -n, since it means something else to other commands. */
static gboolean prepare_words(GmsInvocation *invocation, GError **error)
{
    g_auto(GStrv) words = gms_options_file_expand_at((const char *const *)invocation->words, error);
    g_autoptr(GStrvBuilder) spelt = g_strv_builder_new();

    if (!words)
        return FALSE;
    for (char **word = words; *word; word++) {
        if (g_str_has_prefix(*word, "--time="))
            g_strv_builder_add_many(spelt, "-n", strchr(*word, '=') + 1, NULL);
        else
            g_strv_builder_add(spelt, g_str_equal(*word, "--time") ? "-n" : *word);
    }
    g_strfreev(invocation->words);
    invocation->words = g_strv_builder_end(spelt);
    return TRUE;
}

static GmsTally *load(GmsInvocation *invocation, const char *const *files, GError **error)
{
    const char *usual[] = {files[0] ? files[0] : "a.out", "gmon.out", NULL};

    if (!files[0] || (!files[1] && gms_kind_is_program(files[0])))
        files = usual;
    invocation->options->pool_runs = TRUE;

    g_autoptr(GmsTally) tally = gms_invocation_tally_of(invocation, files, error);
    if (tally && tally->profile->samples) {
        gms_fail(error, GMS_ERROR_UNSUPPORTED, tally->profile->ranks[0].input->name,
                 _("the gprof command reads only gmon files; use report for this one"));
        return NULL;
    }
    return g_steal_pointer(&tally);
}

gboolean gms_run_gprof(GmsInvocation *invocation, GError **error)
{
    g_autoptr(GmsGprofSettings) settings = gms_gprof_settings_new();
    Request request = {.settings = settings, .options = invocation->options};

    g_option_context_set_description(invocation->context, describe_options());
    if (!prepare_words(invocation, error) ||
        !gms_invocation_parse(invocation, NULL, GMS_TAKES_FOREIGN, error) ||
        !parse(&request, invocation->words, error))
        return FALSE;
    if (request.help)
        gms_invocation_print_help(invocation);
    else if (request.version)
        gms_print_version();
    if (request.help || request.version)
        return TRUE;

    g_autoptr(GmsTally) tally =
        load(invocation, (const char *const *)invocation->words + optind, error);
    if (!tally ||
        (request.sum && !gms_sum_save(tally->profile, tally->query.ranks, "gmon.sum", error)))
        return FALSE;

    g_autoptr(GPtrArray) notices = gms_trust_check(tally);
    if (!gms_invocation_begin_output(invocation, error) ||
        !gms_gprof_write(tally, settings, invocation->document.terminal.stream, error))
        return FALSE;
    gms_notices_extend(notices, settings->notices);
    return gms_invocation_end_output(invocation, notices, error);
}
