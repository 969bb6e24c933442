#include "model/diff/diff.h"

#include <glib/gi18n.h>

#include "model/diff/side.h"
#include "model/notice.h"
#include "model/own/my-code.h"
#include "model/trust.h"
#include "program/named.h"

/* Whether the executables have the same code, and so has each library that both sides ran. */
static gboolean have_same_code(const GmsProfile *before, const GmsProfile *after)
{
    for (guint32 b = 0; b < before->n_modules; b++) {
        GmsProgram *old = before->modules[b].program;

        for (guint32 a = 0; a < after->n_modules; a++) {
            GmsProgram *new = after->modules[a].program;

            if (gms_program_is_named(old) || gms_program_is_named(new)) {
                if (a + b == 0)
                    return FALSE;
            } else if ((a + b == 0 || g_str_equal(gms_program_get_info(old)->name,
                                                  gms_program_get_info(new)->name)) &&
                       !gms_program_same_build(old, new)) {
                return FALSE;
            }
        }
    }
    return TRUE;
}

static void check_same_code(const GmsDiff *diff, GPtrArray *notices)
{
    const GmsProfile *before = diff->before->profile, *after = diff->after->profile;
    gboolean has_calls =
        gms_profile_has(before, GMS_HAS_CALL_COUNTS) && gms_profile_has(after, GMS_HAS_CALL_COUNTS);

    if (before == after || diff->scaling || !have_same_code(before, after) ||
        diff->before->query.ranks->count != diff->after->query.ranks->count)
        return;
    for (guint32 i = 0; has_calls && i < diff->n_rows; i++)
        if (diff->rows[i].calls_changed)
            return;
    gms_notices_add(
        notices, "same-code", GMS_NOTICE_INFO,
        _("Look at the input, the environment and the load on the machine. If you meant "
          "to compare two builds, check that you rebuilt."),
        "%s",
        has_calls ? _("Both sides have the same code and the same call counts, so the "
                      "code is not the cause of any difference.")
                  : _("Both sides ran the same code, so a change in it is not the cause "
                      "of any difference."));
}

static void check_kinds(const GmsDiff *diff, GPtrArray *notices)
{
    const GmsDiffSide *side = diff->before->profile->samples ? diff->before_side : diff->after_side;
    const GmsTally *tally = side->tallies[0];

    if (!side->gmon)
        return;
    if (gms_profile_is_my_code(tally->profile))
        gms_notices_add(notices, "different-kinds", GMS_NOTICE_WARNING,
                        _("Compare all code, or profile both runs in the same way."),
                        _("A gmon file does not see shared libraries, so only one side charges "
                          "their time to your code."));
    else
        gms_notices_add(notices, "different-kinds", GMS_NOTICE_WARNING,
                        _("Profile both runs in the same way, since -pg also slows the code."),
                        _("A gmon file sees only self time inside the executable. Totals are not "
                          "compared, nor the %s that the other side spent elsewhere."),
                        gms_format_cost(tally->unit, MAX(tally->cost - side->costs[0], 0)).text);
}

void gms_diff_add_notices(const GmsDiff *diff, GPtrArray *notices)
{
    g_autoptr(GPtrArray) earlier = gms_trust_check(diff->before);
    g_autoptr(GPtrArray) all = gms_notices_new();

    check_kinds(diff, all);
    gms_notices_extend(all, notices);
    for (guint i = 0; i < earlier->len; i++) {
        const GmsNotice *notice = earlier->pdata[i];
        const GmsNotice *later = gms_notices_find(notices, notice->id);

        /* Which earlier run is shown hardly matters, and all of them lend their samples. */
        if (diff->n_before_runs > 1 &&
            (g_str_equal(notice->id, "repeats") || g_str_equal(notice->id, "few-samples")))
            continue;
        if (!later || !g_str_equal(later->cause, notice->cause))
            /* Translators: %s is a warning about the earlier of two runs. */
            gms_notices_add(all, notice->id, notice->level, notice->cure, _("Before: %s"),
                            notice->cause);
    }
    check_same_code(diff, all);

    g_ptr_array_set_size(notices, 0);
    for (int level = GMS_NOTICE_WARNING; level >= GMS_NOTICE_INFO; level--)
        for (guint i = 0; i < all->len; i++)
            if ((int)((GmsNotice *)all->pdata[i])->level == level)
                g_ptr_array_add(notices, g_ptr_array_steal_index(all, i--));
}
