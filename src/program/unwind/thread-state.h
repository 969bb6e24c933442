#pragma once

#include <elf.h>
#include <glib.h>

/* What a profiler copies from a thread so that its stack can be unwound later. */

#define GMS_UNWIND_REGISTERS 33

/* Registers have their DWARF numbers.
 * x86-64: rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, then r8 to r15.
 * x86: eax, ecx, edx, ebx, esp, ebp, esi, edi.
 * AArch64: x0 to x30, then sp. */
typedef struct {
    guint16 machine; /* EM_X86_64, EM_386 or EM_AARCH64; others give only their innermost frame */
    guint64 pc;
    guint64 registers[GMS_UNWIND_REGISTERS];
    guint64 known;       /* bit n says that registers[n] is valid; only the stack pointer must be */
    const guint8 *stack; /* a copy of the memory from the stack pointer upward */
    gsize stack_size;
} GmsThreadState;

static inline void gms_thread_state_set(GmsThreadState *state, guint number, guint64 value)
{
    state->registers[number] = value;
    state->known |= G_GUINT64_CONSTANT(1) << number;
}

static inline gboolean gms_thread_state_knows(const GmsThreadState *state, guint64 number)
{
    return number < GMS_UNWIND_REGISTERS && (state->known >> number & 1);
}

/* The number of a machine's stack pointer; 0 if the machine cannot be unwound. */
guint gms_unwind_stack_pointer(guint16 machine);
