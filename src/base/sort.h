#pragma once

#include <glib.h>

/* Sorting ids by a key. */

typedef struct {
    guint64 key;
    guint32 id;
} GmsKeyed;

/* Ascending, stable and linear in count. */
void gms_sort_keyed(GmsKeyed *items, gsize count);

/* A key that orders as value does. Its complement puts the largest first. */
guint64 gms_sort_key_of_double(double value);

#define GMS_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
