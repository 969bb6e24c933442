#include <glib/gi18n.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/values.h"
#include "model/trust.h"
#include "report/export/folded.h"
#include "report/export/pprof.h"

#define FORMATS "folded, pprof"
enum { FORMAT_FOLDED, FORMAT_PPROF };

static GPtrArray *list_notices(const GmsTally *tally)
{
    GPtrArray *notices = gms_trust_check(tally);

    if (!gms_profile_has(tally->profile, GMS_HAS_STACKS) && !gms_notices_find(notices, "no-stacks"))
        gms_notices_add(notices, "no-stacks", GMS_NOTICE_WARNING,
                        _("For whole stacks, use “gmonscope-cli record”."),
                        _("This profile has no stacks, so the export holds self time only."));
    return notices;
}

gboolean gms_run_export(GmsInvocation *invocation, GError **error)
{
    g_autofree char *format_name = NULL;
    gboolean inlined = FALSE;
    guint format = FORMAT_FOLDED;
    const GOptionEntry entries[] = {
        GMS_TEXT("format", &format_name, N_("Write this format"), "folded|pprof"),
        GMS_FLAG("inlined", &inlined, N_("Give inlined functions frames of their own")),
        G_OPTION_ENTRY_NULL,
    };

    if (!gms_invocation_parse(invocation, entries, GMS_TAKES_OUTPUT | GMS_TAKES_FILTERS, error) ||
        !gms_value_choice("--format", format_name, FORMATS, &format, error))
        return FALSE;
    if (!format_name)
        return gms_fail(error, GMS_ERROR_USAGE, "--format", _("name one of: %s"), FORMATS);
    if (format == FORMAT_PPROF && !invocation->output_path && isatty(STDOUT_FILENO))
        return gms_fail(error, GMS_ERROR_USAGE, "--format",
                        _("pprof’s format is not text, so name a file with -o FILE"));

    g_autoptr(GmsTally) tally = gms_invocation_tally(invocation, error);
    if (!tally)
        return FALSE;

    g_autoptr(GPtrArray) notices = list_notices(tally);
    if (!gms_invocation_begin_output(invocation, error))
        return FALSE;

    FILE *stream = invocation->document.terminal.stream;
    if (format == FORMAT_FOLDED)
        gms_export_folded(tally, inlined, stream);
    else if (!gms_export_pprof(tally, stream, error))
        return FALSE;
    return gms_invocation_end_output(invocation, notices, error);
}
