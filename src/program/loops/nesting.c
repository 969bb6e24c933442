/* A loop is a strongly connected set of blocks. Without the edges back to its header, what is still
 * connected inside it is a nested loop. Unlike dominators, this also finds the loops that an
 * optimiser has given a second way in. */

#include "base/components.h"
#include "program/loops/control-flow.h"

/* Deeper loops count as part of the one at this depth, which bounds the work. */
#define MAX_DEPTH 24

typedef struct {
    GmsControlFlow *flow;
    GArray *loops;
    guint32 *distance;  /* by block: its place in a walk from the entry, nearest first */
    guint32 *source;    /* by edge */
    guint32 *enclosing; /* by block: its loop before this round */
    guint32 first_open; /* the loops from this one on were found in the last round */
    gboolean is_outermost;
} Search;

static guint32 *measure_distances(const GmsControlFlow *flow)
{
    guint32 *distance = gms_ids_new(flow->n_blocks), count = 0;
    g_autofree guint32 *queue = g_new0(guint32, flow->n_blocks);

    /* The other pieces of a function, such as OpenMP bodies, are entered at their first block. */
    for (guint32 i = 0, next = 0; i <= flow->n_blocks; i++) {
        guint32 root = i == 0 ? flow->entry : i - 1;

        if (distance[root] != GMS_NONE)
            continue;
        queue[distance[root] = count++] = root;
        for (; next < count; next++) {
            const guint32 *first = &flow->first_successor[queue[next]];

            for (guint32 edge = first[0]; edge < first[1]; edge++)
                if (distance[flow->successors[edge]] == GMS_NONE)
                    queue[distance[flow->successors[edge]] = count++] = flow->successors[edge];
        }
    }
    return distance;
}

static guint32 follow_edge(guint32 edge, gpointer data)
{
    const Search *search = data;
    guint32 to = search->flow->successors[edge], loop = search->enclosing[to];

    if (search->is_outermost)
        return to;
    if (loop == GMS_NONE || loop < search->first_open ||
        loop != search->enclosing[search->source[edge]])
        return GMS_NONE;
    return to == g_array_index(search->loops, GmsMachineLoop, loop).header ? GMS_NONE : to;
}

static gboolean leads_to_itself(Search *search, guint32 block)
{
    const guint32 *first = &search->flow->first_successor[block];

    for (guint32 edge = first[0]; edge < first[1]; edge++)
        if (follow_edge(edge, search) == block)
            return TRUE;
    return FALSE;
}

static void add_loop(const guint32 *members, guint32 count, gpointer data)
{
    Search *search = data;
    GmsMachineLoop loop = {members[0], search->enclosing[members[0]]};

    if (count == 1 && !leads_to_itself(search, members[0]))
        return;
    for (guint32 i = 0; i < count; i++) {
        search->flow->blocks[members[i]].loop = search->loops->len;
        if (members[i] == search->flow->dispatch ||
            (loop.header != search->flow->dispatch &&
             search->distance[members[i]] < search->distance[loop.header]))
            loop.header = members[i];
    }
    g_array_append_val(search->loops, loop);
}

void gms_control_flow_find_loops(GmsControlFlow *flow)
{
    g_autofree guint32 *distance = measure_distances(flow);
    g_autofree guint32 *source = g_new(guint32, flow->first_successor[flow->n_blocks] + 1);
    g_autofree guint32 *enclosing = g_new(guint32, flow->n_blocks);
    Search search = {
        flow, g_array_new(FALSE, FALSE, sizeof(GmsMachineLoop)), distance, source, enclosing, 0,
        TRUE};

    for (guint32 b = 0; b < flow->n_blocks; b++)
        for (guint32 edge = flow->first_successor[b]; edge < flow->first_successor[b + 1]; edge++)
            source[edge] = b;
    for (guint depth = 0; depth < MAX_DEPTH; depth++) {
        guint32 known = search.loops->len;

        for (guint32 b = 0; b < flow->n_blocks; b++)
            enclosing[b] = flow->blocks[b].loop;
        gms_find_components(&(GmsComponentSearch){flow->n_blocks, flow->first_successor,
                                                  follow_edge, add_loop, &search});
        if (search.loops->len == known)
            break;
        search.first_open = known;
        search.is_outermost = FALSE;
    }
    flow->n_loops = search.loops->len;
    flow->loops = (GmsMachineLoop *)(void *)g_array_free(search.loops, FALSE);
}

gboolean gms_control_flow_loop_holds(const GmsControlFlow *flow, guint32 loop, guint32 block)
{
    guint32 inner = flow->blocks[block].loop;

    while (inner != GMS_NONE && inner > loop)
        inner = flow->loops[inner].parent;
    return inner == loop;
}
