#include "model/query.h"

GmsQuery gms_query_copy(const GmsQuery *query, const GmsProfile *profile)
{
    GmsQuery copy = query ? *query : (GmsQuery){0};

    copy.ranks =
        copy.ranks ? gms_rank_set_copy(copy.ranks) : gms_rank_set_new(profile->n_ranks, TRUE);
    copy.threads = copy.threads ? gms_rank_set_copy(copy.threads) : NULL;
    return copy;
}

void gms_query_clear(GmsQuery *query)
{
    g_clear_pointer(&query->ranks, g_free);
    g_clear_pointer(&query->threads, g_free);
}

gboolean gms_query_equal(const GmsQuery *a, const GmsQuery *b)
{
    gboolean same_threads = a->threads && b->threads ? gms_rank_set_equal(a->threads, b->threads)
                                                     : a->threads == b->threads;

    return same_threads && gms_rank_set_equal(a->ranks, b->ranks) && a->from == b->from &&
           a->to == b->to && a->metric == b->metric && a->combine == b->combine;
}

/* Ids change from run to run, so threads are matched by name. NULL if none has such a name. */
static GmsThreadSet *carry_threads(const GmsThreadSet *set, const GmsProfile *from,
                                   const GmsProfile *to)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GmsRankSet) carried = gms_rank_set_new(to->n_threads, FALSE);
    gboolean same_ids = from->n_threads == to->n_threads;

    for (guint32 t = 0; t < from->n_threads; t++) {
        same_ids = same_ids && from->threads[t].tid == to->threads[t].tid;
        if (set->has[t])
            g_hash_table_add(names, (char *)from->threads[t].name);
    }
    for (guint32 t = 0; t < to->n_threads; t++)
        gms_rank_set_put(
            carried, t, same_ids ? set->has[t] : g_hash_table_contains(names, to->threads[t].name));
    return carried->count > 0 ? g_steal_pointer(&carried) : NULL;
}

GmsQuery gms_query_carry_over(const GmsQuery *query, const GmsProfile *from, const GmsProfile *to)
{
    GmsQuery carried = *query;

    carried.ranks = gms_rank_set_new(to->n_ranks, TRUE);
    carried.threads = query->threads ? carry_threads(query->threads, from, to) : NULL;
    if (!gms_profile_has(to, GMS_HAS_TIMES))
        carried.from = carried.to = 0;
    carried.metric = gms_profile_find_metric(to, from->metrics[query->metric].name);
    if (carried.metric == GMS_NONE)
        carried.metric = 0;
    return carried;
}

gboolean gms_query_is_partial(const GmsQuery *query)
{
    return query->from > 0 || query->to > 0 ||
           (query->threads && query->threads->count < query->threads->size);
}
