#include "model/own/my-code.h"

#include <glib/gi18n.h>

#include "base/sort.h"
#include "base/text.h"
#include "model/notice.h"
#include "model/own/folding.h"
#include "model/wording.h"
#include "program/names.h"

GmsProfile *gms_my_code_new(GmsProfile *profile, const char *const *rules,
                            const GmsProgress *progress)
{
    GmsProfile *whole = gms_profile_get_whole(profile);

    gms_progress_report(progress, _("Reading debug information"), 0);
    g_autoptr(GmsFolding) folding = gms_folding_new(whole, rules, progress);
    if (!folding)
        return NULL;
    if (whole->samples)
        gms_fold_samples(folding);
    else
        gms_fold_gmon(folding);
    return gms_profile_ref(folding->profile);
}

gboolean gms_profile_is_my_code(const GmsProfile *profile)
{
    return profile->priv->whole != NULL;
}

const char *const *gms_my_code_get_rules(const GmsProfile *profile)
{
    return (const char *const *)profile->priv->code_rules;
}

static gboolean is_charged(const GmsProfile *profile, guint32 location)
{
    return gms_profile_is_my_code(profile) && profile->priv->library_callees[location];
}

double gms_tally_library_share(const GmsTally *tally, const char *const *rules)
{
    const GmsProfile *profile = tally->profile;
    const GmsFrames *frames = gms_tally_get_frames(tally, NULL);
    g_autoptr(GmsOwnCode) own = gms_own_code_new(profile, rules);
    double cost = 0;

    for (guint32 l = 0; l < profile->n_locations; l++)
        if (tally->locations[l].cost > 0 &&
            (is_charged(profile, l) ||
             !gms_own_code_has_place(own, profile->locations[l].function,
                                     frames->frames[frames->first[l]].place)))
            cost += tally->locations[l].cost;
    return gms_tally_share(tally, cost);
}

static int compare_costs(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const GmsLibraryCost *)b)->cost, ((const GmsLibraryCost *)a)->cost);
}

GArray *gms_tally_list_library_costs(const GmsTally *tally, GmsPlace place)
{
    const GmsProfile *profile = tally->profile;
    const GmsFrames *frames = gms_tally_get_frames(tally, NULL);
    GArray *costs = g_array_new(FALSE, TRUE, sizeof(GmsLibraryCost));
    g_auto(GmsKeyTable) names = {0};

    for (guint32 l = 0; l < profile->n_locations; l++) {
        if (tally->locations[l].cost == 0 || !is_charged(profile, l) ||
            !gms_place_equal(frames->frames[frames->first[l]].place, place))
            continue;

        g_autofree char *short_name = gms_name_shorten(profile->priv->library_callees[l]);
        const char *name = gms_text_intern(short_name);
        guint32 id = gms_key_table_add(&names, (guintptr)name, 0, 0);
        g_array_set_size(costs, names.count);
        g_array_index(costs, GmsLibraryCost, id).name = name;
        g_array_index(costs, GmsLibraryCost, id).cost += tally->locations[l].cost;
    }
    g_array_sort(costs, compare_costs);
    return costs;
}

void gms_my_code_add_notice(const GmsTally *tally, GPtrArray *notices)
{
    double cost = 0;

    for (guint32 l = 0; l < tally->profile->n_locations; l++)
        if (is_charged(tally->profile, l))
            cost += tally->locations[l].cost;
    if (cost > 0)
        gms_notices_add(notices, "my-code", GMS_NOTICE_INFO,
                        gms_profile_measures_totals(tally->profile)
                            ? _("The stack of each sample tells which line that is.")
                            : _("Where a library function was called and not inlined, the shares "
                                "of its callers are estimated from call counts."),
                        _("%s of the time is in library code, and is charged to your own lines."),
                        gms_format_percent(gms_tally_share(tally, cost)).text);
}
