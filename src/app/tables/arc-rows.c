#include "app/tables/arc-rows.h"

#include <math.h>

#include "base/sort.h"

double gms_arc_known_cost(const GmsRows *rows, const GmsRow *row, double cost)
{
    const GmsFunctionTally *functions = rows->analysis->tally->functions;
    guint32 cycle = functions[row->caller].cycle;
    gboolean in_cycle = cycle != GMS_NONE && cycle == functions[row->function].cycle;

    return in_cycle || row->caller == row->function ? NAN : cost;
}

static double calls_in_baseline(const GmsDiff *diff, GmsArc arc)
{
    const GmsDiffRow *caller = gms_diff_find_after(diff, arc.caller);
    const GmsDiffRow *callee = gms_diff_find_after(diff, arc.callee);

    if (!caller || !callee || caller->before == GMS_NONE || callee->before == GMS_NONE)
        return 0;

    guint32 before = gms_profile_find_arc(diff->before->profile, caller->before, callee->before);
    return before == GMS_NONE ? 0 : diff->before->arcs[before].calls;
}

GmsRow *gms_rows_add_arc(GmsRows *rows, guint32 arc)
{
    const GmsAnalysis *analysis = rows->analysis;
    GmsArc ends = gms_rows_profile(rows)->arcs[arc];
    double before_calls = analysis->diff ? calls_in_baseline(analysis->diff, ends) : NAN;

    if (!analysis->tally->arcs[arc].taken && !(before_calls > 0))
        return NULL;

    GmsRow *row = gms_rows_add(rows);
    row->before_calls = before_calls;
    row->caller = ends.caller;
    row->function = ends.callee;
    row->calls = analysis->tally->arcs[arc].calls;
    row->total = gms_arc_known_cost(rows, row, analysis->tally->arcs[arc].cost);
    return row;
}

void gms_rows_sort_arcs(GmsRows *rows)
{
    guint count = rows->rows->len;
    g_autofree GmsKeyed *items = g_new(GmsKeyed, count);
    GArray *sorted = g_array_sized_new(FALSE, FALSE, sizeof(GmsRow), count);

    for (guint i = 0; i < count; i++) {
        items[i] = (GmsKeyed){~gms_sort_key_of_double(gms_rows_at(rows, i)->calls), i};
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
