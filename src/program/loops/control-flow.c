#include "program/loops/control-flow.h"

#include <string.h>

#include "base/sort.h"
#include "program/loops/jump-tables.h"

/* Functions that only raise an error are short, so longer ones are taken to return. */
#define LONGEST_RAISING_BYTES 512
/* An interpreter with threaded code has many handlers, and several jumps to them. */
#define FEWEST_THREADED_JUMPS 4
#define FEWEST_HANDLERS 32

typedef struct {
    GmsProgram *program;
    GmsArch arch;
    GArray *instructions;
    GmsControlFlow *flow;
    guint8 *is_target;   /* by step */
    GHashTable *returns; /* function to whether it may return */
    GArray *cases;       /* of GmsKeyed: from a table jump's step in key to the step in id */
    GArray *edges;       /* of GmsKeyed: from a block in key to the block in id */
} Builder;

static const GmsInstruction *instruction_at(const Builder *builder, guint32 step)
{
    return &g_array_index(builder->instructions, GmsInstruction, step);
}

static int compare_address_to_step(const void *address, const void *step)
{
    return GMS_COMPARE(*(const guint64 *)address, ((const GmsStep *)step)->address);
}

static guint32 find_step(const GmsControlFlow *flow, guint64 address)
{
    const GmsStep *step =
        bsearch(&address, flow->steps, flow->n_steps, sizeof *step, compare_address_to_step);

    return step ? (guint32)(step - flow->steps) : GMS_NONE;
}

static gboolean is_jump(GmsOperation operation)
{
    return operation == GMS_OPERATION_JUMP || operation == GMS_OPERATION_BRANCH;
}

static void add_steps(Builder *builder)
{
    GmsControlFlow *flow = builder->flow;

    for (guint32 i = 0; i < flow->n_steps; i++)
        flow->steps[i] =
            (GmsStep){instruction_at(builder, i)->address,
                      gms_instruction_classify(builder->arch, instruction_at(builder, i)), GMS_NONE,
                      GMS_NONE};
    for (guint32 i = 0; i < flow->n_steps; i++) {
        GmsStep *step = &flow->steps[i];
        guint64 address =
            is_jump(step->operation)
                ? gms_instruction_jump_target(builder->arch, instruction_at(builder, i))
                : 0;

        step->target = address ? find_step(flow, address) : GMS_NONE;
        if (step->target != GMS_NONE)
            builder->is_target[step->target] = TRUE;
        else if (address) /* It leads to another function. */
            step->operation =
                step->operation == GMS_OPERATION_JUMP ? GMS_OPERATION_STOP : GMS_OPERATION_OTHER;
    }
}

static void read_tables(Builder *builder)
{
    const GmsControlFlow *flow = builder->flow;

    for (guint32 i = 0; i < flow->n_steps; i++) {
        if (flow->steps[i].operation != GMS_OPERATION_JUMP || flow->steps[i].target != GMS_NONE)
            continue;

        g_autoptr(GArray) addresses =
            gms_jump_table_read(builder->program, builder->instructions, i);
        for (guint k = 0; k < addresses->len; k++) {
            guint32 target = find_step(flow, g_array_index(addresses, guint64, k));

            if (target == GMS_NONE)
                break;
            builder->is_target[target] = TRUE;
            g_array_append_val(builder->cases, ((GmsKeyed){i, target}));
        }
    }
}

static gboolean is_known_to_raise(const char *symbol)
{
    static const char *const names[] = {
        "abort",          "exit",         "_exit",         "__assert_fail",   "__stack_chk_fail",
        "_Unwind_Resume", "__cxa_throw",  "__cxa_rethrow", "_ZSt9terminatev", "longjmp",
        "_longjmp",       "__longjmp_chk"};
    gsize length = strcspn(symbol, "@");

    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        if (strlen(names[i]) == length && strncmp(symbol, names[i], length) == 0)
            return TRUE;
    return strstr(symbol, "_throw_") || g_str_has_prefix(symbol, "_gfortran_runtime_error") ||
           g_str_has_prefix(symbol, "_gfortran_os_error") ||
           g_str_has_prefix(symbol, "_gfortran_stop");
}

