#pragma once

#include <glib.h>

/* A C++ or Fortran symbol as its author would write it, bounded in length and safe to show. */
char *gms_name_demangle(const char *symbol);

/* These take a demangled name. */

/* "ns::Field<…>::assign<…>": no return type, parameters or template arguments. */
char *gms_name_shorten(const char *name);
/* The namespace, class or module that holds it, shortened: "ns::Field<…>". NULL at top level. */
char *gms_name_scope(const char *name);
