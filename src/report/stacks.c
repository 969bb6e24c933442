#include "report/stacks.h"

#include <glib/gi18n.h>

#include "base/sort.h"
#include "base/text.h"
#include "graph/caption.h"
#include "report/source-cache.h"

#define USUAL_STACKS 10
#define MOST_RANK_ITEMS 12

static void clear_stack(gpointer stack)
{
    g_free(((GmsStack *)stack)->ranks);
}

static int compare_ranks(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

/* The numbers of the ranks that left a core file, ascending. */
static GArray *list_ranks(const GmsStacks *stacks)
{
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int_hash, g_int_equal);

    for (guint32 s = 0; s < stacks->n_stacks; s++) {
        const GmsStack *stack = &stacks->stacks[s];

        for (guint32 i = 0; i < stack->n_ranks; i++)
            if (g_hash_table_add(seen, &stack->ranks[i]))
                g_array_append_val(ranks, stack->ranks[i]);
    }
    g_array_sort(ranks, compare_ranks);
    return ranks;
}

GArray *gms_stacks_choose(const GmsProfile *profile, const char *text, GError **error)
{
    const GmsStacks *stacks = profile->job->stacks;
    g_autoptr(GArray) ranks = list_ranks(stacks);
    g_autoptr(GmsRankSet) wanted = gms_rank_set_parse_among((const guint32 *)(void *)ranks->data,
                                                            ranks->len, profile->name, text, error);

    if (!wanted)
        return NULL;

    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(GmsStack));
    g_array_set_clear_func(chosen, clear_stack);
    for (guint32 i = 0; i < stacks->n_stacks; i++) {
        const GmsStack *whole = &stacks->stacks[i];
        GmsStack part = *whole;

        part.ranks = g_new(guint32, whole->n_ranks);
        part.n_ranks = 0;
        for (guint32 r = 0; r < whole->n_ranks; r++) {
            guint index;

            if (g_array_binary_search(ranks, &whole->ranks[r], compare_ranks, &index) &&
                wanted->has[index])
                part.ranks[part.n_ranks++] = whole->ranks[r];
        }
        /* Threads are not counted by rank. */
        if (part.n_ranks < whole->n_ranks)
            part.n_threads = 0;
        if (part.n_ranks > 0)
            g_array_append_val(chosen, part);
        else
            clear_stack(&part);
    }
    return chosen;
}

static void print_heading(const GmsStack *stack, const GmsDocument *document)
{
    g_autofree char *ranks =
        gms_stack_ranks_to_text(stack, document->has_cutoff ? 0 : MOST_RANK_ITEMS);
    g_autofree char *title =
        /* Translators: %s is the number of a rank, or a list such as "1-4, 6". */
        g_strdup_printf(ngettext("Rank %s", "Ranks %s", stack->n_ranks), ranks);
    g_autofree char *count = g_strdup_printf(ngettext("%s rank", "%s ranks", stack->n_ranks),
                                             gms_format_count(stack->n_ranks).text);
    const char *facts[5] = {count};
    guint n_facts = 1;

    if (stack->signal_name)
        facts[n_facts++] = stack->signal_name;
    if (!stack->first_thread)
        /* Translators: marks a stack that is not of the thread that failed. */
        facts[n_facts++] = _("other threads");
    if (stack->odd)
        /* Translators: marks a stack that few ranks have. */
        facts[n_facts++] = _("unlike most");

    g_autofree char *remark = g_strjoinv(GMS_FACT_SEPARATOR, (GStrv)facts);
    gms_terminal_end_line(&document->terminal);
    gms_document_print_facts(document, stack->odd ? GMS_STYLE_WARNING : GMS_STYLE_BOLD, title,
                             remark);
}

