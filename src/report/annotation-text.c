#include <glib/gi18n.h>
#include <math.h>

#include "base/text.h"
#include "model/job/executions.h"
#include "model/range.h"
#include "program/named.h"
#include "report/annotation.h"

#define GAP_MARK "⋮"

static void add_cost_if_any(GmsTextTable *table, const GmsTally *tally, double cost, GmsRange range)
{
    gms_text_table_add(table, GMS_STYLE_PLAIN,
                       cost > 0 ? gms_format_total(tally, cost, range).text : NULL);
}

/* Two cells: share and bar. */
static void add_heat(GmsTextTable *table, const GmsTally *tally, double cost, GmsRange range,
                     double hottest)
{
    gms_text_table_add(table, GMS_STYLE_PLAIN,
                       cost > 0 ? gms_format_total_share(tally, cost, range).text : NULL);
    gms_text_table_add_bar(table, cost, hottest);
}

/* Two cells: how often the line ran, and the time of each execution. */
static void add_executions(GmsTextTable *table, GmsExecutions executions)
{
    if (isnan(executions.count))
        gms_text_table_skip(table, 1);
    else if (executions.count == 0)
        /* Translators: in place of the number of times that a line ran. */
        gms_text_table_add(table, GMS_STYLE_WARNING, _("never"));
    else
        gms_text_table_add_count(table, executions.count);
    gms_text_table_add(
        table, GMS_STYLE_PLAIN,
        executions.seconds_each > 0 ? gms_format_duration(executions.seconds_each).text : NULL);
}

static void print_source(const GmsAnnotation *annotation, guint32 function, const GArray *chosen,
                         double hottest, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        /* Translators: a percentage of the sampled time. */
        {N_("Share"), GMS_TEXT_COLUMN_NUMBER, 0},
        {NULL, GMS_TEXT_COLUMN_WORD, 4},
        {N_("Self"), GMS_TEXT_COLUMN_NUMBER, 1},
        {N_("Inlined"), GMS_TEXT_COLUMN_NUMBER, 1},
        {N_("Executions"), GMS_TEXT_COLUMN_NUMBER, 2},
        /* Translators: the time of one execution of a line. */
        {N_("Each"), GMS_TEXT_COLUMN_NUMBER, 3},
        {N_("Line"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Source"), GMS_TEXT_COLUMN_CODE, 0},
    };
    const guint before_line = G_N_ELEMENTS(columns) - 2;
    const GmsAnnotatedLine *lines = (const GmsAnnotatedLine *)chosen->data;
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));

    for (guint i = 0; i < chosen->len; i++) {
        GmsPlace place = lines[i].place;
        double cost = lines[i].self_cost + lines[i].inlined_cost;
        GmsRange range = lines[i].self_range;
        g_autofree char *text = gms_source_cache_get(annotation->sources, place);
        gboolean new_file = i == 0 || place.file != lines[i - 1].place.file;

        if (place.file && new_file) {
            g_autofree char *name = gms_text_file_name(place.file);
            gms_text_table_skip(table, before_line + 1);
            gms_text_table_add_printf(table, GMS_STYLE_BOLD, "%s:", name);
        } else if (text && place.line != lines[i - 1].place.line + 1) {
            gms_text_table_skip(table, before_line);
            gms_text_table_add(table, GMS_STYLE_DIM, GAP_MARK);
            gms_text_table_skip(table, 1);
        }
        gms_range_add(&range, annotation->tally, lines[i].inlined_range);
        add_heat(table, annotation->tally, cost, range, hottest);
        add_cost_if_any(table, annotation->tally, lines[i].self_cost, lines[i].self_range);
        add_cost_if_any(table, annotation->tally, lines[i].inlined_cost, lines[i].inlined_range);
        add_executions(table, gms_annotation_count_executions(annotation, function, &lines[i]));
        gms_text_table_add(table, GMS_STYLE_DIM,
                           place.file ? gms_format_plain(place.line, 0).text : NULL);
        gms_text_table_add(table, cost > 0 && place.file ? GMS_STYLE_PLAIN : GMS_STYLE_DIM,
                           place.file ? text : _("no line"));
    }
    gms_text_table_print(table);
}

static void add_place_row(GmsTextTable *table, GmsSourceCache *sources, GmsPlace place)
{
    g_autofree char *where = gms_place_to_text(place);
    g_autofree char *text = gms_source_cache_get(sources, place);
    g_autofree char *both = g_strjoin("  ", where, text ? g_strchug(text) : NULL, NULL);

    gms_text_table_skip(table, 4);
    gms_text_table_add(table, GMS_STYLE_DIM, g_strchomp(both));
}

