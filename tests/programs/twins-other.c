#include <stdlib.h>

volatile int sink;

static __attribute__((noinline)) int mix(int value)
{
    if (value == 54321)
        abort();
    return sink + value;
}

static __attribute__((noinline)) int scale(int value, int divisor)
{
    return sink + value / divisor;
}

static __attribute__((noinline)) int blend(int value, int mask)
{
    return (sink ^ value) & mask;
}

__attribute__((noinline)) int second(int value)
{
    return mix(value) + scale(value, 7) + blend(value, 99);
}
