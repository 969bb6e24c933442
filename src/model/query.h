#pragma once

#include "model/rank-set.h"

/* Which of a profile's samples to count, and how. Both programs ask for numbers with one of these.
 * A query that is all zero, or NULL, asks for the sum of everything in the usual metric. */

typedef enum { GMS_COMBINE_SUM, GMS_COMBINE_MEAN } GmsCombine;

/* Some of a profile's threads, by index. */
typedef GmsRankSet GmsThreadSet;

typedef struct {
    GmsRankSet *ranks;     /* NULL for all */
    GmsThreadSet *threads; /* NULL for all */
    double from, to;       /* seconds since the profile's start; to is 0 for its end */
    guint32 metric;        /* an index in the profile's metrics */
    GmsCombine combine;
} GmsQuery;

/* A deep copy, whose ranks are never NULL. */
GmsQuery gms_query_copy(const GmsQuery *query, const GmsProfile *profile);
void gms_query_clear(GmsQuery *query);
/* Whether it leaves out some threads or some of the time, so that it is not of whole processes. */
gboolean gms_query_is_partial(const GmsQuery *query);
/* Both must have their ranks. */
gboolean gms_query_equal(const GmsQuery *a, const GmsQuery *b);
/* The same choices in another profile, as far as it offers them, but with all of its ranks. */
GmsQuery gms_query_carry_over(const GmsQuery *query, const GmsProfile *from, const GmsProfile *to);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsQuery, gms_query_clear)
