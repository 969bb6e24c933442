#pragma once

#include <glib.h>

/* A name that would be longer has its template arguments abridged and its parameters left out. */
#define GMS_MAX_NAME_BYTES 16384

/* A C++ symbol as c++filt writes it, or NULL if it is none. */
char *gms_cxx_demangle(const char *symbol);
