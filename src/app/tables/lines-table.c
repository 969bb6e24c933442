#include "app/tables/tables.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/tables/common-columns.h"
#include "model/diff/diff.h"
#include "model/job/executions.h"

static GmsRow *add_line(GmsRows *rows, const GmsLine *line)
{
    GmsRow *row = gms_rows_add(rows);

    row->function = line->place.file ? line->function : GMS_NONE;
    row->place = line->place;
    row->self = line->self_cost;
    row->total = line->self_cost + line->inlined_cost;
    return row;
}

/* Adds the changes, and the lines that have lost all their time. */
static void compare(GmsRows *rows)
{
    const GmsAnalysis *analysis = rows->analysis;
    g_autoptr(GHashTable) edited = gms_diff_list_edited_files(analysis->diff);

    rows->line_diff = gms_line_diff_new(analysis->diff, analysis->baseline_lines, analysis->lines);
    for (guint i = 0; i < rows->rows->len; i++) {
        GmsRow *row = &g_array_index(rows->rows, GmsRow, i);

        if (row->place.file && !g_hash_table_contains(edited, row->place.file)) {
            const GmsLineChange *change = gms_line_diff_find_after(rows->line_diff, row->place);
            row->change = change ? &change->self : NULL;
        }
    }

    for (guint32 i = 0; i < rows->line_diff->n_lines; i++) {
        const GmsLineChange *change = &rows->line_diff->lines[i];
        GmsPlace place = change->after.file ? change->after : change->before;
        const GmsLine *before = gms_lines_find(analysis->baseline_lines, change->before);

        if (change->self.after_cost > 0 || change->self.before_cost == 0 || !place.file ||
            !before || g_hash_table_contains(edited, place.file))
            continue;

        const GmsDiffRow *function = gms_diff_find_before(analysis->diff, before->function);
        GmsLine line = {.place = place, .function = function ? function->after : GMS_NONE};
        add_line(rows, &line)->change = &change->self;
    }
}

static void list(GmsRows *rows)
{
    const GmsLines *lines = rows->analysis->lines;

    /* Without debug information, the row for samples that have no line would be all there is. */
    if (lines->n_hot == 1 && !lines->lines[lines->hot[0]].place.file)
        return;
    rows->hottest = lines->hottest_cost;
    for (guint32 i = 0; i < lines->n_hot; i++)
        add_line(rows, &lines->lines[lines->hot[i]]);
    if (rows->analysis->diff)
        compare(rows);
}

static guint fit(const GmsRow *row, const GmsSelection *selection)
{
    return row->place.file && gms_place_equal(row->place, selection->place);
}

static void select_row(GmsSession *session, const GmsRows *rows, const GmsRow *row)
{
    if (row->place.file)
        gms_session_select_line(session, row->place, row->function);
}

static double executions(const GmsRows *rows, const GmsRow *row)
{
    return gms_executions_of_line(rows->analysis->tally, rows->analysis->calls, row->place,
                                  row->self)
        .count;
}

static double second_self(const GmsRows *rows, const GmsRow *row)
{
    const GmsLines *lines = rows->analysis->second_lines;
    const GmsLine *line = lines ? gms_lines_find(lines, row->place) : NULL;

    return line ? line->self_cost : lines ? 0 : NAN;
}

static const GmsColumn *const columns[] = {
    GMS_SELF_COLUMNS,
    &(const GmsColumn){"second-self", N_("Self"), .type = GMS_COLUMN_SECOND_COST,
                       .number = second_self, .needs = GMS_NEEDS_SECOND_METRIC,
                       .shown = GMS_SHOWN_ALWAYS},
    &(const GmsColumn){"with-inlined-seconds", N_("With Inlined"),
                       N_("Self time plus that of the code inlined at this line."), GMS_COLUMN_COST,
                       .number = gms_row_total},
    &(const GmsColumn){"executions", N_("Executions"),
                       N_("How often the line ran, where that was counted."), GMS_COLUMN_COUNT,
                       executions, .needs = GMS_NEEDS_EXECUTIONS, .shown = GMS_SHOWN_ALONE,
                       .spare = 3},
    &(const GmsColumn){"line", N_("Line"), .type = GMS_COLUMN_PLACE, .label = gms_row_place,
                       .shown = GMS_SHOWN_ALWAYS, .badged = TRUE},
    &(const GmsColumn){"function", N_("Function"), .type = GMS_COLUMN_NAME,
                       .label = gms_row_function, .shown = GMS_SHOWN_ALWAYS, .spare = 2,
                       .dim = TRUE},
    NULL,
};

const GmsTableKind gms_lines_table = {
    .id = "lines",
    .title = N_("Lines"),
    .columns = columns,
    .list = list,
    .fit = fit,
    .select = select_row,
    .empty_title = N_("No Lines"),
    .empty_hint = N_("Time by line needs samples, and a program that was compiled with -g."),
};
