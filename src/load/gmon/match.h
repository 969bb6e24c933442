#pragma once

#include "formats/gmon.h"
#include "program/program.h"

/* Whether a program wrote a gmon file. */

typedef struct {
    guint64 offset;   /* what to take from the file's addresses to get the program's */
    gboolean certain; /* something positively agrees, rather than nothing disagreeing */
} GmsMatch;

GmsGmonTarget gms_match_target(const GmsProgram *program);

/* Fails with GMS_ERROR_MISMATCH and the reason; match->offset is the best guess even then. */
gboolean gms_match(GmsProgram *program, const GmsGmon *gmon, const char *name, GmsMatch *match,
                   GError **error);
