#include "base/parallel.h"

#include <pthread.h>

/* Login nodes have hundreds of cores and many users; past this, reading is bound by the disk. */
#define MAX_WORKERS 16

typedef struct {
    GmsParallelFunc func;
    gpointer data;
    guint count;
    gint next_item;
    gint next_worker;
} Work;

guint gms_parallel_workers(void)
{
    static gsize workers;

    if (g_once_init_enter(&workers))
        g_once_init_leave(&workers, CLAMP(g_get_num_processors(), 1, MAX_WORKERS));
    return workers;
}

static void *run_worker(void *data)
{
    Work *work = data;
    guint worker = g_atomic_int_add(&work->next_worker, 1);

    for (guint item; (item = g_atomic_int_add(&work->next_item, 1)) < work->count;)
        work->func(item, worker, work->data);
    return NULL;
}

void gms_parallel_for(guint count, GmsParallelFunc func, gpointer data)
{
    Work work = {.func = func, .data = data, .count = count};
    guint wanted = MIN(count, gms_parallel_workers());
    /* Not GThread: ThreadSanitizer cannot see the futexes inside GLib. */
    pthread_t threads[MAX_WORKERS];
    guint started = 0;

    while (started + 1 < wanted && pthread_create(&threads[started], NULL, run_worker, &work) == 0)
        started++;
    run_worker(&work);
    for (guint i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
}
