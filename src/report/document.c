#include "report/document.h"

#include <glib/gi18n.h>

#include "base/text.h"
#include "graph/caption.h"
#include "model/labels.h"
#include "model/own/my-code.h"
#include "model/wording.h"
#include "program/named.h"

GmsCutter gms_document_cutter(const GmsDocument *document, guint usual_rows)
{
    if (document->has_cutoff || document->format != GMS_FORMAT_TEXT)
        return (GmsCutter){.cutoff = document->cutoff};
    return (GmsCutter){.cutoff = {.top = usual_rows}};
}

guint gms_document_count_rows(const GmsDocument *document, guint usual_rows, guint count)
{
    guint top = gms_document_cutter(document, usual_rows).cutoff.top;

    return top > 0 ? MIN(top, count) : count;
}

const char *gms_document_name(const GmsDocument *document, const GmsProfile *profile,
                              guint32 function)
{
    gms_profile_prepare_labels(profile, &function, 1);
    return document->full_names ? gms_profile_function_name(profile, function)
                                : gms_profile_function_label(profile, function);
}

void gms_document_print_facts(const GmsDocument *document, GmsStyle style, const char *subject,
                              const char *facts)
{
    g_autofree char *rest = g_strconcat(GMS_FACT_SEPARATOR, facts, NULL);

    gms_terminal_message(&document->terminal, style, subject, rest);
}

void gms_document_print_title(const GmsDocument *document, const GmsTally *tally)
{
    g_autofree char *facts = gms_caption_of_tally(tally);

    gms_document_print_facts(document, GMS_STYLE_BOLD, tally->profile->name, facts);
}

void gms_document_write_title(GmsJson *json, const GmsTally *tally)
{
    gms_json_text(json, "executable", tally->profile->name);
    gms_json_number(json, "rank_count", tally->query.ranks->count);
    gms_json_text(json, "combine", tally->query.combine == GMS_COMBINE_MEAN ? "mean" : "sum");
    gms_json_text(json, "code", gms_profile_is_my_code(tally->profile) ? "own" : "all");
    gms_json_number(json, "samples", tally->samples);
    gms_json_number(json, "seconds", tally->cost);
    gms_document_write_method(json, tally);
}

void gms_document_write_method(GmsJson *json, const GmsTally *tally)
{
    static const char *const units[] = {[GMS_UNIT_SECONDS] = "seconds",
                                        [GMS_UNIT_EVENTS] = "events",
                                        [GMS_UNIT_SAMPLES] = "samples"};

    gms_json_text(json, "totals",
                  gms_profile_measures_totals(tally->profile) ? "measured" : "estimated");
    gms_json_text(json, "metric", tally->profile->metrics[tally->query.metric].name);
    gms_json_text(json, "unit", units[tally->unit]);
}

void gms_document_print_rest(const GmsDocument *document, guint taken, guint count)
{
    if (taken < count)
        gms_terminal_paragraph(&document->terminal, 2, GMS_STYLE_DIM,
                               /* Translators: %s counts rows of a table. */
                               ngettext("%s more is not shown; --top 0 shows all.",
                                        "%s more are not shown; --top 0 shows all.", count - taken),
                               gms_format_count(count - taken).text);
}

void gms_document_explain_no_lines(const GmsDocument *document, const GmsProfile *profile)
{
    const GmsProgram *program = profile->modules[0].program;

    if (!gms_program_get_info(program)->has_lines && !gms_program_is_named(program))
        gms_terminal_paragraph(&document->terminal, 2, GMS_STYLE_DIM, "%s",
                               _("The executable has no debug information. Build it with -g, or "
                                 "name the folder of its debug file with --debug-dir."));
}
