#include <glib/gi18n.h>

#include "base/text.h"
#include "model/call-tree.h"
#include "model/labels.h"
#include "model/range.h"
#include "model/wording.h"
#include "program/named.h"
#include "program/names.h"
#include "report/summary.h"
#include "report/teams.h"
#include "report/threads.h"

#define USUAL_FUNCTIONS 15
#define USUAL_INLINED 8
#define USUAL_NEIGHBOURS 5
#define USUAL_PATHS 5
#define FUNCTIONS_WITH_CALLS 3

/* Three cells: share, bar and seconds. */
static void add_time(GmsTextTable *table, const GmsTally *tally, double cost, double hottest)
{
    gms_text_table_add_percent(table, gms_tally_share(tally, cost));
    gms_text_table_add_bar(table, cost, hottest);
    gms_text_table_add_cost(table, tally->unit, cost);
}

/* The same for a cost that may be a guess. */
static void add_guess(GmsTextTable *table, const GmsTally *tally, double cost, GmsRange range,
                      double hottest)
{
    if (gms_range_is_exact(tally, range)) {
        add_time(table, tally, cost, hottest);
        return;
    }
    gms_text_table_add(table, GMS_STYLE_PLAIN, gms_format_total_share(tally, cost, range).text);
    gms_text_table_add_bar(table, cost, hottest);
    gms_text_table_add(table, GMS_STYLE_PLAIN, gms_format_total(tally, cost, range).text);
}

/* Two cells: share and seconds. */
static void add_total(GmsTextTable *table, const GmsTally *tally, GmsStyle style, double cost,
                      GmsRange range)
{
    gms_text_table_add(table, style, gms_format_total_share(tally, cost, range).text);
    gms_text_table_add(table, style, gms_format_total(tally, cost, range).text);
}

/* The column goes away where stacks come without counts. */
static void add_calls(GmsTextTable *table, const GmsTally *tally, double calls)
{
    if (gms_profile_measures_totals(tally->profile) &&
        !gms_profile_has(tally->profile, GMS_HAS_CALL_COUNTS))
        gms_text_table_skip(table, 1);
    else
        gms_text_table_add_calls(table, calls);
}

static void add_function_name(GmsTextTable *table, const GmsSummary *summary,
                              const GmsDocument *document, guint32 function)
{
    const char *name = gms_document_name(document, summary->tally->profile, function);
    guint32 cycle = summary->tally->functions[function].cycle;

    /* A cycle changes what a total means only where that is estimated. */
    if (cycle == GMS_NONE || gms_profile_measures_totals(summary->tally->profile))
        gms_text_table_add(table, GMS_STYLE_PLAIN, name);
    else
        /* Translators: a function, and the number of the ring of calls that it is in. */
        gms_text_table_add_printf(table, GMS_STYLE_PLAIN, _("%s (cycle %u)"), name, cycle + 1);
}

static void add_inlined_rows(GmsTextTable *table, const GmsSummary *summary,
                             const GmsDocument *document, guint32 holder)
{
    const GmsTally *tally = summary->tally;
    GmsCutter cutter = gms_document_cutter(document, USUAL_INLINED);
    guint32 count = 0;
    const GmsInlined *inlined = gms_lines_inlined_in(summary->lines, holder, &count);

    for (guint32 i = 0; i < count; i++) {
        if (!gms_cutter_take_total(&cutter, gms_tally_share(tally, inlined[i].total_cost), 0))
            continue;

        g_autofree char *name =
            document->full_names ? g_strdup(inlined[i].name) : gms_name_shorten(inlined[i].name);
        gms_text_table_add(
            table, GMS_STYLE_DIM,
            gms_format_total_share(tally, inlined[i].self_cost, inlined[i].self_range).text);
        gms_text_table_skip(table, 1);
        gms_text_table_add(
            table, GMS_STYLE_DIM,
            gms_format_total(tally, inlined[i].self_cost, inlined[i].self_range).text);
        gms_text_table_add(
            table, GMS_STYLE_DIM,
            gms_format_total(tally, inlined[i].total_cost, inlined[i].total_range).text);
        /* Translators: in place of the calls of a function that was copied into its caller. */
        gms_text_table_add(table, GMS_STYLE_DIM, _("inlined"));
        gms_text_table_skip(table, 1);
        gms_text_table_add_printf(table, GMS_STYLE_PLAIN, "  ↳ %s", name);
        gms_text_table_add_place(table, GMS_STYLE_DIM, inlined[i].place);
    }
}

