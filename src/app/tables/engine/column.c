#include "app/tables/engine/column.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/tables/engine/table-kind.h"
#include "model/job/job.h"
#include "model/range.h"
#include "model/ranks/spread.h"
#include "model/wording.h"

#define UNKNOWN "—"
/* In characters: a tooltip has the start and the end of a longer name. */
#define NAME_START 280
#define NAME_END 40
#define MOST_PIECES_IN_TOOLTIP 4

const char *gms_column_title(const GmsColumn *column, const GmsAnalysis *analysis)
{
    gboolean between_ranks = analysis->scope->baseline == analysis->scope->profile;

    if (column->type == GMS_COLUMN_SECOND_COST && analysis->second_tally) {
        const GmsScope *scope = analysis->scope;
        g_autofree char *title = g_strdup_printf(
            "%s (%s)", gms_metric_title(&scope->profile->metrics[scope->second_metric]),
            _(column->title));
        return gms_text_intern(title);
    }
    if (between_ranks && column->title_between_ranks)
        return _(column->title_between_ranks);
    if (column->measured_title && gms_profile_measures_totals(analysis->scope->profile))
        return _(column->measured_title);
    return _(column->title);
}

const char *gms_column_tooltip(const GmsColumn *column, const GmsAnalysis *analysis)
{
    if (column->measured_tooltip && gms_profile_measures_totals(analysis->scope->profile))
        return _(column->measured_tooltip);
    if (column->tooltip)
        return _(column->tooltip);
    return column->needs & GMS_NEEDS_RANKS ? gms_spread_formula() : NULL;
}

static gboolean is_time_change(const GmsColumn *column)
{
    return column->type == GMS_COLUMN_COST_CHANGE || column->type == GMS_COLUMN_PERCENT_CHANGE;
}

double gms_column_number(const GmsColumn *column, const GmsRows *rows, const GmsRow *row)
{
    return column->number ? column->number(rows, row) : row->values[column->value];
}

const GmsChange *gms_column_get_change(const GmsColumn *column, const GmsRow *row)
{
    if (column->of_total)
        return row->diff ? &row->diff->total : NULL;
    return row->change;
}

double gms_column_denoise(const GmsColumn *column, const GmsRows *rows, const GmsRow *row)
{
    const GmsChange *change = gms_column_get_change(column, row);

    if (is_time_change(column) && change && !change->significant &&
        (change->before_cost > 0 || change->after_cost > 0))
        return 0;
    return gms_column_number(column, rows, row);
}

static char *format_label(const GmsColumn *column, GmsLabel label, gboolean whole)
{
    if (!label.text)
        return g_strdup(column->badged ? _("(no source line)") : "");

    g_autofree char *text = gms_text_clean(whole ? label.whole : label.text);
    return label.line ? g_strdup_printf("%s:%u", text, label.line) : g_steal_pointer(&text);
}

static char *format_number(const GmsColumn *column, const GmsAnalysis *analysis, const GmsRow *row,
                           double number)
{
    const GmsTally *tally = analysis->tally;

    if (isnan(number))
        return g_strdup(UNKNOWN);

    switch (column->type) {
    case GMS_COLUMN_HEAT:
        return g_strdup(gms_format_percent(gms_tally_share(tally, number)).text);
    case GMS_COLUMN_COST:
    case GMS_COLUMN_COST_BAR:
        return g_strdup(gms_format_cost(tally->unit, number).text);
    case GMS_COLUMN_SECOND_COST:
        return g_strdup(gms_format_cost(analysis->second_tally->unit, number).text);
    case GMS_COLUMN_SECONDS:
        return g_strdup(gms_format_seconds(number).text);
    case GMS_COLUMN_BYTES:
        return g_format_size_full(CLAMP(number, 0, 1e19), G_FORMAT_SIZE_IEC_UNITS);
    case GMS_COLUMN_COUNTER_RATE:
        return gms_counter_rate_format(column->value, number);
    case GMS_COLUMN_DURATION:
        return g_strdup(gms_format_duration(number).text);
    case GMS_COLUMN_PERCENT:
        return g_strdup(gms_format_percent(number).text);
    case GMS_COLUMN_RANK:
        return g_strdup(gms_format_plain(number, 0).text);
    case GMS_COLUMN_COST_CHANGE:
        return g_strdup(
            gms_format_cost_change(tally->unit, gms_column_get_change(column, row)->cost).text);
    case GMS_COLUMN_PERCENT_CHANGE:
        /* Translators: in place of a change in percent that sampling noise can explain. */
        return g_strdup(number == 0 ? C_("change", "noise")
                                    : gms_format_percent_change(number).text);
    case GMS_COLUMN_COUNT_CHANGE:
        return g_strdup(gms_format_sign(number, gms_format_brief_count(fabs(number))).text);
    default:
        return g_strdup(gms_format_brief_count(number).text);
    }
}

static char *format_guess(const GmsColumn *column, const GmsTally *tally, const GmsRow *row,
                          double number, GmsRange range)
{
    if (column->type == GMS_COLUMN_COST)
        return g_strdup(gms_format_total(tally, number, range).text);
    if (column->type == GMS_COLUMN_DURATION)
        return g_strdup(gms_format_per_call(tally, number * row->calls, range, row->calls).text);
    return g_strdup(
        gms_format_total_share(tally, column->type == GMS_COLUMN_HEAT ? number : row->total, range)
            .text);
}

