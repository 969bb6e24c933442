#pragma once

#include <glib.h>

/* The length of an x86 instruction, without decoding it. This is many times as fast as Capstone,
 * needs no lock, and also holds for the vector instructions that Capstone does not know. */

/* So many bytes must be readable at an instruction, whatever its length. */
#define GMS_X86_READ_AHEAD 32

typedef enum {
    GMS_X86_PLAIN,
    GMS_X86_LEAVES, /* a return or an unconditional jump */
    GMS_X86_FILLER, /* one of the no-ops and traps that assemblers pad with */
} GmsX86Kind;

/* At least 1, also for bytes that are no instruction. */
guint gms_x86_measure(const guint8 *code, gboolean is_64_bit, GmsX86Kind *kind);
