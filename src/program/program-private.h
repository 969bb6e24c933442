#pragma once

#include <pthread.h>

#include "program/functions/functions.h"

/* What the files that implement program.h share. */

struct _GmsProgram {
    gint references;
    GmsProgramInfo info;
    GmsObject *object;
    GmsObject *debug_object;       /* the separate debug file, or NULL */
    GmsObject *mini_object;        /* its MiniDebugInfo, where that gives the symbols; or NULL */
    GStrv debug_dirs, debug_files; /* as it was opened with */
    gboolean copy;
    GmsSymbols *symbols; /* without their list */
    GmsFunctions functions;
    GmsDebug *debug;

    char **names, **short_names; /* by function; each is set once, atomically */

    pthread_mutex_t places_lock;
    GmsPlace *places; /* by function */
    guint8 *has_place;
};
