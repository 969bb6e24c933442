#include "report/threads.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/sort.h"

#define USUAL_ROWS 8
#define BUSY_SHARE 0.02

/* A group of threads. Its cost is scaled as the tally's is. */
typedef struct {
    guint32 thread; /* its first */
    guint32 n_threads;
    GmsAmount amount;
} Row;

static int compare_costliest_first(gconstpointer a, gconstpointer b)
{
    return GMS_COMPARE(((const Row *)b)->amount.cost, ((const Row *)a)->amount.cost);
}

static GArray *list_rows(const GmsTally *tally, const GmsThreadGroups *groups)
{
    g_autofree guint32 *row_of = gms_ids_new(groups->n_groups);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));

    for (guint32 t = 0; t < tally->profile->n_threads; t++) {
        guint32 id = groups->group_of[t];

        if (!gms_thread_is_chosen(tally->profile, &tally->query, t))
            continue;
        if (row_of[id] == GMS_NONE) {
            row_of[id] = rows->len;
            g_array_append_val(rows, ((Row){.thread = t}));
        }
        GmsAmount *amount = &g_array_index(rows, Row, row_of[id]).amount;
        g_array_index(rows, Row, row_of[id]).n_threads++;
        amount->samples += tally->thread_tallies[t].samples;
        amount->cost += tally->thread_tallies[t].cost * tally->scale;
    }
    g_array_sort(rows, compare_costliest_first);
    return rows;
}

static guint count_busy(const GmsTally *tally, GmsMerge merge)
{
    g_autoptr(GmsThreadGroups) groups = gms_thread_groups_new(tally->profile, merge);
    g_autoptr(GArray) rows = list_rows(tally, groups);
    guint count = 0;

    while (count < rows->len && g_array_index(rows, Row, count).amount.cost >
                                    BUSY_SHARE * g_array_index(rows, Row, 0).amount.cost)
        count++;
    return count;
}

guint gms_threads_count_busy(const GmsTally *tally)
{
    return count_busy(tally, GMS_MERGE_NOTHING);
}

guint gms_processes_count_busy(const GmsTally *tally)
{
    return count_busy(tally, GMS_MERGE_BY_PROCESS);
}

/* The rows that the document has room for. *count becomes the number of all. */
static GArray *choose_rows(const GmsTally *tally, const GmsDocument *document,
                           const GmsThreadGroups *groups, guint *count)
{
    GArray *rows = list_rows(tally, groups);
    GmsCutter cutter = gms_document_cutter(document, USUAL_ROWS);
    guint taken = 0;

    while (taken < rows->len &&
           gms_cutter_take(&cutter,
                           gms_tally_share(tally, g_array_index(rows, Row, taken).amount.cost)))
        taken++;
    if (count)
        *count = rows->len;
    return g_array_set_size(rows, taken);
}

static const GmsProcess *process_of(const GmsTally *tally, const Row *row)
{
    return &tally->profile->processes[tally->profile->threads[row->thread].process];
}

static const char *name_of(const GmsTally *tally, const GmsThreadGroups *groups, const Row *row)
{
    return groups->merge == GMS_MERGE_NOTHING ? tally->profile->threads[row->thread].name
                                              : groups->groups[groups->group_of[row->thread]].name;
}

static double id_or_nan(gint64 id)
{
    return id >= 0 ? (double)id : NAN;
}

static void add_id(GmsTextTable *table, gint64 id)
{
    gms_text_table_add(table, GMS_STYLE_DIM, id >= 0 ? gms_format_plain((double)id, 0).text : NULL);
}

/* Five cells: share, bar, cost, rank and process id. process may be NULL. */
static void add_cost_and_ids(GmsTextTable *table, const GmsTally *tally, const GArray *rows,
                             guint i, const GmsProcess *process)
{
    double cost = g_array_index(rows, Row, i).amount.cost;

    gms_text_table_add_percent(table, gms_tally_share(tally, cost));
    gms_text_table_add_bar(table, cost, g_array_index(rows, Row, 0).amount.cost);
    gms_text_table_add_cost(table, tally->unit, cost);
    add_id(table, process && tally->profile->n_ranks > 1
                      ? (gint64)tally->profile->ranks[process->rank].number
                      : -1);
    add_id(table, process ? process->pid : -1);
}

