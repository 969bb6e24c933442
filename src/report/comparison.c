#include "report/comparison.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/sort.h"
#include "graph/caption.h"
#include "model/diff/line-diff.h"
#include "model/diff/scaling.h"
#include "model/diff/side.h"
#include "model/range.h"

#define USUAL_ROWS 20
#define USUAL_FURTHER_ROWS 10
/* Paler colours of the scale would not read as text. */
#define LEAST_COLOR 0.85

#define CHANGE_COLUMNS                                                                             \
    {N_("Before"), GMS_TEXT_COLUMN_NUMBER, 0}, {N_("After"), GMS_TEXT_COLUMN_NUMBER, 0},           \
        {N_("Change"), GMS_TEXT_COLUMN_NUMBER, 0}, {NULL, GMS_TEXT_COLUMN_NUMBER, 1},              \
    {                                                                                              \
        NULL, GMS_TEXT_COLUMN_NUMBER, 0                                                            \
    }

static gboolean take_row(GmsCutter *cutter, const GmsDiffRow *row)
{
    return gms_cutter_take_total(cutter, MAX(row->self.before_share, row->self.after_share),
                                 (row->self.before_share + row->self.after_share) / 2);
}

static gboolean says_something(const GmsDiffRow *row)
{
    return row->self.before_cost > 0 || row->self.after_cost > 0 || row->calls_changed ||
           row->state != GMS_DIFF_KEPT;
}

static void add_side(GmsTextTable *table, const GmsChange *change, double cost)
{
    gms_text_table_add(table, cost > 0 ? GMS_STYLE_PLAIN : GMS_STYLE_DIM,
                       gms_mark_guess(gms_format_cost(change->unit, cost), change->is_guess).text);
}

/* Five cells, for CHANGE_COLUMNS. */
static void add_change(GmsTextTable *table, const GmsChange *change)
{
    GmsShortText cost = gms_change_format(change);
    GmsShortText percent =
        gms_mark_guess(gms_format_percent_change(change->fraction), change->is_guess);
    g_autofree char *margin =
        change->margin > 0 && change->before_cost + change->after_cost > 0
            ? g_strconcat("± ", gms_format_cost(change->unit, change->margin).text, NULL)
            : NULL;

    add_side(table, change, change->before_cost);
    add_side(table, change, change->after_cost);
    if (change->significant) {
        GmsColor color = gms_change_color(copysign(LEAST_COLOR, change->cost), FALSE);
        gms_text_table_add_in(table, color, cost.text);
        gms_text_table_add(table, GMS_STYLE_DIM, margin);
        gms_text_table_add_in(table, color, change->before_cost > 0 ? percent.text : NULL);
    } else {
        gms_text_table_add(table, GMS_STYLE_DIM, cost.text);
        gms_text_table_add(table, GMS_STYLE_DIM, margin);
        /* Translators: in place of a difference that chance can explain. */
        gms_text_table_add(table, GMS_STYLE_DIM, change->cost != 0 ? _("noise") : NULL);
    }
}

static GmsShortText format_calls(double calls)
{
    return calls > 0 ? gms_format_brief_count(calls) : (GmsShortText){"–"};
}

static void add_name(GmsTextTable *table, const GmsDiffRow *row, const char *name)
{
    GmsStyle style = row->self.significant ? GMS_STYLE_BOLD : GMS_STYLE_PLAIN;

    if (row->state == GMS_DIFF_NEW)
        /* Translators: %s is a function that only the later run has. */
        gms_text_table_add_printf(table, style, _("%s (new)"), name);
    else if (row->state == GMS_DIFF_VANISHED)
        /* Translators: %s is a function that only the earlier run has. */
        gms_text_table_add_printf(table, style, _("%s (vanished)"), name);
    else
        gms_text_table_add(table, style, name);
}

static const char *name_of(const GmsDiff *diff, const GmsDiffRow *row, const GmsDocument *document)
{
    guint32 function = GMS_NONE;
    const GmsProfile *profile = gms_diff_row_function(diff, row, &function);

    return gms_document_name(document, profile, function);
}

static void add_row(GmsTextTable *table, const GmsDiff *diff, const GmsDiffRow *row,
                    const GmsDocument *document)
{
    add_change(table, &row->self);
    gms_text_table_add_printf(table, GMS_STYLE_PLAIN, "%s → %s",
                              gms_format_percent(row->self.before_share).text,
                              gms_format_percent(row->self.after_share).text);
    if (row->calls_changed)
        gms_text_table_add_printf(table, GMS_STYLE_PLAIN, "%s → %s",
                                  format_calls(row->before_calls).text,
                                  format_calls(row->after_calls).text);
    else
        gms_text_table_skip(table, 1);
    add_name(table, row, name_of(diff, row, document));
}

