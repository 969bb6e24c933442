#include "app/tables/tables.h"

#include <glib/gi18n.h>

#include "app/tables/arc-rows.h"
#include "app/tables/common-columns.h"

/* arcs, if given, holds the ids that first indexes. */
static void list_arcs(GmsRows *rows, const guint32 *first, const guint32 *arcs)
{
    /* The subject may be of the last profile until the view has seen this one. */
    if (rows->subject >= gms_rows_profile(rows)->n_functions)
        return;
    for (guint32 i = first[rows->subject]; i < first[rows->subject + 1]; i++)
        gms_rows_add_arc(rows, arcs ? arcs[i] : i);
    gms_rows_sort_arcs(rows);
    rows->hottest = rows->analysis->tally->cost;
}

static void list_callers(GmsRows *rows)
{
    list_arcs(rows, gms_rows_profile(rows)->first_arc_to, gms_rows_profile(rows)->arcs_to);
}

static void list_callees(GmsRows *rows)
{
    list_arcs(rows, gms_rows_profile(rows)->first_arc_from, NULL);
}

static void go_to_relative(GmsSession *session, const GmsRows *rows, const GmsRow *row)
{
    gms_session_select_function(session,
                                row->function == rows->subject ? row->caller : row->function);
}

#define COLUMNS(id, title, label_)                                                                 \
    {                                                                                              \
        &gms_column_arc_share, &gms_column_arc_cost, &gms_column_calls_before,                     \
            &gms_column_arc_calls, &gms_column_calls_change,                                       \
            &(const GmsColumn){id,                                                                 \
                               title,                                                              \
                               .type = GMS_COLUMN_NAME,                                            \
                               .label = (label_),                                                  \
                               .shown = GMS_SHOWN_ALWAYS,                                          \
                               .badged = TRUE},                                                    \
            NULL                                                                                   \
    }

static const GmsColumn *const caller_columns[] = COLUMNS("caller", N_("Called By"), gms_row_caller);
static const GmsColumn *const callee_columns[] =
    COLUMNS("callee", N_("Calls To"), gms_row_function);

const GmsTableKind gms_callers_table = {
    .id = "callers",
    .title = N_("Callers"),
    .columns = caller_columns,
    .list = list_callers,
    .fit = gms_arc_row_fit,
    .select = gms_arc_row_select,
    .activate = go_to_relative,
    .empty_title = N_("No recorded callers"),
};

const GmsTableKind gms_callees_table = {
    .id = "callees",
    .title = N_("Callees"),
    .columns = callee_columns,
    .list = list_callees,
    .fit = gms_arc_row_fit,
    .select = gms_arc_row_select,
    .activate = go_to_relative,
    .empty_title = N_("No recorded callees"),
};
