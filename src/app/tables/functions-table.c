#include "app/tables/tables.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/tables/common-columns.h"
#include "model/labels.h"
#include "model/range.h"
#include "model/ranks/spread.h"
#include "program/names.h"

static void add_inlined(GmsRows *rows, guint32 function)
{
    guint32 holder = rows->rows->len - 1, count;
    const GmsInlined *inlined = gms_lines_inlined_in(rows->analysis->lines, function, &count);

    for (guint32 i = 0; inlined && i < count; i++) {
        g_autofree char *name = gms_name_shorten(inlined[i].name);
        GmsRow *row = gms_rows_add(rows);

        row->function = function;
        row->holder = holder;
        row->name = gms_text_intern(name);
        row->whole_name = inlined[i].name;
        row->place = inlined[i].place;
        row->self = inlined[i].self_cost;
        row->total = inlined[i].total_cost;
        row->self_range = inlined[i].self_range;
        row->total_range = inlined[i].total_range;
        rows->nested = TRUE;
    }
}

static void add_function(GmsRows *rows, guint32 function, const GmsDiffRow *diff)
{
    GmsRow *row = gms_rows_add(rows);

    if (function != GMS_NONE) {
        const GmsFunctionTally *tally = &rows->analysis->tally->functions[function];

        row->function = function;
        row->place.file = gms_profile_function_place(gms_rows_profile(rows), function).file;
        row->self = tally->self_cost;
        row->total = tally->total_cost;
        row->self_range = gms_tally_self_range(rows->analysis->tally, function);
        row->total_range = tally->total_range;
        row->calls = gms_known_calls(tally->calls);
    } else if (diff) {
        const GmsProfile *baseline = rows->analysis->scope->baseline;

        row->name = gms_profile_function_label(baseline, diff->before);
        row->whole_name = gms_profile_function_name(baseline, diff->before);
        row->place.file = gms_profile_function_place(baseline, diff->before).file;
        row->self = row->total = 0;
    }

    if (diff) {
        row->diff = diff;
        row->change = &diff->self;
        row->before_calls = diff->state == GMS_DIFF_NEW ? 0 : gms_known_calls(diff->before_calls);
        if (diff->state == GMS_DIFF_VANISHED)
            row->calls = 0;
    }
    if (rows->option && function != GMS_NONE)
        add_inlined(rows, function);
}

static void list(GmsRows *rows)
{
    const GmsTally *tally = rows->analysis->tally, *second = rows->analysis->second_tally;
    const GmsDiff *diff = rows->analysis->diff;

    rows->hottest = tally->hottest_cost;
    for (guint32 i = 0; diff && i < diff->n_rows; i++)
        add_function(rows, diff->rows[i].after, &diff->rows[i]);
    for (guint32 i = 0; !diff && i < tally->n_active; i++)
        add_function(rows, tally->active[i], NULL);
    for (guint32 i = 0; !diff && second && i < second->n_active; i++)
        if (!tally->functions[second->active[i]].active)
            add_function(rows, second->active[i], NULL);
}

static gboolean is_whole_function(const GmsRow *row)
{
    return row->function != GMS_NONE && row->holder == GMS_NONE;
}

static guint fit(const GmsRow *row, const GmsSelection *selection)
{
    return is_whole_function(row) && row->function == selection->function;
}

static void select_row(GmsSession *session, const GmsRows *rows, const GmsRow *row)
{
    if (row->holder != GMS_NONE && row->place.file)
        gms_session_select_line(session, row->place, row->function);
    else
        gms_session_select_function(session, row->function);
}

static double self_per_call(const GmsRows *rows, const GmsRow *row)
{
    return row->self > 0 ? row->self / gms_known_calls(row->calls) : NAN;
}

static double total_per_call(const GmsRows *rows, const GmsRow *row)
{
    return row->total > 0 ? row->total / gms_known_calls(row->calls) : NAN;
}

static double total_share(const GmsRows *rows, const GmsRow *row)
{
    return gms_tally_share(rows->analysis->tally, row->total);
}

static double second_self(const GmsRows *rows, const GmsRow *row)
{
    const GmsTally *second = rows->analysis->second_tally;

    return second && is_whole_function(row) ? second->functions[row->function].self_cost : NAN;
}

