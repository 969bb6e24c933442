#pragma once

#include "model/tally.h"

/* A tally's time by source line, source file and inlined function. Immutable. */

typedef struct {
    GmsPlace place;   /* one row has no file: it holds the samples that have no line */
    guint32 function; /* the one with most of this line's time */
    double self_samples, self_cost;
    double inlined_samples, inlined_cost; /* in code that was inlined at this line */
    GmsRange self_range, inlined_range;
    double function_cost; /* function's part of the self and inlined cost */
} GmsLine;

typedef struct {
    const char *file; /* interned; NULL for the samples that have no line */
    guint32 module;
    double self_samples, self_cost;
    GmsRange self_range;
    guint32 n_lines;
    const GmsLine *lines; /* by line number */
} GmsFileLines;

/* The time of one inlined function inside one function that holds it. */
typedef struct {
    guint32 function;
    const char *name; /* interned */
    GmsPlace place;   /* its hottest line */
    double self_samples, self_cost;
    double total_cost; /* with what was inlined into it, but without what it calls */
    GmsRange self_range, total_range;
} GmsInlined;

typedef struct {
    guint32 n_lines;
    GmsLine *lines; /* by file, then line number */
    guint32 n_hot;
    guint32 *hot; /* the lines with self time, hottest first; they add up to the tally */
    double hottest_cost;
    guint32 n_files;
    GmsFileLines *files; /* hottest first */
    guint32 n_inlined;
    GmsInlined *inlined;       /* by holder, then hottest first */
    GHashTable *file_index;    /* file to GmsFileLines */
    GHashTable *function_best; /* function to its hottest GmsLine */
} GmsLines;

/* NULL only when cancelled. */
GmsLines *gms_lines_new(const GmsTally *tally, const GmsProgress *progress);
void gms_lines_free(GmsLines *lines);

/* These give NULL where there is no time. */
const GmsFileLines *gms_lines_find_file(const GmsLines *lines, const char *file);
const GmsLine *gms_lines_find(const GmsLines *lines, GmsPlace place);
/* The line with a file on which function spends most self time. */
const GmsLine *gms_lines_hottest_in(const GmsLines *lines, guint32 function);
const GmsInlined *gms_lines_inlined_in(const GmsLines *lines, guint32 function, guint32 *count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsLines, gms_lines_free)
