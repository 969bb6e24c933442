#pragma once

#include "program/loops/operations.h"

/* The loops of one function as its author wrote them. The copies that a compiler makes of a loop,
 * such as its vector form and its remainder, are one loop. Immutable. */

typedef struct {
    guint32 parent; /* an earlier loop, or GMS_NONE */
    /* Where it starts, and the calls through which that was inlined; innermost first. There is at
     * least one frame. Its file is NULL without debug information. */
    guint32 n_frames;
    const GmsFrame *frames;
    guint32 last_line;
    guint64 address; /* of its first copy's header */
} GmsCodeLoop;

typedef struct {
    guint64 address;
    guint32 loop;   /* the innermost that holds it, or GMS_NONE */
    guint32 target; /* the instruction that it jumps to, or GMS_NONE */
    GmsOperation operation;
} GmsLoopInstruction;

typedef struct {
    guint32 n_loops, n_instructions;
    GmsCodeLoop *loops;
    GmsLoopInstruction *instructions; /* by address */
    GmsFrame *frames;                 /* what the loops point into */
} GmsCodeLoops;

/* NULL if the function's code cannot be decoded. */
GmsCodeLoops *gms_code_loops_new(GmsProgram *program, guint32 function);
void gms_code_loops_free(GmsCodeLoops *loops);

/* The index of the last instruction that starts at or before address, or GMS_NONE. */
guint32 gms_code_loops_find_instruction(const GmsCodeLoops *loops, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsCodeLoops, gms_code_loops_free)
