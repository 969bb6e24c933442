/* Debug information says nothing of loops, so their lines are told from those of their
 * instructions. An optimiser moves instructions about, but the branches that end or repeat a loop
 * stay with the line that controls it. */

#include "program/loops/loops.h"

#include "base/key-table.h"
#include "program/loops/control-flow.h"

/* A line is no part of a loop that holds only a few strays out of its many instructions. */
#define MOST_STRAYS 4
#define STRAY_RATIO 8

/* The frames of one instruction. Levels count from the outermost, which is 0. */
typedef struct {
    const GmsFrame *innermost;
    guint32 count;
} Stack;

/* What is known of a machine loop's source. */
typedef struct {
    Stack control; /* down to the frame that holds the loop; empty while no line is known */
    guint32 first_line, last_line;
    guint32 lowest_line, n_before, n_located; /* of its instructions; n_before precede control */
    guint32 merged;                           /* its index among the source loops */
} Draft;

typedef struct {
    const GmsControlFlow *flow;
    const GmsFrames *frames;
    GmsPlace opening; /* of the function */
    Draft *drafts;    /* by machine loop */
} Mapper;

static Stack stack_of(const Mapper *mapper, guint32 step)
{
    const guint32 *first = &mapper->frames->first[step];

    return (Stack){&mapper->frames->frames[first[0]], first[1] - first[0]};
}

static GmsPlace place_at(Stack stack, guint32 level)
{
    return stack.innermost[stack.count - 1 - level].place;
}

/* The line that stack has in the inlined call that context ends in, or 0 if it is not in there. */
static guint32 line_in(Stack stack, Stack context)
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

