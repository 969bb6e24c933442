#pragma once

#include <glib.h>

/* The languages whose symbols cannot be told from those of C by their look. */
typedef enum {
    GMS_LANGUAGE_UNKNOWN,
    GMS_LANGUAGE_OTHER,
    GMS_LANGUAGE_FORTRAN,
    GMS_LANGUAGE_ADA,
} GmsLanguage;

GmsLanguage gms_language_of_source(const char *file_name);

/* These return NULL for a symbol that is not of their language. */
char *gms_rust_demangle(const char *symbol);
char *gms_d_demangle(const char *symbol);
char *gms_ada_demangle(const char *symbol);
