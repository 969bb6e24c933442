#include "record/waits.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/uio.h>

#include "record/timer/channel.h"

/* Most stacks are short, and a copy costs by the page. */
#define FIRST_COPY_SIZE (16 << 10)
/* One unbroken wait becomes samples of about this length, which keeps idle threads cheap. */
#define LONGEST_SAMPLE GMS_MILLISECONDS(100)
/* After a longer gap, as when the job was suspended, nothing is known of the time between. */
#define LONGEST_GAP GMS_SECOND

/* The DWARF numbers of the registers that hold a system call's arguments. */
#if defined(__x86_64__)
#define ARGUMENT_REGISTERS 5, 4, 1, 10, 8, 9
#elif defined(__aarch64__)
#define ARGUMENT_REGISTERS 0, 1, 2, 3, 4, 5
#endif

struct _GmsWaitSampler {
    GmsTargets *targets;
    guint32 metric;
    gint64 last_poll;
    int denial; /* an errno, or 0 */
    guint8 stack[GMS_CHANNEL_DATA_SIZE];
};

GmsWaitSampler *gms_wait_sampler_new(GmsTargets *targets)
{
    GmsWaitSampler *sampler = g_new0(GmsWaitSampler, 1);

    sampler->targets = targets;
    sampler->metric = gms_trace_add_metric(targets->trace, "wait", GMS_TRACE_UNIT_NANOSECONDS);
    sampler->last_poll = targets->start;
    gms_targets_get_metric(targets, sampler->metric)->has_stacks = TRUE;
    return sampler;
}

void gms_wait_sampler_free(GmsWaitSampler *sampler)
{
    g_free(sampler);
}

static void note_failure(GmsWaitSampler *sampler, const GmsTargetProcess *target)
{
    if (target->id == 0 && (errno == EPERM || errno == EACCES || errno == ENOSYS))
        sampler->denial = errno;
}

/* The file says "running", or has a system call's number and six arguments, or else -1, and then
 * the stack pointer and the program counter. */
static gboolean read_blocked_state(GmsWaitSampler *sampler, const GmsTargetProcess *target,
                                   pid_t tid, GmsThreadState *state)
{
    static const guint argument_registers[] = {ARGUMENT_REGISTERS};
    guint64 numbers[G_N_ELEMENTS(argument_registers) + 3];
    guint count = 0;
    char text[256];

    if (!gms_proc_read(target->pid, tid, "syscall", text, sizeof text)) {
        note_failure(sampler, target);
        return FALSE;
    }
    for (char *at = text, *end; count < G_N_ELEMENTS(numbers); at = end, count++) {
        numbers[count] = strtoull(at, &end, 0);
        if (end == at)
            break;
    }
    if (count < 3)
        return FALSE;

    *state = (GmsThreadState){
        .machine = GMS_CHANNEL_MACHINE, .pc = numbers[count - 1], .stack = sampler->stack};
    gms_thread_state_set(state, GMS_CHANNEL_STACK_POINTER, numbers[count - 2]);
    /* vfork() keeps its return address in one of these. */
    for (guint i = 0; i + 3 < count; i++)
        gms_thread_state_set(state, argument_registers[i], numbers[i + 1]);
    return state->pc != 0;
}

static GmsUnwindOutcome copy_and_walk(GmsWaitSampler *sampler, const GmsTargetProcess *target,
                                      pid_t tid, GmsThreadState *state, gsize size)
{
    struct iovec to = {sampler->stack, size};
    struct iovec from = {(void *)state->registers[GMS_CHANNEL_STACK_POINTER], size};
    gssize count = process_vm_readv(tid, &to, 1, &from, 1, 0);

    if (count < 0)
        note_failure(sampler, target);
    state->stack_size = MAX(count, 0);
    return gms_unwinder_walk(sampler->targets->unwinder, target->space, state);
}

