#pragma once

#include "program/instructions.h"

/* What an instruction does, as far as loops and the advice about them need to know. */

typedef enum {
    GMS_OPERATION_OTHER,
    GMS_OPERATION_PADDING,
    GMS_OPERATION_STOP, /* a return or a trap */
    GMS_OPERATION_CALL,
    GMS_OPERATION_JUMP,
    GMS_OPERATION_BRANCH,          /* a jump that depends on a condition */
    GMS_OPERATION_VECTOR_DIVISION, /* the divisions include square roots */
    GMS_OPERATION_SCALAR_DIVISION,
    GMS_OPERATION_INTEGER_DIVISION,
    GMS_OPERATION_VECTOR_ARITHMETIC, /* on floating-point numbers, as is the next */
    GMS_OPERATION_SCALAR_ARITHMETIC,
    GMS_N_OPERATIONS,
} GmsOperation;

GmsOperation gms_instruction_classify(GmsArch arch, const GmsInstruction *instruction);
/* Where a jump or a branch leads, or 0 if a register says that. */
guint64 gms_instruction_jump_target(GmsArch arch, const GmsInstruction *instruction);
