#pragma once

#include "model/tally.h"

/* One function's instructions with their samples. */

typedef struct {
    guint64 address;
    const char *mnemonic, *operands; /* both empty when it is not disassembled */
    guint32 callee;                  /* or GMS_NONE */
    guint32 target;                  /* the row that it jumps to, or GMS_NONE */
    GmsPlace place;
    double samples, cost;
    GmsRange range;
} GmsListingRow;

typedef struct {
    gboolean disassembled; /* if not, the rows are only the sampled addresses */
    guint32 n_rows;
    GmsListingRow *rows; /* by address; none for code that is known only by name */
    double hottest_cost;
    GArray *instructions; /* owns the strings */
} GmsListing;

GmsListing *gms_listing_new(const GmsTally *tally, guint32 function);
void gms_listing_free(GmsListing *listing);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GmsListing, gms_listing_free)
