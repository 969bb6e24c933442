/* Own code from gmon files. A library function's time flows up to its callers in proportion to
 * their calls, until it reaches own code. A "unit" is a ring of library functions, or one that is
 * in no ring. */
#include "model/own/folding.h"

#include <math.h>

#include "base/components.h"
#include "base/sort.h"
#include "model/flow.h"
#include "model/gmon/gmon-source.h"
#include "model/range.h"

/* A call from library code back into own code is shared among at most this many own call sites. */
#define MOST_HOSTS 4

/* A call site that enters a unit from outside it. */
typedef struct {
    guint32 site, unit;
    guint32 caller_unit; /* GMS_NONE where own code calls */
    guint32 location;    /* which is charged if the time can flow no further */
} Entry;

/* A share of the calls of one of the whole profile's sites, which a new site gets. */
typedef struct {
    guint32 whole_site, site;
    double share;
} SiteShare;

/* The new profile's first locations stand for the whole profile's, in the same order. */
struct _GmsFoldedCalls {
    guint32 n_units;
    guint32 *units;          /* by function; GMS_NONE for an own one */
    guint32 *location_units; /* GMS_NONE for own code */
    GArray *entries;         /* of Entry, by unit; callees come before their callers */
    GArray *site_shares;
};

/* The own call sites through which a unit is mostly reached, with their calls. */
typedef struct {
    guint32 count;
    guint32 site[MOST_HOSTS];
    double calls[MOST_HOSTS];
    double all_calls;
} Hosts;

typedef struct {
    GmsFolding *folding;
    GmsFoldedCalls *folded;
    Hosts *hosts; /* by unit */
} Builder;

static guint32 library_callee(guint32 arc, gpointer data)
{
    const GmsFolding *folding = ((Builder *)data)->folding;
    GmsArc ends = folding->whole->arcs[arc];

    return gms_own_code_has_function(folding->own, ends.caller) ||
                   gms_own_code_has_function(folding->own, ends.callee)
               ? GMS_NONE
               : ends.callee;
}

static void number_unit(const guint32 *members, guint32 count, gpointer data)
{
    Builder *builder = data;
    const GmsProfile *whole = builder->folding->whole;

    /* What nothing calls cannot pass its time on, and asking about it would read its unit. */
    if (whole->first_arc_to[members[0]] == whole->first_arc_to[members[0] + 1] ||
        gms_own_code_has_function(builder->folding->own, members[0]))
        return;
    for (guint32 i = 0; i < count; i++)
        builder->folded->units[members[i]] = builder->folded->n_units;
    builder->folded->n_units++;
}

static int compare_entries(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const Entry *)a)->unit, ((const Entry *)b)->unit);
}

static void list_entries(Builder *builder)
{
    const GmsProfile *whole = builder->folding->whole;

    for (guint32 s = 0; s < whole->n_sites; s++) {
        const GmsCallSite *site = &whole->sites[s];

        if (site->kind != GMS_CALL_ARC)
            continue;
        Entry entry = {s, builder->folded->units[site->callee],
                       builder->folded->units[site->caller], GMS_NONE};
        if (entry.unit != GMS_NONE && entry.unit != entry.caller_unit)
            g_array_append_val(builder->folded->entries, entry);
    }
    g_array_sort(builder->folded->entries, compare_entries);
}

static void add_host(Hosts *hosts, guint32 site, double calls)
{
    guint32 i = 0;

    while (i < hosts->count && hosts->site[i] != site)
        i++;
    if (i < hosts->count) {
        calls += hosts->calls[i];
        hosts->all_calls -= hosts->calls[i];
    } else if (hosts->count < MOST_HOSTS) {
        hosts->count++;
    } else if (calls > hosts->calls[--i]) {
        hosts->all_calls -= hosts->calls[i];
    } else {
        return;
    }
    for (; i > 0 && hosts->calls[i - 1] < calls; i--) {
        hosts->site[i] = hosts->site[i - 1];
        hosts->calls[i] = hosts->calls[i - 1];
    }
    hosts->site[i] = site;
    hosts->calls[i] = calls;
    hosts->all_calls += calls;
}

static void find_hosts(Builder *builder, const guint64 *site_calls)
{
    const GArray *entries = builder->folded->entries;

    builder->hosts = g_new0(Hosts, builder->folded->n_units + 1);
    for (guint i = entries->len; i-- > 0;) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        const Hosts *above =
            entry->caller_unit != GMS_NONE ? &builder->hosts[entry->caller_unit] : NULL;
        double calls = MAX(site_calls[entry->site], 1);

        if (!above || above->count == 0)
            add_host(&builder->hosts[entry->unit], entry->site, calls);
        for (guint32 k = 0; above && k < above->count; k++)
            add_host(&builder->hosts[entry->unit], above->site[k],
                     calls * above->calls[k] / above->all_calls);
    }
}

