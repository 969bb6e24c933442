#include "app/ranks/rank-bars.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/ranks/rank-numbers.h"
#include "base/text.h"
#include "model/labels.h"
#include "model/ranks/spread.h"

#define WIDEST_BAR 72

typedef struct {
    char *name;
    guint32 function;
    guint color;
    double *cost;
    double mean;
} Series;

/* A row is a place in series, whose first is at the bottom. */
struct _GmsRankBars {
    GmsRankChart parent_instance;

    GArray *series;
    double *telling; /* by position: the sum of the telling series */
    double *heights; /* by position: the sum of all */
    double tallest;
    guint32 selected_row;
};

G_DEFINE_FINAL_TYPE(GmsRankBars, gms_rank_bars, GMS_TYPE_RANK_CHART)

static const Series *series_at(GmsRankBars *self, guint32 row)
{
    return &g_array_index(self->series, Series, row);
}

static gboolean is_lone(GmsRankBars *self)
{
    return self->series->len == 1;
}

static double y_of(GmsRankBars *self, const GmsChartFrame *frame, double cost)
{
    double margin = is_lone(self) ? 1 : frame->line / 2;
    double part = self->tallest > 0 ? cost / self->tallest : 0;

    return round(frame->plot.y + margin + (frame->plot.height - 2 * margin) * (1 - part));
}

static GmsRect bar_box(const GmsChartFrame *frame, guint32 slot)
{
    GmsRect box = gms_chart_frame_column(frame, slot);
    double gap = frame->columns.slot_width >= 8 ? 1 : 0;

    if (frame->columns.slot_width >= 24)
        gap = round(MAX(box.width * 0.24, box.width - WIDEST_BAR) / 2);
    return (GmsRect){box.x + gap, box.y, box.width - 2 * gap, box.height};
}

static void draw_rule(GmsRankBars *self, GmsPen *pen, const GmsChartFrame *frame, double cost,
                      GdkRGBA color)
{
    gms_pen_fill(pen, (GmsRect){frame->plot.x, y_of(self, frame, cost), frame->plot.width, 1}, 0,
                 color);
}

static void draw_scale(GmsRankBars *self, GmsPen *pen, const GmsChartFrame *frame)
{
    double least = self->tallest * MIN(2.2 * frame->line / frame->plot.height, 0.5);
    double step = gms_chart_round_step(least);

    for (guint i = 0; i * step <= self->tallest; i++) {
        draw_rule(self, pen, frame, i * step, pen->faint);
        gms_pen_text(pen,
                     (GmsRect){frame->notes.x, y_of(self, frame, i * step) - frame->line / 2,
                               frame->notes.width, frame->line},
                     gms_format_cost(frame->axis->analysis->tally->unit, i * step).text,
                     GMS_TEXT_RIGHT, pen->dim);
    }
}

/* The legend lists the series as they are stacked, from the bottom up. */
static GmsRect legend_box(GmsRankBars *self, const GmsChartFrame *frame, guint32 row)
{
    double height =
        floor(CLAMP(frame->names.height / self->series->len, frame->line, frame->line + 8));
    double bottom = frame->names.y + MIN(frame->names.height, height * self->series->len);

    return (GmsRect){frame->names.x, bottom - (row + 1) * height, frame->names.width, height};
}

static void draw_legend(GmsRankBars *self, GmsPen *pen, const GmsChartFrame *frame)
{
    for (guint32 row = 0; row < self->series->len; row++) {
        GmsRect box = legend_box(self, frame, row);
        double dot = round(frame->line * 0.6);
        if (box.y < frame->names.y)
            break;
        if (row == self->selected_row)
            gms_pen_highlight(pen, box);
        gms_pen_fill(
            pen, (GmsRect){box.x, round(box.y + (box.height - dot) / 2), dot, dot}, 3,
            gms_color_to_rgba(gms_series_color(series_at(self, row)->color, pen->dark), 1));
        gms_pen_name(pen, (GmsRect){box.x + dot + 6, box.y, box.width - dot - 6, box.height},
                     series_at(self, row)->name, GMS_TEXT_LEFT, pen->ink);
    }
}

static GmsRect segment_box(GmsRankBars *self, const GmsChartFrame *frame, GmsChartCell cell)
{
    guint32 position = frame->axis->positions[cell.slot];
    GmsRect box = bar_box(frame, cell.slot);
    double below = 0;

    for (guint32 row = 0; row < cell.row; row++)
        below += fmax(series_at(self, row)->cost[position], 0);
    box.y = y_of(self, frame, below + fmax(series_at(self, cell.row)->cost[position], 0));
    box.height = y_of(self, frame, below) - box.y;
    return box;
}

