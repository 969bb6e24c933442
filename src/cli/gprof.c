#include "report/gprof.h"

#include <getopt.h>
#include <glib/gi18n.h>

#include "base/error.h"
#include "cli/commands.h"
#include "model/gmon/sum.h"
#include "model/trust.h"
#include "report/gprof/symspec.h"

enum { OPTION_DEMANGLE = 256, OPTION_NO_DEMANGLE };

/* The leading colon tells a missing value from an unknown option. */
static const char short_options[] = ":abe:E:f:F:hk:lp::P::q::Q::svzA::I:L";

static const struct option long_options[] = {
    {"annotated-source", optional_argument, NULL, 'A'},
    {"brief", no_argument, NULL, 'b'},
    {"demangle", optional_argument, NULL, OPTION_DEMANGLE},
    {"directory-path", required_argument, NULL, 'I'},
    {"display-unused-functions", no_argument, NULL, 'z'},
    {"flat-profile", optional_argument, NULL, 'p'},
    {"graph", optional_argument, NULL, 'q'},
    {"line", no_argument, NULL, 'l'},
    {"no-demangle", no_argument, NULL, OPTION_NO_DEMANGLE},
    {"no-flat-profile", optional_argument, NULL, 'P'},
    {"no-graph", optional_argument, NULL, 'Q'},
    {"no-static", no_argument, NULL, 'a'},
    {"print-path", no_argument, NULL, 'L'},
    {"sum", no_argument, NULL, 's'},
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
        "  -l, --line                        Print lines rather than functions\n"
        "  -z, --display-unused-functions    List functions without samples or calls too\n"
        "  -a, --no-static                   Charge static functions to the one before\n"
        "  -s, --sum                         Write the sum of the profiles to gmon.sum\n"
        "  -e SPEC                           Leave SPEC out of the call graph\n"
        "  -E SPEC                           The same, and do not count its time\n"
        "  -f SPEC                           Keep only SPEC and its callees in the graph\n"
        "  -F SPEC                           The same, and count only their time\n"
        "  -k FROM/TO                        Leave out the calls from one SPEC to another\n"
        "  -I, --directory-path=DIRS         Look for sources in DIR:DIR…\n"
        "  -L, --print-path                  Print whole paths of source files\n"
        "      --demangle, --no-demangle     Print C++ names, or their symbols\n"
        "  -h, -v                            Show this help, or the version\n"
        "\n"
        "SPEC is FUNCTION, FILE, LINE, FILE:FUNCTION or FILE:LINE, and follows -p, -P, -q,\n"
        "-Q and -A without a space. The files are a.out and gmon.out unless others are named.");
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
    g_auto(GStrv) ends = g_strsplit(text, "/", 2);

    if (!ends[0] || !ends[1])
        return gms_fail(error, GMS_ERROR_USAGE, "-k", _("“%s” is not of the form FROM/TO"), text);
    add_spec(settings->cut_from, ends[0]);
    add_spec(settings->cut_to, ends[1]);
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
        add_spec(option == 'q' ? specs[GMS_GPROF_GRAPH].only : specs[GMS_GPROF_GRAPH].except,
                 value);
        settings->graph = option == 'q' || value;
        request->no_graph = !settings->graph;
        break;
    case 'A':
        add_spec(specs[GMS_GPROF_SOURCE].only, value);
        settings->source = TRUE;
        break;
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
    case OPTION_NO_DEMANGLE:
        settings->mangled = option == OPTION_NO_DEMANGLE;
        return !value || g_str_equal(value, "auto") || g_str_equal(value, "gnu-v3") ||
               gms_fail(error, GMS_ERROR_USAGE, "--demangle", _("“%s” is not one of: %s"), value,
                        "auto, gnu-v3");
    default:
        settings->no_static |= option == 'a';
        settings->brief |= option == 'b';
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
    if (!settings->flat && !settings->graph && !settings->source && !request->sum) {
        settings->flat = !request->no_flat;
        settings->graph = !request->no_graph;
    }
    return TRUE;
}

static GmsTally *load(GmsInvocation *invocation, const char *const *files, GError **error)
{
    const char *usual[] = {files[0] ? files[0] : "a.out", "gmon.out", NULL};

    if (!files[0] || (!files[1] && gms_kind_is_program(files[0])))
        files = usual;
    return gms_invocation_tally_of(invocation, files, error);
}

gboolean gms_run_gprof(GmsInvocation *invocation, GError **error)
{
    g_autoptr(GmsGprofSettings) settings = gms_gprof_settings_new();
    Request request = {.settings = settings, .options = invocation->options};

    g_option_context_set_description(invocation->context, describe_options());
    if (!gms_invocation_parse(invocation, NULL, GMS_TAKES_FOREIGN, error) ||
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
    if (!gms_invocation_begin_output(invocation, error))
        return FALSE;
    gms_gprof_write(tally, settings, invocation->document.terminal.stream);
    gms_notices_extend(notices, settings->notices);
    return gms_invocation_end_output(invocation, notices, error);
}
