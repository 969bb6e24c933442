#pragma once

#include <pthread.h>

#include "program/functions.h"

/* What the files that implement program.h share. */

struct _GmsProgram {
    gint references;
    GmsProgramInfo info;
    GmsObject *object;
    GmsObject *debug_object; /* the separate debug file, or NULL */
    GmsSymbols *symbols;     /* without their list */
    GmsFunctions functions;
    GmsDebug *debug;

    char **names, **short_names; /* by function; each is set once, atomically */

    pthread_mutex_t places_lock;
    GmsPlace *places; /* by function */
    guint8 *has_place;
};
