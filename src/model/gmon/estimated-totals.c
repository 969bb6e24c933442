/* The totals of functions, arcs, call sites and groups, as charges.h shares them out. */
#include "model/gmon/gmon-source.h"

#include "model/flow.h"
#include "model/gmon/charges.h"

static void charge_arcs(GmsTally *tally, guint32 callee)
{
    const GmsFunctionTally *function = &tally->functions[callee];

    GMS_FOR_ARCS_TO (arc, tally, callee) {
        if (function->cycle == GMS_NONE)
            tally->arcs[arc].cost = function->total_cost * tally->arcs[arc].entry_share;
        else if (function->has_one_way && tally->profile->arcs[arc].caller == function->dominator)
            tally->arcs[arc].cost = function->total_cost;
    }
}

/* The sites of an inferred arc have no counts, so they get equal parts. */
static void charge_sites(GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;
    g_autofree guint32 *n_inferred = g_new0(guint32, profile->n_arcs + 1);

    for (guint32 s = 0; s < profile->n_sites; s++)
        if (profile->sites[s].inferred && profile->sites[s].kind == GMS_CALL_ARC)
            n_inferred[profile->sites[s].arc]++;
    for (guint32 s = 0; s < profile->n_sites; s++) {
        const GmsCallSite *site = &profile->sites[s];
        const GmsArcTally *arc = site->kind == GMS_CALL_ARC ? &tally->arcs[site->arc] : NULL;

        if (!arc || arc->cost == 0)
            continue;
        tally->site_costs[s] = arc->inferred
                                   ? arc->cost * site->inferred / n_inferred[site->arc]
                                   : arc->cost * (tally->site_calls[s] * tally->scale) / arc->calls;
    }
}

void gms_gmon_estimate_totals(GmsTally *tally)
{
    g_autoptr(GmsCharges) charges = gms_charges_new(tally);

    for (guint32 i = 0; i < charges->n_ordered; i++) {
        guint32 f = charges->order[i];
        GmsFunctionTally *function = &tally->functions[f];
        double cost = function->total_cost + function->self_cost;

        /* Only rounding could take it out of its range. */
        function->total_cost = CLAMP(cost, function->total_range.min, function->total_range.max);
        GMS_FOR_CHARGES_OF (charge, charges, f)
            if (charge->payer != GMS_NONE)
                tally->functions[charge->payer].total_cost += charge->share * function->total_cost;
        charge_arcs(tally, f);
    }
    charge_sites(tally);
}

static double total_group(const GmsTally *tally, const GmsCharges *charges, const guint32 *group_of,
                          guint32 group, guint32 remaining)
{
    /* By function: the share of its time that is counted in it or in a member above it. */
    g_autofree double *counted = g_new0(double, tally->profile->n_functions);
    double cost = 0;

    for (guint32 i = charges->n_ordered; i-- > 0 && remaining > 0;) {
        guint32 f = charges->order[i];

        GMS_FOR_CHARGES_OF (charge, charges, f)
            if (charge->payer != GMS_NONE)
                counted[f] += charge->share * counted[charge->payer];
        if (group_of[f] == group) {
            cost += tally->functions[f].total_cost * (1 - counted[f]);
            counted[f] = 1;
            remaining--;
        }
    }
    return cost;
}

void gms_gmon_total_groups(const GmsTally *tally, const guint32 *group_of, guint32 n_groups,
                           double *totals)
{
    g_autofree guint32 *sizes = g_new0(guint32, n_groups + 1);
    g_autoptr(GmsCharges) charges = NULL;

    for (guint32 f = 0; f < tally->profile->n_functions; f++) {
        if (group_of[f] != GMS_NONE) {
            sizes[group_of[f]]++;
            totals[group_of[f]] = tally->functions[f].total_cost;
        }
    }
    for (guint32 group = 0; group < n_groups; group++) {
        if (sizes[group] < 2)
            continue;
        if (!charges)
            charges = gms_charges_new(tally);
        totals[group] = total_group(tally, charges, group_of, group, sizes[group]);
    }
}
