#pragma once

#include "model/tally.h"

/* How evenly the OpenMP threads of a process share the work of its parallel regions. Threads spin
 * at barriers, so only their time outside the runtime tells. */

typedef struct {
    guint32 process;
    guint32 n_threads;
    guint32 slowest;      /* the thread with the most work */
    double mean, max;     /* of the threads' work in regions */
    double imbalance;     /* (max - mean) / max, as for ranks */
    double barrier;       /* the sum over the threads */
    double barrier_share; /* of the team's time in regions */
    gboolean uneven;      /* the threads differ by more than sampling noise */
} GmsTeam;

gboolean gms_profile_has_teams(const GmsProfile *profile);
/* The GmsTeams of the tally's ranks, each with all its threads; the one that balance would speed up
 * most comes first. Costs are as in usage.h. */
GArray *gms_teams_list(const GmsTally *tally);
/* Adds a GmsNotice about the most uneven team, if any is. */
void gms_teams_add_notice(const GmsTally *tally, GPtrArray *notices);
