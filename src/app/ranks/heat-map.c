#include "app/ranks/heat-map.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/ranks/heat-cells.h"
#include "app/ranks/rank-numbers.h"
#include "base/text.h"
#include "model/labels.h"
#include "model/ranks/spread.h"

#define GAP_UNDER_WHOLE 4

/* A row is a place in the spread's functions. The row of whole times, which is GMS_NONE, stays
 * above them as they scroll. */
struct _GmsHeatMap {
    GmsRankChart parent_instance;

    GtkAdjustment *rows;
    guint32 selected_row;
    gboolean reveal_pending; /* the selection came before the widget had a size */
    gboolean scale_by_row;
    double hottest_cell;
};

G_DEFINE_FINAL_TYPE(GmsHeatMap, gms_heat_map, GMS_TYPE_RANK_CHART)

static const GmsSpread *spread_of(gpointer self)
{
    GmsRankAxis *axis = gms_rank_chart_get_axis(self);

    return axis && axis->analysis ? axis->analysis->spread : NULL;
}

static guint32 count_rows(gpointer self)
{
    return spread_of(self) ? spread_of(self)->n_functions : 0;
}

/* A few rows grow to fill the room. */
static double row_height(GmsHeatMap *self, const GmsChartFrame *frame)
{
    double share = floor((frame->plot.height - 2 * GAP_UNDER_WHOLE) / (count_rows(self) + 1));

    return CLAMP(share, frame->line + 5, 3 * frame->line);
}

/* The part of the plot that scrolls. */
static GmsRect rows_box(GmsHeatMap *self, const GmsChartFrame *frame)
{
    double above = row_height(self, frame) + GAP_UNDER_WHOLE;

    return (GmsRect){frame->plot.x, frame->plot.y + above, frame->plot.width,
                     MAX(frame->plot.height - above, 1)};
}

/* The stretch of box, which is as high as the plot, that a row takes. */
static GmsRect in_row(GmsHeatMap *self, const GmsChartFrame *frame, GmsRect box, guint32 row)
{
    box.height = row_height(self, frame);
    if (row != GMS_NONE)
        box.y = round(rows_box(self, frame).y +
                      (row - gtk_adjustment_get_value(self->rows)) * box.height);
    return box;
}

static const GmsSpreadStats *stats_of(const GmsSpread *spread, guint32 row)
{
    return row != GMS_NONE ? gms_spread_get_function(spread, spread->functions[row])
                           : &spread->whole;
}

static void draw_labels(GmsHeatMap *self, GmsPen *pen, const GmsChartFrame *frame, guint32 row)
{
    const GmsSpread *spread = spread_of(self);
    const GmsSpreadStats *stats = stats_of(spread, row);
    GmsRect name = in_row(self, frame, frame->names, row);

    if (row == GMS_NONE) {
        gms_pen_text(pen, name, _("All functions"), GMS_TEXT_BOLD, pen->ink);
    } else {
        if (row == self->selected_row)
            gms_pen_highlight(pen, name);
        gms_pen_name(pen, name, gms_profile_function_label(spread->profile, spread->functions[row]),
                     GMS_TEXT_LEFT, pen->ink);
    }
    /* An imbalance that noise can explain is only whispered. */
    gms_pen_text(
        pen, in_row(self, frame, frame->notes, row), gms_format_percent(stats->imbalance).text,
        GMS_TEXT_RIGHT | (stats->uneven ? GMS_TEXT_BOLD : 0), stats->uneven ? pen->ink : pen->dim);
}

static void draw_cells(GmsHeatMap *self, const GmsHeatCells *cells, guint32 row)
{
    const GmsSpread *spread = spread_of(self);
    g_autofree double *cost = gms_spread_function_cost(spread, spread->functions[row]);

    gms_heat_cells_draw_row(cells, in_row(self, cells->frame, cells->frame->plot, row), cost,
                            self->scale_by_row ? stats_of(spread, row)->max : self->hottest_cell);
}

static void outline_cell(GmsHeatMap *self, const GmsHeatCells *cells, GmsChartCell cell,
                         GdkRGBA color)
{
    const GmsChartFrame *frame = cells->frame;
    GmsRect room = cell.row != GMS_NONE ? rows_box(self, frame) : frame->plot;

    gms_pen_clip(cells->pen, (GmsRect){room.x - 2, room.y, room.width + 4, room.height});
    gms_heat_cells_outline(cells, in_row(self, frame, frame->plot, cell.row), cell.slot, color);
    cairo_restore(cells->pen->cr);
}

