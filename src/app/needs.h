#pragma once

#include "model/analysis/analysis.h"

/* The data that a tab, a column or an action is offered only with. Flags combine with "|". */
typedef enum {
    GMS_NEEDS_NOTHING = 0,
    GMS_NEEDS_SAMPLES = 1 << 0, /* more than core files */
    GMS_NEEDS_CORE_FILES = 1 << 1,
    GMS_NEEDS_ONLY_CORE_FILES = 1 << 2,
    GMS_NEEDS_LINES = 1 << 3,
    GMS_NEEDS_EXECUTIONS = 1 << 4, /* counts of how often lines ran */
    GMS_NEEDS_LIBRARIES = 1 << 5,
    GMS_NEEDS_RANKS = 1 << 6, /* two or more that are not left out */
    GMS_NEEDS_JOB = 1 << 7,   /* several ranks, or MPI times or counters of one */
    GMS_NEEDS_THREADS = 1 << 16,
    GMS_NEEDS_SEVERAL_THREADS = 1 << 17, /* in some process */
    GMS_NEEDS_SEVERAL_PROCESSES = 1 << 18,
    GMS_NEEDS_MERGED_THREADS = 1 << 19,
    GMS_NEEDS_TEAMS = 1 << 20,
    GMS_NEEDS_MPI_STACKS = 1 << 21,
    GMS_NEEDS_WAITING = 1 << 22, /* beside the metric shown */
    GMS_NEEDS_TIMES = 1 << 23,   /* and threads */
    GMS_NEEDS_SECOND_METRIC = 1 << 24,
    GMS_NEEDS_BASELINE = 1 << 8,
    GMS_NEEDS_CALL_COUNTS = 1 << 9,
    GMS_NEEDS_COMPARED_TOTALS = 1 << 14,
} GmsNeeds;

/* Every need that analysis meets. */
GmsNeeds gms_needs_list_met(const GmsAnalysis *analysis);
gboolean gms_needs_are_met(GmsNeeds needs, const GmsAnalysis *analysis);