/* The columns of a comparison that have no range of their own. A 0 there may stand for noise. */
static gboolean is_guessed_change(const GmsColumn *column, const GmsRow *row, double number)
{
    const GmsChange *change = gms_column_get_change(column, row);

    return column->needs == GMS_NEEDS_BASELINE && !column->range && change && change->is_guess &&
           !isnan(number) && number != 0;
}

char *gms_column_format(const GmsColumn *column, const GmsRows *rows, const GmsRow *row,
                        gboolean whole)
{
    if (column->label)
        return format_label(column, column->label(rows, row), whole);

    const GmsTally *tally = rows->analysis->tally;
    double number = gms_column_denoise(column, rows, row);
    if (column->range && !isnan(number) && !gms_range_is_exact(tally, column->range(rows, row)))
        return format_guess(column, tally, row, number, column->range(rows, row));

    g_autofree char *text = format_number(column, rows->analysis, row, number);
    return g_strconcat(is_guessed_change(column, row, number) ? "≈" : "", text, NULL);
}

static char *to_markup(const char *name)
{
    glong length = g_utf8_strlen(name, -1);

    if (length <= NAME_START + NAME_END)
        return g_markup_escape_text(name, -1);

    g_autofree char *start = g_utf8_substring(name, 0, NAME_START);
    return g_markup_printf_escaped("%s … %s", start,
                                   g_utf8_offset_to_pointer(name, length - NAME_END));
}

static void append_pieces(GString *markup, const GmsProfile *profile, guint32 function)
{
    g_auto(GStrv) symbols = gms_profile_function_symbols(profile, function);
    guint count = g_strv_length(symbols);

    if (count == 0 || (count == 1 && !strchr(symbols[0], '.')))
        return;
    /* Translators: over the linker symbols of a function, such as "solve.isra.0". */
    g_autofree char *heading =
        g_markup_escape_text(ngettext("Compiled as:", "Compiled as these pieces:", count), -1);
    g_string_append_printf(markup, "\n\n<small>%s", heading);
    for (guint i = 0; i < MIN(count, MOST_PIECES_IN_TOOLTIP); i++) {
        g_autofree char *symbol = to_markup(symbols[i]);
        g_string_append_printf(markup, "\n<tt>%s</tt>", symbol);
    }
    g_string_append(markup, count > MOST_PIECES_IN_TOOLTIP ? "\n…</small>" : "</small>");
}

static char *explain_number(const GmsColumn *column, const GmsRows *rows, const GmsRow *row)
{
    double number = gms_column_denoise(column, rows, row);

    if (isnan(number))
        return g_strdup(column->tooltip ? gms_column_tooltip(column, rows->analysis)
                                        : _("Not known"));
    if (column->range)
        return gms_range_describe(rows->analysis->tally, column->range(rows, row));
    if (column->type == GMS_COLUMN_COUNT || column->type == GMS_COLUMN_COUNT_CHANGE)
        return fabs(number) >= 1e6 ? g_strdup(gms_format_count(number).text) : NULL;
    if (is_time_change(column))
        return gms_change_explain(gms_column_get_change(column, row));
    return NULL;
}

char *gms_column_explain(const GmsColumn *column, const GmsRows *rows, const GmsRow *row)
{
    if (!column->label) {
        g_autofree char *text = explain_number(column, rows, row);
        return text ? g_markup_escape_text(text, -1) : NULL;
    }

    GmsLabel label = column->label(rows, row);
    if (!label.text)
        return NULL;

    g_autofree char *whole = format_label(column, label, TRUE);
    g_autofree char *name = to_markup(whole);
    GString *markup = g_string_new(name);
    if (label.function != GMS_NONE)
        append_pieces(markup, gms_rows_profile(rows), label.function);
    return g_string_free(markup, FALSE);
}

GmsShortText gms_row_badge(const GmsRows *rows, const GmsRow *row)
{
    /* A row about an arc names its other end. */
    guint32 function = row->function == rows->subject ? row->caller : row->function;
    GmsShortText badge = {""};

    if (rows->kind->is_tree ? row->branching.is_inlined : row->holder != GMS_NONE)
        /* Translators: a tag on a function that the compiler copied into its caller. */
        g_strlcpy(badge.text, _("inlined"), sizeof badge.text);
    else if (row->vanished_arc || row->is_deleted ||
             (row->diff && row->diff->state == GMS_DIFF_VANISHED))
        /* Translators: a tag on a function or call that only the baseline has. */
        g_strlcpy(badge.text, _("vanished"), sizeof badge.text);
    else if (row->new_arc || (row->diff && row->diff->state == GMS_DIFF_NEW))
        /* Translators: a tag on a function or call that the baseline lacks. */
        g_strlcpy(badge.text, _("new"), sizeof badge.text);
    else if (row->inferred)
        g_strlcpy(badge.text, _("inferred"), sizeof badge.text);
    else if (!rows->kind->is_tree && function != GMS_NONE &&
             rows->analysis->tally->functions[function].cycle != GMS_NONE)
        /* Translators: functions that call each other in a ring; %u numbers the ring. */
        g_snprintf(badge.text, sizeof badge.text, _("cycle %u"),
                   rows->analysis->tally->functions[function].cycle + 1);
    return badge;
}
