/* Spends a tenth of a second in each of: a callback from the C library, a thread, and a child
 * process that reads the clock. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))

static volatile unsigned long sink;

static double cpu_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

KEPT static void burn(void (*step)(void))
{
    for (double start = cpu_seconds(); cpu_seconds() < start + 0.1;)
        for (int i = 0; i < 20000; i++)
            step();
}

static void count(void)
{
    sink++;
}

static void read_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    sink += now.tv_nsec;
}

static int in_callback(const void *a, const void *b)
{
    burn(count);
    return a < b ? -1 : 1;
}

static void *in_thread(void *result)
{
    burn(count);
    return result;
}

KEPT static void in_child(void)
{
    burn(read_clock);
    _exit(0);
}

int main(void)
{
    int pair[2] = {0};
    pthread_t thread;

    if (fork() == 0)
        in_child();
    wait(NULL);
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);
    qsort(pair, 2, sizeof *pair, in_callback);
    return 0;
}
