#include "model/code/places.h"

struct _GmsPlaceOrder {
    GHashTable *positions; /* file to its position, from 1 */
    const char *last_file; /* neighbours mostly share their file */
    guint64 last_position;
};

static int compare_files(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GmsPlaceOrder *gms_place_order_new(const GmsFrames *frames, guint32 count)
{
    GmsPlaceOrder *order = g_new0(GmsPlaceOrder, 1);
    const char *last = NULL;
    guint n_files = 0;

    order->positions = g_hash_table_new(NULL, NULL);
    for (guint32 i = 0; i < frames->first[count]; i++) {
        const char *file = frames->frames[i].place.file;
        if (file && file != last)
            g_hash_table_add(order->positions, (gpointer)file);
        last = file;
    }

    g_autofree gpointer *files = g_hash_table_get_keys_as_array(order->positions, &n_files);
    qsort(files, n_files, sizeof *files, compare_files);
    for (guint i = 0; i < n_files; i++)
        g_hash_table_insert(order->positions, files[i], GUINT_TO_POINTER(i + 1));
    return order;
}

guint64 gms_place_order_key(GmsPlaceOrder *order, GmsPlace place)
{
    if (!place.file)
        return 0;
    if (place.file != order->last_file) {
        order->last_file = place.file;
        order->last_position = GPOINTER_TO_UINT(g_hash_table_lookup(order->positions, place.file));
    }
    return order->last_position << 32 | place.line;
}

void gms_place_order_free(GmsPlaceOrder *order)
{
    g_hash_table_unref(order->positions);
    g_free(order);
}
