#pragma once

#include "program/object.h"
#include "program/unwind/machine.h"

/* The call frame information of one module: .eh_frame, or else .debug_frame, here or in a separate
 * debug file. Code is known by its offset in the file. One thread at a time may use a table. */
typedef struct _GmsFrameTable GmsFrameTable;

/* Takes object. */
GmsFrameTable *gms_frame_table_new(GmsObject *object);
void gms_frame_table_free(GmsFrameTable *table);

/* The rule at an instruction, or NULL if the module has none. It lasts as long as the table. This
 * takes about a microsecond, so callers keep the result. */
const GmsFrameRule *gms_frame_table_find(GmsFrameTable *table, const GmsUnwindMachine *machine,
                                         guint64 offset);

/* Whether the instruction that ends at return_offset is an x86 call straight to the function that
 * holds callee_offset. */
gboolean gms_frame_table_is_call_to(GmsFrameTable *table, guint64 return_offset,
                                    guint64 callee_offset);
