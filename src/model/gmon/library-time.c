#include "model/gmon/library-time.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/gmon/gmon-source.h"
#include "model/trust.h"

/* docs/accuracy.md gives the reasons for these. */
#define LEAST_CLUES 3
#define LEAST_CLUE_SHARE 0.015
#define HEAVY_CLUE_SHARE 0.05
#define MOST_NAMES 3

static gboolean matter(double clues, double samples)
{
    return clues >= LEAST_CLUES && clues >= LEAST_CLUE_SHARE * samples;
}

/* Adds a run's samples to those of each GmsLibraryCall, and returns their sum. */
static double count_clues(const GmsGmonData *gmon, const GmsRun *run, double *by_call)
{
    double sum = 0;

    for (const GmsHit *hit = run->hits; hit < run->hits + run->n_hits; hit++) {
        guint32 call = gmon->library_call_of_bin[hit->bin];

        if (call != GMS_NONE) {
            by_call[call] += hit->samples;
            sum += hit->samples;
        }
    }
    return sum;
}

/* Whether one of count ranks has too many of all clues for chance. */
static gboolean is_odd(double clues, double all_clues, guint32 count)
{
    double usual = (all_clues - clues) / (count - 1);

    return clues > 2 * usual &&
           2 * (sqrt(clues + 0.375) - sqrt(usual + 0.375)) > sqrt(2 * log(10.0 * count));
}

static void name_calls(GmsLibraryTime *time, const GArray *calls, double *by_call)
{
    GString *names = g_string_new(NULL);
    double most = 0;

    for (guint n = 0; n < MOST_NAMES; n++) {
        guint best = 0;

        for (guint i = 1; i < calls->len; i++)
            best = by_call[i] > by_call[best] ? i : best;
        const GmsLibraryCall *call = &g_array_index(calls, GmsLibraryCall, best);
        if (n == 0) {
            most = by_call[best];
            time->function = call->caller;
        } else if (by_call[best] < MAX(most / 5, 1)) {
            break;
        }
        g_string_append_printf(names, "%s%s", n > 0 ? ", " : "", call->name);
        by_call[best] = 0;
    }
    time->names = g_string_free(names, FALSE);
}

GmsLibraryTime gms_library_time_find(const GmsProfile *profile, const GmsRankSet *ranks)
{
    const GmsGmonData *gmon = gms_profile_get_whole(profile)->gmon;
    GmsLibraryTime time = {.function = GMS_NONE, .odd_rank = GMS_NONE};

    if (!gmon || !gmon->library_calls || gmon->library_calls->len == 0)
        return time;

    g_autofree double *by_call = g_new0(double, gmon->library_calls->len);
    const GmsRun *heaviest = NULL;
    double most = 0;
    for (const GmsRun *run = gmon->runs; run < gmon->runs + gmon->n_runs; run++) {
        if (!gms_run_counts(run, ranks))
            continue;
        double clues = count_clues(gmon, run, by_call);
        time.samples += clues;
        time.all_samples += run->samples;
        if (clues > most && run->rank != GMS_NONE) {
            most = clues;
            heaviest = run;
        }
    }
    if (heaviest && ranks->count > 1 && matter(most, heaviest->samples) &&
        is_odd(most, time.samples, ranks->count)) {
        time.odd_rank = heaviest->rank;
        memset(by_call, 0, gmon->library_calls->len * sizeof *by_call);
        count_clues(gmon, heaviest, by_call);
    }
    if (time.odd_rank != GMS_NONE || matter(time.samples, time.all_samples))
        name_calls(&time, gmon->library_calls, by_call);
    return time;
}

void gms_library_time_clear(GmsLibraryTime *time)
{
    g_clear_pointer(&time->names, g_free);
}

void gms_library_time_add_notice(const GmsTally *tally, GPtrArray *notices)
{
    g_auto(GmsLibraryTime) time = gms_library_time_find(tally->profile, tally->query.ranks);

    if (!time.names)
        return;

    g_autofree char *cure = gms_trust_offer_recording(tally->profile);
    GmsNotice *notice;
    if (time.odd_rank != GMS_NONE)
        notice = gms_notices_add(notices, "library-time", GMS_NOTICE_WARNING, cure,
                                 _("Rank %u calls %s far more than the others. Time in shared "
                                   "libraries is not sampled, so it is slower than it looks."),
                                 tally->profile->ranks[time.odd_rank].number, time.names);
    else
        notice = gms_notices_add(
            notices, "library-time",
            time.samples >= HEAVY_CLUE_SHARE * time.all_samples ? GMS_NOTICE_WARNING
                                                                : GMS_NOTICE_INFO,
            cure,
            _("Hot code calls %s. Time in shared libraries is not sampled, and may well exceed "
              "all that is shown."),
            time.names);
    notice->function = time.function;
}
