/* Which group of functions really leads to which. Arcs alone cannot tell, since a function in
 * between may be called from several places, and do something else for each. */
#include "base/key-table.h"
#include "model/samples/sample-source.h"

typedef struct {
    const GmsTally *tally;
    GmsKeyTable ends, ways; /* from a group to a group, and to an arc */
    GArray *covered;        /* by ends; see gms_stack_is_outermost() */
    GArray *detours;        /* by way */
} Measuring;

static void add_stack(Measuring *measuring, guint32 stack, guint32 from, guint32 to)
{
    const GmsTally *tally = measuring->tally;
    const GmsSampleData *data = tally->profile->samples;
    guint32 site = data->stacks[stack].site;
    guint32 arc = site != GMS_NONE ? tally->profile->sites[site].arc : GMS_NONE;
    guint32 ends = gms_key_table_add(&measuring->ends, from, to, 0);

    g_array_set_size(measuring->covered, measuring->ends.count);
    if (arc == GMS_NONE || tally->arcs[arc].cost <= 0 ||
        !gms_stack_is_outermost(data, stack, &g_array_index(measuring->covered, guint32, ends)))
        return;

    guint32 way = gms_key_table_add(&measuring->ways, from, arc, 0);
    g_array_set_size(measuring->detours, measuring->ways.count);

    GmsDetour *detour = &g_array_index(measuring->detours, GmsDetour, way);
    double share = gms_tally_stack_costs(tally)[stack].total / tally->arcs[arc].cost;
    *detour = (GmsDetour){from, arc, MIN(detour->share + share, 1)};
}

GArray *gms_samples_measure_detours(const GmsTally *tally, const guint32 *group_of)
{
    const GmsSampleData *data = tally->profile->samples;
    const GmsStackCost *costs = gms_tally_stack_costs(tally);
    /* By stack: the group of its innermost frame that has one. */
    g_autofree guint32 *nearest = g_new(guint32, data->n_stacks + 1);
    g_autoptr(GArray) covered = g_array_new(FALSE, TRUE, sizeof(guint32));
    Measuring measuring = {
        .tally = tally, .covered = covered, .detours = g_array_new(FALSE, TRUE, sizeof(GmsDetour))};

    for (guint32 s = 0; s < data->n_stacks; s++) {
        guint32 caller = data->stacks[s].caller, group = group_of[data->stacks[s].function];
        guint32 above = caller != GMS_NONE ? nearest[caller] : GMS_NONE;

        nearest[s] = group != GMS_NONE ? group : above;
        if (group != GMS_NONE && above != GMS_NONE && above != group && costs[s].total > 0 &&
            group_of[data->stacks[caller].function] == GMS_NONE)
            add_stack(&measuring, s, above, group);
    }
    gms_key_table_clear(&measuring.ends);
    gms_key_table_clear(&measuring.ways);
    return measuring.detours;
}
