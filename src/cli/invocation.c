#include "cli/invocation.h"

#include "config.h"

#include <errno.h>
#include <glib/gi18n.h>

#include "base/error.h"
#include "cli/meter.h"
#include "cli/values.h"
#include "load/load.h"
#include "model/own/my-code.h"
#include "model/own/own-code.h"
#include "report/options-file.h"

#define MOST_COLUMNS 10000
/* These are the commands that show time by function. */
#define TAKES_FILTERS (GMS_TAKES_FILTERS | GMS_TAKES_MEAN | GMS_TAKES_CUTOFF)

/* The shared options as they were typed. */
typedef struct {
    char *format, *color, *width, *top, *cutoff;
    GStrv own_paths, library_paths;
    gboolean mean, help, version;
} Given;

static void clear_given(Given *given)
{
    g_free(given->format);
    g_free(given->color);
    g_free(given->width);
    g_free(given->top);
    g_free(given->cutoff);
    g_strfreev(given->own_paths);
    g_strfreev(given->library_paths);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Given, clear_given)

GmsInvocation *gms_invocation_new(GStrv words, const char *parameters, const char *summary)
{
    GmsInvocation *invocation = g_new0(GmsInvocation, 1);

    invocation->words = words;
    invocation->options = gms_options_new();
    invocation->code_rules = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    invocation->messages = gms_terminal_for(stderr, GMS_COLOR_AUTO, 0);
    invocation->document.progress = gms_meter_start();
    invocation->context = g_option_context_new(parameters);
    g_option_context_set_summary(invocation->context, summary);
    /* GLib's own --help would not notice a full disk. */
    g_option_context_set_help_enabled(invocation->context, FALSE);
    return invocation;
}

void gms_invocation_free(GmsInvocation *invocation)
{
    g_clear_pointer(&invocation->output, gms_output_free);
    g_option_context_free(invocation->context);
    gms_options_free(invocation->options);
    gms_filters_clear(&invocation->filters);
    g_strfreev(invocation->words);
    g_ptr_array_unref(invocation->code_rules);
    g_free(invocation->output_path);
    g_free(invocation);
}

static void add_shared_options(GmsInvocation *invocation, GmsTakes takes, Given *given)
{
    const struct {
        GmsTakes needs; /* any of these, or 0 for every command */
        GOptionEntry entry;
    } shared[] = {
        {GMS_TAKES_TOP,
         GMS_TEXT("top", &given->top, N_("Print at most N rows of a list; 0 for all"), N_("N"))},
        {GMS_TAKES_CUTOFF,
         GMS_TEXT("cutoff", &given->cutoff,
                  N_("Print rows with at least MIN percent, until they add up to SUM percent"),
                  N_("MIN[,SUM]"))},
        {GMS_TAKES_MEAN,
         GMS_FLAG("mean", &given->mean, N_("Show the mean of the ranks, not their sum"))},
        {TAKES_FILTERS,
         GMS_TEXT("metric", &invocation->filters.metric,
                  N_("Show cpu, wait or wall time, or a recorded event"), N_("NAME"))},
        {TAKES_FILTERS, GMS_TEXT("threads", &invocation->filters.threads,
                                 N_("Use only the threads with these names or ids"), N_("LIST"))},
        {TAKES_FILTERS,
         GMS_TEXT("time", &invocation->filters.time,
                  N_("Use only these seconds of the run, such as 1.5-3 or 2-"), N_("FROM-TO"))},
        {TAKES_FILTERS, GMS_FLAG("my-code", &invocation->my_code,
                                 N_("Charge the time of libraries to your own code"))},
        {TAKES_FILTERS,
         GMS_TEXTS("own-code", &given->own_paths,
                   N_("Like --my-code, with this folder, file or module as your own"), N_("PATH"))},
        {TAKES_FILTERS,
         GMS_TEXTS("library-code", &given->library_paths,
                   N_("Like --my-code, with this folder, file or module as a library"),
                   N_("PATH"))},
        {GMS_TAKES_PAGE, GMS_TEXT("format", &given->format, N_("Print in this format"),
                                  takes & GMS_TAKES_CSV ? "text|json|csv" : "text|json")},
        {GMS_TAKES_PAGE | GMS_TAKES_TARGET | GMS_TAKES_OUTPUT,
         {"output", 'o', 0, G_OPTION_ARG_FILENAME, &invocation->output_path,
          N_("Write to FILE; - is standard output"), N_("FILE")}},
        {GMS_TAKES_PAGE, GMS_FLAG("full-names", &invocation->document.full_names,
                                  N_("Show names with template arguments and parameters"))},
        {GMS_TAKES_PAGE,
         GMS_TEXT("color", &given->color, N_("When to use colors"), "auto|always|never")},
        {GMS_TAKES_PAGE, GMS_TEXT("width", &given->width, N_("Fit text to N columns"), N_("N"))},
        {0, GMS_FLAG("quiet", &invocation->quiet, N_("Print no notices and no progress"))},
    };
    const GOptionEntry last[] = {
        /* GLib would find -h inside another parser's -qplan_north. */
        {"help", takes & GMS_TAKES_FOREIGN ? '\0' : 'h', 0, G_OPTION_ARG_NONE, &given->help,
         N_("Show this help"), NULL},
        GMS_FLAG("version", &given->version, N_("Show the version")),
        G_OPTION_ENTRY_NULL,
    };

    for (gsize i = 0; i < G_N_ELEMENTS(shared); i++) {
        const GOptionEntry entries[] = {shared[i].entry, G_OPTION_ENTRY_NULL};
        if (shared[i].needs == 0 || shared[i].needs & takes)
            g_option_context_add_main_entries(invocation->context, entries, GETTEXT_PACKAGE);
    }
    gms_options_add_to_context(invocation->options, invocation->context);
    gms_options_file_add_to_context(invocation->context);
    g_option_context_add_main_entries(invocation->context, last, GETTEXT_PACKAGE);
}

