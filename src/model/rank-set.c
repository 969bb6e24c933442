#include "model/rank-set.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "base/text.h"

GmsRankSet *gms_rank_set_new(guint32 size, gboolean full)
{
    GmsRankSet *set = g_malloc(sizeof *set + size);

    set->size = size;
    set->count = full ? size : 0;
    memset(set->has, full != FALSE, size);
    return set;
}

GmsRankSet *gms_rank_set_new_one(guint32 size, guint32 index)
{
    GmsRankSet *set = gms_rank_set_new(size, FALSE);

    gms_rank_set_put(set, index, TRUE);
    return set;
}

GmsRankSet *gms_rank_set_copy(const GmsRankSet *set)
{
    return g_memdup2(set, sizeof *set + set->size);
}

void gms_rank_set_put(GmsRankSet *set, guint32 index, gboolean present)
{
    g_return_if_fail(index < set->size);

    set->count += (present != FALSE) - set->has[index];
    set->has[index] = present != FALSE;
}

gboolean gms_rank_set_equal(const GmsRankSet *a, const GmsRankSet *b)
{
    return a->size == b->size && memcmp(a->has, b->has, a->size) == 0;
}

guint32 gms_rank_set_first(const GmsRankSet *set)
{
    const guint8 *first = memchr(set->has, TRUE, set->size);

    return first ? (guint32)(first - set->has) : GMS_NONE;
}

static gboolean parse_rank(char *text, guint64 *rank)
{
    return g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, G_MAXUINT32, rank, NULL);
}

static gboolean parse_item(const char *item, guint64 *first, guint64 *last)
{
    g_auto(GStrv) ends = g_strsplit(item, "-", 2);

    if (!ends[0] || !parse_rank(ends[0], first))
        return FALSE;
    *last = ends[1] ? G_MAXUINT32 : *first;
    return !ends[1] || !*g_strstrip(ends[1]) || (parse_rank(ends[1], last) && *last >= *first);
}

typedef struct {
    const guint32 *numbers;
    const char *name;
    GmsRankSet *set;
} Choice;

static gboolean add_item(const Choice *choice, const char *item, GError **error)
{
    GmsRankSet *set = choice->set;
    guint64 first = 0, last = 0;
    gboolean any = FALSE;

    if (!parse_item(item, &first, &last)) {
        g_autofree char *shown = gms_text_clean(item);

        g_set_error(error, GMS_ERROR, GMS_ERROR_USAGE,
                    _("“%s” is not a rank or a range of ranks; write them as in 1-4,6"), shown);
        return FALSE;
    }
    for (guint32 i = 0; i < set->size; i++) {
        if (choice->numbers[i] >= first && choice->numbers[i] <= last) {
            gms_rank_set_put(set, i, TRUE);
            any = TRUE;
        }
    }
    /* With core files alone there are no runs to choose from. */
    if (any || set->size == 0)
        return TRUE;

    g_autofree char *present = gms_ids_to_text(choice->numbers, set->size, 8);
    return gms_fail(error, GMS_ERROR_INVALID, choice->name,
                    /* Translators: the second %s is a list such as “0-7, 9”. */
                    ngettext("there is no rank %s; the only rank is %s",
                             "there is no rank %s; the ranks are %s", set->size),
                    item, present);
}

GmsRankSet *gms_rank_set_parse_among(const guint32 *numbers, guint32 count, const char *name,
                                     const char *text, GError **error)
{
    g_autoptr(GmsRankSet) set = gms_rank_set_new(count, text == NULL);
    g_auto(GStrv) items = text ? g_strsplit(*text ? text : " ", ",", -1) : NULL;

    for (char **item = items; item && *item; item++)
        if (!add_item(&(Choice){numbers, name, set}, g_strstrip(*item), error))
            return NULL;
    return g_steal_pointer(&set);
}

GmsRankSet *gms_rank_set_parse(const GmsProfile *profile, const char *text, GError **error)
{
    g_autofree guint32 *numbers = gms_ids_new(profile->n_ranks);

    for (guint32 i = 0; i < profile->n_ranks; i++)
        numbers[i] = profile->ranks[i].number;
    return gms_rank_set_parse_among(numbers, profile->n_ranks, profile->name, text, error);
}

char *gms_rank_set_to_text(const GmsProfile *profile, const GmsRankSet *set, guint most_items)
{
    g_autofree guint32 *numbers = gms_ids_new(set->size);
    guint32 count = 0;

    for (guint32 i = 0; i < set->size; i++)
        if (set->has[i])
            numbers[count++] = profile->ranks[i].number;
    return gms_ids_to_text(numbers, count, most_items);
}
