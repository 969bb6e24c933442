#include "model/ranks/diff.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/sort.h"
#include "model/counterparts.h"
#include "model/ranks/changes.h"
#include "model/ranks/jitter.h"

GmsCombine gms_diff_fair_combine(guint32 n_before_ranks, guint32 n_after_ranks, GmsCombine wanted)
{
    return n_before_ranks == n_after_ranks ? wanted : GMS_COMBINE_MEAN;
}

/* Whether these are two runs of the same ranks, each of which has its own work. */
static gboolean can_pair(const GmsTally *before, const GmsTally *after)
{
    if (before->profile == after->profile || before->ranks->count != after->ranks->count ||
        after->ranks->count < 2)
        return FALSE;
    for (guint32 index = 0; index < before->ranks->size; index++) {
        if (!before->ranks->has[index])
            continue;
        guint32 other = gms_profile_find_rank(after->profile, before->profile->runs[index].rank);
        if (other == GMS_NONE || !after->ranks->has[other])
            return FALSE;
    }
    return TRUE;
}

static const GmsFunctionTally *numbers_of(const GmsTally *tally, guint32 function)
{
    static const GmsFunctionTally absent = {0};

    return function != GMS_NONE ? &tally->functions[function] : &absent;
}

static void add_row(GmsDiff *diff, guint32 before, guint32 after)
{
    const GmsFunctionTally *old = numbers_of(diff->before, before);
    const GmsFunctionTally *new = numbers_of(diff->after, after);
    /* A sample comes or goes by chance. A call does not, where calls are recorded at all. */
    gboolean has_calls = diff->before->profile->n_sites > 0 && diff->after->profile->n_sites > 0;
    GmsDiffState state = GMS_DIFF_KEPT;

    if (before == GMS_NONE || (has_calls && !old->active && new->calls > 0))
        state = GMS_DIFF_NEW;
    else if (after == GMS_NONE || (has_calls && !new->active && old->calls > 0))
        state = GMS_DIFF_VANISHED;

    gboolean calls_known = state != GMS_DIFF_KEPT || (old->calls > 0 && new->calls > 0);
    diff->rows[diff->n_rows++] = (GmsDiffRow){
        .before = before,
        .after = after,
        .state = state,
        .self = gms_change_between(diff, old->self_seconds, new->self_seconds),
        .before_total_seconds = old->total_seconds,
        .after_total_seconds = new->total_seconds,
        .before_calls = old->calls,
        .after_calls = new->calls,
        .calls_changed = calls_known &&fabs(new->calls - old->calls) > 1e-12 * old->calls,
    };
}

static void list_rows(GmsDiff *diff)
{
    const GmsTally *before = diff->before, *after = diff->after;
    g_autofree guint32 *later = diff->same_build ? NULL : gms_pair_functions(before, after);
    g_autofree guint8 *listed = g_new0(guint8, after->profile->n_functions);

    diff->rows = g_new0(GmsDiffRow, before->n_active + after->n_active + 1);
    for (guint32 f = 0; f < before->profile->n_functions; f++) {
        guint32 partner = later ? later[f] : f;
        if (!before->functions[f].active && !numbers_of(after, partner)->active)
            continue;
        add_row(diff, f, partner);
        if (partner != GMS_NONE)
            listed[partner] = TRUE;
    }
    for (guint32 i = 0; i < after->n_active; i++)
        if (!listed[after->active[i]])
            add_row(diff, GMS_NONE, after->active[i]);
}

static void index_rows(GmsDiff *diff)
{
    for (guint32 i = 0; i < diff->n_rows; i++) {
        if (diff->rows[i].before != GMS_NONE)
            diff->row_of_before[diff->rows[i].before] = i;
        if (diff->rows[i].after != GMS_NONE)
            diff->row_of_after[diff->rows[i].after] = i;
    }
}

static GArray *spot_keys_of_rows(const GmsProfile *profile, const guint32 *row_of_function)
{
    GArray *keys = gms_spot_keys_of_functions(profile);

    for (guint i = 0; i < keys->len; i++) {
        GmsSpotKey *link = &g_array_index(keys, GmsSpotKey, i);
        link->key = row_of_function[link->key];
    }
    return keys;
}

