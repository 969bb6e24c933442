/* Debug information says nothing of loops, so their lines are told from those of their
 * instructions. An optimiser moves instructions about, but the branches that end or repeat a loop
 * stay with the line that controls it. */

#include "program/loops/drafts.h"

#include "base/key-table.h"

/* A line is no part of a loop that holds only a few strays out of its many instructions. */
#define MOST_STRAYS 4
#define STRAY_RATIO 8

GmsFrameStack gms_loop_mapper_get_stack(const GmsLoopMapper *mapper, guint32 step)
{
    const guint32 *first = &mapper->frames->first[step];

    return (GmsFrameStack){&mapper->frames->frames[first[0]], first[1] - first[0]};
}

static GmsPlace place_at(GmsFrameStack stack, guint32 level)
{
    return stack.innermost[stack.count - 1 - level].place;
}

guint32 gms_frame_stack_find_line(GmsFrameStack stack, GmsFrameStack context)
{
    if (context.count == 0 || stack.count < context.count)
        return 0;

    guint32 level = context.count - 1;
    for (guint32 outer = 0; outer < level; outer++)
        if (!gms_place_equal(place_at(stack, outer), place_at(context, outer)))
            return 0;
    return place_at(stack, level).file == context.innermost->place.file
               ? place_at(stack, level).line
               : 0;
}

static gboolean ends_or_repeats(const GmsControlFlow *flow, guint32 loop, guint32 block)
{
    for (guint32 edge = flow->first_successor[block]; edge < flow->first_successor[block + 1];
         edge++)
        if (flow->successors[edge] == flow->loops[loop].header ||
            !gms_control_flow_loop_holds(flow, loop, flow->successors[edge]))
            return TRUE;
    return FALSE;
}

/* A branch that was inlined into the loop may leave it too, so the outermost one counts. */
static void offer_control(GmsLoopDraft *draft, GmsFrameStack stack)
{
    GmsPlace place = stack.innermost->place;

    if (place.file && place.line > 0 &&
        (draft->control.count == 0 || stack.count < draft->control.count ||
         (stack.count == draft->control.count &&
          place.line < draft->control.innermost->place.line)))
        draft->control = stack;
}

static void find_controls(GmsLoopMapper *mapper)
{
    const GmsControlFlow *flow = mapper->flow;

    for (guint32 i = 0; i < flow->n_steps; i++) {
        if (flow->steps[i].operation != GMS_OPERATION_BRANCH)
            continue;
        for (guint32 loop = gms_control_flow_loop_of(flow, i); loop != GMS_NONE;
             loop = flow->loops[loop].parent)
            if (ends_or_repeats(flow, loop, flow->steps[i].block))
                offer_control(&mapper->drafts[loop], gms_loop_mapper_get_stack(mapper, i));
    }
    /* A loop without a condition is known by its outermost and earliest line. */
    g_autofree GmsLoopDraft *others = g_new0(GmsLoopDraft, flow->n_loops + 1);
    for (guint32 i = 0; i < flow->n_steps; i++)
        if (gms_control_flow_loop_of(flow, i) != GMS_NONE)
            offer_control(&others[gms_control_flow_loop_of(flow, i)],
                          gms_loop_mapper_get_stack(mapper, i));
    for (guint32 loop = 0; loop < flow->n_loops; loop++)
        if (mapper->drafts[loop].control.count == 0)
            mapper->drafts[loop].control = others[loop].control;
}

/* A loop whose condition was inlined, as an iterator's is, belongs further out: to the call that
 * holds most of its instructions. Returns whether any loop was moved a step outward. */
static gboolean widen_controls(GmsLoopMapper *mapper)
{
    const GmsControlFlow *flow = mapper->flow;
    g_autofree gint32 *balance = g_new0(gint32, flow->n_loops + 1);
    gboolean widened = FALSE;

    for (guint32 i = 0; i < flow->n_steps; i++)
        for (guint32 loop = gms_control_flow_loop_of(flow, i); loop != GMS_NONE;
             loop = flow->loops[loop].parent)
            balance[loop] += gms_frame_stack_find_line(gms_loop_mapper_get_stack(mapper, i),
                                                       mapper->drafts[loop].control)
                                 ? 1
                                 : -1;
    for (guint32 loop = 0; loop < flow->n_loops; loop++) {
        GmsFrameStack *control = &mapper->drafts[loop].control;

        if (balance[loop] < 0 && control->count > 1) {
            *control = (GmsFrameStack){control->innermost + 1, control->count - 1};
            widened = TRUE;
        }
    }
    return widened;
}

