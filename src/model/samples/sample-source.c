/* Answers queries by adding up samples. A function, arc or call site counts once in each sample,
 * however often its stack passes through it. */
#include "model/samples/sample-source.h"

#include "model/flow.h"
#include "model/gmon/gmon-source.h"
#include "model/stack-list.h"

static void clear(GmsProfile *profile)
{
    g_array_unref(profile->samples->series);
    g_free(profile->samples->stacks);
    g_free(profile->samples->stack_of_recorded);
    g_free(profile->samples->stack_flags);
    g_free(profile->samples->team_roles);
    g_free(profile->samples->is_library);
    g_free(profile->samples->blamed_locations);
    g_clear_pointer(&profile->samples, g_free);
    g_clear_pointer(&profile->gmon, gms_gmon_data_free);
}

static inline void add_entries(GmsAmount *amount, const GmsSeries *series, guint32 first,
                               guint32 end)
{
    amount->cost += gms_series_cost(series, first, end);
    if (series->kind == GMS_SERIES_ONE_EACH)
        amount->samples += end - first;
    else if (series->kind == GMS_SERIES_BY_WEIGHT)
        amount->samples += series->before[end] - series->before[first];
}

static gboolean is_of_chosen_thread(const GmsSeries *series, const GmsQuery *query)
{
    return !query->threads || query->threads->has[series->thread];
}

/* The amounts of the recorded stacks. This is the only pass over the samples themselves. */
static GmsAmount *add_up_samples(GmsTally *tally)
{
    const GmsSampleData *data = tally->profile->samples;
    GmsAmount *recorded = g_new0(GmsAmount, data->n_recorded + 1);

    GMS_FOR_SERIES (series, data, 0) {
        GmsSeriesRange range = gms_series_find_range(series, &tally->query);
        const GmsSeries held = *series; /* which the compiler can keep in registers */

        if (series->thread != GMS_NONE)
            add_entries(&tally->thread_tallies[series->thread], series, range.first, range.end);
        if (gms_series_is_chosen(series, &tally->query))
            for (guint32 i = range.first; i < range.end; i++)
                add_entries(&recorded[held.stacks[i]], &held, i, i + 1);
    }
    return recorded;
}

static void tally_stacks(GmsTally *tally)
{
    const GmsSampleData *data = tally->profile->samples;
    g_autofree GmsAmount *recorded = add_up_samples(tally);
    GmsStackCost *costs = tally->source_data = g_new0(GmsStackCost, data->n_stacks + 1);
    double samples = 0;

    for (guint32 r = 0; r < data->n_recorded; r++) {
        if (recorded[r].cost == 0 && recorded[r].samples == 0)
            continue;
        guint32 s = data->stack_of_recorded[r];

        costs[s].self += recorded[r].cost * tally->scale;
        tally->locations[data->stacks[s].location].samples += recorded[r].samples;
        samples += recorded[r].samples;
    }
    tally->samples = MIN(samples, (double)G_MAXINT64);
    for (guint32 s = data->n_stacks; s-- > 0;) {
        const GmsSampledStack *stack = &data->stacks[s];

        tally->locations[stack->location].cost += costs[s].self;
        costs[s].total += costs[s].self;
        *(stack->caller != GMS_NONE ? &costs[stack->caller].total : &tally->cost) += costs[s].total;
    }
}

static void measure_totals(GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    const GmsSampleData *data = profile->samples;
    const GmsStackCost *costs = gms_tally_stack_costs(tally);
    g_autofree guint32 *functions = g_new0(guint32, profile->n_functions + 1);
    g_autofree guint32 *sites = g_new0(guint32, profile->n_sites + 1);
    g_autofree guint32 *arcs = g_new0(guint32, profile->n_arcs + 1);

    for (guint32 s = 0; s < data->n_stacks; s++) {
        const GmsSampledStack *stack = &data->stacks[s];
        double cost = costs[s].total;

        if (cost == 0)
            continue;
        tally->functions[stack->function].active = TRUE;
        if (gms_stack_is_outermost(data, s, &functions[stack->function]))
            tally->functions[stack->function].total_cost += cost;
        if (stack->site == GMS_NONE || !gms_stack_is_outermost(data, s, &sites[stack->site]))
            continue;
        tally->site_costs[stack->site] += cost;

        guint32 arc = profile->sites[stack->site].arc;
        if (arc != GMS_NONE && gms_stack_is_outermost(data, s, &arcs[arc])) {
            tally->arcs[arc].cost += cost;
            tally->arcs[arc].taken = TRUE;
        }
    }
    /* Rounding must not take a part past its whole. */
    for (guint32 f = 0; f < profile->n_functions; f++) {
        GmsFunctionTally *function = &tally->functions[f];
        function->total_cost = MIN(MAX(function->total_cost, function->self_cost), tally->cost);
    }
}

static void total_groups(const GmsTally *tally, const guint32 *group_of, guint32 n_groups,
                         double *totals)
{
    const GmsSampleData *data = tally->profile->samples;
    const GmsStackCost *costs = gms_tally_stack_costs(tally);
    g_autofree guint32 *covered = g_new0(guint32, n_groups + 1);

    for (guint32 s = 0; s < data->n_stacks; s++) {
        guint32 group = group_of[data->stacks[s].function];

        if (group != GMS_NONE && gms_stack_is_outermost(data, s, &covered[group]))
            totals[group] = MIN(totals[group] + costs[s].total, tally->cost);
    }
}

