#include <fcntl.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "record/preload/preload.h"

GmsChannel *gms_channel;
atomic_uint gms_unloads;

static pid_t own_pid;

void gms_channel_attach(void)
{
    const char *text = getenv(GMS_CHANNEL_VARIABLE);
    struct shmid_ds status;
    char *rest;

    if (!text)
        return;
    int id = (int)strtol(text, &rest, 10);
    if (*rest != ':' || shmctl(id, IPC_STAT, &status) != 0 || status.shm_segsz < sizeof(GmsChannel))
        return;
    GmsChannel *channel = shmat(id, NULL, 0);
    if ((intptr_t)channel == -1)
        return;

    /* The variable outlives the recorder and travels to other hosts, where the id is another's. */
    if (channel->key != strtoull(rest + 1, NULL, 10) || channel->is_closed) {
        shmdt(channel);
        return;
    }
    madvise(channel, status.shm_segsz, MADV_DONTDUMP);
    gms_channel = channel;
}

bool gms_channel_adopt_process(void)
{
    struct stat status;

    own_pid = getpid();
    /* After chroot() there may be no /proc, but the process ids are still the recorder's. */
    if (gms_channel && stat("/proc/self/ns/pid", &status) == 0 &&
        status.st_ino != gms_channel->pid_namespace)
        gms_channel = NULL;
    return gms_channel_is_open_here();
}

bool gms_channel_is_open_here(void)
{
    return gms_channel && !gms_channel->is_closed && getpid() == own_pid;
}

/* The first free slot is taken, so that the last ones rarely need memory. */
GmsMessage *gms_message_begin(GmsMessageKind kind, int tid)
{
    for (uint32_t i = 0; i < gms_channel->n_slots; i++) {
        int state = GMS_SLOT_FREE;
        if (gms_channel->states[i] != state ||
            !atomic_compare_exchange_strong(&gms_channel->states[i], &state, own_pid))
            continue;

        GmsMessage *message = &gms_channel->slots[i];
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        message->kind = kind;
        message->pid = own_pid;
        message->tid = tid;
        message->unloads = gms_unloads;
        message->time = now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
        message->size = 0;
        return message;
    }
    return NULL;
}

/* These are bare system calls because libc's would let a thread be cancelled here. */
static void read_file(GmsMessage *message, const char *path)
{
    long file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC), count;

    if (file < 0)
        return;
    while ((count = syscall(SYS_read, file, message->data + message->size,
                            sizeof message->data - message->size)) > 0)
        message->size += count;
    syscall(SYS_close, file);
}

GmsMessage *gms_message_begin_with_file(GmsMessageKind kind, const char *path)
{
    GmsMessage *message = gms_message_begin(kind, (int)syscall(SYS_gettid));

    if (message) {
        prctl(PR_GET_NAME, message->name);
        if (path)
            read_file(message, path);
    }
    return message;
}

void gms_message_send(GmsMessage *message)
{
    if (!message)
        return;

    ptrdiff_t slot = message - gms_channel->slots;
    message->sequence = gms_channel->next_sequence++;
    gms_channel->states[slot] = GMS_SLOT_FULL;
    if (slot >= gms_channel->n_slots / 4 && !atomic_exchange(&gms_channel->is_filling, 1))
        syscall(SYS_futex, &gms_channel->is_filling, FUTEX_WAKE, 1, NULL, NULL, 0);
}
