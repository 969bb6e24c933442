#include "model/options.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "model/rank-set.h"

GmsOptions *gms_options_new(void)
{
    return g_new0(GmsOptions, 1);
}

GmsOptions *gms_options_copy(const GmsOptions *options)
{
    GmsOptions *copy = g_memdup2(options, sizeof *options);

    copy->source_dirs = g_strdupv(options->source_dirs);
    copy->source_maps = g_strdupv(options->source_maps);
    copy->debug_dirs = g_strdupv(options->debug_dirs);
    copy->module_dirs = g_strdupv(options->module_dirs);
    copy->known_executables = g_strdupv(options->known_executables);
    copy->ranks = g_strdup(options->ranks);
    copy->gcov_tool = g_strdup(options->gcov_tool);
    return copy;
}

void gms_options_free(GmsOptions *options)
{
    g_strfreev(options->source_dirs);
    g_strfreev(options->source_maps);
    g_strfreev(options->debug_dirs);
    g_strfreev(options->module_dirs);
    g_strfreev(options->known_executables);
    g_free(options->ranks);
    g_free(options->gcov_tool);
    g_free(options);
}

void gms_options_add_to_context(GmsOptions *options, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"source-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->source_dirs,
         N_("Look for source files in DIR"), N_("DIR")},
        {"source-map", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->source_maps,
         N_("Look in NEW for the sources that were compiled in OLD"), N_("OLD=NEW")},
        {"debug-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->debug_dirs,
         N_("Look for separate debug files in DIR"), N_("DIR")},
        {"debuginfod", 0, 0, G_OPTION_ARG_NONE, &options->debuginfod,
         N_("Download missing debug files and sources from $DEBUGINFOD_URLS"), NULL},
        {"module-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->module_dirs,
         N_("Look for profiled shared libraries in DIR"), N_("DIR")},
        {"ranks", 0, 0, G_OPTION_ARG_STRING, &options->ranks,
         N_("Use only these ranks, such as 1-4,6"), N_("LIST")},
        {"gcov", 0, 0, G_OPTION_ARG_FILENAME, &options->gcov_tool,
         N_("The gcov that matches the compiler"), N_("PROGRAM")},
        {"rate", 0, 0, G_OPTION_ARG_DOUBLE, &options->rate,
         N_("Samples per second, in place of what the files say"), N_("HZ")},
        {"force", 0, 0, G_OPTION_ARG_NONE, &options->force,
         N_("Accept an executable that does not match its profile"), NULL},
        G_OPTION_ENTRY_NULL,
    };

    /* Tells "--rate 0", which is an error, from no --rate at all. */
    options->rate = options->rate > 0 ? options->rate : -G_MAXDOUBLE;
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
}

static void make_absolute(GStrv folders)
{
    for (char **folder = folders; folder && *folder; folder++) {
        g_autofree char *given = *folder;
        *folder = g_canonicalize_filename(given, NULL);
    }
}

gboolean gms_options_finish(GmsOptions *options, GError **error)
{
    if (options->rate == -G_MAXDOUBLE)
        options->rate = 0;
    else if (!(options->rate >= 1e-6 && options->rate <= 1e12))
        return gms_fail(error, GMS_ERROR_USAGE, "--rate",
                        _("the rate must be a positive number of samples per second"));

    for (char **map = options->source_maps; map && *map; map++) {
        char *equals = strchr(*map, '=');
        if (!equals || equals == *map)
            return gms_fail(error, GMS_ERROR_USAGE, "--source-map",
                            _("“%s” is not of the form OLD=NEW"), *map);
        g_autofree char *old = *map;
        g_autofree char *new = g_canonicalize_filename(equals + 1, NULL);
        *equals = '\0';
        *map = g_strconcat(old, "=", new, NULL);
    }
    make_absolute(options->source_dirs);
    make_absolute(options->debug_dirs);
    make_absolute(options->module_dirs);

    g_autoptr(GmsRankSet) checked = gms_rank_set_parse_among(NULL, 0, NULL, options->ranks, error);
    return checked != NULL;
}
