/* The rules about the code, and the order of all findings. */
#include "model/advice/finding.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/sort.h"
#include "base/text.h"
#include "model/labels.h"
#include "model/own/my-code.h"
#include "model/range.h"
#include "model/ranks/noise.h"
#include "model/wording.h"

/* The shares of all samples that a finding must reach even at the low end of its noise. */
#define HOT_LINE_SHARE 0.15
#define HOT_FUNCTION_SHARE 0.25
#define HOT_PAIR_SHARE 0.42
#define TINY_FUNCTION_SHARE 0.01
#define CYCLE_SHARE 0.1
#define UNOPTIMISED_SHARE 0.2

#define TINY_CALL_SECONDS 50e-9
#define MANY_CALLS_PER_RANK 1e6
/* Asking how a function was compiled reads its unit, so only the hottest are asked. */
#define MOST_UNITS_ASKED 24

gboolean gms_advice_surely_reaches(const GmsTally *tally, double cost, double share)
{
    double seen = gms_tally_share(tally, cost);

    return seen >= share &&
           gms_noise_least_share(seen * tally->samples, tally->samples, 1) >= share;
}

static gboolean is_named_code(const GmsTally *tally, guint32 function)
{
    return function != GMS_NONE &&
           gms_profile_function_kind(tally->profile, function) == GMS_FUNCTION_CODE;
}

void gms_advice_set_saving(GmsFinding *finding, const GmsTally *tally, double cost)
{
    gboolean summed = tally->query.combine == GMS_COMBINE_SUM && tally->query.ranks->count > 1;

    gms_finding_set_saving(finding, summed ? GMS_OF_SUMMED_RANKS : GMS_OF_SAMPLED_TIME, tally->unit,
                           cost, tally->cost);
}

void gms_advice_set_self_saving(GmsFinding *finding, const GmsTally *tally, double cost,
                                GmsRange range)
{
    g_autofree char *doubt = gms_range_describe(tally, range);

    gms_advice_set_saving(finding, tally, doubt ? range.max : cost);
    if (doubt)
        gms_finding_add_evidence(finding, "%s %s",
                                 _("That includes a guess at its calls to library code."), doubt);
}

static gboolean is_hot_line(const GmsTally *tally, const GmsLine *line)
{
    return line && line->place.file && is_named_code(tally, line->function) &&
           gms_advice_surely_reaches(tally, line->self_cost, HOT_LINE_SHARE);
}

/* Under My Code, a line may only be calling a library, and tuning its instructions would not help.
 */
static const char *suggest_for_line(const GmsLine *line, const GArray *library_costs)
{
    double in_libraries = 0;

    for (guint i = 0; i < library_costs->len; i++)
        in_libraries += g_array_index(library_costs, GmsLibraryCost, i).cost;
    if (2 * in_libraries > line->self_cost)
        return _(
            "Call the library less often, keep results that repeat, or use a cheaper routine.");
    return _("Look at what the line does each time it runs: move work out of its loop, avoid "
             "divisions and scattered memory access, and check that it is vectorised. If it is "
             "the first to store to new memory, its time may be page faults.");
}

static void advise_on_lines(GPtrArray *findings, const GmsTally *tally, const GmsLines *lines)
{
    for (guint32 i = 0; i < MIN(lines->n_hot, GMS_MOST_OF_A_KIND); i++) {
        const GmsLine *line = &lines->lines[lines->hot[i]];
        if (!is_hot_line(tally, line))
            continue;

        g_autofree char *file = gms_text_file_name(line->place.file);
        g_autoptr(GArray) library_costs = gms_tally_list_library_costs(tally, line->place);
        GmsFinding *finding = gms_findings_add(
            findings, "hot-line", suggest_for_line(line, library_costs),
            _("Line %u of %s takes %s of the sampled time"), line->place.line, file,
            gms_format_total_share(tally, line->self_cost, line->self_range).text);
        finding->evidence =
            g_strdup_printf(ngettext("This line of %s has %s of %s sample.",
                                     "This line of %s has %s of the %s samples.", tally->samples),
                            gms_profile_function_label(tally->profile, line->function),
                            gms_format_count(round(line->self_samples)).text,
                            gms_format_count(tally->samples).text);
        if (library_costs->len > 0)
            gms_finding_add_evidence(finding, _("Its costliest library call is %s."),
                                     g_array_index(library_costs, GmsLibraryCost, 0).name);
        finding->function = line->function;
        finding->place = line->place;
        gms_advice_set_self_saving(finding, tally, line->self_cost, line->self_range);
    }
}

