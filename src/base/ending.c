#include "base/ending.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

/* Signal handlers walk these without the lock, so they are used again rather than freed. */
struct _GmsEnding {
    GmsEnding *next;
    atomic_bool active;
    pid_t owner;      /* a forked child leaves its parent's files alone */
    const char *path; /* to remove, or NULL for a mapping */
    char *message;
    guintptr start;
    gsize size;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GmsEnding *_Atomic endings;
static struct sigaction earlier_bus_action;

/* Walking a folder allocates, which a signal handler must not do; starting rm does not. */
static void remove_path(const char *path)
{
    char *arguments[] = {"rm", "-rf", "--", (char *)path, NULL};
    pid_t child;

    if (unlink(path) != 0 && errno != ENOENT &&
        posix_spawnp(&child, "rm", NULL, NULL, arguments, environ) == 0)
        waitpid(child, NULL, 0);
}

static void remove_all(void)
{
    for (const GmsEnding *ending = endings; ending; ending = ending->next)
        if (ending->active && ending->path && ending->owner == getpid())
            remove_path(ending->path);
}

static void on_ending_signal(int number)
{
    remove_all();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_bus_error(int number, siginfo_t *info, void *context)
{
    static atomic_flag told = ATOMIC_FLAG_INIT;

    for (const GmsEnding *ending = endings; ending; ending = ending->next) {
        if (!ending->active || (guintptr)info->si_addr - ending->start >= ending->size)
            continue;
        /* Several workers may be reading the file. */
        while (atomic_flag_test_and_set(&told))
            pause();
        G_GNUC_UNUSED gssize count = write(STDERR_FILENO, ending->message, strlen(ending->message));
        remove_all();
        _exit(EXIT_FAILURE);
    }
    remove_all();
    sigaction(number, &earlier_bus_action, NULL);
    raise(number);
}

/* Signals that are ignored, or that the program handles itself, stay so. */
static void watch_for_the_end(void)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGXCPU};
    struct sigaction action = {.sa_handler = on_ending_signal}, current;

    sigfillset(&action.sa_mask);
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
        if (sigaction(signals[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            sigaction(signals[i], &action, NULL);
}

static GmsEnding *add(const char *path, char *message, const void *start, gsize size)
{
    pthread_mutex_lock(&lock);
    if (!endings) {
        const struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
        sigaction(SIGBUS, &action, &earlier_bus_action);
        atexit(remove_all);
    }

    GmsEnding *ending = endings;
    while (ending && ending->active)
        ending = ending->next;
    if (!ending) {
        ending = g_new0(GmsEnding, 1);
        ending->next = endings;
        endings = ending;
    }
    g_free(ending->message);
    ending->owner = getpid();
    ending->path = path;
    ending->message = message;
    ending->start = (guintptr)start;
    ending->size = size;
    ending->active = TRUE;
    pthread_mutex_unlock(&lock);
    return ending;
}

GmsEnding *gms_ending_remove(const char *path)
{
    watch_for_the_end();
    return add(path, NULL, NULL, 0);
}

GmsEnding *gms_ending_blame(const char *path, const void *start, gsize size)
{
    g_autofree char *shown = gms_text_clean(path);

    return add(NULL,
               g_strdup_printf("%s: %s: %s\n", program_invocation_short_name, shown,
                               _("the file was cut short or lost while it was being read")),
               start, size);
}

void gms_ending_cancel(GmsEnding *ending)
{
    ending->active = FALSE;
}
