#pragma once

#include "program/instructions.h"

/* The guint64 addresses in the table of the switch whose jump has the given index. It is empty
 * where the table or its length cannot be told, as on all architectures but x86. */
GArray *gms_jump_table_read(const GmsProgram *program, const GArray *instructions, guint jump);
