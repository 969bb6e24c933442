#pragma once

#include "program/program.h"

/* Code that is known by name alone: the kernel, the frames of folded stacks, a missing library. */

/* A program with a function for each name, and no lines or instructions. path only names it.
 * addresses[i] becomes an address in the function of names[i]. */
GmsProgram *gms_program_new_named(const char *path, const char *const *names, guint32 count,
                                  guint64 *addresses, GError **error);
gboolean gms_program_is_named(const GmsProgram *program);

/* Makes function a row for cost that belongs to no symbol, and calls it name, which must be safe to
 * show. No other thread may have the program yet. */
void gms_program_set_placeholder(GmsProgram *program, guint32 function, const char *name);
