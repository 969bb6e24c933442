/* The timer of each thread, and the samples that it takes. */

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <threads.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "record/preload/preload.h"

/* Linux maps nothing else this close below the main thread's stack. */
#define MAIN_STACK_GAP (120 << 20)
/* The frames that libc keeps above a thread's start routine fit in this. */
#define OUTERMOST_FRAMES_SIZE 2048

typedef struct {
    int tid, timer;
    bool has_timer, was_sampled;
    uintptr_t stack_low, stack_high; /* all from a stack pointer in here up to the end is mapped */
} Thread;

typedef struct {
    union {
        void *(*posix)(void *);
        thrd_start_t iso;
    };
    void *argument;
} StartRoutine;

atomic_bool gms_has_new_samples;

/* Other models of thread-local storage may allocate, which a signal handler must not. */
static _Thread_local Thread self __attribute__((tls_model("initial-exec")));
static pthread_key_t exit_key;

/* Bare system calls need no librt, which older C libraries keep apart. */
static void start_timer(void)
{
    struct timespec period = {gms_channel->period / 1000000000, gms_channel->period % 1000000000};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = GMS_SAMPLE_SIGNAL,
                             .sigev_value.sival_ptr = &gms_channel};

    event._sigev_un._tid = self.tid = (int)syscall(SYS_gettid);
    self.has_timer = syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &self.timer) == 0;
    if (self.has_timer)
        syscall(SYS_timer_settime, self.timer, 0, &(struct itimerspec){period, period}, NULL);
    gms_signal_set_blocked(false);
}

static void stop_timer(void)
{
    if (self.has_timer)
        syscall(SYS_timer_delete, self.timer);
    self.has_timer = false;
}

static void copy_registers(GmsMessage *message, const mcontext_t *machine)
{
#if defined(__x86_64__)
    static const int order[GMS_CHANNEL_USED_REGISTERS] = {
        REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP,
        REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

    for (int i = 0; i < GMS_CHANNEL_USED_REGISTERS; i++)
        message->sample.registers[i] = machine->gregs[order[i]];
    message->sample.pc = machine->gregs[REG_RIP];
#elif defined(__aarch64__)
    memcpy(message->sample.registers, machine->regs, sizeof machine->regs);
    message->sample.registers[GMS_CHANNEL_STACK_POINTER] = machine->sp;
    message->sample.pc = machine->pc;
#endif
}

static void copy_stack(GmsMessage *message)
{
    uintptr_t start = message->sample.registers[GMS_CHANNEL_STACK_POINTER];
    size_t size = sizeof message->data;
    long copied;

    if (start >= self.stack_low && start < self.stack_high) {
        copied = (long)(self.stack_high - start < size ? self.stack_high - start : size);
        /* A sanitizer's memcpy() would object to the padding between variables. */
        for (long i = 0; i + 8 <= copied; i += 8)
            __builtin_memcpy(message->data + i, (const char *)start + i, 8);
    } else {
        /* A coroutine's stack ends nobody knows where, so the kernel copies what there is. */
        copied = syscall(SYS_process_vm_readv, message->pid, &(struct iovec){message->data, size},
                         1L, &(struct iovec){(void *)start, size}, 1L, 0L);
    }
    message->size = copied > 0 ? copied : 0;
}

void gms_threads_take_sample(const siginfo_t *info, const ucontext_t *context)
{
    if (!gms_channel || gms_channel->is_closed) {
        stop_timer();
        return;
    }

    GmsMessage *message = gms_message_begin(GMS_MESSAGE_SAMPLE, self.tid);
    if (!message) {
        gms_channel->lost_samples++;
        return;
    }
    /* The kernel looks at CPU timers only once a tick, so several periods may have passed. */
    message->sample.periods = 1 + info->si_overrun;
    copy_registers(message, &context->uc_mcontext);
    copy_stack(message);
    self.was_sampled = true;
    gms_has_new_samples = true;
    gms_message_send(message);
}

static void on_thread_exit(void *unused)
{
    stop_timer();
    if (self.was_sampled && gms_channel_is_open_here())
        gms_message_send(gms_message_begin_with_file(GMS_MESSAGE_THREAD_EXIT, NULL));
}

void gms_threads_start_main(void)
{
    pthread_key_create(&exit_key, on_thread_exit);
    /* The kernel puts these bytes on the stack, above all frames. */
    self.stack_high = getauxval(AT_RANDOM);
    self.stack_low = self.stack_high - MAIN_STACK_GAP;
    start_timer();
}

void gms_threads_restart(void)
{
    self.has_timer = self.was_sampled = false;
    if (gms_channel_is_open_here())
        start_timer();
}

static __attribute__((noinline)) StartRoutine begin_thread(StartRoutine *allocated)
{
    StartRoutine routine = *allocated;
    uintptr_t above_frames = (uintptr_t)__builtin_frame_address(0) + OUTERMOST_FRAMES_SIZE;
    pthread_attr_t attributes;
    void *low;
    size_t size;

    free(allocated);
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
        /* Thread-local variables, which can be large, lie at the top and need no copying. */
        self.stack_low = (uintptr_t)low;
        self.stack_high =
            self.stack_low + size < above_frames ? self.stack_low + size : above_frames;
    }
    pthread_setspecific(exit_key, &self);
    start_timer();
    return routine;
}

/* These two end in tail calls, which keep them out of the recorded stacks. */
static void *run_posix_thread(void *data)
{
    StartRoutine routine = begin_thread(data);

    return routine.posix(routine.argument);
}

static int run_iso_thread(void *data)
{
    StartRoutine routine = begin_thread(data);

    return routine.iso(routine.argument);
}

/* NULL if the new thread is not to be sampled. */
static StartRoutine *keep_routine(StartRoutine routine)
{
    /* Libraries such as OpenBLAS start their threads in a constructor that runs before ours. */
    gms_process_start();

    StartRoutine *kept = gms_channel_is_open_here() ? malloc(sizeof *kept) : NULL;
    if (kept)
        *kept = routine;
    return kept;
}

GMS_INTERPOSE int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
                                 void *(*start_routine)(void *), void *arg)
{
    StartRoutine *kept = keep_routine((StartRoutine){.posix = start_routine, .argument = arg});
    int result = GMS_NEXT(pthread_create)(newthread, attr, kept ? run_posix_thread : start_routine,
                                          kept ? kept : arg);

    if (result != 0)
        free(kept);
    return result;
}

GMS_INTERPOSE int thrd_create(thrd_t *thr, thrd_start_t func, void *arg)
{
    StartRoutine *kept = keep_routine((StartRoutine){.iso = func, .argument = arg});
    int result = GMS_NEXT(thrd_create)(thr, kept ? run_iso_thread : func, kept ? kept : arg);

    if (result != thrd_success)
        free(kept);
    return result;
}
