/* The charges of charges.h, unfolded into a tree. In a branch, portion is its part of its
 * function's total, and state says whether it is proven to hold all of that. */
#include "model/gmon/gmon-source.h"

#include "base/sort.h"
#include "model/gmon/charges.h"

typedef struct {
    const GmsTally *tally;
    const GmsCharges *charges;
    GmsKeyed *by_payer; /* the indices of the charges */
    guint32 *first;     /* in by_payer, by function; those without a payer come last */
} Builder;

static gboolean is_proven(const GmsTally *tally, const GmsCharge *charge)
{
    const GmsFunctionTally *payee = &tally->functions[charge->payee];

    return charge->payer == payee->dominator && (payee->has_one_way || payee->cycle != GMS_NONE);
}

static void list_callees(const GmsBranch *parent, GArray *branches, gpointer data)
{
    const Builder *builder = data;
    const GmsTally *tally = builder->tally;
    guint32 payer = parent ? parent->function : tally->profile->n_functions;

    for (guint32 i = builder->first[payer]; i < builder->first[payer + 1]; i++) {
        const GmsCharge *charge =
            &g_array_index(builder->charges->charges, GmsCharge, builder->by_payer[i].id);
        const GmsFunctionTally *payee = &tally->functions[charge->payee];
        double portion = (parent ? parent->portion : 1) * charge->share;
        gboolean whole = (!parent || parent->state) && is_proven(tally, charge);
        GmsBranch branch = {
            .function = charge->payee,
            .cost = portion * payee->total_cost,
            .self_cost = portion * payee->self_cost,
            .range = {whole ? payee->total_range.min : 0, payee->total_range.max},
            .skips_calls = gms_tally_hides_way_to(tally, charge->payee),
            .state = whole,
            .portion = portion,
        };

        g_array_append_val(branches, branch);
    }
}

static void list_callers(const GmsBranch *parent, GArray *branches, gpointer data)
{
    const Builder *builder = data;
    const GmsTally *tally = builder->tally;

    if (!parent) {
        for (const guint32 *f = tally->active; f < tally->active + tally->n_active; f++) {
            double cost = tally->functions[*f].self_cost;
            GmsBranch branch = {*f, .cost = cost, .self_cost = cost, .range = {cost, cost}};

            g_array_append_val(branches, branch);
        }
        return;
    }
    GMS_FOR_CHARGES_OF (charge, builder->charges, parent->function) {
        GmsBranch branch = {
            .function = charge->payer,
            .cost = parent->cost * charge->share,
            .range = {is_proven(tally, charge) ? parent->range.min : 0, parent->range.max},
            .skips_calls = gms_tally_hides_way_to(tally, charge->payee),
        };

        if (charge->payer != GMS_NONE)
            g_array_append_val(branches, branch);
    }
}

GArray *gms_gmon_make_call_tree(const GmsTally *tally, GmsTreeFlags flags)
{
    g_autoptr(GmsCharges) charges = gms_charges_new(tally);
    guint32 n_functions = tally->profile->n_functions, count = charges->charges->len;
    g_autofree GmsKeyed *by_payer = g_new(GmsKeyed, count + 1);
    g_autofree guint32 *first = g_new0(guint32, n_functions + 2);

    for (guint32 i = 0; i < count; i++) {
        guint32 payer = g_array_index(charges->charges, GmsCharge, i).payer;

        by_payer[i] = (GmsKeyed){MIN(payer, n_functions), i};
        first[by_payer[i].key + 1]++;
    }
    gms_sort_keyed(by_payer, count);
    for (guint32 f = 0; f <= n_functions; f++)
        first[f + 1] += first[f];
    return gms_call_tree_unfold(tally, flags & GMS_TREE_BOTTOM_UP ? list_callers : list_callees,
                                &(Builder){tally, charges, by_payer, first});
}