static void judge_rows(GmsDiff *diff)
{
    g_autoptr(GArray) before = spot_keys_of_rows(diff->before->profile, diff->row_of_before);
    g_autoptr(GArray) after = spot_keys_of_rows(diff->after->profile, diff->row_of_after);
    g_autofree GmsChange **changes = g_new(GmsChange *, diff->n_rows + 1);

    for (guint32 i = 0; i < diff->n_rows; i++)
        changes[i] = &diff->rows[i].self;
    gms_changes_judge(diff, changes, diff->n_rows, before, after);
}

static void sort_rows(GmsDiff *diff)
{
    g_autofree GmsKeyed *keyed = g_new(GmsKeyed, diff->n_rows + 1);
    g_autofree GmsDiffRow *unsorted = g_steal_pointer(&diff->rows);

    for (guint32 i = 0; i < diff->n_rows; i++) {
        const GmsChange *change = &unsorted[i].self;
        double weight = change->significant ? fabs(change->seconds)
                                            : MAX(change->before_seconds, change->after_seconds);
        guint64 tier = change->significant ? 0 : G_GUINT64_CONSTANT(1) << 63;
        keyed[i] = (GmsKeyed){tier | ~gms_sort_key_of_double(weight) >> 1, i};
        diff->n_significant += change->significant;
    }
    gms_sort_keyed(keyed, diff->n_rows);
    diff->rows = g_new0(GmsDiffRow, diff->n_rows + 1);
    for (guint32 i = 0; i < diff->n_rows; i++)
        diff->rows[i] = unsorted[keyed[i].id];
}

static char *tell_whole(const GmsChange *whole)
{
    GmsShortText before = gms_format_seconds(whole->before_seconds);
    GmsShortText after = gms_format_seconds(whole->after_seconds);
    GmsShortText percent = gms_format_percent(fabs(whole->fraction));

    if (!whole->significant)
        return g_strdup_printf(_("Sampled time went from %s to %s, which is within the noise."),
                               before.text, after.text);
    if (whole->before_seconds <= 0)
        return g_strdup_printf(_("Sampled time rose from %s to %s."), before.text, after.text);
    return g_strdup_printf(whole->seconds < 0 ? _("Sampled time fell by %s, from %s to %s.")
                                              : _("Sampled time rose by %s, from %s to %s."),
                           percent.text, before.text, after.text);
}

static char *tell_functions(const GmsDiff *diff)
{
    if (diff->n_significant == 0)
        return g_strdup(_("No function changed significantly."));

    guint32 function;
    const GmsProfile *profile = gms_diff_row_function(diff, diff->rows, &function);
    const char *name = gms_profile_function_short_name(profile, function);
    GmsShortText change = gms_format_seconds_change(diff->rows->self.seconds);
    if (diff->n_significant == 1)
        return g_strdup_printf(_("Only %s changed significantly, by %s."), name, change.text);
    return g_strdup_printf(ngettext("%u function changed significantly, above all %s, by %s.",
                                    "%u functions changed significantly, above all %s, by %s.",
                                    diff->n_significant),
                           diff->n_significant, name, change.text);
}

static char *tell_method(const GmsDiff *diff)
{
    guint32 n_before = diff->before->ranks->count, n_after = diff->after->ranks->count;
    double before = gms_ranks_quantum(diff->before->profile, diff->before->ranks);
    double after = gms_ranks_quantum(diff->after->profile, diff->after->ranks);
    gboolean means = diff->after->combine == GMS_COMBINE_MEAN;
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
    if (before > 0 && after > 0 && fabs(before / after - 1) > 1e-6)
        g_string_append_printf(g_string_append_c(text, ' '),
                               _("The sampling rates differ (%s Hz before, %s Hz after), so "
                                 "samples were turned into seconds first."),
                               gms_format_count(1 / before).text, gms_format_count(1 / after).text);
    if (!diff->same_build)
        g_string_append_printf(text, " %s", _("Functions are matched by name and file."));

    const char *noise = _("A change is significant if sampling noise cannot explain it, given "
                          "how many functions were tested.");
    if (diff->paired)
        noise = _("A change is significant if neither sampling noise nor the spread of each rank’s "
                  "own change can explain it, given how many functions were tested.");
    else if (MAX(n_before, n_after) > 1)
        noise = _("A change is significant if neither sampling noise nor the spread between ranks "
                  "can explain it, given how many functions were tested.");
    g_string_append_printf(text, " %s", noise);
    return g_strchug(g_string_free(text, FALSE));
}

