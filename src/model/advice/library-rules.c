/* The user cannot edit a hot library function, but stacks tell which of their functions calls it.
 */
#include "model/advice/finding.h"

#include <glib/gi18n.h>

#include "model/labels.h"
#include "model/own/my-code.h"
#include "model/own/own-code.h"
#include "model/wording.h"

/* The arc from own code through which most of function's time comes, or GMS_NONE. */
static guint32 find_way_in(const GmsTally *tally, GmsOwnCode *own, guint32 function)
{
    double share = 1;

    /* The count of steps ends a walk round a cycle. */
    for (guint32 steps = 0; steps < tally->n_active; steps++) {
        g_autoptr(GArray) callers = gms_tally_list_callers(tally, function);

        if (callers->len == 0)
            break;
        guint32 arc = g_array_index(callers, guint32, 0);
        share *= tally->arcs[arc].share;
        function = tally->profile->arcs[arc].caller;
        if (share <= 0.5)
            break;
        if (gms_own_code_has_function(own, function))
            return arc;
    }
    return GMS_NONE;
}

static gboolean is_blamed(const GPtrArray *findings, guint32 caller)
{
    for (guint i = 0; i < findings->len; i++) {
        const GmsFinding *finding = findings->pdata[i];

        if (finding->function == caller && g_str_equal(finding->id, "library-call"))
            return TRUE;
    }
    return FALSE;
}

gboolean gms_advise_on_library_call(GPtrArray *findings, const GmsTally *tally, guint32 function)
{
    const GmsProfile *profile = tally->profile;
    g_autoptr(GmsOwnCode) own = gms_own_code_new(profile, gms_my_code_get_rules(profile));

    if (!gms_profile_measures_totals(profile) ||
        gms_own_code_has_module(own,
                                gms_profile_module_of(profile, function, NULL) - profile->modules))
        return FALSE;

    guint32 arc = find_way_in(tally, own, function);
    if (arc == GMS_NONE)
        return FALSE;

    /* Time in MPI is mostly waiting, which the rules about ranks explain. */
    const char *callee = gms_profile_function_label(profile, profile->arcs[arc].callee);
    if (g_regex_match_simple("^(p|o)?mpi_", callee, G_REGEX_CASELESS, 0) ||
        is_blamed(findings, profile->arcs[arc].caller))
        return TRUE;

    double cost = tally->arcs[arc].cost;
    GmsFinding *finding = gms_findings_add(
        findings, "library-call",
        _("Call it less often, keep results that repeat, or use a cheaper routine."),
        _("%s spends %s of the time in %s"),
        gms_profile_function_label(profile, profile->arcs[arc].caller),
        gms_format_percent(gms_tally_share(tally, cost)).text, callee);
    finding->evidence = g_strdup_printf(
        _("The hot code is %s in %s, which takes %s of the time by itself."),
        gms_profile_function_label(profile, function),
        gms_program_get_info(gms_profile_module_of(profile, function, NULL)->program)->name,
        gms_format_percent(gms_tally_share(tally, tally->functions[function].self_cost)).text);
    finding->function = profile->arcs[arc].caller;
    gms_advice_set_saving(finding, tally, cost);
    return TRUE;
}
