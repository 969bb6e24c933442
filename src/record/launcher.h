#pragma once

#include <glib.h>

/* What an MPI launcher or Slurm has told this process about its place in a job. */
typedef struct {
    gint64 rank, rank_count; /* -1 when unknown */
    char *job;               /* or NULL */
    gint64 ranks_on_host;    /* -1 when unknown */
} GmsLaunch;

GmsLaunch gms_launch_from_environment(void);
/* Whether this is a rank that must take turns on a processor, with other ranks or other work. */
gboolean gms_launch_shares_processors(const GmsLaunch *launch);
void gms_launch_clear(GmsLaunch *launch);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsLaunch, gms_launch_clear)
