#include "cli/sides.h"

#include <glib/gi18n.h>

#include "model/trust.h"

gboolean gms_side_load(GmsSide *side, GmsInvocation *invocation, const char *const *files,
                       const char *ranks, GError **error)
{
    side->profile = gms_invocation_load(invocation, files, error);
    side->ranks = side->profile ? gms_invocation_choose_ranks(side->profile, ranks, error) : NULL;
    return side->ranks != NULL;
}

void gms_side_clear(GmsSide *side)
{
    g_clear_pointer(&side->profile, gms_profile_unref);
    g_free(side->ranks);
}

GmsDiff *gms_sides_compare(const GmsSide *before, const GmsSide *after, GmsCombine wanted)
{
    GmsCombine combine = gms_diff_fair_combine(before->ranks->count, after->ranks->count, wanted);
    g_autoptr(GmsTally) before_tally =
        gms_tally_new(before->profile, &(GmsQuery){.ranks = before->ranks, .combine = combine});
    g_autoptr(GmsTally) after_tally =
        gms_tally_new(after->profile, &(GmsQuery){.ranks = after->ranks, .combine = combine});

    return gms_diff_new(before_tally, after_tally);
}

GPtrArray *gms_sides_check(const GmsDiff *diff)
{
    GPtrArray *notices = gms_trust_check(diff->after);
    g_autoptr(GPtrArray) earlier = gms_trust_check(diff->before);

    for (guint i = 0; i < earlier->len; i++) {
        const GmsNotice *notice = earlier->pdata[i];
        const GmsNotice *later = gms_notices_find(notices, notice->id);

        if (!later || !g_str_equal(later->cause, notice->cause))
            /* Translators: %s is a warning about the earlier of two runs. */
            gms_notices_add(notices, notice->id, notice->level, notice->cure, _("Before: %s"),
                            notice->cause);
    }
    return notices;
}
