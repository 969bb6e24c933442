#pragma once

#include <gio/gio.h>

/* Work in a thread of which only the latest counts. Its owner keeps a GCancellable pointer, which
 * is NULL unless work is under way, and must stop the work before it goes away. */

typedef struct {
    /* Runs in a thread, and leaves its result in data. Left out if the work is stopped first. */
    void (*run)(gpointer data, GCancellable *cancellable);
    /* Called on the main thread unless the work was stopped, and may take from data. May be NULL.
     */
    void (*done)(gpointer owner, gpointer data);
    GDestroyNotify free;
} GmsWork;

/* Stops the work under way, and starts this. work is static; data is taken. */
void gms_work_start(GCancellable **running, const GmsWork *work, gpointer owner, gpointer data);
/* The same, and calls then(owner) after done. */
void gms_work_start_and_then(GCancellable **running, const GmsWork *work, gpointer owner,
                             gpointer data, void (*then)(gpointer owner));
void gms_work_stop(GCancellable **running);
