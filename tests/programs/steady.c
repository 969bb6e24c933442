/* Does the same work on every run. argv[1] is the percentage of the usual work to do. The three
 * functions lean on memory, arithmetic and branches, which other programs disturb differently. */
#include <stdio.h>
#include <stdlib.h>

#define N_CELLS (1 << 19)
#define N_KEYS 2500

static double field[N_CELLS], next[N_CELLS];
static int keys[N_KEYS];
static unsigned long state = 1;

__attribute__((noinline)) static void smooth(void)
{
    for (int i = 1; i < N_CELLS - 1; i++)
        next[i] = (field[i - 1] + field[i] + field[i + 1]) / 3 + 1;
    for (int i = 1; i < N_CELLS - 1; i++)
        field[i] = next[i];
}

__attribute__((noinline)) static void hash(void)
{
    unsigned long value = state;

    for (int i = 0; i < 800000; i++)
        value = (value ^ (value >> 29)) * 0xbf58476d1ce4e5b9UL + i;
    state = value;
}

__attribute__((noinline)) static void sort(void)
{
    for (int i = 0; i < N_KEYS; i++) {
        state = state * 6364136223846793005UL + 1;
        int key = (int)(state >> 40), place = i;
        for (; place > 0 && keys[place - 1] > key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

int main(int argc, char **argv)
{
    for (long round = argc > 1 ? strtol(argv[1], NULL, 10) : 100; round > 0; round--) {
        smooth();
        hash();
        sort();
    }
    printf("%g %lu %d\n", field[9], state, keys[7]);
    return 0;
}
