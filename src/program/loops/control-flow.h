#pragma once

#include "program/loops/operations.h"

/* One function's instructions as basic blocks, and the loops that these form. */

typedef struct {
    guint64 address;
    GmsOperation operation;
    guint32 target; /* the step that it jumps to, or GMS_NONE */
    guint32 block;
} GmsStep;

typedef struct {
    guint32 first, last; /* its steps */
    guint32 loop;        /* the innermost that holds it, or GMS_NONE */
} GmsBasicBlock;

typedef struct {
    guint32 header; /* the block by which it is entered */
    guint32 parent; /* an earlier loop, or GMS_NONE */
} GmsMachineLoop;

typedef struct {
    guint32 n_steps, n_blocks, n_loops;
    GmsStep *steps;           /* by address */
    GmsBasicBlock *blocks;    /* by address, and then the dispatch */
    guint32 *first_successor; /* block b leads to successors[first_successor[b]] up to [b + 1] */
    guint32 *successors;
    guint32 entry;    /* a block */
    guint32 dispatch; /* in threaded code, one that stands for all table jumps; else GMS_NONE */
    GmsMachineLoop *loops;
} GmsControlFlow;

/* NULL if the function's code cannot be decoded. */
GmsControlFlow *gms_control_flow_new(GmsProgram *program, guint32 function);
void gms_control_flow_free(GmsControlFlow *flow);
/* Fills in the loops, as the last step of making it. */
void gms_control_flow_find_loops(GmsControlFlow *flow);
/* Whether a block lies in a loop, or in one that is nested in it. */
gboolean gms_control_flow_loop_holds(const GmsControlFlow *flow, guint32 loop, guint32 block);

/* The innermost loop that holds a step, or GMS_NONE. */
static inline guint32 gms_control_flow_loop_of(const GmsControlFlow *flow, guint32 step)
{
    return flow->blocks[flow->steps[step].block].loop;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsControlFlow, gms_control_flow_free)