static void print_side(const GmsDocument *document, const char *label, const GmsTally *tally,
                       const GmsTally *other)
{
    g_autofree char *text = gms_caption_of_side(tally, other);

    gms_terminal_message(&document->terminal, GMS_STYLE_BOLD, label, text);
}

static int compare_changes(const GmsChange *a, const GmsChange *b)
{
    if (a->significant != b->significant)
        return a->significant ? -1 : 1;
    return a->significant ? GMS_COMPARE(fabs(b->cost), fabs(a->cost))
                          : GMS_COMPARE(MAX(b->before_cost, b->after_cost),
                                        MAX(a->before_cost, a->after_cost));
}

static int compare_totals(gconstpointer a, gconstpointer b)
{
    return compare_changes(&(*(GmsDiffRow *const *)a)->total, &(*(GmsDiffRow *const *)b)->total);
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return compare_changes(&((const GmsLineChange *)a)->self, &((const GmsLineChange *)b)->self);
}

/* Lists the functions whose callees tell more than their self time did. */
static void print_totals(const GmsDiff *diff, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {CHANGE_COLUMNS,
                                            {N_("Function"), GMS_TEXT_COLUMN_NAME, 0}};
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    g_autoptr(GPtrArray) rows = g_ptr_array_new();

    for (GmsDiffRow *row = diff->rows; row < diff->rows + diff->n_rows; row++)
        if (row->total.significant &&
            fabs(row->total.cost - row->self.cost) > 0.01 * fabs(row->total.cost))
            g_ptr_array_add(rows, row);
    if (rows->len == 0)
        return;
    g_ptr_array_sort(rows, compare_totals);

    guint count = gms_document_count_rows(document, USUAL_FURTHER_ROWS, rows->len);
    for (guint i = 0; i < count; i++) {
        const GmsDiffRow *row = rows->pdata[i];
        add_change(table, &row->total);
        add_name(table, row, name_of(diff, row, document));
    }
    gms_terminal_heading(&document->terminal, _("Total time"), NULL);
    gms_text_table_print(table);
    gms_document_print_rest(document, count, rows->len);
}

static void print_scaling(const GmsDiff *diff, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Before"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("After"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Efficiency"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Function"), GMS_TEXT_COLUMN_NAME, 0},
    };
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));

    if (!diff->scaling || diff->scaling->laggards->len == 0)
        return;

    const GArray *laggards = diff->scaling->laggards;
    guint count = gms_document_count_rows(document, USUAL_FURTHER_ROWS, laggards->len);
    for (guint i = 0; i < count; i++) {
        const GmsLaggard *laggard = &g_array_index(laggards, GmsLaggard, i);

        gms_text_table_add_cost(table, diff->after->unit, laggard->before_cost);
        gms_text_table_add_cost(table, diff->after->unit, laggard->after_cost);
        gms_text_table_add_percent(table, laggard->efficiency);
        gms_text_table_add(table, GMS_STYLE_PLAIN,
                           name_of(diff, &diff->rows[laggard->row], document));
    }
    gms_terminal_heading(&document->terminal, _("Functions that do not scale"),
                         _("Self time on the rank or thread that has most of it."));
    gms_text_table_print(table);
    gms_document_print_rest(document, count, laggards->len);
}

/* The GmsLineChanges with self time: significant ones first, then the hottest. */
static GArray *list_lines(const GmsDiff *diff, const GmsDocument *document)
{
    g_autoptr(GmsLines) before = gms_lines_new(diff->before, document->progress);
    g_autoptr(GmsLines) after = gms_lines_new(diff->after, document->progress);
    g_autoptr(GmsLineDiff) all = gms_line_diff_new(diff, before, after, NULL);
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(GmsLineChange));

    for (guint i = 0; i < all->lines->len; i++) {
        const GmsLineChange *line = gms_line_diff_at(all, i);
        if (line->self.before_cost + line->self.after_cost > 0)
            g_array_append_vals(lines, line, 1);
    }
    g_array_sort(lines, compare_lines);
    return lines;
}

static void print_lines(const GmsDiff *diff, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {CHANGE_COLUMNS, {N_("Line"), GMS_TEXT_COLUMN_NAME, 0}};
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) lines = list_lines(diff, document);
    guint n_significant = 0;

    while (n_significant < lines->len &&
           g_array_index(lines, GmsLineChange, n_significant).self.significant)
        n_significant++;
    if (n_significant == 0)
        return;

    guint count = gms_document_count_rows(document, USUAL_FURTHER_ROWS, n_significant);
    for (guint i = 0; i < count; i++) {
        const GmsLineChange *line = &g_array_index(lines, GmsLineChange, i);
        g_autofree char *place = gms_place_to_text(line->after.file ? line->after : line->before);

        add_change(table, &line->self);
        if (!line->after.file)
            /* Translators: %s is a line, such as react.c:10, as the earlier build numbered it. */
            gms_text_table_add_printf(table, GMS_STYLE_PLAIN, _("%s (before)"), place);
        else if (line->before.file && line->before.line != line->after.line)
            /* Translators: a line, such as react.c:10, and its number in the earlier build. */
            gms_text_table_add_printf(table, GMS_STYLE_PLAIN, _("%s (was %u)"), place,
                                      line->before.line);
        else
            gms_text_table_add(table, GMS_STYLE_PLAIN, place);
    }
    gms_terminal_heading(&document->terminal, _("Lines that changed"), NULL);
    gms_text_table_print(table);
    gms_document_print_rest(document, count, n_significant);
}

