/* Spends some processor time in a way that gmon does not sample, as its argument says. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static volatile long sink;

/* The call to labs is there in both modes, but is made in only one. */
static void work(int in_library, clock_t length)
{
    for (clock_t start = clock(); clock() - start < length;)
        for (long i = 0; i < 1000000; i++)
            sink = in_library ? labs(i) : sink * 3 + i;
}

int main(int argc, char **argv)
{
    if (strcmp(argv[1], "fork") == 0) {
        work(0, CLOCKS_PER_SEC / 20);
        if (fork() > 0)
            wait(NULL);
        else
            work(0, CLOCKS_PER_SEC / 20);
    } else if (strcmp(argv[1], "library") == 0) {
        work(1, CLOCKS_PER_SEC);
    } else {
        work(0, CLOCKS_PER_SEC / 2);
    }
    return 0;
}
