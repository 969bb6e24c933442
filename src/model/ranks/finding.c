#include "model/ranks/finding.h"

#include "base/text.h"

static void free_finding(gpointer data)
{
    GmsFinding *finding = data;

    g_free(finding->title);
    g_free(finding->evidence);
    g_free(finding->next_step);
    g_free(finding->saving);
    g_free(finding);
}

GPtrArray *gms_findings_new(void)
{
    return g_ptr_array_new_with_free_func(free_finding);
}

GmsFinding *gms_findings_add(GPtrArray *findings, const char *id, const char *next_step,
                             const char *title_format, ...)
{
    GmsFinding *finding = g_new(GmsFinding, 1);
    va_list arguments;

    va_start(arguments, title_format);
    *finding = (GmsFinding){.id = id,
                            .title = g_strdup_vprintf(title_format, arguments),
                            .next_step = g_strdup(next_step),
                            .function = GMS_NONE,
                            .index = GMS_NONE};
    va_end(arguments);
    g_ptr_array_add(findings, finding);
    return finding;
}

void gms_finding_set_saving(GmsFinding *finding, const char *sentence, double seconds, double whole)
{
    finding->saving_seconds = seconds;
    finding->saving_share = MIN(seconds / whole, 1);
    finding->saving = g_strdup_printf(sentence, gms_format_seconds(seconds).text,
                                      gms_format_percent(finding->saving_share).text);
}
