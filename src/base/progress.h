#pragma once

#include <gio/gio.h>

/* Called from any thread, and often. stage is a translated string that is never freed. */
typedef void (*GmsProgressFunc)(const char *stage, double fraction, gpointer data);

/* How long work reports and is cancelled. The pointer, and each member, may be NULL. */
typedef struct {
    GCancellable *cancellable;
    GmsProgressFunc func;
    gpointer data;
} GmsProgress;

void gms_progress_report(const GmsProgress *progress, const char *stage, double fraction);
/* Sets G_IO_ERROR_CANCELLED when it returns TRUE. */
gboolean gms_progress_cancelled(const GmsProgress *progress, GError **error);
