#include "model/diff/diff-text.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/diff/between-runs.h"
#include "model/diff/scaling.h"
#include "model/diff/side.h"
#include "model/gmon/library-time.h"
#include "model/range.h"
#include "model/ranks/noise.h"

/* A recording reaches a slightly different rate each time. */
#define LEAST_RATE_DIFFERENCE 0.15

/* The formats for one kind of time. Each takes two times, after a percentage if it tells of one. */
typedef struct {
    const char *went, *went_in_noise, *fell, *rose;
} Phrases;

static const Phrases of_samples = {
    N_("Sampled time went from %s to %s."),
    N_("Sampled time went from %s to %s, which is within the noise."),
    N_("Sampled time fell by %s, from %s to %s."), N_("Sampled time rose by %s, from %s to %s.")};
static const Phrases of_elapsed = {
    N_("Elapsed time went from %s to %s."),
    N_("Elapsed time went from %s to %s, which is within the noise."),
    N_("Elapsed time fell by %s, from %s to %s."), N_("Elapsed time rose by %s, from %s to %s.")};
static const Phrases of_mpi = {
    N_("MPI time per rank went from %s to %s."),
    N_("MPI time per rank went from %s to %s, which is within the noise."),
    N_("MPI time per rank fell by %s, from %s to %s."),
    N_("MPI time per rank rose by %s, from %s to %s.")};

/* NULL without a change. */
static char *tell_change(const GmsChange *change, const Phrases *phrases, gboolean is_noise)
{
    if (!change)
        return NULL;

    GmsShortText before = gms_format_cost(change->unit, change->before_cost);
    GmsShortText after = gms_format_cost(change->unit, change->after_cost);
    GmsShortText percent = gms_format_percent(fabs(change->fraction));
    g_autofree char *interval = NULL;

    if (change->margin > 0 && change->before_cost > 0)
        interval = g_strdup_printf(
            "%s ± %s", change->significant ? percent.text : after.text,
            change->significant ? gms_format_percent(change->margin / change->before_cost).text
                                : gms_format_cost(change->unit, change->margin).text);
    if (!change->significant || change->before_cost <= 0)
        return g_strdup_printf(is_noise && !change->significant ? _(phrases->went_in_noise)
                                                                : _(phrases->went),
                               before.text, interval ? interval : after.text);
    return g_strdup_printf(change->cost < 0 ? _(phrases->fell) : _(phrases->rose),
                           interval ? interval : percent.text, before.text, after.text);
}

/* A function's change can fail a gate where the whole's alone would not, so the whole is called
 * noise only if no function moved its way. */
static gboolean is_noise(const GmsDiff *diff)
{
    for (guint32 i = 0; i < diff->n_significant; i++)
        if (diff->rows[i].self.cost * diff->whole.cost > 0)
            return FALSE;
    return !diff->whole.significant;
}

/* Between ranks of one run nothing rises or falls. */
static char *tell_whole_of_ranks(const GmsDiff *diff)
{
    const GmsChange *whole = &diff->whole;

    return g_strdup_printf(
        !is_noise(diff)
            ? _("Sampled time is %s, against %s in the baseline.")
            : _("Sampled time is %s, against %s in the baseline, which is within the noise."),
        gms_format_cost(whole->unit, whole->after_cost).text,
        gms_format_cost(whole->unit, whole->before_cost).text);
}

static GmsMeasure measure_slowest(const GmsTally *tally)
{
    GmsMeasure slowest = {0, tally->sample_cost};

    for (guint32 index = 0; index < tally->query.ranks->size; index++)
        if (tally->query.ranks->has[index])
            slowest.cost = MAX(slowest.cost, tally->rank_tallies[index].cost);
    return slowest;
}

static gboolean differ_plainly(double a, double b)
{
    return fabs(b - a) >= GMS_LEAST_RANK_DIFFERENCE * MAX(a, b);
}

/* The others wait for the slowest rank, so better balance helps even where the sum stays. NULL
 * unless that rank's time changed beyond the noise, and by another part than the sum did. */