GmsDiff *gms_diff_new(GmsTally *before, GmsTally *after)
{
    GmsDiff *diff = g_atomic_rc_box_new0(GmsDiff);

    diff->before = gms_tally_ref(before);
    diff->after = gms_tally_ref(after);
    diff->same_build = gms_profile_same_build(before->profile, after->profile);
    diff->paired = can_pair(before, after);

    diff->row_of_before = gms_ids_new(before->profile->n_functions);
    diff->row_of_after = gms_ids_new(after->profile->n_functions);

    list_rows(diff);
    index_rows(diff);
    diff->jitter = diff->paired ? gms_measure_jitter(diff) : 0;
    diff->whole = gms_change_of_whole(diff);
    judge_rows(diff);
    sort_rows(diff);
    index_rows(diff);

    g_autofree char *whole = tell_whole(&diff->whole);
    g_autofree char *functions = tell_functions(diff);
    diff->headline = g_strjoin(" ", whole, functions, NULL);
    diff->method = tell_method(diff);
    return diff;
}

GmsDiff *gms_diff_ref(GmsDiff *diff)
{
    return g_atomic_rc_box_acquire(diff);
}

static void clear_diff(gpointer data)
{
    GmsDiff *diff = data;

    gms_tally_unref(diff->before);
    gms_tally_unref(diff->after);
    g_free(diff->rows);
    g_free(diff->row_of_before);
    g_free(diff->row_of_after);
    g_free(diff->headline);
    g_free(diff->method);
}

void gms_diff_unref(GmsDiff *diff)
{
    g_atomic_rc_box_release_full(diff, clear_diff);
}

static const GmsDiffRow *find_row(const GmsDiff *diff, const GmsTally *side, const guint32 *rows,
                                  guint32 function)
{
    if (function >= side->profile->n_functions || rows[function] == GMS_NONE)
        return NULL;
    return &diff->rows[rows[function]];
}

const GmsDiffRow *gms_diff_find_before(const GmsDiff *diff, guint32 function)
{
    return find_row(diff, diff->before, diff->row_of_before, function);
}

const GmsDiffRow *gms_diff_find_after(const GmsDiff *diff, guint32 function)
{
    return find_row(diff, diff->after, diff->row_of_after, function);
}

const GmsProfile *gms_diff_row_function(const GmsDiff *diff, const GmsDiffRow *row,
                                        guint32 *function)
{
    *function = row->after != GMS_NONE ? row->after : row->before;
    return row->after != GMS_NONE ? diff->after->profile : diff->before->profile;
}

static GmsShortText with_sign(double value, GmsShortText size)
{
    GmsShortText text;

    g_snprintf(text.text, sizeof text.text, "%s%s",
               value > 0   ? "+"
               : value < 0 ? "−"
                           : "",
               size.text);
    return text;
}

GmsShortText gms_format_seconds_change(double seconds)
{
    return with_sign(seconds, gms_format_seconds(fabs(seconds)));
}

GmsShortText gms_format_percent_change(double fraction)
{
    return with_sign(fraction, gms_format_percent(fabs(fraction)));
}

char *gms_change_explain(const GmsChange *change)
{
    return g_strdup_printf(change->significant
                               /* Translators: both %s are times. */
                               ? _("From %s to %s, which is beyond the sampling noise.")
                               /* Translators: both %s are times. */
                               : _("From %s to %s, which is within the sampling noise."),
                           gms_format_seconds(change->before_seconds).text,
                           gms_format_seconds(change->after_seconds).text);
}
