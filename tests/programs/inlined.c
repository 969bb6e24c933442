/* Calls inlined three deep, whose code an optimiser interleaves. */
#include "inlined.h"

int other_file(int count);

__attribute__((noinline)) int outer(int count)
{
    int total = 0;

    for (int i = 0; i < count; i++)
        total += middle(i) * middle(total);
    return total;
}

int main(int argc, char **argv)
{
    return outer(argc) + other_file(argv[0][0]);
}
