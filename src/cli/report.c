#include <glib/gi18n.h>

#include "cli/commands.h"
#include "cli/values.h"
#include "model/trust.h"
#include "report/summary.h"
#include "report/threads.h"

/* In the order of GmsSummarySection. */
#define SECTIONS "functions, lines, files, calls, paths, inlined, loops, threads, processes, teams"
#define NEED_LINES (GMS_SUMMARY_LINES | GMS_SUMMARY_FILES | GMS_SUMMARY_INLINED)

static guint usual_sections(GmsFormat format, gboolean inlined, gboolean named)
{
    guint sections =
        GMS_SUMMARY_FUNCTIONS | GMS_SUMMARY_LINES | GMS_SUMMARY_CALLS | GMS_SUMMARY_PATHS;

    if (format == GMS_FORMAT_JSON)
        return sections | GMS_SUMMARY_FILES | GMS_SUMMARY_THREADS | GMS_SUMMARY_PROCESSES |
               GMS_SUMMARY_TEAMS;
    if (named)
        return GMS_SUMMARY_CALLS;
    if (format == GMS_FORMAT_CSV)
        return inlined ? GMS_SUMMARY_INLINED : GMS_SUMMARY_FUNCTIONS;
    return sections;
}

/* Text lists threads and processes unasked only where they tell more than the ranks do. */
static guint telling_sections(const GmsTally *tally)
{
    guint n_processes = gms_processes_count_busy(tally);

    return GMS_SUMMARY_TEAMS |
           (gms_threads_count_busy(tally) > n_processes ? GMS_SUMMARY_THREADS : 0) |
           (n_processes > tally->query.ranks->count ? GMS_SUMMARY_PROCESSES : 0);
}

gboolean gms_run_report(GmsInvocation *invocation, GError **error)
{
    const GmsDocument *document = &invocation->document;
    g_autofree char *section = NULL, *sort = NULL, *merge = NULL;
    g_auto(GStrv) names = NULL;
    gboolean inlined = FALSE;
    GmsSummary summary = {0};
    guint order = GMS_SORT_SELF, merge_by = 0;
    const GOptionEntry entries[] = {
        GMS_TEXT("section", &section,
                 N_("Print only these of: functions, lines, files, calls, paths, inlined, loops, "
                    "threads, processes, teams"),
                 N_("LIST")),
        GMS_TEXT("sort", &sort, N_("Order the functions by this"), "self|total|calls"),
        GMS_TEXT("merge-threads", &merge, N_("List threads together by name or start function"),
                 "name|start"),
        GMS_TEXTS("function", &names, N_("Print the callers and callees of this function"),
                  N_("NAME")),
        GMS_FLAG("inlined", &inlined, N_("List inlined functions under the one that holds them")),
        GMS_FLAG("symbols", &summary.symbols, N_("List the symbols that make up each function")),
        G_OPTION_ENTRY_NULL,
    };

    if (!gms_invocation_parse(invocation, entries,
                              GMS_TAKES_PAGE | GMS_TAKES_CSV | GMS_TAKES_TOP | GMS_TAKES_CUTOFF |
                                  GMS_TAKES_MEAN,
                              error))
        return FALSE;
    summary.sections = usual_sections(document->format, inlined, names != NULL);
    if (!gms_value_sections(section, SECTIONS, document->format, &summary.sections, error) ||
        !gms_value_choice("--sort", sort, "self, total, calls", &order, error) ||
        !gms_value_choice("--merge-threads", merge, "name, start", &merge_by, error))
        return FALSE;
    if (merge)
        summary.merge = GMS_MERGE_BY_NAME + merge_by;
    if (inlined && document->format != GMS_FORMAT_CSV)
        summary.sections |= GMS_SUMMARY_INLINED;

    g_autoptr(GmsTally) tally = gms_invocation_tally(invocation, error);
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(guint32));
    if (!tally || !gms_value_functions("--function", names, tally, named, error))
        return FALSE;

    if (!section && !names && document->format == GMS_FORMAT_TEXT)
        summary.sections |= telling_sections(tally) | (merge ? GMS_SUMMARY_THREADS : 0);

    g_autoptr(GmsSourceCache) sources = gms_source_cache_new(tally->profile);
    summary.tally = tally;
    summary.sources = sources;

    gboolean compares = tally->query.ranks->count > 1 && document->format != GMS_FORMAT_CSV;
    g_autoptr(GmsSpread) spread = compares ? gms_spread_new(tally->profile, &tally->query) : NULL;
    g_autoptr(GmsLines) lines =
        summary.sections & NEED_LINES ? gms_summary_find_lines(&summary, document) : NULL;
    g_autoptr(GmsLoops) loops = summary.sections & GMS_SUMMARY_LOOPS ? gms_loops_new(tally) : NULL;
    g_autoptr(GPtrArray) notices = gms_trust_check(tally);
    summary.lines = lines;
    summary.loops = loops;
    summary.spread = spread;
    summary.notices = notices;
    summary.sort = order;
    summary.named = names ? named : NULL;

    if (!gms_invocation_begin_output(invocation, error))
        return FALSE;
    if (document->format == GMS_FORMAT_TEXT)
        gms_summary_print(&summary, document);
    else
        gms_summary_write(&summary, document);
    return gms_invocation_end_output(invocation, notices, error);
}
