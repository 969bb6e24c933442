#pragma once

#include "program/unwind/rule.h"

/* What unwinding must know of a processor, and its rules for code that has none of its own. */
typedef struct {
    guint16 number; /* as in ELF */
    guint word_size;
    guint stack_pointer, frame_pointer;
    gboolean signs_return_addresses;    /* their high bits may hold an authentication code */
    GmsFrameRule on_entry;              /* before a function has touched the stack */
    GmsFrameRule through_frame_pointer; /* in a function that keeps a frame record */
} GmsUnwindMachine;

/* NULL for a machine that cannot be unwound. All that can are little-endian. */
const GmsUnwindMachine *gms_unwind_machine_find(guint16 number);

/* The rule of the code that returns from a signal handler on AArch64, to which Linux gives none. */
const GmsFrameRule *gms_unwind_aarch64_signal_rule(void);
