/* Every way to reach a function without mcount seeing its caller. Each ends in a counted call to
 * leaf(), so it leaves a trace even with no samples. This is C++ as well as C. */
#include <pthread.h>
#include <stdlib.h>
#ifdef __cplusplus
#include <thread>
#endif

#define KEPT __attribute__((noinline))

static volatile int sink;

KEPT static void leaf(void)
{
    sink = sink + 1;
}

__attribute__((always_inline)) static inline void kernel(void)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++)
        leaf();
}

KEPT static void step(void)
{
    kernel();
    sink = 0;
}

KEPT static void *worker(void *unused)
{
    leaf();
    return NULL;
}

KEPT static void spawn(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, worker, NULL);
    pthread_join(thread, NULL);
#ifdef __cplusplus
    std::thread(leaf).join();
#endif
}

KEPT static int compare(const void *a, const void *b)
{
    leaf();
    return *(const int *)a - *(const int *)b;
}

KEPT static void order(void)
{
    int numbers[] = {2, sink, 1};

    qsort(numbers, 3, sizeof *numbers, compare);
    sink = numbers[0];
}

KEPT static void farewell(void)
{
    leaf();
    sink = 0;
}

KEPT static void enrol(void)
{
    atexit(farewell);
    sink = 0;
}

KEPT __attribute__((no_instrument_function)) static void inner_plain(void)
{
    leaf();
    sink = 0;
}

KEPT __attribute__((no_instrument_function)) static void outer_plain(void)
{
    inner_plain();
    sink = 0;
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        step();
        spawn();
    }
    order();
    enrol();
    outer_plain();
    return 0;
}
