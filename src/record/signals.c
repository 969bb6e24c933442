#include "record/signals.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static const int stopping[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
/* Batch systems warn a job of its end with these. */
static const int passing[] = {SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};

static struct sigaction inherited[NSIG];
static sigset_t changed, inherited_mask;
static volatile sig_atomic_t command, is_asked_to_stop;

static void pass_on(int number, siginfo_t *info, void *context)
{
    int saved_errno = errno;

    /* The terminal signals the whole process group, so the command has had that one. Only a hangup
     * goes to the session's leader alone. */
    gboolean is_news = info->si_code == SI_KERNEL ? number == SIGHUP && getsid(0) == getpid()
                                                  : info->si_pid != command;

    if (command != 0 && is_news)
        kill(command, number);
    errno = saved_errno;
}

static void stop(int number, siginfo_t *info, void *context)
{
    is_asked_to_stop = TRUE;
    pass_on(number, info, context);
}

/* Having a handler is what makes a signal end the recorder's sleep. */
static void wake(int number, siginfo_t *info, void *context)
{
}

static void catch_signal(int number, void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_RESTART};

    sigaction(number, NULL, &inherited[number]);
    /* What nohup has made harmless stays so. */
    if (number == SIGHUP && inherited[number].sa_handler == SIG_IGN)
        return;
    sigaction(number, &action, NULL);
    sigaddset(&changed, number);
}

void gms_signals_catch(void)
{
    sigemptyset(&changed);
    for (gsize i = 0; i < G_N_ELEMENTS(stopping); i++)
        catch_signal(stopping[i], stop);
    for (gsize i = 0; i < G_N_ELEMENTS(passing); i++)
        catch_signal(passing[i], pass_on);
    catch_signal(SIGCHLD, wake);
    /* A closed pipe and a quota are errors to report. */
    catch_signal(SIGPIPE, wake);
    catch_signal(SIGXFSZ, wake);
    sigprocmask(SIG_UNBLOCK, &changed, &inherited_mask);
}

void gms_signals_restore(void)
{
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&changed, number) == 1)
            sigaction(number, &inherited[number], NULL);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
}

void gms_signals_pass_to(pid_t pid)
{
    command = pid;
}

gboolean gms_signals_ask_to_stop(void)
{
    return is_asked_to_stop;
}