void gms_comparison_print(const GmsDiff *diff, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        CHANGE_COLUMNS,
        {N_("Share"), GMS_TEXT_COLUMN_NUMBER, 3},
        {N_("Calls"), GMS_TEXT_COLUMN_NUMBER, 2},
        {N_("Function"), GMS_TEXT_COLUMN_NAME, 0},
    };
    const GmsTerminal *terminal = &document->terminal;
    g_autoptr(GmsTextTable) table = gms_text_table_new(terminal, columns, G_N_ELEMENTS(columns));
    GmsCutter cutter = gms_document_cutter(document, USUAL_ROWS);

    print_side(document, _("Before:"), diff->before, diff->after);
    print_side(document, _("After:"), diff->after, diff->before);
    gms_terminal_end_line(terminal);
    gms_terminal_paragraph(terminal, 0, GMS_STYLE_BOLD, "%s", diff->headline);

    for (guint32 i = 0; i < diff->n_rows; i++)
        if ((document->has_cutoff || says_something(&diff->rows[i])) &&
            take_row(&cutter, &diff->rows[i]))
            add_row(table, diff, &diff->rows[i], document);
    gms_terminal_heading(terminal, _("Self time"), NULL);
    gms_text_table_print(table);
    gms_document_print_rest(document, cutter.taken, diff->n_rows);
    print_totals(diff, document);
    print_scaling(diff, document);
    print_lines(diff, document);
    gms_terminal_end_line(terminal);
    gms_terminal_paragraph(terminal, 0, GMS_STYLE_DIM, "%s", diff->method);
}

static double total_of(const GmsDiffSide *side, guint32 function)
{
    double sum = 0;

    for (guint32 run = 0; function != GMS_NONE && run < side->n_runs; run++) {
        guint32 own = side->functions[run] ? side->functions[run][function] : function;
        sum += own != GMS_NONE ? gms_tally_gprof_total(side->tallies[run], own) : 0;
    }
    return sum / side->n_runs;
}

static double percent_of(const GmsChange *change)
{
    return change->before_cost > 0 ? 100 * change->fraction : NAN;
}

static double margin_of(const GmsChange *change)
{
    return change->margin > 0 ? change->margin : NAN;
}

static void write_side(GmsJson *json, const char *key, const GmsDiffSide *side)
{
    gms_json_begin_object(json, key);
    gms_document_write_title(json, side->tallies[0]);
    gms_json_number(json, "run_count", side->n_runs);
    gms_json_end_object(json);
}

static void write_change(GmsJson *json, const GmsChange *change)
{
    gms_json_number(json, "before_seconds", change->before_cost);
    gms_json_number(json, "after_seconds", change->after_cost);
    gms_json_number(json, "change_percent", percent_of(change));
    gms_json_number(json, "margin_seconds", margin_of(change));
}

static void write_other_time(GmsJson *json, const char *key, const GmsChange *change)
{
    if (!change)
        return;
    gms_json_begin_object(json, key);
    write_change(json, change);
    gms_json_end_object(json);
}

static void write_scaling(GmsJson *json, const GmsDiff *diff)
{
    const GmsScaling *scaling = diff->scaling;

    gms_json_begin_object(json, "scaling");
    gms_json_number(json, "before_workers", scaling->before_workers);
    gms_json_number(json, "after_workers", scaling->after_workers);
    gms_json_number(json, "speedup", scaling->speedup);
    gms_json_number(json, "efficiency_percent", 100 * scaling->efficiency);
    gms_json_begin_array(json, "functions");
    for (guint i = 0; i < scaling->laggards->len; i++) {
        const GmsLaggard *laggard = &g_array_index(scaling->laggards, GmsLaggard, i);
        guint32 function = GMS_NONE;
        const GmsProfile *profile =
            gms_diff_row_function(diff, &diff->rows[laggard->row], &function);

        gms_json_begin_object(json, NULL);
        gms_json_text(json, "name", gms_profile_function_name(profile, function));
        gms_json_number(json, "before_seconds", laggard->before_cost);
        gms_json_number(json, "after_seconds", laggard->after_cost);
        gms_json_number(json, "efficiency_percent", 100 * laggard->efficiency);
        gms_json_end_object(json);
    }
    gms_json_end_array(json);
    gms_json_end_object(json);
}

