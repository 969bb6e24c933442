#pragma once

#include "model/call-tree.h"

/* A source answers queries about a profile from the data that it owns. There are two: gmon/, which
 * estimates totals from call counts, and samples/, which measures them from stacks. Only the model
 * calls these, and the queries that they get always have their ranks. */

typedef struct {
    guint32 location;
    double cost;
} GmsLocationCost;

struct _GmsProfileSource {
    gboolean measures_totals;

    /* Fills in a zeroed tally's locations, sites, arcs, cycles and functions. */
    void (*fill_tally)(GmsTally *tally);
    /* Fills in the amount of every rank, chosen or not, and returns the cost of one sample of the
     * chosen ones: the largest, where their rates differ. */
    double (*tally_ranks)(const GmsProfile *profile, const GmsQuery *query, GmsAmount *ranks);
    /* Appends one rank's GmsLocationCosts for at least the locations from first to last. A location
     * may repeat. */
    void (*list_rank_costs)(const GmsProfile *profile, const GmsQuery *query, guint32 rank,
                            guint32 first, guint32 last, GArray *costs);
    /* Whether list_rank_costs() gives a function's cost to its callers as well. May be NULL. */
    gboolean (*is_blamed_on_callers)(const GmsProfile *profile, guint32 function);
    /* See gms_tally_total_groups(). */
    void (*total_groups)(const GmsTally *tally, const guint32 *group_of, guint32 n_groups,
                         double *totals);
    /* See gms_tally_measure_detours(). NULL in a source that has no stacks. */
    GArray *(*measure_detours)(const GmsTally *tally, const guint32 *group_of);
    GArray *(*make_call_tree)(const GmsTally *tally, GmsTreeFlags flags);
    GPtrArray *(*find_paths)(const GmsTally *tally, guint count);
    /* Appends GmsListedStacks; see stack-list.h. NULL in a source that has no stacks. */
    void (*list_stacks)(const GmsTally *tally, GArray *stacks);
    /* Adds the GmsNotices about a tally's numbers. */
    void (*add_notices)(const GmsTally *tally, GPtrArray *notices);
    void (*clear)(GmsProfile *profile);
};

/* What sources share. */

/* Adds the locations' costs to their functions. */
void gms_tally_add_self_costs(GmsTally *tally);

/* Is called for each cycle or lone function, after all that it calls. cycle is NULL for a lone
 * function. */
typedef void (*GmsComponentFunc)(GmsTally *tally, const guint32 *members, guint32 count,
                                 GmsCycle *cycle);
/* Finds the cycles among the arcs that are taken. finish may be NULL. */
void gms_tally_find_cycles(GmsTally *tally, GmsComponentFunc finish);

/* A node that may join a call tree. */
typedef struct {
    guint32 function;
    const char *inlined;
    double cost, self_cost;
    guint32 state; /* these two are the source's own */
    double portion;
    GmsRange range; /* these three are as in GmsCallNode */
    gboolean skips_calls;
    GmsPlace place;
} GmsBranch;

/* Appends the GmsBranches below parent, which is NULL for the first node. */
typedef void (*GmsListBranches)(const GmsBranch *parent, GArray *branches, gpointer data);
GArray *gms_call_tree_unfold(const GmsTally *tally, GmsListBranches list_branches, gpointer data);