/* NULL for a function that keeps its time. */
static const Hosts *hosts_of(const Builder *builder, guint32 function)
{
    guint32 unit = function != GMS_NONE ? builder->folded->units[function] : GMS_NONE;

    return unit != GMS_NONE && builder->hosts[unit].count > 0 ? &builder->hosts[unit] : NULL;
}

/* An instance of a template that holds own code is seldom used from more than one place. */
static guint32 main_host(const Builder *builder, guint32 function)
{
    const Hosts *hosts = hosts_of(builder, function);

    return hosts ? hosts->site[0] : GMS_NONE;
}

static void add_locations(Builder *builder)
{
    GmsFolding *folding = builder->folding;
    GmsFoldedCalls *folded = builder->folded;

    folded->location_units = g_new(guint32, folding->whole->n_locations + 1);
    for (guint32 l = 0; l < folding->whole->n_locations; l++) {
        guint32 function = folding->whole->locations[l].function;
        gboolean is_own = gms_folding_location_is_own(folding, l);

        gms_folding_add_location(folding, l, is_own ? main_host(builder, function) : GMS_NONE);
        folded->location_units[l] = is_own ? GMS_NONE : builder->folded->units[function];
    }
    for (guint i = 0; i < folded->entries->len; i++) {
        Entry *entry = &g_array_index(folded->entries, Entry, i);
        guint32 host = GMS_NONE;

        if (gms_folding_site_is_own(folding, entry->site)) {
            host = main_host(builder, folding->whole->sites[entry->site].caller);
            entry->caller_unit = GMS_NONE;
        }
        entry->location = gms_folding_add_charge(folding, entry->site, host);
    }
}

static void share_site(Builder *builder, guint32 whole_site, guint32 site, guint32 host,
                       double share)
{
    SiteShare added = {whole_site, gms_folding_add_site(builder->folding, site, host, whole_site),
                       share};

    g_array_append_val(builder->folded->site_shares, added);
}

static void add_sites(Builder *builder)
{
    const GmsProfile *whole = builder->folding->whole;

    for (guint32 s = 0; s < whole->n_sites; s++) {
        const GmsCallSite *site = &whole->sites[s];
        const Hosts *hosts = site->kind == GMS_CALL_ARC ? hosts_of(builder, site->caller) : NULL;

        if (hosts_of(builder, site->callee))
            continue;
        if (!hosts)
            share_site(builder, s, s, GMS_NONE, 1);
        else if (gms_folding_site_is_own(builder->folding, s))
            share_site(builder, s, s, hosts->site[0], 1);
        else
            for (guint32 k = 0; k < hosts->count; k++)
                share_site(builder, s, hosts->site[k], GMS_NONE,
                           hosts->calls[k] / hosts->all_calls);
    }
}

static void add_amount(GmsAmount *sum, GmsAmount amount, double share)
{
    sum->samples += amount.samples * share;
    sum->cost += amount.cost * share;
}

/* A call that was found in the code has no count, and stands for one. */
static double weigh_entry(const GmsProfile *profile, const guint64 *site_calls, const Entry *entry)
{
    return profile->priv->whole->sites[entry->site].inferred ? 1 : site_calls[entry->site];
}

/* amounts is by location, and starts with the whole profile's. */
static void flow_up(const GmsProfile *profile, const guint64 *site_calls, GmsAmount *amounts)
{
    const GmsFoldedCalls *folded = profile->priv->folded_calls;
    const Entry *entries = (const Entry *)(void *)folded->entries->data;
    g_autofree GmsAmount *pools = g_new0(GmsAmount, folded->n_units + 1);
    g_autofree double *calls = g_new0(double, folded->n_units + 1);

    for (guint i = 0; i < folded->entries->len; i++)
        calls[entries[i].unit] += weigh_entry(profile, site_calls, &entries[i]);
    for (guint32 l = 0; l < profile->priv->whole->n_locations; l++) {
        guint32 unit = folded->location_units[l];

        if (unit != GMS_NONE && calls[unit] > 0) {
            add_amount(&pools[unit], amounts[l], 1);
            amounts[l] = (GmsAmount){0};
        }
    }
    for (guint i = 0; i < folded->entries->len; i++) {
        const Entry *entry = &entries[i];
        gboolean flows_on = entry->caller_unit != GMS_NONE && calls[entry->caller_unit] > 0;
        double weight = weigh_entry(profile, site_calls, entry);

        if (weight > 0)
            add_amount(flows_on ? &pools[entry->caller_unit] : &amounts[entry->location],
                       pools[entry->unit], weight / calls[entry->unit]);
    }
}

