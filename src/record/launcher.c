#include "record/launcher.h"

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
                          g_strdup_printf("%" G_GINT64_FORMAT ".%" G_GINT64_FORMAT, job, step)};
    return TRUE;
}

GmsLaunch gms_launch_from_environment(void)
{
    /* mpirun may start its helpers with srun, so its word on the rank counts before Slurm's. */
    static const struct {
        const char *rank, *rank_count, *job;
    } launchers[] = {
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE"},
        {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", NULL},
        {"PMI_RANK", "PMI_SIZE", NULL}, /* MPICH and Intel MPI */
        {"PALS_RANKID", NULL, "PALS_APID"},
    };
    GmsLaunch launch;

    for (gsize i = 0; i < G_N_ELEMENTS(launchers); i++) {
        gint64 rank = read_number(launchers[i].rank);
        if (rank >= 0)
            return (GmsLaunch){rank, read_number(launchers[i].rank_count),
                               launchers[i].job ? g_strdup(g_getenv(launchers[i].job)) : NULL};
    }
    if (read_slurm(&launch))
        return launch;
    return (GmsLaunch){read_number("PMIX_RANK"), -1, g_strdup(g_getenv("PMIX_NAMESPACE"))};
}

void gms_launch_clear(GmsLaunch *launch)
{
    g_free(launch->job);
}
