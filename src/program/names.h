#pragma once

#include "program/names/languages.h"

/* A C++, Fortran, Rust, D or Ada symbol as its author would write it, bounded in length and safe
 * to show. Suffixes such as ".isra.0" and "@GLIBC_2.4" are left out. */
char *gms_name_demangle(const char *symbol);
/* The same for a caller that knows the language of a name such as "diffuse_" or "grid__relax". */
char *gms_name_demangle_as(const char *symbol, GmsLanguage language);
/* Whether its look alone tells that a compiler encoded it. */
gboolean gms_name_is_mangled(const char *symbol);

/* These take a demangled name. */

/* "ns::Field<…>::assign<…>": no return type, parameters or template arguments. */
char *gms_name_shorten(const char *name);
/* The namespace, class or module that holds it, shortened: "ns::Field<…>". NULL at top level. */
char *gms_name_scope(const char *name);
