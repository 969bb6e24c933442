#include "app/ranks/choice-label.h"

#include <glib/gi18n.h>

#include "app/choice.h"
#include "model/ranks/spread.h"

#define MOST_ITEMS 3

typedef struct {
    gboolean all, mean;
    guint32 count;
    const char *list; /* "1-4, 6" */
} Shown;

static char *label_alone(const GmsScope *scope, Shown shown)
{
    if (shown.all)
        return g_strdup(shown.mean ? _("Mean of all ranks") : _("All ranks"));
    if (shown.mean)
        /* Translators: %s is a list of numbers, such as "1-4, 6". */
        return g_strdup_printf(_("Mean of ranks %s"), shown.list);
    return gms_ranks_title(scope->profile, scope->query.ranks, MOST_ITEMS);
}

static char *label_against_run(Shown shown)
{
    if (shown.all)
        return g_strdup(shown.mean ? _("Mean of all ranks vs. baseline")
                                   : _("All ranks vs. baseline"));
    if (shown.mean)
        /* Translators: %s is a list of numbers, such as "1-4, 6". */
        return g_strdup_printf(_("Mean of ranks %s vs. baseline"), shown.list);
    /* Translators: %s is a number or a list of them, such as "1-4, 6". */
    return g_strdup_printf(ngettext("Rank %s vs. baseline", "Ranks %s vs. baseline", shown.count),
                           shown.list);
}

static char *label_against_others(Shown shown)
{
    if (shown.mean)
        /* Translators: %s is a list of numbers, such as "1-4, 6". */
        return g_strdup_printf(_("Mean of ranks %s vs. the others"), shown.list);
    return g_strdup_printf(
        /* Translators: %s is a number or a list of them, such as "1-4, 6". */
        ngettext("Rank %s vs. the others", "Ranks %s vs. the others", shown.count), shown.list);
}

static char *label_against_ranks(const GmsScope *scope, Shown shown)
{
    g_autofree char *others =
        gms_rank_set_to_text(scope->profile, scope->baseline_ranks, MOST_ITEMS);

    if (shown.mean)
        /* Translators: each %s is a rank's number or a list of them, such as "1-4, 6". */
        return g_strdup_printf(_("Mean of ranks %s vs. %s"), shown.list, others);
    /* Translators: each %s is a rank's number or a list of them, such as "1-4, 6". */
    return g_strdup_printf(ngettext("Rank %s vs. %s", "Ranks %s vs. %s", shown.count), shown.list,
                           others);
}

char *gms_choice_label(const GmsAnalysis *analysis)
{
    const GmsScope *scope = analysis->scope;
    gboolean compares_spans = !gms_span_is_empty(scope->baseline_span);

    if (scope->profile->n_ranks < 2 && compares_spans)
        /* Translators: one span of time in a run is compared with another. */
        return g_strdup(_("Span vs. baseline"));
    if (scope->profile->n_ranks < 2)
        /* Translators: "Compare" is a verb, on a button. */
        return g_strdup(scope->baseline ? _("This run vs. baseline") : _("Compare"));

    g_autofree char *list = gms_rank_set_to_text(scope->profile, scope->query.ranks, MOST_ITEMS);
    Shown shown = {
        .all = scope->query.ranks->count == scope->profile->n_ranks,
        .mean = analysis->tally->query.combine == GMS_COMBINE_MEAN && scope->query.ranks->count > 1,
        .count = scope->query.ranks->count,
        .list = list,
    };
    if (!scope->baseline)
        return label_alone(scope, shown);
    if (scope->baseline != scope->profile || compares_spans)
        return label_against_run(shown);
    if (gms_scope_compares_with_others(scope))
        return label_against_others(shown);
    return label_against_ranks(scope, shown);
}
