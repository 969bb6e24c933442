/* -C: how often each function was called and, by line, how often each basic block ran. */

#include <math.h>

#include "base/text.h"
#include "report/gprof/parts.h"

typedef struct {
    GmsPlace place;
    guint64 address, count;
    const char *symbol;
} Count;

static int compare_counts(gconstpointer a, gconstpointer b)
{
    const Count *x = a, *y = b;
    int order = g_strcmp0(x->place.file, y->place.file);

    if (order == 0)
        order = GMS_COMPARE(x->place.line, y->place.line);
    return order != 0 ? order : GMS_COMPARE(x->address, y->address);
}

/* chosen has, for each function, its node or NULL. */
static void add_blocks(const GmsTally *tally, const GmsGprofNode *const *chosen, GArray *counts)
{
    const GmsProfile *profile = tally->profile;

    for (guint32 i = 0; i < profile->n_sites; i++) {
        const GmsCallSite *site = &profile->sites[i];

        if (site->kind != GMS_CALL_BLOCK || site->callee == GMS_NONE || !chosen[site->callee])
            continue;
        const GmsFrames *frames = gms_profile_get_site_frames(profile, NULL);
        Count count = {frames->frames[frames->first[i]].place, site->from,
                       llround(tally->site_calls[i] * tally->scale), chosen[site->callee]->symbol};
        g_array_append_val(counts, count);
    }
}

void gms_gprof_print_counts(const GmsGprofGraph *graph, GmsPrinter *printer)
{
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(Count));
    g_autofree const GmsGprofNode **chosen =
        g_new0(const GmsGprofNode *, graph->tally->profile->n_functions);

    for (guint32 i = 0; i < graph->n_plain; i++) {
        const GmsGprofNode *node = &graph->nodes[i];
        Count count = {node->place, node->address, node->calls, node->symbol};

        if (!node->is_entry || !*node->symbol ||
            !gms_gprof_is_chosen(graph, node, GMS_GPROF_COUNTS))
            continue;
        chosen[node->function] = node;
        g_array_append_val(counts, count);
    }
    if (graph->settings->by_line)
        add_blocks(graph->tally, chosen, counts);
    g_array_sort(counts, compare_counts);

    gms_printer_begin_page(printer);
    for (guint i = 0; i < counts->len; i++) {
        const Count *count = &g_array_index(counts, Count, i);

        if (count->count == 0 && !graph->settings->unused)
            continue;
        g_autofree char *file = gms_text_clean(count->place.file ? count->place.file : "<unknown>");
        g_autofree char *symbol = gms_text_clean(count->symbol);
        gms_printer_format(printer,
                           "%s:%u: (%s:0x%" G_GINT64_MODIFIER "x) %" G_GUINT64_FORMAT " executions",
                           file, count->place.line, symbol, count->address, count->count);
        gms_printer_end_line(printer);
    }
}