void gms_threads_print(const GmsTally *tally, GmsMerge merge, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Share"), GMS_TEXT_COLUMN_NUMBER, 0},   {NULL, GMS_TEXT_COLUMN_WORD, 2},
        {N_("Sampled"), GMS_TEXT_COLUMN_NUMBER, 0}, {N_("Rank"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("PID"), GMS_TEXT_COLUMN_NUMBER, 1},     {N_("TID"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Threads"), GMS_TEXT_COLUMN_NUMBER, 0}, {N_("Thread"), GMS_TEXT_COLUMN_NAME, 0},
    };
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    guint count = 0;
    g_autoptr(GmsThreadGroups) groups = gms_thread_groups_new(tally->profile, merge);
    g_autoptr(GArray) rows = choose_rows(tally, document, groups, &count);

    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        gboolean is_alone = merge == GMS_MERGE_NOTHING;

        add_cost_and_ids(table, tally, rows, i, is_alone ? process_of(tally, row) : NULL);
        add_id(table, is_alone ? tally->profile->threads[row->thread].tid : -1);
        add_id(table, is_alone ? -1 : (gint64)row->n_threads);
        gms_text_table_add(table, GMS_STYLE_PLAIN, name_of(tally, groups, row));
    }
    gms_terminal_heading(&document->terminal, _("Threads"), NULL);
    gms_text_table_print(table);
    gms_document_print_rest(document, rows->len, count);
}

static void add_seconds_if_known(GmsTextTable *table, double seconds)
{
    gms_text_table_add(table, GMS_STYLE_PLAIN,
                       isnan(seconds) ? NULL : gms_format_seconds(seconds).text);
}

void gms_processes_print(const GmsTally *tally, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Share"), GMS_TEXT_COLUMN_NUMBER, 0},
        {NULL, GMS_TEXT_COLUMN_WORD, 6},
        {N_("Sampled"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Rank"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("PID"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Elapsed"), GMS_TEXT_COLUMN_NUMBER, 1},
        /* Translators: processor time outside the kernel. */
        {N_("User"), GMS_TEXT_COLUMN_NUMBER, 4},
        /* Translators: processor time inside the kernel. */
        {N_("System"), GMS_TEXT_COLUMN_NUMBER, 3},
        {N_("Memory"), GMS_TEXT_COLUMN_NUMBER, 2},
        {N_("Process"), GMS_TEXT_COLUMN_NAME, 0},
    };
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    guint count = 0;
    g_autoptr(GmsThreadGroups) groups = gms_thread_groups_new(tally->profile, GMS_MERGE_BY_PROCESS);
    g_autoptr(GArray) rows = choose_rows(tally, document, groups, &count);

    for (guint i = 0; i < rows->len; i++) {
        const GmsProcess *process = process_of(tally, &g_array_index(rows, Row, i));

        add_cost_and_ids(table, tally, rows, i, process);
        add_seconds_if_known(table, process->end - process->start);
        add_seconds_if_known(table, process->user_seconds);
        add_seconds_if_known(table, process->system_seconds);
        gms_text_table_add_size(table, process->peak_bytes);
        gms_text_table_add(table, GMS_STYLE_PLAIN, process->name);
    }
    gms_terminal_heading(&document->terminal, _("Processes"), NULL);
    gms_text_table_print(table);
    gms_document_print_rest(document, rows->len, count);
}

void gms_threads_write(const GmsTally *tally, GmsMerge merge, const GmsDocument *document,
                       GmsRecords *records)
{
    g_autoptr(GmsThreadGroups) groups = gms_thread_groups_new(tally->profile, merge);
    g_autoptr(GArray) rows = choose_rows(tally, document, groups, NULL);

    gms_records_begin_list(records, "threads", "name tid pid rank seconds samples thread_count");
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        const GmsProcess *process = process_of(tally, row);
        gboolean is_alone = row->n_threads == 1;

        gms_records_text(records, name_of(tally, groups, row));
        gms_records_number(records,
                           is_alone ? id_or_nan(tally->profile->threads[row->thread].tid) : NAN);
        gms_records_number(records, is_alone ? id_or_nan(process->pid) : NAN);
        gms_records_rank(records, tally->profile, is_alone ? process->rank : GMS_NONE);
        gms_records_number(records, row->amount.cost);
        gms_records_number(records, row->amount.samples);
        gms_records_number(records, row->n_threads);
    }
    gms_records_end_list(records);
}

void gms_processes_write(const GmsTally *tally, const GmsDocument *document, GmsRecords *records)
{
    g_autoptr(GmsThreadGroups) groups = gms_thread_groups_new(tally->profile, GMS_MERGE_BY_PROCESS);
    g_autoptr(GArray) rows = choose_rows(tally, document, groups, NULL);

    gms_records_begin_list(records, "processes",
                           "name pid rank seconds samples peak_bytes elapsed_seconds user_seconds "
                           "system_seconds minor_faults major_faults");
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        const GmsProcess *process = process_of(tally, row);

        gms_records_text(records, process->name);
        gms_records_number(records, id_or_nan(process->pid));
        gms_records_rank(records, tally->profile, process->rank);
        gms_records_number(records, row->amount.cost);
        gms_records_number(records, row->amount.samples);
        gms_records_number(records, process->peak_bytes);
        gms_records_number(records, process->end - process->start);
        gms_records_number(records, process->user_seconds);
        gms_records_number(records, process->system_seconds);
        gms_records_number(records, process->minor_faults);
        gms_records_number(records, process->major_faults);
    }
    gms_records_end_list(records);
}