static double second_total(const GmsRows *rows, const GmsRow *row)
{
    const GmsTally *second = rows->analysis->second_tally;

    return second && is_whole_function(row) ? second->functions[row->function].total_cost : NAN;
}

static double recursive_calls(const GmsRows *rows, const GmsRow *row)
{
    return is_whole_function(row) ? rows->analysis->tally->functions[row->function].recursive_calls
                                  : NAN;
}

static double total_change(const GmsRows *rows, const GmsRow *row)
{
    return row->diff ? row->diff->total.cost : NAN;
}

static double total_before(const GmsRows *rows, const GmsRow *row)
{
    return row->diff ? row->diff->total.before_cost : NAN;
}

/* A library without debug information has no source files, so its own name stands in. */
static GmsLabel file_or_library(const GmsRows *rows, const GmsRow *row)
{
    const GmsProfile *profile = gms_rows_profile(rows);
    const GmsModule *module =
        is_whole_function(row) ? gms_profile_module_of(profile, row->function, NULL) : NULL;

    if (row->place.file || !module || module == profile->modules)
        return gms_row_place(rows, row);

    const GmsProgramInfo *info = gms_program_get_info(module->program);
    return (GmsLabel){info->name, info->path, 0, GMS_NONE};
}

static GmsRange range_before(const GmsRows *rows, const GmsRow *row)
{
    if (!row->diff || row->diff->before == GMS_NONE)
        return (GmsRange){0, 0};
    return rows->analysis->diff->before->functions[row->diff->before].total_range;
}

static const GmsSpreadStats *stats_of(const GmsRows *rows, const GmsRow *row)
{
    static const GmsSpreadStats unknown = {
        NAN, NAN, NAN, NAN, .imbalance = NAN, .saving = NAN, .slowest = GMS_NONE,
    };
    const GmsSpread *spread = rows->analysis->spread;

    return spread && is_whole_function(row) ? gms_spread_get_function(spread, row->function)
                                            : &unknown;
}

static double slowest_rank(const GmsRows *rows, const GmsRow *row)
{
    guint32 index = stats_of(rows, row)->slowest;

    return index == GMS_NONE ? NAN : (double)gms_rows_profile(rows)->ranks[index].number;
}

/* A column without a tooltip of its own states the formula. */
#define SPREAD_COLUMN(member, id_, title_, tooltip_, type_)                                        \
    static double spread_##member(const GmsRows *rows, const GmsRow *row)                          \
    {                                                                                              \
        return stats_of(rows, row)->member;                                                        \
    }                                                                                              \
    static const GmsColumn member##_column = {id_,   title_,          tooltip_,                    \
                                              type_, spread_##member, .needs = GMS_NEEDS_RANKS}

SPREAD_COLUMN(min, "min-seconds", N_("Min"), N_("The least self time on any one rank."),
              GMS_COLUMN_COST);
SPREAD_COLUMN(mean, "mean-seconds", N_("Mean"), N_("The mean self time of the ranks."),
              GMS_COLUMN_COST);
SPREAD_COLUMN(max, "max-seconds", N_("Max"), N_("The most self time on any one rank."),
              GMS_COLUMN_COST);
SPREAD_COLUMN(deviation, "deviation-seconds", N_("Deviation"),
              N_("The standard deviation of the ranks’ self times."), GMS_COLUMN_COST);
SPREAD_COLUMN(imbalance, "imbalance-percent", N_("Imbalance"), NULL, GMS_COLUMN_PERCENT);
/* Translators: a noun; the time that perfect balance would save. */
SPREAD_COLUMN(saving, "saving-seconds", N_("Saving"), NULL, GMS_COLUMN_COST);

#define TOTAL_TOOLTIP                                                                              \
    N_("Self time plus the time of everything that it calls. This is an estimate: a callee’s "   \
       "time is shared among its callers by their numbers of calls.")
#define MEASURED_TOTAL_TOOLTIP                                                                     \
    N_("Measured: the time during which it was on the stack, which is its self time plus that of " \
       "everything that it calls.")

