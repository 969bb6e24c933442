#include "load/save.h"

#include <glib/gi18n.h>

#include "cli/commands.h"
#include "cli/values.h"
#include "load/load.h"

gboolean gms_run_save(GmsInvocation *invocation, GError **error)
{
    gboolean no_sources = FALSE;
    g_autofree char *baseline_path = NULL;
    const GOptionEntry entries[] = {
        GMS_FLAG("no-sources", &no_sources, N_("Leave the source files out")),
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline_path,
         N_("Save a comparison with this earlier run"), N_("FILE")},
        G_OPTION_ENTRY_NULL,
    };

    if (!gms_invocation_parse(invocation, entries, GMS_TAKES_TARGET, error))
        return FALSE;

    g_autoptr(GmsProfile) profile =
        gms_invocation_load(invocation, gms_invocation_get_files(invocation), error);
    g_autoptr(GmsRankSet) ranks =
        profile ? gms_rank_set_parse(profile, invocation->options->ranks, error) : NULL;
    g_autoptr(GPtrArray) notices = gms_notices_new();
    g_autoptr(GmsProfile) baseline = NULL;
    if (!ranks)
        return FALSE;
    if (baseline_path || profile->inputs->has_baseline) {
        baseline =
            baseline_path
                ? gms_invocation_load(invocation, (const char *[]){baseline_path, NULL}, error)
                : gms_profile_load_baseline(profile, invocation->document.progress, error);
        if (!baseline)
            return FALSE;
    }
    if (!gms_archive_save(profile, baseline, invocation->options->ranks ? ranks : NULL, NULL,
                          !no_sources, invocation->document.progress, invocation->output_path,
                          notices, error))
        return FALSE;
    gms_invocation_tell(invocation, profile->notices);
    gms_invocation_tell(invocation, notices);
    return TRUE;
}