static void advise_on_functions(GPtrArray *findings, const GmsTally *tally, const GmsLines *lines)
{
    for (guint32 i = 0; i < MIN(tally->n_active, GMS_MOST_OF_A_KIND); i++) {
        guint32 function = tally->active[i];
        const GmsFunctionTally *numbers = &tally->functions[function];
        if (!is_named_code(tally, function) ||
            !gms_advice_surely_reaches(tally, numbers->self_cost, HOT_FUNCTION_SHARE))
            continue;
        if (gms_advise_on_library_call(findings, tally, function))
            continue;
        /* Its hot line says the same more exactly. */
        const GmsLine *line = gms_lines_hottest_in(lines, function);
        if (is_hot_line(tally, line) && line->self_cost >= 0.8 * numbers->self_cost)
            continue;

        GmsFinding *finding = gms_findings_add(
            findings, "hot-function",
            _("Call it less often, or give it a cheaper algorithm. Then look at its hottest "
              "lines."),
            _("%s takes %s of the sampled time"),
            gms_profile_function_label(tally->profile, function),
            gms_format_total_share(tally, numbers->self_cost, numbers->self_range).text);
        finding->evidence =
            g_strdup_printf(ngettext("Its own code has %s of %s sample.",
                                     "Its own code has %s of the %s samples.", tally->samples),
                            gms_format_count(round(numbers->self_samples)).text,
                            gms_format_count(tally->samples).text);
        finding->function = function;
        gms_advice_set_self_saving(finding, tally, numbers->self_cost, numbers->self_range);
    }
}

/* Where no one function or line stands out, the hottest two together still may. */
static void advise_on_pair(GPtrArray *findings, const GmsTally *tally)
{
    const guint32 *pair = tally->active;

    if (tally->n_active < 2 || !is_named_code(tally, pair[0]) || !is_named_code(tally, pair[1]))
        return;

    double first = tally->functions[pair[0]].self_cost,
           second = tally->functions[pair[1]].self_cost;
    if (!gms_advice_surely_reaches(tally, first + second, HOT_PAIR_SHARE))
        return;

    GmsRange ranges[] = {gms_tally_self_range(tally, pair[0]),
                         gms_tally_self_range(tally, pair[1])};
    GmsRange both = ranges[0];
    gms_range_add(&both, tally, ranges[1]);

    GmsFinding *finding = gms_findings_add(
        findings, "hot-pair", _("Start with these, and look at their hottest lines and loops."),
        _("%s and %s take %s of the sampled time"),
        gms_profile_function_label(tally->profile, pair[0]),
        gms_profile_function_label(tally->profile, pair[1]),
        gms_format_total_share(tally, first + second, both).text);
    /* Translators: the self times of two functions. */
    finding->evidence = g_strdup_printf(_("Their own code takes %s and %s."),
                                        gms_format_total(tally, first, ranges[0]).text,
                                        gms_format_total(tally, second, ranges[1]).text);
    finding->function = pair[0];
    gms_advice_set_self_saving(finding, tally, first + second, both);
}

/* Inlining saves a function's entry and exit, and nothing of its loops. */
static gboolean is_busy_in_loops(const GmsTally *tally, const GmsLoops *loops, guint32 function)
{
    double cost = 0;

    for (guint32 i = 0; i < loops->n_loops; i++)
        cost += loops->loops[i].function == function ? loops->loops[i].self_cost : 0;
    return 2 * cost > tally->functions[function].self_cost;
}

static void advise_on_tiny_functions(GPtrArray *findings, const GmsTally *tally,
                                     const GmsLoops *loops)
{
    double many = MANY_CALLS_PER_RANK * tally->query.ranks->count * tally->scale;

    for (guint32 i = 0, found = 0; i < tally->n_active && found < GMS_MOST_OF_A_KIND; i++) {
        guint32 function = tally->active[i];
        const GmsFunctionTally *numbers = &tally->functions[function];
        double calls = numbers->calls;
        /* Recursion cannot be inlined away, and a short call may be that of a long function. */
        gboolean recurses = numbers->recursive_calls > 0 || numbers->cycle != GMS_NONE;
        if (!gms_advice_surely_reaches(tally, numbers->self_cost, TINY_FUNCTION_SHARE))
            return;
        if (recurses || calls < many || numbers->total_cost > TINY_CALL_SECONDS * calls ||
            !is_named_code(tally, function) || is_busy_in_loops(tally, loops, function))
            continue;

        GmsFinding *finding = gms_findings_add(
            findings, "tiny-function",
            _("Let the compiler inline it, by defining it in a header or linking with -flto, or "
              "hand it many items in one call. Profiling itself makes such calls look dearer."),
            _("%s is tiny and called very often"),
            gms_profile_function_label(tally->profile, function));
        finding->evidence = g_strdup_printf(
            ngettext("Its %s call takes %s, so calling it costs about as much as its work.",
                     "Its %s calls take %s each, so calling it costs about as much as its work.",
                     (gulong)MIN(round(calls), G_MAXINT32)),
            gms_format_count(round(calls)).text,
            gms_format_duration(numbers->total_cost / calls).text);
        finding->function = function;
        gms_advice_set_self_saving(finding, tally, numbers->self_cost, numbers->self_range);
        found++;
    }
}

