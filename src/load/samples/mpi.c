#include "load/samples/mpi.h"

#include <glib/gi18n.h>

#include "base/parallel.h"
#include "load/samples/clocks.h"
#include "model/job/mpi-time.h"
#include "model/own/own-code.h"

static gboolean is_mpi_library(const char *name)
{
    return g_regex_match_simple("^libmpi(ch|fort|cxx|f90)?[._-]", name, 0, 0);
}

/* "MPI_Barrier" for PMPI_Barrier or mpi_barrier_, interned; NULL if symbol is no routine's. Users
 * give their own Fortran routines names such as mpi_setup, so only the library's can be in lower
 * case. */
static const char *name_routine(const char *symbol, gboolean in_library)
{
    /* Open MPI's routine jumps there, and so leaves no frame. */
    if (g_str_equal(symbol, "ompi_mpi_finalize"))
        symbol = "MPI_Finalize";

    const char *name = symbol + (g_ascii_tolower(symbol[0]) == 'p');

    if (g_ascii_strncasecmp(name, "MPI_", 4) != 0 || !g_ascii_isalpha(name[4]) ||
        (!in_library && !(g_str_has_prefix(name, "MPI_") && g_ascii_isupper(name[4]))))
        return NULL;

    g_autofree char *lower = g_ascii_strdown(name + 5, (gssize)strcspn(name + 5, ".@"));
    g_auto(GStrv) parts = g_regex_split_simple("(_f|_f08|_f08ts)?_*$", lower, 0, 0);
    g_autofree char *routine =
        g_strdup_printf("MPI_%c%s", g_ascii_toupper(name[4]), parts[0] ? parts[0] : "");
    g_autofree char *clean = gms_text_clean(routine);
    return gms_text_intern(clean);
}

static const char *unknown_routine(void)
{
    return gms_text_intern(_("(unknown routine)"));
}

static guint32 module_of(const GmsProfile *profile, guint32 function)
{
    return gms_profile_module_of(profile, function, NULL) - profile->modules;
}

/* By module: whether it is an MPI library. */
static guint8 *mark_libraries(const GmsProfile *profile)
{
    guint8 *marks = g_new0(guint8, profile->n_modules);

    for (guint32 m = 1; m < profile->n_modules; m++)
        marks[m] = is_mpi_library(gms_program_get_info(profile->modules[m].program)->name);
    return marks;
}

/* By location: the routine that it is in, or NULL outside MPI. NULL if no location is in MPI. */
static const char **find_routines_of_locations(const GmsProfile *profile)
{
    g_autofree const char **routines = g_new0(const char *, profile->n_locations + 1);
    g_autofree guint8 *in_library = mark_libraries(profile);
    gboolean any = FALSE;

    for (guint32 l = 0; l < profile->n_locations; l++) {
        guint32 function = profile->locations[l].function;
        const GmsPiece *entry = gms_profile_function_entry(profile, function);
        gboolean is_inside = in_library[module_of(profile, function)];

        if (l > 0 && function == profile->locations[l - 1].function)
            routines[l] = routines[l - 1];
        else if (entry)
            routines[l] = name_routine(entry->symbol, is_inside);
        /* A routine that ends in a jump leaves no frame of its own. */
        if (!routines[l] && is_inside)
            routines[l] = unknown_routine();
        any |= routines[l] != NULL;
    }
    return any ? g_steal_pointer(&routines) : NULL;
}

/* By stack: its outermost routine, or NULL outside MPI. The blamed locations must be known. */
static const char **find_routines(const GmsProfile *profile, const char *const *of_locations)
{
    const GmsSampleData *data = profile->samples;
    const char **routines = g_new0(const char *, data->n_stacks + 1);
    const char *unknown = unknown_routine();
    for (guint32 s = 0; s < data->n_stacks; s++) {
        const GmsSampledStack *stack = &data->stacks[s];
        const char *outer = stack->caller != GMS_NONE ? routines[stack->caller] : NULL;
        const char *own = of_locations[stack->location];

        /* The library's own threads are not the program waiting. */
        if (own == unknown && data->blamed_locations[s] == GMS_NONE)
            own = NULL;
        routines[s] = !own || (outer && outer != unknown) ? outer : own;
    }
    return routines;
}

