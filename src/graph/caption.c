#include "graph/caption.h"

#include <glib/gi18n.h>

#include "base/text.h"
#include "model/repeats.h"
#include "model/wording.h"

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

/* NULL where the cost is the number of samples itself. */
static char *describe_cost(const GmsTally *tally)
{
    const char *metric = tally->profile->metrics[tally->query.metric].name;
    GmsShortText cost = gms_format_cost(tally->unit, tally->cost);

    if (!gms_profile_measures_totals(tally->profile))
        /* Translators: %s is a time, such as "8.77 s". */
        return g_strdup_printf(_("%s sampled inside this executable"), cost.text);
    if (tally->unit == GMS_UNIT_SAMPLES)
        return NULL;
    if (g_str_equal(metric, "cpu"))
        return g_strdup_printf(_("%s of CPU time"), cost.text);
    if (g_str_equal(metric, "wait"))
        return g_strdup_printf(_("%s of waiting"), cost.text);
    if (g_str_equal(metric, "wall"))
        return g_strdup_printf(_("%s of CPU time and waiting"), cost.text);
    return g_strjoin(" ", cost.text, metric, NULL);
}

/* NULL for all of them. */
static char *describe_threads(const GmsTally *tally)
{
    const GmsThreadSet *threads = tally->query.threads;

    if (!threads || threads->count == threads->size)
        return NULL;
    if (threads->count == 1)
        /* Translators: %s is the name of a thread. */
        return g_strdup_printf(_("thread %s"),
                               tally->profile->threads[gms_rank_set_first(threads)].name);
    return g_strdup_printf(ngettext("%s of %s thread", "%s of %s threads", threads->size),
                           gms_format_count(threads->count).text,
                           gms_format_count(threads->size).text);
}

/* NULL for the whole run. */
static char *describe_span(const GmsTally *tally)
{
    const GmsQuery *query = &tally->query;

    if (query->from == 0 && query->to == 0)
        return NULL;
    /* Translators: two times since the start of a run. */
    return g_strdup_printf(
        _("from %s to %s"), gms_format_seconds(query->from).text,
        gms_format_seconds(query->to > 0 ? query->to : tally->profile->duration).text);
}

char *gms_caption_of_tally(const GmsTally *tally)
{
    char *facts[] = {
        describe_cost(tally),
        g_strdup_printf(ngettext("%s sample", "%s samples", tally->samples),
                        gms_format_count(tally->samples).text),
        describe_ranks(tally),
        describe_threads(tally),
        describe_span(tally),
    };
    GString *text = g_string_new(NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(facts); i++) {
        if (facts[i])
            g_string_append_printf(text, "%s%s", text->len > 0 ? GMS_FACT_SEPARATOR : "", facts[i]);
        g_free(facts[i]);
    }
    return g_string_free(text, FALSE);
}

char *gms_caption_of_origin(const GmsProfile *profile)
{
    if (profile->n_ranks == 0)
        return g_strdup(profile->name);

    g_autofree char *path = g_canonicalize_filename(profile->ranks[0].input->name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *above = g_path_get_dirname(folder);
    return gms_text_file_name(gms_profile_count_runs(profile) > 1 ? above : folder);
}

static char *name_side(const GmsProfile *profile, const GmsProfile *other)
{
    g_autofree char *origin = gms_caption_of_origin(profile);
    g_autofree char *other_origin = gms_caption_of_origin(other);

    if (!g_str_equal(origin, other_origin))
        return g_strjoin(GMS_FACT_SEPARATOR, origin, profile->name, NULL);
    if (profile != other && profile->n_ranks == 1 && gms_profile_count_runs(profile) == 1)
        return g_strjoin(GMS_FACT_SEPARATOR, profile->ranks[0].file, profile->name, NULL);
    return g_strdup(profile->name);
}

char *gms_caption_of_side(const GmsTally *tally, const GmsTally *other)
{
    g_autofree char *name = name_side(tally->profile, other->profile);
    g_autofree char *facts = gms_caption_of_tally(tally);
    guint32 n_runs = tally->profile != other->profile ? gms_profile_count_runs(tally->profile) : 1;
    /* Translators: the facts of one of the runs follow. */
    g_autofree char *runs = g_strdup_printf(
        ngettext("%u run, such as: %s", "%u runs, such as: %s", n_runs), n_runs, facts);

    return g_strjoin(GMS_FACT_SEPARATOR, name, n_runs > 1 ? runs : facts, NULL);
}