static void advise_on_cycles(GPtrArray *findings, const GmsTally *tally)
{
    for (guint32 i = 0, found = 0; i < tally->n_cycles && found < GMS_MOST_OF_A_KIND; i++) {
        const GmsCycle *cycle = &tally->cycles[i];
        if (!gms_advice_surely_reaches(tally, cycle->self_cost, CYCLE_SHARE))
            continue;

        GmsRange range = {0, 0};
        for (guint32 k = 0; k < cycle->n_members; k++)
            gms_range_add(&range, tally, gms_tally_self_range(tally, cycle->members[k]));

        GmsFinding *finding = gms_findings_add(
            findings, "cycle",
            _("Judge its members by self time, since total time cannot be shared out inside a "
              "cycle. See whether the recursion repeats work that could be kept."),
            _("The functions of cycle %u take %s of the sampled time, without their callees"),
            i + 1, gms_format_total_share(tally, cycle->self_cost, range).text);
        finding->evidence = g_strdup_printf(
            ngettext("%u function calls itself in a ring, and the hottest is %s.",
                     "%u functions call each other in a ring, and the hottest is %s.",
                     cycle->n_members),
            cycle->n_members, gms_profile_function_label(tally->profile, cycle->members[0]));
        finding->function = cycle->members[0];
        gms_advice_set_self_saving(finding, tally, cycle->self_cost, range);
        found++;
    }
}

static void advise_on_optimisation(GPtrArray *findings, const GmsTally *tally)
{
    guint32 hottest = GMS_NONE;
    double cost = 0, asked = 0;

    for (guint32 i = 0; i < MIN(tally->n_active, MOST_UNITS_ASKED); i++) {
        guint32 function = tally->active[i], local;
        double self_cost = tally->functions[function].self_cost;
        if (self_cost <= 0 || !is_named_code(tally, function))
            continue;
        GmsProgram *program = gms_profile_module_of(tally->profile, function, &local)->program;
        asked += self_cost;
        if (gms_program_function_is_optimised(program, local) == GMS_NO) {
            hottest = hottest == GMS_NONE ? function : hottest;
            cost += self_cost;
        }
    }
    /* Where none of the hottest is optimised, the rest is unlikely to be. */
    double at_stake = cost > 0 && cost == asked ? tally->cost : cost;
    if (!gms_advice_surely_reaches(tally, at_stake, UNOPTIMISED_SHARE))
        return;

    GmsFinding *finding = gms_findings_add(
        findings, "unoptimised",
        gms_profile_measures_totals(tally->profile)
            ? _("Build with -O2 -g and record again before tuning by hand: the hot spots of "
                "optimised code are often elsewhere.")
            : _("Build with -O2 -g -pg and profile again before tuning by hand: the hot spots of "
                "optimised code are often elsewhere."),
        "%s", _("Hot code was built without optimisation"));
    finding->evidence = g_strdup_printf(_("The compiler recorded no optimisation for functions "
                                          "that hold at least %s of the sampled time, "
                                          "above all %s."),
                                        gms_format_percent(gms_tally_share(tally, cost)).text,
                                        gms_profile_function_label(tally->profile, hottest));
    finding->function = hottest;
    gms_advice_set_saving(finding, tally, at_stake);
}

static int compare_savings(gconstpointer a, gconstpointer b)
{
    const GmsFinding *x = *(GmsFinding *const *)a, *y = *(GmsFinding *const *)b;

    return GMS_COMPARE(y->saving_share, x->saving_share);
}

GPtrArray *gms_advice_new(const GmsTally *tally, const GmsLines *lines, const GmsLoops *loops,
                          const GmsSpread *spread, const GPtrArray *notices)
{
    GPtrArray *findings = gms_findings_new();

    gms_advise_on_ranks(findings, tally, spread);
    advise_on_optimisation(findings, tally);

    guint before = findings->len;
    advise_on_lines(findings, tally, lines);
    advise_on_functions(findings, tally, lines);
    if (findings->len == before)
        advise_on_pair(findings, tally);
    gms_advise_on_loops(findings, tally, loops);
    gms_advise_on_stacks(findings, tally);
    advise_on_tiny_functions(findings, tally, loops);
    if (!gms_profile_measures_totals(tally->profile))
        advise_on_cycles(findings, tally);
    g_ptr_array_sort(findings, compare_savings);

    for (guint i = 0; notices && i < notices->len; i++)
        gms_findings_add_notice(findings, notices->pdata[i]);
    return findings;
}
