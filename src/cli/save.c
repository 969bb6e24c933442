#include "load/save.h"

#include <glib/gi18n.h>

#include "cli/commands.h"
#include "cli/values.h"

gboolean gms_run_save(GmsInvocation *invocation, GError **error)
{
    gboolean no_sources = FALSE;
    const GOptionEntry entries[] = {
        GMS_FLAG("no-sources", &no_sources, N_("Leave the source files out")),
        G_OPTION_ENTRY_NULL,
    };

    if (!gms_invocation_parse(invocation, entries, GMS_TAKES_TARGET, error))
        return FALSE;

    g_autoptr(GmsProfile) profile =
        gms_invocation_load(invocation, gms_invocation_get_files(invocation), error);
    g_autoptr(GmsRankSet) ranks =
        profile ? gms_rank_set_parse(profile, invocation->options->ranks, error) : NULL;
    g_autoptr(GPtrArray) notices = gms_notices_new();
    if (!ranks ||
        !gms_archive_save(profile, invocation->options->ranks ? ranks : NULL, NULL, !no_sources,
                          invocation->document.progress, invocation->output_path, notices, error))
        return FALSE;
    gms_invocation_tell(invocation, profile->notices);
    gms_invocation_tell(invocation, notices);
    return TRUE;
}
