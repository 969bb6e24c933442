#include "app/source/page.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/sort.h"
#include "model/labels.h"
#include "model/own/my-code.h"
#include "model/range.h"
#include "model/wording.h"
#include "program/names.h"

/* Pango takes seconds over the lines that generators write. */
#define LONGEST_ROW 2000
/* A row is hot if it has this much of the weight of the page's hottest. */
#define HOT_FRACTION 0.03
#define MOST_LEADS_EXPLAINED 6
#define MOST_LANES 5

static void clear_note(gpointer data)
{
    GmsNote *note = data;

    g_clear_pointer(&note->library_costs, g_array_unref);
    g_clear_pointer(&note->leads, g_array_unref);
}

GmsCodePage *gms_page_new(GmsAnalysis *analysis, const GmsTally *tally)
{
    GmsCodePage *page = g_new0(GmsCodePage, 1);

    page->analysis = gms_analysis_ref(analysis);
    page->tally = tally;
    page->text = g_string_new(NULL);
    page->notes = g_array_new(FALSE, FALSE, sizeof(GmsNote));
    page->spans = g_array_new(FALSE, FALSE, sizeof(GmsTextSpan));
    page->links = g_array_new(FALSE, FALSE, sizeof(GmsLink));
    g_array_set_clear_func(page->notes, clear_note);
    return page;
}

static void free_side(GmsCodePage *page)
{
    g_array_unref(page->links);
    g_clear_pointer(&page->aligned, g_array_unref);
    g_array_unref(page->spans);
    g_array_unref(page->notes);
    g_string_free(page->text, TRUE);
    g_free(page->problem);
    gms_analysis_unref(page->analysis);
    g_free(page);
}

void gms_page_free(GmsCodePage *page)
{
    g_clear_pointer(&page->before, free_side);
    free_side(page);
}

guint32 gms_page_add_row(GmsCodePage *page, const char *text, gsize length)
{
    const char *end =
        length > LONGEST_ROW ? g_utf8_prev_char(text + LONGEST_ROW + 1) : text + length;

    if (page->n_rows > 0)
        g_string_append_c(page->text, '\n');
    g_string_append_len(page->text, text, end - text);
    if (length > LONGEST_ROW)
        g_string_append(page->text, "…");
    return page->n_rows++;
}

void gms_page_add_span(GmsCodePage *page, guint32 start, guint32 length, GmsTextSpanStyle style)
{
    GmsTextSpan span = {page->n_rows - 1, start, length, style};

    g_array_append_val(page->spans, span);
}

/* Jumps back make the loops, so they choose their lanes before jumps ahead. */
static int compare_links(gconstpointer first, gconstpointer second)
{
    const GmsLink *a = first, *b = second;
    gint64 a_length = (gint64)a->from - a->to, b_length = (gint64)b->from - b->to;

    if (!a->loop && (a_length < 0) != (b_length < 0))
        return a_length < 0 ? 1 : -1;
    return GMS_COMPARE(ABS(a_length), ABS(b_length));
}

void gms_page_arrange_links(GmsCodePage *page)
{
    g_autofree guint8 *taken = g_new0(guint8, page->n_rows + 1); /* by row: a bit for each lane */
    guint kept = 0;

    g_array_sort(page->links, compare_links);
    for (guint i = 0; i < page->links->len; i++) {
        GmsLink link = g_array_index(page->links, GmsLink, i);
        guint32 first = MIN(link.from, link.to), last = MAX(link.from, link.to);
        guint lanes = 0;

        for (guint32 row = first; row <= last; row++)
            lanes |= taken[row];
        link.lane = g_bit_nth_lsf(~lanes, -1);
        if (link.lane >= MOST_LANES)
            continue;
        for (guint32 row = first; row <= last; row++)
            taken[row] |= 1U << link.lane;
        page->n_lanes = MAX(page->n_lanes, link.lane + 1);
        g_array_index(page->links, GmsLink, kept++) = link;
    }
    g_array_set_size(page->links, kept);
}

GmsNote gms_note_at(GmsPlace place)
{
    return (GmsNote){.place = place, .function = GMS_NONE, .executions = {.count = NAN}};
}

