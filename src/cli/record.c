#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "base/error.h"
#include "base/installation.h"
#include "cli/commands.h"

void gms_become_recorder(char **words, GError **error)
{
    g_autofree char *path = gms_installation_find_recorder(error);

    if (!path)
        return;
    words[0] = GMS_CLI_NAME " record";
    execv(path, words);
    gms_fail_errno(error, path, errno);
}

gboolean gms_run_record(GmsInvocation *invocation, GError **error)
{
    return gms_fail(error, GMS_ERROR_USAGE, "record",
                    _("this command must be the first word, before its options"));
}
