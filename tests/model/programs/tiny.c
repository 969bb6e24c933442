/* Linked statically, most of its time goes to counting these calls. */
#include <time.h>

static volatile int sink;

static void tiny(void)
{
    sink++;
}

int main(void)
{
    while (clock() < CLOCKS_PER_SEC / 2)
        for (int i = 0; i < 1000000; i++)
            tiny();
    return 0;
}
