#pragma once

#include "model/code/lines.h"
#include "model/code/listing.h"
#include "model/job/executions.h"
#include "report/document.h"
#include "report/source-cache.h"

/* What `gmonscope-cli annotate` prints. A line has only the time of the function that it is shown
 * under, though others may have inlined it or be made from the same template. */
typedef struct {
    const GmsTally *tally;
    const GmsFrames *frames; /* of the profile's locations */
    const GmsCalls *blocks;  /* or NULL */
    const GmsLines *lines;   /* NULL unless some file counts executions */
    const GArray *functions; /* of guint32 */
    GmsSourceCache *sources;
    guint source_context, instruction_context;
    gboolean assembly;
} GmsAnnotation;

/* Both add the notices about the sources to notices. */
void gms_annotation_print(const GmsAnnotation *annotation, GPtrArray *notices,
                          const GmsDocument *document);
void gms_annotation_write(const GmsAnnotation *annotation, GPtrArray *notices,
                          const GmsDocument *document);

typedef struct {
    GmsPlace place;
    double self_samples, self_cost;
    double inlined_cost; /* in code that was inlined at this line */
    GmsRange self_range, inlined_range;
} GmsAnnotatedLine;

/* For each of the functions a GArray of GmsAnnotatedLine: the lines with time and those around
 * them, by file and number, the function's own file first. */
GPtrArray *gms_annotation_choose_lines(const GmsAnnotation *annotation);
GmsExecutions gms_annotation_count_executions(const GmsAnnotation *annotation, guint32 function,
                                              const GmsAnnotatedLine *line);
/* For each row of listing, whether it is near enough to a sample to be shown. */
gboolean *gms_annotation_choose_instructions(const GmsAnnotation *annotation,
                                             const GmsListing *listing);

/* The tally's calls if its files count basic blocks, or else NULL at little cost. */
GmsCalls *gms_annotation_find_blocks(const GmsTally *tally);
