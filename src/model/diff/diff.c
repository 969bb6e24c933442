#include "model/diff/diff.h"

#include <math.h>

#include "base/sort.h"
#include "model/diff/changes.h"
#include "model/diff/counterparts.h"
#include "model/diff/diff-text.h"
#include "model/diff/elapsed.h"
#include "model/diff/jitter.h"
#include "model/diff/scaling.h"
#include "model/diff/side.h"
#include "model/range.h"
#include "model/wording.h"

GmsCombine gms_diff_fair_combine(guint32 n_before_ranks, guint32 n_after_ranks, GmsCombine wanted)
{
    return n_before_ranks == n_after_ranks ? wanted : GMS_COMBINE_MEAN;
}

/* Whether these are two runs of the same ranks, each of which has its own work. */
static gboolean can_pair(const GmsTally *before, const GmsTally *after)
{
    if (before->profile == after->profile ||
        before->query.ranks->count != after->query.ranks->count || after->query.ranks->count < 2)
        return FALSE;
    for (guint32 index = 0; index < before->query.ranks->size; index++) {
        if (!before->query.ranks->has[index])
            continue;
        guint32 other = gms_profile_find_rank(after->profile, before->profile->ranks[index].number);
        if (other == GMS_NONE || !after->query.ranks->has[other])
            return FALSE;
    }
    return TRUE;
}

static const GmsFunctionTally *numbers_of(const GmsTally *tally, guint32 function)
{
    static const GmsFunctionTally absent = {0};

    return function != GMS_NONE ? &tally->functions[function] : &absent;
}

/* A sampled profile has only the libraries that its samples happened to meet. */
static gboolean is_sure_to_be_missed(const GmsProfile *profile, guint32 function)
{
    return !profile->samples || gms_profile_module_of(profile, function, NULL) == profile->modules;
}

static gboolean guesses_self_time(const GmsTally *tally, guint32 function)
{
    return function != GMS_NONE &&
           !gms_range_is_exact(tally, gms_tally_self_range(tally, function));
}

static void add_row(GmsDiff *diff, guint32 before, guint32 after)
{
    const GmsFunctionTally *old = numbers_of(&diff->before_side->mean, before);
    const GmsFunctionTally *new = numbers_of(&diff->after_side->mean, after);
    /* A sample comes or goes by chance. A call does not, where calls are recorded at all. */
    gboolean has_calls = gms_profile_has(diff->before->profile, GMS_HAS_CALL_COUNTS) &&
                         gms_profile_has(diff->after->profile, GMS_HAS_CALL_COUNTS);
    GmsDiffState state = GMS_DIFF_KEPT;

    if ((before == GMS_NONE && is_sure_to_be_missed(diff->after->profile, after)) ||
        (has_calls && !old->active && new->calls > 0))
        state = GMS_DIFF_NEW;
    else if ((after == GMS_NONE && is_sure_to_be_missed(diff->before->profile, before)) ||
             (has_calls && !new->active && old->calls > 0))
        state = GMS_DIFF_VANISHED;

    gboolean calls_known = state != GMS_DIFF_KEPT || (old->calls > 0 && new->calls > 0);
    GmsDiffRow *row = &diff->rows[diff->n_rows++];
    *row = (GmsDiffRow){
        .before = before,
        .after = after,
        .state = state,
        .self = gms_change_between(diff, old->self_cost, new->self_cost),
        .total = gms_change_between(diff, old->total_cost, new->total_cost),
        .before_calls = old->calls,
        .after_calls = new->calls,
        .calls_changed = calls_known &&fabs(new->calls - old->calls) > 1e-12 * old->calls,
    };
    row->self.is_guess =
        guesses_self_time(diff->before, before) || guesses_self_time(diff->after, after);
}

