#pragma once

#include <glib.h>

/* What the user asks to have recorded. It comes only from the dialog and the settings, never from a
 * file that was opened. */
typedef struct {
    char *line;     /* as typed at a shell */
    char *launcher; /* such as "mpirun -np 4", or empty */
    char *folder;   /* where it runs, and where its recordings go */
} GmsRecordCommand;

GmsRecordCommand gms_command_copy(const GmsRecordCommand *command);
void gms_command_clear(GmsRecordCommand *command);

/* The command that was last recorded in any window; at first, an empty one in the current folder.
 */
GmsRecordCommand gms_command_recall(void);
void gms_command_remember(const GmsRecordCommand *command);

/* "recording-N", with a higher number than any in the command's folder. */
char *gms_command_name_recording(const GmsRecordCommand *command);
/* The line for a shell that has recorder, which is gmonscope-record, record command into output. */
char *gms_command_write(const GmsRecordCommand *command, const char *recorder, const char *output);
/* Quotes word for a shell, if it needs that. */
char *gms_command_quote(const char *word);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsRecordCommand, gms_command_clear)
