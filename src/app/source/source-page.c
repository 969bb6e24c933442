#include <math.h>

#include "app/source/inlining.h"
#include "app/source/pages.h"
#include "base/sort.h"
#include "model/code/sources.h"
#include "model/diff/diff.h"
#include "model/job/job.h"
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

/* calls may be NULL. */
static void note_executions(Notes *notes, const GmsCalls *calls, guint32 line)
{
    GmsNote *note = note_of(notes, line);

    note->executions = gms_executions_of_line(notes->page->tally, calls, note->place,
                                              note->self_cost + note->inlined_cost);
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
    for (guint32 i = 0; calls && i < calls->n_blocks; i++)
        if (calls->blocks[i].place.file == file && calls->blocks[i].executions > 0)
            note_executions(notes, calls, calls->blocks[i].place.line);
}

static void note_changes(Notes *notes, const GmsLineDiff *diff)
{
    guint32 count;
    const GmsLineChange *changes = gms_line_diff_in_file(diff, notes->page->file, &count);

    notes->page->compared = TRUE;
    for (guint32 i = 0; changes && i < count; i++) {
        GmsNote *note = note_of(notes, changes[i].after.line);

        note->compared = TRUE;
        note->change = changes[i].with_inlined;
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

typedef struct {
    const char *file;
    GmsSource *source; /* NULL with an error */
    GError *error;
} Side;

static void clear_side(Side *side)
{
    g_clear_pointer(&side->source, gms_source_free);
    g_clear_error(&side->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, clear_side)

static gboolean sides_differ(const GmsDiff *diff, const Side *before, const Side *after)
{
    g_autoptr(GHashTable) edited = gms_diff_list_edited_files(diff);

    if (g_hash_table_contains(edited, after->file))
        return TRUE;
    if (!before->source || !after->source)
        return FALSE;
    /* A file that was edited in place between the builds is one text, newer than only the first. */
    return !g_str_equal(before->source->text, after->source->text) ||
           (before->source->newer_than_program && !after->source->newer_than_program);
}

GmsCodePage *gms_source_page_new(GmsAnalysis *analysis, const char *const *maps, const char *file,
                                 gboolean before)
{
    g_auto(Side) earlier = {0};
    g_auto(Side) later = {.file = file};
    g_autoptr(GmsLineDiff) diff = NULL;
    gboolean differ = FALSE;

    later.source = gms_source_load(analysis->scope->profile, maps, file, &later.error);
    if (analysis->diff) {
        diff = gms_line_diff_new(analysis->diff, analysis->baseline_lines, analysis->lines);
        earlier.file = gms_line_diff_before_file(diff, file);
    }
    if (earlier.file && !analysis->diff->same_build) {
        earlier.source =
            gms_source_load(analysis->scope->baseline, maps, earlier.file, &earlier.error);
        differ = sides_differ(analysis->diff, &earlier, &later);
    }

    before = before && differ;
    const Side *side = before ? &earlier : &later;
    GmsCodePage *page = gms_page_new(analysis, before ? analysis->baseline_tally : analysis->tally);
    page->file = side->file;
    page->sides_differ = differ;
    page->newer_than_program = side->source && side->source->newer_than_program;
    page->problem = side->source ? NULL : g_strdup(side->error->message);

    g_autoptr(GHashTable) index = g_hash_table_new(NULL, NULL);
    Notes notes = {page, index};
    note_times(&notes, before ? analysis->baseline_lines : analysis->lines);
    note_counts(&notes, before ? NULL : analysis->calls);
    if (!before) {
        note_calls(&notes);
        note_inlining(&notes);
    }
    if (diff && !differ)
        note_changes(&notes, diff);
    add_rows(page, side->source ? side->source->text : "");
    if (!before)
        note_loops(&notes, page->n_numbered);
    place_notes(page);
    return page;
}
