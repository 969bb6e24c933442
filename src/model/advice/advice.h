#pragma once

#include "model/code/lines.h"
#include "model/code/loops.h"
#include "model/notice.h"
#include "model/ranks/spread.h"

/* What to look at first; docs/ranks.md has the rules. */

typedef enum {
    GMS_FINDING_ADVICE,
    GMS_FINDING_WARNING, /* a notice about the data */
    GMS_FINDING_NOTE,    /* a milder one */
} GmsFindingKind;

/* The texts are translated and safe to show; evidence and next_step are whole sentences. */
typedef struct {
    const char *id; /* static, and fixed for scripts: "hot-line"; a notice keeps its own */
    GmsFindingKind kind;
    char *title;
    char *evidence;
    char *next_step;

    /* The most that it could save; 0 for a notice. For a finding about ranks these are seconds
     * and a share of the slowest rank, which the others wait for; else they are of the tally. */
    double saving_cost, saving_share;
    char *saving, *saving_label; /* the same as a sentence, and in brief; NULL for a notice */

    guint32 function; /* or GMS_NONE */
    GmsPlace place;   /* the file is NULL unless it speaks of a line */
    guint32 index;    /* the rank, by index in the profile's ranks, or GMS_NONE */
} GmsFinding;

/* A GPtrArray of GmsFinding: the advice by saving_share, largest first, then the notices in their
 * order. spread and notices may be NULL. Free it with g_ptr_array_unref(). */
GPtrArray *gms_advice_new(const GmsTally *tally, const GmsLines *lines, const GmsLoops *loops,
                          const GmsSpread *spread, const GPtrArray *notices);
