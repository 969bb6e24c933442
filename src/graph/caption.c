#include "graph/caption.h"

#include <glib/gi18n.h>

#include "base/text.h"

#define MOST_RANK_ITEMS 6

char *gms_caption_of_rank_count(guint32 count, GmsCombine combine)
{
    return g_strdup_printf(combine == GMS_COMBINE_MEAN
                               ? ngettext("mean of %s rank", "mean of %s ranks", count)
                               : ngettext("sum of %s rank", "sum of %s ranks", count),
                           gms_format_count(count).text);
}

/* NULL for a lone process. */
static char *describe_ranks(const GmsTally *tally)
{
    guint32 count = tally->query.ranks->count;

    if (tally->profile->n_ranks <= 1)
        return NULL;
    if (count == tally->profile->n_ranks)
        return gms_caption_of_rank_count(count, tally->query.combine);

    g_autofree char *list =
        gms_rank_set_to_text(tally->profile, tally->query.ranks, MOST_RANK_ITEMS);
    if (count == 1)
        /* Translators: %s is the number of an MPI process. */
        return g_strdup_printf(_("rank %s"), list);
    if (tally->query.combine == GMS_COMBINE_MEAN)
        /* Translators: %s lists two or more ranks, as in "1-4, 6". */
        return g_strdup_printf(_("mean of ranks %s"), list);
    /* Translators: %s lists two or more ranks, as in "1-4, 6". */
    return g_strdup_printf(_("sum of ranks %s"), list);
}

char *gms_caption_of_tally(const GmsTally *tally)
{
    /* Translators: %s is a time, such as "8.77 s". */
    g_autofree char *time = g_strdup_printf(_("%s sampled inside this executable"),
                                            gms_format_cost(tally->unit, tally->cost).text);
    g_autofree char *samples = g_strdup_printf(ngettext("%s sample", "%s samples", tally->samples),
                                               gms_format_count(tally->samples).text);
    g_autofree char *ranks = describe_ranks(tally);

    return g_strjoin(GMS_FACT_SEPARATOR, time, samples, ranks, NULL);
}

char *gms_caption_of_origin(const GmsProfile *profile)
{
    if (profile->n_ranks == 0)
        return g_strdup(profile->name);

    g_autofree char *path = g_canonicalize_filename(profile->ranks[0].input->name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    return gms_text_file_name(folder);
}

static char *name_side(const GmsProfile *profile, const GmsProfile *other)
{
    g_autofree char *origin = gms_caption_of_origin(profile);
    g_autofree char *other_origin = gms_caption_of_origin(other);

    if (!g_str_equal(origin, other_origin))
        return g_strjoin(GMS_FACT_SEPARATOR, origin, profile->name, NULL);
    if (profile != other && profile->n_ranks == 1)
        return g_strjoin(GMS_FACT_SEPARATOR, profile->ranks[0].file, profile->name, NULL);
    return g_strdup(profile->name);
}

char *gms_caption_of_side(const GmsTally *tally, const GmsTally *other)
{
    g_autofree char *name = name_side(tally->profile, other->profile);
    g_autofree char *facts = gms_caption_of_tally(tally);

    return g_strjoin(GMS_FACT_SEPARATOR, name, facts, NULL);
}
