#pragma once

#include "record/exit-status.h"
#include "record/targets/targets.h"

/* The command that the user gave, and all its descendants. */

typedef struct {
    const char *name;
    pid_t pid;
    gboolean has_ended;
    int status;                /* as a shell gives it, once it has ended */
    gint64 reaped_nanoseconds; /* the CPU time of all that have ended, as time would give it */
    int gate;                  /* a socket to the child while it waits */
} GmsCommand;

/* Whether the dynamic linker will preload a library into the program. */
gboolean gms_command_can_preload(const char *name);

/* Forks a child that waits, so that it can be attached to. One of the next two must follow. */
gboolean gms_command_prepare(GmsCommand *command, GStrv words, GStrv environment, GError **error);
/* If the program cannot be run, the command has ended with a status that says why. */
gboolean gms_command_run(GmsCommand *command, GError **error);
void gms_command_cancel(GmsCommand *command);

/* Collects the descendants that have ended. Returns whether any is left. */
gboolean gms_command_reap(GmsCommand *command, GmsTargets *targets);
/* Waits for the command alone, when nothing is recorded any more. */
void gms_command_wait(GmsCommand *command);
