#include "app/ranks/rank-axis.h"

#include <math.h>

#include "app/choice.h"
#include "base/sort.h"
#include "model/ranks/spread.h"
#include "model/ranks/times.h"

#define LEAST_COLUMN_WIDTH 3
#define LEAST_RANKS_IN_VIEW 8

G_DEFINE_FINAL_TYPE(GmsRankAxis, gms_rank_axis, G_TYPE_OBJECT)

static guint changed_signal;

static void emit_changed(GmsRankAxis *self)
{
    g_signal_emit(self, changed_signal, 0);
}

static void set_range(GmsRankAxis *self, double first, double count)
{
    count = CLAMP(count, MIN(LEAST_RANKS_IN_VIEW, self->n_ranks), self->n_ranks);
    gtk_adjustment_configure(self->range, CLAMP(first, 0, self->n_ranks - count), 0, self->n_ranks,
                             count / 10, count, count);
}

static guint32 find_position(GmsRankAxis *self, guint32 index)
{
    for (guint32 p = 0; p < self->n_ranks; p++)
        if (self->indices[p] == index)
            return p;
    return 0;
}

/* at_cursor is an index in the runs. */
static void list_ranks(GmsRankAxis *self, gboolean keep_zoom, guint32 at_cursor)
{
    const GmsScope *scope = self->analysis->scope;

    self->n_ranks = 0;
    self->indices = g_renew(guint32, self->indices, scope->included->count + 1);
    self->positions = g_renew(guint32, self->positions, scope->included->count + 1);
    for (guint32 index = 0; index < scope->included->size; index++) {
        if (scope->included->has[index]) {
            self->positions[self->n_ranks] = self->n_ranks;
            self->indices[self->n_ranks++] = index;
        }
    }
    g_free(self->cost);
    self->cost = gms_ranks_cost(self->analysis->tally->rank_tallies, scope->included);
    self->cursor = find_position(self, at_cursor);
    set_range(self, gtk_adjustment_get_value(self->range),
              keep_zoom ? gtk_adjustment_get_page_size(self->range) : self->n_ranks);
}

/* Puts the cursor on the rank that is shown alone, if one is. */
static void follow_chosen(GmsRankAxis *self)
{
    if (self->analysis->scope->query.ranks->count != 1)
        return;
    for (guint32 slot = 0; slot < self->n_ranks; slot++)
        if (gms_rank_axis_is_chosen(self, slot))
            gms_rank_axis_set_cursor(self, slot);
}

/* Where the cursor starts, and so where zooming leads: the rank that is shown alone, the one that
 * it was on, or the one that stands out. */
static guint32 first_of_interest(GmsRankAxis *self, gboolean fresh)
{
    const GmsAnalysis *analysis = self->analysis;

    if (analysis->scope->query.ranks->count == 1)
        return gms_rank_set_first(analysis->scope->query.ranks);
    if (!fresh && self->n_ranks > 0)
        return self->indices[self->positions[self->cursor]];
    return analysis->spread ? analysis->spread->headline_index : GMS_NONE;
}

gboolean gms_rank_axis_set_analysis(GmsRankAxis *self, GmsAnalysis *analysis, gboolean fresh)
{
    g_autoptr(GmsAnalysis) previous = self->analysis;
    gboolean changed = !previous || previous->scope->profile != analysis->scope->profile ||
                       !gms_rank_set_equal(previous->scope->included, analysis->scope->included);

    self->analysis = gms_analysis_ref(analysis);
    if (changed || fresh)
        list_ranks(self, !fresh && gms_rank_axis_can_zoom_out(self),
                   first_of_interest(self, fresh));
    else if (!gms_rank_set_equal(previous->scope->query.ranks, analysis->scope->query.ranks))
        follow_chosen(self);
    emit_changed(self);
    return changed || fresh;
}

void gms_rank_axis_sort(GmsRankAxis *self, const double *values)
{
    g_autofree GmsKeyed *keyed = g_new(GmsKeyed, self->n_ranks + 1);
    guint32 at_cursor = self->n_ranks > 0 ? self->positions[self->cursor] : 0;

    for (guint32 p = 0; p < self->n_ranks; p++)
        keyed[p] = (GmsKeyed){values ? ~gms_sort_key_of_double(values[p]) : 0, p};
    gms_sort_keyed(keyed, self->n_ranks);
    for (guint32 slot = 0; slot < self->n_ranks; slot++) {
        self->positions[slot] = keyed[slot].id;
        if (keyed[slot].id == at_cursor)
            self->cursor = slot;
    }
    emit_changed(self);
}

void gms_rank_axis_zoom(GmsRankAxis *self, double factor, double anchor)
{
    double old = gtk_adjustment_get_page_size(self->range);
    double count = factor > 0 ? MAX(old / factor, LEAST_RANKS_IN_VIEW) : self->n_ranks;

    set_range(self, gtk_adjustment_get_value(self->range) + anchor * (old - count), count);
}

