/* With -Os these functions are so short that a rounded return address spans several of them. */
#include <stdlib.h>

#include "spin.h"

static volatile int sink;

#define STEP(name, next)                                                                           \
    __attribute__((noinline)) static void name(void)                                               \
    {                                                                                              \
        next();                                                                                    \
        sink++;                                                                                    \
    }

__attribute__((noinline)) static void leaf(void)
{
    sink++;
}

STEP(step_a, leaf)
STEP(step_b, step_a)
STEP(step_c, step_b)
STEP(step_d, step_c)
STEP(step_e, step_d)
STEP(step_f, step_e)
STEP(step_g, step_f)

int main(int argc, char **argv)
{
    for (int i = 0; i < 7; i++)
        step_g();
    for (int i = 0; i < 3 && argc > 1; i++)
        spin((int)strtol(argv[1], NULL, 10));
    return 0;
}
