#include "report/balance.h"

#include "base/sort.h"

#define USUAL_RANKS 16

static int compare_index(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE((*(const GmsSpreadRank *const *)a)->index,
                       (*(const GmsSpreadRank *const *)b)->index);
}

GPtrArray *gms_balance_choose_ranks(const GmsBalance *balance, const GmsDocument *document)
{
    const GmsSpread *spread = balance->spread;
    g_autofree GmsKeyed *order = g_new(GmsKeyed, spread->n_ranks);
    GPtrArray *chosen = g_ptr_array_new();
    guint shown = gms_document_count_rows(document, USUAL_RANKS, spread->n_ranks);

    for (guint32 i = 0; i < spread->n_ranks; i++)
        order[i] = (GmsKeyed){~gms_sort_key_of_double(spread->ranks[i].cost), i};
    gms_sort_keyed(order, spread->n_ranks);
    for (guint32 i = 0; i < spread->n_ranks; i++) {
        GmsSpreadRank *rank = &spread->ranks[order[i].id];
        if (i < shown || (rank->outlier && !document->has_cutoff))
            g_ptr_array_add(chosen, rank);
    }
    if (balance->by_rank)
        g_ptr_array_sort(chosen, compare_index);
    return chosen;
}