static void find_blamed_locations(GmsProfile *profile)
{
    GmsSampleData *data = profile->samples;
    g_autoptr(GmsOwnCode) own = gms_own_code_new(profile, NULL);

    data->is_library = g_new0(guint8, profile->n_functions + 1);
    for (guint32 l = 0; l < profile->n_locations; l++) {
        guint32 function = profile->locations[l].function;

        data->is_library[function] =
            !gms_own_code_has_module(own, module_of(profile, function)) ||
            gms_profile_function_kind(profile, function) == GMS_FUNCTION_STUB;
    }
    data->blamed_locations = gms_ids_new(data->n_stacks);
    for (guint32 s = 0; s < data->n_stacks; s++) {
        const GmsSampledStack *stack = &data->stacks[s];

        if (!data->is_library[stack->function])
            data->blamed_locations[s] = stack->location;
        else if (stack->caller != GMS_NONE)
            data->blamed_locations[s] = data->blamed_locations[stack->caller];
    }
}

/* By recorded stack: whether it is in MPI or in the OpenMP runtime. */
static guint8 *flag_waiting_stacks(GmsSampleData *data, const char *const *routines)
{
    guint8 *waits = g_new0(guint8, data->n_recorded + 1);

    for (guint32 r = 0; r < data->n_recorded; r++) {
        if (routines[data->stack_of_recorded[r]])
            data->stack_flags[r] |= GMS_STACK_IN_MPI;
        waits[r] = (data->stack_flags[r] & (GMS_STACK_IN_MPI | GMS_STACK_IN_OPENMP)) != 0;
    }
    return waits;
}

static GmsSeries take_entries(const GmsSeries *series, const guint8 *waits, gboolean waiting)
{
    GmsSeries part = *series;
    guint32 at = 0;

    part.is_waiting = waiting;
    part.length = 0;
    for (guint32 i = 0; i < series->length; i++)
        part.length += waits[series->stacks[i]] == waiting;
    gms_series_allocate(&part);
    for (guint32 i = 0; i < series->length; i++) {
        if (waits[series->stacks[i]] != waiting)
            continue;
        part.times[at] = series->times[i];
        part.stacks[at] = series->stacks[i];
        part.before[at + 1] = part.before[at] + (series->before[i + 1] - series->before[i]);
        at++;
    }
    return part;
}

typedef struct {
    GmsSeries *whole, *halves;
    const guint8 *waits;
} Parting;

static void part_series(guint item, guint worker, gpointer data)
{
    const Parting *parting = data;

    for (gsize waiting = 0; waiting < 2; waiting++)
        parting->halves[2 * (gsize)item + waiting] =
            take_entries(&parting->whole[item], parting->waits, waiting == 1);
    gms_series_clear(&parting->whole[item]);
}

/* perf_event misses the time that a thread takes to give up its core, which a spinning rank does
 * all the time. So what no sample caught of a thread that waits is not known to be work. */
static void set_unsampled_time_aside(const GmsProfile *profile)
{
    GArray *all = profile->samples->series;
    g_autofree guint8 *waits = g_new0(guint8, profile->n_threads + 1);

    GMS_FOR_SERIES (series, profile->samples, 0)
        if (series->is_waiting && series->length > 0 && series->thread != GMS_NONE)
            waits[series->thread] = TRUE;
    for (guint i = 0; i < all->len; i++) {
        GmsSeries *series = &g_array_index(all, GmsSeries, i);

        if (series->kind == GMS_SERIES_UNSAMPLED && series->thread != GMS_NONE)
            series->is_waiting = waits[series->thread];
    }
}