static void add_symbol_rows(GmsTextTable *table, const GmsProfile *profile, guint32 function)
{
    g_auto(GStrv) symbols = gms_profile_function_symbols(profile, function);

    for (char **symbol = symbols; *symbol; symbol++) {
        gms_text_table_skip(table, 6);
        gms_text_table_add_printf(table, GMS_STYLE_DIM, "  = %s", *symbol);
        gms_text_table_skip(table, 1);
    }
}

static void print_functions(const GmsSummary *summary, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Share"), GMS_TEXT_COLUMN_NUMBER, 0},
        {NULL, GMS_TEXT_COLUMN_WORD, 3},
        {N_("Self"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Total"), GMS_TEXT_COLUMN_NUMBER, 1},
        {N_("Calls"), GMS_TEXT_COLUMN_NUMBER, 2},
        {N_("Self/call"), GMS_TEXT_COLUMN_NUMBER, 5},
        {N_("Function"), GMS_TEXT_COLUMN_NAME, 0},
        /* Translators: the heading of a column of source files and lines. */
        {N_("Where"), GMS_TEXT_COLUMN_NAME, 4},
    };
    const GmsTally *tally = summary->tally;
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) chosen =
        gms_summary_choose_functions(summary, gms_document_cutter(document, USUAL_FUNCTIONS));

    gms_profile_prepare_labels(tally->profile, (guint32 *)chosen->data, chosen->len);
    gms_profile_prepare_places(tally->profile, (guint32 *)chosen->data, chosen->len, NULL);
    for (guint i = 0; i < chosen->len; i++) {
        guint32 id = g_array_index(chosen, guint32, i);
        const GmsFunctionTally *function = &tally->functions[id];

        add_guess(table, tally, function->self_cost, gms_tally_self_range(tally, id),
                  tally->hottest_cost);
        gms_text_table_add(
            table, GMS_STYLE_PLAIN,
            gms_format_total(tally, function->total_cost, function->total_range).text);
        add_calls(table, tally, function->calls);
        if (function->calls > 0 && function->self_cost > 0)
            gms_text_table_add(table, GMS_STYLE_PLAIN,
                               gms_format_per_call(tally, function->self_cost, function->self_range,
                                                   function->calls)
                                   .text);
        else
            gms_text_table_skip(table, 1);
        add_function_name(table, summary, document, id);
        gms_text_table_add_place(table, GMS_STYLE_DIM,
                                 gms_profile_function_place(tally->profile, id));
        if (summary->symbols)
            add_symbol_rows(table, tally->profile, id);
        if (summary->sections & GMS_SUMMARY_INLINED)
            add_inlined_rows(table, summary, document, id);
    }
    gms_terminal_heading(&document->terminal, _("Functions"),
                         gms_wording(tally->profile, GMS_WORDING_SELF_AND_TOTAL));
    gms_text_table_print(table);
    gms_document_print_rest(document, chosen->len, tally->n_active);
}

