#pragma once

#include "base/text-diff.h"
#include "model/diff/diff.h"

/* Where the lines of one source file went from one side of a diff to the other. */
typedef struct {
    const char *files[GMS_N_SIDES]; /* NULL on a side that has no time in it */
    /* The GmsHunks between the texts that the sides were built from. It is NULL if one of those is
     * gone. Then only the lines of functions that kept their size are followed, by address. */
    GArray *hunks;
    GHashTable *followed[GMS_N_SIDES]; /* without hunks, from a side's line to the other's */
} GmsLineMap;

/* Reads source files. maps are as in model/code/sources.h. */
GmsLineMap *gms_line_map_new(const GmsDiff *diff, const char *const *maps, const char *before_file,
                             const char *after_file);
void gms_line_map_free(GmsLineMap *map);
/* The number on the other side of a line of this side, or GMS_NONE. */
guint32 gms_line_map_follow(const GmsLineMap *map, guint side, guint32 line);
