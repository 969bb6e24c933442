#pragma once

#include "app/view.h"

/* Runs a window's slow work in threads. While that or the session's analysis takes a while, it is
 * a card with a progress bar and a Cancel button. Property: "busy". */
#define GMS_TYPE_TASKS (gms_tasks_get_type())
G_DECLARE_FINAL_TYPE(GmsTasks, gms_tasks, GMS, TASKS, AdwBin)

typedef struct {
    /* Runs in a thread. */
    gboolean (*work)(gpointer data, const GmsProgress *progress, GError **error);
    /* Not called once the task is cancelled or the window closed. error is NULL on success. */
    void (*done)(gpointer data, const GError *error, gpointer owner);
    GDestroyNotify free;
    /* Cancelled by a newer task of its kind, and by closing the window. Others run to the end. */
    gboolean disposable;
} GmsTaskKind;

GmsTasks *gms_tasks_new(GmsSession *session);
/* Takes data. */
void gms_tasks_run(GmsTasks *self, const GmsTaskKind *kind, const char *title, gpointer data,
                   gpointer owner);
/* The data of the task of that kind which is under way, or NULL. */
gconstpointer gms_tasks_find(GmsTasks *self, const GmsTaskKind *kind);
gboolean gms_tasks_is_busy(GmsTasks *self);