static void print_lines(const GmsSummary *summary, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Share"), GMS_TEXT_COLUMN_NUMBER, 0},  {NULL, GMS_TEXT_COLUMN_WORD, 2},
        {N_("Self"), GMS_TEXT_COLUMN_NUMBER, 0},   {N_("Line"), GMS_TEXT_COLUMN_NAME, 0},
        {N_("Function"), GMS_TEXT_COLUMN_NAME, 1}, {N_("Source"), GMS_TEXT_COLUMN_CODE, 3},
    };
    const GmsTally *tally = summary->tally;
    const GmsLines *lines = summary->lines;
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    GmsCutter cutter = gms_document_cutter(document, GMS_SUMMARY_USUAL_LINES);

    for (guint32 i = 0; i < lines->n_hot; i++) {
        const GmsLine *line = &lines->lines[lines->hot[i]];

        if (!gms_cutter_take(&cutter, gms_tally_share(tally, line->self_cost)))
            break;
        add_guess(table, tally, line->self_cost, line->self_range,
                  lines->lines[lines->hot[0]].self_cost);
        if (!line->place.file) {
            /* Translators: stands for the samples whose line of source is unknown. */
            gms_text_table_add(table, GMS_STYLE_DIM, _("no line"));
            gms_text_table_skip(table, 2);
            continue;
        }

        g_autofree char *text = gms_source_cache_get(summary->sources, line->place);
        gms_text_table_add_place(table, GMS_STYLE_PLAIN, line->place);
        gms_text_table_add(table, GMS_STYLE_PLAIN,
                           gms_document_name(document, tally->profile, line->function));
        gms_text_table_add(table, GMS_STYLE_DIM, text ? g_strchug(text) : NULL);
    }
    gms_terminal_heading(&document->terminal, _("Lines"), NULL);
    gms_text_table_print(table);
    gms_document_print_rest(document, cutter.taken, lines->n_hot);
    gms_document_explain_no_lines(document, tally->profile);
}

static void print_loops(const GmsSummary *summary, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Share"), GMS_TEXT_COLUMN_NUMBER, 0},      {NULL, GMS_TEXT_COLUMN_WORD, 4},
        {N_("Time"), GMS_TEXT_COLUMN_NUMBER, 0},       {N_("Loop"), GMS_TEXT_COLUMN_NAME, 0},
        {N_("Depth"), GMS_TEXT_COLUMN_NUMBER, 3},      {N_("Function"), GMS_TEXT_COLUMN_NAME, 1},
        {N_("Instructions"), GMS_TEXT_COLUMN_WORD, 2},
    };
    const GmsLoops *loops = summary->loops;
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    g_autofree char *gaps = gms_loops_explain_gaps(loops);
    GmsCutter cutter = gms_document_cutter(document, USUAL_FUNCTIONS);

    for (const GmsLoop *loop = loops->loops; loop < loops->loops + loops->n_loops; loop++) {
        if (!gms_cutter_take_total(&cutter, gms_tally_share(summary->tally, loop->total_cost),
                                   gms_tally_share(summary->tally, loop->self_cost)))
            break;

        g_autofree char *where = gms_loop_to_text(loop), *code = gms_loop_describe_code(loop);
        add_guess(table, summary->tally, loop->total_cost, loop->total_range,
                  loops->loops->total_cost);
        gms_text_table_add(table, GMS_STYLE_PLAIN, where);
        gms_text_table_add_count(table, loop->depth);
        gms_text_table_add(table, GMS_STYLE_PLAIN,
                           gms_document_name(document, summary->tally->profile, loop->function));
        gms_text_table_add(table, GMS_STYLE_DIM, code);
    }
    gms_terminal_heading(&document->terminal, _("Loops"),
                         _("A loop counts the loops inside it, but not the functions it calls."));
    if (loops->n_loops > 0)
        gms_text_table_print(table);
    else
        gms_terminal_paragraph(&document->terminal, 2, GMS_STYLE_DIM, "%s",
                               gaps ? gaps : _("No loop has samples."));
    gms_document_print_rest(document, cutter.taken, loops->n_loops);
}