static void add_instruction_row(GmsTextTable *table, const GmsTally *tally,
                                const GmsListing *listing, const GmsListingRow *row,
                                const GmsDocument *document)
{
    g_autofree char *text = g_strdup_printf(
        "  %-8s %s%s%s", row->mnemonic, row->operands, row->callee == GMS_NONE ? "" : "  → ",
        row->callee == GMS_NONE ? "" : gms_document_name(document, tally->profile, row->callee));

    add_heat(table, tally, row->cost, row->range, listing->hottest_cost);
    gms_text_table_add(table, GMS_STYLE_PLAIN,
                       row->samples > 0 ? gms_format_count(row->samples).text : NULL);
    gms_text_table_add_printf(table, GMS_STYLE_DIM, "%" G_GINT64_MODIFIER "x", row->address);
    gms_text_table_add(table, GMS_STYLE_PLAIN, g_strchomp(text));
}

static void print_assembly(const GmsAnnotation *annotation, guint32 function,
                           const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Share"), GMS_TEXT_COLUMN_NUMBER, 0},     {NULL, GMS_TEXT_COLUMN_WORD, 2},
        {N_("Samples"), GMS_TEXT_COLUMN_NUMBER, 1},   {N_("Address"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Instruction"), GMS_TEXT_COLUMN_CODE, 0},
    };
    const GmsTally *tally = annotation->tally;
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    g_autoptr(GmsListing) listing = gms_listing_new(tally, function);
    g_autofree gboolean *shown = gms_annotation_choose_instructions(annotation, listing);
    const GmsListingRow *last = NULL;

    for (guint32 i = 0; i < listing->n_rows; i++) {
        const GmsListingRow *row = &listing->rows[i];

        if (!shown[i])
            continue;
        if (last && last + 1 != row) {
            gms_text_table_skip(table, 3);
            gms_text_table_add(table, GMS_STYLE_DIM, GAP_MARK);
            gms_text_table_skip(table, 1);
        }
        if (row->place.file && (!last || !gms_place_equal(last->place, row->place)))
            add_place_row(table, annotation->sources, row->place);
        add_instruction_row(table, tally, listing, row, document);
        last = row;
    }
    gms_terminal_end_line(&document->terminal);
    if (gms_program_is_named(gms_profile_module_of(tally->profile, function, NULL)->program)) {
        gms_terminal_paragraph(&document->terminal, 2, GMS_STYLE_DIM, "%s",
                               _("The profile has only the name of this code."));
        return;
    }
    gms_text_table_print(table);
    if (!listing->disassembled)
        gms_terminal_paragraph(&document->terminal, 2, GMS_STYLE_DIM, "%s",
                               _("This code cannot be disassembled here, so only the sampled "
                                 "addresses are listed."));
}

static double find_hottest(const GPtrArray *of_functions)
{
    double hottest = 0;

    for (guint f = 0; f < of_functions->len; f++) {
        const GArray *lines = of_functions->pdata[f];
        for (guint i = 0; i < lines->len; i++) {
            const GmsAnnotatedLine *line = &g_array_index(lines, GmsAnnotatedLine, i);
            hottest = MAX(hottest, line->self_cost + line->inlined_cost);
        }
    }
    return hottest;
}

void gms_annotation_print(const GmsAnnotation *annotation, GPtrArray *notices,
                          const GmsDocument *document)
{
    const GmsTally *tally = annotation->tally;
    g_autoptr(GPtrArray) lines = gms_annotation_choose_lines(annotation);
    double hottest = find_hottest(lines);

    gms_document_print_title(document, tally);
    for (guint i = 0; i < lines->len; i++) {
        guint32 function = g_array_index(annotation->functions, guint32, i);
        double cost = tally->functions[function].self_cost;
        GmsRange range = gms_tally_self_range(tally, function);
        g_autofree char *remark =
            /* Translators: a function's time and its share, as in "0.84 s" and "80.8%". */
            g_strdup_printf(_("%s self time, %s of all"), gms_format_total(tally, cost, range).text,
                            gms_format_total_share(tally, cost, range).text);

        gms_terminal_heading(&document->terminal,
                             gms_document_name(document, tally->profile, function), remark);
        print_source(annotation, function, lines->pdata[i], hottest, document);
        if (annotation->assembly)
            print_assembly(annotation, function, document);
    }
    gms_document_explain_no_lines(document, tally->profile);
    gms_source_cache_add_notices(annotation->sources, notices);
}
