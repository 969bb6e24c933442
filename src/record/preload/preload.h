#pragma once

#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>

#include "record/timer/channel.h"

/* The library that the recorder preloads into every process. It gives each thread a timer on its
 * own CPU clock, whose signal handler copies the registers and the stack into the channel. It
 * needs only libc, keeps no file open, and never waits for the recorder. */

/* Marks a function that takes the place of libc's. */
#define GMS_INTERPOSE __attribute__((visibility("default")))

/* libc's own function. Other libraries' constructors may need it before ours has run. */
#define GMS_NEXT(function)                                                                         \
    ({                                                                                             \
        static void *_Atomic next;                                                                 \
        if (!next)                                                                                 \
            next = dlsym(RTLD_NEXT, #function);                                                    \
        (__typeof__(&(function)))next;                                                             \
    })

/* messages.c. All but the first may be called in a signal handler. */

/* NULL unless this process is being recorded. */
extern GmsChannel *gms_channel;
extern atomic_uint gms_unloads;

void gms_channel_attach(void);
/* To be called in a new process. FALSE if it cannot be recorded. */
bool gms_channel_adopt_process(void);
/* FALSE also in a child of vfork() or clone(), which has its parent's variables. */
bool gms_channel_is_open_here(void);
/* NULL if all slots are taken. */
GmsMessage *gms_message_begin(GmsMessageKind kind, int tid);
/* The same for the calling thread, with its name and the text of a file unless path is NULL. */
GmsMessage *gms_message_begin_with_file(GmsMessageKind kind, const char *path);
void gms_message_send(GmsMessage *message);

/* signals.c */

/* Programs count their real-time signals from either end, and rarely this far. */
#define GMS_SAMPLE_SIGNAL (SIGRTMAX - 7)

void gms_signal_install(void);
void gms_signal_set_blocked(bool blocked);

/* threads.c */

/* Whether a sample was taken since this was last cleared. */
extern atomic_bool gms_has_new_samples;

void gms_threads_start_main(void);
/* A forked child has one thread, and no timers. */
void gms_threads_restart(void);
void gms_threads_take_sample(const siginfo_t *info, const ucontext_t *context);

/* process.c */

/* Starts sampling, unless it has started. */
void gms_process_start(void);
