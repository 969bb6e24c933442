#pragma once

#include <glib.h>

/* A C++ or Fortran symbol as its author would write it, bounded in length and safe to show.
 * Suffixes such as ".isra.0" and "@GLIBC_2.4" are left out. */
char *gms_name_demangle(const char *symbol);
/* The same for a caller that knows whether a name such as "diffuse_" is Fortran's. */
char *gms_name_demangle_as(const char *symbol, gboolean is_fortran);

/* These take a demangled name. */

/* "ns::Field<…>::assign<…>": no return type, parameters or template arguments. */
char *gms_name_shorten(const char *name);
/* The namespace, class or module that holds it, shortened: "ns::Field<…>". NULL at top level. */
char *gms_name_scope(const char *name);
