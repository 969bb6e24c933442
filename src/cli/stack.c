#include <glib/gi18n.h>

#include "base/error.h"
#include "cli/commands.h"
#include "report/stacks.h"

gboolean gms_run_stack(GmsInvocation *invocation, GError **error)
{
    const GmsDocument *document = &invocation->document;

    if (!gms_invocation_parse(invocation, NULL, GMS_TAKES_PAGE | GMS_TAKES_TOP, error))
        return FALSE;

    g_autoptr(GmsProfile) profile =
        gms_invocation_load(invocation, gms_invocation_get_files(invocation), error);
    if (!profile)
        return FALSE;
    if (!profile->job->has_stacks)
        return gms_fail(error, GMS_ERROR_INVALID, profile->name,
                        _("no text core file is among the files"));

    g_autoptr(GArray) stacks = gms_stacks_choose(profile, invocation->options->ranks, error);
    if (!stacks || !gms_invocation_begin_output(invocation, error))
        return FALSE;
    if (document->format == GMS_FORMAT_TEXT)
        gms_stacks_print(profile, stacks, document);
    else
        gms_stacks_write(profile, stacks, document);
    return gms_invocation_end_output(invocation, profile->notices, error);
}
