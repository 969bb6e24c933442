#include "record/launcher.h"

#include <stdlib.h>
#include <unistd.h>

/* The load of a job that has just filled the host is still in the average. */
#define OVERLOAD 1.5

static gint64 read_number(const char *variable)
{
    const char *text = variable ? g_getenv(variable) : NULL;
    guint64 number;

    return text && g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT32, &number, NULL)
               ? (gint64)number
               : -1;
}

/* A batch script and an interactive shell have SLURM_PROCID too, but are not one of many tasks. */
static gboolean read_slurm(GmsLaunch *launch)
{
    gint64 rank = read_number("SLURM_PROCID"), count = read_number("SLURM_STEP_NUM_TASKS");
    gint64 job = read_number("SLURM_JOB_ID"), step = read_number("SLURM_STEP_ID");

    if (rank < 0 || count < 2)
        return FALSE;
    *launch = (GmsLaunch){rank, count,
                          g_strdup_printf("%" G_GINT64_FORMAT ".%" G_GINT64_FORMAT, job, step), -1};
    return TRUE;
}

GmsLaunch gms_launch_from_environment(void)
{
    /* mpirun may start its helpers with srun, so its word on the rank counts before Slurm's. */
    static const struct {
        const char *rank, *rank_count, *job, *ranks_on_host;
    } launchers[] = {
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE",
         "OMPI_COMM_WORLD_LOCAL_SIZE"},
        {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", NULL, "MV2_COMM_WORLD_LOCAL_SIZE"},
        {"PMI_RANK", "PMI_SIZE", NULL, "MPI_LOCALNRANKS"}, /* MPICH and Intel MPI */
        {"PALS_RANKID", NULL, "PALS_APID", "PALS_LOCAL_SIZE"},
    };
    GmsLaunch launch;

    for (gsize i = 0; i < G_N_ELEMENTS(launchers); i++) {
        gint64 rank = read_number(launchers[i].rank);
        if (rank >= 0)
            return (GmsLaunch){rank, read_number(launchers[i].rank_count),
                               launchers[i].job ? g_strdup(g_getenv(launchers[i].job)) : NULL,
                               read_number(launchers[i].ranks_on_host)};
    }
    if (read_slurm(&launch))
        return launch;
    return (GmsLaunch){read_number("PMIX_RANK"), -1, g_strdup(g_getenv("PMIX_NAMESPACE")), -1};
}

gboolean gms_launch_shares_processors(const GmsLaunch *launch)
{
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    double load = 0;

    getloadavg(&load, 1);
    return launch->rank >= 0 &&
           (launch->ranks_on_host > processors || load > OVERLOAD * (double)processors);
}

void gms_launch_clear(GmsLaunch *launch)
{
    g_free(launch->job);
}
