#pragma once

#include "program/object.h"

/* The separate debug file that belongs to program, or NULL. It is sought among the given files,
 * then by build id, then by the name that the program records. */
GmsObject *gms_debug_file_find(const GmsObject *program, const GmsProgramOptions *options);
