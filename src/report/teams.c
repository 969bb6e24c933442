#include "report/teams.h"

#include <glib/gi18n.h>

#include "model/threads/teams.h"
#include "model/threads/usage.h"

#define USUAL_ROWS 4

static guint count_taken(const GArray *teams, const GmsDocument *document)
{
    guint top = gms_document_cutter(document, USUAL_ROWS).cutoff.top;

    return top > 0 ? MIN(top, teams->len) : teams->len;
}

static void add_id(GmsTextTable *table, gboolean is_known, gint64 id)
{
    gms_text_table_add(table, GMS_STYLE_DIM,
                       is_known ? gms_format_plain((double)id, 0).text : NULL);
}

void gms_teams_print(const GmsTally *tally, const GmsDocument *document)
{
    static const GmsTextColumn columns[] = {
        {N_("Rank"), GMS_TEXT_COLUMN_NUMBER, 0},      {N_("PID"), GMS_TEXT_COLUMN_NUMBER, 3},
        {N_("Threads"), GMS_TEXT_COLUMN_NUMBER, 0},   {N_("Mean"), GMS_TEXT_COLUMN_NUMBER, 2},
        {N_("Max"), GMS_TEXT_COLUMN_NUMBER, 1},       {N_("Slowest"), GMS_TEXT_COLUMN_NUMBER, 0},
        {N_("Imbalance"), GMS_TEXT_COLUMN_NUMBER, 0}, {N_("Barrier"), GMS_TEXT_COLUMN_NUMBER, 0},
    };
    const GmsProfile *profile = tally->profile;
    GmsUnit unit = gms_usage_metrics(profile, tally->query.metric).unit;
    g_autoptr(GArray) teams = gms_teams_list(tally);
    g_autoptr(GmsTextTable) table =
        gms_text_table_new(&document->terminal, columns, G_N_ELEMENTS(columns));
    guint taken = count_taken(teams, document);

    if (teams->len == 0)
        return;
    for (guint i = 0; i < taken; i++) {
        const GmsTeam *team = &g_array_index(teams, GmsTeam, i);
        const GmsProcess *process = &profile->processes[team->process];

        add_id(table, profile->n_ranks > 1, profile->ranks[process->rank].number);
        add_id(table, TRUE, process->pid);
        gms_text_table_add_count(table, team->n_threads);
        gms_text_table_add_cost(table, unit, team->mean);
        gms_text_table_add_cost(table, unit, team->max);
        add_id(table, TRUE, profile->threads[team->slowest].tid);
        gms_text_table_add_percent(table, team->imbalance);
        gms_text_table_add_percent(table, team->barrier_share);
    }
    gms_terminal_heading(&document->terminal, _("OpenMP teams"),
                         _("Each thread’s work in parallel regions."));
    gms_text_table_print(table);
    gms_document_print_rest(document, taken, teams->len);
}

void gms_teams_write(const GmsTally *tally, const GmsDocument *document, GmsRecords *records)
{
    const GmsProfile *profile = tally->profile;
    g_autoptr(GArray) teams = gms_teams_list(tally);

    gms_records_begin_list(records, "teams",
                           "pid rank thread_count mean_seconds max_seconds slowest_tid "
                           "imbalance_percent barrier_seconds uneven");
    for (guint i = 0; i < count_taken(teams, document); i++) {
        const GmsTeam *team = &g_array_index(teams, GmsTeam, i);

        gms_records_number(records, (double)profile->processes[team->process].pid);
        gms_records_rank(records, profile, profile->processes[team->process].rank);
        gms_records_number(records, team->n_threads);
        gms_records_number(records, team->mean);
        gms_records_number(records, team->max);
        gms_records_number(records, (double)profile->threads[team->slowest].tid);
        gms_records_number(records, 100 * team->imbalance);
        gms_records_number(records, team->barrier);
        gms_records_boolean(records, team->uneven);
    }
    gms_records_end_list(records);
}
