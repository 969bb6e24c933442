#include "app/window/title.h"

#include <glib/gi18n.h>

#include "base/text.h"

char *gms_title_describe(const GmsAnalysis *analysis)
{
    const GmsTally *tally = analysis->tally;
    const GmsProfile *profile = tally->profile;
    guint32 all = profile->n_ranks, shown = analysis->scope->shown->count;
    GmsShortText seconds = gms_format_seconds(tally->seconds);

    if (profile->n_runs == 0)
        return g_strdup(_("Stacks from core files"));
    if (all <= 1)
        return g_strdup_printf(_("%s sampled"), seconds.text);
    if (shown == 1)
        return g_strdup_printf(_("Rank %u, %s sampled"),
                               profile->runs[gms_rank_set_first(analysis->scope->shown)].rank,
                               seconds.text);
    if (tally->combine == GMS_COMBINE_MEAN)
        return g_strdup_printf(
            ngettext("Mean of %s rank, %s sampled", "Mean of %s ranks, %s sampled", shown),
            gms_format_count(shown).text, seconds.text);
    if (shown < all)
        return g_strdup_printf(
            ngettext("%s of %s rank, %s sampled", "%s of %s ranks, %s sampled", all),
            gms_format_count(shown).text, gms_format_count(all).text, seconds.text);
    return g_strdup_printf(ngettext("%s rank, %s sampled", "%s ranks, %s sampled", all),
                           gms_format_count(all).text, seconds.text);
}

/* The folder or archive that the run came from. */
static char *name_origin(const GmsProfile *profile)
{
    g_autofree char *path = NULL;

    if (profile->n_runs == 0)
        return g_strdup(profile->name);
    path = g_canonicalize_filename(profile->runs[0].input->name, NULL);
    *strrchr(path, G_DIR_SEPARATOR) = '\0';
    return gms_text_file_name(path);
}

char *gms_title_name(const GmsScope *scope)
{
    g_autofree char *before = NULL, *after = NULL;

    if (!scope->baseline || scope->baseline == scope->profile)
        return g_strdup(scope->profile->name);
    if (!g_str_equal(scope->baseline->name, scope->profile->name))
        return g_strdup_printf("%s → %s", scope->baseline->name, scope->profile->name);
    before = name_origin(scope->baseline);
    after = name_origin(scope->profile);
    if (g_str_equal(before, after))
        return g_strdup(scope->profile->name);
    return g_strdup_printf("%s (%s → %s)", scope->profile->name, before, after);
}
