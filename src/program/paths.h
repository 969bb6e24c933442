#pragma once

#include <glib.h>

/* name as seen from folder, which may be NULL. Either may be a Windows path. */
char *gms_path_resolve(const char *folder, const char *name);
/* The same, with one spelling for each file, and interned. NULL for an empty name. */
const char *gms_path_intern(const char *folder, const char *name);
/* g_intern_string(), behind a lock that ThreadSanitizer can see. */
const char *gms_intern(const char *text);