/* GMS_NONE if the thread is not blocked. */
static guint32 find_stack(GmsWaitSampler *sampler, GmsTargetProcess *target, pid_t tid, gint64 now)
{
    GmsTargets *targets = sampler->targets;
    GmsThreadState state;

    if (!read_blocked_state(sampler, target, tid, &state))
        return GMS_NONE;

    GmsUnwindOutcome outcome = copy_and_walk(sampler, target, tid, &state, FIRST_COPY_SIZE);
    if (outcome & GMS_UNWIND_UNMAPPED && target->space_time < now) {
        gms_targets_update_space(targets, target);
        outcome = gms_unwinder_walk(targets->unwinder, target->space, &state);
    }
    if (outcome & GMS_UNWIND_CUT_SHORT && state.stack_size == FIRST_COPY_SIZE)
        outcome = copy_and_walk(sampler, target, tid, &state, sizeof sampler->stack);
    if (outcome & GMS_UNWIND_GUESSED)
        gms_targets_get_metric(targets, sampler->metric)->guessed++;
    return gms_unwinder_intern(targets->unwinder);
}

static void flush_wait(GmsWaitSampler *sampler, GmsTargetProcess *target, GmsTargetThread *thread)
{
    GmsWait *wait = &thread->wait;

    if (wait->nanoseconds > 0)
        gms_targets_add_sample(sampler->targets, target, thread->tid, sampler->metric, wait->time,
                               wait->nanoseconds, wait->stack);
    wait->nanoseconds = 0;
}

/* The text changes whenever the thread has run. 0 if the kernel keeps none. */
static guint hash_schedstat(const GmsTargetProcess *target, pid_t tid)
{
    char text[96];

    return gms_proc_read(target->pid, tid, "schedstat", text, sizeof text) && text[0] != '0'
               ? g_str_hash(text)
               : 0;
}

static void poll_thread(GmsWaitSampler *sampler, GmsTargetProcess *target, pid_t tid, gint64 now,
                        gint64 elapsed)
{
    GmsTargetThread *thread = gms_targets_get_thread(sampler->targets, target, tid);
    GmsWait *wait = &thread->wait;
    guint hash = wait->stack != GMS_NONE ? hash_schedstat(target, tid) : 0;

    if (hash == 0 || hash != wait->hash_of_schedstat) {
        flush_wait(sampler, target, thread);
        wait->hash_of_schedstat = hash;
        wait->stack = find_stack(sampler, target, tid, now);
        thread->may_have_new_name = TRUE;
    }
    if (wait->stack == GMS_NONE)
        return;
    wait->time = now;
    wait->nanoseconds += elapsed;
    if (wait->nanoseconds >= LONGEST_SAMPLE)
        flush_wait(sampler, target, thread);
}

guint gms_wait_sampler_poll(GmsWaitSampler *sampler, gint64 now)
{
    const GPtrArray *running = sampler->targets->running;
    guint n_threads = 0;

    for (guint i = 0; i < running->len; i++) {
        GmsTargetProcess *target = running->pdata[i];
        g_autoptr(GArray) tids = gms_proc_list_threads(target->pid);
        gint64 elapsed = MIN(now - sampler->last_poll, LONGEST_GAP);

        for (guint j = 0; j < tids->len; j++)
            poll_thread(sampler, target, g_array_index(tids, pid_t, j), now, elapsed);
        n_threads += tids->len;
    }
    sampler->last_poll = now;
    return n_threads;
}

void gms_wait_sampler_finish(GmsWaitSampler *sampler)
{
    for (guint i = 0; i < sampler->targets->all->len; i++) {
        GmsTargetProcess *target = sampler->targets->all->pdata[i];
        GHashTableIter iterator;
        gpointer thread;

        g_hash_table_iter_init(&iterator, target->threads);
        while (g_hash_table_iter_next(&iterator, NULL, &thread))
            flush_wait(sampler, target, thread);
    }
}

char *gms_wait_sampler_explain_denial(const GmsWaitSampler *sampler)
{
    int scope = gms_proc_read_setting("kernel/yama/ptrace_scope", 0);

    if (sampler->denial == 0)
        return NULL;
    if (scope > 0)
        return g_strdup_printf(
            _("Waiting time is missing, because kernel.yama.ptrace_scope is %d. CPU time was "
              "recorded. With 0, all waits can be seen, and with 1, those of a command that "
              "record starts."),
            scope);
    return g_strdup(_("Waiting time is missing or has no stacks, because the program has changed "
                      "its user or is not dumpable, or a seccomp filter denies process_vm_readv. "
                      "CPU time was recorded."));
}
