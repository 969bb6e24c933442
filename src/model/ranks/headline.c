/* The one thing to say about a spread. Each case is a whole sentence, for the translators' sake. */
#include "model/ranks/spread-private.h"

#include <glib/gi18n.h>

#include "base/text.h"
#include "model/gmon/library-time.h"
#include "model/labels.h"

typedef enum { NEARLY_ALL, MOST, THROUGHOUT, SCATTERED } Cause;

static Cause find_cause(const GmsSpreadRank *rank, double usual_cost)
{
    double part = rank->blame_cost / (rank->cost - usual_cost);

    if (rank->throughout)
        return THROUGHOUT;
    return part >= 0.85 ? NEARLY_ALL : part >= 0.5 ? MOST : SCATTERED;
}

static char *tell_against_median(guint32 number, double times, Cause cause, const char *name)
{
    switch (cause) {
    case NEARLY_ALL:
        return g_strdup_printf(_("Rank %u took %.1f times the median, nearly all of it in %s."),
                               number, times, name);
    case MOST:
        return g_strdup_printf(_("Rank %u took %.1f times the median, most of the excess in %s."),
                               number, times, name);
    case THROUGHOUT:
        return g_strdup_printf(_("Rank %u took %.1f times the median, and was slower throughout."),
                               number, times);
    default:
        return g_strdup_printf(
            _("Rank %u took %.1f times the median, the largest part of the excess in %s."), number,
            times, name);
    }
}

static char *tell_against_other(guint32 number, double times, guint32 other, Cause cause,
                                const char *name)
{
    if (cause == THROUGHOUT)
        return g_strdup_printf(
            _("Rank %u took %.1f times as long as rank %u, and was slower throughout."), number,
            times, other);
    return g_strdup_printf(_("Rank %u took %.1f times as long as rank %u, above all in %s."),
                           number, times, other, name);
}

static char *tell_slow(const GmsSpread *spread, const GmsSpreadRank *rank)
{
    const GmsRank *ranks = spread->profile->ranks;
    const char *name = gms_profile_function_label(spread->profile, rank->blame);
    guint32 number = ranks[rank->index].number;
    double usual = spread->n_ranks == 2 ? spread->whole.min : spread->median_cost;

    if (usual <= 0)
        return g_strdup_printf(_("Rank %u took %s, above all in %s, while others took no time."),
                               number, gms_format_cost(spread->unit, rank->cost).text, name);
    if (!rank->outlier)
        return g_strdup_printf(
            _("The ranks are uneven: rank %u took %.1f times the mean, above all in %s."), number,
            rank->cost / spread->whole.mean, name);
    if (spread->n_ranks == 2)
        return tell_against_other(number, rank->cost / usual,
                                  ranks[spread->ranks[rank == spread->ranks].index].number,
                                  find_cause(rank, usual), name);
    return tell_against_median(number, rank->cost / usual, find_cause(rank, usual), name);
}

/* A rank that computes in a shared library has few samples, however slow it is. */
static void add_doubt(GmsSpread *spread)
{
    g_auto(GmsLibraryTime) library = gms_library_time_find(spread->profile, spread->query.ranks);

    if (library.odd_rank != GMS_NONE) {
        guint32 odd = library.odd_rank;

        if (odd == spread->whole.slowest && spread->headline_index == odd)
            return;
        g_free(spread->headline);
        spread->headline = g_strdup_printf(
            _("Rank %u may be the slowest: it calls %s far more than the others, and time there is "
              "not sampled. Its samples show %s, against a median of %s."),
            spread->profile->ranks[odd].number, library.names,
            gms_format_cost(spread->unit, spread->amounts[odd].cost).text,
            gms_format_cost(spread->unit, spread->median_cost).text);
        spread->headline_index = odd;
        spread->headline_function = library.function;
    } else if (library.names && spread->headline) {
        g_autofree char *claim = spread->headline;

        /* Translators: a whole sentence about a rank, and the names of functions. */
        spread->headline =
            g_strdup_printf(_("%s Time in %s is not sampled."), claim, library.names);
    }
}

void gms_spread_write_headline(GmsSpread *spread)
{
    guint32 slowest = gms_spread_find_rank(spread, spread->whole.slowest);
    const GmsSpreadRank *rank = slowest != GMS_NONE ? &spread->ranks[slowest] : NULL;
    gboolean stands_out =
        rank && rank->blame != GMS_NONE && (rank->outlier || spread->n_outliers == 0);

    if (stands_out) {
        spread->headline = tell_slow(spread, rank);
    } else if (spread->n_outliers > 0) {
        rank = &spread->ranks[spread->outliers[spread->n_outliers - 1]];
        spread->headline = g_strdup_printf(_("Rank %u took only %s, against a median of %s."),
                                           spread->profile->ranks[rank->index].number,
                                           gms_format_cost(spread->unit, rank->cost).text,
                                           gms_format_cost(spread->unit, spread->median_cost).text);
    } else {
        rank = NULL;
    }
    spread->headline_index = rank ? rank->index : GMS_NONE;
    spread->headline_function = rank ? rank->blame : GMS_NONE;
    add_doubt(spread);
}
