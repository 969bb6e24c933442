#include <math.h>

#include "base/output.h"
#include "base/text.h"
#include "report/annotation.h"
#include "report/gprof/parts.h"

#define MARGIN 16
#define ADDRESSES_AT_ONCE (1 << 20)

/* How often a function that starts on a line was called, or a block on it ran. */
typedef struct {
    GmsPlace place;
    guint64 count;
    gboolean repeats; /* it has no count of its own, and shows the one above it */
} Mark;

static int compare_marks(gconstpointer a, gconstpointer b)
{
    GmsPlace x = ((const Mark *)a)->place, y = ((const Mark *)b)->place;

    return x.file == y.file ? GMS_COMPARE(x.line, y.line) : strcmp(x.file, y.file);
}

/* Marks the lines of addresses in files, and empties addresses. */
static void mark_lines_at(GmsProgram *program, GArray *addresses, GHashTable *files, GArray *marks)
{
    if (addresses->len == 0)
        return;

    g_autoptr(GmsFrames) frames =
        gms_program_locate(program, &g_array_index(addresses, guint64, 0), addresses->len, NULL);
    GmsPlace last = {0};

    for (guint i = 0; i < addresses->len; i++) {
        GmsPlace place = frames->frames[frames->first[i + 1] - 1].place;

        if (place.line > 0 && !gms_place_equal(place, last) &&
            g_hash_table_contains(files, place.file))
            g_array_append_vals(marks, &(Mark){place, 0, TRUE}, 1);
        last = place;
    }
    g_array_set_size(addresses, 0);
}

/* Marks every line that has code. chosen has a flag for each of the profile's functions. */
static void mark_all_lines(const GmsModule *module, const guint8 *chosen, GHashTable *files,
                           GArray *marks)
{
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint64));
    guint32 count = 0;
    const GmsPiece *pieces = gms_program_get_pieces(module->program, &count);
    guint64 code_end = gms_program_get_info(module->program)->code_end;

    for (guint32 i = 0; i < count; i++) {
        if (!chosen[module->first_function + pieces[i].function])
            continue;
        for (guint64 at = pieces[i].start; at < MIN(pieces[i].end, code_end); at++) {
            g_array_append_val(addresses, at);
            if (addresses->len == ADDRESSES_AT_ONCE)
                mark_lines_at(module->program, addresses, files, marks);
        }
    }
    mark_lines_at(module->program, addresses, files, marks);
}

/* Where the files count basic blocks, those take the place of the calls on their lines. */
static void add_marks(const GmsGprofGraph *graph, GArray *marks)
{
    g_autoptr(GmsCalls) calls = gms_annotation_find_blocks(graph->tally);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    const GmsProfile *profile = graph->tally->profile;
    g_autofree guint8 *chosen = g_new0(guint8, profile->n_functions);

    for (guint32 i = 0; i < graph->n_plain; i++) {
        const GmsGprofNode *node = &graph->nodes[i];

        if (!node->is_entry || !node->place.file || node->place.line == 0 ||
            !gms_gprof_is_chosen(graph, node, GMS_GPROF_SOURCE))
            continue;
        chosen[node->function] = TRUE;
        g_hash_table_add(files, (gpointer)node->place.file);
        if (!calls || gms_calls_executions(calls, node->place) == 0)
            g_array_append_vals(marks, &(Mark){node->place, node->calls, FALSE}, 1);
    }
    for (guint32 i = 0; calls && i < calls->n_blocks; i++) {
        const GmsBlock *block = &calls->blocks[i];
        if (block->place.line > 0 && g_hash_table_contains(files, block->place.file))
            g_array_append_vals(marks, &(Mark){block->place, llround(block->executions), FALSE}, 1);
    }
    if (graph->settings->all_lines && graph->settings->by_line)
        for (guint32 i = 0; i < profile->n_modules; i++)
            mark_all_lines(&profile->modules[i], chosen, files, marks);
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
        if (kept > 0 && compare_marks(&all[kept - 1], &all[i]) == 0) {
            all[kept - 1].count += all[i].count;
            all[kept - 1].repeats &= all[i].repeats;
        } else {
            all[kept++] = all[i];
        }
    }
    return g_array_set_size(marks, kept);
}

