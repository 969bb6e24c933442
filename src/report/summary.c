#include "report/summary.h"

#include "base/sort.h"
#include "model/call-tree.h"

#define MOST_PATHS 1000

GArray *gms_summary_choose_functions(const GmsSummary *summary, GmsCutter cutter)
{
    const GmsTally *tally = summary->tally;
    g_autofree GmsKeyed *order = g_new(GmsKeyed, tally->n_active);
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(guint32));
    gboolean by_total = summary->sort == GMS_SORT_TOTAL;

    for (guint32 i = 0; i < tally->n_active; i++)
        order[i].id = tally->active[i];
    if (summary->sort != GMS_SORT_SELF) {
        for (guint32 i = 0; i < tally->n_active; i++) {
            const GmsFunctionTally *function = &tally->functions[order[i].id];
            order[i].key =
                ~gms_sort_key_of_double(by_total ? function->total_cost : function->calls);
        }
        gms_sort_keyed(order, tally->n_active);
    }

    for (guint32 i = 0; i < tally->n_active; i++) {
        const GmsFunctionTally *function = &tally->functions[order[i].id];
        double self = gms_tally_share(tally, function->self_cost);
        double share = by_total ? gms_tally_share(tally, function->total_cost) : self;

        if (gms_cutter_take_total(&cutter, share, self))
            g_array_append_val(chosen, order[i].id);
    }
    return chosen;
}

GPtrArray *gms_summary_choose_paths(const GmsSummary *summary, GmsCutter cutter)
{
    guint top = cutter.cutoff.top;
    GPtrArray *paths = gms_paths_find(summary->tally, top > 0 ? MIN(top, MOST_PATHS) : MOST_PATHS);
    guint taken = 0;

    while (taken < paths->len) {
        const GmsPath *path = paths->pdata[taken];
        if (!gms_cutter_take(&cutter, gms_tally_share(summary->tally, path->cost)))
            break;
        taken++;
    }
    g_ptr_array_set_size(paths, taken);
    return paths;
}
