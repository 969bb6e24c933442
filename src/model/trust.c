#include "model/trust.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/text.h"
#include "model/profile-source.h"

/* docs/accuracy.md gives the reasons for these. */
#define FEW_SAMPLES 200
#define VERY_FEW_SAMPLES 50
#define NOTABLE_SHARE 0.1
#define NOTABLE_SAMPLES 5

gboolean gms_trust_is_notable(const GmsTally *tally, double samples)
{
    return samples >= NOTABLE_SAMPLES && samples >= NOTABLE_SHARE * tally->samples;
}

void gms_trust_check_sample_count(const GmsTally *tally, GPtrArray *notices)
{
    guint samples = MIN(tally->samples, FEW_SAMPLES);

    if (samples > 0 && samples < FEW_SAMPLES)
        gms_notices_add(
            notices, "few-samples",
            samples < VERY_FEW_SAMPLES ? GMS_NOTICE_WARNING : GMS_NOTICE_INFO,
            _("Run for longer, or open several runs together."),
            ngettext("With only %u sample, a share can be off by %s of the whole time.",
                     "With only %u samples, a share can be off by %s of the whole time.", samples),
            samples, gms_format_percent(1 / sqrt(samples)).text);
}

static void check_symbols(const GmsTally *tally, GPtrArray *notices)
{
    const GmsProgramInfo *info = gms_program_get_info(tally->profile->modules[0].program);

    if (!info->has_symbols)
        gms_notices_add(notices, "no-symbols", GMS_NOTICE_WARNING,
                        _("Give the unstripped executable or its debug file, or use --debug-dir."),
                        _("%s is stripped, so most of its code has no name."), info->name);
}

void gms_trust_check_overhead(const GmsTally *tally, GPtrArray *notices)
{
    for (guint32 i = 0; i < tally->n_active; i++) {
        guint32 f = tally->active[i];
        double samples = tally->functions[f].self_samples;

        if (!gms_trust_is_notable(tally, samples))
            break;
        if (gms_profile_function_kind(tally->profile, f) == GMS_FUNCTION_OVERHEAD)
            gms_notices_add(notices, "overhead", GMS_NOTICE_WARNING,
                            _("Build with optimisation so that small functions are inlined, or "
                              "compile them without -pg."),
                            _("%s of the time is the profiler’s own counting of calls, so small "
                              "functions that are called often look dearer than they are."),
                            gms_format_percent(samples / tally->samples).text)
                ->function = f;
    }
}

static int compare_levels(gconstpointer a, gconstpointer b)
{
    return (int)(*(GmsNotice *const *)b)->level - (int)(*(GmsNotice *const *)a)->level;
}

GPtrArray *gms_trust_check(const GmsTally *tally)
{
    GPtrArray *notices = gms_notices_new();

    gms_notices_extend(notices, tally->profile->notices);
    check_symbols(tally, notices);
    if (tally->profile->n_ranks > 0)
        tally->profile->source->add_notices(tally, notices);
    g_ptr_array_sort(notices, compare_levels);
    return notices;
}
