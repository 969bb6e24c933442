#include "app/tables/calls-table.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/tables/common-columns.h"
#include "app/tables/table-kind.h"

struct _GmsCallsTable {
    GmsTable parent_instance;
};

G_DEFINE_FINAL_TYPE(GmsCallsTable, gms_calls_table, GMS_TYPE_TABLE)

static void list_by_line(GmsRows *rows)
{
    const GmsCalls *calls = rows->analysis->calls;
    const GmsFunctionTally *functions = rows->analysis->tally->functions;

    for (const GmsCall *call = calls->calls; call < calls->calls + calls->n_calls; call++) {
        guint32 cycle = functions[call->caller].cycle;
        GmsRow *row = gms_rows_add(rows);

        row->caller = call->caller;
        row->function = call->callee;
        row->place = call->place;
        row->calls = call->calls;
        if (call->caller != call->callee &&
            (cycle == GMS_NONE || cycle != functions[call->callee].cycle))
            row->total = call->seconds;
    }
}

/* Lines move between builds, so a comparison has one row for each arc, at its busiest line. */
static void list_by_arc(GmsRows *rows)
{
    const GmsProfile *profile = gms_rows_profile(rows);
    const GmsCalls *calls = rows->analysis->calls;
    g_autofree const GmsCall **busiest = g_new0(const GmsCall *, profile->n_arcs);

    for (const GmsCall *call = calls->calls; call < calls->calls + calls->n_calls; call++) {
        guint32 arc = gms_profile_find_arc(profile, call->caller, call->callee);

        if (arc != GMS_NONE && (!busiest[arc] || call->calls > busiest[arc]->calls))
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

guint gms_table_fit_arc(const GmsRow *row, const GmsSelection *selection)
{
    gboolean same_line = row->place.file && row->place.file == selection->place.file &&
                         row->place.line == selection->place.line;

    if (selection->kind == GMS_SELECTED_ARC)
        return row->caller == selection->caller && row->function == selection->function
                   ? 1 + same_line
                   : 0;
    return selection->kind == GMS_SELECTED_LINE && same_line;
}

/* A function is found by its busiest way in. */
static guint fit(const GmsRow *row, const GmsSelection *selection)
{
    if (selection->kind == GMS_SELECTED_FUNCTION)
        return row->function == selection->function;
    return gms_table_fit_arc(row, selection);
}

void gms_table_select_arc(GmsSession *session, const GmsRows *rows, const GmsRow *row)
{
    gms_session_select_arc(session, row->caller, row->function,
                           row->place.file ? &row->place : NULL);
}

static const GmsColumn *const columns[] = {
    &gms_column_arc_share,
    &gms_column_arc_seconds,
    &gms_column_calls_before,
    &gms_column_arc_calls,
    &gms_column_calls_change,
    &(const GmsColumn){"caller", N_("Caller"), .type = GMS_COLUMN_NAME, .label = gms_row_caller,
                       .shown = GMS_SHOWN_ALWAYS},
    &(const GmsColumn){"callee", N_("Callee"), .type = GMS_COLUMN_NAME, .label = gms_row_function,
                       .shown = GMS_SHOWN_ALWAYS, .badged = TRUE},
    &(const GmsColumn){"call-site", N_("Call Site"), .type = GMS_COLUMN_PLACE,
                       .label = gms_row_place, .shown = GMS_SHOWN_ALWAYS, .spare = 1, .dim = TRUE},
    NULL,
};

static void gms_calls_table_class_init(GmsCallsTableClass *class)
{
    static const GmsTableKind kind = {
        .id = "calls",
        .title = N_("Calls"),
        .columns = columns,
        .list = list,
        .fit = fit,
        .select = gms_table_select_arc,
        .empty_title = N_("No Calls"),
        .empty_hint = N_("Calls are counted only in code that was compiled with -pg."),
    };

    GMS_TABLE_CLASS(class)->kind = &kind;
}

static void gms_calls_table_init(GmsCallsTable *self)
{
}