static void print_files(const GmsSummary *summary, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Share"), GMS_TEXT_COLUMN_NUMBER, 0}, {NULL, GMS_TEXT_COLUMN_WORD, 2},
        {N_("Self"), GMS_TEXT_COLUMN_NUMBER, 0},  {N_("File"), GMS_TEXT_COLUMN_NAME, 0},
        {N_("Module"), GMS_TEXT_COLUMN_NAME, 1},
    };
    const GmsTally *tally = summary->tally;
    const GmsLines *lines = summary->lines;
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    GmsCutter cutter = gms_document_cutter(document, GMS_SUMMARY_USUAL_LINES);

    for (guint32 i = 0; i < lines->n_files; i++) {
        const GmsFileLines *file = &lines->files[i];
        GmsProgram *program = tally->profile->modules[file->module].program;

        if (!gms_cutter_take(&cutter, gms_tally_share(tally, file->self_cost)))
            break;
        add_guess(table, tally, file->self_cost, file->self_range, lines->files[0].self_cost);
        gms_text_table_add(table, file->file ? GMS_STYLE_PLAIN : GMS_STYLE_DIM,
                           file->file ? file->file : _("no line"));
        gms_text_table_add(table, GMS_STYLE_DIM,
                           tally->profile->n_modules > 1 ? gms_program_get_info(program)->name
                                                         : NULL);
    }
    gms_terminal_heading(&document->terminal, _("Files"), NULL);
    gms_text_table_print(table);
    gms_document_print_rest(document, cutter.taken, lines->n_files);
}

static void G_GNUC_PRINTF(3, 4)
    add_indented(GmsTextTable *table, GmsStyle style, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gms_text_table_add_printf(table, style, "  %s", text);
}

static void add_neighbours(GmsTextTable *table, const GmsSummary *summary,
                           const GmsDocument *document, guint32 function, gboolean callers)
{
    const GmsTally *tally = summary->tally;
    g_autoptr(GArray) arcs =
        callers ? gms_tally_list_callers(tally, function) : gms_tally_list_callees(tally, function);
    guint shown =
        gms_document_count_rows(document, summary->named ? 0 : USUAL_NEIGHBOURS, arcs->len);

    for (guint i = 0; i < shown; i++) {
        guint32 id = g_array_index(arcs, guint32, i);
        const GmsArc *arc = &tally->profile->arcs[id];

        add_total(table, tally, GMS_STYLE_PLAIN, tally->arcs[id].cost,
                  gms_tally_arc_range(tally, id));
        if (tally->arcs[id].inferred)
            /* Translators: in place of a number of calls, for a call that was found in the code. */
            gms_text_table_add(table, GMS_STYLE_DIM, _("inferred"));
        else
            add_calls(table, tally, tally->arcs[id].calls);
        if (callers)
            /* Translators: follows a number of calls; %s is the function that made them. */
            add_indented(table, GMS_STYLE_PLAIN, _("from %s"),
                         gms_document_name(document, tally->profile, arc->caller));
        else
            /* Translators: follows a number of calls; %s is the function that was called. */
            add_indented(table, GMS_STYLE_PLAIN, _("to %s"),
                         gms_document_name(document, tally->profile, arc->callee));
    }
    if (shown < arcs->len) {
        guint rest = arcs->len - shown;
        gms_text_table_skip(table, 3);
        add_indented(table, GMS_STYLE_DIM,
                     callers ? ngettext("%s more caller", "%s more callers", rest)
                             : ngettext("%s more callee", "%s more callees", rest),
                     gms_format_count(rest).text);
    }
}

/* Among other sections, calls and paths stay short however long those are. */
static void keep_short(GmsCutter *cutter, guint most)
{
    if (cutter->cutoff.top == 0 || cutter->cutoff.top > most)
        cutter->cutoff.top = most;
}