static gboolean may_return(const Builder *builder, guint32 function)
{
    const GmsPiece *entry = gms_program_function_entry(builder->program, function);

    if (entry && is_known_to_raise(entry->symbol))
        return FALSE;
    if (!entry || entry->end - entry->start > LONGEST_RAISING_BYTES ||
        gms_program_function_kind(builder->program, function) != GMS_FUNCTION_CODE)
        return TRUE;

    g_autoptr(GArray) code = gms_program_disassemble(builder->program, function);
    for (guint i = 0; i < code->len; i++) {
        const GmsInstruction *instruction = &g_array_index(code, GmsInstruction, i);
        GmsOperation operation = gms_instruction_classify(builder->arch, instruction);

        if (operation == GMS_OPERATION_STOP ||
            (is_jump(operation) && (instruction->callee != GMS_NONE ||
                                    !gms_instruction_jump_target(builder->arch, instruction))))
            return TRUE;
    }
    return FALSE;
}

/* What follows a call that never returns is unrelated code, and going on into it would invent
 * loops. That code is the target of some jump, so no other call has to be looked into. */
static void stop_at_raising_calls(Builder *builder)
{
    GmsControlFlow *flow = builder->flow;

    for (guint32 i = 0; i + 1 < flow->n_steps; i++) {
        guint32 callee = instruction_at(builder, i)->callee, next = i + 1;

        if (flow->steps[i].operation != GMS_OPERATION_CALL || callee == GMS_NONE)
            continue;
        while (next + 1 < flow->n_steps && flow->steps[next].operation == GMS_OPERATION_PADDING)
            next++;
        if (!builder->is_target[next] && next == i + 1)
            continue;

        gpointer key = GUINT_TO_POINTER(callee);
        if (!g_hash_table_contains(builder->returns, key))
            g_hash_table_insert(builder->returns, key,
                                GINT_TO_POINTER(may_return(builder, callee)));
        if (!g_hash_table_lookup(builder->returns, key))
            flow->steps[i].operation = GMS_OPERATION_STOP;
    }
}

/* The step that decides where control goes after this one. MIPS runs one more after a jump. */
static const GmsStep *deciding_step(const Builder *builder, guint32 step)
{
    return &builder->flow->steps[step - (builder->arch == GMS_ARCH_MIPS && step > 0)];
}

static gboolean goes_on(const Builder *builder, guint32 step)
{
    GmsOperation operation = deciding_step(builder, step)->operation;
    const GmsInstruction *instruction = instruction_at(builder, step);

    return operation != GMS_OPERATION_JUMP && operation != GMS_OPERATION_STOP &&
           step + 1 < builder->flow->n_steps &&
           instruction->address + instruction->size == instruction[1].address;
}

/* Padding that nothing reaches gets a block of its own, so that the code after it stands apart. */
static void add_blocks(Builder *builder)
{
    GmsControlFlow *flow = builder->flow;
    gboolean in_dead_padding = FALSE;

    flow->blocks = g_new(GmsBasicBlock, flow->n_steps + 1);
    for (guint32 i = 0; i < flow->n_steps; i++) {
        gboolean is_padding = flow->steps[i].operation == GMS_OPERATION_PADDING;
        gboolean is_cut_off = i == 0 || !goes_on(builder, i - 1);

        if (is_cut_off || builder->is_target[i] || (in_dead_padding && !is_padding) ||
            is_jump(deciding_step(builder, i - 1)->operation)) {
            flow->blocks[flow->n_blocks++] = (GmsBasicBlock){i, i, GMS_NONE};
            in_dead_padding = is_cut_off && is_padding && !builder->is_target[i];
        }
        flow->blocks[flow->n_blocks - 1].last = i;
        flow->steps[i].block = flow->n_blocks - 1;
    }
}

static void add_edge(Builder *builder, guint32 from, guint32 to)
{
    g_array_append_val(builder->edges, ((GmsKeyed){from, to}));
}

static gboolean ends_in_table_jump(const Builder *builder, guint32 block)
{
    const GmsStep *step = deciding_step(builder, builder->flow->blocks[block].last);

    return is_jump(step->operation) && step->target == GMS_NONE;
}

static void add_direct_edges(Builder *builder)
{
    const GmsControlFlow *flow = builder->flow;

    for (guint32 b = 0; b < flow->n_blocks; b++) {
        const GmsStep *step = deciding_step(builder, flow->blocks[b].last);

        if (step->target != GMS_NONE)
            add_edge(builder, b, flow->steps[step->target].block);
        if (goes_on(builder, flow->blocks[b].last))
            add_edge(builder, b, b + 1);
    }
}

