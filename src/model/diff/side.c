#include "model/diff/side.h"

#include "model/diff/counterparts.h"
#include "model/own/my-code.h"
#include "model/repeats.h"

gboolean gms_diff_side_compares(const GmsDiffSide *side, guint32 run, guint32 function)
{
    const GmsProfile *profile = side->tallies[run]->profile;

    if (!side->gmon)
        return TRUE;
    if (gms_profile_function_kind(profile, function) == GMS_FUNCTION_OVERHEAD)
        return FALSE;

    const GmsModule *module = gms_profile_module_of(profile, function, NULL);
    for (guint32 m = 1; m < side->gmon->n_modules; m++)
        if (g_str_equal(gms_program_get_info(module->program)->name,
                        gms_program_get_info(side->gmon->modules[m].program)->name))
            return TRUE;
    return module == profile->modules;
}

const GmsFunctionTally *gms_diff_side_read(const GmsDiffSide *side, guint32 run, guint32 function)
{
    static const GmsFunctionTally absent = {0};

    if (function != GMS_NONE && side->functions[run])
        function = side->functions[run][function];
    return function != GMS_NONE ? &side->tallies[run]->functions[function] : &absent;
}

static GmsTally *tally_repeat(const GmsTally *first, guint32 run)
{
    GmsProfile *whole = gms_profile_get_run(first->profile, run);
    g_autoptr(GmsProfile) profile =
        gms_profile_is_my_code(first->profile)
            ? gms_my_code_new(whole, gms_my_code_get_rules(first->profile), NULL)
            : gms_profile_ref(whole);
    g_auto(GmsQuery) query = gms_query_carry_over(&first->query, first->profile, profile);

    for (guint32 rank = 0; rank < profile->n_ranks; rank++)
        gms_rank_set_put(query.ranks, rank, first->query.ranks->has[rank]);
    return gms_tally_new(profile, &query);
}

static double sum_compared(const GmsDiffSide *side, guint32 run)
{
    const GmsTally *tally = side->tallies[run];
    double cost = 0;

    for (guint32 i = 0; side->gmon && i < tally->n_active; i++)
        if (gms_diff_side_compares(side, run, tally->active[i]))
            cost += tally->functions[tally->active[i]].self_cost;
    return side->gmon ? cost : tally->cost;
}

static void make_mean(GmsDiffSide *side)
{
    GmsTally *mean = &side->mean;
    guint32 n_functions = side->tallies[0]->profile->n_functions;

    *mean = *side->tallies[0];
    mean->functions = g_new0(GmsFunctionTally, n_functions + 1);
    mean->active = g_new(guint32, n_functions + 1);
    mean->n_active = 0;
    mean->cost = 0;
    for (guint32 run = 0; run < side->n_runs; run++) {
        mean->cost += side->costs[run] / side->n_runs;
        for (guint32 f = 0; f < n_functions; f++) {
            const GmsFunctionTally *numbers = gms_diff_side_read(side, run, f);
            GmsFunctionTally *sum = &mean->functions[f];

            if (!numbers->active || !gms_diff_side_compares(side, 0, f))
                continue;
            if (!sum->active)
                mean->active[mean->n_active++] = f;
            sum->active = TRUE;
            sum->self_cost += numbers->self_cost / side->n_runs;
            sum->total_cost += numbers->total_cost / side->n_runs;
            sum->calls += numbers->calls / side->n_runs;
        }
    }
}

GmsDiffSide *gms_diff_side_new(GmsTally *tally, const GmsTally *other)
{
    GmsDiffSide *side = g_new0(GmsDiffSide, 1);

    /* Ranks of one run are compared within that run. */
    side->n_runs = tally->profile == other->profile ? 1 : gms_profile_count_runs(tally->profile);
    side->tallies = g_new(GmsTally *, side->n_runs);
    side->functions = g_new0(guint32 *, side->n_runs);
    side->costs = g_new(double, side->n_runs);
    if (!tally->profile->samples != !other->profile->samples)
        side->gmon = tally->profile->samples ? other->profile : tally->profile;
    for (guint32 run = 0; run < side->n_runs; run++) {
        side->tallies[run] = run == 0 ? gms_tally_ref(tally) : tally_repeat(tally, run);
        if (!gms_profile_same_build(tally->profile, side->tallies[run]->profile))
            side->functions[run] = gms_pair_functions(tally, side->tallies[run]);
        side->costs[run] = sum_compared(side, run);
    }
    make_mean(side);
    return side;
}

void gms_diff_side_free(GmsDiffSide *side)
{
    for (guint32 run = 0; run < side->n_runs; run++) {
        gms_tally_unref(side->tallies[run]);
        g_free(side->functions[run]);
    }
    g_free(side->tallies);
    g_free(side->functions);
    g_free(side->costs);
    g_free(side->mean.functions);
    g_free(side->mean.active);
    g_free(side);
}
