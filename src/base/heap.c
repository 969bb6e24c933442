#include "base/heap.h"

static gboolean comes_first(GmsHeapItem a, GmsHeapItem b)
{
    return a.priority != b.priority ? a.priority > b.priority : a.id < b.id;
}

GArray *gms_heap_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(GmsHeapItem));
}

void gms_heap_push(GArray *heap, double priority, guint32 id)
{
    GmsHeapItem item = {priority, id};
    guint at = heap->len;

    g_array_append_val(heap, item);
    GmsHeapItem *items = &g_array_index(heap, GmsHeapItem, 0);
    for (; at > 0 && comes_first(item, items[(at - 1) / 2]); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = item;
}

GmsHeapItem gms_heap_pop(GArray *heap)
{
    GmsHeapItem *items = &g_array_index(heap, GmsHeapItem, 0);
    guint count = heap->len - 1, at = 0;
    GmsHeapItem top = items[0], last = items[count];

    for (guint child = 1; child < count; child = 2 * at + 1) {
        if (child + 1 < count && comes_first(items[child + 1], items[child]))
            child++;
        if (!comes_first(items[child], last))
            break;
        items[at] = items[child];
        at = child;
    }
    items[at] = last;
    g_array_set_size(heap, count);
    return top;
}
