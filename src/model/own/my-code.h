#pragma once

#include "model/tally.h"

/* A profile in which the time of library code is charged to the own code that it ran for. Its
 * modules, functions, ranks and threads are those of the whole profile, and it has the same
 * samples. Its locations, call sites and arcs are its own. Library code that no own code is known
 * to have called keeps its time. */

/* rules are as in own-code.h. profile may itself be such a result. NULL only when cancelled. */
GmsProfile *gms_my_code_new(GmsProfile *profile, const char *const *rules,
                            const GmsProgress *progress);
gboolean gms_profile_is_my_code(const GmsProfile *profile);
/* NULL for a whole profile. */
const char *const *gms_my_code_get_rules(const GmsProfile *profile);

/* The share of a tally's cost that was spent in library code, wherever that is charged. */
double gms_tally_library_share(const GmsTally *tally, const char *const *rules);

typedef struct {
    const char *name; /* the short name of the library function that own code used; interned */
    double cost;
} GmsLibraryCost;

/* What the library time that is charged to a line was spent in, as GmsLibraryCost, hottest first.
 * Empty for a whole profile. */
GArray *gms_tally_list_library_costs(const GmsTally *tally, GmsPlace place);

/* Adds the GmsNotice that says what was charged to own code, if anything was. */
void gms_my_code_add_notice(const GmsTally *tally, GPtrArray *notices);