/* Counts instructions by a key. */
typedef struct {
    GmsKeyTable keys;
    GArray *counts;
} Counter;

static guint32 *counter_at(Counter *counter, const char *file, guint32 line, guint32 third)
{
    guint32 id = gms_key_table_add(&counter->keys, (guintptr)file, line, third);

    g_array_set_size(counter->counts, counter->keys.count);
    return &g_array_index(counter->counts, guint32, id);
}

static void count_step(const GmsLoopMapper *mapper, guint32 step, Counter *by_level,
                       Counter *by_loop)
{
    const GmsControlFlow *flow = mapper->flow;
    GmsFrameStack stack = gms_loop_mapper_get_stack(mapper, step);

    for (guint32 level = 0; level < stack.count; level++)
        ++*counter_at(by_level, place_at(stack, level).file, place_at(stack, level).line, level);
    for (guint32 loop = gms_control_flow_loop_of(flow, step); loop != GMS_NONE;
         loop = flow->loops[loop].parent)
        ++*counter_at(by_loop, NULL, gms_frame_stack_find_line(stack, mapper->drafts[loop].control),
                      loop);
}

gboolean gms_loop_drafts_share_context(const GmsLoopDraft *a, const GmsLoopDraft *b)
{
    return a->control.count == b->control.count &&
           gms_frame_stack_find_line(a->control, b->control) > 0;
}

/* Whether other stands beside the loop, or beside one that holds it. */
static gboolean is_neighbour(const GmsControlFlow *flow, guint32 other, guint32 loop)
{
    while (loop != GMS_NONE && flow->loops[loop].parent != flow->loops[other].parent)
        loop = flow->loops[loop].parent;
    return loop != GMS_NONE && loop != other;
}

/* Whether a neighbour of the loop lies between the loop and a line. Its own copies do not count,
 * nor does a loop that the line controls. */
static gboolean is_beyond_neighbour(const GmsLoopMapper *mapper, guint32 loop, guint32 line)
{
    const GmsControlFlow *flow = mapper->flow;
    const GmsLoopDraft *draft = &mapper->drafts[loop];

    for (guint32 i = 0; i < flow->n_loops; i++) {
        const GmsLoopDraft *other = &mapper->drafts[i];

        if (other->main_line <= MIN(line, draft->last_own_line) ||
            other->main_line >= MAX(line, draft->first_own_line) || !is_neighbour(flow, i, loop) ||
            !gms_loop_drafts_share_context(other, draft))
            continue;

        guint32 control = other->control.innermost->place.line;
        if (control != line && control != draft->control.innermost->place.line)
            return TRUE;
    }
    return FALSE;
}

/* A loop has inside instructions of a line, out of all that its function has. */
typedef struct {
    guint32 loop, line, inside, all;
} Share;

static GArray *count_shares(const GmsLoopMapper *mapper)
{
    const GmsControlFlow *flow = mapper->flow;
    g_autoptr(GArray) level_counts = g_array_new(FALSE, TRUE, sizeof(guint32));
    g_autoptr(GArray) loop_counts = g_array_new(FALSE, TRUE, sizeof(guint32));
    Counter by_level = {.counts = level_counts}, by_loop = {.counts = loop_counts};
    GArray *shares = g_array_new(FALSE, FALSE, sizeof(Share));

    for (guint32 i = 0; i < flow->n_steps; i++)
        if (flow->steps[i].operation != GMS_OPERATION_PADDING)
            count_step(mapper, i, &by_level, &by_loop);
    for (guint32 id = 0; id < by_loop.keys.count; id++) {
        Share share = {by_loop.keys.keys[id].third, by_loop.keys.keys[id].second,
                       g_array_index(loop_counts, guint32, id), 0};
        GmsFrameStack control = mapper->drafts[share.loop].control;

        if (share.line == 0)
            continue;
        share.all =
            *counter_at(&by_level, control.innermost->place.file, share.line, control.count - 1);
        g_array_append_val(shares, share);
    }
    gms_key_table_clear(&by_level.keys);
    gms_key_table_clear(&by_loop.keys);
    return shares;
}

