#include <math.h>

#include "base/sort.h"
#include "graph/prune/filter.h"
#include "model/call-tree.h"
#include "model/range.h"
#include "report/summary.h"
#include "report/teams.h"
#include "report/threads.h"

#define USUAL_PATHS 20

static const char *kind_name(GmsFunctionKind kind)
{
    static const char *const names[] = {
        [GMS_FUNCTION_CODE] = "code",
        [GMS_FUNCTION_STUB] = "stub",
        [GMS_FUNCTION_OVERHEAD] = "overhead",
        [GMS_FUNCTION_NO_SYMBOL] = "no-symbol",
    };

    return names[kind];
}

static const char *module_name(const GmsModule *module)
{
    return gms_program_get_info(module->program)->name;
}

static void write_functions(const GmsSummary *summary, const GmsDocument *document,
                            GmsRecords *records)
{
    const GmsTally *tally = summary->tally;
    const GmsProfile *profile = tally->profile;
    g_autoptr(GArray) chosen =
        gms_summary_choose_functions(summary, gms_document_cutter(document, 0));

    gms_profile_prepare_places(profile, (guint32 *)chosen->data, chosen->len, document->progress);
    gms_records_begin_list(records, "functions",
                           "name symbols self_samples self_seconds total_seconds calls "
                           "recursive_calls self_percent file line module kind cycle id "
                           "total_min_seconds total_max_seconds self_min_seconds self_max_seconds");
    for (guint i = 0; i < chosen->len; i++) {
        guint32 id = g_array_index(chosen, guint32, i);
        const GmsFunctionTally *function = &tally->functions[id];
        g_auto(GStrv) symbols = gms_profile_function_symbols(profile, id);

        gms_records_function(records, profile, id);
        gms_records_texts(records, (const char *const *)symbols);
        gms_records_number(records, function->self_samples);
        gms_records_number(records, function->self_cost);
        gms_records_number(records, gms_tally_gprof_total(tally, id));
        gms_records_calls(records, function->calls);
        gms_records_number(records, function->recursive_calls);
        gms_records_number(records, 100 * gms_tally_share(tally, function->self_cost));
        gms_records_place(records, gms_profile_function_place(profile, id));
        gms_records_text(records, module_name(gms_profile_module_of(profile, id, NULL)));
        gms_records_text(records, kind_name(gms_profile_function_kind(profile, id)));
        gms_records_number(records, function->cycle == GMS_NONE ? NAN : function->cycle + 1.0);
        gms_records_number(records, id);
        gms_records_range(records, function->total_cost, function->total_range);
        gms_records_range(records, function->self_cost, function->self_range);
    }
    gms_records_end_list(records);
}

static void write_lines(const GmsSummary *summary, const GmsDocument *document, GmsRecords *records)
{
    const GmsLines *lines = summary->lines;
    GmsCutter cutter = gms_document_cutter(document, 0);

    gms_records_begin_list(records, "lines",
                           "file line self_samples self_seconds self_percent function "
                           "self_min_seconds self_max_seconds");
    for (guint32 i = 0; i < lines->n_hot; i++) {
        const GmsLine *line = &lines->lines[lines->hot[i]];
        double share = gms_tally_share(summary->tally, line->self_cost);

        if (!gms_cutter_take(&cutter, share))
            break;
        gms_records_place(records, line->place);
        gms_records_number(records, line->self_samples);
        gms_records_number(records, line->self_cost);
        gms_records_number(records, 100 * share);
        gms_records_function(records, summary->tally->profile, line->function);
        gms_records_range(records, line->self_cost, line->self_range);
    }
    gms_records_end_list(records);
}

