#include "graph/prune/lookup.h"

#include <string.h>

/* GPatternSpec minds case, and can take exponential time. */
static gboolean glob_matches(const char *pattern, const char *text)
{
    const char *after_star = NULL, *resume = NULL;

    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resume = text;
        } else if (*pattern == '?') {
            pattern++;
            text = g_utf8_next_char(text);
        } else if (g_ascii_tolower(*pattern) == g_ascii_tolower(*text)) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = resume = g_utf8_next_char(resume);
        } else {
            return FALSE;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

gboolean gms_name_matches(const char *short_name, const char *name, const char *pattern)
{
    if (!strpbrk(pattern, "*?"))
        return strcasestr(short_name, pattern) != NULL;
    return glob_matches(pattern, short_name) || glob_matches(pattern, name);
}

gboolean gms_function_matches(const GmsProfile *profile, guint32 function, const char *pattern)
{
    return gms_name_matches(gms_profile_function_short_name(profile, function),
                            gms_profile_function_name(profile, function), pattern);
}

gboolean gms_function_has_name(const GmsProfile *profile, guint32 function, const char *name)
{
    if (g_str_equal(name, gms_profile_function_short_name(profile, function)) ||
        g_str_equal(name, gms_profile_function_name(profile, function)))
        return TRUE;

    g_auto(GStrv) symbols = gms_profile_function_symbols(profile, function);
    return g_strv_contains((const char *const *)symbols, name);
}

guint32 gms_function_find(const GmsTally *tally, const char *name)
{
    for (guint32 i = 0; i < tally->n_active; i++)
        if (gms_function_has_name(tally->profile, tally->active[i], name))
            return tally->active[i];
    for (guint32 i = 0; i < tally->n_active; i++)
        if (gms_function_matches(tally->profile, tally->active[i], name))
            return tally->active[i];
    return GMS_NONE;
}
