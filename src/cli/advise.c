#include "cli/commands.h"
#include "model/advice/advice.h"
#include "model/trust.h"
#include "report/findings.h"

gboolean gms_run_advise(GmsInvocation *invocation, GError **error)
{
    const GmsDocument *document = &invocation->document;

    if (!gms_invocation_parse(invocation, NULL,
                              GMS_TAKES_PAGE | GMS_TAKES_CSV | GMS_TAKES_TOP | GMS_TAKES_MEAN,
                              error))
        return FALSE;

    g_autoptr(GmsTally) tally = gms_invocation_tally(invocation, error);
    if (!tally)
        return FALSE;

    g_autoptr(GmsLines) lines = gms_lines_new(tally, document->progress);
    g_autoptr(GmsLoops) loops = gms_loops_new(tally);
    g_autoptr(GmsSpread) spread =
        tally->query.ranks->count > 1 ? gms_spread_new(tally->profile, &tally->query) : NULL;
    g_autoptr(GPtrArray) notices = gms_trust_check(tally);
    g_autoptr(GPtrArray) findings = gms_advice_new(tally, lines, loops, spread, notices);
    guint n_findings = findings->len;
    g_ptr_array_set_size(findings, gms_document_count_rows(document, 0, n_findings));

    if (!gms_invocation_begin_output(invocation, error))
        return FALSE;
    if (document->format == GMS_FORMAT_TEXT)
        gms_findings_print(tally, findings, document);
    else
        gms_findings_write(tally, findings, notices, document);
    /* The notices are among the findings, unless those were cut short. */
    return gms_invocation_end_output(invocation, findings->len < n_findings ? notices : NULL,
                                     error);
}
