#pragma once

#include "model/tally.h"

/* A tally's calls by the line that makes them. Immutable. */

typedef struct {
    GmsPlace place;
    guint32 caller, callee; /* the same for self-recursion */
    double calls;           /* 0 means unknown */
    double cost;            /* this line's share of the arc's cost */
} GmsCall;

/* How often a line ran, from the basic-block counts that a few gmon files have. */
typedef struct {
    GmsPlace place;
    double executions;
} GmsBlock;

typedef struct {
    guint32 n_calls;
    GmsCall *calls;         /* by file, then line number */
    GHashTable *file_index; /* file to its first GmsCall */
    guint32 n_blocks;
    GmsBlock *blocks; /* by file, then line number */
} GmsCalls;

/* NULL only when cancelled. */
GmsCalls *gms_calls_new(const GmsTally *tally, const GmsProgress *progress);
void gms_calls_free(GmsCalls *calls);

const GmsCall *gms_calls_in_file(const GmsCalls *calls, const char *file, guint32 *count);
/* The line that has most of an arc's cost, or else of its calls, or NULL. */
const GmsCall *gms_calls_find_busiest(const GmsCalls *calls, guint32 caller, guint32 callee);
/* 0 where none were recorded. */
double gms_calls_executions(const GmsCalls *calls, GmsPlace place);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsCalls, gms_calls_free)
