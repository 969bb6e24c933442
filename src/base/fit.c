#include "base/fit.h"

#include <string.h>

/* No box is wide enough for more, so longer text need not be measured. */
#define LONGEST_BYTES 200

static gboolean fits(const char *text, double width, GmsMeasureFunc measure, gpointer data)
{
    return strlen(text) <= LONGEST_BYTES && measure(text, data) <= width;
}

static char *cut_end(const char *name, glong kept)
{
    g_autofree char *part = g_utf8_substring(name, 0, kept);

    return g_strconcat(part, "…", NULL);
}

char *gms_fit_name(const char *name, double width, GmsMeasureFunc measure, gpointer data)
{
    if (fits(name, width, measure, data))
        return g_strdup(name);

    for (const char *scope; (scope = strstr(name, "::")) && scope[2];) {
        name = scope + 2;
        g_autofree char *rest = strlen(name) < LONGEST_BYTES ? g_strconcat("…", scope, NULL) : NULL;
        if (rest && fits(rest, width, measure, data))
            return g_steal_pointer(&rest);
    }
    if (fits(name, width, measure, data))
        return g_strdup(name);

    glong kept = 0, too_many = MIN(g_utf8_strlen(name, -1), LONGEST_BYTES);
    while (kept + 1 < too_many) {
        glong middle = (kept + too_many) / 2;
        g_autofree char *text = cut_end(name, middle);
        if (fits(text, width, measure, data))
            kept = middle;
        else
            too_many = middle;
    }
    return cut_end(name, kept);
}
