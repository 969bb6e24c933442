#include "program/unwind/machine.h"

#include "program/unwind/thread-state.h"

#define FROM(register, bytes)                                                                      \
    {                                                                                              \
        .kind = GMS_RULE_REGISTER, .base = (register), .offset = (bytes)                           \
    }
#define SAVED(register, bytes)                                                                     \
    {                                                                                              \
        .kind = GMS_RULE_AT_CFA, .number = (register), .offset = (bytes)                           \
    }

enum { X86_64_RBP = 6, X86_64_RSP = 7, X86_64_RIP = 16 };
enum { X86_ESP = 4, X86_EBP = 5, X86_EIP = 8 };
enum { AARCH64_FP = 29, AARCH64_LR = 30, AARCH64_SP = 31, AARCH64_PC = 32 };

/* On entry to an x86 function, only the first of each pair is on the stack. */
static const GmsRegisterRule x86_64_record[] = {SAVED(X86_64_RIP, -8), SAVED(X86_64_RBP, -16)};
static const GmsRegisterRule x86_record[] = {SAVED(X86_EIP, -4), SAVED(X86_EBP, -8)};
static const GmsRegisterRule aarch64_record[] = {SAVED(AARCH64_LR, -8), SAVED(AARCH64_FP, -16)};

#define RULE(base, bytes, rules, count, returns)                                                   \
    {                                                                                              \
        .cfa = FROM(base, bytes), .changed = (rules), .n_changed = (count),                        \
        .return_register = (returns)                                                               \
    }

static const GmsUnwindMachine machines[] = {
    {EM_X86_64, 8, X86_64_RSP, X86_64_RBP, FALSE, RULE(X86_64_RSP, 8, x86_64_record, 1, X86_64_RIP),
     RULE(X86_64_RBP, 16, x86_64_record, 2, X86_64_RIP)},
    {EM_386, 4, X86_ESP, X86_EBP, FALSE, RULE(X86_ESP, 4, x86_record, 1, X86_EIP),
     RULE(X86_EBP, 8, x86_record, 2, X86_EIP)},
    {EM_AARCH64, 8, AARCH64_SP, AARCH64_FP, TRUE, RULE(AARCH64_SP, 0, NULL, 0, AARCH64_LR),
     RULE(AARCH64_FP, 16, aarch64_record, 2, AARCH64_LR)},
};

const GmsUnwindMachine *gms_unwind_machine_find(guint16 number)
{
    for (guint i = 0; i < G_N_ELEMENTS(machines); i++)
        if (machines[i].number == number)
            return &machines[i];
    return NULL;
}

guint gms_unwind_stack_pointer(guint16 machine)
{
    const GmsUnwindMachine *found = gms_unwind_machine_find(machine);

    return found ? found->stack_pointer : 0;
}

const GmsFrameRule *gms_unwind_aarch64_signal_rule(void)
{
    /* The stack holds a siginfo_t, a ucontext_t's first fields, a fault address, then x0. */
    enum { X0 = 128 + 176 + 8 };
    static const GmsRegisterRule saved[] = {
        SAVED(AARCH64_FP, 8 * AARCH64_FP),
        SAVED(AARCH64_LR, 8 * AARCH64_LR),
        SAVED(AARCH64_SP, 8 * AARCH64_SP),
        SAVED(AARCH64_PC, 8 * AARCH64_PC),
    };
    static const GmsFrameRule rule = {
        .cfa = FROM(AARCH64_SP, X0),
        .changed = saved,
        .n_changed = G_N_ELEMENTS(saved),
        .return_register = AARCH64_PC,
        .is_signal_frame = TRUE,
    };

    return &rule;
}
