#pragma once

#include "program/program.h"

/* Twice what zlib can reach; zstd reaches more only on what is not debug information. */
#define GMS_MAX_COMPRESSION_RATIO 2048

/* Why a program's debug information tells less than it should. */
typedef enum {
    GMS_DEBUG_DAMAGED = 1 << 0,       /* a section, or some of the units */
    GMS_DEBUG_PAST_LIMIT = 1 << 1,    /* a section is too large to unpack */
    GMS_DEBUG_NO_SUPPLEMENT = 1 << 2, /* dwz moved its names to a file that was not found */
} GmsDebugFaults;

/* Reads the list of units, as any question about a line does. */
GmsDebugFaults gms_program_get_debug_faults(GmsProgram *program);