static char *tell_slowest_rank(const GmsDiff *diff)
{
    guint32 n_before = diff->before->query.ranks->count, n_after = diff->after->query.ranks->count;
    GmsMeasure before = measure_slowest(diff->before), after = measure_slowest(diff->after);
    double in_proportion = before.cost * (1 + diff->whole.fraction);

    if (gms_diff_has_repeats(diff) || diff->scaling || n_before < 2 || n_after < 2 ||
        !differ_plainly(before.cost, after.cost) || !differ_plainly(in_proportion, after.cost) ||
        fabs(gms_noise_score(before, after)) <= gms_noise_limit(n_before + n_after))
        return NULL;
    return g_strdup_printf(_("The slowest rank went from %s to %s."),
                           gms_format_cost(diff->after->unit, before.cost).text,
                           gms_format_cost(diff->after->unit, after.cost).text);
}

static char *tell_functions(const GmsDiff *diff, gboolean of_ranks)
{
    guint32 count = diff->n_significant, function;

    if (count == 0)
        return g_strdup(of_ranks ? _("No function differs significantly.")
                                 : _("No function changed significantly."));

    const GmsProfile *profile = gms_diff_row_function(diff, diff->rows, &function);
    const char *name = gms_profile_function_short_name(profile, function);
    GmsShortText change = gms_change_format(&diff->rows->self);
    if (count == 1)
        return g_strdup_printf(of_ranks ? _("Only %s differs significantly, by %s.")
                                        : _("Only %s changed significantly, by %s."),
                               name, change.text);
    return g_strdup_printf(
        of_ranks ? ngettext("%u function differs significantly, above all %s, by %s.",
                            "%u functions differ significantly, above all %s, by %s.", count)
                 : ngettext("%u function changed significantly, above all %s, by %s.",
                            "%u functions changed significantly, above all %s, by %s.", count),
        count, name, change.text);
}

/* The clues to time in libraries, as a measure that the two sides can be compared by. */
static GmsMeasure measure_clues(const GmsTally *tally, const GmsLibraryTime *library)
{
    double sample_cost = tally->sample_cost * tally->scale;

    return (GmsMeasure){library->samples * sample_cost, sample_cost};
}

/* NULL unless calls into shared libraries matter on either side. */
static char *tell_doubt(const GmsDiff *diff)
{
    /* A doubt needs less proof than a claim. */
    const double least_score = 2;
    g_auto(GmsLibraryTime) before =
        gms_library_time_find(diff->before->profile, diff->before->query.ranks);
    g_auto(GmsLibraryTime) after =
        gms_library_time_find(diff->after->profile, diff->after->query.ranks);

    if (!before.names && !after.names)
        return NULL;

    double score =
        gms_noise_score(measure_clues(diff->before, &before), measure_clues(diff->after, &after));
    if (before.names && score < -least_score)
        return g_strdup_printf(_("The baseline may really be slower: it calls %s more, and time "
                                 "there is not sampled."),
                               before.names);
    if (after.names && score > least_score)
        return g_strdup_printf(_("The baseline may really be faster: it calls %s less, and time "
                                 "there is not sampled."),
                               after.names);
    return g_strdup_printf(_("Time in %s is not sampled, so it is not compared."),
                           after.names ? after.names : before.names);
}

/* Takes sentences, which may be NULL. */
static void add(GString *text, char *sentences)
{
    if (sentences)
        g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", sentences);
    g_free(sentences);
}

char *gms_diff_tell_headline(const GmsDiff *diff)
{
    gboolean of_ranks = diff->before->profile == diff->after->profile;
    gboolean has_repeats = gms_diff_has_repeats(diff);
    GString *text = g_string_new(NULL);

    add(text, tell_change(diff->elapsed, &of_elapsed, has_repeats));
    add(text, diff->scaling ? gms_scaling_tell(diff) : NULL);
    add(text, tell_change(diff->mpi, &of_mpi, has_repeats));
    add(text, of_ranks ? tell_whole_of_ranks(diff)
                       : tell_change(&diff->whole, &of_samples, is_noise(diff)));
    if (diff->before_side->gmon)
        add(text,
            g_strdup(_("That is only the time inside the executable, which both sides saw.")));
    else
        add(text, tell_doubt(diff));
    add(text, tell_functions(diff, of_ranks));
    add(text, of_ranks ? NULL : tell_slowest_rank(diff));
    if (!of_ranks && !has_repeats)
        add(text,
            g_strdup(_("With one run a side, the machine may be the cause: repeat the runs to "
                       "find out.")));
    return g_string_free(text, FALSE);
}

