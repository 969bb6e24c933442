#include <string.h>

#include "graph/prune/pruning.h"
#include "program/names.h"

char *gms_pruning_cluster_name(const GmsPruning *pruning, guint32 function)
{
    const GmsProfile *profile = pruning->graph->tally->profile;

    switch (pruning->graph->filter->cluster_by) {
    case GMS_CLUSTER_LIBRARY:
        return g_strdup(
            gms_program_get_info(gms_profile_module_of(profile, function, NULL)->program)->name);
    case GMS_CLUSTER_FILE:
        return g_strdup(gms_profile_function_place(profile, function).file);
    case GMS_CLUSTER_SCOPE:
        return gms_name_scope(gms_profile_function_name(profile, function));
    default:
        return NULL;
    }
}

static char *collapsed_cluster_name(const GmsPruning *pruning, guint32 function)
{
    const GmsGraphFilter *filter = pruning->graph->filter;

    if (!filter->collapse_clusters && filter->toggled_clusters->len == 0)
        return NULL;

    g_autofree char *name = gms_pruning_cluster_name(pruning, function);
    if (!name || g_ptr_array_find_with_equal_func(filter->toggled_clusters, name, g_str_equal,
                                                  NULL) == filter->collapse_clusters)
        return NULL;
    return g_steal_pointer(&name);
}

/* Functions of one kind and key share a box. The key is NULL for one that has its own. */
static char *group_key(const GmsPruning *pruning, guint32 function, GmsNodeKind *kind)
{
    const GmsGraph *graph = pruning->graph;
    guint32 cycle = graph->tally->functions[function].cycle;
    char *cluster = collapsed_cluster_name(pruning, function);

    *kind = GMS_NODE_CLUSTER;
    if (cluster)
        return cluster;
    *kind = GMS_NODE_CYCLE;
    if (graph->filter->collapse_cycles && cycle != GMS_NONE)
        return g_strdup_printf("%u", cycle);
    *kind = GMS_NODE_TEMPLATE;
    if (!graph->filter->merge_templates)
        return NULL;
    const char *name = gms_profile_function_short_name(graph->tally->profile, function);
    return strstr(name, "<…>") ? g_strdup(name) : NULL;
}

void gms_pruning_group(GmsPruning *pruning)
{
    const GmsGraph *graph = pruning->graph;
    const GmsTally *tally = graph->tally;
    g_autoptr(GHashTable) leaders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint32 function = 0; function < tally->profile->n_functions; function++)
        pruning->leader[function] = function;
    if (graph->filter->cluster_by == GMS_CLUSTER_FILE &&
        (graph->filter->collapse_clusters || graph->filter->toggled_clusters->len > 0))
        gms_profile_prepare_places(tally->profile, tally->active, tally->n_active, NULL);

    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 function = tally->active[i];
        GmsNodeKind kind;
        g_autofree char *key =
            pruning->score[function] >= 0 ? group_key(pruning, function, &kind) : NULL;
        if (!key || !gms_pruning_allows_name(graph->filter, tally->profile, pruning->own, function))
            continue;

        g_autofree char *whole_key = g_strdup_printf("%d%s", kind, key);
        const guint32 *leader = g_hash_table_lookup(leaders, whole_key);
        if (leader) {
            pruning->leader[function] = *leader;
            pruning->kind[*leader] = kind;
            pruning->score[*leader] += pruning->score[function];
        } else {
            pruning->kind[function] = kind == GMS_NODE_TEMPLATE ? GMS_NODE_FUNCTION : kind;
            g_hash_table_insert(leaders, g_steal_pointer(&whole_key), &tally->active[i]);
        }
    }
}
