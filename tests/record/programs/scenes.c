/* Each scene, named on the command line, uses known amounts of CPU time in known functions. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <threads.h>
#include <ucontext.h>
#include <unistd.h>

#include "work.h"

#define TOUCHED_PAGES 10000

static APART void brief(void)
{
    work(0.1);
}

static APART void lengthy(void)
{
    work(0.2);
}

static APART void in_kernel(void)
{
    static char bytes[1 << 16];
    int file = open("/dev/urandom", O_RDONLY);

    for (double end = thread_seconds() + 0.1; thread_seconds() < end;)
        sink = (double)read(file, bytes, sizeof bytes);
    close(file);
}

/* The preloaded library stands between this and libc. */
static APART void masks_signals(void)
{
    sigset_t none, before;

    sigemptyset(&none);
    for (double end = thread_seconds() + 0.1; thread_seconds() < end;)
        for (int i = 0; i < 100; i++)
            sigprocmask(SIG_BLOCK, &none, &before);
}

static APART void with_large_frame(void)
{
    volatile char frame[100000];

    frame[0] = 1;
    work(0.1 * frame[0]);
}

static APART void asleep(void)
{
    usleep(400000);
}

static APART void touch_pages(void)
{
    size_t page = getpagesize();
    char *bytes =
        mmap(NULL, TOUCHED_PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);

    madvise(bytes, TOUCHED_PAGES * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < TOUCHED_PAGES; i++)
        bytes[i * page] = 1;
}

static void block_all_signals(const char *name)
{
    sigset_t all;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    pthread_setname_np(pthread_self(), name);
}

static APART void *posix_thread(void *unused)
{
    block_all_signals("posix");
    lengthy();
    return NULL;
}

static APART int iso_thread(void *unused)
{
    block_all_signals("iso");
    brief();
    return 0;
}

static void threads(void)
{
    pthread_t posix;
    thrd_t iso;

    pthread_create(&posix, NULL, posix_thread, NULL);
    thrd_create(&iso, iso_thread, NULL);
    pthread_join(posix, NULL);
    thrd_join(iso, NULL);
}

static void forks(void)
{
    if (fork() == 0) {
        lengthy();
        exit(0);
    }
    brief();
    wait(NULL);
}

static void killed_daemon(void)
{
    if (daemon(0, 0) != 0)
        exit(1);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    lengthy();
    raise(SIGKILL);
}

static void coroutine(void)
{
    static char stack[1 << 16];
    ucontext_t outer, inner;

    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    inner.uc_link = &outer;
    makecontext(&inner, brief, 0);
    swapcontext(&outer, &inner);
}

/* The second library takes the addresses of the first. */
static void plugins(void)
{
    static const char *const files[] = {"./first.so", "./second.so"},
                             *names[] = {"first", "second"};

    for (int i = 0; i < 2; i++) {
        void *library = dlopen(files[i], RTLD_NOW);
        ((void (*)(double))dlsym(library, names[i]))(0.1 * (i + 1));
        dlclose(library);
    }
}

static void *load_and_unload(void *unused)
{
    for (double end = thread_seconds() + 0.1; thread_seconds() < end;)
        dlclose(dlopen("./first.so", RTLD_NOW));
    return NULL;
}

static void uncut_waits(void)
{
    struct epoll_event event;
    int set = epoll_create1(0);
    pthread_t thread;

    pthread_create(&thread, NULL, load_and_unload, NULL);
    for (int i = 0; i < 30; i++) {
        if (usleep(1000) != 0 || poll(NULL, 0, 1) != 0 || epoll_wait(set, &event, 1, 1) != 0)
            exit(1);
        work(0.003);
    }
    pthread_join(thread, NULL);
}

static volatile sig_atomic_t signals_received;

static void count_signal(int number)
{
    signals_received++;
}

/* Whichever signal the recorder uses, the program gets its own and no others. */
static void own_signals(void)
{
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++) {
        sigaction(number, &(struct sigaction){.sa_handler = count_signal}, NULL);
        raise(number);
    }
    brief();
    if (signals_received != SIGRTMAX - SIGRTMIN + 1)
        exit(1);
}

static void say_ready(void)
{
    puts("ready");
    fflush(stdout);
}

/* Works until its input ends. */
static APART void serve(void)
{
    while (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) == 0)
        work(0.01);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        {"brief", brief},
        {"lengthy", lengthy},
        {"in-kernel", in_kernel},
        {"masks-signals", masks_signals},
        {"large-frame", with_large_frame},
        {"asleep", asleep},
        {"touch-pages", touch_pages},
        {"threads", threads},
        {"forks", forks},
        {"killed-daemon", killed_daemon},
        {"coroutine", coroutine},
        {"plugins", plugins},
        {"uncut-waits", uncut_waits},
        {"own-signals", own_signals},
        {"say-ready", say_ready},
        {"serve", serve},
    };

    for (int word = 1; word < argc; word++)
        for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
            if (strcmp(argv[word], scenes[i].name) == 0)
                scenes[i].play();
    return 0;
}
