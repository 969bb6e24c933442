#pragma once

#include "model/profile.h"

/* One of gprof's symspecs: "main.c", "main", "134", "main.c:", ":.mul", "main.c:main" or
 * "main.c:134". A function is named by a symbol, or by its whole or short name. */
typedef struct _GmsSymspec {
    char *text;
    char *file;                    /* or NULL */
    char *function;                /* or NULL */
    guint32 line;                  /* or 0 */
    gboolean either;               /* "relax.isra.0" may be a file or a function */
    struct _GmsSymspec *from, *to; /* if it may stand for the calls FROM/TO; else NULL */
} GmsSymspec;

/* Every text is some symspec; an empty one matches all. */
GmsSymspec *gms_symspec_new(const char *text);
/* The same, but with two ends if text has a slash. */
GmsSymspec *gms_symspec_new_arc(const char *text);
void gms_symspec_free(GmsSymspec *spec);

/* place counts only if spec has a file or a line. */
gboolean gms_symspec_matches(const GmsSymspec *spec, const GmsProfile *profile, guint32 function,
                             GmsPlace place);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsSymspec, gms_symspec_free)
