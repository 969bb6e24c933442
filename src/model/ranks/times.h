#pragma once

#include "model/tally.h"

/* A sparse table of cost by key and rank. A key is whatever locations add up to: a function, or a
 * line. Ranks are numbered by their position among those of the query. */

typedef struct {
    guint32 location, key;
} GmsLocationKey;

typedef struct _GmsRankTimes GmsRankTimes;

struct _GmsRankTimes {
    guint32 n_ranks;
    gsize *first; /* key k has the cells from first[k] up to first[k + 1], by position */
    guint32 *positions;
    double *cost;
};

/* A GArray of GmsLocationKey that gives each location its function. */
GArray *gms_location_keys_of_functions(const GmsProfile *profile);

/* keys is a GArray of GmsLocationKey, by location; each may have any number of keys below n_keys.
 * query must have its ranks. */
GmsRankTimes *gms_rank_times_new(const GmsProfile *profile, const GmsQuery *query,
                                 const GArray *keys, guint32 n_keys);
void gms_rank_times_free(GmsRankTimes *times);
/* Fills in n_ranks costs. */
void gms_rank_times_read(const GmsRankTimes *times, guint32 key, double *cost);

/* The costs of some ranks by position, from the amounts of all. */
double *gms_ranks_cost(const GmsAmount *amounts, const GmsRankSet *ranks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsRankTimes, gms_rank_times_free)
