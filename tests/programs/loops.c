/* clang-format off */ /* The tests know these loops by their lines. */
#include <stdlib.h>

float cells[1024], weights[1024];
volatile int sink;

static inline __attribute__((always_inline)) void scale(int count, float by)
{
    for (int i = 0; i < count; i++)
        cells[i] = cells[i] * by + weights[i];
}

void sweep(int rounds, int count)
{
    for (int round = 0; round < rounds; round++) {
        sink = round;
        scale(count, round);
        sink = count;
    }
}

void halve(int count)
{
    do {
        sink = count;
        sink = 1000 / count;
        count = sink;
    } while (count > 3);
}

int choose(int first, int second)
{
    switch (first) {
    case 0: sink = 3; break;
    case 1: sink += 5; break;
    case 2: sink *= 7; break;
    case 3: sink -= 9; break;
    case 4: sink ^= 2; break;
    default: abort();
    }
    switch (second) {
    case 0: return sink;
    case 1: return sink * 11;
    case 2: return sink / 3;
    case 3: return sink - 8;
    case 4: return sink | 64;
    default: abort();
    }
}

int main(void)
{
    return 0;
}
