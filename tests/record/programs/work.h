#pragma once

#include <time.h>

/* Such a function keeps a frame of its own, since -O1 turns no call into a jump. */
#define APART __attribute__((noinline))

static volatile double sink;

static inline double thread_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Uses this much CPU time, however fast or busy the machine is. */
static APART void work(double seconds)
{
    double end = thread_seconds() + seconds, x = 1;

    do {
        for (int i = 0; i < 20000; i++)
            x = 1 / (x + 1.5);
    } while (thread_seconds() < end);
    sink = x;
}
