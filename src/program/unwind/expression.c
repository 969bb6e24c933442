/* Evaluates the DWARF expressions of call frame information. Linkers write them for PLT entries,
 * compilers for realigned stacks, and C libraries for signal frames. */
#include "program/dwarf/file.h"
#include "program/unwind/frame.h"

#define MAX_VALUES 64
/* An expression can branch backward. */
#define MAX_OPERATIONS 1024

typedef struct {
    const GmsUnwindFrame *frame;
    const guint8 *start;
    GmsCursor code; /* its `failed` stands for every kind of failure */
    guint64 values[MAX_VALUES];
    guint count;
} Evaluator;

static void push(Evaluator *evaluator, guint64 value)
{
    if (evaluator->count == MAX_VALUES)
        evaluator->code.failed = TRUE;
    else
        evaluator->values[evaluator->count++] = value;
}

static guint64 peek(Evaluator *evaluator, guint64 depth)
{
    if (depth < evaluator->count)
        return evaluator->values[evaluator->count - 1 - depth];
    evaluator->code.failed = TRUE;
    return 0;
}

static guint64 pop(Evaluator *evaluator)
{
    guint64 value = peek(evaluator, 0);

    evaluator->count -= evaluator->count > 0;
    return value;
}

static void push_register(Evaluator *evaluator, guint64 number)
{
    const GmsUnwindFrame *frame = evaluator->frame;
    guint64 offset = gms_cursor_leb(&evaluator->code, TRUE);

    if (gms_thread_state_knows(&frame->state, number))
        push(evaluator, frame->state.registers[number] + offset);
    else if (number == frame->machine->on_entry.return_register)
        push(evaluator, frame->state.pc + offset); /* x86 numbers its pc so */
    else
        evaluator->code.failed = TRUE;
}

static void push_memory(Evaluator *evaluator, guint64 size)
{
    guint64 value = 0;

    if ((size != 4 && size != 8) ||
        !gms_unwind_frame_read(evaluator->frame, pop(evaluator), size, &value))
        evaluator->code.failed = TRUE;
    push(evaluator, value);
}

/* DW_OP_const1u to DW_OP_const8s alternate between unsigned and signed, and double in size. */
static void push_constant(Evaluator *evaluator, guint operation)
{
    guint index = operation - DW_OP_const1u, size = 1U << index / 2;
    guint64 value = gms_cursor_uint(&evaluator->code, size);

    push(evaluator, index % 2 ? gms_sign_extend(value, 8 * size) : value);
}

static void jump(Evaluator *evaluator, gboolean taken)
{
    GmsCursor *code = &evaluator->code;
    guint64 distance = gms_sign_extend(gms_cursor_uint(code, 2), 16);
    guint64 target = (code->at - evaluator->start) + distance;

    if (taken) {
        code->at = evaluator->start;
        gms_cursor_take(code, target);
    }
}

/* Moves the top value under the next count - 1. */
static void rotate(Evaluator *evaluator, guint count)
{
    guint64 values[3];

    for (guint i = 0; i < count; i++)
        values[i] = pop(evaluator);
    push(evaluator, values[0]);
    for (guint i = count; i-- > 1;)
        push(evaluator, values[i]);
}

static guint64 calculate(Evaluator *evaluator, guint operation)
{
    guint64 right = pop(evaluator), left = pop(evaluator);

    switch (operation) {
    case DW_OP_and:
        return left & right;
    case DW_OP_or:
        return left | right;
    case DW_OP_xor:
        return left ^ right;
    case DW_OP_plus:
        return left + right;
    case DW_OP_minus:
        return left - right;
    case DW_OP_mul:
        return left * right;
    case DW_OP_shl:
        return right < 64 ? left << right : 0;
    case DW_OP_shr:
        return right < 64 ? left >> right : 0;
    case DW_OP_shra:
        return (gint64)left >> MIN(right, 63);
    case DW_OP_eq:
        return left == right;
    case DW_OP_ne:
        return left != right;
    case DW_OP_lt:
        return (gint64)left < (gint64)right;
    case DW_OP_le:
        return (gint64)left <= (gint64)right;
    case DW_OP_gt:
        return (gint64)left > (gint64)right;
    case DW_OP_ge:
        return (gint64)left >= (gint64)right;
    default:
        evaluator->code.failed = TRUE;
        return 0;
    }
}

static void execute(Evaluator *evaluator, guint operation)
{
    GmsCursor *code = &evaluator->code;

    switch (operation) {
    case DW_OP_lit0 ... DW_OP_lit31:
        push(evaluator, operation - DW_OP_lit0);
        break;
    case DW_OP_const1u ... DW_OP_const8s:
        push_constant(evaluator, operation);
        break;
    case DW_OP_constu:
    case DW_OP_consts:
        push(evaluator, gms_cursor_leb(code, operation == DW_OP_consts));
        break;
    case DW_OP_breg0 ... DW_OP_breg31:
        push_register(evaluator, operation - DW_OP_breg0);
        break;
    case DW_OP_bregx:
        push_register(evaluator, gms_cursor_uleb(code));
        break;
    case DW_OP_deref:
        push_memory(evaluator, evaluator->frame->machine->word_size);
        break;
    case DW_OP_deref_size:
        push_memory(evaluator, gms_cursor_uint(code, 1));
        break;
    case DW_OP_dup:
    case DW_OP_over:
        push(evaluator, peek(evaluator, operation == DW_OP_over));
        break;
    case DW_OP_pick:
        push(evaluator, peek(evaluator, gms_cursor_uint(code, 1)));
        break;
    case DW_OP_drop:
        pop(evaluator);
        break;
    case DW_OP_swap:
    case DW_OP_rot:
        rotate(evaluator, operation == DW_OP_swap ? 2 : 3);
        break;
    case DW_OP_plus_uconst:
        push(evaluator, pop(evaluator) + gms_cursor_uleb(code));
        break;
    case DW_OP_neg:
        push(evaluator, -pop(evaluator));
        break;
    case DW_OP_not:
        push(evaluator, ~pop(evaluator));
        break;
    case DW_OP_skip:
    case DW_OP_bra:
        jump(evaluator, operation == DW_OP_skip || pop(evaluator) != 0);
        break;
    case DW_OP_nop:
        break;
    default:
        push(evaluator, calculate(evaluator, operation));
    }
}

gboolean gms_unwind_frame_evaluate(const GmsUnwindFrame *frame, const GmsRegisterRule *rule,
                                   const guint64 *cfa, guint64 *value)
{
    Evaluator evaluator = {
        .frame = frame,
        .code = gms_cursor_new(rule->expression, rule->expression_size, FALSE),
    };

    evaluator.start = evaluator.code.at;
    if (cfa)
        push(&evaluator, *cfa);
    for (guint i = 0; gms_cursor_left(&evaluator.code) > 0; i++) {
        if (i == MAX_OPERATIONS || evaluator.code.failed)
            return FALSE;
        execute(&evaluator, gms_cursor_uint(&evaluator.code, 1));
    }
    *value = pop(&evaluator);
    if (frame->machine->word_size == 4)
        *value &= G_MAXUINT32;
    return !evaluator.code.failed;
}
