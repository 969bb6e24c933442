#pragma once

#include <gio/gio.h>

#include "app/record/command.h"

/* One run of the recorder, as a child process. No widgets. Dropping the last reference hangs up on
 * the program, as closing a terminal would. Signal: "ended". */
#define GMS_TYPE_RECORD_RUN (gms_record_run_get_type())
G_DECLARE_FINAL_TYPE(GmsRecordRun, gms_record_run, GMS, RECORD_RUN, GObject)

typedef struct {
    GmsRecordCommand command;
    char *path;      /* of the folder that it records into */
    GString *output; /* what has not been taken yet; see output.h */
    guint64 output_bytes;
    gint64 started; /* monotonic time */
    guint stops;    /* how often it was asked to stop */

    gboolean ended;
    int status;             /* as a shell gives it */
    gboolean has_recording; /* without one, the folder is removed again */
} GmsRecordState;

GmsRecordRun *gms_record_run_start(const GmsRecordCommand *command, GError **error);
const GmsRecordState *gms_record_run_get_state(GmsRecordRun *self);
/* The first time is Ctrl+C; any later one kills. */
void gms_record_run_stop(GmsRecordRun *self);
