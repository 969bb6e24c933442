#include "report/gprof/symspec.h"

#include <string.h>

#include "graph/prune/lookup.h"

/* The first colon that is not half of C++'s "::". */
static const char *find_separator(const char *text)
{
    for (const char *at = text; (at = strchr(at, ':')); at += 2)
        if (at[1] != ':')
            return at;
    return NULL;
}

GmsSymspec *gms_symspec_new(const char *text)
{
    GmsSymspec *spec = g_new0(GmsSymspec, 1);
    const char *separator = find_separator(text);
    const char *rest = separator ? separator + 1 : text;
    guint64 line = 0;

    spec->text = g_strdup(text);
    spec->either = !separator && strchr(text, '.');
    if (spec->either)
        spec->file = g_strdup(text);
    else if (separator && separator != text)
        spec->file = g_strndup(text, separator - text);

    if (g_ascii_string_to_unsigned(rest, 10, 1, G_MAXUINT32, &line, NULL))
        spec->line = line;
    else if (*rest)
        spec->function = g_strdup(rest);
    return spec;
}

GmsSymspec *gms_symspec_new_arc(const char *text)
{
    GmsSymspec *spec = gms_symspec_new(text);
    g_auto(GStrv) ends = g_strsplit(text, "/", 2);

    if (ends[0] && ends[1]) {
        spec->from = gms_symspec_new(ends[0]);
        spec->to = gms_symspec_new(ends[1]);
    }
    return spec;
}

/* NOLINTNEXTLINE(misc-no-recursion): the ends of an arc have no ends of their own. */
void gms_symspec_free(GmsSymspec *spec)
{
    g_clear_pointer(&spec->from, gms_symspec_free);
    g_clear_pointer(&spec->to, gms_symspec_free);
    g_free(spec->text);
    g_free(spec->file);
    g_free(spec->function);
    g_free(spec);
}

static gboolean is_in_file(const char *path, const char *file)
{
    if (!path || !g_str_has_suffix(path, file))
        return FALSE;

    gsize start = strlen(path) - strlen(file);
    return start == 0 || path[start - 1] == '/' || path[start - 1] == '\\';
}

gboolean gms_symspec_matches(const GmsSymspec *spec, const GmsProfile *profile, guint32 function,
                             GmsPlace place)
{
    if (spec->either)
        return is_in_file(place.file, spec->file) ||
               gms_function_has_name(profile, function, spec->function);
    return (!spec->file || is_in_file(place.file, spec->file)) &&
           (!spec->line || place.line == spec->line) &&
           (!spec->function || gms_function_has_name(profile, function, spec->function));
}