static guint32 loop_of_step(const GmsControlFlow *flow, guint32 step)
{
    return flow->blocks[flow->steps[step].block].loop;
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
static void offer_control(Draft *draft, Stack stack)
{
    GmsPlace place = stack.innermost->place;

    if (place.file && place.line > 0 &&
        (draft->control.count == 0 || stack.count < draft->control.count ||
         (stack.count == draft->control.count &&
          place.line < draft->control.innermost->place.line)))
        draft->control = stack;
}

static void find_controls(Mapper *mapper)
{
    const GmsControlFlow *flow = mapper->flow;

    for (guint32 i = 0; i < flow->n_steps; i++) {
        if (flow->steps[i].operation != GMS_OPERATION_BRANCH)
            continue;
        for (guint32 loop = loop_of_step(flow, i); loop != GMS_NONE;
             loop = flow->loops[loop].parent)
            if (ends_or_repeats(flow, loop, flow->steps[i].block))
                offer_control(&mapper->drafts[loop], stack_of(mapper, i));
    }
    /* A loop without a condition is known by its outermost and earliest line. */
    g_autofree Draft *others = g_new0(Draft, flow->n_loops + 1);
    for (guint32 i = 0; i < flow->n_steps; i++)
        if (loop_of_step(flow, i) != GMS_NONE)
            offer_control(&others[loop_of_step(flow, i)], stack_of(mapper, i));
    for (guint32 loop = 0; loop < flow->n_loops; loop++)
        if (mapper->drafts[loop].control.count == 0)
            mapper->drafts[loop].control = others[loop].control;
}

/* A loop whose condition was inlined, as an iterator's is, belongs further out: to the call that
 * holds most of its instructions. Returns whether any loop was moved a step outward. */
static gboolean widen_controls(Mapper *mapper)
{
    const GmsControlFlow *flow = mapper->flow;
    g_autofree gint32 *balance = g_new0(gint32, flow->n_loops + 1);
    gboolean widened = FALSE;

    for (guint32 i = 0; i < flow->n_steps; i++)
        for (guint32 loop = loop_of_step(flow, i); loop != GMS_NONE;
             loop = flow->loops[loop].parent)
            balance[loop] += line_in(stack_of(mapper, i), mapper->drafts[loop].control) ? 1 : -1;
    for (guint32 loop = 0; loop < flow->n_loops; loop++) {
        Stack *control = &mapper->drafts[loop].control;

        if (balance[loop] < 0 && control->count > 1) {
            *control = (Stack){control->innermost + 1, control->count - 1};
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

static void count_step(const Mapper *mapper, guint32 step, Counter *by_level, Counter *by_loop)
{
    const GmsControlFlow *flow = mapper->flow;
    Stack stack = stack_of(mapper, step);

    for (guint32 level = 0; level < stack.count; level++)
        ++*counter_at(by_level, place_at(stack, level).file, place_at(stack, level).line, level);
    for (guint32 loop = loop_of_step(flow, step); loop != GMS_NONE; loop = flow->loops[loop].parent)
        ++*counter_at(by_loop, NULL, line_in(stack, mapper->drafts[loop].control), loop);
}

static void find_lines(Mapper *mapper)
{
    const GmsControlFlow *flow = mapper->flow;
    g_autoptr(GArray) level_counts = g_array_new(FALSE, TRUE, sizeof(guint32));
    g_autoptr(GArray) loop_counts = g_array_new(FALSE, TRUE, sizeof(guint32));
    Counter by_level = {.counts = level_counts}, by_loop = {.counts = loop_counts};

    for (guint32 i = 0; flow->n_loops > 0 && i < flow->n_steps; i++)
        if (flow->steps[i].operation != GMS_OPERATION_PADDING)
            count_step(mapper, i, &by_level, &by_loop);
    for (guint32 id = 0; id < by_loop.keys.count; id++) {
        Draft *draft = &mapper->drafts[by_loop.keys.keys[id].third];
        guint32 line = by_loop.keys.keys[id].second;
        guint32 inside = g_array_index(loop_counts, guint32, id);

        if (line == 0)
            continue;
        GmsPlace control = draft->control.innermost->place;
        guint32 all = *counter_at(&by_level, control.file, line, draft->control.count - 1);
        if (inside <= MOST_STRAYS && all >= STRAY_RATIO * inside)
            continue;
        draft->lowest_line = draft->n_located == 0 ? line : MIN(draft->lowest_line, line);
        draft->last_line = MAX(draft->last_line, line);
        draft->n_located += inside;
        draft->n_before += line < control.line ? inside : 0;
    }
    gms_key_table_clear(&by_level.keys);
    gms_key_table_clear(&by_loop.keys);

    /* A few instructions from earlier lines were moved in. If most are, the test comes last. */
    for (Draft *draft = mapper->drafts; draft < mapper->drafts + flow->n_loops; draft++) {
        if (draft->control.count > 0)
            draft->first_line = 2 * draft->n_before > draft->n_located
                                    ? draft->lowest_line
                                    : draft->control.innermost->place.line;
        draft->last_line = MAX(draft->last_line, draft->first_line);
        /* Compilers leave some inlined instructions out of their scope. */
        if (draft->control.count == 1 &&
            draft->control.innermost->place.file == mapper->opening.file &&
            mapper->opening.line <= draft->last_line)
            draft->first_line = MAX(draft->first_line, mapper->opening.line);
    }
}

static gboolean share_context(const Draft *a, const Draft *b)
{
    return a->control.count == b->control.count && line_in(a->control, b->control) > 0;
}

/* The earlier loop that this one is a copy of, or else itself. */
static guint32 find_original(const Mapper *mapper, guint32 loop)
{
    const Draft *draft = &mapper->drafts[loop];

    for (guint32 other = 0; other < loop; other++)
        if (mapper->drafts[other].first_line == draft->first_line &&
            share_context(&mapper->drafts[other], draft))
            return other;
    return loop;
}

/* The drafts of the first copies, by source loop. */
static GPtrArray *merge_copies(Mapper *mapper, GmsCodeLoops *result)
{
    const GmsControlFlow *flow = mapper->flow;
    GPtrArray *originals = g_ptr_array_new();

    result->loops = g_new0(GmsCodeLoop, flow->n_loops + 1);
    for (guint32 i = 0; i < flow->n_loops; i++) {
        const GmsMachineLoop *machine = &flow->loops[i];
        Draft *draft = &mapper->drafts[i], *original = &mapper->drafts[find_original(mapper, i)];

        if (original == draft) {
            draft->merged = result->n_loops++;
            g_ptr_array_add(originals, draft);
            result->loops[draft->merged].address =
                flow->steps[flow->blocks[machine->header].first].address;
            result->loops[draft->merged].parent =
                machine->parent == GMS_NONE ? GMS_NONE : mapper->drafts[machine->parent].merged;
        }
        draft->merged = original->merged;
        original->last_line = MAX(original->last_line, draft->last_line);
    }
    return originals;
}

static void copy_frames(GmsCodeLoops *result, const GPtrArray *originals)
{
    guint32 count = 0;

    for (guint32 i = 0; i < result->n_loops; i++)
        count += MAX(((const Draft *)originals->pdata[i])->control.count, 1);
    GmsFrame *next = result->frames = g_new0(GmsFrame, count + 1);
    for (guint32 i = 0; i < result->n_loops; i++) {
        const Draft *draft = originals->pdata[i];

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
                              const guint32 *first_child, const guint32 *next_sibling, Stack stack,
                              guint32 loop)
{
    guint32 child = first_child[loop == GMS_NONE ? result->n_loops : loop];

    while (child != GMS_NONE) {
        const Draft *draft = originals->pdata[child];
        guint32 line = line_in(stack, draft->control);

        if (line > draft->first_line && line <= draft->last_line) {
            loop = child;
            child = first_child[child];
        } else {
            child = next_sibling[child];
        }
    }
    return loop;
}

static void add_instructions(const Mapper *mapper, GmsCodeLoops *result, const GPtrArray *originals)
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
        guint32 machine = loop_of_step(flow, i);
        guint32 loop = machine == GMS_NONE ? GMS_NONE : mapper->drafts[machine].merged;

        if (mapper->frames && result->n_loops > 0)
            loop = refine_by_line(result, originals, first_child, next_sibling, stack_of(mapper, i),
                                  loop);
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
    g_autofree Draft *drafts = g_new0(Draft, flow->n_loops + 1);
    Mapper mapper = {flow, frames, gms_program_function_place(program, function), drafts};
    GmsCodeLoops *result = g_new0(GmsCodeLoops, 1);

    if (frames) {
        find_controls(&mapper);
        while (widen_controls(&mapper))
            continue;
        find_lines(&mapper);
    }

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