static void draw_segment(GmsRankBars *self, GmsPen *pen, const GmsChartFrame *frame,
                         GmsChartCell cell)
{
    const Series *series = series_at(self, cell.row);
    double cost = series->cost[frame->axis->positions[cell.slot]];
    GmsRect box = segment_box(self, frame, cell);
    GmsColor fill =
        is_lone(self) ? gms_heat_mark_color(gms_heat(cost - series->mean, self->tallest), pen->dark)
                      : gms_series_color(series->color, pen->dark);
    gboolean wide = frame->columns.slot_width >= 12;

    if (wide && cell.row > 0 && box.height > 2)
        box.height--;
    gms_pen_fill(pen, box, wide ? 3 : 0, gms_color_to_rgba(fill, 1));
    if (is_lone(self) || box.height < frame->line || box.width < 2 * frame->line)
        return;

    GmsShortText text = gms_format_cost(frame->axis->analysis->tally->unit, cost);
    if (gms_pen_text_width(pen, text.text, 0) <= box.width - 2)
        gms_pen_text(pen, box, text.text, GMS_TEXT_CENTRE,
                     gms_color_to_rgba(gms_text_color_on(fill), 1));
}

static void draw_bars(GmsRankBars *self, GmsPen *pen, const GmsChartFrame *frame)
{
    const GmsColumns *columns = &frame->columns;

    for (guint32 column = columns->first; column < columns->end; column += columns->step) {
        guint32 slot = gms_rank_axis_pick(frame->axis, columns, column, self->telling);
        if (columns->step == 1 && gms_rank_axis_is_chosen(frame->axis, slot))
            gms_pen_fill(pen, gms_chart_frame_column(frame, slot),
                         columns->slot_width >= 12 ? 5 : 0, gms_rgba_fade(pen->accent, 0.14));
        for (guint32 row = 0; row < self->series->len; row++)
            draw_segment(self, pen, frame, (GmsChartCell){slot, row});
    }
}

static void gms_rank_bars_draw(GmsRankChart *chart, GmsPen *pen, const GmsChartFrame *frame)
{
    GmsRankBars *self = GMS_RANK_BARS(chart);

    if (self->series->len == 0)
        return;
    if (is_lone(self)) {
        draw_rule(self, pen, frame, 0, pen->faint);
        gms_pen_name(pen, frame->names, series_at(self, 0)->name, GMS_TEXT_BOLD, pen->ink);
    } else {
        draw_legend(self, pen, frame);
    }
    if (self->tallest <= 0)
        return;
    if (!is_lone(self))
        draw_scale(self, pen, frame);

    gms_pen_clip(pen, frame->plot);
    draw_bars(self, pen, frame);
    GmsChartCell hot = gms_rank_chart_get_hot_cell(chart);
    if (hot.slot != GMS_NONE) {
        GmsRect box =
            hot.row < self->series->len ? segment_box(self, frame, hot) : bar_box(frame, hot.slot);
        gms_pen_outline(pen, (GmsRect){box.x - 2, box.y - 1, box.width + 4, box.height + 3}, 4, 2,
                        pen->dim);
    }
    cairo_restore(pen->cr);

    if (is_lone(self)) {
        double mean = series_at(self, 0)->mean;
        double y = CLAMP(y_of(self, frame, mean) - frame->line / 2, frame->notes.y,
                         frame->notes.y + frame->notes.height - frame->line);
        draw_rule(self, pen, frame, mean, gms_rgba_fade(pen->ink, 0.45));
        gms_pen_text(pen, (GmsRect){frame->notes.x, y, frame->notes.width, frame->line},
                     /* Translators: beside the line at the mean time of all ranks. */
                     _("mean"), GMS_TEXT_LEFT, pen->dim);
    }
}

static GmsChartCell gms_rank_bars_locate(GmsRankChart *chart, const GmsChartFrame *frame,
                                         guint32 column, double y)
{
    GmsRankBars *self = GMS_RANK_BARS(chart);
    GmsChartCell cell = {GMS_NONE, GMS_NONE};

    if (column != GMS_NONE && self->series->len > 0)
        cell.slot = gms_rank_axis_pick(frame->axis, &frame->columns, column, self->telling);
    for (guint32 row = 0; row < self->series->len; row++) {
        GmsRect box = column != GMS_NONE ? segment_box(self, frame, (GmsChartCell){cell.slot, row})
                                         : legend_box(self, frame, row);
        if (is_lone(self) || (y >= box.y && y < box.y + box.height))
            cell.row = row;
    }
    return cell;
}

static char *gms_rank_bars_describe(GmsRankChart *chart, GmsChartCell cell)
{
    GmsRankBars *self = GMS_RANK_BARS(chart);
    GmsRankAxis *axis = gms_rank_chart_get_axis(chart);

    if (cell.slot == GMS_NONE)
        return g_strdup(series_at(self, cell.row)->name);

    g_autofree char *rank = gms_describe_rank(axis, cell.slot);
    GString *text = g_string_new(rank);
    for (guint32 row = self->series->len; row-- > 0;) {
        const Series *series = series_at(self, row);
        double cost = series->cost[axis->positions[cell.slot]];
        if (cell.row != GMS_NONE && cell.row != row)
            continue;
        g_string_append_c(text, '\n');
        if (isnan(cost))
            /* Translators: %s names a part of a rank's time, such as "MPI". */
            g_string_append_printf(text, _("%s: not known"), series->name);
        else
            /* Translators: a function or part, its time on one rank, and its mean on all. */
            g_string_append_printf(text, _("%s: %s; the mean is %s"), series->name,
                                   gms_format_cost(axis->analysis->tally->unit, cost).text,
                                   gms_format_cost(axis->analysis->tally->unit, series->mean).text);
    }
    return g_string_free(text, FALSE);
}

