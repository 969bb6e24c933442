#pragma once

#include "model/profile.h"

/* The texts that say whether totals are measured or estimated. No view decides that itself. */

typedef enum {
    GMS_WORDING_TOTALS,         /* a few words for a caption */
    GMS_WORDING_SELF_AND_TOTAL, /* a sentence above a table of both */
    GMS_WORDING_CALL_TIMES,     /* a sentence above a table of calls or paths */
    GMS_WORDING_TOTAL_LINE,     /* a format for a total and its share */
    GMS_WORDING_CYCLE_LINE,     /* a format for a cycle's number and its total */
    GMS_WORDING_ARC_LINE,       /* a format for an arc's cost and its share */
    GMS_WORDING_CALLS_LINE,     /* a format for a callee, its number of calls and their cost */
    GMS_WORDING_PATH_LINE,      /* a format for a path's cost and its share */
    GMS_WORDING_FLAME,          /* how a flame graph's widths come about, in a few words */
    GMS_WORDING_HOW,            /* how totals come about */
    GMS_WORDING_COVERAGE,       /* what time the samples hold */
} GmsWording;

/* Translated. */
const char *gms_wording(const GmsProfile *profile, GmsWording which);
/* The same for one number, which may be exact even where others are estimated. */
const char *gms_wording_of(GmsWording which, gboolean is_exact);
/* "CPU Time", "Waiting", "Wall Time" or the name of an event. */
const char *gms_metric_title(const GmsMetric *metric);
gboolean gms_profile_measures_totals(const GmsProfile *profile);
