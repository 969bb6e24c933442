#pragma once

#include <glib.h>

/* The debug files that this process has downloaded. They are listed apart from the downloading, so
 * that the recorder links neither that nor GIO. */

void gms_downloaded_remember(const char *build_id, const char *path);
/* A copy of the path, or NULL. */
char *gms_downloaded_recall(const char *build_id);
