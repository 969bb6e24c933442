#include "model/threads/teams.h"

#include <glib/gi18n.h>

#include "base/sort.h"
#include "model/notice.h"
#include "model/own/my-code.h"
#include "model/ranks/noise.h"
#include "model/samples/sample-source.h"
#include "model/threads/usage.h"

gboolean gms_profile_has_teams(const GmsProfile *profile)
{
    return profile->samples && gms_profile_get_whole(profile)->samples->team_roles;
}

static void judge(GmsTeam *team, double work, double sample_cost, guint32 n_tests)
{
    guint32 n_others = team->n_threads - 1;
    GmsMeasure others = {(work - team->max) / n_others, sample_cost / n_others};

    team->mean = work / team->n_threads;
    team->imbalance = team->max > 0 ? (team->max - team->mean) / team->max : 0;
    team->barrier_share = team->barrier > 0 ? team->barrier / (team->barrier + work) : 0;
    team->uneven =
        team->imbalance >= GMS_LEAST_RANK_DIFFERENCE && sample_cost > 0 &&
        gms_noise_score(others, (GmsMeasure){team->max, sample_cost}) > gms_noise_limit(n_tests);
}

static int compare_savings(gconstpointer first, gconstpointer second)
{
    const GmsTeam *a = first, *b = second;

    return GMS_COMPARE(b->max - b->mean, a->max - a->mean);
}

GArray *gms_teams_list(const GmsTally *tally)
{
    const GmsProfile *profile = gms_profile_get_whole(tally->profile);
    GArray *teams = g_array_new(FALSE, FALSE, sizeof(GmsTeam));

    if (!gms_profile_has_teams(profile))
        return teams;

    g_autofree GmsUsage *usages = gms_usage_of_threads(profile, &tally->query);
    g_autofree GmsTeam *all = g_new0(GmsTeam, profile->n_processes);
    g_autofree double *works = g_new0(double, profile->n_processes);
    for (guint32 t = 0; t < profile->n_threads; t++) {
        guint32 process = profile->threads[t].process;
        GmsTeam *team = &all[process];

        if (profile->samples->team_roles[t] == GMS_TEAM_NONE)
            continue;
        if (team->n_threads++ == 0 || usages[t].parallel_work > team->max) {
            team->slowest = t;
            team->max = usages[t].parallel_work;
        }
        team->process = process;
        team->barrier += usages[t].barrier;
        works[process] += usages[t].parallel_work;
    }
    for (guint32 p = 0; p < profile->n_processes; p++) {
        if (all[p].n_threads < 2 || !tally->query.ranks->has[profile->processes[p].rank])
            continue;
        judge(&all[p], works[p], tally->sample_cost, profile->n_threads);
        g_array_append_val(teams, all[p]);
    }
    g_array_sort(teams, compare_savings);
    return teams;
}

/* The function in which the slowest thread's work is furthest above the team's mean. */
static guint32 find_blame(const GmsTally *tally, const GmsTeam *team)
{
    const GmsProfile *profile = tally->profile;
    const GmsSampleData *data = profile->samples, *whole = gms_profile_get_whole(profile)->samples;
    guint64 running = gms_usage_metrics(profile, tally->query.metric).running;
    g_autofree double *excess = g_new0(double, profile->n_functions + 1);
    guint32 rank = profile->processes[team->process].rank, blame = 0;

    GMS_FOR_SERIES (series, data, gms_samples_first_series(data, rank)) {
        GmsSeriesRange range = gms_series_find_span(series, tally->query.from, tally->query.to);
        double factor = (series->thread == team->slowest) - 1.0 / team->n_threads;

        if (profile->threads[series->thread].process != team->process ||
            !(series->metrics & running))
            continue;
        for (guint32 i = range.first; i < range.end; i++)
            if (whole->stack_flags[series->stacks[i]] == GMS_STACK_IN_REGION)
                excess[data->stacks[data->stack_of_recorded[series->stacks[i]]].function] +=
                    factor * gms_series_cost(series, i, i + 1);
    }
    for (guint32 f = 0; f < profile->n_functions; f++)
        blame = excess[f] > excess[blame] ? f : blame;
    return blame;
}

void gms_teams_add_notice(const GmsTally *tally, GPtrArray *notices)
{
    const GmsProfile *profile = tally->profile;
    g_autoptr(GArray) teams = gms_teams_list(tally);

    for (guint i = 0; i < teams->len; i++) {
        const GmsTeam *team = &g_array_index(teams, GmsTeam, i);

        if (!team->uneven)
            continue;

        guint32 blame = find_blame(tally, team);
        GmsShortText tid = gms_format_plain((double)profile->threads[team->slowest].tid, 0);
        guint32 rank = profile->ranks[profile->processes[team->process].rank].number;
        g_autofree char *thread = profile->n_ranks > 1
                                      ? g_strdup_printf(_("Thread %s of rank %u"), tid.text, rank)
                                      : g_strdup_printf(_("Thread %s"), tid.text);
        gms_notices_add(
            notices, "uneven-team", GMS_NOTICE_INFO,
            _("Share the iterations out more evenly, as schedule(dynamic) does."),
            /* Translators: "Thread 12 did 2.1 times the mean work …, above all in solve". */
            _("%s did %.1f times the mean work of its OpenMP team, above all in %s. The team spent "
              "%s of its parallel regions at barriers."),
            thread, team->max / team->mean, gms_profile_function_short_name(profile, blame),
            gms_format_percent(team->barrier_share).text)
            ->function = blame;
        return;
    }
}
