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
} GmsBranch;

/* The call that would return to address. end points at that address's byte, and available bytes
 * lie before it. */
GmsBranch gms_branch_call_before(const GmsObject *object, const guint8 *end, guint64 available,
                                 guint64 address, gboolean is_thumb);
/* Instructions start at multiples of this. */
guint gms_branch_alignment(GmsArch arch);