/* What is known of a unit's time, with that of the units that it calls. */
typedef struct {
    GmsRange range;
    guint32 n_entries; /* that were taken */
    gboolean has_unknown_caller;
} Pool;

/* As flow_up(), but any one entry may have all of a unit's time, and only a sole entry must. */
static void bound_locations(GmsTally *tally, const GmsTally *whole)
{
    const GmsProfile *profile = tally->profile;
    const GmsFoldedCalls *folded = profile->priv->folded_calls;
    const Entry *entries = (const Entry *)(void *)folded->entries->data;
    g_autofree Pool *pools = g_new0(Pool, folded->n_units + 1);
    GmsRange *ranges = tally->location_ranges = g_new0(GmsRange, profile->n_locations + 1);

    for (guint i = 0; i < folded->entries->len; i++)
        pools[entries[i].unit].n_entries +=
            weigh_entry(profile, whole->site_calls, &entries[i]) > 0;
    for (guint32 s = 0; s < whole->profile->n_sites; s++) {
        const GmsCallSite *site = &whole->profile->sites[s];

        if (site->kind == GMS_CALL_OUTSIDE && whole->site_calls[s] > 0 &&
            folded->units[site->callee] != GMS_NONE)
            pools[folded->units[site->callee]].has_unknown_caller = TRUE;
    }
    for (guint32 l = 0; l < whole->profile->n_locations; l++) {
        guint32 unit = folded->location_units[l];
        double cost = whole->locations[l].cost;

        gms_range_add(unit != GMS_NONE && pools[unit].n_entries > 0 ? &pools[unit].range
                                                                    : &ranges[l],
                      tally, (GmsRange){cost, cost});
    }
    for (guint i = 0; i < folded->entries->len; i++) {
        const Entry *entry = &entries[i];
        const Pool *pool = &pools[entry->unit];
        gboolean flows_on =
            entry->caller_unit != GMS_NONE && pools[entry->caller_unit].n_entries > 0;
        gboolean is_sole = pool->n_entries == 1 && !pool->has_unknown_caller;

        if (weigh_entry(profile, whole->site_calls, entry) > 0)
            gms_range_add(flows_on ? &pools[entry->caller_unit].range : &ranges[entry->location],
                          tally, (GmsRange){is_sole ? pool->range.min : 0, pool->range.max});
    }
}

/* The ranges were proven from self times, and here those are estimates themselves. */
static void widen_ranges(GmsTally *tally, const GmsTally *whole)
{
    for (guint32 f = 0; f < tally->profile->n_functions; f++) {
        GmsRange *range = &tally->functions[f].total_range;
        GmsRange proven = whole->functions[f].total_range;

        if (tally->functions[f].active)
            *range = (GmsRange){MIN(range->min, proven.min), MAX(range->max, proven.max)};
    }
}

/* A function's self time now lies between what it had, and that with all of its library calls. It
 * is also what its calls to own code leave of its total. */
static void bound_self_costs(GmsTally *tally, const GmsTally *whole)
{
    for (guint32 f = 0; f < tally->profile->n_functions; f++) {
        GmsFunctionTally *function = &tally->functions[f];
        GmsRange left = function->total_range;
        double least = whole->functions[f].self_cost, most = least;

        if (!function->active)
            continue;
        GMS_FOR_ARCS_FROM (arc, whole, f)
            if (!tally->functions[whole->profile->arcs[arc].callee].active)
                most += gms_tally_arc_range(whole, arc).max;
        GMS_FOR_ARCS_FROM (arc, tally, f) {
            left.min -= gms_tally_arc_range(tally, arc).max;
            left.max -= gms_tally_arc_range(tally, arc).min;
        }
        function->self_range = (GmsRange){MIN(MAX(least, left.min), function->self_cost),
                                          MAX(MIN(most, left.max), function->self_cost)};
    }
}

/* A function's self time also lies within the sum of its locations'. Own code inside a library
 * function is left out of that, and may be any function's, since its host is a guess. */
static void narrow_self_costs(GmsTally *tally)
{
    const GmsProfile *profile = tally->profile, *whole = profile->priv->whole;
    const GArray *entries = profile->priv->folded_calls->entries;
    g_autofree guint32 *holders = gms_ids_new(profile->n_locations);
    g_autofree GmsRange *sums = g_new0(GmsRange, profile->n_functions + 1);
    double hosted = 0;

    for (guint32 l = 0; l < whole->n_locations; l++)
        holders[l] = whole->locations[l].function;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        holders[entry->location] = whole->sites[entry->site].caller;
    }
    for (guint32 l = 0; l < profile->n_locations; l++) {
        if (holders[l] == profile->locations[l].function)
            gms_range_add(&sums[holders[l]], tally, tally->location_ranges[l]);
        else
            hosted += tally->location_ranges[l].max;
    }
    for (guint32 f = 0; f < profile->n_functions; f++) {
        GmsFunctionTally *function = &tally->functions[f];
        GmsRange *range = &function->self_range;

        range->min = MIN(MAX(range->min, sums[f].min), function->self_cost);
        range->max = MAX(MIN(range->max, sums[f].max + hosted), function->self_cost);
    }
}