void gms_note_add_lead(GmsNote *note, GmsLead lead)
{
    guint at = 0;

    if (!note->leads)
        note->leads = g_array_new(FALSE, FALSE, sizeof(GmsLead));
    while (at < note->leads->len && g_array_index(note->leads, GmsLead, at).cost >= lead.cost)
        at++;
    g_array_insert_val(note->leads, at, lead);
}

GmsAlignedRow gms_page_describe_row(const GmsCodePage *page, guint32 row)
{
    if (page->aligned && row < page->aligned->len)
        return g_array_index(page->aligned, GmsAlignedRow, row);
    return (GmsAlignedRow){row < page->n_numbered ? row + 1 : 0, GMS_ROW_KEPT};
}

static int compare_rows(const void *row, const void *note)
{
    return GMS_COMPARE(*(const guint32 *)row, ((const GmsNote *)note)->row);
}

const GmsNote *gms_page_find_note(const GmsCodePage *page, guint32 row)
{
    if (page->notes->len == 0)
        return NULL;
    return bsearch(&row, page->notes->data, page->notes->len, sizeof(GmsNote), compare_rows);
}

/* All the time that a row stands for, measured and estimated. */
static double weight_of(const GmsNote *note)
{
    double now = note->self_cost + note->inlined_cost + note->called_cost;

    return note->change.significant ? MAX(now, note->change.before_cost) : now;
}

static const GmsNote *find_heaviest(const GmsCodePage *page, const GmsPlace *place)
{
    const GmsNote *best = NULL;

    for (guint i = 0; i < page->notes->len; i++) {
        const GmsNote *note = gms_page_note(page, i);

        if (place && !gms_place_equal(note->place, *place))
            continue;
        if (!best || weight_of(note) > weight_of(best))
            best = note;
    }
    return best;
}

guint32 gms_page_find_place(const GmsCodePage *page, GmsPlace place)
{
    if (!place.file)
        return GMS_NONE;
    if (place.file == page->file && place.line > 0 && place.line <= page->n_numbered) {
        guint32 row = place.line - 1;

        while (gms_page_describe_row(page, row).line != place.line)
            row++;
        return row;
    }

    const GmsNote *note = find_heaviest(page, &place);
    return note ? note->row : GMS_NONE;
}

guint32 gms_page_find_hottest(const GmsCodePage *page)
{
    const GmsNote *note = find_heaviest(page, NULL);

    return note ? note->row : GMS_NONE;
}

guint32 gms_page_step(const GmsCodePage *page, guint32 row, int direction)
{
    const GmsNote *hottest = find_heaviest(page, NULL);
    guint count = page->notes->len;
    guint32 first = GMS_NONE;

    for (guint i = 0; i < count; i++) {
        const GmsNote *note = gms_page_note(page, direction < 0 ? count - 1 - i : i);

        if (weight_of(note) <= HOT_FRACTION * weight_of(hottest))
            continue;
        if (row == GMS_NONE || (direction < 0 ? note->row < row : note->row > row))
            return note->row;
        if (first == GMS_NONE)
            first = note->row;
    }
    return first;
}

char *gms_lead_name(const GmsCodePage *page, const GmsLead *lead)
{
    if (lead->inlined)
        return gms_name_shorten(lead->inlined);
    return g_strdup(gms_profile_function_label(page->tally->profile, lead->function));
}

static void explain_lead(GString *text, const GmsCodePage *page, const GmsLead *lead)
{
    g_autofree char *name = gms_lead_name(page, lead);
    GmsShortText cost = gms_format_total(page->tally, lead->cost, lead->range);
    g_autofree char *doubt = gms_range_describe(page->tally, lead->range);

    if (lead->inlined)
        /* Translators: a function's name, and the time spent in it. */
        gms_text_add_line(text, _("Inlined here: %s, %s"), name, cost.text);
    else if (isnan(lead->calls))
        /* Translators: of an instruction; %s is the function that it calls or jumps to. */
        gms_text_add_line(text, _("Leads to %s"), name);
    else if (lead->calls == 0)
        /* Translators: a function's name, and the time of calls to it that nobody counted. */
        gms_text_add_line(text, _("In calls to %s: %s"), name, cost.text);
    else if (lead->cost > 0 || doubt)
        gms_text_add_line(text, gms_wording_of(GMS_WORDING_CALLS_LINE, !doubt), name,
                          gms_format_count(lead->calls).text, cost.text);
    else
        /* Translators: a function's name, and a number of calls. */
        gms_text_add_line(text, _("Calls to %s: %s"), name, gms_format_count(lead->calls).text);
    if (doubt)
        gms_text_add_line(text, "%s", doubt);
}

