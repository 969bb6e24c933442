#pragma once

#include "model/tally.h"

/* Who is charged with a function's total. Its callers share it by their numbers of calls. But call
 * counts say nothing about the ways into and through a cycle, so a cycle's member is charged whole
 * to its dominator. Charges never go round in a ring, and every total, arc, path and frame is made
 * from them, so that these agree and lie within their ranges. */

typedef struct {
    guint32 payer; /* GMS_NONE for the part that no function is charged with */
    guint32 payee;
    double share; /* of the payee's total */
} GmsCharge;

typedef struct {
    GArray *charges; /* of GmsCharge, by payee */
    guint32 *first;  /* by payee; the next one's is its end */
    guint32 n_ordered;
    guint32 *order; /* the active functions, each before its payers */
} GmsCharges;

GmsCharges *gms_charges_new(const GmsTally *tally);
void gms_charges_free(GmsCharges *charges);

#define GMS_FOR_CHARGES_OF(charge, all, payee)                                                     \
    for (const GmsCharge *(charge) =                                                               \
             &g_array_index((all)->charges, GmsCharge, (all)->first[payee]);                       \
         (charge) < &g_array_index((all)->charges, GmsCharge, (all)->first[(payee) + 1]);          \
         (charge)++)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsCharges, gms_charges_free)
