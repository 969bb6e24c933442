#include <glib-unix.h>
#include <glib/gi18n.h>

#include "app/window/application.h"
#include "base/error.h"
#include "base/locale.h"
#include "config.h"
#include "report/options-file.h"

#define EXIT_USAGE 2

typedef struct {
    GStrv paths;
    GmsFilters filters;
    gboolean my_code, version;
} Arguments;

static gboolean parse(char **argv, Arguments *arguments, GmsOptions *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &arguments->filters.metric,
         N_("Show cpu, wait or wall time, or a recorded event"), N_("NAME")},
        {"threads", 0, 0, G_OPTION_ARG_FILENAME, &arguments->filters.threads,
         N_("Use only the threads with these names or ids"), N_("LIST")},
        {"time", 0, 0, G_OPTION_ARG_FILENAME, &arguments->filters.time,
         N_("Use only these seconds of the run, such as 1.5-3 or 2-"), N_("FROM-TO")},
        {"my-code", 0, 0, G_OPTION_ARG_NONE, &arguments->my_code,
         N_("Charge the time of libraries to your own code"), NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &arguments->version, N_("Show the version"), NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->paths, NULL,
         N_("[FILE…]")},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_auto(GStrv) words = gms_options_file_expand((const char *const *)argv, error);

    g_option_context_set_summary(
        context,
        _("Shows where a program spent its time.\n\n"
          "Give a recording, a perf.data, folded stacks, or an executable and its gmon files,\n"
          "in any order, or a folder or archive of them.\n"
          "Without the executable, it is looked for nearby. Files of two builds are compared,\n"
          "the first as “before”."));
    g_option_context_set_description(context, _("Without a display, use gmonscope-cli."));
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    gms_options_add_to_context(options, context);
    gms_options_file_add_to_context(context);
    return words && g_option_context_parse_strv(context, &words, error) &&
           gms_options_finish(options, error) && gms_filters_check(&arguments->filters, error);
}

/* Leaving by way of the windows removes what was unpacked from archives. A second signal kills. */
static gboolean on_signal(gpointer application)
{
    g_action_group_activate_action(application, "quit", NULL);
    return G_SOURCE_REMOVE;
}

static int run(const Arguments *arguments, const GmsOptions *options)
{
    g_autoptr(GmsApplication) application = NULL;

    if (!gtk_init_check()) {
        g_printerr("gmonscope: %s\n",
                   _("There is no display to open a window on. gmonscope-cli needs none."));
        return EXIT_FAILURE;
    }
    application = gms_application_new((const char *const *)arguments->paths, options);
    gms_application_preset(application, &arguments->filters, arguments->my_code);
    g_unix_signal_add(SIGINT, on_signal, application);
    g_unix_signal_add(SIGTERM, on_signal, application);
    return g_application_run(G_APPLICATION(application), 0, NULL);
}

int main(int argc, char **argv)
{
    g_autoptr(GmsOptions) options = gms_options_new();
    g_autoptr(GError) error = NULL;
    Arguments arguments = {0};
    int status = EXIT_SUCCESS;

    gms_locale_init();
    g_set_prgname("gmonscope");
    g_set_application_name(_("Gmonscope"));

    if (!parse(argv, &arguments, options, &error)) {
        g_printerr("gmonscope: %s\n", error->message);
        status = error->domain == GMS_ERROR && error->code != GMS_ERROR_USAGE ? EXIT_FAILURE
                                                                              : EXIT_USAGE;
    } else if (arguments.version) {
        g_print("gmonscope %s\n", GMS_VERSION);
    } else {
        status = run(&arguments, options);
    }
    g_strfreev(arguments.paths);
    gms_filters_clear(&arguments.filters);
    return status;
}
