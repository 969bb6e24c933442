#include "report/comparison.h"

#include <glib/gi18n.h>
#include <math.h>

#include "graph/caption.h"

#define USUAL_ROWS 20
/* Paler colours of the scale would not read as text. */
#define LEAST_COLOR 0.85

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

/* Two cells. */
static void add_change(GmsTextTable *table, const GmsChange *change)
{
    GmsShortText cost = gms_format_cost_change(change->unit, change->cost);
    GmsShortText percent = gms_format_percent_change(change->fraction);

    if (change->significant) {
        GmsColor color = gms_change_color(copysign(LEAST_COLOR, change->cost), FALSE);
        gms_text_table_add_in(table, color, cost.text);
        gms_text_table_add_in(table, color, change->before_cost > 0 ? percent.text : NULL);
    } else {
        gms_text_table_add(table, GMS_STYLE_DIM, cost.text);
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

static void add_row(GmsTextTable *table, const GmsDiff *diff, const GmsDiffRow *row,
                    const GmsDocument *document)
{
    guint32 function = GMS_NONE;
    const GmsProfile *profile = gms_diff_row_function(diff, row, &function);

    gms_text_table_add_cost(table, row->self.unit, row->self.before_cost);
    gms_text_table_add_cost(table, row->self.unit, row->self.after_cost);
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
    add_name(table, row, gms_document_name(document, profile, function));
}

static void print_side(const GmsDocument *document, const char *label, const GmsTally *tally,
                       const GmsTally *other)
{
    g_autofree char *text = gms_caption_of_side(tally, other);

    gms_terminal_message(&document->terminal, GMS_STYLE_BOLD, label, text);
}

void gms_comparison_print(const GmsDiff *diff, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Before"), GMS_TEXT_COLUMN_NUMBER, 0}, {N_("After"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Change"), GMS_TEXT_COLUMN_NUMBER, 0}, {NULL, GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Share"), GMS_TEXT_COLUMN_NUMBER, 2},  {N_("Calls"), GMS_TEXT_COLUMN_NUMBER, 1},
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
    gms_terminal_end_line(terminal);
    gms_terminal_paragraph(terminal, 0, GMS_STYLE_DIM, "%s", diff->method);
}

static double total_of(const GmsTally *tally, guint32 function)
{
    return function == GMS_NONE ? 0 : gms_tally_gprof_total(tally, function);
}

static double percent_of(const GmsChange *change)
{
    return change->before_cost > 0 ? 100 * change->fraction : NAN;
}

static void write_side(GmsJson *json, const char *key, const GmsTally *tally)
{
    gms_json_begin_object(json, key);
    gms_document_write_title(json, tally);
    gms_json_end_object(json);
}

static void write_whole(GmsJson *json, const GmsDiff *diff)
{
    gms_document_write_method(json, diff->after);
    write_side(json, "before", diff->before);
    write_side(json, "after", diff->after);
    gms_json_number(json, "before_seconds", diff->whole.before_cost);
    gms_json_number(json, "after_seconds", diff->whole.after_cost);
    gms_json_number(json, "change_percent", percent_of(&diff->whole));
    gms_json_boolean(json, "significant", diff->whole.significant);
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
    gms_records_number(records, total_of(diff->before, row->before));
    gms_records_number(records, total_of(diff->after, row->after));
    gms_records_calls(records, row->before_calls);
    gms_records_calls(records, row->after_calls);
    gms_records_text(records, states[row->state]);
    gms_records_place(records, gms_profile_function_place(profile, function));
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
                           "after_total_seconds before_calls after_calls state file line");
    for (guint i = 0; i < rows->len; i++)
        write_row(&records, diff, rows->pdata[i]);
    gms_records_end_list(&records);
    gms_records_end(&records, notices);
}
