#pragma once

#include "program/object.h"

/* The addresses that a piece of code names, found from its bytes alone. Data between instructions,
 * and on x86 the inside of an instruction, can look like a reference, so believe one only if its
 * target is exactly a function or a known slot. */

typedef enum {
    GMS_REFERENCE_CALL,
    GMS_REFERENCE_JUMP,         /* out of the piece */
    GMS_REFERENCE_POINTER_CALL, /* the target is the slot that it reads, or 0 if unknown */
    GMS_REFERENCE_ADDRESS,      /* the target is put in a register, or read from */
} GmsReferenceKind;

typedef struct {
    guint64 end; /* of the instruction; for a call, where it returns to */
    guint64 target;
    GmsReferenceKind kind;
} GmsReference;

/* Appends them to an array of GmsReference, in the order of the code. */
void gms_references_find(const GmsObject *object, const GmsPiece *piece, GArray *references);
