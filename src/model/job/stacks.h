#pragma once

#include "model/job/job.h"

/* A job's text core files, decoded and merged. Immutable, and every text is safe to show. Ranks
 * here are the core files' own numbers, not indices in a profile's runs. */

typedef struct {
    guint64 address;  /* as in the file */
    guint32 function; /* the profile's function that holds it; GMS_NONE outside the executable */
    const char *name; /* of that function, or of the inlined one; NULL outside the executable */
    const char *short_name;
    GmsPlace place;
    gboolean inlined; /* it was inlined into the next frame, which has the same address */
} GmsStackFrame;

/* The threads that stopped for the same reason on the same lines. */
typedef struct {
    guint32 n_frames;
    GmsStackFrame *frames; /* innermost first */
    guint32 n_ranks;
    guint32 *ranks; /* ascending */
    guint32 n_threads;
    gboolean first_thread;   /* the failing or only thread of its ranks, not one of the others */
    guint32 signal;          /* 0 if the files name none */
    const char *signal_name; /* "SIGSEGV"; NULL if the files name none */
    gboolean odd;            /* few ranks have it, while most are somewhere else */
} GmsStack;

struct _GmsStacks {
    guint32 n_ranks;
    guint32 n_stacks;
    GmsStack *stacks; /* the odd ones, then first threads by fewest ranks, then other threads */
};

/* "0-4, 6, 7", ending in "…" past most_items items; 0 lists all. */
char *gms_stack_ranks_to_text(const GmsStack *stack, guint most_items);
/* Its functions as guint32 ids, outermost first, for lighting it up in the call graph. */
GArray *gms_stack_list_functions(const GmsStack *stack);
/* The innermost frame with a source line, else the innermost in the executable, else 0. */
guint32 gms_stack_find_main_frame(const GmsStack *stack);
