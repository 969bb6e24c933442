#include "load/samples/remarks.h"

#include <glib/gi18n.h>

#include "model/notice.h"

static void remark_on_cut_files(GmsProfile *profile, const GmsTracePart *parts)
{
    const char *first = NULL;
    guint others = 0;

    for (guint32 rank = 0; rank < profile->n_ranks; rank++) {
        if (parts[rank].trace->cut_short && first)
            others++;
        else if (parts[rank].trace->cut_short)
            first = profile->ranks[rank].file;
    }
    if (!first)
        return;

    const char *cure = _("The results are those of the samples before that.");
    if (others == 0)
        gms_notices_add(profile->notices, "cut-short", GMS_NOTICE_WARNING, cure,
                        _("%s ends early."), first);
    else
        gms_notices_add(
            profile->notices, "cut-short", GMS_NOTICE_WARNING, cure,
            ngettext("%s and %s other file end early.", "%s and %s other files end early.", others),
            first, gms_format_count(others).text);
}

static void remark_on_metrics(GmsProfile *profile, const GmsTracePart *parts)
{
    double lost = 0;
    gboolean lacks_stacks = FALSE;

    for (guint32 rank = 0; rank < profile->n_ranks; rank++) {
        const GArray *metrics = parts[rank].trace->metrics;

        for (guint32 m = 0; m < metrics->len; m++) {
            lost += (double)g_array_index(metrics, GmsTraceMetric, m).lost;
            lacks_stacks |= !g_array_index(metrics, GmsTraceMetric, m).has_stacks;
        }
    }
    if (lacks_stacks)
        gms_notices_add(
            profile->notices, "no-stacks", GMS_NOTICE_WARNING,
            _("Record with “perf record --call-graph dwarf” or “gmonscope-cli record”."),
            _("The samples have no stacks, so callers and totals are not known."));
    if (lost > 0)
        gms_notices_add(profile->notices, "lost-samples", GMS_NOTICE_WARNING,
                        _("Record at a lower rate."),
                        ngettext("%s sample was lost while recording.",
                                 "%s samples were lost while recording.", MIN(lost, G_MAXINT)),
                        gms_format_count(lost).text);
}

static void remark_on_job(GmsProfile *profile, const GmsTracePart *parts)
{
    for (guint32 rank = 1; rank < profile->n_ranks; rank++) {
        if (g_strcmp0(parts[0].trace->job, parts[rank].trace->job) == 0)
            continue;
        gms_notices_add(profile->notices, "mixed-runs", GMS_NOTICE_WARNING,
                        _("Keep the files of each run in a folder of their own."),
                        _("%s and %s are of different jobs."), profile->ranks[0].file,
                        profile->ranks[rank].file);
        return;
    }
}

void gms_remark_on_traces(GmsProfile *profile, const GmsTracePart *parts)
{
    remark_on_cut_files(profile, parts);
    remark_on_metrics(profile, parts);
    remark_on_job(profile, parts);
}
