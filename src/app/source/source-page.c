#include <math.h>

#include "app/source/inlining.h"
#include "app/source/pages.h"
#include "app/source/side-by-side.h"
#include "base/sort.h"
#include "model/code/sources.h"
#include "model/diff/line-diff.h"
#include "model/job/job.h"
#include "model/job/mpi-time.h"
#include "model/labels.h"
#include "model/own/my-code.h"
#include "model/range.h"

#define LEAST_LOOP_SHARE 0.005

/* A page's notes while they are gathered, in any order. */
typedef struct {
    GmsCodePage *page;
    GHashTable *index; /* line number to one more than its index in the notes */
} Notes;

static GmsNote *note_of(Notes *notes, guint32 line)
{
    GArray *all = notes->page->notes;
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(notes->index, GUINT_TO_POINTER(line)));

    if (index == 0) {
        GmsNote note = gms_note_at((GmsPlace){notes->page->file, line});

        note.number = line;
        g_array_append_val(all, note);
        index = all->len;
        g_hash_table_insert(notes->index, GUINT_TO_POINTER(line), GUINT_TO_POINTER(index));
    }
    return &g_array_index(all, GmsNote, index - 1);
}

static void note_times(Notes *notes, const GmsLines *lines)
{
    const GmsFileLines *file = gms_lines_find_file(lines, notes->page->file);

    notes->page->hottest_cost = lines->hottest_cost;
    for (guint32 i = 0; file && i < file->n_lines; i++) {
        const GmsLine *line = &file->lines[i];
        GmsNote *note = note_of(notes, line->place.line);

        note->function = line->function;
        note->self_samples = line->self_samples;
        note->self_cost = line->self_cost;
        note->inlined_cost = line->inlined_cost;
        note->self_range = line->self_range;
        note->inlined_range = line->inlined_range;
        if (gms_profile_is_my_code(notes->page->tally->profile) && line->self_cost > 0)
            note->library_costs = gms_tally_list_library_costs(notes->page->tally, line->place);
    }
}

static void note_calls(Notes *notes)
{
    guint32 count;
    const GmsCall *calls =
        gms_calls_in_file(notes->page->analysis->calls, notes->page->file, &count);

    for (guint32 i = 0; calls && i < count; i++) {
        GmsNote *note = note_of(notes, calls[i].place.line);
        GmsRange range = gms_tally_call_range(notes->page->tally, calls[i].caller, calls[i].callee,
                                              calls[i].cost);

        if (note->function == GMS_NONE)
            note->function = calls[i].caller;
        note->called_cost += calls[i].cost;
        gms_range_add(&note->called_range, notes->page->tally, range);
        gms_note_add_lead(note, (GmsLead){.function = calls[i].callee,
                                          .calls = calls[i].calls,
                                          .cost = calls[i].cost,
                                          .range = range});
    }
}

static void note_mpi(Notes *notes)
{
    const GmsTally *tally = notes->page->tally;
    g_autoptr(GArray) sites = gms_mpi_sum_sites(tally->profile, &tally->query);

    for (guint i = 0; i < sites->len; i++) {
        const GmsMpiSite *site = &g_array_index(sites, GmsMpiSite, i);

        if (site->place.file && site->place.file == notes->page->file)
            note_of(notes, site->place.line)->mpi_seconds += site->seconds * tally->scale;
    }
}

static void note_inlining(Notes *notes)
{
    g_autoptr(GArray) calls = gms_list_inlined_calls(notes->page->tally, notes->page->file);

    for (guint i = 0; i < calls->len; i++) {
        const GmsInlinedCall *call = &g_array_index(calls, GmsInlinedCall, i);

        gms_note_add_lead(
            note_of(notes, call->line),
            (GmsLead){call->function, call->name, call->hottest, NAN, .cost = call->cost});
    }
}

/* A loop that was inlined into several functions gets one bracket, for the hottest. */
static void note_loops(Notes *notes, guint32 n_lines)
{
    GmsCodePage *page = notes->page;
    const GmsLoops *loops = page->analysis->loops;

    for (const GmsLoop *loop = loops->loops; loop < loops->loops + loops->n_loops; loop++) {
        if (loop->place.file != page->file || loop->place.line == 0 || loop->last_line > n_lines ||
            gms_tally_share(page->tally, loop->total_cost) < LEAST_LOOP_SHARE)
            continue;

        GmsNote *note = note_of(notes, loop->place.line);
        GmsLink link = {loop->place.line - 1, loop->last_line - 1, loop, 0};
        if (note->loop)
            continue;
        note->loop = loop;
        if (note->function == GMS_NONE)
            note->function = loop->function;
        g_array_append_val(page->links, link);
    }
    gms_page_arrange_links(page);
}

static void note_executions(Notes *notes, const GmsCalls *calls, guint32 line)
{
    GmsNote *note = note_of(notes, line);

    note->executions = gms_executions_of_hottest(notes->page->tally, calls,
                                                 notes->page->analysis->lines, note->place);
}

