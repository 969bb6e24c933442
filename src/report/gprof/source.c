#include <math.h>

#include "base/text.h"
#include "report/annotation.h"
#include "report/gprof/parts.h"

#define MARGIN 16
#define TOP_LINES 10

/* How often a function that starts on a line was called, or a block on it ran. */
typedef struct {
    GmsPlace place;
    guint64 count;
} Mark;

static int compare_marks(gconstpointer a, gconstpointer b)
{
    GmsPlace x = ((const Mark *)a)->place, y = ((const Mark *)b)->place;

    return x.file == y.file ? GMS_COMPARE(x.line, y.line) : strcmp(x.file, y.file);
}

/* Where the files count basic blocks, those take the place of the calls on their lines. */
static void add_marks(const GmsGprofGraph *graph, GArray *marks)
{
    g_autoptr(GmsCalls) calls = gms_annotation_find_blocks(graph->tally);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);

    for (guint32 i = 0; i < graph->n_plain; i++) {
        const GmsGprofNode *node = &graph->nodes[i];

        if (!node->is_entry || !node->place.file || node->place.line == 0 ||
            !gms_gprof_is_chosen(graph, node, GMS_GPROF_SOURCE))
            continue;
        g_hash_table_add(files, (gpointer)node->place.file);
        if (!calls || gms_calls_executions(calls, node->place) == 0)
            g_array_append_vals(marks, &(Mark){node->place, node->calls}, 1);
    }
    for (guint32 i = 0; calls && i < calls->n_blocks; i++) {
        const GmsBlock *block = &calls->blocks[i];
        if (block->place.line > 0 && g_hash_table_contains(files, block->place.file))
            g_array_append_vals(marks, &(Mark){block->place, llround(block->executions)}, 1);
    }
}

/* By file and line, and one for each. */
static GArray *collect_marks(const GmsGprofGraph *graph)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    guint kept = 0;

    add_marks(graph, marks);
    g_array_sort(marks, compare_marks);

    Mark *all = (Mark *)marks->data;
    for (guint i = 0; i < marks->len; i++) {
        if (kept > 0 && compare_marks(&all[kept - 1], &all[i]) == 0)
            all[kept - 1].count += all[i].count;
        else
            all[kept++] = all[i];
    }
    return g_array_set_size(marks, kept);
}

static void print_summary(const Mark *marks, guint count, GmsPrinter *printer)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, count);
    guint executed = 0;
    guint64 executions = 0;

    for (guint i = 0; i < count; i++) {
        order[i] = (GmsKeyed){~marks[i].count, i};
        executed += marks[i].count > 0;
        executions += marks[i].count;
    }
    gms_sort_keyed(order, count);

    gms_printer_format(printer, "\n\nTop %d Lines:\n\n     Line      Count\n\n", TOP_LINES);
    for (guint i = 0; i < MIN(executed, TOP_LINES); i++)
        gms_printer_format(printer, "%9u %10" G_GUINT64_FORMAT "\n", marks[order[i].id].place.line,
                           marks[order[i].id].count);
    gms_printer_format(printer,
                       "\nExecution Summary:\n\n"
                       "%9u   Executable lines in this file\n"
                       "%9u   Lines executed\n"
                       "%9.2f   Percent of the file executed\n\n"
                       "%9" G_GUINT64_FORMAT "   Total number of line executions\n"
                       "%9.2f   Average executions per line\n",
                       count, executed, 100.0 * executed / count, executions,
                       (double)executions / count);
}

static void print_file(GmsSourceCache *sources, const Mark *marks, guint count, GmsPrinter *printer)
{
    const char *file = marks[0].place.file;
    guint32 length = gms_source_cache_count_lines(sources, file);
    g_autofree char *name = gms_text_clean(file);
    guint next = 0;

    gms_printer_format(printer, "*** File %s:\n", name);
    for (guint32 line = 1; line <= length; line++) {
        guint64 executions =
            next < count && marks[next].place.line == line ? marks[next++].count : G_MAXUINT64;
        if (executions == G_MAXUINT64)
            gms_printer_spaces(printer, MARGIN);
        else if (executions == 0)
            gms_printer_text(printer, "       ##### -> ");
        else
            gms_printer_format(printer, "%12" G_GUINT64_FORMAT " -> ", executions);
        gms_printer_text(printer, gms_source_cache_get_raw(sources, (GmsPlace){file, line}));
        gms_printer_end_line(printer);
    }
    print_summary(marks, count, printer);
}

void gms_gprof_print_source(const GmsGprofGraph *graph, GmsPrinter *printer)
{
    g_autoptr(GmsSourceCache) sources = gms_source_cache_new(graph->tally->profile);
    g_autoptr(GArray) collected = collect_marks(graph);
    const Mark *marks = (const Mark *)collected->data;
    const char *separator = "";

    for (guint first = 0, end = 0; first < collected->len; first = end) {
        while (end < collected->len && marks[end].place.file == marks[first].place.file)
            end++;
        if (gms_source_cache_count_lines(sources, marks[first].place.file) == 0)
            continue;
        gms_printer_text(printer, separator);
        print_file(sources, marks + first, end - first, printer);
        separator = "\n\f\n";
    }
    gms_source_cache_add_notices(sources, graph->settings->notices);
}
