#include "app/window/title.h"

#include <glib/gi18n.h>

#include "base/text.h"
#include "graph/caption.h"

char *gms_title_describe(const GmsAnalysis *analysis)
{
    const GmsTally *tally = analysis->tally;
    const GmsProfile *profile = tally->profile;
    guint32 all = profile->n_ranks, shown = analysis->scope->query.ranks->count;
    GmsShortText cost = gms_format_cost(tally->unit, tally->cost);

    if (profile->n_ranks == 0)
        return g_strdup(_("Stacks from core files"));
    if (all <= 1)
        /* Translators: before “sampled” stands a time, such as “8.77 s”. */
        return g_strdup_printf(_("%s sampled"), cost.text);
    if (shown == 1)
        return g_strdup_printf(
            _("Rank %u, %s sampled"),
            profile->ranks[gms_rank_set_first(analysis->scope->query.ranks)].number, cost.text);
    if (tally->query.combine == GMS_COMBINE_MEAN)
        return g_strdup_printf(
            ngettext("Mean of %s rank, %s sampled", "Mean of %s ranks, %s sampled", shown),
            gms_format_count(shown).text, cost.text);
    if (shown < all)
        return g_strdup_printf(
            /* Translators: “3 of 8 ranks, 2.50 s sampled”. The plural follows the second number. */
            ngettext("%s of %s rank, %s sampled", "%s of %s ranks, %s sampled", all),
            gms_format_count(shown).text, gms_format_count(all).text, cost.text);
    return g_strdup_printf(ngettext("%s rank, %s sampled", "%s ranks, %s sampled", all),
                           gms_format_count(all).text, cost.text);
}

static char *name_run(const GmsProfile *profile)
{
    const GmsInputs *inputs = profile->inputs;

    if (inputs->unpacked->len == 0 || g_strv_length(inputs->paths) > 1)
        return g_strdup(profile->name);

    g_autofree char *archive = gms_text_file_name(inputs->paths[0]);
    return g_strdup_printf("%s (%s)", profile->name, archive);
}

char *gms_title_name(const GmsScope *scope)
{
    g_autofree char *before = NULL, *after = NULL;

    if (!scope->baseline || scope->baseline == scope->profile)
        return name_run(scope->profile);
    if (!g_str_equal(scope->baseline->name, scope->profile->name))
        return g_strdup_printf("%s → %s", scope->baseline->name, scope->profile->name);
    before = gms_caption_of_origin(scope->baseline);
    after = gms_caption_of_origin(scope->profile);
    if (g_str_equal(before, after))
        return g_strdup(scope->profile->name);
    return g_strdup_printf("%s (%s → %s)", scope->profile->name, before, after);
}
