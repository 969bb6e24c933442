/* With twins-other.c: two functions of each name, which GCC clones. */
#include <stdlib.h>

extern volatile int sink;

static __attribute__((noinline)) int mix(int value)
{
    if (value == 12345)
        abort();
    return sink * value;
}

static __attribute__((noinline)) int scale(int value, int factor)
{
    return sink * value * factor;
}

int second(int value);

/* Shares its name with a static of the other file that survives only as a clone. */
__attribute__((noinline)) int blend(int value)
{
    return sink - value;
}

int main(int argc, char **argv)
{
    return mix(argc) + scale(argc, 3) + second(argc) + blend(argv[0][0]);
}
