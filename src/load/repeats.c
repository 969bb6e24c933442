#include "load/repeats.h"

#include <glib/gi18n.h>

#include "base/error.h"
#include "base/sort.h"
#include "base/text.h"
#include "load/inputs/folder.h"
#include "model/notice.h"
#include "model/repeats.h"
#include "model/tally.h"

static char *name_run(const GmsProfile *run)
{
    g_autofree char *folder = gms_folder_of_run(run->ranks[0].input->name);

    return gms_text_clean(g_str_equal(folder, ".") ? run->ranks[0].input->name : folder);
}

static gboolean is_same_file(const GmsInput *a, const GmsInput *b)
{
    return g_str_equal(a->path, b->path) && a->modified.tv_sec == b->modified.tv_sec &&
           a->modified.tv_nsec == b->modified.tv_nsec;
}

static gboolean check_alike(const GmsProfile *run, const GmsProfile *other, GError **error)
{
    if (run->n_ranks == 0 || other->n_ranks == 0)
        return gms_fail(error, GMS_ERROR_INVALID, run->name, _("core files have no repeats"));

    g_autofree char *name = name_run(run), *other_name = name_run(other);
    if (is_same_file(run->ranks[0].input, other->ranks[0].input))
        return gms_fail(error, GMS_ERROR_INVALID, name, _("this run is open already"));
    if (!run->samples != !other->samples ||
        !g_str_equal(run->metrics[0].name, other->metrics[0].name) ||
        run->metrics[0].unit != other->metrics[0].unit)
        return gms_fail(error, GMS_ERROR_INVALID, name,
                        _("this run was profiled in another way than %s, so it is not a repeat"),
                        other_name);
    if (run->metrics[0].unit != GMS_UNIT_SAMPLES &&
        !gms_program_same_build(run->modules[0].program, other->modules[0].program))
        return gms_repeats_refuse_build(name, other, error);
    if (run->n_ranks != other->n_ranks)
        return gms_fail(error, GMS_ERROR_INVALID, name,
                        ngettext("this run has %u rank and %s has %u, so it is not a repeat; "
                                 "compare the two instead",
                                 "this run has %u ranks and %s has %u, so it is not a repeat; "
                                 "compare the two instead",
                                 run->n_ranks),
                        run->n_ranks, other_name, other->n_ranks);
    return TRUE;
}

gboolean gms_repeats_refuse_build(const char *name, const GmsProfile *other, GError **error)
{
    g_autofree char *other_name = name_run(other);

    return gms_fail(error, GMS_ERROR_TWO_BUILDS, name,
                    _("this run is of another build than %s, so it is not a repeat; compare the "
                      "two instead"),
                    other_name);
}

/* Only one run is shown, so what is wrong with another would else go unsaid. */
static void take_repeat(GmsProfile *profile, GmsProfile *repeat)
{
    g_autofree char *name = name_run(repeat);

    gms_profile_add_repeat(profile, repeat);
    for (guint i = 0; i < repeat->notices->len; i++) {
        const GmsNotice *notice = repeat->notices->pdata[i];

        if (notice->level == GMS_NOTICE_WARNING && !gms_notices_find(profile->notices, notice->id))
            gms_notices_add(profile->notices, notice->id, notice->level, notice->cure, "%s: %s",
                            name, notice->cause);
    }
}

static void tell_runs(GmsProfile *profile, gboolean is_median)
{
    g_autofree char *name = name_run(profile);
    guint32 count = gms_profile_count_runs(profile);
    guint place;

    if (g_ptr_array_find(profile->notices, gms_notices_find(profile->notices, "repeats"), &place))
        g_ptr_array_remove_index(profile->notices, place);
    gms_notices_add(profile->notices, "repeats", GMS_NOTICE_INFO,
                    _("A comparison uses the mean of all, and their spread."),
                    is_median
                        ? ngettext("Of %u repeated run, %s is shown, whose time is the median.",
                                   "Of %u repeated runs, %s is shown, whose time is the "
                                   "median.",
                                   count)
                        : ngettext("Of %u repeated run, %s is shown.",
                                   "Of %u repeated runs, %s is shown.", count),
                    count, name);
}

GmsProfile *gms_repeats_join(const GPtrArray *runs, GError **error)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, runs->len);

    if (runs->len == 1)
        return gms_profile_ref(runs->pdata[0]);
    for (guint i = 0; i < runs->len; i++) {
        if (i > 0 && !check_alike(runs->pdata[i], runs->pdata[0], error))
            return NULL;
        g_autoptr(GmsTally) tally = gms_tally_new(runs->pdata[i], NULL);
        order[i] = (GmsKeyed){gms_sort_key_of_double(tally->cost), i};
    }
    gms_sort_keyed(order, runs->len);

    GmsProfile *median = runs->pdata[order[(runs->len - 1) / 2].id];
    for (guint i = 0; i < runs->len; i++)
        if (runs->pdata[i] != median)
            take_repeat(median, runs->pdata[i]);
    tell_runs(median, TRUE);
    return gms_profile_ref(median);
}

static gboolean check_fits(const GmsProfile *profile, const GmsProfile *other, GError **error)
{
    for (guint32 i = 0; i < gms_profile_count_runs(profile); i++)
        if (!check_alike(gms_profile_get_run(profile, i), other, error))
            return FALSE;
    return TRUE;
}

gboolean gms_repeats_add(GmsProfile *profile, const GmsProfile *other, GError **error)
{
    guint32 count = gms_profile_count_runs(other);

    for (guint32 i = 0; i < count; i++)
        if (!check_fits(profile, gms_profile_get_run(other, i), error))
            return FALSE;
    for (guint32 i = 0; i < count; i++)
        take_repeat(profile, gms_profile_get_run(other, i));
    tell_runs(profile, FALSE);
    return TRUE;
}

void gms_repeats_carry_over(GmsProfile *profile, const GmsProfile *old)
{
    for (guint32 i = 1; i < gms_profile_count_runs(old); i++) {
        GmsProfile *run = gms_profile_get_run(old, i);

        if (g_strv_equal((const char **)run->inputs->paths, (const char **)old->inputs->paths) ||
            !check_fits(profile, run, NULL))
            continue;
        take_repeat(profile, run);
        tell_runs(profile, FALSE);
    }
}