void gms_mpi_part_waiting(GmsProfile *profile)
{
    g_autofree const char **of_locations = find_routines_of_locations(profile);

    if (!of_locations)
        return;
    find_blamed_locations(profile);

    g_autofree const char **routines = find_routines(profile, of_locations);
    gms_clocks_align(profile, routines);

    GArray *all = profile->samples->series;
    gsize count = 0;
    g_autofree guint8 *waits = flag_waiting_stacks(profile->samples, routines);
    g_autofree GmsSeries *whole = g_array_steal(all, &count);
    g_array_set_size(all, 2 * count);
    gms_parallel_for(count, part_series, &(Parting){whole, (GmsSeries *)(void *)all->data, waits});
    set_unsampled_time_aside(profile);
}

typedef struct {
    const GmsProfile *profile;
    const char **routines; /* by stack */
    const guint32 *sites;  /* by stack in MPI: the location that called it, or GMS_NONE */
    guint64 cpu, wait;     /* the bits of those metrics; 0 for one that was not recorded */
} Measuring;

static guint64 find_metric_bit(const GmsProfile *profile, const char *name)
{
    guint32 metric = gms_profile_find_metric(profile, name);

    return metric != GMS_NONE && profile->metrics[metric].unit == GMS_UNIT_SECONDS
               ? G_GUINT64_CONSTANT(1) << metric
               : 0;
}

static guint32 *find_sites(const GmsSampleData *data, const char *const *routines)
{
    guint32 *sites = gms_ids_new(data->n_stacks);

    for (guint32 s = 0; s < data->n_stacks; s++) {
        guint32 caller = data->stacks[s].caller;

        if (routines[s] && caller != GMS_NONE)
            sites[s] = routines[caller] ? sites[caller] : data->blamed_locations[caller];
    }
    return sites;
}

/* A correction may be negative, but leaves the stay with some length. */
static void lengthen_stay(GmsMpiStay *stay, double end, double seconds)
{
    stay->seconds = fmax(stay->seconds + seconds, 0);
    stay->end = fmax(end, stay->start + 1e-6);
}

/* A place in one of a thread's series. */
typedef struct {
    const GmsSeries *series;
    guint32 at;
} Cursor;

static Cursor *find_earliest(GArray *cursors)
{
    Cursor *earliest = NULL;

    for (guint i = 0; i < cursors->len; i++) {
        Cursor *cursor = &g_array_index(cursors, Cursor, i);

        if (cursor->at < cursor->series->length &&
            (!earliest ||
             cursor->series->times[cursor->at] < earliest->series->times[earliest->at]))
            earliest = cursor;
    }
    return earliest;
}

/* A rank that shares a core gives way while it spins, so its samples in MPI are few and far apart.
 * Where sleeping is sampled too, MPI therefore gets the whole gap before and after each of them,
 * less the time that the next sample of other work took. */
static void measure_thread(const Measuring *measuring, GArray *cursors, GArray *stays)
{
    const guint32 *stack_of = measuring->profile->samples->stack_of_recorded;
    GmsMpiStay *stay = NULL; /* that of the last sample */
    double last_time = NAN, work_elapsed = 0, work_cost = 0;

    for (Cursor *cursor; (cursor = find_earliest(cursors)); cursor->at++) {
        const GmsSeries *series = cursor->series;
        guint32 stack = series->is_waiting ? stack_of[series->stacks[cursor->at]] : GMS_NONE;
        const char *routine = series->is_waiting ? measuring->routines[stack] : NULL;
        double time = ((double)series->start + (double)series->times[cursor->at]) * 1e-9;
        double cost = gms_series_cost(series, cursor->at, cursor->at + 1);
        double gap = measuring->wait && !isnan(last_time) ? time - last_time : cost;
        gboolean runs = (series->metrics & measuring->cpu) != 0;

        if (routine) {
            if (!stay || stay->routine != routine || stay->location != measuring->sites[stack]) {
                g_array_append_val(stays, ((GmsMpiStay){routine, measuring->sites[stack],
                                                        series->thread, time - gap, time, 0}));
                stay = &g_array_index(stays, GmsMpiStay, stays->len - 1);
            }
            lengthen_stay(stay, time, gap);
        } else if (stay) {
            double rest = gap - cost * (runs && work_cost > 0 ? work_elapsed / work_cost : 1);

            lengthen_stay(stay, stay->end + rest, rest);
            stay = NULL;
        } else if (runs) {
            work_elapsed += gap;
            work_cost += cost;
        }
        last_time = time;
    }
    g_array_set_size(cursors, 0);
}