static void list_rows(GmsDiff *diff)
{
    const GmsTally *before = &diff->before_side->mean, *after = &diff->after_side->mean;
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

static GArray *location_keys_of_rows(const GmsProfile *profile, const guint32 *row_of_function)
{
    GArray *keys = gms_location_keys_of_functions(profile);

    for (guint i = 0; i < keys->len; i++) {
        GmsLocationKey *link = &g_array_index(keys, GmsLocationKey, i);
        link->key = row_of_function[link->key];
    }
    return keys;
}

static double *read_runs(const GmsDiff *diff, const GmsDiffSide *side, gboolean totals)
{
    double *costs = g_new(double, (gsize)diff->n_rows * side->n_runs + 1);

    for (gsize i = 0; i < diff->n_rows; i++) {
        guint32 function = side == diff->before_side ? diff->rows[i].before : diff->rows[i].after;

        for (guint32 run = 0; run < side->n_runs; run++) {
            const GmsFunctionTally *numbers = gms_diff_side_read(side, run, function);
            costs[i * side->n_runs + run] = totals ? numbers->total_cost : numbers->self_cost;
        }
    }
    return costs;
}

static void judge_rows(GmsDiff *diff, gboolean totals)
{
    g_autofree GmsChange **changes = g_new(GmsChange *, diff->n_rows + 1);

    for (guint32 i = 0; i < diff->n_rows; i++)
        changes[i] = totals ? &diff->rows[i].total : &diff->rows[i].self;
    if (gms_diff_has_repeats(diff)) {
        g_autofree double *before = read_runs(diff, diff->before_side, totals);
        g_autofree double *after = read_runs(diff, diff->after_side, totals);
        gms_changes_judge_by_runs(diff, changes, diff->n_rows, before, after);
    } else if (totals) {
        gms_changes_judge_by_samples(diff, changes, diff->n_rows);
    } else {
        g_autoptr(GArray) before =
            location_keys_of_rows(diff->before->profile, diff->row_of_before);
        g_autoptr(GArray) after = location_keys_of_rows(diff->after->profile, diff->row_of_after);
        gms_changes_judge(diff, changes, diff->n_rows, before, after);
    }
}

static void sort_rows(GmsDiff *diff)
{
    g_autofree GmsKeyed *keyed = g_new(GmsKeyed, diff->n_rows + 1);
    g_autofree GmsDiffRow *unsorted = g_steal_pointer(&diff->rows);

    for (guint32 i = 0; i < diff->n_rows; i++) {
        const GmsChange *change = &unsorted[i].self;
        double weight =
            change->significant ? fabs(change->cost) : MAX(change->before_cost, change->after_cost);
        guint64 tier = change->significant ? 0 : G_GUINT64_CONSTANT(1) << 63;
        keyed[i] = (GmsKeyed){tier | ~gms_sort_key_of_double(weight) >> 1, i};
        diff->n_significant += change->significant;
    }
    gms_sort_keyed(keyed, diff->n_rows);
    diff->rows = g_new0(GmsDiffRow, diff->n_rows + 1);
    for (guint32 i = 0; i < diff->n_rows; i++)
        diff->rows[i] = unsorted[keyed[i].id];
}

GmsDiff *gms_diff_new(GmsTally *before, GmsTally *after)
{
    GmsDiff *diff = g_atomic_rc_box_new0(GmsDiff);

    diff->before = gms_tally_ref(before);
    diff->after = gms_tally_ref(after);
    diff->same_build = gms_profile_same_build(before->profile, after->profile);
    diff->before_side = gms_diff_side_new(before, after);
    diff->after_side = gms_diff_side_new(after, before);
    diff->n_before_runs = diff->before_side->n_runs;
    diff->n_after_runs = diff->after_side->n_runs;
    diff->paired = !gms_diff_has_repeats(diff) && can_pair(before, after);
    diff->compares_totals =
        gms_profile_measures_totals(before->profile) && gms_profile_measures_totals(after->profile);

    diff->row_of_before = gms_ids_new(before->profile->n_functions);
    diff->row_of_after = gms_ids_new(after->profile->n_functions);

    list_rows(diff);
    index_rows(diff);
    diff->jitter = diff->paired ? gms_measure_jitter(diff) : 0;
    diff->whole = gms_change_of_whole(diff);
    judge_rows(diff, FALSE);
    if (diff->compares_totals)
        judge_rows(diff, TRUE);
    sort_rows(diff);
    index_rows(diff);
    gms_diff_compare_elapsed(diff);
    diff->scaling = gms_scaling_new(diff);

    diff->headline = gms_diff_tell_headline(diff);
    diff->method = gms_diff_tell_method(diff);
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
    gms_diff_side_free(diff->before_side);
    gms_diff_side_free(diff->after_side);
    g_free(diff->elapsed);
    g_free(diff->mpi);
    g_clear_pointer(&diff->scaling, gms_scaling_free);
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
