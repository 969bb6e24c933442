#include "app/tables/tables.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/tables/common-columns.h"
#include "model/job/executions.h"
#include "model/range.h"

static GmsRow *add_line(GmsRows *rows, const GmsLine *line)
{
    GmsRow *row = gms_rows_add(rows);

    row->function = line->place.file ? line->function : GMS_NONE;
    row->place = line->place;
    row->self = line->self_cost;
    row->total = line->self_cost + line->inlined_cost;
    row->self_range = row->total_range = line->self_range;
    gms_range_add(&row->total_range, rows->analysis->tally, line->inlined_range);
    return row;
}

/* Adds the changes, and the lines that have lost all their time. */
static void compare(GmsRows *rows)
{
    const GmsAnalysis *analysis = rows->analysis;

    rows->line_diff =
        gms_line_diff_new(analysis->diff, analysis->baseline_lines, analysis->lines, NULL);
    for (guint i = 0; i < rows->rows->len; i++) {
        GmsRow *row = &g_array_index(rows->rows, GmsRow, i);
        const GmsLineChange *change = gms_line_diff_find(rows->line_diff, GMS_AFTER, row->place);

        row->change = change && change->compared ? &change->self : NULL;
    }

    for (guint i = 0; i < rows->line_diff->lines->len; i++) {
        const GmsLineChange *change = gms_line_diff_at(rows->line_diff, i);
        const GmsLine *before = gms_lines_find(analysis->baseline_lines, change->before);
        const GmsLine *after =
            change->after.file ? gms_lines_find(analysis->lines, change->after) : NULL;

        if (!change->compared || !change->before.file || !before || before->self_cost == 0 ||
            (after && after->self_cost > 0))
            continue;

        const GmsDiffRow *function = gms_diff_find_before(analysis->diff, before->function);
        const GmsLineMap *map =
            gms_line_diff_find_map(rows->line_diff, GMS_BEFORE, change->before.file);
        GmsLine line = {.place = change->after.file ? change->after : change->before,
                        .function = function ? function->after : GMS_NONE};
        GmsRow *row = add_line(rows, &line);
        row->change = &change->self;
        row->is_deleted = !change->after.file && map->files[GMS_AFTER];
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
    return row->place.file && !row->is_deleted && gms_place_equal(row->place, selection->place);
}

static void select_row(GmsSession *session, const GmsRows *rows, const GmsRow *row)
{
    if (row->is_deleted && row->function != GMS_NONE)
        gms_session_select_function(session, row->function);
    else if (row->place.file && !row->is_deleted)
        gms_session_select_line(session, row->place, row->function);
}

static double executions(const GmsRows *rows, const GmsRow *row)
{
    return gms_executions_of_hottest(rows->analysis->tally, rows->analysis->calls,
                                     rows->analysis->lines, row->place)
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
                       .number = gms_row_total, .range = gms_row_total_range},
    &(const GmsColumn){"executions", N_("Executions"),
                       N_("How often the line ran, where that was counted. In a template, it is "
                          "the count of the instance that is named."),
                       GMS_COLUMN_COUNT, executions, .needs = GMS_NEEDS_EXECUTIONS,
                       .shown = GMS_SHOWN_ALONE, .spare = 3},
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