static void gms_heat_map_draw(GmsRankChart *chart, GmsPen *pen, const GmsChartFrame *frame)
{
    GmsHeatMap *self = GMS_HEAT_MAP(chart);

    if (!spread_of(self))
        return;

    GmsRect rows = rows_box(self, frame);
    GmsHeatCells cells = gms_heat_cells_begin(pen, frame);
    double top = gtk_adjustment_get_value(self->rows);
    guint32 end = MIN(ceil(top + rows.height / row_height(self, frame)), count_rows(self));
    gms_pen_text(pen, (GmsRect){frame->notes.x, 4, frame->notes.width, frame->line + 2},
                 _("Imbalance"), GMS_TEXT_RIGHT, pen->dim);
    draw_labels(self, pen, frame, GMS_NONE);
    gms_pen_clip(pen, frame->plot);
    gms_heat_cells_draw_whole(&cells, in_row(self, frame, frame->plot, GMS_NONE));
    cairo_restore(pen->cr);

    gms_pen_clip(pen, (GmsRect){0, rows.y, gtk_widget_get_width(GTK_WIDGET(self)), rows.height});
    for (guint32 row = top; row < end; row++)
        draw_labels(self, pen, frame, row);
    cairo_restore(pen->cr);
    gms_pen_clip(pen, rows);
    for (guint32 row = top; row < end; row++)
        draw_cells(self, &cells, row);
    cairo_restore(pen->cr);

    GmsChartCell hot = gms_rank_chart_get_hot_cell(chart);
    if (hot.slot != GMS_NONE)
        outline_cell(self, &cells, hot, pen->dim);
    if (frame->axis->analysis->scope->query.ranks->count == 1)
        for (guint32 slot = frame->columns.first; slot < frame->columns.end; slot++)
            if (gms_rank_axis_is_chosen(frame->axis, slot))
                outline_cell(self, &cells, (GmsChartCell){slot, self->selected_row}, pen->accent);
}

static GmsChartCell gms_heat_map_locate(GmsRankChart *chart, const GmsChartFrame *frame,
                                        guint32 column, double y)
{
    GmsHeatMap *self = GMS_HEAT_MAP(chart);
    double below = y - rows_box(self, frame).y;
    GmsChartCell cell = {GMS_NONE, GMS_NONE};
    g_autofree double *cost = NULL;

    if (below >= 0) {
        guint32 row = gtk_adjustment_get_value(self->rows) + below / row_height(self, frame);
        if (row >= count_rows(self))
            return cell;
        cell.row = row;
        cost = gms_spread_function_cost(spread_of(self), spread_of(self)->functions[row]);
    }
    if (column != GMS_NONE)
        cell.slot = gms_rank_axis_pick(frame->axis, &frame->columns, column,
                                       cost ? cost : frame->axis->cost);
    return cell;
}

static char *describe_whole_time(GmsRankAxis *axis, guint32 slot)
{
    GmsShortText cost =
        gms_format_cost(axis->analysis->tally->unit, axis->cost[axis->positions[slot]]);
    double before = gms_rank_axis_get_cost_before(axis, slot);

    if (!isnan(before))
        /* Translators: a rank's time now, and in the run that it is compared with. */
        return g_strdup_printf(_("%s sampled; it was %s before"), cost.text,
                               gms_format_cost(axis->analysis->tally->unit, before).text);
    /* Translators: a rank's time, and the median of all ranks' times. */
    return g_strdup_printf(
        _("%s sampled; the median is %s"), cost.text,
        gms_format_cost(axis->analysis->tally->unit, axis->analysis->spread->median_cost).text);
}

static char *describe_time(GmsRankAxis *axis, guint32 slot, guint32 function)
{
    const GmsSpread *spread = axis->analysis->spread;
    g_autofree double *all = gms_spread_function_cost(spread, function);
    double cost = all[axis->positions[slot]], whole = axis->cost[axis->positions[slot]];

    return g_strdup_printf(
        /* Translators: a function's time, a percentage, and its mean time on all ranks. */
        _("%s, which is %s of this rank; the mean is %s"),
        gms_format_cost(axis->analysis->tally->unit, cost).text,
        gms_format_percent(whole > 0 ? cost / whole : 0).text,
        gms_format_cost(axis->analysis->tally->unit,
                        gms_spread_get_function(spread, function)->mean)
            .text);
}