static void measure_cycles(GmsTally *tally)
{
    guint32 n_functions = tally->profile->n_functions;

    gms_tally_find_cycles(tally, NULL);
    if (tally->n_cycles == 0)
        return;

    g_autofree guint32 *cycle_of = g_new(guint32, n_functions);
    for (guint32 f = 0; f < n_functions; f++)
        cycle_of[f] = tally->functions[f].cycle;
    g_autofree double *totals = gms_tally_total_groups(tally, cycle_of, tally->n_cycles);
    for (guint32 c = 0; c < tally->n_cycles; c++)
        tally->cycles[c].total_cost = totals[c];
}

static void share_arcs(GmsTally *tally)
{
    for (guint32 a = 0; a < tally->profile->n_arcs; a++) {
        GmsArcTally *arc = &tally->arcs[a];
        guint32 callee = tally->profile->arcs[a].callee;

        if (arc->cost == 0)
            continue;
        arc->cost = MIN(arc->cost, tally->functions[callee].total_cost);
        arc->share = arc->cost / tally->functions[callee].total_cost;
        if (!gms_flow_is_in_cycle(tally, a))
            arc->entry_share = arc->cost / gms_flow_unit_cost(tally, callee);
    }
}

/* Counts are of whole processes, so they cannot be set beside a part of their time. */
static gboolean has_call_counts(const GmsTally *tally)
{
    return gms_profile_get_whole(tally->profile)->gmon && !gms_query_is_partial(&tally->query);
}

static void fill_tally(GmsTally *tally)
{
    tally_stacks(tally);
    gms_tally_add_self_costs(tally);
    measure_totals(tally);
    if (has_call_counts(tally))
        gms_gmon_count_calls(tally);
    measure_cycles(tally);
    share_arcs(tally);
}

static double tally_ranks(const GmsProfile *profile, const GmsQuery *query, GmsAmount *ranks)
{
    g_autofree GmsAmount *sampled = g_new0(GmsAmount, profile->n_ranks + 1);
    double sample_cost = 0;

    GMS_FOR_SERIES (series, profile->samples, 0) {
        GmsSeriesRange range = gms_series_find_range(series, query);

        if (!is_of_chosen_thread(series, query))
            continue;
        if (!series->is_waiting)
            add_entries(&ranks[series->rank], series, range.first, range.end);
        if (series->kind != GMS_SERIES_UNSAMPLED)
            add_entries(&sampled[series->rank], series, range.first, range.end);
    }
    for (guint32 rank = 0; rank < profile->n_ranks; rank++)
        if (query->ranks->has[rank] && sampled[rank].samples > 0)
            sample_cost = MAX(sample_cost, sampled[rank].cost / sampled[rank].samples);
    return sample_cost;
}

static gboolean is_blamed_on_callers(const GmsProfile *profile, guint32 function)
{
    return profile->samples->is_library && profile->samples->is_library[function];
}

/* Returns the new end of costs, which has room for two more for each entry. */
static GmsLocationCost *list_series_costs(const GmsSampleData *data, const GmsSeries *series,
                                          GmsSeriesRange range, GmsLocationCost *costs)
{
    for (guint32 i = range.first; i < range.end; i++) {
        guint32 s = data->stack_of_recorded[series->stacks[i]];
        gboolean is_library = data->is_library && data->is_library[data->stacks[s].function];
        double cost = gms_series_cost(series, i, i + 1);

        if (is_library || !series->is_waiting)
            *costs++ = (GmsLocationCost){data->stacks[s].location, cost};
        if (is_library && !series->is_waiting && data->blamed_locations[s] != GMS_NONE)
            *costs++ = (GmsLocationCost){data->blamed_locations[s], cost};
    }
    return costs;
}

static void list_rank_costs(const GmsProfile *profile, const GmsQuery *query, guint32 rank,
                            guint32 first, guint32 last, GArray *costs)
{
    const GmsSampleData *data = profile->samples;

    GMS_FOR_SERIES (series, data, gms_samples_first_series(data, rank)) {
        if (series->rank != rank)
            return;
        if (!is_of_chosen_thread(series, query))
            continue;

        GmsSeriesRange range = gms_series_find_range(series, query);
        guint count = costs->len;
        g_array_set_size(costs, count + 2 * (range.end - range.first) + 1);

        GmsLocationCost *all = (GmsLocationCost *)(void *)costs->data;
        g_array_set_size(costs, list_series_costs(data, series, range, all + count) - all);
    }
}

static void list_stacks(const GmsTally *tally, GArray *stacks)
{
    const GmsSampleData *data = tally->profile->samples;
    const GmsStackCost *costs = gms_tally_stack_costs(tally);
    g_autofree guint32 *listed_as = g_new0(guint32, data->n_stacks + 1);

    for (guint32 s = 0; s<data->n_stacks; s = costs[s].total> 0 ? s + 1 : data->stacks[s].end) {
        guint32 caller = data->stacks[s].caller;
        GmsListedStack stack = {caller == GMS_NONE ? GMS_NONE : listed_as[caller],
                                data->stacks[s].location, costs[s].self};

        listed_as[s] = stacks->len;
        if (costs[s].total > 0)
            g_array_append_val(stacks, stack);
    }
}

const GmsProfileSource gms_sample_source = {
    .measures_totals = TRUE,
    .fill_tally = fill_tally,
    .tally_ranks = tally_ranks,
    .list_rank_costs = list_rank_costs,
    .is_blamed_on_callers = is_blamed_on_callers,
    .total_groups = total_groups,
    .measure_detours = gms_samples_measure_detours,
    .make_call_tree = gms_samples_make_call_tree,
    .find_paths = gms_samples_find_paths,
    .list_stacks = list_stacks,
    .add_notices = gms_samples_add_notices,
    .clear = clear,
};
