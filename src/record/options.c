#include "record/options.h"

#include "config.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "base/error.h"

#define DEFAULT_RATE 500
#define MAX_RATE 10000
#define MAX_REPEAT 1000
#define MAX_SECONDS 1e9

/* The options as they were typed. */
typedef struct {
    char *rate, *duration, *repeat, *method, *pid;
    gboolean version;
} Given;

static void clear_given(Given *given)
{
    g_free(given->rate);
    g_free(given->duration);
    g_free(given->repeat);
    g_free(given->method);
    g_free(given->pid);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Given, clear_given)

static gboolean read_count(const char *option, const char *text, guint most, guint *count,
                           GError **error)
{
    guint64 number;

    if (!text)
        return TRUE;
    if (!g_ascii_string_to_unsigned(text, 10, 1, most, &number, NULL))
        return gms_fail(error, GMS_ERROR_USAGE, option,
                        _("“%s” is not a whole number from 1 to %u"), text, most);
    *count = (guint)number;
    return TRUE;
}

static gboolean read_duration(const char *text, gint64 *duration, GError **error)
{
    char *end;

    if (!text)
        return TRUE;

    double seconds = g_strtod(text, &end);
    if (*end || !(seconds > 0 && seconds < MAX_SECONDS))
        return gms_fail(error, GMS_ERROR_USAGE, "--duration",
                        _("“%s” is not a number of seconds above 0"), text);
    *duration = MAX((gint64)(seconds * 1e9), 1);
    return TRUE;
}

static gboolean read_method(const char *text, GmsMethod *method, GError **error)
{
    static const char *const names[] = {"auto", "timer", "perf"};

    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_str_equal(text ? text : "auto", names[i])) {
            *method = i;
            return TRUE;
        }
    }
    return gms_fail(error, GMS_ERROR_USAGE, "--method", _("“%s” is not auto, timer or perf"), text);
}

static gboolean check_together(const GmsRecordOptions *options, GError **error)
{
    if (!options->command == !options->pid) {
        g_set_error_literal(error, GMS_ERROR, GMS_ERROR_USAGE,
                            _("Name either a command after “--”, or a process with --pid."));
        return FALSE;
    }
    if (options->folder && !*options->folder)
        return gms_fail(error, GMS_ERROR_USAGE, "--output", _("the name of a folder is missing"));
    if (options->pid && options->repeat)
        return gms_fail(error, GMS_ERROR_USAGE, "--repeat", _("only a command can be repeated"));
    if (options->method == GMS_METHOD_TIMER && (options->pid || options->events))
        return gms_fail(error, GMS_ERROR_USAGE, options->pid ? "--pid" : "--event",
                        _("this needs perf_event, so it cannot go with --method timer"));
    return TRUE;
}

gboolean gms_record_options_parse(GmsRecordOptions *options, char **argv, GError **error)
{
    g_auto(Given) given = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->folder,
         N_("Write into this folder, which must hold no recording yet"), N_("FOLDER")},
        {"rate", 0, 0, G_OPTION_ARG_FILENAME, &given.rate,
         N_("Take up to HZ samples in a second of CPU time; 500 by default"), N_("HZ")},
        {"duration", 0, 0, G_OPTION_ARG_FILENAME, &given.duration,
         N_("Stop recording after this time, and let the program run on"), N_("SECONDS")},
        {"repeat", 0, 0, G_OPTION_ARG_FILENAME, &given.repeat,
         N_("Run the command N times, into run1, run2 and so on"), N_("N")},
        {"event", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->events,
         N_("Also sample an event, such as page-faults or cache-misses:u"), N_("NAME")},
        {"method", 0, 0, G_OPTION_ARG_FILENAME, &given.method, N_("How to sample CPU time"),
         "auto|timer|perf"},
        {"pid", 0, 0, G_OPTION_ARG_FILENAME, &given.pid, N_("Record a process that is running"),
         N_("PID")},
        {"quiet", 0, 0, G_OPTION_ARG_NONE, &options->quiet, N_("Print nothing but errors"), NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &given.version, N_("Show the version"), NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(_("(--pid PID | -- COMMAND…)"));
    g_auto(GStrv) words = g_strdupv(argv);
    guint pid = 0;

    *options = (GmsRecordOptions){.rate = DEFAULT_RATE};
    g_option_context_set_summary(context, _("Record where a program spends its time"));
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    /* The command's own options are not ours, even without "--". */
    g_option_context_set_strict_posix(context, TRUE);
    if (!g_option_context_parse_strv(context, &words, error))
        return FALSE;
    if (given.version) {
        puts("gmonscope-record " GMS_VERSION);
        return FALSE;
    }

    char **command = words + 1 + (g_strcmp0(words[1], "--") == 0);
    options->command = *command ? g_strdupv(command) : NULL;
    if (!read_count("--rate", given.rate, MAX_RATE, &options->rate, error) ||
        !read_count("--repeat", given.repeat, MAX_REPEAT, &options->repeat, error) ||
        !read_count("--pid", given.pid, G_MAXINT, &pid, error) ||
        !read_duration(given.duration, &options->duration, error) ||
        !read_method(given.method, &options->method, error))
        return FALSE;
    options->pid = (pid_t)pid;
    return check_together(options, error);
}

void gms_record_options_clear(GmsRecordOptions *options)
{
    g_free(options->folder);
    g_strfreev(options->events);
    g_strfreev(options->command);
}
