#pragma once

#include "app/tables/engine/table-kind.h"

/* Listing, searching and sorting a table's rows, as work for a thread. */
typedef struct {
    GmsRows *rows;
    gboolean listed;       /* if not, rows is empty and the kind fills it first */
    char *search;          /* each of its words must be in one of a row's names or places */
    const GmsColumn *sort; /* NULL for the order of rows */
    gboolean reversed;     /* if not, numbers run from the largest and text from A */

    GmsOrder *order;        /* the result */
    guint8 *leads_to_match; /* by row; NULL without a search */
} GmsArrangement;

/* For a GmsWork. */
void gms_arrangement_run(gpointer arrangement, GCancellable *cancellable);
void gms_arrangement_free(gpointer arrangement);
