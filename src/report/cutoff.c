#include "report/cutoff.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "base/error.h"

/* So that a share of exactly 1% passes a cutoff of 1. */
#define ROUNDING 1e-9

gboolean gms_percent_parse(const char *text, double *fraction)
{
    g_autofree char *number = g_strstrip(g_strdup(text));
    gsize length = strspn(number, "0123456789.");
    char *end = NULL;

    *fraction = g_ascii_strtod(number, &end) / 100;
    return length > 0 && end == number + length && isfinite(*fraction) &&
           (*end == '\0' || g_str_equal(end, "%"));
}

gboolean gms_cutoff_parse(GmsCutoff *cutoff, const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", 2);
    double least = 0, cumulative = 1;

    if (!parts[0] || !gms_percent_parse(parts[0], &least) ||
        (parts[1] && !gms_percent_parse(parts[1], &cumulative)) || least > 1 || cumulative > 1 ||
        cumulative == 0)
        return gms_fail(error, GMS_ERROR_USAGE, "--cutoff",
                        _("“%s” is not one or two percentages, such as 0.5 or 1,80"), text);
    cutoff->least = least;
    cutoff->cumulative = parts[1] ? cumulative : 0;
    return TRUE;
}

gboolean gms_cutter_take_total(GmsCutter *cutter, double share, double self_share)
{
    const GmsCutoff *cutoff = &cutter->cutoff;

    if ((cutoff->top > 0 && cutter->taken >= cutoff->top) || share < cutoff->least - ROUNDING ||
        (cutoff->cumulative > 0 && cutter->taken > 0 &&
         cutter->sum >= cutoff->cumulative - ROUNDING))
        return FALSE;
    cutter->taken++;
    cutter->sum += self_share;
    return TRUE;
}

gboolean gms_cutter_take(GmsCutter *cutter, double share)
{
    return gms_cutter_take_total(cutter, share, share);
}
