#pragma once

#include "base/bytes.h"
#include "program/unwind/machine.h"
#include "program/unwind/thread-state.h"

/* One frame of a stack that is being unwound. */
typedef struct {
    GmsThreadState state; /* with this frame's registers */
    const GmsUnwindMachine *machine;
    guint64 stack_start; /* the address of the copy's first byte */
    guint64 code_mask;   /* the bits of a return address that are the address */
} GmsUnwindFrame;

/* Reads size bytes, which is 4 or 8, from the copy of the stack. */
static inline gboolean gms_unwind_frame_read(const GmsUnwindFrame *frame, guint64 address,
                                             guint size, guint64 *value)
{
    guint64 offset = address - frame->stack_start;

    if (offset >= frame->state.stack_size || size > frame->state.stack_size - offset)
        return FALSE;
    *value = gms_read_word(frame->state.stack + offset, size, FALSE);
    return TRUE;
}

/* The value of a rule's DWARF expression. cfa, unless NULL, is on the expression's stack at first.
 */
gboolean gms_unwind_frame_evaluate(const GmsUnwindFrame *frame, const GmsRegisterRule *rule,
                                   const guint64 *cfa, guint64 *value);

/* Turns frame into its caller's. FALSE, with frame unchanged, if the caller cannot be found. */
gboolean gms_unwind_frame_step(GmsUnwindFrame *frame, const GmsFrameRule *rule);
