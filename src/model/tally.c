#include "model/tally.h"

#include "base/sort.h"
#include "model/profile-private.h"
#include "model/propagate.h"

static void add_call_counts(gpointer key, gpointer times, gpointer site_calls)
{
    const GmsCallCounts *counts = key;

    for (guint32 i = 0; i < counts->length; i++)
        ((guint64 *)site_calls)[counts->sites[i]] +=
            gms_call_counts_get(counts, i) * GPOINTER_TO_UINT(times);
}

static void add_runs(GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    /* Runs that made the same calls share them, so each set is added once, times its runs. */
    g_autoptr(GHashTable) times = g_hash_table_new(NULL, NULL);

    for (guint32 r = 0; r < profile->n_runs; r++) {
        const GmsRun *run = &profile->runs[r];

        if (!gms_rank_set_counts_run(tally->ranks, r))
            continue;
        for (guint32 i = 0; i < run->n_hits; i++)
            tally->bin_samples[run->hits[i].bin] += run->hits[i].samples;
        guint before = GPOINTER_TO_UINT(g_hash_table_lookup(times, run->calls));
        g_hash_table_insert(times, run->calls, GUINT_TO_POINTER(before + 1));
    }
    g_hash_table_foreach(times, add_call_counts, tally->site_calls);
}

static void tally_samples(GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;

    for (guint32 b = 0; b < profile->n_bins; b++) {
        const GmsBin *bin = &profile->bins[b];
        double samples = tally->bin_samples[b];

        tally->samples += tally->bin_samples[b];
        tally->cost += samples / bin->rate * tally->scale;
        for (guint32 s = bin->first_spot; s < bin->first_spot + bin->n_spots && samples > 0; s++) {
            GmsFunctionTally *function = &tally->functions[profile->spots[s].function];
            function->self_samples += samples * profile->spots[s].weight;
            function->self_cost += samples * profile->spots[s].weight / bin->rate * tally->scale;
            function->active = TRUE;
            tally->hottest_cost = MAX(tally->hottest_cost, function->self_cost);
        }
    }
}

static void tally_calls(GmsTally *tally)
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
            tally->functions[site->caller].active = TRUE;
        }
    }
}

/* Orders by first and then by second, largest first, in single precision. */
static guint64 key_of_pair(float first, float second)
{
    guint32 high, low;

    memcpy(&high, &first, sizeof high);
    memcpy(&low, &second, sizeof low);
    return ~((guint64)high << 32 | low);
}

static void list_active(GmsTally *tally)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, tally->profile->n_functions + 1);
    guint32 count = 0, sampled = 0;

    for (guint32 f = 0; f < tally->profile->n_functions; f++) {
        const GmsFunctionTally *function = &tally->functions[f];
        if (function->active)
            order[count++] = (GmsKeyed){key_of_pair(function->total_cost, function->calls), f};
    }
    gms_sort_keyed(order, count);

    /* Few have samples: only those are sorted again, and the rest follow in the order they have. */
    tally->n_active = count;
    tally->active = g_new(guint32, count + 1);
    for (guint32 i = count, rest = count; i-- > 0;)
        if (tally->functions[order[i].id].self_cost == 0)
            tally->active[--rest] = order[i].id;
    for (guint32 i = 0; i < count; i++) {
        double cost = tally->functions[order[i].id].self_cost;
        if (cost > 0)
            order[sampled++] = (GmsKeyed){key_of_pair(cost, 0), order[i].id};
    }
    gms_sort_keyed(order, sampled);
    for (guint32 i = 0; i < sampled; i++)
        tally->active[i] = order[i].id;
}

GmsTally *gms_tally_new(GmsProfile *profile, const GmsRankSet *ranks, GmsCombine combine)
{
    GmsTally *tally = g_atomic_rc_box_new0(GmsTally);

    tally->profile = gms_profile_ref(profile);
    tally->ranks = ranks ? gms_rank_set_copy(ranks) : gms_rank_set_new(profile->n_ranks, TRUE);
    tally->combine = combine;
    tally->scale = combine == GMS_COMBINE_MEAN ? 1.0 / MAX(tally->ranks->count, 1) : 1;
    tally->functions = g_new0(GmsFunctionTally, profile->n_functions + 1);
    tally->arcs = g_new0(GmsArcTally, profile->n_arcs + 1);
    tally->bin_samples = g_new0(guint64, profile->n_bins + 1);
    tally->site_calls = g_new0(guint64, profile->n_sites + 1);

    add_runs(tally);
    tally_samples(tally);
    tally_calls(tally);
    gms_propagate_time(tally);
    list_active(tally);
    gms_order_cycles(tally);
    return tally;
}

GmsTally *gms_tally_ref(GmsTally *tally)
{
    return g_atomic_rc_box_acquire(tally);
}

static void clear_tally(gpointer data)
{
    GmsTally *tally = data;

    g_free(tally->ranks);
    g_free(tally->functions);
    g_free(tally->arcs);
    g_free(tally->bin_samples);
    g_free(tally->site_calls);
    g_free(tally->active);
    g_free(tally->cycles);
    g_free(tally->cycle_members);
    gms_profile_unref(tally->profile);
}

void gms_tally_unref(GmsTally *tally)
{
    g_atomic_rc_box_release_full(tally, clear_tally);
}

double gms_tally_share(const GmsTally *tally, double cost)
{
    return tally->cost > 0 ? cost / tally->cost : 0;
}

/* ids may be NULL for the arcs from first up to end themselves. */
static GArray *list_arcs(const GmsTally *tally, const guint32 *ids, guint32 first, guint32 end)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, end - first + 1);
    guint32 count = 0;

    for (guint32 i = first; i < end; i++) {
        guint32 id = ids ? ids[i] : i;
        if (tally->arcs[id].calls > 0)
            order[count++] =
                (GmsKeyed){key_of_pair(tally->arcs[id].cost, tally->arcs[id].calls), id};
    }
    gms_sort_keyed(order, count);

    GArray *arcs = g_array_sized_new(FALSE, FALSE, sizeof(guint32), count);
    for (guint32 i = 0; i < count; i++)
        g_array_append_val(arcs, order[i].id);
    return arcs;
}

GArray *gms_tally_list_callers(const GmsTally *tally, guint32 function)
{
    const guint32 *first = &tally->profile->first_arc_to[function];

    return list_arcs(tally, tally->profile->arcs_to, first[0], first[1]);
}

GArray *gms_tally_list_callees(const GmsTally *tally, guint32 function)
{
    const guint32 *first = &tally->profile->first_arc_from[function];

    return list_arcs(tally, NULL, first[0], first[1]);
}
