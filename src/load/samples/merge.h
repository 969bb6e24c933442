#pragma once

#include "model/samples/sample-source.h"

/* Reads sampled files on all cores, and merges their stacks. Only one file for each core is whole
 * in memory at a time. */

typedef struct {
    const GmsInput *input;
    GError *error; /* why it could not be read; the rest is then empty */
    /* Without its modules, locations, stacks and samples. Its processes' executables are modules of
     * the merged trace. */
    GmsTrace *trace;
    /* Of GmsSeries, by thread. Their threads are the trace's, their metrics hold the index of one
     * of its metrics, and their stacks are the merged trace's. */
    GArray *series;
} GmsTracePart;

/* Returns the merged trace, which has only modules, locations and stacks. */
GmsTrace *gms_trace_parts_read(const GmsProfile *profile, GmsKind kind, GmsTracePart *parts,
                               guint count, const GmsProgress *progress);
void gms_trace_part_clear(GmsTracePart *part);
