#include "report/page.h"

#include <glib/gi18n.h>

#include "base/text.h"
#include "graph/caption.h"

GmsCutter gms_page_cutter(const GmsPage *page, guint usual_rows)
{
    if (page->has_cutoff || page->format != GMS_FORMAT_TEXT)
        return (GmsCutter){.cutoff = page->cutoff};
    return (GmsCutter){.cutoff = {.top = usual_rows}};
}

guint gms_page_count_rows(const GmsPage *page, guint usual_rows, guint count)
{
    guint top = gms_page_cutter(page, usual_rows).cutoff.top;

    return top > 0 ? MIN(top, count) : count;
}

const char *gms_page_name(const GmsPage *page, const GmsProfile *profile, guint32 function)
{
    return page->full_names ? gms_profile_function_name(profile, function)
                            : gms_profile_function_short_name(profile, function);
}

void gms_page_print_facts(const GmsPage *page, GmsStyle style, const char *subject,
                          const char *facts)
{
    g_autofree char *rest = g_strconcat(GMS_FACT_SEPARATOR, facts, NULL);

    gms_terminal_message(&page->terminal, style, subject, rest);
}

void gms_page_print_title(const GmsPage *page, const GmsTally *tally)
{
    g_autofree char *facts = gms_caption_of_tally(tally);

    gms_page_print_facts(page, GMS_STYLE_BOLD, tally->profile->name, facts);
}

void gms_page_write_title(GmsJson *json, const GmsTally *tally)
{
    gms_json_text(json, "executable", tally->profile->name);
    gms_json_number(json, "rank_count", tally->ranks->count);
    gms_json_text(json, "combine", tally->combine == GMS_COMBINE_MEAN ? "mean" : "sum");
    gms_json_number(json, "samples", tally->samples);
    gms_json_number(json, "seconds", tally->seconds);
}

void gms_page_print_rest(const GmsPage *page, guint taken, guint count)
{
    if (taken < count)
        gms_terminal_paragraph(&page->terminal, 2, GMS_STYLE_DIM,
                               /* Translators: %s counts rows of a table. */
                               ngettext("%s more is not shown; --top 0 shows all.",
                                        "%s more are not shown; --top 0 shows all.", count - taken),
                               gms_format_count(count - taken).text);
}

void gms_page_explain_no_lines(const GmsPage *page, const GmsProfile *profile)
{
    if (!gms_program_get_info(profile->modules[0].program)->has_lines)
        gms_terminal_paragraph(&page->terminal, 2, GMS_STYLE_DIM, "%s",
                               _("The executable has no debug information. Build it with -g, or "
                                 "name the folder of its debug file with --debug-dir."));
}
