#pragma once

#include <glib.h>

/* A source file's path from debug information: name as seen from folder, which may be NULL, with
 * one spelling for each file, and interned. NULL for an empty name. */
const char *gms_path_intern(const char *folder, const char *name);
