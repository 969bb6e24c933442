/* Unwinding. An input is an executable, and its last byte decides the registers and the stack. */
#include "base/limits.h"
#include "fuzz/fuzz.h"
#include "program/unwind/unwinder.h"
#include "support/traces.h"

#define CODE 0x400000
#define STACK 0x7000000
#define STACK_WORDS 64
#define WALKS 96

/* Return addresses, addresses in the stack and other words, in about equal parts. */
static guint64 pick_word(GRand *random, gsize size)
{
    switch (g_rand_int_range(random, 0, 4)) {
    case 0:
        return STACK + 8 * (guint64)g_rand_int_range(random, 0, STACK_WORDS);
    case 1:
        return (guint64)g_rand_int(random) << g_rand_int_range(random, 0, 33);
    default:
        return CODE + g_rand_int(random) % MIN(size, 2048);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const guint16 machines[] = {EM_X86_64, EM_AARCH64, EM_386};

    if (size == 0)
        return 0;

    g_autoptr(GmsTrace) trace = gms_trace_new();
    g_autoptr(GmsAddressSpace) space = gms_address_space_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(data[size - 1]);
    guint32 module = gms_trace_intern_module(trace, GMS_TRACE_MODULE_VDSO, "[vdso]", NULL);

    g_array_index(trace->modules, GmsTraceModule, module).image = g_bytes_new(data, size);
    gms_address_space_map(space, CODE, size, 0, module);

    g_autoptr(GmsUnwinder) unwinder = gms_unwinder_new(trace, NULL);
    g_autofree guint64 *stack = g_new(guint64, STACK_WORDS);
    for (guint i = 0; i < STACK_WORDS; i++)
        stack[i] = pick_word(random, size);
    for (guint walk = 0; walk < WALKS; walk++) {
        GmsThreadState state = {
            .machine = machines[walk % G_N_ELEMENTS(machines)],
            .pc = pick_word(random, size),
            .stack = (const guint8 *)stack,
            .stack_size = g_rand_int_range(random, 0, 8 * STACK_WORDS + 1),
        };
        for (guint number = walk % 8; number < GMS_UNWIND_REGISTERS; number++)
            gms_thread_state_set(&state, number, pick_word(random, size));
        gms_thread_state_set(&state, gms_unwind_stack_pointer(state.machine), STACK);

        guint depth = 0;
        for (guint32 s = gms_unwinder_unwind(unwinder, space, &state, NULL); s != GMS_NONE; depth++)
            s = g_array_index(trace->stacks, GmsTraceStack, s).caller;
        g_assert_cmpuint(depth, >, 0);
        g_assert_cmpuint(depth, <=, GMS_MAX_STACK_DEPTH + 1);
    }
    gms_test_check_trace(trace);
    return 0;
}
