/* A program without a C library, so that its profiles need no other file. All its time is in spin:
 * a quarter through first, and the rest through second and three calls of descend.
 *
 * On AArch64, spin instead prints what perf would copy there: the registers in perf's order, of
 * which only those that unwinding needs are set, and then the stack. */
#define KEPT __attribute__((noinline, used))

static volatile unsigned long sink;

void begin(const char *top);

#if defined(__x86_64__)
__asm__(".globl _start\n.type _start, @function\n_start: .cfi_startproc\n.cfi_undefined rip\n"
        "xor %ebp, %ebp\nmov %rsp, %rdi\ncall begin\nmov $60, %eax\nxor %edi, %edi\nsyscall\n"
        ".cfi_endproc\n.size _start, . - _start");
#else
__asm__(".globl _start\n.type _start, @function\n_start: .cfi_startproc\n.cfi_undefined x30\n"
        "mov x29, 0\nmov x0, sp\nbl begin\nmov x8, 93\nmov x0, 0\nsvc 0\n"
        ".cfi_endproc\n.size _start, . - _start");
#endif

static const char *volatile stack_top;

#if defined(__aarch64__)
static inline __attribute__((always_inline)) void print(const void *bytes, unsigned long size)
{
    __asm__ volatile("mov x8, 64\nmov x0, 1\nmov x1, %0\nmov x2, %1\nsvc 0"
                     :
                     : "r"(bytes), "r"(size)
                     : "x0", "x1", "x2", "x8", "memory");
}

/* It calls nothing, so its return address is only in a register. */
KEPT static void spin(unsigned long rounds)
{
    static unsigned long registers[33];

    __asm__ volatile("stp x29, x30, [%0, 232]\nmov x9, sp\nadr x10, .\nstp x9, x10, [%0, 248]"
                     :
                     : "r"(registers)
                     : "x9", "x10", "memory");
    if (rounds < 50000000)
        return;
    print(registers, sizeof registers);
    print((const void *)registers[31], (unsigned long)stack_top - registers[31]);
}
#else
KEPT static void spin(unsigned long rounds)
{
    volatile unsigned long sum = 0;

    for (unsigned long i = 0; i < rounds; i++)
        sum = sum * 3 + i;
}
#endif

KEPT static void first(void)
{
    spin(20000000);
    sink++;
}

KEPT static void descend(int depth) /* NOLINT(misc-no-recursion) */
{
    if (depth > 1)
        descend(depth - 1);
    else
        spin(60000000);
    sink++;
}

KEPT static void second(void)
{
    descend(3);
    sink++;
}

KEPT void begin(const char *top)
{
    stack_top = top;
    first();
    second();
    sink++;
}
