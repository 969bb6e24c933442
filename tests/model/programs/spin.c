#include "spin.h"

#include <signal.h>
#include <sys/time.h>

static volatile sig_atomic_t finished;

static void finish(int number)
{
    finished = number;
}

/* Uses this much processor time on any machine. */
void spin(int milliseconds)
{
    struct itimerval timer = {.it_value.tv_usec = 1000L * milliseconds};

    finished = 0;
    signal(SIGVTALRM, finish);
    setitimer(ITIMER_VIRTUAL, &timer, 0);
    while (!finished)
        ;
}
