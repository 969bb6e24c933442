#include "app/tables/tables.h"

#include <glib/gi18n.h>

#include "app/tables/common-columns.h"

/* The rows are the analysis's loops, in their order. */
static const GmsLoop *loop_of(const GmsRows *rows, const GmsRow *row)
{
    return &rows->analysis->loops->loops[row - gms_rows_at(rows, 0)];
}

static const char *keep_text(GmsRows *rows, char *text)
{
    g_ptr_array_add(rows->values, text);
    return text;
}

static void list(GmsRows *rows)
{
    const GmsLoops *loops = rows->analysis->loops;
    char *gaps = gms_loops_explain_gaps(loops);

    if (gaps)
        rows->empty_hint = keep_text(rows, gaps);
    for (const GmsLoop *loop = loops->loops; loop < loops->loops + loops->n_loops; loop++) {
        GmsRow *row = gms_rows_add(rows);

        row->function = loop->function;
        row->place = loop->place;
        row->self = loop->total_cost;
        row->self_range = loop->self_range;
        row->total_range = loop->total_range;
        row->name = keep_text(rows, gms_loop_to_text(loop));
        row->whole_name = keep_text(rows, gms_loop_describe_code(loop));
        rows->hottest = MAX(rows->hottest, loop->total_cost);
    }
}

static guint fit(const GmsRow *row, const GmsSelection *selection)
{
    return row->function == selection->function && gms_place_equal(row->place, selection->place);
}

static void select_row(GmsSession *session, const GmsRows *rows, const GmsRow *row)
{
    if (row->place.file)
        gms_session_select_line(session, row->place, row->function);
    else
        gms_session_select_function(session, row->function);
}

static double total(const GmsRows *rows, const GmsRow *row)
{
    return loop_of(rows, row)->total_cost;
}

static double self(const GmsRows *rows, const GmsRow *row)
{
    return loop_of(rows, row)->self_cost;
}

static double depth(const GmsRows *rows, const GmsRow *row)
{
    return loop_of(rows, row)->depth;
}

static GmsLabel lines(const GmsRows *rows, const GmsRow *row)
{
    return (GmsLabel){row->name, row->name, 0, GMS_NONE};
}

static GmsLabel instructions(const GmsRows *rows, const GmsRow *row)
{
    return (GmsLabel){row->whole_name, row->whole_name, 0, GMS_NONE};
}

static GmsLabel function(const GmsRows *rows, const GmsRow *row)
{
    return gms_row_function(rows, &(GmsRow){.function = row->function, .holder = GMS_NONE});
}

static const GmsColumn *const columns[] = {
    &(const GmsColumn){"percent", N_("Share"),
                       N_("A loop counts the loops inside it, but not the functions it calls."),
                       GMS_COLUMN_HEAT, total, .range = gms_row_total_range,
                       .shown = GMS_SHOWN_ALWAYS},
    &(const GmsColumn){"total-seconds", N_("Time"),
                       N_("A loop counts the loops inside it, but not the functions it calls."),
                       GMS_COLUMN_COST, total, .range = gms_row_total_range,
                       .shown = GMS_SHOWN_ALWAYS, .spare = 4},
    &(const GmsColumn){"self-seconds", N_("Self"), N_("The time without the loops inside it."),
                       GMS_COLUMN_COST, .number = self, .range = gms_row_self_range},
    &(const GmsColumn){"depth", N_("Depth"), N_("An outermost loop has the depth 1."),
                       GMS_COLUMN_COUNT, depth, .shown = GMS_SHOWN_ALWAYS, .spare = 5},
    &(const GmsColumn){"loop", N_("Loop"), .type = GMS_COLUMN_PLACE, .label = lines,
                       .shown = GMS_SHOWN_ALWAYS, .badged = TRUE},
    &(const GmsColumn){"instructions", N_("Instructions"),
                       N_("Whether it computes with scalar or vector instructions, and how much of "
                          "its time waits for divisions and square roots."),
                       GMS_COLUMN_NAME, .label = instructions, .shown = GMS_SHOWN_ALWAYS,
                       .spare = 2, .dim = TRUE},
    &(const GmsColumn){"function", N_("Function"), .type = GMS_COLUMN_NAME, .label = function,
                       .shown = GMS_SHOWN_ALWAYS, .spare = 3, .dim = TRUE},
    NULL,
};

const GmsTableKind gms_loops_table = {
    .id = "loops",
    .title = N_("Loops"),
    .columns = columns,
    .list = list,
    .fit = fit,
    .select = select_row,
    .empty_title = N_("No Loops"),
    .empty_hint = N_("No loop has samples."),
};
