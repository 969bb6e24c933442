/* Keeps the timers' signal ours, whatever the program does with signals in general. A thread pool
 * blocks them all, and a daemon resets them all, after which the next sample would kill it. */

#include <errno.h>
#include <pthread.h>

#include "record/preload/preload.h"

static bool is_installed;
/* What the program believes that the signal does. */
static struct sigaction program_action;

static void pass_to_program(int number, siginfo_t *info, void *context)
{
    if (program_action.sa_handler == SIG_DFL) {
        GMS_NEXT(sigaction)(number, &program_action, NULL);
        raise(number);
    } else if (program_action.sa_handler == SIG_IGN) {
        return;
    } else if (program_action.sa_flags & SA_SIGINFO) {
        program_action.sa_sigaction(number, info, context);
    } else {
        program_action.sa_handler(number);
    }
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    int saved_errno = errno;

    if (info->si_code == SI_TIMER && info->si_value.sival_ptr == &gms_channel)
        gms_threads_take_sample(info, context);
    else
        pass_to_program(number, info, context);
    errno = saved_errno;
}

void gms_signal_set_blocked(bool blocked)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, GMS_SAMPLE_SIGNAL);
    GMS_NEXT(pthread_sigmask)(blocked ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL);
}

GMS_INTERPOSE int sigaction(int sig, const struct sigaction *act, struct sigaction *oact)
{
    __typeof__(&sigaction) next_function = GMS_NEXT(sigaction);

    if (!is_installed || sig != GMS_SAMPLE_SIGNAL)
        return next_function(sig, act, oact);

    struct sigaction before = program_action;
    if (act)
        program_action = *act;
    if (oact)
        *oact = before;
    return 0;
}

static sighandler_t set_handler(__typeof__(&signal) next_function, int sig, sighandler_t handler)
{
    if (!is_installed || sig != GMS_SAMPLE_SIGNAL)
        return next_function(sig, handler);

    sighandler_t before = program_action.sa_handler;
    program_action = (struct sigaction){.sa_handler = handler};
    return before;
}

GMS_INTERPOSE sighandler_t signal(int sig, sighandler_t handler)
{
    return set_handler(GMS_NEXT(signal), sig, handler);
}

/* This is signal() in a program compiled as strict ISO C. */
GMS_INTERPOSE sighandler_t __sysv_signal(int sig, sighandler_t handler)
{
    return set_handler(GMS_NEXT(__sysv_signal), sig, handler);
}

static int set_mask(__typeof__(&sigprocmask) next_function, int how, const sigset_t *set,
                    sigset_t *old_set)
{
    if (!is_installed || !set || how == SIG_UNBLOCK)
        return next_function(how, set, old_set);

    sigset_t others = *set;
    sigdelset(&others, GMS_SAMPLE_SIGNAL);
    return next_function(how, &others, old_set);
}

GMS_INTERPOSE int sigprocmask(int how, const sigset_t *set, sigset_t *oset)
{
    return set_mask(GMS_NEXT(sigprocmask), how, set, oset);
}

GMS_INTERPOSE int pthread_sigmask(int how, const sigset_t *newmask, sigset_t *oldmask)
{
    return set_mask(GMS_NEXT(pthread_sigmask), how, newmask, oldmask);
}

void gms_signal_install(void)
{
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};

    /* The program may first call these in a signal handler, where dlsym() is not safe. */
    sigaction(SIGINT, NULL, NULL);
    sigprocmask(SIG_BLOCK, NULL, NULL);
    pthread_sigmask(SIG_BLOCK, NULL, NULL);

    /* Without a full mask, the SIGPROF of a -pg program would find it in our handler. */
    sigfillset(&action.sa_mask);
    is_installed = GMS_NEXT(sigaction)(GMS_SAMPLE_SIGNAL, &action, &program_action) == 0;
}