/* The blocks that are no padding, and that only padding leads to, if anything does. */
static GArray *list_unreached(const Builder *builder)
{
    const GmsControlFlow *flow = builder->flow;
    GArray *unreached = g_array_new(FALSE, FALSE, sizeof(guint32));
    gboolean falls_in = FALSE;

    for (guint32 b = 0; b < flow->n_blocks; b++) {
        const GmsBasicBlock *block = &flow->blocks[b];
        gboolean is_reached = falls_in || builder->is_target[block->first] || b == flow->entry;
        gboolean is_padding = flow->steps[block->first].operation == GMS_OPERATION_PADDING;

        if (!is_reached && !is_padding)
            g_array_append_val(unreached, b);
        falls_in = (is_reached || !is_padding) && goes_on(builder, block->last);
    }
    return unreached;
}

/* Without its table, code that nothing else leads to is taken for a case of the nearest table jump
 * before it, or in threaded code for a handler that every such jump may lead to. */
static void guess_table_edges(Builder *builder, GArray *jumps)
{
    GmsControlFlow *flow = builder->flow;
    g_autoptr(GArray) cases = list_unreached(builder);

    if (jumps->len >= FEWEST_THREADED_JUMPS && cases->len >= FEWEST_HANDLERS) {
        guint32 dispatch = flow->dispatch = flow->n_blocks++;

        flow->blocks[dispatch] = flow->blocks[g_array_index(jumps, guint32, 0)];
        for (guint i = 0; i < jumps->len; i++)
            add_edge(builder, g_array_index(jumps, guint32, i), dispatch);
        g_array_set_size(jumps, 0);
        g_array_append_val(jumps, dispatch);
    }
    for (guint i = 0, jump = 0; jumps->len > 0 && i < cases->len; i++) {
        guint32 block = g_array_index(cases, guint32, i);

        while (jump + 1 < jumps->len && g_array_index(jumps, guint32, jump + 1) < block)
            jump++;
        add_edge(builder, g_array_index(jumps, guint32, jump), block);
    }
}

static void add_table_edges(Builder *builder)
{
    const GmsControlFlow *flow = builder->flow;
    g_autoptr(GArray) unread = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree guint8 *was_read = g_new0(guint8, flow->n_blocks);

    for (guint i = 0; i < builder->cases->len; i++) {
        const GmsKeyed *edge = &g_array_index(builder->cases, GmsKeyed, i);

        was_read[flow->steps[edge->key].block] = TRUE;
        add_edge(builder, flow->steps[edge->key].block, flow->steps[edge->id].block);
    }
    for (guint32 b = 0; b < flow->n_blocks; b++)
        if (!was_read[b] && ends_in_table_jump(builder, b))
            g_array_append_val(unread, b);
    guess_table_edges(builder, unread);
}

static void index_edges(GmsControlFlow *flow, GArray *edges)
{
    gms_sort_keyed((GmsKeyed *)(void *)edges->data, edges->len);
    flow->first_successor = g_new0(guint32, flow->n_blocks + 1);
    flow->successors = g_new(guint32, edges->len + 1);
    for (guint i = 0; i < edges->len; i++) {
        flow->first_successor[g_array_index(edges, GmsKeyed, i).key + 1]++;
        flow->successors[i] = g_array_index(edges, GmsKeyed, i).id;
    }
    for (guint32 b = 0; b < flow->n_blocks; b++)
        flow->first_successor[b + 1] += flow->first_successor[b];
}

GmsControlFlow *gms_control_flow_new(GmsProgram *program, guint32 function)
{
    g_autoptr(GArray) instructions = gms_program_disassemble(program, function);

    if (!instructions || instructions->len == 0)
        return NULL;

    g_autofree guint8 *is_target = g_new0(guint8, instructions->len);
    g_autoptr(GHashTable) returns = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(GmsKeyed));
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(GmsKeyed));
    GmsControlFlow *flow = g_new0(GmsControlFlow, 1);
    Builder builder = {
        program, gms_program_get_info(program)->arch, instructions, flow, is_target, returns, cases,
        edges};

    flow->dispatch = GMS_NONE;
    flow->n_steps = instructions->len;
    flow->steps = g_new(GmsStep, flow->n_steps);
    add_steps(&builder);
    read_tables(&builder);
    stop_at_raising_calls(&builder);
    add_blocks(&builder);

    guint32 entry = find_step(flow, gms_program_function_entry(program, function)->start);
    flow->entry = entry == GMS_NONE ? 0 : flow->steps[entry].block;
    add_direct_edges(&builder);
    add_table_edges(&builder);
    index_edges(flow, edges);
    gms_control_flow_find_loops(flow);
    return flow;
}

void gms_control_flow_free(GmsControlFlow *flow)
{
    g_free(flow->steps);
    g_free(flow->blocks);
    g_free(flow->first_successor);
    g_free(flow->successors);
    g_free(flow->loops);
    g_free(flow);
}