static void print_summary(const Mark *marks, guint count, guint top, GmsPrinter *printer)
{
    g_autofree GmsKeyed *order = g_new(GmsKeyed, count);
    guint counted = 0, executed = 0;
    gboolean ran = FALSE;
    guint64 executions = 0;

    for (guint i = 0; i < count; i++) {
        order[i] = (GmsKeyed){~marks[i].count, i};
        ran = marks[i].repeats ? ran : marks[i].count > 0;
        executed += ran;
        counted += marks[i].count > 0;
        executions += marks[i].count;
    }
    gms_sort_keyed(order, count);

    if (top > 0)
        gms_printer_format(printer, "\n\nTop %u Lines:\n\n     Line      Count\n\n", top);
    for (guint i = 0; i < MIN(counted, top); i++)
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

static void print_file(const GmsGprofSettings *settings, GmsSourceCache *sources, const Mark *marks,
                       guint count, GmsPrinter *printer)
{
    const char *file = marks[0].place.file;
    guint32 length = gms_source_cache_count_lines(sources, file);
    guint64 executions = 0;
    guint next = 0;

    for (guint32 line = 1; line <= length; line++) {
        const Mark *mark = next < count && marks[next].place.line == line ? &marks[next++] : NULL;

        if (mark && !mark->repeats)
            executions = mark->count;
        if (!mark)
            gms_printer_spaces(printer, MARGIN);
        else if (executions < settings->min_count)
            gms_printer_text(printer, "       ##### -> ");
        else
            gms_printer_format(printer, "%12" G_GUINT64_FORMAT " -> ", executions);
        gms_printer_text(printer, gms_source_cache_get_raw(sources, (GmsPlace){file, line}));
        gms_printer_end_line(printer);
    }
    print_summary(marks, count, settings->table_length, printer);
}

/* Sources of one name in different folders become NAME-ann, NAME-ann.2 and so on. */
static gboolean save_file(const GmsGprofSettings *settings, GmsSourceCache *sources,
                          const Mark *marks, guint count, GHashTable *taken, GError **error)
{
    g_autofree char *name = gms_text_file_name(marks[0].place.file);
    char *path = g_strconcat(name, "-ann", NULL);

    for (guint number = 2; g_hash_table_contains(taken, path); number++) {
        g_free(path);
        path = g_strdup_printf("%s-ann.%u", name, number);
    }
    g_hash_table_add(taken, path);

    g_autoptr(GmsOutput) output = gms_output_open(path, error);
    if (!output)
        return FALSE;

    GmsPrinter printer = gms_printer_begin(gms_output_get_stream(output));
    print_file(settings, sources, marks, count, &printer);
    gms_printer_end(&printer);
    return gms_output_commit(output, error);
}

gboolean gms_gprof_print_source(const GmsGprofGraph *graph, GmsPrinter *printer, GError **error)
{
    const GmsGprofSettings *settings = graph->settings;
    g_autoptr(GmsSourceCache) sources = gms_source_cache_new(graph->tally->profile);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) collected = collect_marks(graph);
    const Mark *marks = (const Mark *)collected->data;
    const char *separator = "";

    for (guint first = 0, end = 0; first < collected->len; first = end) {
        while (end < collected->len && marks[end].place.file == marks[first].place.file)
            end++;
        if (gms_source_cache_count_lines(sources, marks[first].place.file) == 0)
            continue;
        if (settings->separate_files) {
            if (!save_file(settings, sources, marks + first, end - first, taken, error))
                return FALSE;
            continue;
        }

        g_autofree char *name = gms_text_clean(marks[first].place.file);
        gms_printer_text(printer, separator);
        gms_printer_begin_page(printer);
        gms_printer_format(printer, "*** File %s:\n", name);
        print_file(settings, sources, marks + first, end - first, printer);
        separator = "\n";
    }
    gms_source_cache_add_notices(sources, settings->notices);
    return TRUE;
}
