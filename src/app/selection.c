#include "app/selection.h"

#include "model/code/hottest-place.h"
#include "model/diff/counterparts.h"
#include "model/diff/diff.h"
#include "model/own/my-code.h"
#include "model/ranks/spread.h"

GmsSelection gms_selection_of_function(const GmsAnalysis *analysis, guint32 function)
{
    if (function == GMS_NONE)
        return (GmsSelection){GMS_SELECTED_NOTHING, GMS_NONE, GMS_NONE, {0}};

    return (GmsSelection){GMS_SELECTED_FUNCTION, function, GMS_NONE,
                          gms_find_hottest_place(analysis->tally, analysis->loops, function)};
}

/* For a line with no time: the function that calls from it, or else the last to start above it. */
static guint32 guess_holder(const GmsAnalysis *analysis, GmsPlace place)
{
    const GmsTally *tally = analysis->tally;
    guint32 count = 0, holder = GMS_NONE, start = 0;
    const GmsCall *calls = gms_calls_in_file(analysis->calls, place.file, &count);

    for (guint32 i = 0; i < count; i++)
        if (calls[i].place.line == place.line)
            return calls[i].caller;
    for (guint32 i = 0; i < tally->n_active; i++) {
        GmsPlace first = gms_profile_function_place(tally->profile, tally->active[i]);

        if (first.file == place.file && first.line > start && first.line <= place.line) {
            holder = tally->active[i];
            start = first.line;
        }
    }
    return holder;
}

GmsSelection gms_selection_of_line(const GmsAnalysis *analysis, GmsPlace place, guint32 function)
{
    if (function == GMS_NONE) {
        const GmsLine *line = gms_lines_find(analysis->lines, place);
        function = line ? line->function : place.file ? guess_holder(analysis, place) : GMS_NONE;
    }
    return (GmsSelection){GMS_SELECTED_LINE, function, GMS_NONE, place};
}

GmsSelection gms_selection_of_arc(const GmsAnalysis *analysis, guint32 caller, guint32 callee,
                                  const GmsPlace *place)
{
    const GmsCall *call = place ? NULL : gms_calls_find_busiest(analysis->calls, caller, callee);

    return (GmsSelection){GMS_SELECTED_ARC, callee, caller,
                          place  ? *place
                          : call ? call->place
                                 : gms_profile_function_place(analysis->tally->profile, caller)};
}

GmsSelection gms_selection_of_hottest(const GmsAnalysis *analysis)
{
    const GmsTally *tally = analysis->tally;

    if (analysis->diff && analysis->diff->n_significant > 0 &&
        analysis->diff->rows[0].after != GMS_NONE)
        return gms_selection_of_function(analysis, analysis->diff->rows[0].after);

    /* In an MPI job the hottest function is often where the ranks wait for the slow one. */
    if (analysis->spread && gms_spread_is_outside_mpi(analysis->spread)) {
        const GmsSpread *spread = analysis->spread;

        if (spread->headline_function != GMS_NONE || spread->n_functions > 0)
            return gms_selection_of_function(analysis, spread->headline_function != GMS_NONE
                                                           ? spread->headline_function
                                                           : spread->functions[0]);
    }

    /* Profiling overhead and nameless code have no line to show, so real code goes first. */
    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 function = tally->active[i];

        if (tally->functions[function].self_cost == 0 && tally->cost > 0)
            break;
        if (gms_profile_function_kind(tally->profile, function) == GMS_FUNCTION_CODE)
            return gms_selection_of_function(analysis, function);
    }
    return gms_selection_of_function(analysis, tally->n_active > 0 ? tally->active[0] : GMS_NONE);
}

GmsSelection gms_selection_carry_over(const GmsSelection *selection, const GmsAnalysis *old,
                                      const GmsAnalysis *analysis)
{
    const GmsProfile *from = old->tally->profile, *to = analysis->tally->profile;
    gboolean same_code = from->modules[0].program == to->modules[0].program;
    guint32 function = selection->function == GMS_NONE
                           ? GMS_NONE
                           : gms_profile_find_like(to, from, selection->function);

    if (selection->kind == GMS_SELECTED_NOTHING)
        return *selection;
    if (selection->kind == GMS_SELECTED_LINE &&
        (same_code || gms_lines_find(analysis->lines, selection->place)))
        return gms_selection_of_line(analysis, selection->place, function);
    /* A library function is gone once its time is charged to own code. */
    if (function == GMS_NONE ||
        (gms_profile_is_my_code(to) && !analysis->tally->functions[function].active &&
         old->tally->functions[selection->function].active && from != to))
        return gms_selection_of_hottest(analysis);

    guint32 caller = selection->kind == GMS_SELECTED_ARC
                         ? gms_profile_find_like(to, from, selection->caller)
                         : GMS_NONE;
    if (caller != GMS_NONE)
        return gms_selection_of_arc(analysis, caller, function,
                                    same_code ? &selection->place : NULL);
    return gms_selection_of_function(analysis, function);
}

gboolean gms_selection_equal(const GmsSelection *a, const GmsSelection *b)
{
    return a->kind == b->kind && a->function == b->function && a->caller == b->caller &&
           gms_place_equal(a->place, b->place);
}