static void fill_tally(GmsTally *tally)
{
    const GArray *site_shares = tally->profile->priv->folded_calls->site_shares;
    g_autoptr(GmsTally) whole = gms_tally_new(tally->profile->priv->whole, &tally->query);

    tally->samples = whole->samples;
    tally->cost = whole->cost;
    for (guint32 l = 0; l < whole->profile->n_locations; l++)
        tally->locations[l] = whole->locations[l];
    flow_up(tally->profile, whole->site_calls, tally->locations);
    for (guint i = 0; i < site_shares->len; i++) {
        const SiteShare *part = &g_array_index(site_shares, SiteShare, i);
        guint64 calls = whole->site_calls[part->whole_site];

        tally->site_calls[part->site] +=
            part->share == 1 ? calls : (guint64)round(calls * part->share);
    }
    gms_tally_add_self_costs(tally);
    gms_gmon_add_site_calls(tally);
    gms_gmon_propagate(tally);
    widen_ranges(tally, whole);
    bound_self_costs(tally, whole);
    bound_locations(tally, whole);
    narrow_self_costs(tally);
}

static double tally_ranks(const GmsProfile *profile, const GmsQuery *query, GmsAmount *ranks)
{
    return gms_gmon_source.tally_ranks(profile->priv->whole, query, ranks);
}

static void list_rank_costs(const GmsProfile *profile, const GmsQuery *query, guint32 rank,
                            guint32 first, guint32 last, GArray *costs)
{
    const GmsProfile *whole = profile->priv->whole;
    g_autoptr(GArray) sampled = g_array_new(FALSE, FALSE, sizeof(GmsLocationCost));
    g_autofree GmsAmount *amounts = g_new0(GmsAmount, profile->n_locations + 1);
    g_autofree guint64 *site_calls = g_new0(guint64, whole->n_sites + 1);

    gms_gmon_source.list_rank_costs(whole, query, rank, 0, whole->n_locations, sampled);
    for (guint i = 0; i < sampled->len; i++) {
        GmsLocationCost part = g_array_index(sampled, GmsLocationCost, i);
        amounts[part.location].cost += part.cost;
    }
    gms_call_counts_add_to(whole->gmon->runs[rank].calls, 1, site_calls);
    flow_up(profile, site_calls, amounts);
    for (guint32 l = first; l <= last; l++) {
        GmsLocationCost part = {l, amounts[l].cost};
        if (part.cost > 0)
            g_array_append_val(costs, part);
    }
}

static void clear(GmsProfile *profile)
{
    GmsFoldedCalls *folded = profile->priv->folded_calls;

    g_free(folded->units);
    g_free(folded->location_units);
    g_array_unref(folded->entries);
    g_array_unref(folded->site_shares);
    g_free(folded);
}

static const GmsProfileSource folded_gmon_source = {
    .measures_totals = FALSE,
    .fill_tally = fill_tally,
    .tally_ranks = tally_ranks,
    .list_rank_costs = list_rank_costs,
    .total_groups = gms_gmon_total_groups,
    .make_call_tree = gms_gmon_make_call_tree,
    .find_paths = gms_gmon_find_paths,
    .clear = clear,
};

void gms_fold_gmon(GmsFolding *folding)
{
    GmsProfile *whole = folding->whole;
    g_autoptr(GmsTally) all = gms_tally_new(whole, NULL);
    Builder builder = {folding, g_new0(GmsFoldedCalls, 1), NULL};

    builder.folded->units = gms_ids_new(whole->n_functions);
    builder.folded->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    builder.folded->site_shares = g_array_new(FALSE, FALSE, sizeof(SiteShare));
    gms_find_components(&(GmsComponentSearch){whole->n_functions, whole->first_arc_from,
                                              library_callee, number_unit, &builder});
    list_entries(&builder);
    find_hosts(&builder, all->site_calls);
    add_locations(&builder);
    add_sites(&builder);
    g_free(builder.hosts);

    folding->profile->priv->folded_calls = builder.folded;
    folding->profile->source = &folded_gmon_source;
    gms_folding_finish_locations(folding);
    gms_folding_finish_sites(folding);
}
