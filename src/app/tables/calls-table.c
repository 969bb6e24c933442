#include "app/tables/tables.h"

#include <glib/gi18n.h>

#include "app/tables/arc-rows.h"
#include "app/tables/common-columns.h"
#include "model/range.h"

static void list_by_line(GmsRows *rows)
{
    const GmsCalls *calls = rows->analysis->calls;
    const GmsTally *tally = rows->analysis->tally;

    for (guint32 i = 0; i < calls->n_calls; i++) {
        const GmsCall *call = &calls->calls[i];
        GmsRow *row = gms_rows_add(rows);

        row->caller = call->caller;
        row->function = call->callee;
        row->place = call->place;
        row->calls = gms_known_calls(call->calls);
        row->total = gms_arc_known_cost(rows, row, call->cost);
        row->total_range = gms_tally_call_range(tally, call->caller, call->callee, call->cost);
        row->inferred = call->calls == 0 && !gms_profile_measures_totals(tally->profile);
    }
}

static gboolean is_busier(const GmsCall *call, const GmsCall *other)
{
    return call->cost != other->cost ? call->cost > other->cost : call->calls > other->calls;
}

/* Lines move between builds, so a comparison has one row for each arc, at its busiest line. */
static void list_by_arc(GmsRows *rows)
{
    const GmsProfile *profile = gms_rows_profile(rows);
    const GmsCalls *calls = rows->analysis->calls;
    g_autofree const GmsCall **busiest = g_new0(const GmsCall *, profile->n_arcs);

    for (guint32 i = 0; i < calls->n_calls; i++) {
        const GmsCall *call = &calls->calls[i];
        guint32 arc = gms_profile_find_arc(profile, call->caller, call->callee);

        if (arc != GMS_NONE && (!busiest[arc] || is_busier(call, busiest[arc])))
            busiest[arc] = call;
    }
    for (guint32 arc = 0; arc < profile->n_arcs; arc++) {
        GmsRow *row = gms_rows_add_arc(rows, arc);

        if (row && busiest[arc])
            row->place = busiest[arc]->place;
    }
}

static void list(GmsRows *rows)
{
    (rows->analysis->diff ? list_by_arc : list_by_line)(rows);
    gms_rows_sort_arcs(rows);
}

/* A function is found by its busiest way in. */
static guint fit(const GmsRow *row, const GmsSelection *selection)
{
    if (selection->kind == GMS_SELECTED_FUNCTION)
        return row->function == selection->function;
    return gms_arc_row_fit(row, selection);
}

static const GmsColumn *const columns[] = {
    &gms_column_arc_share,
    &gms_column_arc_cost,
    &gms_column_calls_before,
    &gms_column_arc_calls,
    &gms_column_calls_change,
    &(const GmsColumn){"caller", N_("Caller"), .type = GMS_COLUMN_NAME, .label = gms_row_caller,
                       .shown = GMS_SHOWN_ALWAYS},
    &(const GmsColumn){"callee", N_("Callee"), .type = GMS_COLUMN_NAME, .label = gms_row_function,
                       .shown = GMS_SHOWN_ALWAYS, .badged = TRUE},
    &(const GmsColumn){"call-site", N_("Call Site"), .type = GMS_COLUMN_PLACE,
                       .label = gms_row_place, .needs = GMS_NEEDS_LINES, .shown = GMS_SHOWN_ALWAYS,
                       .spare = 1, .dim = TRUE},
    NULL,
};

const GmsTableKind gms_calls_table = {
    .id = "calls",
    .title = N_("Calls"),
    .columns = columns,
    .list = list,
    .fit = fit,
    .select = gms_arc_row_select,
    .empty_title = N_("No Calls"),
    .empty_hint = N_("Calls are known only from stacks, or in code that was compiled with -pg."),
};