static void explain_range(GString *text, const GmsCodePage *page, GmsRange range)
{
    g_autofree char *doubt = gms_range_describe(page->tally, range);

    if (doubt)
        gms_text_add_line(text, "%s", doubt);
}

static void explain_loop(GString *text, const GmsCodePage *page, const GmsLoop *loop)
{
    g_autofree char *code = gms_loop_describe_code(loop);

    /* Translators: a line number, a time and a percentage. */
    gms_text_add_line(
        text, _("Loop to line %u: %s, %s of all"), loop->last_line,
        gms_format_total(page->tally, loop->total_cost, loop->total_range).text,
        gms_format_total_share(page->tally, loop->total_cost, loop->total_range).text);
    if (*code)
        g_string_append_printf(text, " (%s)", code);
    explain_range(text, page, loop->total_range);
}

static void explain_library_costs(GString *text, const GmsCodePage *page, const GmsNote *note)
{
    const GArray *costs = note->library_costs;
    const char *sign = gms_range_is_exact(page->tally, note->self_range) ? "" : "≈";

    for (guint i = 0; i < MIN(costs->len, MOST_LEADS_EXPLAINED); i++) {
        const GmsLibraryCost *part = &g_array_index(costs, GmsLibraryCost, i);
        g_autofree char *cost =
            g_strconcat(sign, gms_format_cost(page->tally->unit, part->cost).text, NULL);

        /* Translators: a library function's name, and the part of a line's time spent in it. */
        gms_text_add_line(text, _("Of that, in %s: %s"), part->name, cost);
    }
}

char *gms_note_explain(const GmsCodePage *page, const GmsNote *note)
{
    GString *text = g_string_new(NULL);

    if (note->self_cost > 0)
        /* Translators: a time, a percentage, and a number. */
        gms_text_add_line(
            text, _("Self time: %s, %s of all (samples: %s)"),
            gms_format_total(page->tally, note->self_cost, note->self_range).text,
            gms_format_total_share(page->tally, note->self_cost, note->self_range).text,
            gms_format_count(note->self_samples).text);
    explain_range(text, page, note->self_range);
    if (note->library_costs)
        explain_library_costs(text, page, note);
    if (note->loop)
        explain_loop(text, page, note->loop);
    if (note->compared) {
        g_autofree char *change = gms_change_explain(&note->change);
        gms_text_add_line(text, "%s", change);
    }
    for (guint i = 0; note->leads && i < MIN(note->leads->len, MOST_LEADS_EXPLAINED); i++)
        explain_lead(text, page, &g_array_index(note->leads, GmsLead, i));
    if (note->mpi_seconds > 0)
        gms_text_add_line(text, _("Time in MPI, waiting included: %s"),
                          gms_format_seconds(note->mpi_seconds).text);
    if (note->executions.is_of_instance)
        /* Translators: %s is a function; how often the line ran in it follows. */
        gms_text_add_line(text, _("In the instance %s:"),
                          gms_profile_function_label(page->tally->profile, note->function));
    if (note->executions.count == 0)
        gms_text_add_line(text, "%s", _("This line never ran."));
    if (note->executions.count > 0)
        gms_text_add_line(text, _("Executions: %s"), gms_format_count(note->executions.count).text);
    if (note->executions.seconds_each > 0)
        gms_text_add_line(text, _("Time per execution: %s"),
                          gms_format_duration(note->executions.seconds_each).text);
    return g_string_free(text, FALSE);
}
