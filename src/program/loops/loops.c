/* Merges the copies that a compiler makes of a loop, and gives each instruction its loop. */

#include "program/loops/loops.h"

#include "program/loops/drafts.h"

/* The test of a copy may carry another line, so loops side by side are also known by their ends. */
static gboolean are_copies(const GmsLoopMapper *mapper, guint32 first, guint32 second)
{
    const GmsLoopDraft *a = &mapper->drafts[first], *b = &mapper->drafts[second];
    gboolean are_siblings = mapper->flow->loops[first].parent == mapper->flow->loops[second].parent;

    return (a->head_line == b->head_line ||
            (a->last_line == b->last_line && (are_siblings || a->first_line == b->first_line))) &&
           gms_loop_drafts_share_context(a, b);
}

/* The earlier loop that this one is a copy of, or else itself. */
static guint32 find_original(const GmsLoopMapper *mapper, guint32 loop)
{
    for (guint32 other = 0; other < loop; other++)
        if (are_copies(mapper, other, loop))
            return other;
    return loop;
}

/* The drafts of the first copies, by source loop. */
static GPtrArray *merge_copies(GmsLoopMapper *mapper, GmsCodeLoops *result)
{
    const GmsControlFlow *flow = mapper->flow;
    GPtrArray *originals = g_ptr_array_new();

    result->loops = g_new0(GmsCodeLoop, flow->n_loops + 1);
    for (guint32 i = 0; i < flow->n_loops; i++) {
        const GmsMachineLoop *machine = &flow->loops[i];
        GmsLoopDraft *draft = &mapper->drafts[i],
                     *original = &mapper->drafts[find_original(mapper, i)];

        if (original == draft) {
            draft->merged = result->n_loops++;
            g_ptr_array_add(originals, draft);
            result->loops[draft->merged].address =
                flow->steps[flow->blocks[machine->header].first].address;
            result->loops[draft->merged].parent =
                machine->parent == GMS_NONE ? GMS_NONE : mapper->drafts[machine->parent].merged;
        }
        draft->merged = original->merged;
        original = originals->pdata[draft->merged];
        original->first_line = MIN(original->first_line, draft->first_line);
        original->last_line = MAX(original->last_line, draft->last_line);
    }
    return originals;
}

static void copy_frames(GmsCodeLoops *result, const GPtrArray *originals)
{
    guint32 count = 0;

    for (guint32 i = 0; i < result->n_loops; i++)
        count += MAX(((const GmsLoopDraft *)originals->pdata[i])->control.count, 1);
    GmsFrame *next = result->frames = g_new0(GmsFrame, count + 1);
    for (guint32 i = 0; i < result->n_loops; i++) {
        const GmsLoopDraft *draft = originals->pdata[i];

        for (guint32 k = 0; k < draft->control.count; k++)
            next[k] = draft->control.innermost[k];
        next->place.line = draft->first_line;
        result->loops[i].frames = next;
        result->loops[i].n_frames = MAX(draft->control.count, 1);
        result->loops[i].last_line = draft->last_line;
        next += result->loops[i].n_frames;
    }
}

/* A remainder that was unrolled whole is no loop in the machine code, but its lines give it away.
 */
static guint32 refine_by_line(const GmsCodeLoops *result, const GPtrArray *originals,
                              const guint32 *first_child, const guint32 *next_sibling,
                              GmsFrameStack stack, guint32 loop)
{
    guint32 child = first_child[loop == GMS_NONE ? result->n_loops : loop];

    while (child != GMS_NONE) {
        const GmsLoopDraft *draft = originals->pdata[child];
        guint32 line = gms_frame_stack_find_line(stack, draft->control);

        if (line > draft->first_line && line <= draft->last_line) {
            loop = child;
            child = first_child[child];
        } else {
            child = next_sibling[child];
        }
    }
    return loop;
}

static void add_instructions(const GmsLoopMapper *mapper, GmsCodeLoops *result,
                             const GPtrArray *originals)
{
    const GmsControlFlow *flow = mapper->flow;
    g_autofree guint32 *first_child = gms_ids_new(result->n_loops + 1);
    g_autofree guint32 *next_sibling = gms_ids_new(result->n_loops + 1);

    for (guint32 i = 0; i < result->n_loops; i++) {
        guint32 *first = &first_child[MIN(result->loops[i].parent, result->n_loops)];

        next_sibling[i] = *first;
        *first = i;
    }
    result->n_instructions = flow->n_steps;
    result->instructions = g_new(GmsLoopInstruction, flow->n_steps);
    for (guint32 i = 0; i < flow->n_steps; i++) {
        const GmsStep *step = &flow->steps[i];
        guint32 machine = gms_control_flow_loop_of(flow, i);
        guint32 loop = machine == GMS_NONE ? GMS_NONE : mapper->drafts[machine].merged;

        if (mapper->frames && result->n_loops > 0)
            loop = refine_by_line(result, originals, first_child, next_sibling,
                                  gms_loop_mapper_get_stack(mapper, i), loop);
        result->instructions[i] =
            (GmsLoopInstruction){step->address, loop, step->target, step->operation};
    }
}

static GmsFrames *locate_steps(GmsProgram *program, const GmsControlFlow *flow)
{
    g_autofree guint64 *addresses = g_new(guint64, flow->n_steps);

    for (guint32 i = 0; i < flow->n_steps; i++)
        addresses[i] = flow->steps[i].address;
    return gms_program_locate(program, addresses, flow->n_steps, NULL);
}

GmsCodeLoops *gms_code_loops_new(GmsProgram *program, guint32 function)
{
    g_autoptr(GmsControlFlow) flow = gms_control_flow_new(program, function);

    if (!flow)
        return NULL;

    g_autoptr(GmsFrames) frames = flow->n_loops > 0 ? locate_steps(program, flow) : NULL;
    g_autofree GmsLoopDraft *drafts = g_new0(GmsLoopDraft, flow->n_loops + 1);
    GmsLoopMapper mapper = {flow, frames, gms_program_function_place(program, function), drafts};
    GmsCodeLoops *result = g_new0(GmsCodeLoops, 1);

    if (frames)
        gms_loop_mapper_find_lines(&mapper);

    g_autoptr(GPtrArray) originals = merge_copies(&mapper, result);
    copy_frames(result, originals);
    add_instructions(&mapper, result, originals);
    return result;
}

void gms_code_loops_free(GmsCodeLoops *loops)
{
    g_free(loops->loops);
    g_free(loops->instructions);
    g_free(loops->frames);
    g_free(loops);
}

guint32 gms_code_loops_find_instruction(const GmsCodeLoops *loops, guint64 address)
{
    guint32 low = 0, high = loops->n_instructions;

    while (low < high) {
        guint32 middle = low + (high - low) / 2;
        if (loops->instructions[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? low - 1 : GMS_NONE;
}