/* gcov counts lines, and a few gmon files count basic blocks themselves. */
static void note_counts(Notes *notes, const GmsCalls *calls)
{
    const char *file = notes->page->file;
    guint32 count;
    const GmsLineCount *counts =
        gms_job_counts_in_file(notes->page->tally->profile->job, file, &count);

    for (guint32 i = 0; counts && i < count; i++)
        note_executions(notes, calls, counts[i].line);
    for (guint32 i = 0; i < calls->n_blocks; i++)
        if (calls->blocks[i].place.file == file && calls->blocks[i].executions > 0)
            note_executions(notes, calls, calls->blocks[i].place.line);
}

static void note_changes(Notes *notes, const GmsLineDiff *diff, guint side)
{
    for (guint i = 0; i < diff->lines->len; i++) {
        const GmsLineChange *change = gms_line_diff_at(diff, i);
        GmsPlace place = side == GMS_BEFORE ? change->before : change->after;

        if (place.file != notes->page->file || !change->compared)
            continue;

        GmsNote *note = note_of(notes, place.line);
        note->compared = TRUE;
        note->change = change->with_inlined;
    }
}

static int compare_numbers(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const GmsNote *)a)->number, ((const GmsNote *)b)->number);
}

static void add_rows(GmsCodePage *page, const char *text)
{
    while (*text) {
        gsize length = strcspn(text, "\n");

        gms_page_add_row(page, text, length);
        text += length + (text[length] == '\n');
    }
    page->n_numbered = page->n_rows;
}

/* Lines that the text lacks get rows after it. */
static void place_notes(GmsCodePage *page)
{
    g_array_sort(page->notes, compare_numbers);
    if (page->notes->len > 0 && gms_page_note(page, 0)->number == 0)
        g_array_remove_index(page->notes, 0);
    for (guint i = 0; i < page->notes->len; i++) {
        GmsNote *note = &g_array_index(page->notes, GmsNote, i);

        if (note->number <= page->n_numbered) {
            note->row = note->number - 1;
            continue;
        }
        const char *name = note->function == GMS_NONE
                               ? ""
                               : gms_profile_function_label(page->tally->profile, note->function);
        note->row = gms_page_add_row(page, name, strlen(name));
        gms_page_add_span(page, 0, g_utf8_strlen(name, -1), GMS_SPAN_DIM);
    }
}

/* diff may be NULL. With hunks, the page is to stand beside the other side's. */
static GmsCodePage *make_side(GmsAnalysis *analysis, const char *const *maps, const char *file,
                              guint side, const GmsLineDiff *diff, const GArray *hunks)
{
    gboolean is_after = side == GMS_AFTER;
    GmsCodePage *page =
        gms_page_new(analysis, is_after ? analysis->tally : analysis->baseline_tally);
    g_autoptr(GError) error = NULL;
    g_autoptr(GmsSource) source = gms_source_load(page->tally->profile, maps, file, &error);
    g_autoptr(GHashTable) index = g_hash_table_new(NULL, NULL);
    Notes notes = {page, index};

    page->file = file;
    page->newer_than_program = source && source->newer_than_program;
    page->problem = source ? NULL : g_strdup(error->message);
    page->compared = diff && !hunks;
    note_times(&notes, is_after ? analysis->lines : analysis->baseline_lines);
    if (is_after) {
        note_counts(&notes, analysis->calls);
        note_calls(&notes);
        note_mpi(&notes);
        note_inlining(&notes);
    }
    if (diff)
        note_changes(&notes, diff, side);
    add_rows(page, source ? source->text : "");
    if (!hunks)
        note_loops(&notes, page->n_numbered);
    place_notes(page);
    if (hunks)
        gms_page_align(page, hunks, side);
    return page;
}

GmsCodePage *gms_source_page_new(GmsAnalysis *analysis, const char *const *maps, const char *file,
                                 gboolean side_by_side)
{
    g_autoptr(GmsLineDiff) diff =
        analysis->diff
            ? gms_line_diff_new(analysis->diff, analysis->baseline_lines, analysis->lines, maps)
            : NULL;
    const GmsLineMap *map = diff ? gms_line_diff_find_map(diff, GMS_AFTER, file) : NULL;
    GmsEdit edit = !map                  ? GMS_EDIT_NONE
                   : !map->hunks         ? GMS_EDIT_TEXT_GONE
                   : map->hunks->len > 0 ? GMS_EDIT_KNOWN
                                         : GMS_EDIT_NONE;
    const GArray *hunks = side_by_side && edit == GMS_EDIT_KNOWN ? map->hunks : NULL;
    GmsCodePage *page = make_side(analysis, maps, file, GMS_AFTER, diff, hunks);

    page->edit = edit;
    if (hunks) {
        page->before = make_side(analysis, maps, map->files[GMS_BEFORE], GMS_BEFORE, diff, hunks);
        page->hottest_cost = page->before->hottest_cost =
            MAX(page->hottest_cost, page->before->hottest_cost);
    }
    return page;
}
