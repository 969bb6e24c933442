#pragma once

#include "program/program.h"

/* Where instructions start, which are the only addresses that a sample can have. */

typedef struct {
    guint32 offset; /* in its piece */
    gint32 loops;   /* how many conditional jumps lead back over it; known on x86 and Thumb */
} GmsStart;

/* Fills starts with a GmsStart for each instruction of piece, leaving out padding and data.
 * Returns FALSE where the code or its architecture is unknown. */
gboolean gms_starts_list(const GmsProgram *program, const GmsPiece *piece, GArray *starts);
/* The index of the first one at or after offset. */
guint gms_starts_find(const GmsStart *starts, guint count, guint64 offset);

/* The size of the instruction that starts at code, of which left bytes belong to piece; never
 * more than left. 0 for an unknown architecture. */
guint gms_instruction_measure(const GmsProgram *program, const GmsPiece *piece, const guint8 *code,
                              guint64 left);
/* Whether every instruction is four bytes long. */
gboolean gms_program_has_word_instructions(const GmsProgram *program);
