#include "load/samples/remarks.h"

#include <glib/gi18n.h>

#include "load/samples/processes.h"
#include "model/notice.h"

#define NOTABLE_CUT_SHARE 0.05
#define NOTABLE_UNSAMPLED_SHARE 0.1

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

static gboolean is_user_only(const GmsTrace *trace)
{
    const GmsTraceMetric *metric = (const GmsTraceMetric *)(void *)trace->metrics->data;

    return trace->metrics->len > 0 && g_str_equal(metric->name, "cpu") &&
           metric->scope == GMS_TRACE_SCOPE_USER;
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
    if (is_user_only(parts[0].trace))
        gms_notices_add(profile->notices, "user-only", GMS_NOTICE_INFO,
                        _("“gmonscope-cli record --method timer” counts that time too."),
                        _("Time in the kernel was not sampled."));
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
        gms_notices_add(
            profile->notices, "several-jobs", GMS_NOTICE_WARNING,
            _("Keep each run in a folder of its own: run1, run2 and so on open as repeats."),
            _("%s and %s are of different jobs."), profile->ranks[0].file,
            profile->ranks[rank].file);
        return;
    }
}

/* The build id of a part's busiest executable, or else its path. NULL if the file names none. */
static const char *identify_program(const GmsTracePart *part, const GmsTrace *merged)
{
    guint32 id = gms_trace_parts_find_executable(part, 1, merged->modules->len);

    if (id == GMS_NONE)
        return NULL;

    const GmsTraceModule *module = &g_array_index(merged->modules, GmsTraceModule, id);
    return module->build_id ? module->build_id : module->path;
}

/* The ranks of one job may run different programs, but their files then say which rank they are. */
static void remark_on_programs(GmsProfile *profile, const GmsTracePart *parts,
                               const GmsTrace *merged)
{
    const char *first = profile->ranks_guessed ? identify_program(parts, merged) : NULL;

    for (guint32 rank = 1; first && rank < profile->n_ranks; rank++) {
        const char *other = identify_program(&parts[rank], merged);

        if (!other || g_str_equal(first, other))
            continue;
        gms_notices_add(
            profile->notices, "several-jobs", GMS_NOTICE_WARNING,
            _("Open them one at a time, or compare them."),
            _("%s and %s are of different programs or builds, and are added up as ranks."),
            parts[0].input->name, parts[rank].input->name);
        return;
    }
}

/* By stack: whether it did not reach its root. NULL if all did. */
static guint8 *find_cut_stacks(const GmsTrace *trace)
{
    g_autofree guint8 *is_cut = g_new0(guint8, trace->stacks->len + 1);
    gboolean any = FALSE;

    for (guint32 s = 0; s < trace->stacks->len; s++) {
        GmsTraceStack stack = g_array_index(trace->stacks, GmsTraceStack, s);

        is_cut[s] = stack.caller != GMS_NONE
                        ? is_cut[stack.caller]
                        : g_array_index(trace->locations, GmsTraceLocation, stack.location).mark ==
                              GMS_TRACE_MARK_CUT_SHORT;
        any |= is_cut[s];
    }
    return any ? g_steal_pointer(&is_cut) : NULL;
}

/* These speak of the usual metric. */
static void remark_on_gaps(GmsProfile *profile, const GmsTrace *merged)
{
    g_autofree guint8 *is_cut = find_cut_stacks(merged);
    double all = 0, cut = 0, unsampled = 0;

    GMS_FOR_SERIES (series, profile->samples, 0) {
        if (!(series->metrics & 1))
            continue;
        all += gms_series_cost(series, 0, series->length);
        if (series->kind == GMS_SERIES_UNSAMPLED)
            unsampled += gms_series_cost(series, 0, series->length);
        for (guint32 i = 0; is_cut && i < series->length; i++)
            cut += is_cut[series->stacks[i]] * gms_series_cost(series, i, i + 1);
    }
    if (cut > NOTABLE_CUT_SHARE * all)
        gms_notices_add(profile->notices, "cut-stacks", GMS_NOTICE_WARNING,
                        _("Give every library’s file. With perf, use “--call-graph dwarf” in place "
                          "of -g, or copy more of the stack with “--call-graph dwarf,65528”."),
                        _("%s of the time is in stacks that were cut short, so the totals of outer "
                          "functions are too low."),
                        gms_format_percent(cut / all).text);
    if (unsampled > NOTABLE_UNSAMPLED_SHARE * all)
        gms_notices_add(profile->notices, "unsampled-time", GMS_NOTICE_INFO,
                        _("Record at a higher rate, or for longer."),
                        _("No sample caught %s of the CPU time, as happens with short-lived "
                          "threads and processes, and those that often give up their core."),
                        gms_format_percent(unsampled / all).text);
}

void gms_remark_on_traces(GmsProfile *profile, const GmsTracePart *parts, const GmsTrace *merged)
{
    remark_on_gaps(profile, merged);
    remark_on_cut_files(profile, parts);
    remark_on_metrics(profile, parts);
    remark_on_job(profile, parts);
    remark_on_programs(profile, parts, merged);
}
