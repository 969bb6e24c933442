#include "model/gmon/gmon-source.h"

GmsGmonData *gms_gmon_data_new(void)
{
    GmsGmonData *gmon = g_new0(GmsGmonData, 1);

    gmon->shapes = g_array_new(FALSE, FALSE, sizeof(GmsHistogramShape));
    return gmon;
}

static void clear_call_counts(gpointer data)
{
    GmsCallCounts *counts = data;

    g_atomic_rc_box_release(counts->sites);
    g_free(counts->low);
    g_free(counts->high);
}

void gms_call_counts_unref(GmsCallCounts *counts)
{
    g_atomic_rc_box_release_full(counts, clear_call_counts);
}

void gms_run_clear(GmsRun *run)
{
    g_clear_pointer(&run->hits, g_free);
    g_clear_pointer(&run->calls, gms_call_counts_unref);
}

void gms_gmon_data_free(GmsGmonData *gmon)
{
    for (guint32 i = 0; i < gmon->n_runs; i++)
        gms_run_clear(&gmon->runs[i]);
    g_free(gmon->runs);
    g_array_unref(gmon->shapes);
    g_free(gmon->bins);
    g_free(gmon->weights);
    g_free(gmon->traits);
    g_clear_pointer(&gmon->library_calls, g_array_unref);
    g_free(gmon->library_call_of_bin);
    g_free(gmon);
}

static void clear(GmsProfile *profile)
{
    g_clear_pointer(&profile->gmon, gms_gmon_data_free);
}

static void tally_samples(GmsTally *tally)
{
    const GmsGmonData *gmon = tally->profile->gmon;
    guint64 *bin_samples = tally->source_data = g_new0(guint64, gmon->n_bins + 1);

    for (const GmsRun *run = gmon->runs; run < gmon->runs + gmon->n_runs; run++)
        if (gms_run_counts(run, tally->query.ranks))
            for (guint32 i = 0; i < run->n_hits; i++)
                bin_samples[run->hits[i].bin] += run->hits[i].samples;

    for (guint32 b = 0; b < gmon->n_bins; b++) {
        const GmsBin *bin = &gmon->bins[b];

        tally->samples += bin_samples[b];
        tally->cost += bin_samples[b] / bin->rate * tally->scale;
        for (guint32 l = bin->first_location; l < bin->first_location + bin->n_locations; l++) {
            double samples = bin_samples[b] * gmon->weights[l];
            tally->locations[l] = (GmsAmount){samples, samples / bin->rate * tally->scale};
        }
    }
}

void gms_call_counts_add_to(const GmsCallCounts *counts, guint times, guint64 *site_calls)
{
    for (guint32 i = 0; i < counts->length; i++) {
        guint64 count = counts->low[i] | (counts->high ? (guint64)counts->high[i] << 32 : 0);
        site_calls[counts->sites[i]] += count * times;
    }
}

static void add_call_counts(gpointer counts, gpointer times, gpointer site_calls)
{
    gms_call_counts_add_to(counts, GPOINTER_TO_UINT(times), site_calls);
}

static void count_site_calls(GmsTally *tally)
{
    const GmsGmonData *gmon = gms_profile_get_whole(tally->profile)->gmon;
    /* Runs that made the same calls share them, so each set is added once, times its runs. */
    g_autoptr(GHashTable) times = g_hash_table_new(NULL, NULL);

    for (const GmsRun *run = gmon->runs; run < gmon->runs + gmon->n_runs; run++) {
        guint before = GPOINTER_TO_UINT(g_hash_table_lookup(times, run->calls));

        if (gms_run_counts(run, tally->query.ranks))
            g_hash_table_insert(times, run->calls, GUINT_TO_POINTER(before + 1));
    }
    g_hash_table_foreach(times, add_call_counts, tally->site_calls);
}

/* A function whose calls are counted on other ranks, and that is not active, never ran on these. */
static gboolean may_have_run(const GmsTally *tally, const guint8 *is_counted, guint32 function)
{
    return tally->functions[function].active || !is_counted[function];
}