static void write_loops(const GmsSummary *summary, const GmsDocument *document, GmsRecords *records)
{
    static const char *const arithmetic[] = {"none", "scalar", "vector"};
    const GmsLoops *loops = summary->loops;
    GmsCutter cutter = gms_document_cutter(document, 0);

    gms_records_begin_list(records, "loops",
                           "function file first_line last_line depth total_seconds self_seconds "
                           "division_seconds arithmetic total_min_seconds total_max_seconds");
    for (const GmsLoop *loop = loops->loops; loop < loops->loops + loops->n_loops; loop++) {
        if (!gms_cutter_take_total(&cutter, gms_tally_share(summary->tally, loop->total_cost),
                                   gms_tally_share(summary->tally, loop->self_cost)))
            break;
        gms_records_function(records, summary->tally->profile, loop->function);
        gms_records_place(records, loop->place);
        gms_records_number(records, loop->place.file ? (double)loop->last_line : NAN);
        gms_records_number(records, loop->depth);
        gms_records_number(records, loop->total_cost);
        gms_records_number(records, loop->self_cost);
        gms_records_number(records, loop->division_cost);
        gms_records_text(records, arithmetic[gms_loop_get_arithmetic(loop)]);
        gms_records_range(records, loop->total_cost, loop->total_range);
    }
    gms_records_end_list(records);
}

static void write_files(const GmsSummary *summary, const GmsDocument *document, GmsRecords *records)
{
    GmsCutter cutter = gms_document_cutter(document, 0);

    gms_records_begin_list(
        records, "files",
        "file self_samples self_seconds self_percent module self_min_seconds self_max_seconds");
    for (guint32 i = 0; i < summary->lines->n_files; i++) {
        const GmsFileLines *file = &summary->lines->files[i];
        double share = gms_tally_share(summary->tally, file->self_cost);

        if (!gms_cutter_take(&cutter, share))
            break;
        gms_records_text(records, file->file ? file->file : GMS_UNKNOWN_FILE);
        gms_records_number(records, file->self_samples);
        gms_records_number(records, file->self_cost);
        gms_records_number(records, 100 * share);
        gms_records_text(records, module_name(&summary->tally->profile->modules[file->module]));
        gms_records_range(records, file->self_cost, file->self_range);
    }
    gms_records_end_list(records);
}

static void write_inlined(const GmsSummary *summary, const GmsDocument *document,
                          GmsRecords *records)
{
    const GmsLines *lines = summary->lines;
    g_autofree GmsKeyed *order = g_new(GmsKeyed, lines->n_inlined);
    GmsCutter cutter = gms_document_cutter(document, 0);

    for (guint32 i = 0; i < lines->n_inlined; i++)
        order[i] = (GmsKeyed){~gms_sort_key_of_double(lines->inlined[i].self_cost), i};
    gms_sort_keyed(order, lines->n_inlined);

    gms_records_begin_list(records, "inlined",
                           "name self_samples self_seconds total_seconds file line holder "
                           "holder_id self_min_seconds self_max_seconds");
    for (guint32 i = 0; i < lines->n_inlined; i++) {
        const GmsInlined *inlined = &lines->inlined[order[i].id];

        if (!gms_cutter_take(&cutter, gms_tally_share(summary->tally, inlined->self_cost)))
            break;
        gms_records_text(records, inlined->name);
        gms_records_number(records, inlined->self_samples);
        gms_records_number(records, inlined->self_cost);
        gms_records_number(records, inlined->total_cost);
        gms_records_place(records, inlined->place);
        gms_records_function(records, summary->tally->profile, inlined->function);
        gms_records_number(records, inlined->function);
        gms_records_range(records, inlined->self_cost, inlined->self_range);
    }
    gms_records_end_list(records);
}

static gboolean is_wanted(const GmsSummary *summary, const GmsArc *arc)
{
    return !summary->named || gms_function_set_has(summary->named, arc->caller) ||
           gms_function_set_has(summary->named, arc->callee);
}

