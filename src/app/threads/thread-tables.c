#include "app/threads/thread-tables.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/choice.h"
#include "app/tables/common-columns.h"
#include "model/threads/teams.h"
#include "model/threads/usage.h"

enum {
    FIRST_THREAD,
    N_THREADS,
    WORK,
    MPI,
    BARRIER,
    WAITING,
    IMBALANCE,
    ELAPSED,
    USER,
    SYSTEM,
    MEMORY,
    FAULTS,
    N_VALUES,
};

static gboolean is_of_processes(const GmsRows *rows)
{
    return rows->kind == &gms_processes_table;
}

static GmsThreadGroups *get_groups(const GmsRows *rows)
{
    return is_of_processes(rows)
               ? gms_thread_groups_new(gms_rows_profile(rows), GMS_MERGE_BY_PROCESS)
               : gms_thread_groups_ref(rows->analysis->thread_groups);
}

static void describe_process(const GmsProcess *process, double *values)
{
    values[ELAPSED] = process->end - process->start;
    values[USER] = process->user_seconds;
    values[SYSTEM] = process->system_seconds;
    values[MEMORY] = process->peak_bytes;
    values[FAULTS] = process->minor_faults + process->major_faults;
}

/* imbalances is by process. */
static void add_group(GmsRows *rows, const GmsThreadGroup *group, const GmsUsage *usages,
                      const double *imbalances)
{
    const GmsTally *tally = rows->analysis->tally;
    const GmsProfile *profile = tally->profile;
    guint32 process = profile->threads[group->threads[0]].process, count = 0, n_chosen = 0;
    GmsUsage usage = {0};

    for (const guint32 *t = group->threads; t < group->threads + group->n_threads; t++) {
        n_chosen += tally->query.threads && tally->query.threads->has[*t];
        if (!tally->query.ranks->has[gms_thread_rank(profile, *t)])
            continue;
        count++;
        gms_usage_add(&usage, &usages[*t]);
    }
    if (count == 0)
        return;

    double values[N_VALUES] = {
        [FIRST_THREAD] = group->threads[0],       [N_THREADS] = count,
        [WORK] = usage.work * tally->scale,       [MPI] = usage.mpi * tally->scale,
        [BARRIER] = usage.barrier * tally->scale, [WAITING] = usage.waiting * tally->scale,
        [IMBALANCE] = imbalances[process],
    };
    describe_process(&profile->processes[process], values);

    char *name = g_strdup(group->name);
    g_ptr_array_add(rows->values, name);
    GmsRow *row = gms_rows_add_values(rows, name, values, N_VALUES);
    row->is_shown = tally->query.threads && n_chosen == group->n_threads &&
                    n_chosen == tally->query.threads->count;
    rows->hottest = MAX(rows->hottest, values[WORK]);
}

static void list(GmsRows *rows)
{
    const GmsTally *tally = rows->analysis->tally;

    if (tally->profile->n_threads == 0)
        return;

    g_autoptr(GmsThreadGroups) groups = get_groups(rows);
    g_autoptr(GArray) teams = gms_teams_list(tally);
    g_autofree GmsUsage *usages = gms_usage_of_threads(tally->profile, &tally->query);
    g_autofree double *imbalances = g_new(double, tally->profile->n_processes);

    for (guint32 p = 0; p < tally->profile->n_processes; p++)
        imbalances[p] = NAN;
    for (guint i = 0; i < teams->len; i++)
        imbalances[g_array_index(teams, GmsTeam, i).process] =
            g_array_index(teams, GmsTeam, i).imbalance;
    for (guint32 g = 0; g < groups->n_groups; g++)
        add_group(rows, &groups->groups[g], usages, imbalances);
}

static guint fit(const GmsRow *row, const GmsSelection *selection)
{
    return row->is_shown;
}

static void show_alone(GmsSession *session, const GmsRows *rows, const GmsRow *row)
{
    g_autoptr(GmsThreadGroups) groups = get_groups(rows);
    const GmsThreadGroup *group =
        &groups->groups[groups->group_of[(guint32)row->values[FIRST_THREAD]]];
    g_autoptr(GmsRankSet) threads = gms_rank_set_new(gms_rows_profile(rows)->n_threads, FALSE);

    for (guint32 i = 0; i < group->n_threads; i++)
        gms_rank_set_put(threads, group->threads[i], TRUE);
    gms_choice_show_threads(session, row->is_shown ? NULL : threads);
}

static const GmsColumn work_column = {
    "work-seconds",
    /* Translators: a noun; the time in which a thread did not wait. */
    N_("Work"), N_("CPU time outside MPI and the OpenMP runtime, or the events there."),
    GMS_COLUMN_COST_BAR, .value = WORK, .shown = GMS_SHOWN_ALWAYS};
