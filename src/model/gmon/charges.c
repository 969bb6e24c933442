#include "model/gmon/charges.h"

#include "model/flow.h"
#include "model/gmon/gmon-source.h"

static void add_charges(GArray *charges, const GmsTally *tally, guint32 payee)
{
    const GmsFunctionTally *function = &tally->functions[payee];
    double rest = 1;

    if (function->cycle != GMS_NONE) {
        g_array_append_val(charges, ((GmsCharge){function->dominator, payee, 1}));
        return;
    }
    GMS_FOR_ARCS_TO (arc, tally, payee) {
        GmsCharge charge = {tally->profile->arcs[arc].caller, payee, tally->arcs[arc].entry_share};

        g_array_append_val(charges, charge);
        rest -= charge.share;
    }
    if (rest > 1e-9)
        g_array_append_val(charges, ((GmsCharge){GMS_NONE, payee, rest}));
}

GmsCharges *gms_charges_new(const GmsTally *tally)
{
    guint32 count = tally->profile->n_functions;
    GmsCharges *all = g_new0(GmsCharges, 1);
    g_autofree guint32 *waiting = g_new0(guint32, count + 1);

    all->charges = g_array_sized_new(FALSE, FALSE, sizeof(GmsCharge), tally->profile->n_arcs + 1);
    all->first = g_new0(guint32, count + 1);
    all->order = g_new(guint32, count + 1);
    for (guint32 f = 0; f < count; f++) {
        if (tally->functions[f].active)
            add_charges(all->charges, tally, f);
        all->first[f + 1] = all->charges->len;
        GMS_FOR_CHARGES_OF (charge, all, f)
            if (charge->payer != GMS_NONE)
                waiting[charge->payer]++;
    }
    for (guint32 f = 0; f < count; f++)
        if (tally->functions[f].active && waiting[f] == 0)
            all->order[all->n_ordered++] = f;
    for (guint32 i = 0; i < all->n_ordered; i++)
        GMS_FOR_CHARGES_OF (charge, all, all->order[i])
            if (charge->payer != GMS_NONE && --waiting[charge->payer] == 0)
                all->order[all->n_ordered++] = charge->payer;
    return all;
}

void gms_charges_free(GmsCharges *charges)
{
    g_array_unref(charges->charges);
    g_free(charges->first);
    g_free(charges->order);
    g_free(charges);
}
