#pragma once

#include <glib.h>

/* "stencil::sweep_row", or NULL if symbol is no Fortran compiler's. A name that C could have as
 * well, such as "diffuse_", counts only when is_fortran. */
char *gms_fortran_demangle(const char *symbol, gboolean is_fortran);
gboolean gms_fortran_is_source(const char *file_name);
