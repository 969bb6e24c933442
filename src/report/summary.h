#pragma once

#include "model/code/lines.h"
#include "model/code/loops.h"
#include "model/ranks/spread.h"
#include "model/threads/groups.h"
#include "report/document.h"
#include "report/source-cache.h"

/* What `gmonscope-cli report` prints. Names and places are found only for the rows shown. */

typedef enum {
    GMS_SUMMARY_FUNCTIONS = 1 << 0,
    GMS_SUMMARY_LINES = 1 << 1,
    GMS_SUMMARY_FILES = 1 << 2,
    GMS_SUMMARY_CALLS = 1 << 3,
    GMS_SUMMARY_PATHS = 1 << 4,
    GMS_SUMMARY_INLINED = 1 << 5,
    GMS_SUMMARY_LOOPS = 1 << 6,
    GMS_SUMMARY_THREADS = 1 << 7,
    GMS_SUMMARY_PROCESSES = 1 << 8,
    GMS_SUMMARY_TEAMS = 1 << 9,
} GmsSummarySection;

#define GMS_SUMMARY_USUAL_LINES 10

typedef enum { GMS_SORT_SELF, GMS_SORT_TOTAL, GMS_SORT_CALLS } GmsSummarySort;

typedef struct {
    const GmsTally *tally;
    const GmsLines *lines;   /* may be NULL without the sections of lines, files and inlined */
    const GmsLoops *loops;   /* may be NULL without their section */
    const GmsSpread *spread; /* or NULL */
    GmsSourceCache *sources;
    const GPtrArray *notices;
    guint sections; /* just one for CSV */
    GmsSummarySort sort;
    GmsMerge merge;      /* of the threads that are listed */
    const GArray *named; /* of guint32: the functions whose calls to list; NULL for the hottest */
    gboolean symbols;    /* text lists the pieces of each function */
} GmsSummary;

/* Makes the lines of a summary that has its tally, sections and sources. It also reads the sources
 * that the document will quote. */
GmsLines *gms_summary_find_lines(const GmsSummary *summary, const GmsDocument *document);

void gms_summary_print(const GmsSummary *summary, const GmsDocument *document);
void gms_summary_write(const GmsSummary *summary, const GmsDocument *document);

/* The functions that the cutter takes, as guint32 ids in the summary's order. */
GArray *gms_summary_choose_functions(const GmsSummary *summary, GmsCutter cutter);
/* The hot paths that the cutter takes, as GmsPath. They are too many to list whole. */
GPtrArray *gms_summary_choose_paths(const GmsSummary *summary, GmsCutter cutter);