static const GmsColumn mpi_column = {"mpi-seconds",
                                     N_("MPI"),
                                     N_("Time in MPI, whether it spins or sleeps."),
                                     GMS_COLUMN_COST,
                                     .value = MPI,
                                     .needs = GMS_NEEDS_MPI_STACKS,
                                     .shown = GMS_SHOWN_ALWAYS};
static const GmsColumn barrier_column = {
    "barrier-seconds",
    N_("Barrier"),
    N_("Time in the OpenMP runtime during parallel regions, whether it spins or sleeps."),
    GMS_COLUMN_COST,
    .value = BARRIER,
    .needs = GMS_NEEDS_TEAMS,
    .shown = GMS_SHOWN_ALWAYS};
static const GmsColumn waiting_column = {
    "waiting-seconds",
    N_("Waiting"),
    N_("All other time asleep, and that of OpenMP workers between regions."),
    GMS_COLUMN_COST,
    .value = WAITING,
    .needs = GMS_NEEDS_WAITING,
    .shown = GMS_SHOWN_ALWAYS,
    .spare = 3};

static const GmsColumn *const thread_columns[] = {
    &work_column,
    &mpi_column,
    &barrier_column,
    &waiting_column,
    &(const GmsColumn){"thread-count", N_("Threads"), .type = GMS_COLUMN_COUNT, .value = N_THREADS,
                       .needs = GMS_NEEDS_MERGED_THREADS, .shown = GMS_SHOWN_ALWAYS},
    &(const GmsColumn){"thread", N_("Thread"), .type = GMS_COLUMN_NAME, .label = gms_row_function,
                       .shown = GMS_SHOWN_ALWAYS, .badged = TRUE},
    NULL,
};

static const GmsColumn *const process_columns[] = {
    &work_column,
    &mpi_column,
    &barrier_column,
    &(const GmsColumn){"imbalance-percent", N_("Imbalance"),
                       N_("Of its OpenMP threads’ work in parallel regions: (max − mean) / max."),
                       GMS_COLUMN_PERCENT, .value = IMBALANCE, .needs = GMS_NEEDS_TEAMS,
                       .shown = GMS_SHOWN_ALWAYS, .spare = 1},
    &(const GmsColumn){"elapsed-seconds", N_("Elapsed"), N_("Of the whole run."),
                       GMS_COLUMN_SECONDS, .value = ELAPSED, .shown = GMS_SHOWN_ALWAYS, .spare = 4},
    &(const GmsColumn){"user-seconds", N_("User"), N_("Of the whole run."), GMS_COLUMN_SECONDS,
                       .value = USER},
    &(const GmsColumn){"system-seconds", N_("System"), N_("Of the whole run."), GMS_COLUMN_SECONDS,
                       .value = SYSTEM, .shown = GMS_SHOWN_ALWAYS, .spare = 6},
    &(const GmsColumn){"peak-bytes", N_("Memory"), N_("The most that was resident at once."),
                       GMS_COLUMN_BYTES, .value = MEMORY, .shown = GMS_SHOWN_ALWAYS, .spare = 2},
    &(const GmsColumn){"page-faults", N_("Page Faults"), N_("Of the whole run."), GMS_COLUMN_COUNT,
                       .value = FAULTS},
    &(const GmsColumn){"thread-count", N_("Threads"), .type = GMS_COLUMN_COUNT, .value = N_THREADS,
                       .shown = GMS_SHOWN_ALWAYS, .spare = 5},
    &(const GmsColumn){"process", N_("Process"), .type = GMS_COLUMN_NAME, .label = gms_row_function,
                       .shown = GMS_SHOWN_ALWAYS, .badged = TRUE},
    NULL,
};

const GmsTableKind gms_threads_table = {
    .id = "threads",
    .title = N_("Threads"),
    .needs = GMS_NEEDS_SEVERAL_THREADS,
    .columns = thread_columns,
    .list = list,
    .fit = fit,
    .activate = show_alone,
    .empty_title = N_("No Threads"),
    .empty_hint = N_("The ranks shown have no recorded threads."),
};

const GmsTableKind gms_processes_table = {
    .id = "processes",
    .title = N_("Processes"),
    .needs = GMS_NEEDS_SEVERAL_PROCESSES,
    .columns = process_columns,
    .list = list,
    .fit = fit,
    .activate = show_alone,
    .empty_title = N_("No Processes"),
    .empty_hint = N_("The ranks shown have no recorded processes."),
};
