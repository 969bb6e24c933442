#include "model/range.h"

#include <glib/gi18n.h>
#include <math.h>

/* A range counts as exact if it spans less than this part of its upper end. */
#define EXACT_WIDTH 0.01
/* A range that spans this share of all that was sampled is shown in place of the guess. */
#define WIDE_SHARE 0.1
#define TINY_SHARE 0.001

gboolean gms_range_is_exact(const GmsTally *tally, GmsRange range)
{
    return range.max - range.min <=
           MAX(EXACT_WIDTH * range.max, 0.25 * tally->sample_cost * tally->scale);
}

/* A guess of nanoseconds beside a range of seconds would claim a precision that it lacks. */
static gboolean is_only_range(const GmsTally *tally, double cost, GmsRange range)
{
    return gms_tally_share(tally, range.max - range.min) >= WIDE_SHARE ||
           gms_tally_share(tally, cost) < TINY_SHARE;
}

GmsShortText gms_mark_guess(GmsShortText number, gboolean is_guess)
{
    GmsShortText text;

    g_snprintf(text.text, sizeof text.text, "%s%s", is_guess ? "≈" : "", number.text);
    return text;
}

/* A unit that both ends have is written once. */
static GmsShortText join_ends(GmsShortText low, GmsShortText high)
{
    const char *digits = "0123456789.,<";
    char *unit = low.text + strspn(low.text, digits);
    GmsShortText text;

    if (g_str_equal(unit, high.text + strspn(high.text, digits)))
        *unit = '\0';
    g_snprintf(text.text, sizeof text.text, "%s–%s", low.text, high.text);
    return text;
}

static GmsShortText format_costs(const GmsTally *tally, GmsRange range)
{
    return join_ends(range.min > 0 ? gms_format_cost(tally->unit, range.min) : (GmsShortText){"0"},
                     gms_format_cost(tally->unit, range.max));
}

static GmsShortText format_shares(const GmsTally *tally, GmsRange range)
{
    double low = 100 * gms_tally_share(tally, range.min);
    double high = 100 * gms_tally_share(tally, range.max);
    GmsShortText text;

    /* Rounding outward keeps it true. The small terms absorb the error of the sums. */
    g_snprintf(text.text, sizeof text.text, "%.0f–%.0f%%", floor(low + 1e-6), ceil(high - 1e-6));
    return text;
}

GmsShortText gms_format_total(const GmsTally *tally, double cost, GmsRange range)
{
    GmsShortText number = gms_format_cost(tally->unit, cost);

    if (gms_range_is_exact(tally, range))
        return number;
    return is_only_range(tally, cost, range) ? format_costs(tally, range)
                                             : gms_mark_guess(number, TRUE);
}

GmsShortText gms_format_total_share(const GmsTally *tally, double cost, GmsRange range)
{
    GmsShortText number = gms_format_percent(gms_tally_share(tally, cost));

    if (gms_range_is_exact(tally, range))
        return number;
    return is_only_range(tally, cost, range) ? format_shares(tally, range)
                                             : gms_mark_guess(number, TRUE);
}

GmsShortText gms_format_per_call(const GmsTally *tally, double cost, GmsRange range, double calls)
{
    GmsShortText number = gms_format_duration(cost / calls);

    if (gms_range_is_exact(tally, range))
        return number;
    if (!is_only_range(tally, cost, range))
        return gms_mark_guess(number, TRUE);
    return join_ends(range.min > 0 ? gms_format_duration(range.min / calls) : (GmsShortText){"0"},
                     gms_format_duration(range.max / calls));
}

char *gms_range_describe(const GmsTally *tally, GmsRange range)
{
    if (gms_range_is_exact(tally, range))
        return NULL;
    /* Translators: two times, and then the same as a range of percentages. */
    return g_strdup_printf(_("Call counts prove only that it lies between %s and %s (%s)."),
                           gms_format_cost(tally->unit, range.min).text,
                           gms_format_cost(tally->unit, range.max).text,
                           format_shares(tally, range).text);
}

void gms_total_add_lines(GString *text, const GmsTally *tally, GmsWording which, double cost,
                         GmsRange range)
{
    g_autofree char *doubt = gms_range_describe(tally, range);

    gms_text_add_line(text, gms_wording_of(which, !doubt),
                      gms_format_total(tally, cost, range).text,
                      gms_format_total_share(tally, cost, range).text);
    if (doubt)
        gms_text_add_line(text, "%s", doubt);
}

GmsRange gms_range_ends(double cost, GmsRange range)
{
    return range.max > 0 ? range : (GmsRange){cost, cost};
}

GmsRange gms_tally_self_range(const GmsTally *tally, guint32 function)
{
    return gms_range_ends(tally->functions[function].self_cost,
                          tally->functions[function].self_range);
}

void gms_range_add_location(GmsRange *sum, const GmsTally *tally, guint32 location)
{
    if (!tally->location_ranges)
        return;

    guint32 function = tally->profile->locations[location].function;
    sum->min += tally->location_ranges[location].min;
    sum->max = fmin(sum->max + tally->location_ranges[location].max,
                    gms_tally_self_range(tally, function).max);
}

GmsRange gms_tally_arc_range(const GmsTally *tally, guint32 arc)
{
    const GmsArc *ends = &tally->profile->arcs[arc];
    const GmsFunctionTally *callee = &tally->functions[ends->callee];

    if (!tally->arcs[arc].taken)
        return (GmsRange){0, 0};
    if (callee->has_one_way && callee->dominator == ends->caller)
        return callee->total_range;
    return (GmsRange){0, callee->total_range.max};
}

GmsRange gms_tally_call_range(const GmsTally *tally, guint32 caller, guint32 callee, double cost)
{
    guint32 arc = gms_profile_find_arc(tally->profile, caller, callee);

    if (arc != GMS_NONE && fabs(cost - tally->arcs[arc].cost) <= 1e-12 * cost)
        return gms_tally_arc_range(tally, arc);
    return (GmsRange){0, tally->functions[callee].total_range.max};
}

void gms_range_add(GmsRange *sum, const GmsTally *tally, GmsRange range)
{
    sum->min += range.min;
    sum->max = fmin(sum->max + range.max, tally->cost);
}

void gms_range_add_function(GmsRange *range, const GmsTally *tally, guint32 function,
                            double least_self_cost)
{
    GmsRange own = tally->functions[function].total_range;

    if (gms_profile_measures_totals(tally->profile))
        return;
    range->min = fmax(fmax(range->min, own.min), least_self_cost);
    range->max = fmin(range->max + own.max, tally->cost);
}
