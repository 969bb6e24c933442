#pragma once

#include "model/rank-set.h"

/* A sparse table of seconds by key and rank. A key is whatever spots add up to: a function, or a
 * line. Ranks are numbered by their position in the set. */

typedef struct {
    guint32 spot, key;
} GmsSpotKey;

typedef struct _GmsRankTimes GmsRankTimes;

struct _GmsRankTimes {
    guint32 n_ranks;
    gsize *first; /* key k has the cells from first[k] up to first[k + 1], by position */
    guint32 *positions;
    double *cost;
};

/* A GArray of GmsSpotKey that gives each spot its function. */
GArray *gms_spot_keys_of_functions(const GmsProfile *profile);

/* keys is a GArray of GmsSpotKey, by spot; a spot may have any number of keys below n_keys. */
GmsRankTimes *gms_rank_times_new(const GmsProfile *profile, const GmsRankSet *ranks,
                                 const GArray *keys, guint32 n_keys);
void gms_rank_times_free(GmsRankTimes *times);
/* Fills in n_ranks seconds. */
void gms_rank_times_read(const GmsRankTimes *times, guint32 key, double *cost);

/* The seconds that a sample stands for; the largest, where the ranks' rates differ. */
double gms_ranks_sample_cost(const GmsProfile *profile, const GmsRankSet *ranks);
/* Each rank's sampled seconds, by position. */
double *gms_ranks_cost(const GmsProfile *profile, const GmsRankSet *ranks);

/* Whether frame, one of a spot's, is the first of them on its line. A line gets a spot's time
 * once, however many levels of inlining lie on it. */
gboolean gms_frame_is_first_on_line(const GmsFrames *frames, guint32 spot, guint32 frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsRankTimes, gms_rank_times_free)
