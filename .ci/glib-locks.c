/* ThreadSanitizer cannot see the futexes and atomics inside an uninstrumented GLib. Linked with
 * --wrap, these tell it which orderings they make. */
#include <glib.h>

void __tsan_acquire(void *address);
void __tsan_release(void *address);

void __real_g_mutex_lock(GMutex *mutex);
gboolean __real_g_mutex_trylock(GMutex *mutex);
void __real_g_mutex_unlock(GMutex *mutex);
gboolean __real_g_once_init_enter(void *location);
void __real_g_once_init_leave(void *location, gsize result);
void __real_g_atomic_rc_box_release_full(gpointer block, GDestroyNotify clear);

void __wrap_g_mutex_lock(GMutex *mutex)
{
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

gboolean __wrap_g_mutex_trylock(GMutex *mutex)
{
    gboolean locked = __real_g_mutex_trylock(mutex);

    if (locked)
        __tsan_acquire(mutex);
    return locked;
}

void __wrap_g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

gboolean __wrap_g_once_init_enter(void *location)
{
    gboolean first = __real_g_once_init_enter(location);

    __tsan_acquire(location);
    return first;
}

void __wrap_g_once_init_leave(void *location, gsize result)
{
    __tsan_release(location);
    __real_g_once_init_leave(location, result);
}

static _Thread_local GDestroyNotify pending_clear;

static void acquire_and_clear(gpointer block)
{
    __tsan_acquire(block);
    if (pending_clear)
        pending_clear(block);
}

void __wrap_g_atomic_rc_box_release_full(gpointer block, GDestroyNotify clear)
{
    __tsan_release(block);
    pending_clear = clear;
    __real_g_atomic_rc_box_release_full(block, acquire_and_clear);
}