static const GmsColumn *const columns[] = {
    GMS_SELF_COLUMNS,
    &(const GmsColumn){"total-change-seconds", N_("Δ Total"),
                       N_("The change in total time, which holds that of all that it calls. One "
                          "that noise can explain is dimmed."),
                       GMS_COLUMN_COST_CHANGE, total_change, .needs = GMS_NEEDS_COMPARED_TOTALS,
                       .shown = GMS_SHOWN_COMPARING, .spare = 2, .of_total = TRUE},
    &(const GmsColumn){"before-total-seconds", N_("Total Before"), TOTAL_TOOLTIP, GMS_COLUMN_COST,
                       total_before, .range = range_before, .needs = GMS_NEEDS_BASELINE,
                       .title_between_ranks = N_("Baseline Total"),
                       .measured_tooltip = MEASURED_TOTAL_TOOLTIP},
    /* Translators: "est." is short for "estimated". */
    &(const GmsColumn){"total-seconds", N_("Total (est.)"), TOTAL_TOOLTIP, GMS_COLUMN_COST,
                       gms_row_total, .range = gms_row_total_range, .shown = GMS_SHOWN_ALONE,
                       .spare = 2, .measured_title = N_("Total"),
                       .measured_tooltip = MEASURED_TOTAL_TOOLTIP},
    /* xgettext:no-c-format */
    &(const GmsColumn){"total-percent", N_("Total %"), TOTAL_TOOLTIP, GMS_COLUMN_PERCENT,
                       total_share, .range = gms_row_total_range, .shown = GMS_SHOWN_WITHOUT_CALLS,
                       .spare = 4, .measured_tooltip = MEASURED_TOTAL_TOOLTIP},
    &(const GmsColumn){"second-self", N_("Self"), .type = GMS_COLUMN_SECOND_COST,
                       .number = second_self, .needs = GMS_NEEDS_SECOND_METRIC,
                       .shown = GMS_SHOWN_ALWAYS},
    &(const GmsColumn){"second-total", N_("Total"), .type = GMS_COLUMN_SECOND_COST,
                       .number = second_total, .needs = GMS_NEEDS_SECOND_METRIC,
                       .shown = GMS_SHOWN_ALONE, .spare = 3},
    &gms_column_calls_before,
    &(const GmsColumn){"calls", N_("Calls"),
                       N_("Calls by other functions. They are unknown for a function with no "
                          "recorded caller, and for inlined code."),
                       GMS_COLUMN_COUNT, gms_row_calls, .needs = GMS_NEEDS_CALL_COUNTS,
                       .shown = GMS_SHOWN_ALONE, .spare = 3},
    &gms_column_calls_change,
    &(const GmsColumn){"recursive-calls", N_("Recursive"), N_("Calls that it made to itself."),
                       GMS_COLUMN_COUNT, recursive_calls, .needs = GMS_NEEDS_CALL_COUNTS},
    &(const GmsColumn){"self-seconds-per-call", N_("Self/Call"),
                       N_("Self time divided by calls, where both are known."), GMS_COLUMN_DURATION,
                       self_per_call, .range = gms_row_self_range, .needs = GMS_NEEDS_CALL_COUNTS,
                       .shown = GMS_SHOWN_ALONE, .spare = 7},
    &(const GmsColumn){"total-seconds-per-call", N_("Total/Call"),
                       N_("Total time divided by calls, where both are known."),
                       GMS_COLUMN_DURATION, total_per_call, .range = gms_row_total_range,
                       .needs = GMS_NEEDS_CALL_COUNTS},
    &min_column,
    &mean_column,
    &max_column,
    &deviation_column,
    &(const GmsColumn){"slowest-rank", N_("Slowest"), N_("The rank with the most self time."),
                       GMS_COLUMN_RANK, slowest_rank, .needs = GMS_NEEDS_RANKS},
    &imbalance_column,
    &saving_column,
    &(const GmsColumn){"function", N_("Function"), .type = GMS_COLUMN_NAME,
                       .label = gms_row_function, .shown = GMS_SHOWN_ALWAYS, .badged = TRUE},
    &(const GmsColumn){"file", N_("File"), .type = GMS_COLUMN_PLACE, .label = file_or_library,
                       .needs = GMS_NEEDS_LINES, .shown = GMS_SHOWN_ALWAYS, .spare = 6,
                       .dim = TRUE},
    NULL,
};

const GmsTableKind gms_functions_table = {
    .id = "functions",
    .title = N_("Functions"),
    .columns = columns,
    .list = list,
    .fit = fit,
    .select = select_row,
    .option_title = N_("Show _Inlined Functions"),
    .option_key = "show-inlined",
    .empty_title = N_("No Functions"),
    .empty_hint = N_("This profile holds no samples and no calls."),
};