void gms_rank_axis_zoom_at_cursor(GmsRankAxis *self, double factor)
{
    double first = gtk_adjustment_get_value(self->range);
    gboolean in_view = self->cursor + 1 > first &&
                       self->cursor < first + gtk_adjustment_get_page_size(self->range);

    gms_rank_axis_zoom(self, factor, 0.5);
    if (in_view)
        gtk_adjustment_set_value(
            self->range, self->cursor - floor(gtk_adjustment_get_page_size(self->range) / 2));
}

gboolean gms_rank_axis_can_zoom_in(GmsRankAxis *self)
{
    return gtk_adjustment_get_page_size(self->range) > LEAST_RANKS_IN_VIEW;
}

gboolean gms_rank_axis_can_zoom_out(GmsRankAxis *self)
{
    return gtk_adjustment_get_page_size(self->range) < gtk_adjustment_get_upper(self->range);
}

void gms_rank_axis_set_cursor(GmsRankAxis *self, gint64 slot)
{
    self->cursor = MAX(MIN(slot, (gint64)self->n_ranks - 1), 0);
    gtk_adjustment_clamp_page(self->range, self->cursor, self->cursor + 1);
    emit_changed(self);
}

GmsColumns gms_rank_axis_lay_out(GmsRankAxis *self, double left, double width)
{
    double first = gtk_adjustment_get_value(self->range);
    double count = MAX(gtk_adjustment_get_page_size(self->range), 1);
    double slot_width = MAX(width, 1) / count;
    guint32 step = ceil(LEAST_COLUMN_WIDTH / slot_width);

    /* Columns start at multiples of the step, so that panning does not regroup the ranks. */
    return (GmsColumns){.origin = left - first * slot_width,
                        .slot_width = slot_width,
                        .step = step,
                        .first = (guint32)first / step * step,
                        .end = MIN(ceil(first + count), self->n_ranks)};
}

guint32 gms_rank_axis_pick(GmsRankAxis *self, const GmsColumns *columns, guint32 column,
                           const double *values)
{
    const GmsSpread *spread = self->analysis->spread;
    guint32 largest = column, fast_outlier = GMS_NONE;
    gboolean has_slow_outlier = FALSE;

    for (guint32 slot = column; slot < MIN(column + columns->step, self->n_ranks); slot++) {
        guint32 position = self->positions[slot];
        if (values[position] > values[self->positions[largest]])
            largest = slot;
        if (!spread || !spread->ranks[position].outlier)
            continue;
        if (self->cost[position] < spread->median_cost)
            fast_outlier = slot;
        else
            has_slow_outlier = TRUE;
    }
    return fast_outlier != GMS_NONE && !has_slow_outlier ? fast_outlier : largest;
}

gboolean gms_rank_axis_is_outlier(GmsRankAxis *self, guint32 slot)
{
    return self->analysis->spread && self->analysis->spread->ranks[self->positions[slot]].outlier;
}

gboolean gms_rank_axis_is_chosen(GmsRankAxis *self, guint32 slot)
{
    const GmsScope *scope = self->analysis->scope;

    return scope->query.ranks->has[self->indices[self->positions[slot]]] &&
           !gms_scope_shows_all(scope);
}

const GmsRank *gms_rank_axis_get_rank(GmsRankAxis *self, guint32 slot)
{
    return &self->analysis->scope->profile->ranks[self->indices[self->positions[slot]]];
}

double gms_rank_axis_get_cost_before(GmsRankAxis *self, guint32 slot)
{
    const GmsProfile *profile = self->analysis->scope->profile;
    const GmsProfile *baseline = self->analysis->scope->baseline;

    /* With another number of ranks, each had another part of the work. */
    if (!baseline || baseline == profile || baseline->n_ranks != profile->n_ranks)
        return NAN;

    guint32 index = gms_profile_find_rank(baseline, gms_rank_axis_get_rank(self, slot)->number);
    return index != GMS_NONE ? self->analysis->baseline_tally->rank_tallies[index].cost : NAN;
}

GmsRankAxis *gms_rank_axis_new(void)
{
    return g_object_new(GMS_TYPE_RANK_AXIS, NULL);
}

static void gms_rank_axis_finalize(GObject *object)
{
    GmsRankAxis *self = GMS_RANK_AXIS(object);

    g_clear_pointer(&self->analysis, gms_analysis_unref);
    g_object_unref(self->range);
    g_free(self->indices);
    g_free(self->cost);
    g_free(self->positions);
    G_OBJECT_CLASS(gms_rank_axis_parent_class)->finalize(object);
}

static void gms_rank_axis_class_init(GmsRankAxisClass *class)
{
    G_OBJECT_CLASS(class)->finalize = gms_rank_axis_finalize;
    changed_signal = g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void gms_rank_axis_init(GmsRankAxis *self)
{
    self->range = g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    g_signal_connect_object(self->range, "changed", G_CALLBACK(emit_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->range, "value-changed", G_CALLBACK(emit_changed), self,
                            G_CONNECT_SWAPPED);
}
