#pragma once

#include "program/program.h"

/* A function's machine code, through Capstone. */

typedef struct {
    guint64 address;
    guint32 size;
    guint32 callee; /* the function that it calls or jumps to, if another; else GMS_NONE */
    char *mnemonic;
    char *operands;
} GmsInstruction;

/* The GmsInstructions of all of a function's pieces, by address. The array frees their strings.
 * NULL when the installed Capstone lacks the architecture. */
GArray *gms_program_disassemble(GmsProgram *program, guint32 function);
