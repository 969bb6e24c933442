#include "cli/sides.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "model/trust.h"

gboolean gms_side_load(GmsSide *side, GmsInvocation *invocation, const char *const *files,
                       const char *ranks, GError **error)
{
    side->profile = gms_invocation_load(invocation, files, error);
    return side->profile &&
           gms_invocation_make_query(invocation, side->profile, ranks, &side->query, error);
}

void gms_side_clear(GmsSide *side)
{
    g_clear_pointer(&side->profile, gms_profile_unref);
    gms_query_clear(&side->query);
}

static const char *describe_metric(const GmsMetric *metric)
{
    return metric->unit == GMS_UNIT_SAMPLES ? _("samples of unknown length") : metric->name;
}

static GmsTally *tally_side(const GmsSide *side, GmsCombine combine)
{
    GmsQuery query = side->query;

    query.combine = combine;
    return gms_tally_new(side->profile, &query);
}

GmsDiff *gms_sides_compare(const GmsSide *before, const GmsSide *after, GError **error)
{
    const GmsMetric *old = &before->profile->metrics[before->query.metric];
    const GmsMetric *new = &after->profile->metrics[after->query.metric];

    if (old->unit != new->unit || !g_str_equal(old->name, new->name)) {
        gms_fail(error, GMS_ERROR_MISMATCH, after->profile->ranks[0].input->name,
                 _("this run measures %s, and the earlier one %s"), describe_metric(new),
                 describe_metric(old));
        return NULL;
    }

    GmsCombine combine = gms_diff_fair_combine(before->query.ranks->count,
                                               after->query.ranks->count, after->query.combine);
    g_autoptr(GmsTally) before_tally = tally_side(before, combine);
    g_autoptr(GmsTally) after_tally = tally_side(after, combine);
    return gms_diff_new(before_tally, after_tally);
}

GPtrArray *gms_sides_check(const GmsDiff *diff)
{
    GPtrArray *notices = gms_trust_check(diff->after);

    gms_diff_add_notices(diff, notices);
    return notices;
}

GmsDiff *gms_sides_compare_with(GmsInvocation *invocation, const char *baseline,
                                const GmsTally *tally, GError **error)
{
    g_auto(GmsSide) before = {0};

    if (!gms_side_load(&before, invocation, (const char *[]){baseline, NULL},
                       invocation->options->ranks, error))
        return NULL;
    return gms_sides_compare(&before, &(GmsSide){tally->profile, tally->query}, error);
}
