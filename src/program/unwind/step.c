#include "program/unwind/frame.h"

static gboolean read_saved(const GmsUnwindFrame *frame, guint64 address, guint number,
                           guint64 *value)
{
    /* Compilers leave a register's rule as it is once an epilogue has popped the register. Its slot
     * is then below the copy, and the register already holds the caller's value. */
    if (address < frame->stack_start) {
        *value = frame->state.registers[number];
        return gms_thread_state_knows(&frame->state, number);
    }
    return gms_unwind_frame_read(frame, address, frame->machine->word_size, value);
}

/* cfa is NULL for the rule that gives the CFA. */
static gboolean apply(const GmsUnwindFrame *frame, const GmsRegisterRule *rule, const guint64 *cfa,
                      guint64 *value)
{
    switch (rule->kind) {
    case GMS_RULE_REGISTER:
        if (!gms_thread_state_knows(&frame->state, rule->base))
            return FALSE;
        *value = frame->state.registers[rule->base] + rule->offset;
        return TRUE;
    case GMS_RULE_CFA:
        *value = cfa ? *cfa + rule->offset : 0;
        return cfa != NULL;
    case GMS_RULE_AT_CFA:
        return cfa && read_saved(frame, *cfa + rule->offset, rule->number, value);
    case GMS_RULE_EXPRESSION:
        return gms_unwind_frame_evaluate(frame, rule, cfa, value);
    case GMS_RULE_AT_EXPRESSION:
        return gms_unwind_frame_evaluate(frame, rule, cfa, value) &&
               read_saved(frame, *value, rule->number, value);
    default:
        return FALSE;
    }
}

gboolean gms_unwind_frame_step(GmsUnwindFrame *frame, const GmsFrameRule *rule)
{
    GmsThreadState *state = &frame->state;
    guint stack_pointer = frame->machine->stack_pointer;
    guint64 values[GMS_UNWIND_REGISTERS], cfa, known = state->known;
    guint64 pc = state->registers[rule->return_register];

    if (!apply(frame, &rule->cfa, NULL, &cfa))
        return FALSE;
    for (guint i = 0; i < rule->n_changed; i++) {
        guint64 bit = G_GUINT64_CONSTANT(1) << rule->changed[i].number;
        values[i] = 0;
        known = apply(frame, &rule->changed[i], &cfa, &values[i]) ? known | bit : known & ~bit;
        if (rule->changed[i].number == rule->return_register)
            pc = values[i];
    }
    pc &= frame->code_mask;

    /* A caller's frame lies above its callee's, except behind a handler with a stack of its own. */
    guint64 sp = state->registers[stack_pointer];
    if (!(known >> rule->return_register & 1) ||
        (!rule->is_signal_frame && (cfa < sp || (cfa == sp && pc == state->pc))))
        return FALSE;

    state->registers[stack_pointer] = cfa;
    for (guint i = 0; i < rule->n_changed; i++)
        state->registers[rule->changed[i].number] = values[i];
    /* The call overwrote the caller's own return address, if that was in a register. */
    state->known = known & ~(G_GUINT64_CONSTANT(1) << rule->return_register);
    state->pc = pc;
    return TRUE;
}
