#pragma once

#include "program/object.h"

/* Recognises calls from their bytes alone. A disassembler would have to start at the beginning of
 * the function, and may not know the architecture. */

typedef enum {
    GMS_BRANCH_NONE,
    GMS_BRANCH_DIRECT,
    GMS_BRANCH_INDIRECT,
} GmsBranchKind;

typedef struct {
    GmsBranchKind kind;
    guint64 target; /* for an indirect call the slot that it reads, where that is known; else 0 */
} GmsBranchInstruction;

/* The call that would return to address. end points at that address's byte, and available bytes
 * lie before it. */
GmsBranchInstruction gms_branch_call_before(const GmsObject *object, const guint8 *end,
                                            guint64 available, guint64 address, gboolean is_thumb);
/* Instructions start at multiples of this. */
guint gms_branch_alignment(GmsArch arch);

/* These are shared with the search for other references. */

/* The length of an x86 instruction of one opcode byte and these operand bytes, with no constant. */
guint gms_branch_measure_x86_operand(guint8 modrm, guint8 sib);
/* How far Thumb's bl or b.w leads, and RISC-V's jal. */
guint64 gms_branch_thumb_offset(guint32 first, guint32 second);
guint64 gms_branch_riscv_offset(guint32 word);

static inline guint32 gms_bits(guint32 word, guint lowest, guint count)
{
    return word >> lowest & ((1U << count) - 1);
}