/* Adds to a sum that is NAN until any of its parts is known. */
static void add_known(double *sum, double part)
{
    if (!isnan(part))
        *sum = (isnan(*sum) ? 0 : *sum) + part;
}

static void measure_rank(guint index, guint worker, gpointer data)
{
    const Measuring *measuring = data;
    const GmsProfile *profile = measuring->profile;
    const GArray *all = profile->samples->series;
    GmsMpiRank *rank = &profile->job->mpi[index];
    g_autoptr(GArray) cursors = g_array_new(FALSE, FALSE, sizeof(Cursor));
    GArray *stays = g_array_new(FALSE, FALSE, sizeof(GmsMpiStay));
    double start = NAN, end = NAN, work = 0, seconds = 0;

    *rank =
        (GmsMpiRank){.known = TRUE, .user_seconds = NAN, .system_seconds = NAN, .peak_bytes = NAN};
    for (guint32 i = gms_samples_first_series(profile->samples, index);
         i < all->len && g_array_index(all, GmsSeries, i).rank == index; i++) {
        const GmsSeries *series = &g_array_index(all, GmsSeries, i);

        if (series->length == 0 || !(series->metrics & (measuring->cpu | measuring->wait)))
            continue;
        if (!series->is_waiting && (series->metrics & measuring->cpu))
            work += gms_series_cost(series, 0, series->length);
        start = fmin(start, ((double)series->start + (double)series->times[0]) * 1e-9);
        end = fmax(end, ((double)series->start + (double)series->times[series->length - 1]) * 1e-9);
        if (cursors->len > 0 && g_array_index(cursors, Cursor, 0).series->thread != series->thread)
            measure_thread(measuring, cursors, stays);
        if (series->kind != GMS_SERIES_UNSAMPLED)
            g_array_append_val(cursors, ((Cursor){series, 0}));
    }
    measure_thread(measuring, cursors, stays);

    for (guint32 p = 0; p < profile->n_processes; p++) {
        const GmsProcess *process = &profile->processes[p];

        if (process->rank != index)
            continue;
        start = fmin(start, process->start);
        end = fmax(end, process->end);
        add_known(&rank->user_seconds, process->user_seconds);
        add_known(&rank->system_seconds, process->system_seconds);
        rank->peak_bytes = fmax(rank->peak_bytes, process->peak_bytes);
    }
    for (guint i = 0; i < stays->len; i++)
        seconds += g_array_index(stays, GmsMpiStay, i).seconds;
    rank->n_stays = stays->len;
    rank->stays = (GmsMpiStay *)(void *)g_array_free(stays, FALSE);
    rank->start = start;
    rank->elapsed_seconds = end - start;
    gms_mpi_rank_set_times(rank, seconds, work);
}

void gms_mpi_measure_ranks(GmsProfile *profile)
{
    Measuring measuring = {profile, NULL, NULL, find_metric_bit(profile, "cpu"),
                           find_metric_bit(profile, "wait")};

    if (profile->job->has_mpi || !profile->samples->blamed_locations || !measuring.cpu ||
        !gms_profile_has(profile, GMS_HAS_TIMES))
        return;

    g_autofree const char **of_locations = find_routines_of_locations(profile);
    g_autofree const char **routines = find_routines(profile, of_locations);
    g_autofree guint32 *sites = find_sites(profile->samples, routines);
    measuring.routines = routines;
    measuring.sites = sites;
    profile->job->has_mpi = profile->job->has_mpi_sites = TRUE;
    profile->job->mpi = g_new0(GmsMpiRank, profile->n_ranks);
    gms_parallel_for(profile->n_ranks, measure_rank, &measuring);
}
