#include "cli/values.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "graph/prune/filter.h"
#include "graph/prune/lookup.h"
#include "report/gprof/symspec.h"

gboolean gms_value_count(const char *option, const char *text, guint least, guint most,
                         guint *count, GError **error)
{
    guint64 value = *count;

    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &value, NULL))
        return gms_fail(error, GMS_ERROR_USAGE, option,
                        _("“%s” is not a whole number from %u to %u"), text, least, most);
    *count = value;
    return TRUE;
}

gboolean gms_value_percent(const char *option, const char *text, double *fraction, GError **error)
{
    return !text || gms_percent_parse(text, fraction) ||
           gms_fail(error, GMS_ERROR_USAGE, option, _("“%s” is not a percentage, such as 5 or 0.5"),
                    text);
}

gboolean gms_value_choice(const char *option, const char *text, const char *choices, guint *choice,
                          GError **error)
{
    if (!text)
        return TRUE;

    g_auto(GStrv) names = g_strsplit(choices, ", ", -1);
    for (guint i = 0; names[i]; i++) {
        if (g_ascii_strcasecmp(text, names[i]) == 0) {
            *choice = i;
            return TRUE;
        }
    }
    return gms_fail(error, GMS_ERROR_USAGE, option, _("“%s” is not one of: %s"), text, choices);
}

gboolean gms_value_sections(const char *text, const char *choices, GmsFormat format,
                            guint *sections, GError **error)
{
    if (!text)
        return TRUE;

    g_auto(GStrv) names = g_strsplit(*text ? text : ",", ",", -1);
    if (format == GMS_FORMAT_CSV && g_strv_length(names) > 1 && *text)
        return gms_fail(error, GMS_ERROR_USAGE, "--section", _("CSV holds only one section"));
    *sections = 0;
    for (char **name = names; *name; name++) {
        guint choice = 0;
        if (!gms_value_choice("--section", g_strstrip(*name), choices, &choice, error))
            return FALSE;
        *sections |= 1u << choice;
    }
    return TRUE;
}

/* FILE:NAME tells static functions of one name apart. */
static guint32 find_in_file(const GmsTally *tally, const char *text)
{
    g_autoptr(GmsSymspec) spec = gms_symspec_new(text);

    if (spec->either || !spec->file || !spec->function)
        return GMS_NONE;
    gms_profile_prepare_places(tally->profile, tally->active, tally->n_active, NULL);
    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 function = tally->active[i];

        if (gms_symspec_matches(spec, tally->profile, function,
                                gms_profile_function_place(tally->profile, function)))
            return function;
    }
    return GMS_NONE;
}

gboolean gms_value_function(const char *option, const char *text, const GmsTally *tally,
                            guint32 *function, GError **error)
{
    if (!text)
        return TRUE;
    *function = *text ? gms_function_find(tally, text) : GMS_NONE;
    if (*function == GMS_NONE)
        *function = find_in_file(tally, text);
    return *function != GMS_NONE ||
           gms_fail(error, GMS_ERROR_INVALID, option,
                    /* Translators: the executable, and what was typed. */
                    _("no function with samples or calls in %s matches “%s”"), tally->profile->name,
                    text);
}

gboolean gms_value_functions(const char *option, GStrv texts, const GmsTally *tally,
                             GArray *functions, GError **error)
{
    for (; texts && *texts; texts++) {
        guint32 function = GMS_NONE;
        if (!gms_value_function(option, *texts, tally, &function, error))
            return FALSE;
        gms_function_set_put(functions, function, TRUE);
    }
    return TRUE;
}

gboolean gms_value_picture_format(const char *text, const char *path, gboolean takes_dot,
                                  GmsGraphFormat *format, GError **error)
{
    if (gms_graph_format_from_name(text ? text : path, format) &&
        (takes_dot || *format != GMS_GRAPH_DOT))
        return TRUE;
    if (text)
        return gms_fail(error, GMS_ERROR_USAGE, "--format", _("“%s” is not one of: %s"), text,
                        takes_dot ? "svg, pdf, png, dot" : "svg, pdf, png");
    *format = GMS_GRAPH_SVG;
    return !strchr(gms_path_tail(path), '.') ||
           gms_fail(error, GMS_ERROR_USAGE, path, "%s",
                    takes_dot ? _("end the name in .svg, .pdf, .png or .dot, or use --format")
                              : _("end the name in .svg, .pdf or .png, or use --format"));
}
