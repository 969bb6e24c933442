#pragma once

#include "model/tally.h"

/* A tally's time by loop. Only the functions that hold a notable part of the time are decoded.
 * Immutable. */

typedef struct {
    guint32 function;
    const char *inlined; /* the inlined function that it is in, or NULL */
    GmsPlace place;      /* its first line; the file is NULL without debug information */
    guint32 last_line;
    guint64 address;
    guint32 parent; /* an earlier loop, or GMS_NONE */
    guint32 depth;  /* 1 for an outermost loop */

    /* These count the loops inside it, but not the functions that it calls. */
    double total_samples, total_cost;
    double self_cost; /* without the loops inside it */
    GmsRange total_range, self_range;
    /* The parts of self_cost that wait for divisions and square roots, and for floating-point
     * instructions of each kind. */
    double division_cost, scalar_cost, vector_cost;
} GmsLoop;

typedef struct {
    guint32 n_loops;
    GmsLoop *loops;                /* those with time, hottest first */
    const char *undecoded_machine; /* the name of an architecture that cannot be decoded, or NULL */
} GmsLoops;

GmsLoops *gms_loops_new(const GmsTally *tally);
void gms_loops_free(GmsLoops *loops);

/* The hottest outermost loop of function that starts in file, which may be NULL for any. NULL if
 * there is none. */
const GmsLoop *gms_loops_hottest_in(const GmsLoops *loops, guint32 function, const char *file);

typedef enum { GMS_ARITHMETIC_NONE, GMS_ARITHMETIC_SCALAR, GMS_ARITHMETIC_VECTOR } GmsArithmetic;

/* How a loop mostly computes with floating-point numbers, if that takes much of its time. */
GmsArithmetic gms_loop_get_arithmetic(const GmsLoop *loop);
/* "solve.f90:120–154", or its address. */
char *gms_loop_to_text(const GmsLoop *loop);
/* "vector" or "scalar, 61% division", translated; empty if there is nothing to say. */
char *gms_loop_describe_code(const GmsLoop *loop);
/* Why loops may be missing, as a sentence; NULL if none is. */
char *gms_loops_explain_gaps(const GmsLoops *loops);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsLoops, gms_loops_free)
