#include "model/gmon/sum.h"

#include "cli/commands.h"

gboolean gms_run_sum(GmsInvocation *invocation, GError **error)
{
    if (!gms_invocation_parse(invocation, NULL, GMS_TAKES_TARGET, error))
        return FALSE;
    invocation->options->pool_runs = TRUE;

    g_autoptr(GmsProfile) profile =
        gms_invocation_load(invocation, gms_invocation_get_files(invocation), error);
    g_auto(GmsQuery) query = {0};
    if (!profile ||
        !gms_invocation_make_query(invocation, profile, invocation->options->ranks, &query,
                                   error) ||
        !gms_sum_save(profile, query.ranks, invocation->output_path, error))
        return FALSE;
    gms_invocation_tell(invocation, profile->notices);
    return TRUE;
}
