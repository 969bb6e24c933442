/* A second unit, whose first function a linker can discard. */
#include "inlined.h"

#define TIMES_4(x) x x x x

volatile int sink;

int never_linked(int count)
{
    TIMES_4(TIMES_4(TIMES_4(count += middle(count);)))
    return count;
}

__attribute__((noinline)) int other_file(int count)
{
    while (count-- > 0)
        sink = middle(count);
    return sink;
}
