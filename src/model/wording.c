#include "model/wording.h"

#include <glib/gi18n.h>

#include "model/own/my-code.h"
#include "model/profile-source.h"

static const struct {
    const char *estimated, *measured;
} texts[] = {
    [GMS_WORDING_TOTALS] = {N_("Totals with ≈ or a range are guesses"), N_("Totals are measured")},
    [GMS_WORDING_SELF_AND_TOTAL] =
        {N_("Self time is measured; totals with ≈ or a range are guesses."),
         N_("Self and total are both measured.")},
    [GMS_WORDING_CALL_TIMES] =
        {N_("Times with ≈ or a range are guesses, and ? stands for unknown calls."),
         N_("Measured from the stack of each sample.")},
    [GMS_WORDING_TOTAL_LINE] = {N_("Estimated total time: %s (%s)"), N_("Measured total: %s (%s)")},
    [GMS_WORDING_CYCLE_LINE] = {N_("In cycle %u, which takes an estimated %s"),
                                N_("In cycle %u, which takes a measured %s")},
    [GMS_WORDING_ARC_LINE] = {N_("Estimated time: %s (%s)"), N_("Measured: %s (%s)")},
    [GMS_WORDING_CALLS_LINE] = {N_("Calls to %s: %s, an estimated %s"),
                                N_("Calls to %s: %s, a measured %s")},
    [GMS_WORDING_PATH_LINE] = {N_("Estimated time on this path: %s (%s)"),
                               N_("Measured on this path: %s (%s)")},
    [GMS_WORDING_FLAME] = {N_("Estimated from call counts where dashed."),
                           N_("Measured from stacks.")},
    [GMS_WORDING_HOW] =
        {N_("Self time is measured. Total time is an estimate: a gmon file holds no call stacks, "
            "so every call of a function is taken to cost the same."),
         N_("Each sample holds a call stack, so self and total time are both measured. A recursive "
            "function counts once in each sample.")},
    [GMS_WORDING_COVERAGE] = {N_("Only time inside the profiled code is sampled. The C library, "
                                 "MPI and waiting are not in it."),
                              N_("The samples of all threads are added up, with the time that they "
                                 "spent in libraries.")},
};

gboolean gms_profile_measures_totals(const GmsProfile *profile)
{
    return profile->source->measures_totals;
}

const char *gms_wording_of(GmsWording which, gboolean is_exact)
{
    return _(is_exact ? texts[which].measured : texts[which].estimated);
}

const char *gms_wording(const GmsProfile *profile, GmsWording which)
{
    if (which == GMS_WORDING_SELF_AND_TOTAL && gms_profile_is_my_code(profile) &&
        !gms_profile_measures_totals(profile))
        return _("Self time includes library calls, which are estimated, as is total time.");
    return gms_wording_of(which, gms_profile_measures_totals(profile));
}

const char *gms_metric_title(const GmsMetric *metric)
{
    if (metric->unit == GMS_UNIT_SECONDS && g_str_equal(metric->name, "cpu"))
        return _("CPU Time");
    if (metric->unit == GMS_UNIT_SECONDS && g_str_equal(metric->name, "wait"))
        return _("Waiting");
    if (metric->unit == GMS_UNIT_SECONDS && g_str_equal(metric->name, "wall"))
        return _("Wall Time");
    return metric->name;
}
