/* Call trees from stacks. Each node of a tree gathers the frames that are alike up to there. */
#include "model/samples/sample-source.h"

#include "base/sort.h"

/* A frame of a stack, and the cost of the samples that the tree reaches it with. */
typedef struct {
    guint32 stack;
    guint32 depth; /* of inlining: 0 is the stack's function itself */
    double cost;
} Member;

typedef struct {
    guint32 first, end;
} Range;

typedef struct {
    const GmsSampleData *data;
    const GmsStackCost *costs;
    const GmsFrames *frames; /* NULL unless inlined functions have nodes */
    gboolean bottom_up;
    GArray *members;
    GArray *ranges; /* of members, by GmsBranch.state */
    GArray *next;   /* the members of the children that are being listed */
} Tree;

static guint32 innermost_depth(const Tree *tree, guint32 stack)
{
    guint32 location = tree->data->stacks[stack].location;

    return tree->frames ? tree->frames->first[location + 1] - tree->frames->first[location] - 1 : 0;
}

/* Zeroed for the stack's function itself. */
static GmsFrame inlined_frame(const Tree *tree, const Member *member)
{
    guint32 location = tree->data->stacks[member->stack].location;

    if (member->depth == 0)
        return (GmsFrame){0};
    return tree->frames->frames[tree->frames->first[location + 1] - 1 - member->depth];
}

static void add_next(Tree *tree, guint32 stack, guint32 depth, double cost)
{
    if (cost > 0)
        g_array_append_val(tree->next, ((Member){stack, depth, cost}));
}

static void add_callees(Tree *tree, guint32 first, guint32 end)
{
    for (guint32 s = first; s < end; s = tree->data->stacks[s].end)
        add_next(tree, s, 0, tree->costs[s].total);
}

static void add_first_level(Tree *tree)
{
    if (!tree->bottom_up)
        add_callees(tree, 0, tree->data->n_stacks);
    for (guint32 s = 0; tree->bottom_up && s < tree->data->n_stacks; s++)
        add_next(tree, s, innermost_depth(tree, s), tree->costs[s].self);
}

static void add_neighbours(Tree *tree, Member member)
{
    const GmsSampledStack *stack = &tree->data->stacks[member.stack];

    if (tree->bottom_up && member.depth > 0)
        add_next(tree, member.stack, member.depth - 1, member.cost);
    else if (tree->bottom_up && stack->caller != GMS_NONE)
        add_next(tree, stack->caller, innermost_depth(tree, stack->caller), member.cost);
    else if (!tree->bottom_up && member.depth < innermost_depth(tree, member.stack))
        add_next(tree, member.stack, member.depth + 1, member.cost);
    else if (!tree->bottom_up)
        add_callees(tree, member.stack + 1, stack->end);
}

static double self_cost(const Tree *tree, const Member *member, gboolean on_first_level)
{
    if (tree->bottom_up)
        return on_first_level ? member->cost : 0;
    return member->depth == innermost_depth(tree, member->stack) ? tree->costs[member->stack].self
                                                                 : 0;
}

/* Makes a branch of the next members that are in one function, and stores them from at on. */
static void gather(Tree *tree, guint32 at, gboolean on_first_level, GArray *branches)
{
    const Member *next = (const Member *)(void *)tree->next->data;
    guint32 count = tree->next->len;
    g_autofree GmsKeyed *order = g_new(GmsKeyed, count + 1);
    g_auto(GmsKeyTable) kinds = {0};

    for (guint32 i = 0; i < count; i++)
        order[i] = (GmsKeyed){gms_key_table_add(&kinds, tree->data->stacks[next[i].stack].function,
                                                (guintptr)inlined_frame(tree, &next[i]).inlined, 0),
                              i};
    gms_sort_keyed(order, count);
    g_array_set_size(tree->members, MAX(tree->members->len, at + count));
    for (guint32 first = 0, i = 0; first < count; first = i) {
        const Member *leader = &next[order[first].id];
        GmsBranch branch = {.function = tree->data->stacks[leader->stack].function,
                            .inlined = inlined_frame(tree, leader).inlined,
                            .state = tree->ranges->len};

        for (; i < count && order[i].key == order[first].key; i++) {
            const Member *member = &next[order[i].id];

            g_array_index(tree->members, Member, at + i) = *member;
            if (member->cost > leader->cost)
                leader = member;
            branch.cost += member->cost;
            branch.self_cost += self_cost(tree, member, on_first_level);
        }
        branch.place = inlined_frame(tree, leader).place;
        g_array_append_val(tree->ranges, ((Range){at + first, at + i}));
        g_array_append_val(branches, branch);
    }
}

static void list_branches(const GmsBranch *parent, GArray *branches, gpointer data)
{
    Tree *tree = data;
    Range range = parent ? g_array_index(tree->ranges, Range, parent->state) : (Range){0, 0};

    g_array_set_size(tree->next, 0);
    if (!parent)
        add_first_level(tree);
    for (guint32 i = range.first; i < range.end; i++)
        add_neighbours(tree, g_array_index(tree->members, Member, i));

    /* A node is unfolded once, so its children can take its place if they fit. */
    gboolean fits = tree->next->len <= range.end - range.first;
    gather(tree, fits ? range.first : tree->members->len, !parent, branches);
}

GArray *gms_samples_make_call_tree(const GmsTally *tally, GmsTreeFlags flags)
{
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Member));
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(Range));
    g_autoptr(GArray) next = g_array_new(FALSE, FALSE, sizeof(Member));
    Tree tree = {.data = tally->profile->samples,
                 .costs = gms_tally_stack_costs(tally),
                 .frames = flags & GMS_TREE_INLINED ? gms_tally_get_frames(tally, NULL) : NULL,
                 .bottom_up = (flags & GMS_TREE_BOTTOM_UP) != 0,
                 .members = members,
                 .ranges = ranges,
                 .next = next};

    return gms_call_tree_unfold(tally, list_branches, &tree);
}
