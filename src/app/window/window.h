#pragma once

#include "app/opening/opener.h"
#include "app/record/record-dialog.h"
#include "app/window/workspace.h"

/* A session, with the means to fill it and the views of it. */
#define GMS_TYPE_WINDOW (gms_window_get_type())
G_DECLARE_FINAL_TYPE(GmsWindow, gms_window, GMS, WINDOW, AdwApplicationWindow)

/* options, which is copied, says how the window finds and reads files. */
GmsWindow *gms_window_new(GtkApplication *application, const GmsOptions *options);
/* Files and folders, in any order. */
void gms_window_open(GmsWindow *self, const char *const *paths);
void gms_window_find(GmsWindow *self);
void gms_window_pick_ranks(GmsWindow *self);

GmsSession *gms_window_get_session(GmsWindow *self);
GmsOpener *gms_window_get_opener(GmsWindow *self);
GmsTasks *gms_window_get_tasks(GmsWindow *self);
/* These two are made on first use. */
GmsWorkspace *gms_window_get_workspace(GmsWindow *self);
GmsRecordDialog *gms_window_get_record_dialog(GmsWindow *self);
/* Whether the profile is the last one that this window recorded. */
gboolean gms_window_shows_own_recording(GmsWindow *self);
