#pragma once

#include "app/session.h"
#include "app/tables/engine/rows.h"

/* Rows that stand for the calls from a caller to a function. */

/* Appends one of the profile's arcs, with its calls on both sides; NULL if neither took it. */
GmsRow *gms_rows_add_arc(GmsRows *rows, guint32 arc);
/* Puts the most called first, and scales the bars to the arc with the most time. */
void gms_rows_sort_arcs(GmsRows *rows);
/* seconds, or NAN if row's calls recurse or stay inside a cycle, and so have no time of their own.
 */
double gms_arc_known_cost(const GmsRows *rows, const GmsRow *row, double cost);

/* For a GmsTableKind. */
guint gms_arc_row_fit(const GmsRow *row, const GmsSelection *selection);
void gms_arc_row_select(GmsSession *session, const GmsRows *rows, const GmsRow *row);
