#include "app/tables/common-columns.h"

#include "model/labels.h"

#include <glib/gi18n.h>
#include <math.h>

static double self_cost(const GmsRows *rows, const GmsRow *row)
{
    return row->self;
}

GmsRange gms_row_self_range(const GmsRows *rows, const GmsRow *row)
{
    return row->self_range;
}

double gms_row_total(const GmsRows *rows, const GmsRow *row)
{
    return row->total;
}

GmsRange gms_row_total_range(const GmsRows *rows, const GmsRow *row)
{
    return row->total_range;
}

static GmsLabel function_label(const GmsProfile *profile, guint32 function)
{
    return (GmsLabel){.text = gms_profile_function_label(profile, function),
                      .whole = gms_profile_function_name(profile, function),
                      .function = function};
}

GmsLabel gms_row_function(const GmsRows *rows, const GmsRow *row)
{
    GmsLabel label = {.function = GMS_NONE};

    if (row->name) {
        label.text = row->name;
        label.whole = row->whole_name;
    } else if (row->function != GMS_NONE) {
        label = function_label(gms_rows_profile(rows), row->function);
    }
    return label;
}

GmsLabel gms_row_caller(const GmsRows *rows, const GmsRow *row)
{
    return function_label(gms_rows_profile(rows), row->caller);
}

GmsLabel gms_row_place(const GmsRows *rows, const GmsRow *row)
{
    if (!row->place.file)
        return (GmsLabel){.function = GMS_NONE};
    return (GmsLabel){gms_path_tail(row->place.file), row->place.file, row->place.line, GMS_NONE};
}

static double change_cost(const GmsRows *rows, const GmsRow *row)
{
    return row->change ? row->change->cost : NAN;
}

static double change_fraction(const GmsRows *rows, const GmsRow *row)
{
    return row->change && row->change->before_cost > 0 ? row->change->fraction : NAN;
}

static double before(const GmsRows *rows, const GmsRow *row)
{
    return row->change ? row->change->before_cost : NAN;
}

/* With repeats it is their mean, and not the time of the run that is shown. */
static double after(const GmsRows *rows, const GmsRow *row)
{
    return row->change ? row->change->after_cost : row->self;
}

static double before_share(const GmsRows *rows, const GmsRow *row)
{
    return row->change ? row->change->before_share : NAN;
}

static double after_share(const GmsRows *rows, const GmsRow *row)
{
    return row->change ? row->change->after_share
                       : gms_tally_share(rows->analysis->tally, row->self);
}

static double calls_before(const GmsRows *rows, const GmsRow *row)
{
    return row->before_calls;
}

static double calls_change(const GmsRows *rows, const GmsRow *row)
{
    double difference = row->calls - row->before_calls;

    /* Means of different numbers of ranks round differently. */
    return fabs(difference) < 1e-12 * row->calls ? 0 : difference;
}

double gms_known_calls(double calls)
{
    return calls > 0 ? calls : NAN;
}

double gms_row_calls(const GmsRows *rows, const GmsRow *row)
{
    return row->calls;
}

