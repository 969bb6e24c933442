#pragma once

#include <glib.h>

/* A queue that gives the highest priority first and, among equals, the lowest id. */

typedef struct {
    double priority;
    guint32 id;
} GmsHeapItem;

GArray *gms_heap_new(void);
void gms_heap_push(GArray *heap, double priority, guint32 id);
/* The heap must not be empty. */
GmsHeapItem gms_heap_pop(GArray *heap);
