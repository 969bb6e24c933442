#include "model/call-tree.h"

#include "base/heap.h"
#include "base/sort.h"
#include "model/labels.h"
#include "model/profile-source.h"
#include "model/range.h"
#include "program/names.h"

/* Nodes that cost less than this share of the whole are left out. */
#define LEAST_SHARE 1e-5

typedef struct {
    double least_cost;
    GArray *nodes;
    GArray *branches; /* by node */
    GArray *heap;     /* the nodes that are yet to be unfolded */
} Tree;

static int compare_costliest_first(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const GmsBranch *)b)->cost, ((const GmsBranch *)a)->cost);
}

static void add_children(Tree *tree, guint32 index, GArray *children)
{
    GmsCallNode *parent = &g_array_index(tree->nodes, GmsCallNode, index);
    GmsCallNode node = {.parent = index, .depth = parent->depth + 1, .start = parent->start};
    GmsBranch *branches = (GmsBranch *)(void *)children->data;
    guint32 count = 0;

    for (guint i = 0; i < children->len; i++)
        if (branches[i].cost > tree->least_cost)
            branches[count++] = branches[i];
    g_array_set_size(children, count);
    g_array_sort(children, compare_costliest_first);

    /* One node with very many children must leave room for theirs. */
    count = MIN(count, (GMS_CALL_TREE_MAX_NODES - tree->nodes->len + 3) / 4);
    parent->first_child = tree->nodes->len;
    parent->n_children = count;
    for (guint32 i = 0; i < count; i++) {
        node.function = branches[i].function;
        node.inlined = branches[i].inlined;
        node.place = branches[i].place;
        node.cost = branches[i].cost;
        node.self_cost = branches[i].self_cost;
        node.range = branches[i].range;
        node.skips_calls = branches[i].skips_calls;
        gms_heap_push(tree->heap, node.cost, tree->nodes->len);
        g_array_append_val(tree->nodes, node);
        g_array_append_val(tree->branches, branches[i]);
        node.start += node.cost;
    }
}

GArray *gms_call_tree_unfold(const GmsTally *tally, GmsListBranches list_branches, gpointer data)
{
    g_autoptr(GArray) branches = g_array_new(FALSE, TRUE, sizeof(GmsBranch));
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(GmsBranch));
    g_autoptr(GArray) heap = gms_heap_new();
    Tree tree = {tally->cost * LEAST_SHARE, g_array_new(FALSE, FALSE, sizeof(GmsCallNode)),
                 branches, heap};
    GmsCallNode all = {.function = GMS_NONE, .parent = GMS_NONE, .cost = tally->cost};

    g_array_append_val(tree.nodes, all);
    g_array_set_size(branches, 1);
    gms_heap_push(heap, all.cost, 0);
    while (heap->len > 0 && tree.nodes->len < GMS_CALL_TREE_MAX_NODES) {
        guint32 index = gms_heap_pop(heap).id;

        g_array_set_size(children, 0);
        list_branches(index > 0 ? &g_array_index(branches, GmsBranch, index) : NULL, children,
                      data);
        add_children(&tree, index, children);
    }
    return tree.nodes;
}

GArray *gms_call_tree_new(const GmsTally *tally, GmsTreeFlags flags)
{
    return tally->profile->source->make_call_tree(tally, flags);
}

const char *gms_call_node_label(const GmsProfile *profile, const GmsCallNode *node)
{
    if (node->function == GMS_NONE)
        return profile->name;
    if (!node->inlined)
        return gms_profile_function_label(profile, node->function);

    g_autofree char *name = gms_name_shorten(node->inlined);
    return gms_text_intern(name);
}

const char *gms_call_node_name(const GmsProfile *profile, const GmsCallNode *node)
{
    if (node->function == GMS_NONE)
        return profile->name;
    return node->inlined ? node->inlined : gms_profile_function_name(profile, node->function);
}

GPtrArray *gms_paths_find(const GmsTally *tally, guint count)
{
    return tally->profile->source->find_paths(tally, count);
}

GmsRange gms_path_range(const GmsTally *tally, const GmsPath *path)
{
    GmsRange self = gms_tally_self_range(tally, path->functions[path->length - 1]);

    if (tally->profile->source->measures_totals)
        return (GmsRange){0, 0};
    for (guint32 i = 0; i < path->length; i++) {
        const GmsFunctionTally *function = &tally->functions[path->functions[i]];

        if (function->dominator != (i > 0 ? path->functions[i - 1] : GMS_NONE) ||
            (!function->has_one_way && function->cycle == GMS_NONE))
            return (GmsRange){0, self.max};
    }
    return self;
}

char *gms_path_to_text(const GmsTally *tally, const GmsPath *path)
{
    const guint32 head = 3, tail = 8;
    GString *text = g_string_new(NULL);

    for (guint32 i = 0; i < path->length; i++) {
        if (i == head && path->length > head + tail + 1) {
            g_string_append(text, " → …");
            i = path->length - tail;
        }
        g_string_append(text, i > 0 ? " → " : "");
        g_string_append(text, gms_tally_hides_way_to(tally, path->functions[i]) ? "? → " : "");
        g_string_append(text, gms_profile_function_label(tally->profile, path->functions[i]));
    }
    return g_string_free(text, FALSE);
}
