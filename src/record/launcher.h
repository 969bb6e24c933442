#pragma once

#include <glib.h>

/* What an MPI launcher or Slurm has told this process about its place in a job. */
typedef struct {
    gint64 rank, rank_count; /* -1 when unknown */
    char *job;               /* or NULL */
} GmsLaunch;

GmsLaunch gms_launch_from_environment(void);
void gms_launch_clear(GmsLaunch *launch);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GmsLaunch, gms_launch_clear)
