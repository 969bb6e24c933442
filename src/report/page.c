#include "report/page.h"

#include <glib/gi18n.h>

#include "base/text.h"

#define MOST_RANK_ITEMS 6

GmsCutter gms_page_cutter(const GmsPage *page, guint usual_rows)
{
    if (page->has_cutoff || page->format != GMS_FORMAT_TEXT)
        return (GmsCutter){.cutoff = page->cutoff};
    return (GmsCutter){.cutoff = {.top = usual_rows}};
}

const char *gms_page_name(const GmsPage *page, const GmsProfile *profile, guint32 function)
{
    return page->full_names ? gms_profile_function_name(profile, function)
                            : gms_profile_function_short_name(profile, function);
}

static gboolean is_mean(const GmsTally *tally)
{
    return tally->combine == GMS_COMBINE_MEAN && tally->ranks->count > 1;
}

/* NULL for a lone process. */
static char *describe_ranks(const GmsTally *tally)
{
    guint count = tally->ranks->count;

    if (tally->profile->n_ranks <= 1)
        return NULL;
    if (count == tally->profile->n_ranks)
        return g_strdup_printf(is_mean(tally)
                                   ? ngettext("mean of %s rank", "mean of %s ranks", count)
                                   : ngettext("sum of %s rank", "sum of %s ranks", count),
                               gms_format_count(count).text);

    g_autofree char *list = gms_rank_set_to_text(tally->profile, tally->ranks, MOST_RANK_ITEMS);
    return g_strdup_printf(count == 1       ? _("rank %s")
                           : is_mean(tally) ? _("mean of ranks %s")
                                            : _("sum of ranks %s"),
                           list);
}

void gms_page_print_labelled_title(const GmsPage *page, const char *label, const GmsTally *tally)
{
    g_autofree char *ranks = describe_ranks(tally);
    g_autofree char *time = g_strdup_printf(_("%s sampled inside this executable"),
                                            gms_format_seconds(tally->seconds).text);
    g_autofree char *samples = g_strdup_printf(ngettext("%s sample", "%s samples", tally->samples),
                                               gms_format_count(tally->samples).text);
    g_autofree char *facts =
        g_strjoin(" · ", label ? tally->profile->name : "", time, samples, ranks, NULL);

    gms_terminal_message(&page->terminal, GMS_STYLE_BOLD, label ? label : tally->profile->name,
                         facts);
}

void gms_page_print_title(const GmsPage *page, const GmsTally *tally)
{
    gms_page_print_labelled_title(page, NULL, tally);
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