const GmsColumn gms_column_self_share = {
    .id = "self-percent",
    /* xgettext:no-c-format */
    .title = N_("Self %"),
    .tooltip = N_("Self time as a share of all that was sampled inside this executable."),
    .measured_tooltip = N_("Self time as a share of all that was sampled."),
    .type = GMS_COLUMN_HEAT,
    .number = self_cost,
    .range = gms_row_self_range,
    .shown = GMS_SHOWN_ALONE,
};
const GmsColumn gms_column_self = {
    .id = "self-seconds",
    /* Translators: short for "self time", without the time of callees. */
    .title = N_("Self"),
    .tooltip =
        N_("The time in this code itself, without what it calls. My Code adds its library calls."),
    .type = GMS_COLUMN_COST,
    .number = self_cost,
    .range = gms_row_self_range,
    .shown = GMS_SHOWN_ALONE,
    .spare = 1,
};
const GmsColumn gms_column_change = {
    .id = "change-seconds",
    /* Translators: a noun. */
    .title = N_("Change"),
    .tooltip = N_("The change in self time from the baseline. A change within the sampling noise "
                  "is dimmed."),
    .type = GMS_COLUMN_COST_CHANGE,
    .number = change_cost,
    .needs = GMS_NEEDS_BASELINE,
    .shown = GMS_SHOWN_COMPARING,
};
const GmsColumn gms_column_change_percent = {
    .id = "change-percent",
    /* xgettext:no-c-format */
    .title = N_("Change %"),
    .tooltip = N_("The change as a share of the baseline’s self time."),
    .type = GMS_COLUMN_PERCENT_CHANGE,
    .number = change_fraction,
    .needs = GMS_NEEDS_BASELINE,
    .shown = GMS_SHOWN_COMPARING,
    .spare = 3,
};
const GmsColumn gms_column_before = {
    .id = "before-seconds",
    .title = N_("Before"),
    .title_between_ranks = N_("Baseline"),
    .tooltip = N_("Self time in the baseline."),
    .type = GMS_COLUMN_COST,
    .number = before,
    .needs = GMS_NEEDS_BASELINE,
    .shown = GMS_SHOWN_COMPARING,
    .spare = 1,
};
const GmsColumn gms_column_after = {
    .id = "after-seconds",
    .title = N_("After"),
    /* Translators: over the times of the ranks that are shown, beside "Baseline". */
    .title_between_ranks = N_("Shown"),
    .tooltip = N_("Self time in the run or ranks shown."),
    .type = GMS_COLUMN_COST,
    .number = after,
    .needs = GMS_NEEDS_BASELINE,
    .shown = GMS_SHOWN_COMPARING,
    .spare = 1,
};
const GmsColumn gms_column_before_share = {
    .id = "before-percent",
    /* xgettext:no-c-format */
    .title = N_("Before %"),
    /* xgettext:no-c-format */
    .title_between_ranks = N_("Baseline %"),
    .tooltip = N_("Self time in the baseline, as a share of all that it sampled."),
    .type = GMS_COLUMN_PERCENT,
    .number = before_share,
    .needs = GMS_NEEDS_BASELINE,
    .shown = GMS_SHOWN_COMPARING,
    .spare = 4,
};
const GmsColumn gms_column_after_share = {
    .id = "after-percent",
    /* xgettext:no-c-format */
    .title = N_("After %"),
    /* xgettext:no-c-format */
    .title_between_ranks = N_("Shown %"),
    .tooltip = N_("Self time in the run or ranks shown, as a share of all that was sampled there."),
    .type = GMS_COLUMN_PERCENT,
    .number = after_share,
    .needs = GMS_NEEDS_BASELINE,
    .shown = GMS_SHOWN_COMPARING,
    .spare = 4,
};
const GmsColumn gms_column_calls_before = {
    .id = "before-calls",
    .title = N_("Calls Before"),
    .title_between_ranks = N_("Baseline Calls"),
    .tooltip = N_("Calls in the baseline."),
    .type = GMS_COLUMN_COUNT,
    .number = calls_before,
    .needs = GMS_NEEDS_BASELINE | GMS_NEEDS_CALL_COUNTS,
};
const GmsColumn gms_column_calls_change = {
    .id = "change-calls",
    .title = N_("Δ Calls"),
    .tooltip = N_("The change in the number of calls, where both sides know it."),
    .type = GMS_COLUMN_COUNT_CHANGE,
    .number = calls_change,
    .needs = GMS_NEEDS_BASELINE | GMS_NEEDS_CALL_COUNTS,
    .shown = GMS_SHOWN_COMPARING,
    .spare = 2,
};

#define ARC_TOOLTIP                                                                                \
    N_("An estimate: the callee’s total time is shared among its callers by their numbers of "   \
       "calls. Calls inside a cycle have no time of their own.")
#define MEASURED_ARC_TOOLTIP N_("Measured: the time during which this call was on the stack.")

const GmsColumn gms_column_arc_share = {
    .id = "estimated-percent",
    /* Translators: a noun; the part of all sampled time. */
    .title = N_("Share"),
    .tooltip = ARC_TOOLTIP,
    .measured_tooltip = MEASURED_ARC_TOOLTIP,
    .type = GMS_COLUMN_HEAT,
    .number = gms_row_total,
    .range = gms_row_total_range,
    .shown = GMS_SHOWN_ALWAYS,
};
const GmsColumn gms_column_arc_cost = {
    .id = "estimated-seconds",
    /* Translators: "est." is short for "estimated". */
    .title = N_("Time (est.)"),
    .measured_title = N_("Total"),
    .tooltip = ARC_TOOLTIP,
    .measured_tooltip = MEASURED_ARC_TOOLTIP,
    .type = GMS_COLUMN_COST,
    .number = gms_row_total,
    .range = gms_row_total_range,
    .shown = GMS_SHOWN_ALWAYS,
    .spare = 3,
};
const GmsColumn gms_column_arc_calls = {
    .id = "calls",
    .title = N_("Calls"),
    .type = GMS_COLUMN_COUNT,
    .number = gms_row_calls,
    .needs = GMS_NEEDS_CALL_COUNTS,
    .shown = GMS_SHOWN_ALWAYS,
};
