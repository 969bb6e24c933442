#pragma once

#include "program/dwarf/file.h"

/* The table of FDEs in .eh_frame_hdr. libdwarf ignores it and reads every FDE of a section, which
 * takes a fifth of a second for a compiler. So it is shown an excerpt with just one. */
typedef struct _GmsFrameIndex GmsFrameIndex;

typedef enum {
    GMS_FRAME_INDEX_COPIED,
    GMS_FRAME_INDEX_HAS_NONE,
    GMS_FRAME_INDEX_CANNOT_COPY, /* the FDE is too long or damaged, so read the whole section */
} GmsFrameIndexResult;

/* NULL if object, which must outlive the result, has no such table. */
GmsFrameIndex *gms_frame_index_new(const GmsObject *object);
void gms_frame_index_free(GmsFrameIndex *index);

/* A file whose .eh_frame is the excerpt. The index owns it. */
GmsDwarfFile *gms_frame_index_get_excerpt(const GmsFrameIndex *index);
/* Fills the excerpt with the last FDE that starts at or before address, and sets *start to where
 * its code starts. The addresses in the excerpt itself are right only relative to each other. */
GmsFrameIndexResult gms_frame_index_copy(GmsFrameIndex *index, guint64 address, guint64 *start);