static void print_frames(const GmsStack *stack, GmsSourceCache *sources,
                         const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {"#", GMS_TEXT_COLUMN_NUMBER, 0},          {N_("Address"), GMS_TEXT_COLUMN_NUMBER, 1},
        {N_("Function"), GMS_TEXT_COLUMN_NAME, 0}, {N_("Line"), GMS_TEXT_COLUMN_NAME, 0},
        {N_("Source"), GMS_TEXT_COLUMN_CODE, 2},
    };
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));

    for (guint32 i = 0; i < stack->n_frames; i++) {
        const GmsStackFrame *frame = &stack->frames[i];
        g_autofree char *source = gms_source_cache_get(sources, frame->place);

        gms_text_table_add_printf(table, GMS_STYLE_DIM, "%u", i);
        gms_text_table_add_printf(table, GMS_STYLE_DIM, "0x%" G_GINT64_MODIFIER "x",
                                  frame->address);
        if (frame->name)
            /* Translators: %s is a function that the compiler copied into its caller. */
            gms_text_table_add_printf(table, GMS_STYLE_PLAIN,
                                      frame->inlined ? _("%s (inlined)") : "%s",
                                      document->full_names ? frame->name : frame->short_name);
        else
            gms_text_table_add(table, GMS_STYLE_DIM, _("outside the executable"));
        gms_text_table_add_place(table, GMS_STYLE_PLAIN, frame->place);
        gms_text_table_add(table, GMS_STYLE_DIM, source ? g_strchug(source) : NULL);
    }
    gms_text_table_print(table);
}

void gms_stacks_print(const GmsProfile *profile, const GArray *stacks, const GmsDocument *document)
{
    guint n_ranks = profile->job->stacks->n_ranks;
    g_autoptr(GmsSourceCache) sources = gms_source_cache_new(profile);
    guint shown = gms_document_count_rows(document, USUAL_STACKS, stacks->len);
    g_autofree char *facts =
        g_strdup_printf(ngettext("core file of %s rank", "core files of %s ranks", n_ranks),
                        gms_format_count(n_ranks).text);

    gms_document_print_facts(document, GMS_STYLE_BOLD, profile->name, facts);
    for (guint i = 0; i < shown; i++) {
        print_heading(&g_array_index(stacks, GmsStack, i), document);
        print_frames(&g_array_index(stacks, GmsStack, i), sources, document);
    }
    gms_document_print_rest(document, shown, stacks->len);
}

static void write_stack(GmsRecords *records, const GmsStack *stack)
{
    GmsJson *json = &records->json;

    gms_json_begin_object(json, NULL);
    gms_json_begin_array(json, "ranks");
    for (guint32 i = 0; i < stack->n_ranks; i++)
        gms_json_number(json, NULL, stack->ranks[i]);
    gms_json_end_array(json);
    gms_json_boolean(json, "odd", stack->odd);
    gms_json_text(json, "signal", stack->signal_name);
    gms_json_boolean(json, "first_thread", stack->first_thread);
    gms_json_number(json, "thread_count", stack->n_threads > 0 ? (double)stack->n_threads : NAN);

    gms_records_begin_list(records, "frames", "function file line inlined address");
    for (guint32 i = 0; i < stack->n_frames; i++) {
        gms_records_text(records, stack->frames[i].name);
        gms_records_place(records, stack->frames[i].place);
        gms_records_boolean(records, stack->frames[i].inlined);
        gms_records_address(records, stack->frames[i].address);
    }
    gms_records_end_list(records);
    gms_json_end_object(json);
}

void gms_stacks_write(const GmsProfile *profile, const GArray *stacks, const GmsDocument *document)
{
    GmsRecords records = gms_records_begin(document->terminal.stream, GMS_FORMAT_JSON);
    guint shown = gms_document_count_rows(document, 0, stacks->len);

    gms_json_text(&records.json, "executable", profile->name);
    gms_json_number(&records.json, "rank_count", profile->job->stacks->n_ranks);
    gms_json_begin_array(&records.json, "stacks");
    for (guint i = 0; i < shown; i++)
        write_stack(&records, &g_array_index(stacks, GmsStack, i));
    gms_json_end_array(&records.json);
    gms_records_end(&records, profile->notices);
}