static void add_code_rules(GmsInvocation *invocation, char kind, GStrv paths)
{
    for (char **path = paths; path && *path; path++) {
        g_autofree char *absolute = g_canonicalize_filename(*path, NULL);

        /* As it was typed, it may be a module's name or a path from another machine. */
        g_ptr_array_add(invocation->code_rules, g_strdup_printf("%c%s", kind, *path));
        g_ptr_array_add(invocation->code_rules, g_strdup_printf("%c%s", kind, absolute));
        invocation->my_code = TRUE;
    }
}

static gboolean read_given(GmsInvocation *invocation, GmsTakes takes, const Given *given,
                           GError **error)
{
    GmsDocument *document = &invocation->document;
    guint format = GMS_FORMAT_TEXT, color = GMS_COLOR_AUTO;

    if (!gms_value_choice("--format", given->format,
                          takes & GMS_TAKES_CSV ? "text, json, csv" : "text, json", &format,
                          error) ||
        !gms_value_choice("--color", given->color, "auto, always, never", &color, error) ||
        !gms_value_count("--width", given->width, 1, MOST_COLUMNS, &invocation->width, error) ||
        !gms_value_count("--top", given->top, 0, G_MAXINT, &document->cutoff.top, error) ||
        (given->cutoff && !gms_cutoff_parse(&document->cutoff, given->cutoff, error)))
        return FALSE;
    add_code_rules(invocation, GMS_RULE_LIBRARY, given->library_paths);
    add_code_rules(invocation, GMS_RULE_OWN, given->own_paths);
    document->format = format;
    document->has_cutoff = given->top || given->cutoff;
    invocation->combine = given->mean ? GMS_COMBINE_MEAN : GMS_COMBINE_SUM;
    invocation->color = color;
    invocation->messages = gms_terminal_for(stderr, color, invocation->width);
    if (invocation->quiet)
        gms_meter_hide();
    return gms_filters_check(&invocation->filters, error) &&
           gms_options_finish(invocation->options, error);
}

/* GLib leaves "--" in place when a file after it starts with a dash. */
static void drop_separator(GStrv words)
{
    while (*words && !g_str_equal(*words, "--"))
        words++;
    g_free(*words);
    for (; *words; words++)
        words[0] = words[1];
}

static gboolean usage_error(GError **error, const char *message)
{
    g_set_error_literal(error, GMS_ERROR, GMS_ERROR_USAGE, message);
    return FALSE;
}