static char *tell_repeats(const GmsDiff *diff)
{
    if (diff->before->profile == diff->after->profile)
        return NULL;
    if (!gms_diff_has_repeats(diff))
        return g_strdup(
            _("To repeat runs, use record --repeat 5, or keep them in folders run1, run2 "
              "and so on, and open the folder that holds those."));
    return g_strdup_printf(_("Times are means of runs (%u before, %u after), and ± marks an "
                             "interval of %s confidence in the change."),
                           diff->n_before_runs, diff->n_after_runs,
                           gms_format_percent(1 - GMS_REPEATS_FALSE_ALARM_RATE).text);
}

char *gms_diff_tell_method(const GmsDiff *diff)
{
    guint32 n_before = diff->before->query.ranks->count, n_after = diff->after->query.ranks->count;
    double before = diff->before->sample_cost;
    double after = diff->after->sample_cost;
    gboolean means = diff->after->query.combine == GMS_COMBINE_MEAN;
    GString *text = g_string_new(NULL);

    if (n_before != n_after)
        g_string_printf(text,
                        means ? _("The numbers of ranks differ (%u before, %u after), so times and "
                                  "calls are means per rank.")
                              : _("The numbers of ranks differ (%u before, %u after), and times "
                                  "and calls are their sums."),
                        n_before, n_after);
    else if (n_after > 1)
        g_string_printf(text,
                        means ? ngettext("Each side is the mean of %u rank.",
                                         "Each side is the mean of %u ranks.", n_after)
                              : ngettext("Each side is the sum of %u rank.",
                                         "Each side is the sum of %u ranks.", n_after),
                        n_after);
    if (before > 0 && after > 0 && fabs(before / after - 1) > LEAST_RATE_DIFFERENCE)
        g_string_append_printf(g_string_append_c(text, ' '),
                               _("The sampling rates differ (%s Hz before, %s Hz after), so "
                                 "samples were turned into seconds first."),
                               gms_format_count(1 / before).text, gms_format_count(1 / after).text);
    if (!diff->same_build)
        g_string_append_printf(text, " %s", _("Functions are matched by name and file."));

    const char *noise = _("A change is significant if sampling noise cannot explain it, given "
                          "how many functions were tested.");
    if (gms_diff_has_repeats(diff))
        noise = _("A change is significant if the spread between runs cannot explain it, given how "
                  "many functions were tested.");
    else if (diff->paired)
        noise = _("A change is significant if neither sampling noise nor the spread of each rank’s "
                  "own change can explain it, given how many functions were tested.");
    else if (MAX(n_before, n_after) > 1)
        noise = _("A change is significant if neither sampling noise nor the spread between ranks "
                  "can explain it, given how many functions were tested.");
    add(text, g_strdup(noise));
    add(text, tell_repeats(diff));
    if (diff->scaling)
        add(text,
            g_strdup(diff->scaling->of_elapsed
                         ? _("The speed-up is of elapsed time, and presumes the same problem.")
                         : _("The speed-up is of the busiest one’s sampled time, which leaves "
                             "out waiting, and presumes the same problem.")));
    return g_strchug(g_string_free(text, FALSE));
}

GmsShortText gms_change_format(const GmsChange *change)
{
    return gms_mark_guess(gms_format_cost_change(change->unit, change->cost), change->is_guess);
}

char *gms_change_explain(const GmsChange *change)
{
    GmsShortText before =
        gms_mark_guess(gms_format_cost(change->unit, change->before_cost), change->is_guess);
    GmsShortText after =
        gms_mark_guess(gms_format_cost(change->unit, change->after_cost), change->is_guess);

    if (change->margin > 0)
        /* Translators: all four %s are times. */
        return g_strdup_printf(_("From %s to %s in the mean run, a change of %s ± %s."),
                               before.text, after.text, gms_change_format(change).text,
                               gms_format_cost(change->unit, change->margin).text);
    return g_strdup_printf(change->significant
                               /* Translators: both %s are times. */
                               ? _("From %s to %s, which is beyond the sampling noise.")
                               /* Translators: both %s are times. */
                               : _("From %s to %s, which is within the sampling noise."),
                           before.text, after.text);
}