static void write_lines(GmsRecords *records, const GmsDiff *diff, const GmsDocument *document)
{
    g_autoptr(GArray) lines = list_lines(diff, document);
    guint count = gms_document_count_rows(document, 0, lines->len);

    gms_records_begin_list(
        records, "lines",
        "file before_line after_line before_seconds after_seconds margin_seconds significant");
    for (guint i = 0; i < count; i++) {
        const GmsLineChange *line = &g_array_index(lines, GmsLineChange, i);

        gms_records_text(records, line->after.file ? line->after.file : line->before.file);
        gms_records_number(records, line->before.file ? (double)line->before.line : NAN);
        gms_records_number(records, line->after.file ? (double)line->after.line : NAN);
        gms_records_number(records,
                           line->compared || line->before.file ? line->self.before_cost : NAN);
        gms_records_number(records,
                           line->compared || line->after.file ? line->self.after_cost : NAN);
        gms_records_number(records, margin_of(&line->self));
        gms_records_boolean(records, line->self.significant);
    }
    gms_records_end_list(records);
}

static void write_whole(GmsJson *json, const GmsDiff *diff)
{
    gms_document_write_method(json, diff->after);
    write_side(json, "before", diff->before_side);
    write_side(json, "after", diff->after_side);
    write_change(json, &diff->whole);
    gms_json_boolean(json, "significant", diff->whole.significant);
    write_other_time(json, "elapsed", diff->elapsed);
    write_other_time(json, "mpi", diff->mpi);
    if (diff->scaling)
        write_scaling(json, diff);
    gms_json_text(json, "headline", diff->headline);
    gms_json_text(json, "method", diff->method);
}

static void prepare_places(const GmsDiff *diff, const GPtrArray *rows, const GmsProfile *profile)
{
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(guint32));

    for (guint i = 0; i < rows->len; i++) {
        guint32 function = GMS_NONE;
        if (gms_diff_row_function(diff, rows->pdata[i], &function) == profile)
            g_array_append_val(functions, function);
    }
    gms_profile_prepare_places(profile, (guint32 *)functions->data, functions->len, NULL);
}

static void write_row(GmsRecords *records, const GmsDiff *diff, const GmsDiffRow *row)
{
    static const char *const states[] = {
        [GMS_DIFF_KEPT] = "kept",
        [GMS_DIFF_NEW] = "new",
        [GMS_DIFF_VANISHED] = "vanished",
    };
    guint32 function = GMS_NONE;
    const GmsProfile *profile = gms_diff_row_function(diff, row, &function);

    gms_records_function(records, profile, function);
    gms_records_number(records, row->self.before_cost);
    gms_records_number(records, row->self.after_cost);
    gms_records_boolean(records, row->self.significant);
    gms_records_number(records, row->self.cost);
    gms_records_number(records, percent_of(&row->self));
    gms_records_number(records, 100 * row->self.before_share);
    gms_records_number(records, 100 * row->self.after_share);
    gms_records_number(records, total_of(diff->before_side, row->before));
    gms_records_number(records, total_of(diff->after_side, row->after));
    gms_records_calls(records, row->before_calls);
    gms_records_calls(records, row->after_calls);
    gms_records_text(records, states[row->state]);
    gms_records_place(records, gms_profile_function_place(profile, function));
    gms_records_number(records, margin_of(&row->self));
    gms_records_boolean(records, row->total.significant);
    gms_records_boolean(records, row->self.is_guess);
}

void gms_comparison_write(const GmsDiff *diff, const GPtrArray *notices,
                          const GmsDocument *document)
{
    GmsRecords records = gms_records_begin(document->terminal.stream, document->format);
    GmsCutter cutter = gms_document_cutter(document, 0);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();

    for (guint32 i = 0; i < diff->n_rows; i++)
        if (take_row(&cutter, &diff->rows[i]))
            g_ptr_array_add(rows, &diff->rows[i]);
    prepare_places(diff, rows, diff->before->profile);
    prepare_places(diff, rows, diff->after->profile);

    if (records.is_json)
        write_whole(&records.json, diff);
    gms_records_begin_list(&records, "functions",
                           "name before_seconds after_seconds significant change_seconds "
                           "change_percent before_percent after_percent before_total_seconds "
                           "after_total_seconds before_calls after_calls state file line "
                           "margin_seconds total_significant guessed");
    for (guint i = 0; i < rows->len; i++)
        write_row(&records, diff, rows->pdata[i]);
    gms_records_end_list(&records);
    if (records.is_json)
        write_lines(&records, diff, document);
    gms_records_end(&records, notices);
}
