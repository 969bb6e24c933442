#include "app/tables/arc-rows.h"

#include <math.h>

#include "app/tables/common-columns.h"
#include "base/sort.h"
#include "model/range.h"

double gms_arc_known_cost(const GmsRows *rows, const GmsRow *row, double cost)
{
    const GmsFunctionTally *functions = rows->analysis->tally->functions;
    guint32 cycle = functions[row->caller].cycle;
    gboolean in_cycle = cycle != GMS_NONE && cycle == functions[row->function].cycle;

    return cost == 0 && (in_cycle || row->caller == row->function) ? NAN : cost;
}

/* The same arc in the baseline; NULL unless it was taken there. */
static const GmsArcTally *find_in_baseline(const GmsDiff *diff, GmsArc arc)
{
    const GmsDiffRow *caller = gms_diff_find_after(diff, arc.caller);
    const GmsDiffRow *callee = gms_diff_find_after(diff, arc.callee);

    if (!caller || !callee || caller->before == GMS_NONE || callee->before == GMS_NONE)
        return NULL;

    guint32 before = gms_profile_find_arc(diff->before->profile, caller->before, callee->before);
    return before != GMS_NONE && diff->before->arcs[before].taken ? &diff->before->arcs[before]
                                                                  : NULL;
}

static gboolean counts_calls(const GmsTally *tally)
{
    return gms_profile_has(tally->profile, GMS_HAS_CALL_COUNTS);
}

GmsRow *gms_rows_add_arc(GmsRows *rows, guint32 arc)
{
    const GmsAnalysis *analysis = rows->analysis;
    GmsArc ends = gms_rows_profile(rows)->arcs[arc];
    const GmsArcTally *now = &analysis->tally->arcs[arc];
    const GmsArcTally *before = analysis->diff ? find_in_baseline(analysis->diff, ends) : NULL;

    if (!now->taken && !before)
        return NULL;

    GmsRow *row = gms_rows_add(rows);
    row->caller = ends.caller;
    row->function = ends.callee;
    row->calls = now->taken ? gms_known_calls(now->calls) : 0;
    row->total = gms_arc_known_cost(rows, row, now->cost);
    row->total_range = gms_tally_arc_range(analysis->tally, arc);
    row->inferred = now->taken && now->inferred;
    /* A call that one side's samples missed may well have been made there. */
    if (analysis->diff && counts_calls(analysis->tally) && counts_calls(analysis->baseline_tally)) {
        row->before_calls = before ? gms_known_calls(before->calls) : 0;
        row->new_arc = !before;
        row->vanished_arc = !now->taken;
    }
    return row;
}

void gms_rows_sort_arcs(GmsRows *rows)
{
    guint count = rows->rows->len;
    g_autofree GmsKeyed *items = g_new(GmsKeyed, count);
    GArray *sorted = g_array_sized_new(FALSE, FALSE, sizeof(GmsRow), count);

    for (guint i = 0; i < count; i++) {
        items[i] = (GmsKeyed){~gms_sort_key_of_double(fmax(0, gms_rows_at(rows, i)->calls)), i};
        rows->hottest = fmax(rows->hottest, gms_rows_at(rows, i)->total);
    }
    gms_sort_keyed(items, count);
    for (guint i = 0; i < count; i++)
        g_array_append_vals(sorted, gms_rows_at(rows, items[i].id), 1);
    g_array_unref(rows->rows);
    rows->rows = sorted;
}

guint gms_arc_row_fit(const GmsRow *row, const GmsSelection *selection)
{
    gboolean same_line = row->place.file && gms_place_equal(row->place, selection->place);

    if (selection->kind == GMS_SELECTED_ARC)
        return row->caller == selection->caller && row->function == selection->function
                   ? 1 + same_line
                   : 0;
    return selection->kind == GMS_SELECTED_LINE && same_line;
}

void gms_arc_row_select(GmsSession *session, const GmsRows *rows, const GmsRow *row)
{
    gms_session_select_arc(session, row->caller, row->function,
                           row->place.file ? &row->place : NULL);
}
