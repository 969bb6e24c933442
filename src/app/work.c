#include "app/work.h"

typedef struct {
    GCancellable **running;
    const GmsWork *work;
    gpointer owner, data;
    void (*then)(gpointer owner);
} Started;

static void run(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Started *started = data;

    if (!g_cancellable_is_cancelled(cancellable))
        started->work->run(started->data, cancellable);
    g_task_return_boolean(task, TRUE);
}

static void finish(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autofree Started *started = data;

    /* FALSE once it was stopped, and then the owner may be gone. */
    if (g_task_propagate_boolean(G_TASK(result), NULL)) {
        g_clear_object(started->running);
        if (started->work->done)
            started->work->done(started->owner, started->data);
        if (started->then)
            started->then(started->owner);
    }
    started->work->free(started->data);
}

void gms_work_start(GCancellable **running, const GmsWork *work, gpointer owner, gpointer data)
{
    gms_work_start_and_then(running, work, owner, data, NULL);
}

void gms_work_start_and_then(GCancellable **running, const GmsWork *work, gpointer owner,
                             gpointer data, void (*then)(gpointer owner))
{
    Started *started = g_new(Started, 1);

    *started = (Started){running, work, owner, data, then};
    gms_work_stop(running);
    *running = g_cancellable_new();

    g_autoptr(GTask) task = g_task_new(NULL, *running, finish, started);
    g_task_set_task_data(task, started, NULL);
    g_task_run_in_thread(task, run);
}

void gms_work_stop(GCancellable **running)
{
    g_cancellable_cancel(*running);
    g_clear_object(running);
}