static char *gms_heat_map_describe(GmsRankChart *chart, GmsChartCell cell)
{
    const GmsSpread *spread = spread_of(chart);
    GmsRankAxis *axis = gms_rank_chart_get_axis(chart);

    if (!spread)
        return NULL;

    guint32 function = cell.row != GMS_NONE ? spread->functions[cell.row] : GMS_NONE;
    if (cell.slot == GMS_NONE)
        return g_strdup(gms_profile_function_name(spread->profile, function));

    g_autofree char *rank = gms_describe_rank(axis, cell.slot);
    g_autofree char *time = function == GMS_NONE ? describe_whole_time(axis, cell.slot)
                                                 : describe_time(axis, cell.slot, function);
    if (function == GMS_NONE)
        return g_strjoin("\n", rank, time, NULL);
    return g_strjoin("\n", rank, gms_profile_function_label(spread->profile, function), time, NULL);
}

static guint32 gms_heat_map_get_function(GmsRankChart *chart, guint32 row)
{
    return spread_of(chart)->functions[row];
}

static guint32 gms_heat_map_step_row(GmsRankChart *chart, guint32 row, int steps)
{
    gint64 next = MIN((row != GMS_NONE ? (gint64)row : -1) + steps, (gint64)count_rows(chart) - 1);

    gtk_adjustment_clamp_page(GMS_HEAT_MAP(chart)->rows, next, next + 1);
    return next >= 0 ? (guint32)next : GMS_NONE;
}

static gboolean gms_heat_map_scroll(GmsRankChart *chart, double pixels)
{
    GmsHeatMap *self = GMS_HEAT_MAP(chart);
    GmsChartFrame frame = gms_rank_chart_get_frame(chart);

    gtk_adjustment_set_value(self->rows, gtk_adjustment_get_value(self->rows) +
                                             pixels / row_height(self, &frame));
    return gtk_adjustment_get_page_size(self->rows) < count_rows(self);
}

/* Call this rather than queue an allocation. Moving the scrollbar while only this widget is laid
 * out makes GTK lose its later requests, and then refuse to draw it. */
static void fit_rows(GmsHeatMap *self)
{
    if (!spread_of(self) || gtk_widget_get_height(GTK_WIDGET(self)) == 0)
        return;

    GmsChartFrame frame = gms_rank_chart_get_frame(GMS_RANK_CHART(self));
    double count = count_rows(self);
    double page = MIN(rows_box(self, &frame).height / row_height(self, &frame), count);
    gtk_adjustment_configure(self->rows, MIN(gtk_adjustment_get_value(self->rows), count - page), 0,
                             count, 1, page, page);
    if (self->reveal_pending && self->selected_row != GMS_NONE)
        gtk_adjustment_clamp_page(self->rows, self->selected_row, self->selected_row + 1);
    self->reveal_pending = FALSE;
}

static void gms_heat_map_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    fit_rows(GMS_HEAT_MAP(widget));
}

void gms_heat_map_reload(GmsHeatMap *self)
{
    self->hottest_cell = 0;
    for (guint32 row = 0; row < count_rows(self); row++)
        self->hottest_cell = MAX(self->hottest_cell, stats_of(spread_of(self), row)->max);
    gms_heat_map_select(self, GMS_NONE);
}

void gms_heat_map_select(GmsHeatMap *self, guint32 function)
{
    self->selected_row = GMS_NONE;
    for (guint32 row = 0; row < count_rows(self); row++)
        if (spread_of(self)->functions[row] == function)
            self->selected_row = row;
    gms_rank_chart_set_row(GMS_RANK_CHART(self), self->selected_row);
    self->reveal_pending = TRUE;
    fit_rows(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void gms_heat_map_set_scale_by_row(GmsHeatMap *self, gboolean by_row)
{
    self->scale_by_row = by_row;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

GtkAdjustment *gms_heat_map_get_rows(GmsHeatMap *self)
{
    return self->rows;
}

static void gms_heat_map_finalize(GObject *object)
{
    g_object_unref(GMS_HEAT_MAP(object)->rows);
    G_OBJECT_CLASS(gms_heat_map_parent_class)->finalize(object);
}

static void gms_heat_map_class_init(GmsHeatMapClass *class)
{
    GmsRankChartClass *chart_class = GMS_RANK_CHART_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = gms_heat_map_finalize;
    GTK_WIDGET_CLASS(class)->size_allocate = gms_heat_map_size_allocate;
    chart_class->draw = gms_heat_map_draw;
    chart_class->locate = gms_heat_map_locate;
    chart_class->describe = gms_heat_map_describe;
    chart_class->get_function = gms_heat_map_get_function;
    chart_class->step_row = gms_heat_map_step_row;
    chart_class->scroll = gms_heat_map_scroll;
}

static void gms_heat_map_init(GmsHeatMap *self)
{
    self->selected_row = GMS_NONE;
    self->rows = g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    g_signal_connect_object(self->rows, "value-changed", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
}
