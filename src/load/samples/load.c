#include "load/samples/load.h"

#include <glib/gi18n.h>

#include "base/sort.h"
#include "load/numbering.h"
#include "load/samples/call-counts.h"
#include "load/samples/modules.h"
#include "load/samples/mpi.h"
#include "load/samples/openmp.h"
#include "load/samples/processes.h"
#include "load/samples/remarks.h"
#include "load/samples/trace-file.h"
#include "model/notice.h"

static GArray *list_parts(GmsProfile *profile, GmsKind kind)
{
    g_autoptr(GPtrArray) files = gms_trace_files_list(profile->inputs, kind);
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(GmsTracePart));

    g_array_set_clear_func(parts, (GDestroyNotify)gms_trace_part_clear);
    for (guint i = 0; i < files->len; i++)
        g_array_append_val(parts, ((GmsTracePart){.input = files->pdata[i]}));
    return parts;
}

/* A bad file among good ones is skipped. With no good one it is an error. */
static gboolean drop_unreadable(GArray *parts, GPtrArray *notices, GError **error)
{
    for (guint i = 0; i < parts->len;) {
        GmsTracePart *part = &g_array_index(parts, GmsTracePart, i);

        if (!part->error) {
            i++;
        } else if (parts->len > 1) {
            gms_notices_add_skipped(notices, part->error);
            g_array_remove_index(parts, i);
        } else {
            g_propagate_error(error, g_steal_pointer(&part->error));
            return FALSE;
        }
    }
    return TRUE;
}

static int compare_parts(gconstpointer a, gconstpointer b, gpointer ranks)
{
    return GMS_COMPARE((GmsRank *)g_hash_table_lookup(ranks, ((const GmsTracePart *)a)->input),
                       (GmsRank *)g_hash_table_lookup(ranks, ((const GmsTracePart *)b)->input));
}

/* Also puts the parts in the order of their ranks. */
static void make_ranks(GmsProfile *profile, GArray *parts)
{
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);

    profile->n_ranks = parts->len;
    profile->ranks = g_new0(GmsRank, parts->len + 1);
    for (guint i = 0; i < parts->len; i++) {
        const GmsTracePart *part = &g_array_index(parts, GmsTracePart, i);

        profile->ranks[i].input = part->input;
        if (part->input->rank < 0)
            ((GmsInput *)part->input)->rank = part->trace->rank;
    }
    gms_number_ranks(profile);

    for (guint32 i = 0; i < profile->n_ranks; i++)
        g_hash_table_insert(ranks, (gpointer)profile->ranks[i].input, &profile->ranks[i]);
    g_array_sort_with_data(parts, compare_parts, ranks);
    for (guint32 i = 0; i < profile->n_ranks; i++) {
        const GmsTrace *trace = g_array_index(parts, GmsTracePart, i).trace;

        profile->ranks[i].host = trace->host ? gms_profile_keep_text(profile, trace->host) : NULL;
        profile->ranks[i].pid = trace->processes->len > 0
                                    ? g_array_index(trace->processes, GmsTraceProcess, 0).pid
                                    : -1;
    }
}

gboolean gms_load_samples(GmsProfile *profile, GmsKind kind, const GmsProgress *progress,
                          GError **error)
{
    g_autoptr(GArray) parts = list_parts(profile, kind);

    profile->source = &gms_sample_source;
    profile->samples = g_new0(GmsSampleData, 1);
    profile->samples->series = gms_series_array_new();

    gms_progress_report(progress, _("Reading profiles"), 0);
    g_autoptr(GmsTrace) merged = gms_trace_parts_read(
        profile, kind, (GmsTracePart *)(void *)parts->data, parts->len, progress);
    if (gms_progress_cancelled(progress, error) || !drop_unreadable(parts, profile->notices, error))
        return FALSE;
    make_ranks(profile, parts);

    GmsTracePart *all = (GmsTracePart *)(void *)parts->data;
    guint32 executable = gms_trace_parts_find_executable(all, parts->len, merged->modules->len);
    g_auto(GmsModuleSearch) search = gms_trace_files_make_search(profile, all[0].input);
    gms_load_trace_processes(profile, all);
    gms_remark_on_traces(profile, all, merged);

    gms_progress_report(progress, _("Reading the executable"), 0);
    if (!gms_load_trace_modules(profile, merged, executable, &search, progress, error))
        return FALSE;
    gms_load_call_counts(profile, progress);
    gms_openmp_join_teams(profile, merged->stacks);
    gms_samples_set_stacks(profile, (const GmsTraceStack *)(void *)merged->stacks->data,
                           merged->stacks->len);
    gms_mpi_part_waiting(profile);
    return !gms_progress_cancelled(progress, error);
}