static guint32 gms_rank_bars_get_function(GmsRankChart *chart, guint32 row)
{
    return series_at(GMS_RANK_BARS(chart), row)->function;
}

static guint32 gms_rank_bars_step_row(GmsRankChart *chart, guint32 row, int steps)
{
    gint64 count = GMS_RANK_BARS(chart)->series->len;

    return count > 0 ? CLAMP((row != GMS_NONE ? (gint64)row : 0) - steps, 0, count - 1) : GMS_NONE;
}

void gms_rank_bars_clear(GmsRankBars *self)
{
    g_array_set_size(self->series, 0);
    g_clear_pointer(&self->telling, g_free);
    g_clear_pointer(&self->heights, g_free);
    self->tallest = 0;
    self->selected_row = GMS_NONE;
    gms_rank_chart_set_row(GMS_RANK_CHART(self), GMS_NONE);
}

void gms_rank_bars_add(GmsRankBars *self, const char *name, guint32 function, guint color,
                       gboolean telling, double *cost)
{
    guint32 n_ranks = gms_rank_chart_get_axis(GMS_RANK_CHART(self))->n_ranks;
    Series series = {g_strdup(name), function, color, cost, 0};

    if (!self->heights) {
        self->heights = g_new0(double, n_ranks + 1);
        self->telling = g_new0(double, n_ranks + 1);
    }
    for (guint32 p = 0, known = 0; p < n_ranks; p++) {
        if (isnan(cost[p]))
            continue;
        series.mean += (cost[p] - series.mean) / ++known;
        self->telling[p] += telling ? cost[p] : 0;
        self->heights[p] += cost[p];
        self->tallest = MAX(self->tallest, self->heights[p]);
    }
    g_array_append_val(self->series, series);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void add_function(GmsRankBars *self, const GmsSpread *spread, guint32 function,
                         guint32 selected)
{
    if (function == selected)
        self->selected_row = self->series->len;
    gms_rank_bars_add(self, gms_profile_function_label(spread->profile, function), function,
                      self->series->len, TRUE, gms_spread_function_cost(spread, function));
}

void gms_rank_bars_show_functions(GmsRankBars *self, guint32 selected)
{
    GmsRankAxis *axis = gms_rank_chart_get_axis(GMS_RANK_CHART(self));
    const GmsSpread *spread = axis->analysis->spread;

    gms_rank_bars_clear(self);
    if (!spread || spread->n_functions == 0)
        return;
    for (guint32 i = 0; i < MIN(spread->n_functions, GMS_SERIES_COLORS); i++) {
        gboolean last_chance = i + 1 == GMS_SERIES_COLORS && self->selected_row == GMS_NONE &&
                               gms_spread_get_function(spread, selected)->n_busy > 0;
        add_function(self, spread, last_chance ? selected : spread->functions[i], selected);
    }
    if (spread->n_functions > GMS_SERIES_COLORS) {
        double *rest = g_new(double, axis->n_ranks);
        for (guint32 p = 0; p < axis->n_ranks; p++)
            rest[p] = MAX(axis->cost[p] - self->heights[p], 0);
        gms_rank_bars_add(self, _("Other functions"), GMS_NONE, GMS_SERIES_COLORS, TRUE, rest);
    }
    gms_rank_chart_set_row(GMS_RANK_CHART(self), self->selected_row);
}

static void clear_series(gpointer data)
{
    Series *series = data;

    g_free(series->name);
    g_free(series->cost);
}

static void gms_rank_bars_finalize(GObject *object)
{
    GmsRankBars *self = GMS_RANK_BARS(object);

    g_array_unref(self->series);
    g_free(self->telling);
    g_free(self->heights);
    G_OBJECT_CLASS(gms_rank_bars_parent_class)->finalize(object);
}

static void gms_rank_bars_class_init(GmsRankBarsClass *class)
{
    GmsRankChartClass *chart_class = GMS_RANK_CHART_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = gms_rank_bars_finalize;
    chart_class->draw = gms_rank_bars_draw;
    chart_class->locate = gms_rank_bars_locate;
    chart_class->describe = gms_rank_bars_describe;
    chart_class->get_function = gms_rank_bars_get_function;
    chart_class->step_row = gms_rank_bars_step_row;
}

static void gms_rank_bars_init(GmsRankBars *self)
{
    self->selected_row = GMS_NONE;
    self->series = g_array_new(FALSE, FALSE, sizeof(Series));
    g_array_set_clear_func(self->series, clear_series);
}