static void take_inferred_arcs(GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    g_autofree guint8 *is_counted = g_new0(guint8, profile->n_functions + 1);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint32 s = 0; s < profile->n_sites; s++) {
        const GmsCallSite *site = &profile->sites[s];

        if (site->kind != GMS_CALL_ARC)
            continue;
        is_counted[site->callee] |= !site->inferred;
        if (site->inferred && !tally->arcs[site->arc].taken)
            tally->arcs[site->arc].inferred = TRUE;
    }
    for (guint32 f = 0; f < profile->n_functions; f++)
        if (tally->functions[f].active)
            g_array_append_val(queue, f);
    for (guint i = 0; i < queue->len; i++) {
        const guint32 *first = &profile->first_arc_to[g_array_index(queue, guint32, i)];

        for (guint32 at = first[0]; at < first[1]; at++) {
            guint32 arc = profile->arcs_to[at], caller = profile->arcs[arc].caller;

            if (!tally->arcs[arc].inferred || !may_have_run(tally, is_counted, caller))
                continue;
            tally->arcs[arc].taken = TRUE;
            if (!tally->functions[caller].active)
                g_array_append_val(queue, caller);
            tally->functions[caller].active = TRUE;
        }
    }
}

void gms_gmon_count_calls(GmsTally *tally)
{
    count_site_calls(tally);
    gms_gmon_add_site_calls(tally);
}

void gms_gmon_add_site_calls(GmsTally *tally)
{
    for (guint32 s = 0; s < tally->profile->n_sites; s++) {
        const GmsCallSite *site = &tally->profile->sites[s];
        GmsFunctionTally *callee = &tally->functions[site->callee];
        double calls = tally->site_calls[s] * tally->scale;

        if (calls == 0 || site->kind == GMS_CALL_INTERNAL || site->kind == GMS_CALL_BLOCK)
            continue;
        callee->active = TRUE;
        *(site->kind == GMS_CALL_RECURSIVE ? &callee->recursive_calls : &callee->calls) += calls;
        if (site->kind == GMS_CALL_ARC) {
            tally->arcs[site->arc].calls += calls;
            tally->arcs[site->arc].taken = TRUE;
            tally->functions[site->caller].active = TRUE;
        }
    }
    take_inferred_arcs(tally);
}

static void fill_tally(GmsTally *tally)
{
    tally_samples(tally);
    gms_tally_add_self_costs(tally);
    gms_gmon_count_calls(tally);
    gms_gmon_propagate(tally);
}

static double tally_ranks(const GmsProfile *profile, const GmsQuery *query, GmsAmount *ranks)
{
    const GmsGmonData *gmon = profile->gmon;
    double sample_cost = 0;

    for (const GmsRun *run = gmon->runs; run < gmon->runs + gmon->n_runs; run++) {
        if (run->rank != GMS_NONE)
            ranks[run->rank] = (GmsAmount){run->samples, run->cost};
        if (gms_run_counts(run, query->ranks) && run->rate > 0)
            sample_cost =
                MAX(sample_cost, run->samples > 0 ? run->cost / run->samples : 1 / run->rate);
    }
    return sample_cost;
}

static void list_rank_costs(const GmsProfile *profile, const GmsQuery *query, guint32 rank,
                            guint32 first, guint32 last, GArray *costs)
{
    const GmsGmonData *gmon = profile->gmon;
    const GmsRun *run = &gmon->runs[rank];
    guint32 low = 0, high = run->n_hits, count = costs->len;

    while (low < high) {
        guint32 middle = low + (high - low) / 2;
        const GmsBin *bin = &gmon->bins[run->hits[middle].bin];

        if (bin->first_location + bin->n_locations <= first)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint32 h = low; h < run->n_hits; h++) {
        const GmsHit *hit = &run->hits[h];
        const GmsBin *bin = &gmon->bins[hit->bin];

        if (bin->first_location > last)
            break;
        /* Growing in large steps keeps a call out of this loop, which sees every hit of a job. */
        if (costs->len < count + bin->n_locations)
            g_array_set_size(costs, count + bin->n_locations + 1024);
        for (guint32 l = bin->first_location; l < bin->first_location + bin->n_locations; l++)
            g_array_index(costs, GmsLocationCost, count++) =
                (GmsLocationCost){l, hit->samples * (gmon->weights[l] / bin->rate)};
    }
    g_array_set_size(costs, count);
}

const GmsProfileSource gms_gmon_source = {
    .measures_totals = FALSE,
    .fill_tally = fill_tally,
    .tally_ranks = tally_ranks,
    .list_rank_costs = list_rank_costs,
    .total_groups = gms_gmon_total_groups,
    .make_call_tree = gms_gmon_make_call_tree,
    .find_paths = gms_gmon_find_paths,
    .add_notices = gms_gmon_add_notices,
    .clear = clear,
};