static void print_calls(const GmsSummary *summary, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Share"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Total"), GMS_TEXT_COLUMN_NUMBER, 1},
        {N_("Calls"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Function"), GMS_TEXT_COLUMN_NAME, 0},
    };
    const GmsTally *tally = summary->tally;
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    GmsCutter cutter = gms_document_cutter(document, FUNCTIONS_WITH_CALLS);

    if (summary->sections != GMS_SUMMARY_CALLS)
        keep_short(&cutter, FUNCTIONS_WITH_CALLS);

    g_autoptr(GArray) hottest = gms_summary_choose_functions(summary, cutter);
    const GArray *chosen = summary->named ? summary->named : hottest;
    for (guint i = 0; i < chosen->len; i++) {
        guint32 id = g_array_index(chosen, guint32, i);
        const GmsFunctionTally *function = &tally->functions[id];

        add_total(table, tally, GMS_STYLE_BOLD, function->total_cost, function->total_range);
        add_calls(table, tally, function->calls);
        gms_text_table_add(table, GMS_STYLE_BOLD, gms_document_name(document, tally->profile, id));
        add_neighbours(table, summary, document, id, TRUE);
        if (function->recursive_calls > 0) {
            gms_text_table_skip(table, 2);
            gms_text_table_add_count(table, function->recursive_calls);
            /* Translators: follows the number of a function's recursive calls. */
            add_indented(table, GMS_STYLE_PLAIN, "%s", _("from itself"));
        }
        add_neighbours(table, summary, document, id, FALSE);
    }
    gms_terminal_heading(&document->terminal, _("Callers and callees"),
                         gms_wording(summary->tally->profile, GMS_WORDING_CALL_TIMES));
    gms_text_table_print(table);
}

static void print_paths(const GmsSummary *summary, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Share"), GMS_TEXT_COLUMN_NUMBER, 0},
        {NULL, GMS_TEXT_COLUMN_WORD, 1},
        {N_("Self"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Path"), GMS_TEXT_COLUMN_NAME, 0},
    };
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    GmsCutter cutter = gms_document_cutter(document, USUAL_PATHS);

    if (summary->sections != GMS_SUMMARY_PATHS)
        keep_short(&cutter, USUAL_PATHS);

    g_autoptr(GPtrArray) paths = gms_summary_choose_paths(summary, cutter);
    for (guint i = 0; i < paths->len; i++) {
        const GmsPath *path = paths->pdata[i], *hottest = paths->pdata[0];
        g_autofree char *text = gms_path_to_text(summary->tally, path);

        add_guess(table, summary->tally, path->cost, gms_path_range(summary->tally, path),
                  hottest->cost);
        gms_text_table_add(table, GMS_STYLE_PLAIN, text);
    }
    gms_terminal_heading(&document->terminal, _("Hot paths"),
                         gms_wording(summary->tally->profile, GMS_WORDING_CALL_TIMES));
    gms_text_table_print(table);
}

/* As folded stacks have. */
static gboolean has_only_names(const GmsProfile *profile)
{
    for (guint32 m = 0; m < profile->n_modules; m++)
        if (!gms_program_is_named(profile->modules[m].program))
            return FALSE;
    return TRUE;
}

void gms_summary_print(const GmsSummary *summary, const GmsDocument *document)
{
    const GmsTally *tally = summary->tally;
    guint sections = summary->sections;

    gms_document_print_title(document, tally);
    if (summary->spread && summary->spread->headline)
        gms_terminal_paragraph(&document->terminal, 0, GMS_STYLE_WARNING, "%s",
                               summary->spread->headline);

    if (sections & (GMS_SUMMARY_FUNCTIONS | GMS_SUMMARY_INLINED) && tally->n_active > 0)
        print_functions(summary, document);
    if (sections & GMS_SUMMARY_LINES && tally->samples > 0 && !has_only_names(tally->profile))
        print_lines(summary, document);
    if (sections & GMS_SUMMARY_LOOPS)
        print_loops(summary, document);
    if (sections & GMS_SUMMARY_FILES && tally->samples > 0)
        print_files(summary, document);
    if (sections & GMS_SUMMARY_CALLS && tally->profile->n_sites > 0)
        print_calls(summary, document);
    if (sections & GMS_SUMMARY_PATHS && tally->profile->n_arcs > 0 && tally->samples > 0)
        print_paths(summary, document);
    if (sections & GMS_SUMMARY_THREADS && tally->profile->n_threads > 0)
        gms_threads_print(tally, summary->merge, document);
    if (sections & GMS_SUMMARY_TEAMS)
        gms_teams_print(tally, document);
    if (sections & GMS_SUMMARY_PROCESSES && tally->profile->n_processes > 0)
        gms_processes_print(tally, document);
}
