#include <glib/gi18n.h>

#include "cli/commands.h"
#include "cli/meter.h"
#include "cli/sides.h"
#include "cli/values.h"
#include "graph/flame/page.h"
#include "model/trust.h"

#define LEAST_WIDTH 400
#define MOST_WIDTH 20000

gboolean gms_run_flame(GmsInvocation *invocation, GError **error)
{
    g_autofree char *format_name = NULL, *search = NULL, *width = NULL, *baseline = NULL;
    gboolean bottom_up = FALSE, inlined = FALSE;
    GmsFlamePage page = {.width = GMS_FLAME_PAGE_WIDTH};
    const GOptionEntry entries[] = {
        GMS_TEXT("format", &format_name, N_("Write this format, whatever the name of the output"),
                 "svg|pdf|png"),
        GMS_FLAG("bottom-up", &bottom_up,
                 N_("Start from the hot functions, and go to their callers")),
        GMS_FLAG("inlined", &inlined, N_("Give inlined functions frames of their own")),
        GMS_TEXT("search", &search, N_("Highlight the functions that match, and add up their time"),
                 N_("PATTERN")),
        GMS_TEXT("baseline", &baseline, N_("Color by the change since this folder or archive"),
                 N_("RUN")),
        GMS_TEXT("pixels", &width, N_("Make the graph N pixels wide"), N_("N")),
        GMS_FLAG("dark", &page.dark, N_("Use colors for a dark background")),
        G_OPTION_ENTRY_NULL,
    };

    if (!gms_invocation_parse(invocation, entries, GMS_TAKES_TARGET | GMS_TAKES_MEAN, error) ||
        !gms_value_picture_format(format_name, invocation->output_path, FALSE, &page.format,
                                  error) ||
        !gms_value_count("--pixels", width, LEAST_WIDTH, MOST_WIDTH, &page.width, error))
        return FALSE;

    g_autoptr(GmsTally) tally = gms_invocation_tally(invocation, error);
    if (!tally)
        return FALSE;

    g_autoptr(GmsDiff) diff =
        baseline ? gms_sides_compare_with(invocation, baseline, tally, error) : NULL;
    if (baseline && !diff)
        return FALSE;

    GmsTreeFlags flags = (bottom_up ? GMS_TREE_BOTTOM_UP : 0) | (inlined ? GMS_TREE_INLINED : 0);
    g_autoptr(GmsFlame) flame = gms_flame_new(diff ? diff->after : tally, diff, flags, search,
                                              (const char *const *)invocation->code_rules->pdata);
    g_autoptr(GPtrArray) notices = diff ? gms_sides_check(diff) : gms_trust_check(tally);
    if (inlined && !(flame->flags & GMS_TREE_INLINED))
        gms_notices_add(notices, "no-stacks", GMS_NOTICE_WARNING,
                        _("For whole stacks, use “gmonscope-cli record”."),
                        _("This profile has no stacks, so inlined functions get no frames."));
    gms_meter_hide();
    if (!gms_flame_export(flame, &page, invocation->output_path, NULL, error))
        return FALSE;
    gms_invocation_tell(invocation, notices);
    return TRUE;
}
