#pragma once

#include <glib.h>
#include <sys/types.h>

/* The recorder stands where its user expects the program, so it passes signals on. */

void gms_signals_catch(void);
/* Puts back what the recorder inherited, in the child that is to become the program. */
void gms_signals_restore(void);
/* pid is 0 when there is no command to pass them to. */
void gms_signals_pass_to(pid_t pid);
/* Whether a signal such as that of Ctrl+C has asked for the recording to end. */
gboolean gms_signals_ask_to_stop(void);
