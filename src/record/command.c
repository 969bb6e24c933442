#include "record/command.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "program/object.h"
#include "record/signals.h"
#include "record/targets/usage.h"
#include "record/timer/channel.h"

gboolean gms_command_can_preload(const char *name)
{
    g_autofree char *path = g_find_program_in_path(name);
    g_autoptr(GmsObject) object = path ? gms_object_open(path, FALSE, NULL) : NULL;
    size_t n_segments = 0;

    /* A script's interpreter is taken to be an ordinary program. */
    if (!object || !object->elf)
        return TRUE;

    const Elf64_Ehdr *header = elf64_getehdr(object->elf);
    const Elf64_Phdr *segments = elf64_getphdr(object->elf);
    if (!header || !segments || header->e_machine != GMS_CHANNEL_MACHINE)
        return FALSE;
    elf_getphdrnum(object->elf, &n_segments);
    for (size_t i = 0; i < n_segments; i++)
        if (segments[i].p_type == PT_INTERP)
            return TRUE;
    return FALSE;
}

/* The gate closes by itself when the program starts, and otherwise carries the cause. */
static G_NORETURN void become_program(int gate, GStrv words, GStrv environment)
{
    char go;

    gms_signals_restore();
    if (TEMP_FAILURE_RETRY(read(gate, &go, 1)) != 1)
        _exit(GMS_EXIT_RECORDER_FAILED);
    execvpe(words[0], words, environment);

    int cause = errno;
    send(gate, &cause, sizeof cause, MSG_NOSIGNAL);
    _exit(cause == ENOENT ? GMS_EXIT_NOT_FOUND : GMS_EXIT_CANNOT_RUN);
}

gboolean gms_command_prepare(GmsCommand *command, GStrv words, GStrv environment, GError **error)
{
    int gate[2];

    /* A daemon whose parent ends becomes our child, so that we see its end and its CPU time. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) != 0)
        return gms_fail_errno(error, words[0], errno);

    *command = (GmsCommand){.name = words[0], .pid = fork(), .gate = gate[0]};
    int cause = errno;
    if (command->pid == 0) {
        close(gate[0]);
        become_program(gate[1], words, environment);
    }
    close(gate[1]);
    if (command->pid < 0) {
        close(gate[0]);
        return gms_fail_errno(error, words[0], cause);
    }
    gms_signals_pass_to(command->pid);
    return TRUE;
}

gboolean gms_command_run(GmsCommand *command, GError **error)
{
    int cause;

    send(command->gate, "", 1, MSG_NOSIGNAL);
    gssize count = TEMP_FAILURE_RETRY(read(command->gate, &cause, sizeof cause));
    close(command->gate);
    if (count != sizeof cause)
        return TRUE;
    gms_command_wait(command);
    return gms_fail_errno(error, command->name, cause);
}

void gms_command_cancel(GmsCommand *command)
{
    close(command->gate);
    gms_command_wait(command);
}

static void collect(GmsCommand *command, pid_t pid)
{
    struct rusage usage = {0};
    int status = 0;

    /* Once it is collected, its id may go to a stranger. */
    if (pid == command->pid)
        gms_signals_pass_to(0);
    wait4(pid, &status, 0, &usage);
    command->reaped_nanoseconds += (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * GMS_SECOND +
                                   (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000;
    if (pid == command->pid) {
        command->has_ended = TRUE;
        command->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
}

static gboolean has_only_strangers(const GmsTargets *targets)
{
    g_autoptr(GArray) children = gms_proc_list_children(getpid());

    for (guint i = 0; i < children->len; i++)
        if (!gms_targets_is_stranger(targets, g_array_index(children, pid_t, i)))
            return FALSE;
    /* Not every kernel lists children. */
    return children->len > 0;
}

gboolean gms_command_reap(GmsCommand *command, GmsTargets *targets)
{
    for (;;) {
        siginfo_t ended = {0};
        if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0)
            return FALSE;
        if (ended.si_pid == 0)
            return !command->has_ended || !has_only_strangers(targets);
        if (g_hash_table_remove(targets->strangers, GINT_TO_POINTER(ended.si_pid))) {
            waitpid(ended.si_pid, NULL, 0);
            continue;
        }

        /* A zombie still shows what it has used, even if it was killed. */
        GmsTargetProcess *target = gms_targets_find(targets, ended.si_pid);
        if (target)
            gms_usage_poll_one(targets, target, gms_record_now());
        collect(command, ended.si_pid);
    }
}

void gms_command_wait(GmsCommand *command)
{
    siginfo_t ended;

    while (!command->has_ended && waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT) == 0)
        collect(command, ended.si_pid);
}
