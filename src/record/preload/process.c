/* Tells the recorder what it could not see in time from outside: that a process starts, unloads
 * code or ends. */

#include <errno.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/preload/preload.h"

/* The parent may have ended by the time that its child asks for it. */
static pid_t forking_pid;

static void send_start(GmsMessageKind kind, pid_t parent, const char *path)
{
    GmsMessage *message = gms_message_begin_with_file(kind, path);

    if (message) {
        message->start.parent = parent;
        message->start.entry = getauxval(AT_ENTRY);
    }
    gms_message_send(message);
}

static void send_mappings_if_sampled(void)
{
    if (atomic_exchange(&gms_has_new_samples, false))
        gms_message_send(gms_message_begin_with_file(GMS_MESSAGE_MAPPINGS, "/proc/self/maps"));
}

/* A signal makes fork() start over, so that of a large process might never end. */
static void before_fork(void)
{
    forking_pid = getpid();
    gms_signal_set_blocked(true);
}

static void after_fork_in_parent(void)
{
    gms_signal_set_blocked(false);
}

static void after_fork_in_child(void)
{
    int saved_errno = errno;

    gms_signal_set_blocked(false);
    gms_has_new_samples = false;
    if (gms_channel_adopt_process())
        send_start(GMS_MESSAGE_FORK, forking_pid, NULL);
    gms_threads_restart();
    errno = saved_errno;
}

__attribute__((constructor)) void gms_process_start(void)
{
    static atomic_flag has_started = ATOMIC_FLAG_INIT;
    int saved_errno = errno;

    if (atomic_flag_test_and_set(&has_started))
        return;
    gms_channel_attach();
    if (gms_channel_adopt_process()) {
        send_start(GMS_MESSAGE_EXEC, getppid(), "/proc/self/maps");
        gms_signal_install();
        pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
        gms_threads_start_main();
    }
    errno = saved_errno;
}

static int64_t to_nanoseconds(struct timeval time)
{
    return time.tv_sec * INT64_C(1000000000) + time.tv_usec * 1000;
}

__attribute__((destructor)) static void send_exit(void)
{
    struct rusage usage = {0};

    if (!gms_channel_is_open_here())
        return;
    send_mappings_if_sampled();

    GmsMessage *message = gms_message_begin_with_file(GMS_MESSAGE_EXIT, "/proc/self/status");
    if (!message)
        return;
    getrusage(RUSAGE_SELF, &usage);
    message->exit.user_nanoseconds = to_nanoseconds(usage.ru_utime);
    message->exit.system_nanoseconds = to_nanoseconds(usage.ru_stime);
    message->exit.minor_faults = usage.ru_minflt;
    message->exit.major_faults = usage.ru_majflt;
    gms_message_send(message);
}

/* Shells and forked workers end here, without destructors. */
GMS_INTERPOSE void _exit(int status)
{
    send_exit();
    for (;;)
        syscall(SYS_exit_group, status);
}

/* dlopen() is left alone, since it searches on behalf of whichever library calls it. */
GMS_INTERPOSE int dlclose(void *handle)
{
    if (gms_has_new_samples && gms_channel_is_open_here())
        send_mappings_if_sampled();

    int result = GMS_NEXT(dlclose)(handle);
    gms_unloads++;
    return result;
}
