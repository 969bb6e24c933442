#include "record/perf/rings.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "record/perf/events.h"

#define LARGEST_RING (4 << 20)
/* It still holds a sample with its stack. */
#define SMALLEST_RING (64 << 10)
#define MOST_BYTES_IN_ALL (64 << 20)

typedef struct {
    int cpu;
    struct perf_event_mmap_page *header; /* the data follows it; NULL if it is not mapped */
} Ring;

struct _GmsRings {
    GArray *rings;
    GArray *files; /* of struct pollfd, for each ring */
    gsize size;    /* of each ring's data */
    guint8 joined[G_MAXUINT16 + 1];
};

static void unmap_all(GmsRings *rings)
{
    for (guint i = 0; i < rings->rings->len; i++) {
        Ring *ring = &g_array_index(rings->rings, Ring, i);
        if (ring->header)
            munmap(ring->header, getpagesize() + rings->size);
        close(g_array_index(rings->files, struct pollfd, i).fd);
    }
    g_array_set_size(rings->rings, 0);
    g_array_set_size(rings->files, 0);
}

/* Each ring belongs to an event of the recorder's own that counts nothing, so that it outlives any
 * thread that is sampled. Returns an errno, or 0. */
static int map_all(GmsRings *rings, int n_cpus)
{
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_DUMMY,
        .disabled = TRUE,
        .exclude_kernel = TRUE,
        .exclude_hv = TRUE,
        .use_clockid = TRUE,
        .clockid = CLOCK_MONOTONIC,
        .watermark = TRUE,
        .wakeup_watermark = rings->size / 4,
    };

    for (int cpu = 0; cpu < n_cpus; cpu++) {
        struct pollfd file = {.fd = gms_perf_event_open(&attributes, 0, cpu), .events = POLLIN};
        if (file.fd < 0 && (errno == ENODEV || errno == EINVAL))
            continue; /* the processor is offline or absent */
        if (file.fd < 0)
            return errno;

        void *start =
            mmap(NULL, getpagesize() + rings->size, PROT_READ | PROT_WRITE, MAP_SHARED, file.fd, 0);
        int cause = errno;
        Ring ring = {cpu, start == MAP_FAILED ? NULL : start};
        g_array_append_val(rings->rings, ring);
        g_array_append_val(rings->files, file);
        if (!ring.header)
            return cause;
    }
    return rings->rings->len > 0 ? 0 : ENODEV;
}

GmsRings *gms_rings_new(GError **error)
{
    g_autoptr(GmsRings) rings = g_new0(GmsRings, 1);
    int n_cpus = (int)sysconf(_SC_NPROCESSORS_CONF), cause;

    rings->rings = g_array_new(FALSE, FALSE, sizeof(Ring));
    rings->files = g_array_new(FALSE, FALSE, sizeof(struct pollfd));
    rings->size = LARGEST_RING;
    while (rings->size * n_cpus > MOST_BYTES_IN_ALL && rings->size > 4 * SMALLEST_RING)
        rings->size /= 2;

    /* The memory that may be locked is shared with the user's other recorders. */
    while ((cause = map_all(rings, n_cpus)) == EPERM || cause == ENOMEM) {
        unmap_all(rings);
        rings->size /= 2;
        if (rings->size < SMALLEST_RING) {
            gms_fail(error, GMS_ERROR_LIMIT, "perf_event",
                     _("kernel.perf_event_mlock_kb and “ulimit -l” leave too little memory for "
                       "its buffers"));
            return NULL;
        }
    }
    if (cause != 0) {
        gms_fail_errno(error, "perf_event", cause);
        return NULL;
    }
    return g_steal_pointer(&rings);
}

void gms_rings_free(GmsRings *rings)
{
    unmap_all(rings);
    g_array_unref(rings->rings);
    g_array_unref(rings->files);
    g_free(rings);
}

guint gms_rings_count(const GmsRings *rings)
{
    return rings->rings->len;
}

int gms_rings_get_cpu(const GmsRings *rings, guint ring)
{
    return g_array_index(rings->rings, Ring, ring).cpu;
}

gboolean gms_rings_connect(GmsRings *rings, guint ring, int event_file)
{
    return ioctl(event_file, PERF_EVENT_IOC_SET_OUTPUT,
                 g_array_index(rings->files, struct pollfd, ring).fd) == 0;
}

void gms_rings_sleep(GmsRings *rings, const struct timespec *duration)
{
    ppoll(&g_array_index(rings->files, struct pollfd, 0), rings->files->len, duration, NULL);
}

static void read_ring(GmsRings *rings, struct perf_event_mmap_page *header, GmsRingRecordFunc func,
                      gpointer data)
{
    const guint8 *start = (const guint8 *)header + getpagesize();
    guint64 head = __atomic_load_n(&header->data_head, __ATOMIC_ACQUIRE);

    for (guint64 tail = header->data_tail; tail < head;) {
        gsize offset = tail % rings->size, before_end = rings->size - offset;
        const guint8 *bytes = start + offset;
        gsize size = ((const struct perf_event_header *)(gconstpointer)bytes)->size;

        if (size > before_end) {
            memcpy(rings->joined, bytes, before_end);
            memcpy(rings->joined + before_end, start, size - before_end);
            bytes = rings->joined;
        }
        func(bytes, size, data);
        tail += size;
        __atomic_store_n(&header->data_tail, tail, __ATOMIC_RELEASE);
    }
}

void gms_rings_read(GmsRings *rings, GmsRingRecordFunc func, gpointer data)
{
    for (guint i = 0; i < rings->rings->len; i++)
        read_ring(rings, g_array_index(rings->rings, Ring, i).header, func, data);
}
