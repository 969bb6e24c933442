/* The notices about what gmon's runtime gets wrong in threads and in forked children. */
#include "model/gmon/gmon-source.h"

#include <glib/gi18n.h>

#include "model/trust.h"
#include "program/roles.h"

/* With fewer samples than this, the only file of a program that forks has missed its work. */
#define FEW_SAMPLES_BEFORE_FORK 50

/* A thread's first function has no counted caller, unless it is also called directly. */
static gboolean has_thread_entry(const GmsTally *tally)
{
    const GmsProfile *profile = tally->profile;

    for (const guint32 *f = tally->active; f < tally->active + tally->n_active; f++) {
        guint traits = profile->gmon->traits[*f];

        if (traits & GMS_TRAIT_STARTED ||
            (tally->functions[*f].calls == 0 && !(traits & GMS_TRAIT_RUN_BY_SYSTEM) &&
             tally->functions[*f].dominator == GMS_NONE &&
             *f != gms_profile_main_function(profile) &&
             gms_profile_function_kind(profile, *f) == GMS_FUNCTION_CODE &&
             tally->functions[*f].total_cost > 0))
            return TRUE;
    }
    return FALSE;
}

void gms_gmon_check_threads(const GmsTally *tally, GPtrArray *notices)
{
    guint roles = tally->profile->gmon->roles;

    if (!(roles & GMS_ROLE_STARTS_REGION) &&
        !(roles & GMS_ROLE_STARTS_THREAD && has_thread_entry(tally)))
        return;

    g_autofree char *offer = gms_trust_offer_recording(tally->profile);
    g_autofree char *cure = g_strjoin(
        " ", _("One thread gives exact counts, but hides waiting and contention."), offer, NULL);
    if (roles & GMS_ROLE_BLOCKS_SIGNALS)
        gms_notices_add(notices, "threads", GMS_NOTICE_WARNING, cure, "%s",
                        _("The program runs threads and blocks signals. A thread that blocks them "
                          "gives its time to whatever another thread is running. Call counts are "
                          "lower bounds."));
    else
        gms_notices_add(notices, "threads", GMS_NOTICE_INFO, cure, "%s",
                        _("The program runs threads, so call counts are lower bounds, and a thread "
                          "that blocks signals gives its time to another."));
}

/* The timer stops in a child, so its histogram stays an early state of its parent's. */
static gboolean may_be_child(const GmsRun *run, const guint64 *parent_samples)
{
    for (const GmsHit *hit = run->hits; hit < run->hits + run->n_hits; hit++)
        if (hit->samples > parent_samples[hit->bin])
            return FALSE;
    return TRUE;
}

static guint count_children(const GmsTally *tally)
{
    const GmsGmonData *gmon = tally->profile->gmon;
    const GmsRun *parent = gmon->runs, *end = gmon->runs + tally->profile->n_ranks;
    g_autofree guint64 *samples = g_new0(guint64, gmon->n_bins + 1);
    guint count = 0;

    for (const GmsRun *run = gmon->runs; run < end; run++)
        parent = run->samples > parent->samples ? run : parent;
    for (guint32 i = 0; i < parent->n_hits; i++)
        samples[parent->hits[i].bin] += parent->hits[i].samples;
    for (const GmsRun *run = gmon->runs; run < end; run++)
        count += run != parent && may_be_child(run, samples);
    return count;
}

gboolean gms_gmon_check_forks(const GmsTally *tally, GPtrArray *notices)
{
    const GmsProfile *profile = tally->profile;

    if (!(profile->gmon->roles & GMS_ROLE_FORKS))
        return FALSE;

    g_autofree char *cure = gms_trust_offer_recording(profile);
    guint children = count_children(tally);
    if (children > 0)
        gms_notices_add(notices, "forked", GMS_NOTICE_WARNING, cure,
                        ngettext("%u file is of a forked child, not of a rank. It repeats its "
                                 "parent’s samples and calls, and its own work has no time.",
                                 "%u files are of forked children, not of ranks. They repeat their "
                                 "parent’s samples and calls, and their own work has no time.",
                                 children),
                        children);
    else if (profile->gmon->roles & GMS_ROLE_DETACHES ||
             (profile->n_ranks == 1 && tally->samples < FEW_SAMPLES_BEFORE_FORK))
        gms_notices_add(notices, "forked", GMS_NOTICE_WARNING, cure, "%s",
                        _("The program forks, and sampling stops in the child. Work after the "
                          "fork has no time, however long it runs."));
    else
        return FALSE;
    return TRUE;
}
