#include "report/filters.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "model/threads/groups.h"

GmsFilters gms_filters_copy(const GmsFilters *filters)
{
    return (GmsFilters){g_strdup(filters->metric), g_strdup(filters->threads),
                        g_strdup(filters->time)};
}

void gms_filters_clear(GmsFilters *filters)
{
    g_clear_pointer(&filters->metric, g_free);
    g_clear_pointer(&filters->threads, g_free);
    g_clear_pointer(&filters->time, g_free);
}

static gboolean read_span(const char *text, GmsQuery *query, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    gboolean well_formed = g_regex_match_simple("^(\\d+\\.?\\d*|\\.\\d+)?-(\\d+\\.?\\d*|\\.\\d+)?$",
                                                text, G_REGEX_RAW, 0);

    if (!well_formed || g_str_equal(text, "-"))
        return gms_fail(error, GMS_ERROR_USAGE, "--time",
                        _("“%s” is not a span of seconds such as 1.5-3, 2- or -10"), text);
    query->from = g_ascii_strtod(ends[0], NULL);
    query->to = g_ascii_strtod(ends[1], NULL);
    return !*ends[1] || query->to > query->from ||
           gms_fail(error, GMS_ERROR_USAGE, "--time", _("the span must end after it starts"));
}

gboolean gms_filters_check(const GmsFilters *filters, GError **error)
{
    if (filters->threads && !*filters->threads)
        return gms_fail(error, GMS_ERROR_USAGE, "--threads", _("name at least one thread"));
    return !filters->time || read_span(filters->time, &(GmsQuery){0}, error);
}

static gboolean choose_span(const char *text, const GmsProfile *profile, GmsQuery *query,
                            GError **error)
{
    if (!gms_profile_has(profile, GMS_HAS_TIMES))
        return gms_fail(error, GMS_ERROR_INVALID, "--time",
                        _("this profile does not tell when its samples were taken"));
    return read_span(text, query, error) &&
           (query->from <= profile->duration ||
            gms_fail(error, GMS_ERROR_INVALID, "--time", _("the profile ends after %s"),
                     gms_format_seconds(profile->duration).text));
}

static gboolean choose_metric(const char *name, const GmsProfile *profile, GmsQuery *query,
                              GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    query->metric = gms_profile_find_metric(profile, name);
    if (query->metric != GMS_NONE)
        return TRUE;
    for (guint32 m = 0; m < profile->n_metrics; m++)
        g_string_append_printf(names, "%s%s", m > 0 ? ", " : "", profile->metrics[m].name);
    return gms_fail(error, GMS_ERROR_INVALID, "--metric",
                    _("this profile does not have “%s”, only %s"), name, names->str);
}

static gboolean choose_threads(const char *text, const GmsProfile *profile, GmsQuery *query,
                               GError **error)
{
    g_autofree char *unknown = NULL;

    if (!gms_profile_has(profile, GMS_HAS_THREADS))
        return gms_fail(error, GMS_ERROR_INVALID, "--threads",
                        _("this profile does not tell its threads apart"));
    query->threads = gms_thread_set_parse(profile, text, &unknown);
    return query->threads ||
           gms_fail(error, GMS_ERROR_INVALID, "--threads",
                    _("no thread is “%s”; “report --section threads” lists them"), unknown);
}

gboolean gms_filters_apply(const GmsFilters *filters, const GmsProfile *profile, GmsQuery *query,
                           GError **error)
{
    return (!filters->metric || choose_metric(filters->metric, profile, query, error)) &&
           (!filters->threads || choose_threads(filters->threads, profile, query, error)) &&
           (!filters->time || choose_span(filters->time, profile, query, error));
}
