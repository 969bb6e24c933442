#pragma once

#include "model/tally.h"

/* A chain of calls down to a function with self time. gmon files hold no stacks, so its time is an
 * estimate: the last function's self time, shared among the ways to it by call count. */
typedef struct {
    double cost;
    guint32 length;
    guint32 functions[]; /* outermost first; each calls the next */
} GmsPath;

/* At most count of GmsPath, hottest first. Paths start at main, or at another function that nothing
 * is known to call, and take the likeliest way through a cycle. The work is bounded however many
 * paths there are. */
GPtrArray *gms_paths_find(const GmsTally *tally, guint count);

/* "main → solve → relax", in short names. A very long path loses its middle. */
char *gms_path_to_text(const GmsProfile *profile, const GmsPath *path);
