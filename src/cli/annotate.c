#include <glib/gi18n.h>

#include "cli/commands.h"
#include "cli/values.h"
#include "model/job/job.h"
#include "model/trust.h"
#include "report/annotation.h"

#define USUAL_FUNCTIONS 5
#define USUAL_SOURCE_CONTEXT 2
#define USUAL_INSTRUCTION_CONTEXT 3
#define WHOLE_CONTEXT 1000000

static gboolean read_extent(const char *text, guint *extent, GError **error)
{
    if (g_strcmp0(text, "all") != 0)
        return gms_value_count("--context", text, 0, WHOLE_CONTEXT, extent, error);
    *extent = WHOLE_CONTEXT;
    return TRUE;
}

static gboolean read_context(const char *text, GmsAnnotation *annotation, GError **error)
{
    if (!text)
        return TRUE;

    g_auto(GStrv) parts = g_strsplit(*text ? text : ",", ",", 2);
    return read_extent(parts[0], &annotation->source_context, error) &&
           read_extent(parts[1], &annotation->instruction_context, error);
}

static void choose_hottest(const GmsTally *tally, const GmsDocument *document, GArray *functions)
{
    GmsCutter cutter = gms_document_cutter(document, USUAL_FUNCTIONS);

    for (guint32 i = 0; i < tally->n_active; i++) {
        double seconds = tally->functions[tally->active[i]].self_cost;
        if (seconds > 0 && gms_cutter_take(&cutter, gms_tally_share(tally, seconds)))
            g_array_append_val(functions, tally->active[i]);
    }
}

gboolean gms_run_annotate(GmsInvocation *invocation, GError **error)
{
    const GmsDocument *document = &invocation->document;
    g_autofree char *context = NULL;
    g_auto(GStrv) names = NULL;
    GmsAnnotation annotation = {.source_context = USUAL_SOURCE_CONTEXT,
                                .instruction_context = USUAL_INSTRUCTION_CONTEXT};
    const GOptionEntry entries[] = {
        GMS_TEXTS("function", &names, N_("Annotate this function, not the hottest"), N_("NAME")),
        GMS_TEXT("context", &context,
                 N_("Show so many source lines, and instructions, around those with samples"),
                 N_("LINES[,INSTRUCTIONS]")),
        GMS_FLAG("assembly", &annotation.assembly, N_("Show the instructions too")),
        G_OPTION_ENTRY_NULL,
    };

    if (!gms_invocation_parse(invocation, entries,
                              GMS_TAKES_PAGE | GMS_TAKES_TOP | GMS_TAKES_CUTOFF | GMS_TAKES_MEAN,
                              error) ||
        !read_context(context, &annotation, error))
        return FALSE;

    g_autoptr(GmsTally) tally = gms_invocation_tally(invocation, error);
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(guint32));
    if (!tally || !gms_value_functions("--function", names, tally, functions, error))
        return FALSE;
    if (!names)
        choose_hottest(tally, document, functions);

    g_autoptr(GPtrArray) notices = gms_trust_check(tally);
    g_autoptr(GmsSourceCache) sources = gms_source_cache_new(tally->profile);
    g_autoptr(GmsCalls) blocks = gms_annotation_find_blocks(tally);
    g_autoptr(GmsLines) lines =
        blocks || tally->profile->job->has_counts ? gms_lines_new(tally, NULL) : NULL;
    annotation.tally = tally;
    annotation.lines = lines;
    annotation.blocks = blocks;
    annotation.functions = functions;
    annotation.sources = sources;
    annotation.frames = gms_tally_get_frames(tally, document->progress);

    if (!gms_invocation_begin_output(invocation, error))
        return FALSE;
    if (document->format == GMS_FORMAT_TEXT)
        gms_annotation_print(&annotation, notices, document);
    else
        gms_annotation_write(&annotation, notices, document);
    return gms_invocation_end_output(invocation, notices, error);
}
