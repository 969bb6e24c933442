#include "app/tables/rows.h"

#include <math.h>

#include "base/sort.h"

GmsRows *gms_rows_new(GmsAnalysis *analysis, guint32 subject, gboolean option)
{
    GmsRows *rows = g_atomic_rc_box_new0(GmsRows);

    rows->analysis = gms_analysis_ref(analysis);
    rows->subject = subject;
    rows->option = option;
    rows->rows = g_array_new(FALSE, FALSE, sizeof(GmsRow));
    return rows;
}

GmsRows *gms_rows_ref(GmsRows *rows)
{
    return g_atomic_rc_box_acquire(rows);
}

static void clear_rows(gpointer data)
{
    GmsRows *rows = data;

    g_clear_pointer(&rows->line_diff, gms_line_diff_free);
    g_free(rows->changes);
    g_array_unref(rows->rows);
    gms_analysis_unref(rows->analysis);
}

void gms_rows_unref(GmsRows *rows)
{
    g_atomic_rc_box_release_full(rows, clear_rows);
}

GmsRow *gms_rows_add(GmsRows *rows)
{
    guint index = rows->rows->len;

    g_array_set_size(rows->rows, index + 1);
    GmsRow *row = &g_array_index(rows->rows, GmsRow, index);
    *row = (GmsRow){
        .function = GMS_NONE,
        .caller = GMS_NONE,
        .holder = GMS_NONE,
        .self = NAN,
        .total = NAN,
        .calls = NAN,
        .before_calls = NAN,
    };
    return row;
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
    const GmsFunctionTally *functions = analysis->tally->functions;
    guint32 cycle = functions[ends.caller].cycle;
    double before_calls = analysis->diff ? calls_in_baseline(analysis->diff, ends) : NAN;

    if (analysis->tally->arcs[arc].calls == 0 && !(before_calls > 0))
        return NULL;

    GmsRow *row = gms_rows_add(rows);
    row->before_calls = before_calls;
    row->caller = ends.caller;
    row->function = ends.callee;
    row->calls = analysis->tally->arcs[arc].calls;
    if (cycle == GMS_NONE || cycle != functions[ends.callee].cycle)
        row->total = analysis->tally->arcs[arc].seconds;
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

GmsOrder *gms_order_new(GmsRows *rows, guint32 room)
{
    GmsOrder *order = g_malloc(sizeof(GmsOrder) + room * sizeof(guint32));

    order->rows = gms_rows_ref(rows);
    order->count = 0;
    return order;
}

void gms_order_free(GmsOrder *order)
{
    gms_rows_unref(order->rows);
    g_free(order);
}
