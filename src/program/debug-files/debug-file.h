#pragma once

#include "program/object.h"

/* The separate debug file that belongs to program, or NULL. It is sought among the given files,
 * then by build id, then by the name that the program records. */
GmsObject *gms_debug_file_find(const GmsObject *program, const GmsProgramOptions *options);
/* The file into which dwz moved what source shares with other programs, or NULL. Sets id to what
 * identifies that file, in hex, or to NULL if source needs none. */
GmsObject *gms_debug_file_find_supplement(const GmsObject *source, const GmsProgramOptions *options,
                                          char **id);
/* The small symbol table that Fedora and its kin pack into a stripped file (MiniDebugInfo), or
 * NULL. It leaves out the symbols that the file exports. */
GmsObject *gms_debug_file_unpack_mini(const GmsObject *program);
