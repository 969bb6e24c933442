#pragma once

#include "model/tally.h"
#include "model/wording.h"

/* How sure a total is, and how to show that. An exact total is a plain number, "1.25 s". A guess is
 * "≈1.25 s", unless its range is so wide that only the range is worth showing: "0.00–2.55 s". */

gboolean gms_range_is_exact(const GmsTally *tally, GmsRange range);
/* "≈1.25 s" if is_guess, and else the number as it is. */
GmsShortText gms_mark_guess(GmsShortText number, gboolean is_guess);
GmsShortText gms_format_total(const GmsTally *tally, double cost, GmsRange range);
GmsShortText gms_format_total_share(const GmsTally *tally, double cost, GmsRange range);
GmsShortText gms_format_per_call(const GmsTally *tally, double cost, GmsRange range, double calls);
/* A sentence with the range of a guess; NULL for an exact total. */
char *gms_range_describe(const GmsTally *tally, GmsRange range);
/* Adds a line in a format such as GMS_WORDING_TOTAL_LINE's, and one with any range. */
void gms_total_add_lines(GString *text, const GmsTally *tally, GmsWording which, double cost,
                         GmsRange range);

/* The range of cost with both ends filled in, even where it is measured. */
GmsRange gms_range_ends(double cost, GmsRange range);

/* Self time is a guess only where library calls were charged to own code by call count. */
GmsRange gms_tally_self_range(const GmsTally *tally, guint32 function);
/* Adds a location to the range of a part of one function's self time, which starts zeroed. */
void gms_range_add_location(GmsRange *sum, const GmsTally *tally, guint32 location);
GmsRange gms_tally_arc_range(const GmsTally *tally, guint32 arc);
/* The same for some of the calls from caller to callee, which are charged cost. */
GmsRange gms_tally_call_range(const GmsTally *tally, guint32 caller, guint32 callee, double cost);
/* Adds the range of one call to that of others, which starts zeroed. */
void gms_range_add(GmsRange *sum, const GmsTally *tally, GmsRange range);
/* Adds a function to the range of the time during which any of a group is on the stack. The group
 * starts with a zeroed range, and least_self_cost is proven for all its functions so far. */
void gms_range_add_function(GmsRange *range, const GmsTally *tally, guint32 function,
                            double least_self_cost);
