#include "formats/perf/queue.h"

#include "base/sort.h"

/* Files of old versions have no rounds. Past this many bytes, the older half is passed on. */
#define MAX_WAITING_BYTES (G_GUINT64_CONSTANT(512) << 20)

struct _GmsPerfQueue {
    GmsPerfRecordFunc func;
    gpointer data;
    GPtrArray *waiting; /* of GmsPerfRecord */
    guint64 waiting_bytes;
    guint64 latest, latest_of_last_round;
};

GmsPerfQueue *gms_perf_queue_new(GmsPerfRecordFunc func, gpointer data)
{
    GmsPerfQueue *queue = g_new(GmsPerfQueue, 1);

    *queue = (GmsPerfQueue){
        .func = func, .data = data, .waiting = g_ptr_array_new_with_free_func(g_free)};
    return queue;
}

void gms_perf_queue_free(GmsPerfQueue *queue)
{
    g_ptr_array_unref(queue->waiting);
    g_free(queue);
}

static int compare_times(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE((*(GmsPerfRecord *const *)a)->time, (*(GmsPerfRecord *const *)b)->time);
}

/* Passes on all records up to a time, and more while over most_bytes are left. */
static gboolean pass_on(GmsPerfQueue *queue, guint64 time, guint64 most_bytes, GError **error)
{
    guint count = 0;

    g_ptr_array_sort(queue->waiting, compare_times);
    for (; count < queue->waiting->len; count++) {
        const GmsPerfRecord *record = queue->waiting->pdata[count];
        if (record->time > time && queue->waiting_bytes <= most_bytes)
            break;
        if (!queue->func(record, queue->data, error))
            return FALSE;
        queue->waiting_bytes -= sizeof *record + record->used_size;
    }
    g_ptr_array_remove_range(queue->waiting, 0, count);
    return TRUE;
}

gboolean gms_perf_queue_add(GmsPerfQueue *queue, const GmsPerfRecord *record, const guint8 *bytes,
                            GError **error)
{
    /* What perf found running at its start has no time, and comes first. */
    if (record->time == 0)
        return queue->func(record, queue->data, error);

    g_ptr_array_add(queue->waiting, gms_perf_record_copy(record, bytes));
    queue->waiting_bytes += sizeof *record + record->used_size;
    queue->latest = MAX(queue->latest, record->time);
    return queue->waiting_bytes <= MAX_WAITING_BYTES ||
           pass_on(queue, 0, MAX_WAITING_BYTES / 2, error);
}

gboolean gms_perf_queue_end_round(GmsPerfQueue *queue, GError **error)
{
    guint64 safe = queue->latest_of_last_round;

    queue->latest_of_last_round = queue->latest;
    return pass_on(queue, safe, G_MAXUINT64, error);
}

gboolean gms_perf_queue_finish(GmsPerfQueue *queue, GError **error)
{
    return pass_on(queue, G_MAXUINT64, 0, error);
}