/* A compiler gives a value that several loops share the line of any one of them. */
static void offer_line(GmsLoopMapper *mapper, Share share)
{
    GmsLoopDraft *draft = &mapper->drafts[share.loop];
    guint32 control = draft->control.innermost->place.line;

    if (2 * share.inside < share.all && is_beyond_neighbour(mapper, share.loop, share.line)) {
        draft->has_foreign_control |= share.line == control;
    } else if (share.inside > MOST_STRAYS || share.all < STRAY_RATIO * share.inside) {
        draft->lowest_line =
            draft->n_located == 0 ? share.line : MIN(draft->lowest_line, share.line);
        draft->last_line = MAX(draft->last_line, share.line);
        draft->n_located += share.inside;
        draft->n_before += share.line < control ? share.inside : 0;
    }
}

static void collect_lines(GmsLoopMapper *mapper)
{
    g_autoptr(GArray) list = count_shares(mapper);
    const Share *shares = (const Share *)(void *)list->data;

    for (guint i = 0; i < list->len; i++) {
        GmsLoopDraft *draft = &mapper->drafts[shares[i].loop];

        if (shares[i].inside > draft->n_on_main_line) {
            draft->main_line = draft->first_own_line = draft->last_own_line = shares[i].line;
            draft->n_on_main_line = shares[i].inside;
        }
    }
    for (guint i = 0; i < list->len; i++) {
        GmsLoopDraft *draft = &mapper->drafts[shares[i].loop];

        if (2 * shares[i].inside >= shares[i].all) {
            draft->first_own_line = MIN(draft->first_own_line, shares[i].line);
            draft->last_own_line = MAX(draft->last_own_line, shares[i].line);
        }
    }
    for (guint i = 0; i < list->len; i++)
        offer_line(mapper, shares[i]);
}

static void bound_lines(const GmsLoopMapper *mapper, GmsLoopDraft *draft)
{
    if (draft->control.count == 0)
        return;

    GmsPlace control = draft->control.innermost->place;
    if (draft->has_foreign_control)
        draft->first_line = draft->n_located > 0 ? draft->lowest_line : draft->main_line;
    /* A few instructions from earlier lines were moved in. If most are, the test comes last. */
    else if (2 * draft->n_before > draft->n_located)
        draft->first_line = draft->lowest_line;
    else
        draft->first_line = control.line;
    draft->last_line = MAX(draft->last_line, draft->first_line);
    /* Compilers leave some inlined instructions out of their scope. */
    if (draft->control.count == 1 && control.file == mapper->opening.file &&
        mapper->opening.line <= draft->last_line)
        draft->first_line = MAX(draft->first_line, mapper->opening.line);
    draft->head_line = draft->first_line;
}

/* The test of an outer loop may carry a line of the inner one, as it does under OpenMP. */
static void enclose_inner_loops(GmsLoopMapper *mapper)
{
    for (guint32 i = mapper->flow->n_loops; i-- > 0;) {
        guint32 parent = mapper->flow->loops[i].parent;
        const GmsLoopDraft *inner = &mapper->drafts[i];
        GmsLoopDraft *outer = parent != GMS_NONE ? &mapper->drafts[parent] : NULL;

        if (outer && gms_loop_drafts_share_context(inner, outer)) {
            outer->first_line = MIN(outer->first_line, inner->first_line);
            outer->last_line = MAX(outer->last_line, inner->last_line);
        }
    }
}

void gms_loop_mapper_find_lines(GmsLoopMapper *mapper)
{
    find_controls(mapper);
    while (widen_controls(mapper))
        continue;
    collect_lines(mapper);
    for (guint32 i = 0; i < mapper->flow->n_loops; i++)
        bound_lines(mapper, &mapper->drafts[i]);
    enclose_inner_loops(mapper);
}