static void write_calls(const GmsSummary *summary, const GmsDocument *document, GmsRecords *records)
{
    const GmsTally *tally = summary->tally;
    const GmsProfile *profile = tally->profile;
    g_autofree GmsKeyed *order = g_new(GmsKeyed, profile->n_arcs);
    GmsCutter cutter = gms_document_cutter(document, 0);
    guint32 count = 0;

    for (guint32 arc = 0; arc < profile->n_arcs; arc++)
        if (tally->arcs[arc].taken && is_wanted(summary, &profile->arcs[arc]))
            order[count++] =
                (GmsKeyed){~gms_sort_key_of_double(gms_tally_gprof_arc_cost(tally, arc)), arc};
    gms_sort_keyed(order, count);

    gms_records_begin_list(
        records, "calls",
        "caller callee calls seconds caller_id callee_id inferred min_seconds max_seconds");
    for (guint32 i = 0; i < count; i++) {
        const GmsArc *arc = &profile->arcs[order[i].id];
        const GmsArcTally *taken = &tally->arcs[order[i].id];
        double cost = gms_tally_gprof_arc_cost(tally, order[i].id);

        if (!gms_cutter_take_total(&cutter, gms_tally_share(tally, cost), 0))
            break;
        gms_records_function(records, profile, arc->caller);
        gms_records_function(records, profile, arc->callee);
        gms_records_calls(records, taken->calls);
        gms_records_number(records, cost);
        gms_records_number(records, arc->caller);
        gms_records_number(records, arc->callee);
        gms_records_boolean(records, taken->inferred);
        gms_records_range(records, taken->cost, gms_tally_arc_range(tally, order[i].id));
    }
    gms_records_end_list(records);
}

static void write_paths(const GmsSummary *summary, const GmsDocument *document, GmsRecords *records)
{
    const GmsProfile *profile = summary->tally->profile;
    GmsCutter cutter = {.cutoff = document->has_cutoff ? document->cutoff
                                                       : (GmsCutoff){.top = USUAL_PATHS}};
    g_autoptr(GPtrArray) paths = gms_summary_choose_paths(summary, cutter);

    gms_records_begin_list(records, "paths",
                           "path seconds length function min_seconds max_seconds");
    for (guint i = 0; i < paths->len; i++) {
        const GmsPath *path = paths->pdata[i];
        g_autofree char *text = gms_path_to_text(summary->tally, path);

        gms_records_text(records, text);
        gms_records_number(records, path->cost);
        gms_records_number(records, path->length);
        gms_records_function(records, profile, path->functions[path->length - 1]);
        gms_records_range(records, path->cost, gms_path_range(summary->tally, path));
    }
    gms_records_end_list(records);
}

static void write_spread(const GmsSpread *spread, GmsJson *json)
{
    gms_json_text(json, "headline", spread ? spread->headline : NULL);
    gms_json_begin_array(json, "outliers");
    for (guint32 i = 0; spread && i < spread->n_outliers; i++) {
        guint32 index = spread->ranks[spread->outliers[i]].index;
        gms_json_number(json, NULL, spread->profile->ranks[index].number);
    }
    gms_json_end_array(json);
}

void gms_summary_write(const GmsSummary *summary, const GmsDocument *document)
{
    GmsRecords records = gms_records_begin(document->terminal.stream, document->format);

    if (records.is_json) {
        gms_document_write_title(&records.json, summary->tally);
        write_spread(summary->spread, &records.json);
    }
    if (summary->sections & GMS_SUMMARY_FUNCTIONS)
        write_functions(summary, document, &records);
    if (summary->sections & GMS_SUMMARY_INLINED)
        write_inlined(summary, document, &records);
    if (summary->sections & GMS_SUMMARY_LINES)
        write_lines(summary, document, &records);
    if (summary->sections & GMS_SUMMARY_LOOPS)
        write_loops(summary, document, &records);
    if (summary->sections & GMS_SUMMARY_FILES)
        write_files(summary, document, &records);
    if (summary->sections & GMS_SUMMARY_CALLS)
        write_calls(summary, document, &records);
    if (summary->sections & GMS_SUMMARY_PATHS)
        write_paths(summary, document, &records);
    if (summary->sections & GMS_SUMMARY_THREADS)
        gms_threads_write(summary->tally, summary->merge, document, &records);
    if (summary->sections & GMS_SUMMARY_TEAMS)
        gms_teams_write(summary->tally, document, &records);
    if (summary->sections & GMS_SUMMARY_PROCESSES)
        gms_processes_write(summary->tally, document, &records);
    gms_records_end(&records, summary->notices);
}
