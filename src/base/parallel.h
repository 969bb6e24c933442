#pragma once

#include <glib.h>

/* worker is below gms_parallel_workers(), and no two calls with one worker overlap. */
typedef void (*GmsParallelFunc)(guint item, guint worker, gpointer data);

guint gms_parallel_workers(void);

/* Calls func once for each item below count, on all cores, and returns when all are done. */
void gms_parallel_for(guint count, GmsParallelFunc func, gpointer data);
