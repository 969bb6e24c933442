#pragma once

#include "model/code/lines.h"
#include "model/diff/line-map.h"

/* A line with self or inlined time on either side, followed through any edit of its file. */
typedef struct {
    GmsPlace before, after; /* the file is NULL on a side without the line, or time in its file */
    gboolean compared;      /* FALSE if it could not be followed, so that one cost is unknown */
    GmsChange self;
    GmsChange with_inlined; /* self time plus that of the code inlined at this line */
} GmsLineChange;

typedef struct {
    GArray *lines; /* of GmsLineChange, in no order */

    /* Private. */
    GPtrArray *maps;
    GHashTable *map_of_file[GMS_N_SIDES];
    GHashTable *line_of_place[GMS_N_SIDES];
} GmsLineDiff;

/* before and after are the lines of diff's two tallies, and maps are as in model/code/sources.h.
 * The result needs none of them. It reads source files, so keep it off the main thread. */
GmsLineDiff *gms_line_diff_new(const GmsDiff *diff, const GmsLines *before, const GmsLines *after,
                               const char *const *maps);
void gms_line_diff_free(GmsLineDiff *diff);

static inline const GmsLineChange *gms_line_diff_at(const GmsLineDiff *diff, guint index)
{
    return &g_array_index(diff->lines, GmsLineChange, index);
}

/* By a place of one side. NULL if neither side has time there. */
const GmsLineChange *gms_line_diff_find(const GmsLineDiff *diff, guint side, GmsPlace place);
/* By a file of one side. NULL if that side has no time in it. */
const GmsLineMap *gms_line_diff_find_map(const GmsLineDiff *diff, guint side, const char *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsLineDiff, gms_line_diff_free)
