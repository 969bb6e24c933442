#include "report/findings.h"

#include <glib/gi18n.h>

#include "model/advice/advice.h"

#define INDENT 3

static void print_finding(const GmsTerminal *terminal, const GmsFinding *finding, guint number)
{
    gms_terminal_end_line(terminal);
    if (finding->kind == GMS_FINDING_ADVICE)
        gms_terminal_paragraph(terminal, 0, GMS_STYLE_BOLD, "%u. %s", number, finding->title);
    else
        gms_terminal_notice(terminal, finding->kind == GMS_FINDING_WARNING, finding->title);

    gms_terminal_paragraph(terminal, INDENT, GMS_STYLE_PLAIN, "%s", finding->evidence);
    if (finding->saving)
        gms_terminal_paragraph(terminal, INDENT, GMS_STYLE_PLAIN, "%s", finding->saving);
    /* Translators: %s is what to do next, in whole sentences. */
    gms_terminal_paragraph(terminal, INDENT, GMS_STYLE_PLAIN, _("Next: %s"), finding->next_step);
}

void gms_findings_print(const GmsTally *tally, const GPtrArray *findings,
                        const GmsDocument *document)
{
    gms_document_print_title(document, tally);
    for (guint i = 0; i < findings->len; i++)
        print_finding(&document->terminal, findings->pdata[i], i + 1);
    if (findings->len == 0)
        gms_terminal_paragraph(&document->terminal, 0, GMS_STYLE_PLAIN, "%s",
                               _("Nothing stands out from the noise."));
}

void gms_findings_write(const GmsTally *tally, const GPtrArray *findings, const GPtrArray *notices,
                        const GmsDocument *document)
{
    static const char *const kinds[] = {
        [GMS_FINDING_ADVICE] = "advice",
        [GMS_FINDING_WARNING] = "warning",
        [GMS_FINDING_NOTE] = "info",
    };
    GmsRecords records = gms_records_begin(document->terminal.stream, document->format);

    if (records.is_json)
        gms_document_write_title(&records.json, tally);
    gms_records_begin_list(&records, "findings",
                           "id kind title evidence next_step saving_seconds saving_percent "
                           "function file line rank");
    for (guint i = 0; i < findings->len; i++) {
        const GmsFinding *finding = findings->pdata[i];

        gms_records_text(&records, finding->id);
        gms_records_text(&records, kinds[finding->kind]);
        gms_records_text(&records, finding->title);
        gms_records_text(&records, finding->evidence);
        gms_records_text(&records, finding->next_step);
        gms_records_number(&records, finding->saving_cost);
        gms_records_number(&records, 100 * finding->saving_share);
        gms_records_function(&records, tally->profile, finding->function);
        gms_records_place(&records, finding->place);
        gms_records_rank(&records, tally->profile, finding->index);
    }
    gms_records_end_list(&records);
    gms_records_end(&records, notices);
}