gboolean gms_invocation_parse(GmsInvocation *invocation, const GOptionEntry *entries,
                              GmsTakes takes, GError **error)
{
    g_auto(Given) given = {0};

    if (entries)
        g_option_context_add_main_entries(invocation->context, entries, GETTEXT_PACKAGE);
    add_shared_options(invocation, takes, &given);
    g_option_context_set_ignore_unknown_options(invocation->context,
                                                (takes & GMS_TAKES_FOREIGN) != 0);
    if (!g_option_context_parse_strv(invocation->context, &invocation->words, error))
        return FALSE;

    if (given.help) {
        gms_invocation_print_help(invocation);
        return FALSE;
    }
    if (given.version) {
        gms_print_version();
        return FALSE;
    }
    if (!read_given(invocation, takes, &given, error))
        return FALSE;
    if (takes & GMS_TAKES_FOREIGN)
        return TRUE;

    drop_separator(invocation->words);
    if (!invocation->words[1])
        return usage_error(error, _("Name the files to read, or their folder."));
    if (invocation->output_path ? !*invocation->output_path : takes & GMS_TAKES_TARGET)
        return usage_error(error, _("Name the file to write with -o FILE."));
    return TRUE;
}

const char *const *gms_invocation_get_files(const GmsInvocation *invocation)
{
    return (const char *const *)invocation->words + 1;
}

GmsProfile *gms_invocation_load(GmsInvocation *invocation, const char *const *files, GError **error)
{
    const GmsProgress *progress = invocation->document.progress;
    g_autoptr(GmsProfile) profile = gms_profile_load(files, invocation->options, progress, error);

    if (!profile || !invocation->my_code)
        return g_steal_pointer(&profile);
    return gms_my_code_new(profile, (const char *const *)invocation->code_rules->pdata, progress);
}

gboolean gms_invocation_make_query(const GmsInvocation *invocation, const GmsProfile *profile,
                                   const char *ranks, GmsQuery *query, GError **error)
{
    if (profile->n_ranks == 0)
        return gms_fail(error, GMS_ERROR_NO_PROFILE, profile->name,
                        _("no gmon file is among the files; the stack command reads core files"));
    query->combine = invocation->combine;
    query->ranks = gms_rank_set_parse(profile, ranks, error);
    return query->ranks && gms_filters_apply(&invocation->filters, profile, query, error);
}

GmsTally *gms_invocation_tally_of(GmsInvocation *invocation, const char *const *files,
                                  GError **error)
{
    g_autoptr(GmsProfile) profile = gms_invocation_load(invocation, files, error);
    g_auto(GmsQuery) query = {0};

    if (!profile ||
        !gms_invocation_make_query(invocation, profile, invocation->options->ranks, &query, error))
        return NULL;
    return gms_tally_new(profile, &query);
}

GmsTally *gms_invocation_tally(GmsInvocation *invocation, GError **error)
{
    return gms_invocation_tally_of(invocation, gms_invocation_get_files(invocation), error);
}

gboolean gms_invocation_begin_output(GmsInvocation *invocation, GError **error)
{
    gms_meter_hide();
    if (invocation->output_path && !g_str_equal(invocation->output_path, "-")) {
        invocation->output = gms_output_open(invocation->output_path, error);
        if (!invocation->output)
            return FALSE;
    }

    FILE *stream = invocation->output ? gms_output_get_stream(invocation->output) : stdout;
    invocation->document.terminal = gms_terminal_for(stream, invocation->color, invocation->width);
    return TRUE;
}

gboolean gms_invocation_end_output(GmsInvocation *invocation, const GPtrArray *notices,
                                   GError **error)
{
    if (invocation->output ? !gms_output_commit(invocation->output, error)
                           : !gms_flush_standard_output(error))
        return FALSE;
    if (invocation->document.format != GMS_FORMAT_JSON)
        gms_invocation_tell(invocation, notices);
    return TRUE;
}

void gms_invocation_tell(GmsInvocation *invocation, const GPtrArray *notices)
{
    gms_meter_hide();
    for (guint i = 0; notices && !invocation->quiet && i < notices->len; i++) {
        const GmsNotice *notice = notices->pdata[i];
        g_autofree char *text = gms_notice_to_text(notice);

        gms_terminal_notice(&invocation->messages, notice->level == GMS_NOTICE_WARNING, text);
    }
}

void gms_invocation_print_help(const GmsInvocation *invocation)
{
    GmsTerminal terminal = gms_terminal_for(stdout, GMS_COLOR_NEVER, 0);
    g_autofree char *help = g_option_context_get_help(invocation->context, TRUE, NULL);

    gms_terminal_write_lines(&terminal, help);
}

void gms_print_version(void)
{
    puts(GMS_CLI_NAME " " GMS_VERSION);
}

gboolean gms_flush_standard_output(GError **error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           gms_fail_errno(error, _("standard output"), errno ? errno : EIO);
}
