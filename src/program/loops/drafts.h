#pragma once

#include "program/loops/control-flow.h"

/* The source lines of each loop in a function's machine code, before its copies are merged. */

/* The frames of one instruction. Levels count from the outermost, which is 0. */
typedef struct {
    const GmsFrame *innermost;
    guint32 count;
} GmsFrameStack;

/* What is known of a machine loop's source. */
typedef struct {
    GmsFrameStack control; /* down to the frame that holds the loop; empty while no line is known */
    guint32 first_line, last_line;
    guint32 head_line;                        /* first_line, before the inner loops widen it */
    guint32 lowest_line, n_before, n_located; /* of its instructions; n_before precede control */
    guint32 main_line, n_on_main_line;        /* the line that has most of them */
    guint32 first_own_line, last_own_line;    /* around that, and those that lie mostly in it */
    gboolean has_foreign_control;             /* its line belongs to other code */
    guint32 merged;                           /* its index among the source loops */
} GmsLoopDraft;

typedef struct {
    const GmsControlFlow *flow;
    const GmsFrames *frames;
    GmsPlace opening;     /* of the function */
    GmsLoopDraft *drafts; /* by machine loop */
} GmsLoopMapper;

/* Fills in the drafts, which start as zeros, all but merged. */
void gms_loop_mapper_find_lines(GmsLoopMapper *mapper);

GmsFrameStack gms_loop_mapper_get_stack(const GmsLoopMapper *mapper, guint32 step);
/* The line that stack has in the inlined call that context ends in, or 0 if it is not in there. */
guint32 gms_frame_stack_find_line(GmsFrameStack stack, GmsFrameStack context);
/* Whether both lie in one file of the same inlined call, so that their lines can be compared. */
gboolean gms_loop_drafts_share_context(const GmsLoopDraft *a, const GmsLoopDraft *b);
