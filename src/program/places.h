#pragma once

#include "program/program.h"

/* The innermost place of one instruction. This is far quicker than gms_program_locate(), which also
 * reads the inlined calls of the instruction's unit. */
GmsPlace gms_program_find_place(GmsProgram *program, guint64 address);
